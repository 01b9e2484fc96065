//! Keeps a client whose credentials are current.
//!
//! kube runs a credential plugin three times for each client, and renews neither a token that was
//! refused nor a certificate. So it is given only fixed credentials, and a new client for new ones.

mod plugin;

use std::cell::Cell;
use std::fs;
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures::FutureExt;
use futures::future::BoxFuture;
use http::Uri;
use jiff::{SignedDuration, Timestamp};
use jobcond::{Error, Limits};
use kube::config::{AuthInfo, ExecConfig};
use kube::{Client, Config};
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::Mutex;

use super::transport::{self, is_https};
use crate::cluster::error::cluster_error;

/// The kubelet rotates a Pod's token at least two minutes before it expires.
const TOKEN_FILE_LIFE: SignedDuration = SignedDuration::from_mins(1);

pub(super) struct Logins {
    /// Without what is in `source`.
    config: Config,
    source: CredentialSource,
    /// Whether the user has credentials, which the server doesn't get as it has no TLS.
    pub(super) withholds_credentials: bool,
    limits: Limits,
    /// Locked during a renewal, so that many requests share one.
    latest: Mutex<LatestLogin>,
}

#[derive(Clone)]
enum CredentialSource {
    /// They never change, or they come from an `auth-provider`, which kube renews.
    Kubeconfig,
    TokenFile(String),
    Plugin(Box<ExecConfig>),
}

#[derive(Default)]
struct LatestLogin {
    login: Option<Rc<Login>>,
    /// It outlives a request that is given up, so that a person at a plugin's prompt is asked once.
    renewal: Option<BoxFuture<'static, Result<Login, Error>>>,
}

/// A client with one set of credentials.
pub(super) struct Login {
    pub(super) client: Client,
    token: Option<SecretString>,
    expires: Option<Timestamp>,
    was_refused: Cell<bool>,
}

impl Login {
    async fn new(
        mut config: Config,
        source: CredentialSource,
        limits: Limits,
    ) -> Result<Self, Error> {
        let expires = source.give_to(&mut config.auth_info, &limits).await?;
        let token = config.auth_info.token.clone();
        if let Some(token) = &token {
            check_token(token.expose_secret())?;
        }
        Ok(Self {
            client: transport::client(config).await?,
            token,
            expires,
            was_refused: Cell::new(false),
        })
    }

    fn is_current(&self) -> bool {
        !self.was_refused.get() && self.expires.is_none_or(|at| Timestamp::now() < at)
    }

    /// A gateway may quote the token that it refuses.
    pub(super) fn without_token(&self, message: String) -> String {
        match &self.token {
            Some(token) => message.replace(token.expose_secret(), "[withheld]"),
            None => message,
        }
    }
}

impl Logins {
    pub(super) fn new(mut config: Config, limits: Limits) -> Self {
        let (user, is_secure) = (&mut config.auth_info, is_https(&config.cluster_url));
        let withholds_credentials = !is_secure
            && (has_fixed_credentials(user)
                || user.token_file.is_some()
                || user.exec.is_some()
                || user.auth_provider.is_some());
        if !is_secure {
            *user = without_credentials(user);
        }
        Self {
            source: CredentialSource::take_from(user),
            withholds_credentials,
            config,
            limits,
            latest: Mutex::default(),
        }
    }

    pub(super) async fn current(&self) -> Result<Rc<Login>, Error> {
        let latest = &mut *self.latest.lock().await;
        if let Some(login) = &latest.login
            && login.is_current()
        {
            return Ok(Rc::clone(login));
        }
        let renewal = latest.renewal.get_or_insert_with(|| {
            let mut config = self.config.clone();
            if let Some(last) = &latest.login {
                config.auth_info.token.clone_from(&last.token);
            }
            Login::new(config, self.source.clone(), self.limits).boxed()
        });
        let renewed = renewal.await;
        latest.renewal = None;
        Ok(Rc::clone(latest.login.insert(Rc::new(renewed?))))
    }

    /// Drops a login that the server didn't accept, and tells whether another can be had.
    pub(super) fn replace(&self, refused: &Login) -> bool {
        let is_renewable = !matches!(self.source, CredentialSource::Kubeconfig);
        refused.was_refused.set(is_renewable);
        is_renewable
    }

    /// A client for a server that is not the cluster's.
    pub(super) async fn anonymous(&self, server: &Uri) -> Result<Client, Error> {
        let mut config = self.config.clone();
        config.cluster_url = server.clone();
        config.auth_info = without_credentials(&config.auth_info);
        transport::client(config).await
    }
}

impl CredentialSource {
    /// As in kubectl, `tokenFile` comes before `token`, both come before an `auth-provider`, and a
    /// plugin runs only if there is nothing else.
    fn take_from(user: &mut AuthInfo) -> Self {
        let plugin = user.exec.take();
        if user.token.is_some() || user.token_file.is_some() {
            user.auth_provider = None;
        }
        if let Some(path) = user.token_file.take() {
            return Self::TokenFile(path);
        }
        match plugin {
            Some(plugin) if !has_fixed_credentials(user) => Self::Plugin(Box::new(plugin)),
            _ => Self::Kubeconfig,
        }
    }

    /// Gives the user new credentials, and returns when they expire.
    async fn give_to(
        self,
        user: &mut AuthInfo,
        limits: &Limits,
    ) -> Result<Option<Timestamp>, Error> {
        match self {
            Self::Kubeconfig => Ok(None),
            Self::TokenFile(path) => {
                // It may be a pipe, or on a disk that hangs.
                let read = tokio::task::spawn_blocking(move || read_token(&path)).await;
                match read.expect("reading a file doesn't panic") {
                    Ok(token) => user.token = Some(token.into()),
                    // The last one read, or the kubeconfig's own, stands in.
                    Err(_) if user.token.is_some() => {}
                    Err(error) => return Err(error),
                }
                Ok(Some(Timestamp::now() + TOKEN_FILE_LIFE))
            }
            Self::Plugin(exec) => {
                let given = plugin::run(&exec, limits).await?;
                let encoded = |pem: String| BASE64_STANDARD.encode(pem);
                user.token = given.token.map(Into::into);
                user.client_certificate_data = given.certificate.map(encoded);
                user.client_key_data = given.key.map(encoded).map(Into::into);
                Ok(given.expires)
            }
        }
    }
}

fn has_fixed_credentials(user: &AuthInfo) -> bool {
    user.token.is_some()
        || user.username.is_some()
        || user.client_certificate.is_some()
        || user.client_certificate_data.is_some()
}

/// What may go to any server. Whom to act as proves nothing, and without it a request through
/// `kubectl proxy` would have more rights than were asked for.
fn without_credentials(user: &AuthInfo) -> AuthInfo {
    AuthInfo {
        impersonate: user.impersonate.clone(),
        impersonate_uid: user.impersonate_uid.clone(),
        impersonate_groups: user.impersonate_groups.clone(),
        impersonate_user_extra: user.impersonate_user_extra.clone(),
        ..AuthInfo::default()
    }
}

fn read_token(path: &str) -> Result<String, Error> {
    let text = fs::read_to_string(path)
        .map_err(|cause| cluster_error(format!("can't read the token file {path}: {cause}")))?;
    match text.trim_start_matches('\u{feff}').trim() {
        "" => Err(cluster_error(format!("the token file {path} is empty"))),
        token => Ok(token.to_owned()),
    }
}

/// kube panics on a token that can't stand in a header.
fn check_token(token: &str) -> Result<(), Error> {
    if !token.is_ascii() || token.contains(char::is_control) {
        let message =
            "the user's token has a line break or another character that is not printable ASCII";
        return Err(cluster_error(message));
    }
    Ok(())
}
