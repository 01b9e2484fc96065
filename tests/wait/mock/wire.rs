//! Reads a request from under any layers of TLS and of proxies, which the first byte tells apart.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::Arc;

use rustls::client::danger::HandshakeSignatureValid;
use rustls::pki_types::{CertificateDer, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::sign::SingleCertAndKey;
use rustls::{
    DigitallySignedStruct, DistinguishedName, ServerConfig, ServerConnection, SignatureScheme,
    StreamOwned,
};

use super::certificates::Certificate;

const TLS_HANDSHAKE: u8 = 22;
const SOCKS5: u8 = 5;

pub trait Stream: Read + Write + Send {}
impl<T: Read + Write + Send> Stream for T {}

/// How a request came.
#[derive(Clone, Debug, Default)]
pub struct Route {
    /// The lines of the request that opened a tunnel, of which SOCKS has none.
    pub tunnel: Option<Vec<String>>,
    pub is_secure: bool,
    pub client_certificate: Option<Vec<u8>>,
}

pub struct Wire(BufReader<Box<dyn Stream>>);

impl Wire {
    pub fn new(stream: impl Stream + 'static) -> Self {
        Self(BufReader::new(Box::new(stream)))
    }

    /// The lines before the body, and the layer on which to answer.
    pub fn read_head(mut self, own: Certificate, route: &mut Route) -> Option<(Vec<String>, Self)> {
        match *self.0.fill_buf().ok()?.first()? {
            TLS_HANDSHAKE => {
                let mut tls = ServerConnection::new(tls_settings(own)).unwrap();
                tls.complete_io(&mut self).ok()?;
                route.is_secure = true;
                route.client_certificate = tls.peer_certificates().map(|it| it[0].to_vec());
                return Self::new(StreamOwned::new(tls, self)).read_head(own, route);
            }
            SOCKS5 => {
                // A greeting with one method, and then a request for an IPv4 address.
                self.read_exact(&mut [0; 3]).ok()?;
                self.write_all(&[SOCKS5, 0]).ok()?;
                self.read_exact(&mut [0; 10]).ok()?;
                self.write_all(&[SOCKS5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).ok()?;
                route.tunnel = Some(Vec::new());
            }
            _ => {
                let lines = self.0.by_ref().lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                if !head.first()?.starts_with("CONNECT ") {
                    return Some((head, self));
                }
                self.write_all(b"HTTP/1.1 200 OK\r\n\r\n").ok()?;
                route.tunnel = Some(head);
            }
        }
        route.is_secure = false;
        self.read_head(own, route)
    }
}

impl Read for Wire {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Write for Wire {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.get_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.get_mut().flush()
    }
}

fn tls_settings(own: Certificate) -> Arc<ServerConfig> {
    #[allow(deprecated, reason = "ring is the provider that the command has")]
    let provider = rustls::crypto::ring::default_provider();
    let settings = ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_client_cert_verifier(Arc::new(AnyClient))
        .with_cert_resolver(Arc::new(SingleCertAndKey::from(own.with_key())));
    Arc::new(settings)
}

/// Asks for a certificate, and takes any or none.
#[derive(Debug)]
struct AnyClient;

impl ClientCertVerifier for AnyClient {
    fn client_auth_mandatory(&self) -> bool {
        false
    }

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: UnixTime,
    ) -> Result<ClientCertVerified, rustls::Error> {
        Ok(ClientCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![SignatureScheme::ED25519]
    }
}
