//! Where the metrics are served.

use std::fmt;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, ToSocketAddrs};
use std::str::FromStr;

#[derive(Clone, Debug)]
pub(super) struct Address {
    /// A name or an IP address. Empty for every interface.
    host: String,
    port: u16,
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORMS: &str =
            "expected PORT, :PORT, HOST:PORT or [IPV6]:PORT, with a port up to 65535";
        let (host, port) = text.rsplit_once(':').unwrap_or(("127.0.0.1", text));
        let host = match host.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            Some(inner) if inner.contains(':') => inner,
            None if !host.contains([':', '/', '[', ']']) => host,
            _ => return Err(FORMS),
        };
        Ok(Self {
            host: host.to_owned(),
            port: port.parse().map_err(|_| FORMS)?,
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.host.contains(':') {
            true => write!(f, "[{}]:{}", self.host, self.port),
            false => write!(f, "{}:{}", self.host, self.port),
        }
    }
}

impl Address {
    /// Takes the first candidate that this machine has. If that is in use, the next is no way out:
    /// a scraper would reach the other program.
    pub(super) fn listen(&self) -> io::Result<TcpListener> {
        let mut error = io::ErrorKind::AddrNotAvailable.into();
        for candidate in self.candidates()? {
            match TcpListener::bind(candidate) {
                Err(lack) if lack.kind() != io::ErrorKind::AddrInUse => error = lack,
                result => return result,
            }
        }
        Err(error)
    }

    fn candidates(&self) -> io::Result<Vec<SocketAddr>> {
        if self.host.is_empty() {
            // The first takes IPv4 too.
            return Ok(vec![
                (Ipv6Addr::UNSPECIFIED, self.port).into(),
                (Ipv4Addr::UNSPECIFIED, self.port).into(),
            ]);
        }
        let mut candidates = Vec::from_iter((&*self.host, self.port).to_socket_addrs()?);
        candidates.sort_by_key(SocketAddr::is_ipv6);
        Ok(candidates)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_names_its_interfaces() {
        let candidates = |text: &str| {
            let address: Address = text.parse().unwrap();
            format!("{:?}", address.candidates().unwrap())
        };
        assert_eq!(candidates("9090"), "[127.0.0.1:9090]");
        assert_eq!(candidates(":9090"), "[[::]:9090, 0.0.0.0:9090]");
        assert_eq!(candidates("127.0.0.2:0"), "[127.0.0.2:0]");
        assert_eq!(candidates("[::1]:9090"), "[[::1]:9090]");
    }

    #[test]
    fn a_slip_never_opens_every_interface() {
        for text in [
            "",
            ":",
            "65536",
            "localhost",
            "::1",
            "[]:80",
            "[::1]",
            "http://a:80",
        ] {
            assert!(text.parse::<Address>().is_err(), "{text}");
        }
    }
}
