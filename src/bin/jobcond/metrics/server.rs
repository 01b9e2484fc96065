//! Answers scrapers and probes, so that no client can hold another up.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use http::header::{ALLOW, CONTENT_TYPE};
use http::{HeaderValue, Method, Request, StatusCode};
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use prometheus_client::encoding::prometheus_text;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Mutex;
use tokio::task::JoinHandle;

use super::state::Shared;

/// One more closes the oldest. To refuse it would let idle clients shut the probes out.
const MOST_CONNECTIONS: usize = 64;

/// Three times as long as Prometheus waits by default.
const LONGEST_CONNECTION: Duration = Duration::from_secs(30);

const MOST_REQUEST_BYTES: usize = 64 << 10;

/// After a page, the writer rests this many times as long as it took, up to [`LONGEST_REST`].
const REST_FACTOR: u32 = 4;
const LONGEST_REST: Duration = Duration::from_millis(500);

/// As when the process is out of file descriptors.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

type Response = http::Response<Full<Bytes>>;

struct Server {
    shared: Arc<Shared>,
    last_page: Arc<Mutex<Option<Page>>>,
}

struct Page {
    text: Bytes,
    begun: Instant,
    rest_until: Instant,
}

/// Gives the address that it serves, with the port that the system chose for port 0.
pub(super) fn start(
    listener: std::net::TcpListener,
    shared: Arc<Shared>,
) -> io::Result<SocketAddr> {
    let address = listener.local_addr()?;
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(1)
        .build()?;
    let listener = {
        let _context = runtime.enter();
        TcpListener::from_std(listener)?
    };
    let server = Arc::new(Server {
        shared,
        last_page: Arc::default(),
    });
    let thread = std::thread::Builder::new().name("metrics".into());
    thread.spawn(move || runtime.block_on(server.accept(listener)))?;
    Ok(address)
}

impl Server {
    async fn accept(self: Arc<Self>, listener: TcpListener) {
        let mut connections = VecDeque::<JoinHandle<()>>::new();
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(PAUSE_AFTER_ERROR).await;
                continue;
            };
            connections.retain(|it| !it.is_finished());
            if connections.len() == MOST_CONNECTIONS
                && let Some(oldest) = connections.pop_front()
            {
                oldest.abort();
            }
            connections.push_back(tokio::spawn(self.clone().serve(stream)));
            // In a flood, each gets its turn before it is the oldest.
            tokio::task::yield_now().await;
        }
    }

    /// One request to a connection, so that one time limit covers all ways of being slow.
    async fn serve(self: Arc<Self>, stream: TcpStream) {
        let server = &*self;
        let service =
            service_fn(|request| async move { Ok::<_, Infallible>(server.answer(request).await) });
        let connection = http1::Builder::new()
            .keep_alive(false)
            .half_close(true)
            .max_buf_size(MOST_REQUEST_BYTES)
            .serve_connection(TokioIo::new(stream), service);
        // How a client fails is its own affair.
        let _ = tokio::time::timeout(LONGEST_CONNECTION, connection).await;
    }

    async fn answer(&self, request: Request<Incoming>) -> Response {
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            let mut refusal = plain(StatusCode::METHOD_NOT_ALLOWED, "use GET\n");
            let allowed = HeaderValue::from_static("GET, HEAD");
            refusal.headers_mut().insert(ALLOW, allowed);
            return refusal;
        }
        let now = Instant::now();
        match request.uri().path() {
            "/metrics" => match self.page(now).await {
                Some(page) => response(StatusCode::OK, prometheus_text::CONTENT_TYPE, page),
                None => plain(StatusCode::INTERNAL_SERVER_ERROR, "no metrics\n"),
            },
            "/healthz" => probe(
                self.shared.lock().is_alive(now),
                "the main loop has stalled\n",
            ),
            "/readyz" => probe(self.shared.lock().is_ready(now), "not ready\n"),
            _ => plain(StatusCode::NOT_FOUND, "try /metrics, /healthz or /readyz\n"),
        }
    }

    /// One that was begun after it was asked for. All who wait meanwhile share the next, which is
    /// written on another thread, so greedy scrapers cost a part of one core and delay no probe.
    async fn page(&self, asked: Instant) -> Option<Bytes> {
        let mut last_page = self.last_page.clone().lock_owned().await;
        if let Some(page) = &*last_page {
            if page.begun > asked {
                return Some(page.text.clone());
            }
            tokio::time::sleep_until(page.rest_until.into()).await;
        }
        let shared = self.shared.clone();
        let write = move || {
            let begun = Instant::now();
            let text = Bytes::from(shared.snapshot(begun).into_page());
            let rest = (begun.elapsed() * REST_FACTOR).min(LONGEST_REST);
            *last_page = Some(Page {
                text: text.clone(),
                begun,
                rest_until: Instant::now() + rest,
            });
            text
        };
        tokio::task::spawn_blocking(write).await.ok()
    }
}

fn probe(passes: bool, trouble: &'static str) -> Response {
    match passes {
        true => plain(StatusCode::OK, "ok\n"),
        false => plain(StatusCode::SERVICE_UNAVAILABLE, trouble),
    }
}

fn plain(status: StatusCode, text: &'static str) -> Response {
    response(status, "text/plain; charset=utf-8", text.into())
}

fn response(status: StatusCode, content_type: &'static str, body: Bytes) -> Response {
    let mut response = Response::new(Full::new(body));
    *response.status_mut() = status;
    let content_type = HeaderValue::from_static(content_type);
    response.headers_mut().insert(CONTENT_TYPE, content_type);
    response
}
