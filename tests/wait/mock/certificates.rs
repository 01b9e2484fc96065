//! Makes X.509 certificates, so that the tests need no tool and keep no key.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use rustls::SignatureScheme;
use rustls::crypto::ring::sign::any_eddsa_type;
use rustls::sign::{CertifiedKey, SigningKey};

const ED25519: &[u8] = b"\x30\x05\x06\x03\x2b\x65\x70";
const TRUE: &[u8] = b"\x01\x01\xff";

/// What a certificate says. Its key follows from its `name`.
#[derive(Clone, Copy)]
pub struct Certificate {
    pub name: &'static str,
    pub issuer: &'static str,
    /// With none it is of version 1, which has no extensions.
    pub host: Option<&'static str>,
    pub is_authority: bool,
    pub years: (u32, u32),
}

/// As `openssl req -x509` makes one.
pub const AUTHORITY: Certificate = Certificate {
    name: "authority",
    issuer: "authority",
    host: Some("127.0.0.1"),
    is_authority: true,
    years: (2001, 9000),
};

pub const SERVER: Certificate = Certificate {
    name: "server",
    is_authority: false,
    ..AUTHORITY
};

pub const CLIENT: Certificate = Certificate {
    name: "client",
    ..SERVER
};

impl Certificate {
    pub fn der(&self) -> Vec<u8> {
        let time = |year| der(0x18, &[format!("{year}0101000000Z").as_bytes()]);
        let (version, extensions) = match self.host {
            Some(host) => (der(0xa0, &[b"\x02\x01\x02"]), self.extensions(host)),
            None => Default::default(),
        };
        let signed = sequence(&[
            &version,
            b"\x02\x01\x01",
            ED25519,
            &common_name(self.issuer),
            &sequence(&[&time(self.years.0), &time(self.years.1)]),
            &common_name(self.name),
            &key(self.name).public_key().unwrap(),
            &extensions,
        ]);
        let signer = key(self.issuer).choose_scheme(&[SignatureScheme::ED25519]);
        let signature = signer.unwrap().sign(&signed).unwrap();
        sequence(&[&signed, ED25519, &der(0x03, &[&[0], &signature])])
    }

    fn extensions(&self, host: &str) -> Vec<u8> {
        let host = match host.parse::<std::net::Ipv4Addr>() {
            Ok(address) => der(0x87, &[&address.octets()]),
            Err(_) => der(0x82, &[host.as_bytes()]),
        };
        let extension = |id, value| sequence(&[id, &der(0x04, &[&sequence(&[value])])]);
        let names = extension(b"\x06\x03\x55\x1d\x11", &host);
        let is_authority = if self.is_authority { TRUE } else { &[] };
        let constraints = extension(b"\x06\x03\x55\x1d\x13", is_authority);
        der(0xa3, &[&sequence(&[&names, &constraints])])
    }

    pub fn pem(&self) -> String {
        pem("CERTIFICATE", &self.der())
    }

    pub fn key_pem(&self) -> String {
        pem("PRIVATE KEY", &pkcs8(self.name))
    }

    /// As in a kubeconfig.
    pub fn data(&self) -> String {
        BASE64_STANDARD.encode(self.pem())
    }

    pub fn key_data(&self) -> String {
        BASE64_STANDARD.encode(self.key_pem())
    }

    pub fn with_key(&self) -> CertifiedKey {
        CertifiedKey::new(vec![self.der().into()], key(self.name))
    }
}

fn pkcs8(name: &str) -> Vec<u8> {
    let seed = der(0x04, &[format!("{name:32}").as_bytes()]);
    sequence(&[b"\x02\x01\x00", ED25519, &der(0x04, &[&seed])])
}

fn key(name: &str) -> Arc<dyn SigningKey> {
    any_eddsa_type(&pkcs8(name).into()).unwrap()
}

fn common_name(name: &str) -> Vec<u8> {
    let attribute = sequence(&[b"\x06\x03\x55\x04\x03", &der(0x0c, &[name.as_bytes()])]);
    sequence(&[&der(0x31, &[&attribute])])
}

fn sequence(parts: &[&[u8]]) -> Vec<u8> {
    der(0x30, parts)
}

fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    let head = match u16::try_from(content.len()).unwrap().to_be_bytes() {
        [0, low @ ..0x80] => vec![tag, low],
        [0, low] => vec![tag, 0x81, low],
        [high, low] => vec![tag, 0x82, high, low],
    };
    [head, content].concat()
}

fn pem(label: &str, der: &[u8]) -> String {
    let text = BASE64_STANDARD.encode(der);
    format!("-----BEGIN {label}-----\n{text}\n-----END {label}-----\n")
}
