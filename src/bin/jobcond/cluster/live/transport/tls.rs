//! Which servers are trusted, and which certificate is shown to them.
//!
//! Go takes two things that rustls refuses, and that `openssl` makes by default: a server's
//! certificate that is its own authority, and a client's of X.509 version 1.

use std::fs;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use jobcond::Error;
use kube::Config;
use kube::client::ConfigExt;
use kube::config::AuthInfo;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, InconsistentKeys, RootCertStore,
    SignatureScheme,
};
use secrecy::ExposeSecret;

use super::{cant_set_up, is_https};

pub(super) fn settings(config: &Config) -> Result<ClientConfig, Error> {
    let authorities = current_authorities(config);
    let uses_tls = is_https(&config.cluster_url) || config.proxy_url.as_ref().is_some_and(is_https);
    // kube sets up the system's authorities, or no check at all. The rest is added to that.
    let mut base = Config::new(config.cluster_url.clone());
    base.accept_invalid_certs = config.accept_invalid_certs;
    if authorities.is_some() || config.accept_invalid_certs || !uses_tls {
        // The system's take time to read, and a small image has none.
        base.root_cert = Some(Vec::new());
    }
    let mut settings = base.rustls_client_config().map_err(cant_set_up)?;
    let provider = Arc::clone(settings.crypto_provider());
    if let Some(identity) = identity(&config.auth_info, &provider)? {
        settings.client_auth_cert_resolver = Arc::new(SingleCertAndKey::from(identity));
    }
    if let Some(authorities) = authorities {
        let verifier = Arc::new(Authorities::new(authorities, provider)?);
        settings.dangerous().set_certificate_verifier(verifier);
    }
    Ok(settings)
}

/// The certificates in a PEM text, as DER. `None` if it has none, or a broken one.
pub(in crate::cluster::live) fn authorities_in(pem: &[u8]) -> Option<Vec<Vec<u8>>> {
    Some(certificates_in(pem)?.iter().map(|it| it.to_vec()).collect())
}

/// The parser's errors are dropped, as they quote the text, which may hold a key.
fn certificates_in(pem: &[u8]) -> Option<Vec<CertificateDer<'static>>> {
    let found: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(without_mark(pem)).collect();
    found.ok().filter(|found| !found.is_empty())
}

/// Windows may save a text with a byte order mark, which would hide the first line.
fn without_mark(pem: &[u8]) -> &[u8] {
    pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(pem)
}

/// A Pod's file of them is rotated, so it is read again for each client.
fn current_authorities(config: &Config) -> Option<Vec<Vec<u8>>> {
    let rotated = config.root_cert_file.as_ref();
    let rotated = rotated.and_then(|path| authorities_in(&fs::read(path).ok()?));
    rotated.or_else(|| config.root_cert.clone())
}

fn identity(user: &AuthInfo, provider: &CryptoProvider) -> Result<Option<CertifiedKey>, Error> {
    let data = user.client_certificate_data.as_deref();
    let Some(chain) = read("client-certificate", data, &user.client_certificate)? else {
        return Ok(None);
    };
    let chain =
        certificates_in(&chain).ok_or_else(|| cant_set_up("the client certificate is not PEM"))?;
    let data = user.client_key_data.as_ref().map(|it| it.expose_secret());
    let key = read("client-key", data, &user.client_key)?
        .ok_or_else(|| cant_set_up("the client certificate has no `client-key`"))?;
    let key = PrivateKeyDer::from_pem_slice(without_mark(&key))
        .map_err(|_| cant_set_up("the client key is not PEM, or is encrypted"))?;
    let key = provider.key_provider.load_private_key(key);
    let identity = CertifiedKey::new(chain, key.map_err(cant_set_up)?);
    match identity.keys_match() {
        Err(rustls::Error::InconsistentKeys(InconsistentKeys::KeyMismatch)) => Err(cant_set_up(
            "the client key is not that of the client certificate",
        )),
        // A certificate that rustls can't read, as one of version 1, is the server's to judge.
        _ => Ok(Some(identity)),
    }
}

/// A setting that is given in base64, or as a file.
fn read(name: &str, data: Option<&str>, path: &Option<String>) -> Result<Option<Vec<u8>>, Error> {
    match (data, path) {
        (Some(data), _) => BASE64_STANDARD
            .decode(data)
            .map(Some)
            .map_err(|_| cant_set_up(format!("`{name}-data` is not base64"))),
        (None, Some(path)) => fs::read(path)
            .map(Some)
            .map_err(|cause| cant_set_up(format!("can't read the `{name}` {path}: {cause}"))),
        (None, None) => Ok(None),
    }
}

/// Trusts what the kubeconfig's authorities have signed, and also those certificates themselves.
#[derive(Debug)]
struct Authorities {
    certificates: Vec<Vec<u8>>,
    usual: Arc<WebPkiServerVerifier>,
}

impl Authorities {
    fn new(certificates: Vec<Vec<u8>>, provider: Arc<CryptoProvider>) -> Result<Self, Error> {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates.iter().map(|it| it.as_slice().into()));
        let usual = WebPkiServerVerifier::builder_with_provider(roots.into(), provider)
            .build()
            .map_err(|_| cant_set_up("the certificate authority is not an X.509 certificate"))?;
        Ok(Self {
            certificates,
            usual,
        })
    }
}

/// Whether the fault is only in a certificate's place in a chain. webpki checks its dates first.
fn is_about_chain(fault: &CertificateError) -> bool {
    match fault {
        CertificateError::Other(other) => {
            other.0.downcast_ref() == Some(&webpki::Error::CaUsedAsEndEntity)
        }
        _ => *fault == CertificateError::UnknownIssuer,
    }
}

impl ServerCertVerifier for Authorities {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let is_authority = self.certificates.iter().any(|it| *it == **certificate);
        match (self.usual).verify_server_cert(certificate, intermediates, name, ocsp, now) {
            Err(rustls::Error::InvalidCertificate(fault))
                if is_authority && is_about_chain(&fault) =>
            {
                verify_server_name(&ParsedCertificate::try_from(certificate)?, name)?;
                Ok(ServerCertVerified::assertion())
            }
            outcome => outcome,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual
            .verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual
            .verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.usual.supported_verify_schemes()
    }
}
