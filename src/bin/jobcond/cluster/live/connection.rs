//! Requests to the API server, each bounded in time and in size.
//!
//! kube builds the requests and sends them. Its `Api` would read each answer whole, however long,
//! so the bodies are read here.

use std::time::Duration;

use http_body_util::BodyExt;
use jobcond::objects::ApiStatus;
use jobcond::unstable::input::check_size;
use jobcond::{Document, Error, ErrorKind, Limits};
use kube::client::{AuthError, Body};
use kube::{Client, Config};
use tokio::time::{sleep, timeout};

use super::config;
use super::fault::RequestFault;
use crate::cluster::args::ClusterArgs;
use crate::cluster::error::cluster_error;
use crate::cluster::target::check_name;

/// How many requests go out at once.
pub(super) const CONCURRENCY: usize = 8;

/// How long a server may take to start an answer, and then again to finish one.
const RESPONSE_TIME: Duration = Duration::from_secs(15);
const BODY_TIME: Duration = Duration::from_secs(60);

/// A busy server is asked again after each of these pauses.
const BUSY_PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];

/// What kube's request builders return.
type BuiltRequest = Result<http::Request<Vec<u8>>, kube::core::request::Error>;

pub(super) struct Connection {
    client: Client,
    /// The server's host and port, for messages.
    address: String,
    pub(super) namespace: String,
    limits: Limits,
}

impl Connection {
    pub(super) async fn open(args: &ClusterArgs, limits: Limits) -> Result<Self, Error> {
        let mut config = config::load(args, &limits).await?;
        // Its long series of retries would hide the server's own words behind a timeout.
        config.default_retry = false;
        let namespace = namespace(args, &config).to_owned();
        check_name(&namespace, "namespace")?;
        let address = address(&config).to_owned();
        let client = client(config, &address)?;
        Ok(Self {
            client,
            address,
            namespace,
            limits,
        })
    }

    /// The body of a successful answer, still to be read.
    pub(super) async fn stream(&self, request: BuiltRequest) -> Result<Body, RequestFault> {
        self.send(&request.map_err(unbuildable)?).await
    }

    /// The whole body of a successful answer, still to be parsed.
    pub(super) async fn get(&self, request: BuiltRequest) -> Result<Vec<u8>, RequestFault> {
        let request = request.map_err(unbuildable)?;
        let mut answer = self.send(&request).await;
        for pause in BUSY_PAUSES {
            if answer.as_ref().is_err_and(RequestFault::is_busy) {
                sleep(pause).await;
                answer = self.send(&request).await;
            }
        }
        self.read_all(answer?).await
    }

    async fn send(&self, request: &http::Request<Vec<u8>>) -> Result<Body, RequestFault> {
        let sending = self.client.send(request.clone().map(Body::from));
        let response = timeout(RESPONSE_TIME, sending)
            .await
            .map_err(|_| RequestFault::silence(RESPONSE_TIME))?
            .map_err(|cause| RequestFault::of_transport(&cause))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response.into_body());
        }
        let message = self.read_message(response.into_body()).await;
        Err(RequestFault::Status {
            code: status.as_u16(),
            message: message.unwrap_or_else(|| status.to_string()),
        })
    }

    /// The server's own words in a refusal. A proxy's error page has none.
    async fn read_message(&self, body: Body) -> Option<String> {
        let body = self.read_all(body).await.ok()?;
        let status = ApiStatus::new(&self.parse(&body).ok()?);
        status.message().map(str::to_owned)
    }

    async fn read_all(&self, mut body: Body) -> Result<Vec<u8>, RequestFault> {
        let read = async {
            let mut bytes = Vec::new();
            while self.read_more(&mut body, &mut bytes).await? {}
            Ok(bytes)
        };
        timeout(BODY_TIME, read)
            .await
            .map_err(|_| RequestFault::silence(BODY_TIME))?
    }

    /// Appends the next part of a body, and tells whether there was one.
    pub(super) async fn read_more(
        &self,
        body: &mut Body,
        bytes: &mut Vec<u8>,
    ) -> Result<bool, RequestFault> {
        check_size(bytes.len(), &self.limits).map_err(RequestFault::Fatal)?;
        let Some(frame) = body.frame().await else {
            return Ok(false);
        };
        let frame = frame.map_err(|cause| RequestFault::of_transport(&cause))?;
        if let Some(data) = frame.data_ref() {
            bytes.extend_from_slice(data);
        }
        Ok(true)
    }

    /// Checks that an answer, or a line of a watch, is JSON within the limits.
    pub(super) fn parse<'a>(&self, json: &'a [u8]) -> Result<Document<'a>, RequestFault> {
        Document::parse_with(json, &self.limits).map_err(|error| match error.kind() {
            ErrorKind::Limit => RequestFault::Fatal(error),
            _ => RequestFault::Garbled(format!("it is not JSON: {}", error.message())),
        })
    }

    pub(super) fn explain(&self, fault: RequestFault) -> Error {
        fault.into_error(&self.address)
    }
}

/// An empty name is as good as none.
fn namespace<'a>(args: &'a ClusterArgs, config: &'a Config) -> &'a str {
    match &args.namespace {
        Some(name) if !name.is_empty() => name,
        _ if !config.default_namespace.is_empty() => &config.default_namespace,
        _ => "default",
    }
}

/// The server's host and port, without any password that the URL holds.
fn address(config: &Config) -> &str {
    let authority = config
        .cluster_url
        .authority()
        .map_or("", |authority| authority.as_str());
    authority.rsplit('@').next().unwrap_or_default()
}

fn client(config: Config, address: &str) -> Result<Client, Error> {
    let exec = config.auth_info.exec.as_ref();
    let plugin = exec.and_then(|exec| exec.command.clone());
    Client::try_from(config).map_err(|cause| match (cause, plugin) {
        (kube::Error::Auth(AuthError::AuthExecStart(cause)), Some(plugin)) => {
            let message =
                format!("can't run the kubeconfig's credential plugin `{plugin}`: {cause}");
            cluster_error(message).with_help("install it, or add its folder to PATH")
        }
        (cause, _) => cluster_error(format!(
            "can't set up a client for the API server at {address}: {cause}"
        )),
    })
}

fn unbuildable(cause: kube::core::request::Error) -> RequestFault {
    let message = format!("can't make a request of these arguments: {cause}");
    RequestFault::Fatal(cluster_error(message))
}
