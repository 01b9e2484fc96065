//! Requests to the API server, each bounded in time and in size.
//!
//! kube builds the requests and sends them. Its `Api` would read each answer whole, however long,
//! so the bodies are read here.

use std::panic::resume_unwind;
use std::rc::Rc;
use std::time::{Duration, Instant};

use http::header::{ACCEPT, DATE, RETRY_AFTER};
use http::{Response, Uri};
use http_body_util::BodyExt;
use jobcond::text::abridged;
use jobcond::{Document, Error, ErrorKind, Limits};
use kube::Client;
use kube::client::Body;
use serde::de::DeserializeOwned;
use tokio::task::coop::consume_budget;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use super::config;
use super::fault::RequestFault;
use super::login::{Login, Logins};
use super::transport::redirect;
use crate::cluster::args::ClusterArgs;
use crate::cluster::clock;
use crate::cluster::error::cluster_error;
use crate::cluster::fetched::FetchError;
use crate::cluster::target::check_name;

/// How long a server may take to start an answer, and then again to finish one.
const RESPONSE_TIME: Duration = Duration::from_secs(15);
const BODY_TIME: Duration = Duration::from_secs(60);

/// As in Go.
const MOST_REDIRECTS: usize = 10;

/// A server that says when to come back is asked again this many times, as by kubectl.
const MOST_INVITED_RETRIES: usize = 10;
/// One that is busy without saying so, or drops the connection, is asked again after these pauses.
const RETRY_PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];

type Request = http::Request<Vec<u8>>;
/// What kube's request builders return.
pub(super) type BuiltRequest = Result<Request, kube::core::request::Error>;

pub(super) struct Connection {
    logins: Logins,
    server: Uri,
    pub(super) namespace: String,
    limits: Limits,
    /// That of `--request-timeout`, with the longest one for 0.
    request_time: Option<Duration>,
}

impl Connection {
    pub(super) async fn open(args: ClusterArgs, limits: Limits) -> Result<Self, Error> {
        let request_time = args.request_timeout;
        // The kubeconfig may be a pipe.
        let loading = spawn_blocking(move || config::load(&args, &limits));
        let config = (loading.await).unwrap_or_else(|it| resume_unwind(it.into_panic()))?;
        check_name(&config.default_namespace, "namespace")?;
        let unless_zero = |time: Duration| if time.is_zero() { Duration::MAX } else { time };
        Ok(Self {
            server: config.cluster_url.clone(),
            namespace: config.default_namespace.clone(),
            logins: Logins::new(config, limits),
            limits,
            request_time: request_time.map(unless_zero),
        })
    }

    /// The body of a successful answer, still to be read. Trying again is left to the caller.
    ///
    /// A watch is meant to last, so `--request-timeout` only ever gives it longer to start.
    pub(super) async fn stream(&self, request: BuiltRequest) -> Result<Body, RequestFault> {
        self.send(&request.map_err(unbuildable)?).await
    }

    /// The whole body of a successful answer, still to be parsed.
    pub(super) async fn get(&self, request: BuiltRequest) -> Result<Vec<u8>, RequestFault> {
        let request = request.map_err(unbuildable)?;
        let Some(time) = self.request_time else {
            return self.get_with_retries(&request).await;
        };
        // The time is the server's, and not that of a person who is logging in.
        self.log_in().await?;
        within(time, self.get_with_retries(&request)).await
    }

    async fn get_with_retries(&self, request: &Request) -> Result<Vec<u8>, RequestFault> {
        let mut invited_retries = 0;
        let mut pauses = RETRY_PAUSES.into_iter();
        loop {
            let fault = match self.send(request).await {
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

    async fn log_in(&self) -> Result<Rc<Login>, RequestFault> {
        let login = self.logins.current().await;
        login.map_err(RequestFault::NoCredentials)
    }

    /// Credentials that the server doesn't accept are renewed, once.
    async fn send(&self, request: &Request) -> Result<Body, RequestFault> {
        let login = self.log_in().await?;
        match self.send_as(&login, request).await {
            Err(RequestFault::Status {
                code: 401,
                withheld: None,
                ..
            }) if self.logins.replace(&login) => {
                self.send_as(&*self.log_in().await?, request).await
            }
            answer => answer,
        }
    }

    async fn send_as(&self, login: &Login, request: &Request) -> Result<Body, RequestFault> {
        let sent = Instant::now();
        let time = self.longer_of(RESPONSE_TIME);
        let (response, elsewhere) = within(time, self.follow_redirects(login, request)).await?;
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
        let withheld = match elsewhere {
            _ if self.logins.withholds_credentials => {
                Some("its address is `http://`, not `https://`".into())
            }
            Some(url) => {
                let scheme = url.scheme_str().unwrap_or_default();
                let address = abridged(address(&url), 300);
                Some(format!("it redirected to {scheme}://{address}"))
            }
            None => None,
        };
        Err(RequestFault::Status {
            code: status.as_u16(),
            message: message.map_or_else(|| status.to_string(), |it| login.without_token(it)),
            retry_seconds,
            withheld,
        })
    }

    /// The last answer, and where the redirects left the server, if they did. From there on there
    /// are no credentials, even if they lead back.
    async fn follow_redirects(
        &self,
        login: &Login,
        request: &Request,
    ) -> Result<(Response<Body>, Option<Uri>), RequestFault> {
        let mut url = self.url_of(request)?;
        let mut elsewhere = None;
        for _ in 0..=MOST_REDIRECTS {
            let client = match elsewhere {
                None => login.client.clone(),
                Some(_) => (self.logins.anonymous(&url).await).map_err(RequestFault::Fatal)?,
            };
            let response = send_to(&client, &url, request).await?;
            let Some(location) = redirect::location(&response) else {
                return Ok((response, elsewhere));
            };
            url = redirect::resolve(&url, location).ok_or_else(|| {
                RequestFault::Garbled("it redirects to what is not an HTTP address".to_owned())
            })?;
            if !redirect::is_same_origin(&url, &self.server) {
                elsewhere.get_or_insert_with(|| url.clone());
            }
        }
        let cause = format!("it redirects more than {MOST_REDIRECTS} times");
        Err(RequestFault::Garbled(cause))
    }

    /// The server's URL may have a path, as behind a gateway.
    fn url_of(&self, request: &Request) -> Result<Uri, RequestFault> {
        let base = self.server.path().trim_end_matches('/');
        Uri::builder()
            .scheme(self.server.scheme_str().unwrap_or_default())
            .authority(address(&self.server))
            .path_and_query(format!("{base}{}", request.uri()))
            .build()
            .map_err(|cause| unbuildable(kube::core::request::Error::BuildRequest(cause)))
    }

    fn longer_of(&self, usual: Duration) -> Duration {
        usual.max(self.request_time.unwrap_or_default())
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
        within(self.longer_of(BODY_TIME), read).await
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
        // A little gzip makes many parts that are ready at once, and others need the thread too.
        consume_budget().await;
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
        fault.into_error(address(&self.server))
    }

    pub(super) fn fetch_error(&self, fault: RequestFault) -> FetchError {
        match fault.is_forbidden() {
            true => FetchError::Forbidden(self.explain(fault)),
            false => FetchError::Failed(self.explain(fault)),
        }
    }
}

async fn send_to(
    client: &Client,
    url: &Uri,
    request: &Request,
) -> Result<Response<Body>, RequestFault> {
    let mut request = request.clone().map(Body::from);
    *request.uri_mut() = url.clone();
    let answer = client.send(request).await;
    answer.map_err(|cause| RequestFault::of_transport(&cause))
}

async fn within<T>(
    time: Duration,
    work: impl Future<Output = Result<T, RequestFault>>,
) -> Result<T, RequestFault> {
    let outcome = timeout(time, work).await;
    outcome.map_err(|_| RequestFault::silence(time))?
}

/// The host and port, without any password that the URL holds.
fn address(url: &Uri) -> &str {
    let authority = url.authority().map_or("", |authority| authority.as_str());
    authority.rsplit('@').next().unwrap_or_default()
}

fn unbuildable(cause: kube::core::request::Error) -> RequestFault {
    let message = format!("can't make a request of these arguments: {cause}");
    RequestFault::Fatal(cluster_error(message))
}
