//! Requests to the API server, each bounded in time and in size.
//!
//! kube builds the requests and sends them. Its `Api` would read each answer whole, however long,
//! so the bodies are read here.

use std::time::{Duration, Instant};

use http::header::{ACCEPT, DATE, RETRY_AFTER};
use http_body_util::BodyExt;
use jobcond::text::abridged;
use jobcond::{Document, Error, ErrorKind, Limits};
use kube::client::Body;
use kube::{Client, Config};
use serde::de::DeserializeOwned;
use tokio::time::{sleep, timeout};

use super::config;
use super::fault::RequestFault;
use super::login::Logins;
use crate::cluster::args::ClusterArgs;
use crate::cluster::clock;
use crate::cluster::error::cluster_error;
use crate::cluster::fetched::FetchError;
use crate::cluster::target::check_name;

/// How long a server may take to start an answer, and then again to finish one.
const RESPONSE_TIME: Duration = Duration::from_secs(15);
const BODY_TIME: Duration = Duration::from_secs(60);

/// A server that says when to come back is asked again this many times, as by kubectl.
const MOST_INVITED_RETRIES: usize = 10;
/// One that is busy without saying so, or drops the connection, is asked again after these pauses.
const RETRY_PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];

type Request = http::Request<Vec<u8>>;
/// What kube's request builders return.
pub(super) type BuiltRequest = Result<Request, kube::core::request::Error>;

pub(super) struct Connection {
    logins: Logins,
    /// The server's host and port, for messages.
    address: String,
    pub(super) namespace: String,
    limits: Limits,
}

impl Connection {
    pub(super) fn open(args: &ClusterArgs, limits: Limits) -> Result<Self, Error> {
        let config = config::load(args, &limits)?;
        check_name(&config.default_namespace, "namespace")?;
        Ok(Self {
            address: address(&config).to_owned(),
            namespace: config.default_namespace.clone(),
            logins: Logins::new(config, limits),
            limits,
        })
    }

    /// The body of a successful answer, still to be read. Trying again is left to the caller.
    pub(super) async fn stream(&self, request: BuiltRequest) -> Result<Body, RequestFault> {
        self.send(&request.map_err(unbuildable)?).await
    }

    /// The whole body of a successful answer, still to be parsed.
    pub(super) async fn get(&self, request: BuiltRequest) -> Result<Vec<u8>, RequestFault> {
        let request = request.map_err(unbuildable)?;
        let mut invited_retries = 0;
        let mut pauses = RETRY_PAUSES.into_iter();
        loop {
            let fault = match self.send(&request).await {
                Ok(body) => return self.read_all(body).await,
                Err(fault) => fault,
            };
            let pause = if let Some(asked) = fault.retry_after() {
                invited_retries += 1;
                (invited_retries <= MOST_INVITED_RETRIES).then_some(asked)
            } else if fault.is_busy() || matches!(fault, RequestFault::Dropped(_)) {
                pauses.next()
            } else {
                None
            };
            sleep(pause.ok_or(fault)?).await;
        }
    }

    /// The answer at a path that has no objects, such as one of discovery.
    pub(super) async fn get_json<T: DeserializeOwned>(
        &self,
        path: &str,
        accept: &str,
    ) -> Result<T, RequestFault> {
        let request = http::Request::get(path)
            .header(ACCEPT, accept)
            .body(Vec::new())
            .map_err(kube::core::request::Error::BuildRequest);
        let body = self.get(request).await?;
        serde_json::from_slice(self.parse(&body)?.as_bytes())
            .map_err(|cause| RequestFault::Garbled(abridged(&cause.to_string(), 200).into()))
    }

    /// Credentials that the server doesn't accept are renewed, once.
    async fn send(&self, request: &Request) -> Result<Body, RequestFault> {
        let log_in = async || {
            self.logins
                .current()
                .await
                .map_err(RequestFault::NoCredentials)
        };
        let login = log_in().await?;
        match self.send_with(&login.client, request).await {
            Err(RequestFault::Status { code: 401, .. }) if self.logins.replace(&login) => {
                self.send_with(&log_in().await?.client, request).await
            }
            answer => answer,
        }
    }

    async fn send_with(&self, client: &Client, request: &Request) -> Result<Body, RequestFault> {
        let sent = Instant::now();
        let sending = client.send(request.clone().map(Body::from));
        let response = timeout(RESPONSE_TIME, sending)
            .await
            .map_err(|_| RequestFault::silence(RESPONSE_TIME))?
            .map_err(|cause| RequestFault::of_transport(&cause))?;
        let status = response.status();
        if status.is_success() {
            // An error may be a load balancer's, which has a clock of its own.
            if let Some(date) = response.headers().get(DATE) {
                clock::note_answer(date.as_bytes(), sent);
            }
            return Ok(response.into_body());
        }
        let retry_after = response.headers().get(RETRY_AFTER);
        let retry_seconds = retry_after.and_then(|value| value.to_str().ok()?.parse().ok());
        let message = self.read_message(response.into_body()).await;
        Err(RequestFault::Status {
            code: status.as_u16(),
            message: message.unwrap_or_else(|| status.to_string()),
            retry_seconds,
        })
    }

    /// The server's own words in a refusal. A proxy's error page has none.
    async fn read_message(&self, body: Body) -> Option<String> {
        let body = self.read_all(body).await.ok()?;
        let status: serde_json::Value = serde_json::from_slice(&body).ok()?;
        status["message"].as_str().map(str::to_owned)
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
        self.limits
            .check_document_size(bytes.len())
            .map_err(RequestFault::Fatal)?;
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

    pub(super) fn fetch_error(&self, fault: RequestFault) -> FetchError {
        match fault.is_forbidden() {
            true => FetchError::Forbidden(self.explain(fault)),
            false => FetchError::Failed(self.explain(fault)),
        }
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

fn unbuildable(cause: kube::core::request::Error) -> RequestFault {
    let message = format!("can't make a request of these arguments: {cause}");
    RequestFault::Fatal(cluster_error(message))
}
