//! Keeps a client whose credentials are current.
//!
//! kube runs a credential plugin three times for each client, and renews neither a token that was
//! refused nor a certificate. So it is given only fixed credentials, and a new client for new ones.

mod plugin;

use std::cell::Cell;
use std::fs;
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::{SignedDuration, Timestamp};
use jobcond::{Error, Limits};
use kube::config::{AuthInfo, ExecConfig};
use kube::{Client, Config};
use secrecy::ExposeSecret;
use tokio::sync::Mutex;

use crate::cluster::error::cluster_error;

/// The kubelet rotates a Pod's token at least two minutes before it expires.
const TOKEN_FILE_LIFE: SignedDuration = SignedDuration::from_mins(1);

pub(super) struct Logins {
    source: CredentialSource,
    limits: Limits,
    /// Locked during a renewal, so that many requests share one.
    latest: Mutex<LatestLogin>,
}

enum CredentialSource {
    /// They never change, or they come from an `auth-provider`, which kube renews.
    Kubeconfig,
    TokenFile(String),
    Plugin(Box<ExecConfig>),
}

struct LatestLogin {
    /// With the credentials that were last obtained.
    config: Config,
    login: Option<Rc<Login>>,
}

/// A client with one set of credentials.
pub(super) struct Login {
    pub(super) client: Client,
    expires: Option<Timestamp>,
    was_refused: Cell<bool>,
}

impl Login {
    fn is_current(&self) -> bool {
        !self.was_refused.get() && self.expires.is_none_or(|at| Timestamp::now() < at)
    }
}

impl Logins {
    pub(super) fn new(mut config: Config, limits: Limits) -> Self {
        let source = take_source(&mut config.auth_info);
        let login = None;
        Self {
            source,
            limits,
            latest: Mutex::new(LatestLogin { config, login }),
        }
    }

    pub(super) async fn current(&self) -> Result<Rc<Login>, Error> {
        let mut latest = self.latest.lock().await;
        if let Some(login) = &latest.login
            && login.is_current()
        {
            return Ok(Rc::clone(login));
        }
        let expires = self.renew(&mut latest.config.auth_info).await?;
        if let Some(token) = &latest.config.auth_info.token {
            check_token(token.expose_secret())?;
        }
        let client = Client::try_from(latest.config.clone()).map_err(|cause| {
            cluster_error(format!("can't set up a client for the API server: {cause}"))
        })?;
        let login = Rc::new(Login {
            client,
            expires,
            was_refused: Cell::new(false),
        });
        latest.login = Some(Rc::clone(&login));
        Ok(login)
    }

    /// Drops a login that the server didn't accept, and tells whether another can be had.
    pub(super) fn replace(&self, refused: &Login) -> bool {
        let is_renewable = !matches!(self.source, CredentialSource::Kubeconfig);
        refused.was_refused.set(is_renewable);
        is_renewable
    }

    /// Gives the user new credentials, and returns when they expire.
    async fn renew(&self, user: &mut AuthInfo) -> Result<Option<Timestamp>, Error> {
        match &self.source {
            CredentialSource::Kubeconfig => Ok(None),
            CredentialSource::TokenFile(path) => {
                match read_token(path) {
                    Ok(token) => user.token = Some(token.into()),
                    // The kubeconfig's own token, or the last one read, stands in.
                    Err(_) if user.token.is_some() => {}
                    Err(error) => return Err(error),
                }
                Ok(Some(Timestamp::now() + TOKEN_FILE_LIFE))
            }
            CredentialSource::Plugin(exec) => {
                let given = plugin::run(exec, &self.limits).await?;
                let encoded = |pem: String| BASE64_STANDARD.encode(pem);
                user.token = given.token.map(Into::into);
                user.client_certificate_data = given.certificate.map(encoded);
                user.client_key_data = given.key.map(encoded).map(Into::into);
                Ok(given.expires)
            }
        }
    }
}

/// As in kubectl, `tokenFile` comes before `token`, and a plugin runs only if there is nothing else.
fn take_source(user: &mut AuthInfo) -> CredentialSource {
    user.token.take_if(|token| token.expose_secret().is_empty());
    let plugin = user.exec.take();
    if let Some(path) = user.token_file.take() {
        return CredentialSource::TokenFile(path);
    }
    let has_credentials = user.token.is_some()
        || user.username.is_some()
        || user.client_certificate.is_some()
        || user.client_certificate_data.is_some();
    match plugin {
        Some(plugin) if !has_credentials => CredentialSource::Plugin(Box::new(plugin)),
        _ => CredentialSource::Kubeconfig,
    }
}

fn read_token(path: &str) -> Result<String, Error> {
    let text = fs::read_to_string(path)
        .map_err(|cause| cluster_error(format!("can't read the token file {path}: {cause}")))?;
    match text.trim() {
        "" => Err(cluster_error(format!("the token file {path} is empty"))),
        token => Ok(token.to_owned()),
    }
}

/// kube panics on a token that can't stand in a header.
fn check_token(token: &str) -> Result<(), Error> {
    if token.contains(char::is_control) {
        let message = "the user's token has a line break or another control character in it";
        return Err(cluster_error(message));
    }
    Ok(())
}
