//! What Kubernetes tells a program that runs in a Pod.

use std::fs;
use std::path::{Path, PathBuf};

/// The folder in which a Pod has its service account.
pub(super) const SERVICE_ACCOUNT: &str = "/var/run/secrets/kubernetes.io/serviceaccount";

pub(super) struct OwnPod {
    pub(super) server: String,
    pub(super) authority_file: PathBuf,
    pub(super) token_file: PathBuf,
    pub(super) namespace: Option<String>,
}

impl OwnPod {
    /// `None` outside a Pod, and in one without a service account.
    pub(super) fn find(account: &Path, variable: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let host = variable("KUBERNETES_SERVICE_HOST")?;
        let port = variable("KUBERNETES_SERVICE_PORT")?;
        let token_file = account.join("token");
        if !token_file.is_file() {
            return None;
        }
        let is_ipv6 = host.contains(':');
        let server = if is_ipv6 {
            format!("https://[{host}]:{port}")
        } else {
            format!("https://{host}:{port}")
        };
        let namespace = variable("POD_NAMESPACE").or_else(|| {
            let text = fs::read_to_string(account.join("namespace")).ok()?;
            Some(text.trim().to_owned())
        });
        Some(Self {
            server,
            authority_file: account.join("ca.crt"),
            token_file,
            namespace,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variable_names_the_namespace_before_the_service_account_does() {
        let account = tempfile::TempDir::new().unwrap();
        let find = |namespace: Option<&str>| {
            OwnPod::find(account.path(), |name| match name {
                "KUBERNETES_SERVICE_HOST" => Some("::1".to_owned()),
                "KUBERNETES_SERVICE_PORT" => Some("6443".to_owned()),
                "POD_NAMESPACE" => namespace.map(String::from),
                _ => None,
            })
        };
        assert!(find(Some("given")).is_none());
        fs::write(account.path().join("token"), "secret").unwrap();
        assert_eq!(find(None).unwrap().server, "https://[::1]:6443");
        assert_eq!(find(None).unwrap().namespace, None);
        fs::write(account.path().join("namespace"), "own\n").unwrap();
        assert_eq!(find(None).unwrap().namespace.unwrap(), "own");
        assert_eq!(find(Some("given")).unwrap().namespace.unwrap(), "given");
    }
}
