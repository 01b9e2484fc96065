//! Picks the proxy as Go does. kube and hyper each read NO_PROXY in a way of their own.

use std::net::IpAddr;

use http::Uri;
use ipnet::IpNet;
use jobcond::Error;

use super::non_empty;
use crate::cluster::error::cluster_error;

/// `configured` is the kubeconfig's `proxy-url`, which no variable overrides.
pub(super) fn choose(
    configured: Option<String>,
    server: &Uri,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Option<Uri>, Error> {
    if let Some(proxy) = non_empty(configured) {
        return parse(&proxy, "the kubeconfig's `proxy-url`").map(Some);
    }
    let in_either_case = |name: &str| variable(name).or_else(|| variable(&name.to_lowercase()));
    let (name, usual_port) = match server.scheme_str() {
        Some("https") => ("HTTPS_PROXY", 443),
        _ => ("HTTP_PROXY", 80),
    };
    let host = without_brackets(server.host().unwrap_or_default()).to_lowercase();
    let port = server.port_u16().unwrap_or(usual_port);
    let no_proxy = in_either_case("NO_PROXY").unwrap_or_default();
    let is_exempt = |entry: &str| covers(&entry.trim().to_lowercase(), &host, port);
    if is_loopback(&host) || no_proxy.split(',').any(is_exempt) {
        return Ok(None);
    }
    in_either_case(name)
        .map(|proxy| parse(&proxy, name))
        .transpose()
}

/// The text is not quoted in an error, as it may hold a password.
fn parse(proxy: &str, setting: &str) -> Result<Uri, Error> {
    let scheme = if proxy.contains("://") { "" } else { "http://" };
    match format!("{scheme}{proxy}").parse::<Uri>() {
        Ok(url)
            if matches!(
                url.scheme_str(),
                Some("http" | "https" | "socks5" | "socks5h")
            ) =>
        {
            Ok(url)
        }
        _ => Err(cluster_error(format!(
            "{setting} is not an HTTP, HTTPS or SOCKS5 address"
        ))),
    }
}

fn without_brackets(host: &str) -> &str {
    host.trim_matches(['[', ']'])
}

fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.parse().is_ok_and(|it: IpAddr| it.is_loopback())
}

/// Whether an entry of NO_PROXY covers a server. One that makes no sense covers none.
fn covers(entry: &str, host: &str, port: u16) -> bool {
    if entry == "*" {
        return true;
    }
    let address = host.parse::<IpAddr>().ok();
    if let Ok(network) = entry.parse::<IpNet>() {
        return address.is_some_and(|address| network.contains(&address));
    }
    // An IPv6 address has colons of its own.
    let name = match entry.rsplit_once(':') {
        Some((name, its_port)) if entry.parse::<IpAddr>().is_err() => {
            if its_port.parse() != Ok(port) {
                return false;
            }
            without_brackets(name)
        }
        _ => entry,
    };
    if address.is_some() {
        return name.parse().ok() == address;
    }
    match name.strip_prefix("*.").or(name.strip_prefix('.')) {
        Some(parent) => host.ends_with(&format!(".{parent}")),
        None => !name.is_empty() && (host == name || host.ends_with(&format!(".{name}"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(configured: &str, server: &str, no_proxy: &str) -> Option<String> {
        let variable = |name: &str| match name {
            "https_proxy" => Some("secure.test:3128".to_owned()),
            "HTTP_PROXY" => Some("socks5://plain.test".to_owned()),
            "NO_PROXY" => Some(no_proxy.to_owned()),
            _ => None,
        };
        let proxy = choose(Some(configured.into()), &server.parse().unwrap(), variable);
        proxy.unwrap().map(|proxy| proxy.to_string())
    }

    #[test]
    fn the_kubeconfig_comes_first_and_then_the_variable_for_the_scheme() {
        let own = chosen("http://own.test", "https://localhost", "*");
        assert_eq!(own.unwrap(), "http://own.test/");
        let secure = chosen("", "https://k8s.test", "");
        assert_eq!(secure.unwrap(), "http://secure.test:3128/");
        let plain = chosen("", "http://k8s.test", "");
        assert_eq!(plain.unwrap(), "socks5://plain.test/");
    }

    #[test]
    fn no_proxy_is_read_as_in_go() {
        for (server, no_proxy, is_direct) in [
            ("k8s.corp.test", "other.test,", false),
            ("k8s.corp.test", ",<local>, a b ,K8S.corp.test,", true),
            ("k8s.corp.test", "corp.test", true),
            ("k8s.corp.test", "orp.test", false),
            ("k8s.corp.test", "*.corp.test", true),
            ("corp.test", ".corp.test", false),
            ("corp.test", "corp.test:443", true),
            ("corp.test:6443", "corp.test:443", false),
            ("192.0.2.7", "a.test,*", true),
            ("192.0.2.7", "192.0.2.0/24", true),
            ("192.0.2.7", "2.7", false),
            ("192.0.2.7:6443", "192.0.2.7:6443", true),
            ("[2001:db8::1]", "2001:db8:0::1", true),
            ("[2001:db8::1]", "[2001:db8::1]:443", true),
            ("[::1]", "", true),
            ("127.0.0.2", "", true),
        ] {
            let proxy = chosen("", &format!("https://{server}"), no_proxy);
            assert_eq!(proxy.is_none(), is_direct, "{server} {no_proxy}");
        }
    }
}
