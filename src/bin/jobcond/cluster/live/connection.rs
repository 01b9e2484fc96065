//! Requests to the API server, each bounded in time and in size.

use std::time::Duration;

use http_body_util::BodyExt;
use kube::Client;
use kube::client::{AuthError, Body};
use tokio::time::{sleep, timeout};

use super::config;
use crate::cli::cluster::target::check_name;
use crate::cli::cluster::{Args, error};
use crate::cli::input::text_member;
use crate::document::json::{self, Document};
use crate::error::{Error, ErrorKind, Result};
use crate::options::Limits;
use crate::text::abridged;

/// How long a server may take to start an answer, and then again to finish one.
const RESPONSE_TIME: Duration = Duration::from_secs(15);
const BODY_TIME: Duration = Duration::from_secs(60);

/// A busy server is asked again after each of these pauses.
const BUSY_PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];

/// What kube's request builders return.
type Request = Result<http::Request<Vec<u8>>, kube::core::request::Error>;

/// Why a request gave nothing of use.
#[derive(Debug)]
pub(super) enum Fault {
    Unreachable(String),
    /// The server answered with an error.
    Status {
        code: u16,
        message: String,
    },
    /// The answer was not what an API server sends.
    Garbled(String),
    /// Asking again would not help.
    Fatal(Error),
}

impl Fault {
    pub(super) fn silence(time: Duration) -> Self {
        Self::Unreachable(format!("no answer in {} s", time.as_secs()))
    }

    fn of_transport(cause: &kube::Error) -> Self {
        let causes = std::iter::successors(Some(cause as &dyn std::error::Error), |cause| {
            cause.source()
        });
        match cause {
            kube::Error::Auth(cause) => Self::Status {
                code: 401,
                message: cause.to_string(),
            },
            _ => Self::Unreachable(causes.last().map(ToString::to_string).unwrap_or_default()),
        }
    }
}

pub(super) struct Connection {
    client: Client,
    server: String,
    pub(super) namespace: String,
    pub(super) limits: Limits,
}

impl Connection {
    pub(super) async fn open(args: &Args, limits: Limits) -> Result<Self> {
        let mut config = config::load(args, &limits).await?;
        // Its long series of retries would hide the server's own words behind a timeout.
        config.default_retry = false;
        let namespace = [args.namespace.as_deref(), Some(&config.default_namespace)];
        let namespace = namespace
            .into_iter()
            .flatten()
            .find(|name| !name.is_empty())
            .unwrap_or("default");
        check_name(namespace, "namespace")?;
        let namespace = namespace.to_owned();
        // Without any password that the URL holds.
        let authority = config
            .cluster_url
            .authority()
            .map_or("", |authority| authority.as_str());
        let server = authority.rsplit('@').next().unwrap_or_default().to_owned();
        let plugin = config
            .auth_info
            .exec
            .as_ref()
            .and_then(|exec| exec.command.clone());
        let client = Client::try_from(config).map_err(|cause| match (cause, plugin) {
            (kube::Error::Auth(AuthError::AuthExecStart(cause)), Some(plugin)) => error(format!(
                "can't run the kubeconfig's credential plugin `{plugin}`: {cause}"
            ))
            .with_help("install it, or add its folder to PATH"),
            (cause, _) => error(format!(
                "can't set up a client for the API server at {server}: {cause}"
            )),
        })?;
        Ok(Self {
            client,
            server,
            namespace,
            limits,
        })
    }

    /// The body of a successful answer, still to be read.
    pub(super) async fn send(&self, request: Request) -> Result<Body, Fault> {
        self.send_built(&built(request)?).await
    }

    async fn send_built(&self, request: &http::Request<Vec<u8>>) -> Result<Body, Fault> {
        let response = timeout(
            RESPONSE_TIME,
            self.client.send(request.clone().map(Body::from)),
        )
        .await;
        let response = response
            .map_err(|_| Fault::silence(RESPONSE_TIME))?
            .map_err(|cause| Fault::of_transport(&cause))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response.into_body());
        }
        let body = self
            .read_all(response.into_body())
            .await
            .unwrap_or_default();
        let said = self
            .check(&body)
            .ok()
            .and_then(|()| text_member(&body, "message"));
        Err(Fault::Status {
            code: status.as_u16(),
            message: said.map_or(status.to_string(), Into::into),
        })
    }

    /// A whole answer, as checked JSON.
    pub(super) async fn get(&self, request: Request) -> Result<Vec<u8>, Fault> {
        let (request, mut pauses) = (built(request)?, BUSY_PAUSES.into_iter());
        let body = loop {
            match (self.send_built(&request).await, pauses.next()) {
                (
                    Err(Fault::Status {
                        code: 429 | 500.., ..
                    }),
                    Some(pause),
                ) => sleep(pause).await,
                (result, _) => break self.read_all(result?).await?,
            }
        };
        self.check(&body).map(|()| body)
    }

    async fn read_all(&self, mut body: Body) -> Result<Vec<u8>, Fault> {
        let read = async {
            let mut bytes = Vec::new();
            while self.read_more(&mut body, &mut bytes).await? {}
            Ok(bytes)
        };
        timeout(BODY_TIME, read)
            .await
            .map_err(|_| Fault::silence(BODY_TIME))?
    }

    /// Appends the next part of a body, and tells whether there was one.
    pub(super) async fn read_more(
        &self,
        body: &mut Body,
        bytes: &mut Vec<u8>,
    ) -> Result<bool, Fault> {
        json::check_size(bytes.len(), &self.limits).map_err(Fault::Fatal)?;
        let frame = body
            .frame()
            .await
            .transpose()
            .map_err(|cause| Fault::of_transport(&cause))?;
        if let Some(data) = frame.as_ref().and_then(|frame| frame.data_ref()) {
            bytes.extend_from_slice(data);
        }
        Ok(frame.is_some())
    }

    pub(super) fn check(&self, json: &[u8]) -> Result<(), Fault> {
        Document::parse_with(json, &self.limits)
            .map(drop)
            .map_err(|error| match error.kind() {
                ErrorKind::Limit => Fault::Fatal(error),
                _ => Fault::Garbled(format!("it is not JSON: {}", error.message())),
            })
    }

    pub(super) fn explain(&self, fault: Fault) -> Error {
        let server = format!("the API server at {}", self.server);
        match fault {
            Fault::Fatal(error) => error,
            Fault::Unreachable(cause) => error(format!("can't reach {server}: {cause}"))
                .with_help("check the network, and the server in the kubeconfig's context"),
            Fault::Garbled(cause) => {
                error(format!("can't understand the answer of {server}: {cause}"))
            }
            Fault::Status { code, message } => match (code, abridged(&message, 500)) {
                (401, message) => error(format!(
                    "{server} did not accept the credentials: {message}"
                ))
                .with_help("log in again, or check the user in the kubeconfig's context"),
                (403, message) => error(format!("{server} refused: {message}")),
                (code, message) => error(format!("{server} answered with error {code}: {message}")),
            },
        }
    }
}

fn built(request: Request) -> Result<http::Request<Vec<u8>>, Fault> {
    request.map_err(|cause| {
        Fault::Fatal(error(format!(
            "can't make a request of these arguments: {cause}"
        )))
    })
}
