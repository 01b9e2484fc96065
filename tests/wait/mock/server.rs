//! A stand-in for an API server on loopback, and a kubeconfig for it.

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::certificates::{AUTHORITY, Certificate, SERVER};
use super::wire::{Route, Wire};
use crate::common::{self, Run};
use crate::process::Process;

pub enum Reply {
    Whole(u16, String),
    /// A status, lines of headers and a body.
    Headed(u16, String, Vec<u8>),
    /// This status, with `Retry-After` in seconds.
    Later(u16, u32),
    /// These lines, and then the connection breaks within the next.
    Dropped(Vec<Value>),
    /// The connection closes without an answer.
    HungUp,
    Silence,
    /// It is given the connection, to answer as it likes. Only without TLS.
    Raw(Box<dyn FnOnce(TcpStream) + Send>),
}

pub fn page(mut items: Vec<Value>, metadata: Value) -> Reply {
    for item in &mut items {
        item.as_object_mut()
            .unwrap()
            .retain(|key, _| key != "kind" && key != "apiVersion");
    }
    Reply::Whole(
        200,
        json!({"kind": "JobList", "metadata": metadata, "items": items}).to_string(),
    )
}

pub fn list(items: &[Value]) -> Reply {
    page(items.to_vec(), json!({"resourceVersion": "5"}))
}

pub fn status(code: u16, message: &str) -> Value {
    json!({"kind": "Status", "apiVersion": "v1", "code": code, "message": message})
}

pub fn refusal(code: u16, message: &str) -> Reply {
    Reply::Whole(code, status(code, message).to_string())
}

pub fn changed(object: Value) -> Reply {
    Reply::Dropped(vec![crate::wait::event("MODIFIED", object)])
}

#[derive(Clone, Debug)]
pub struct Request {
    pub path: String,
    pub token: Option<String>,
    pub accepts_aggregated: bool,
    pub accepts_metadata: bool,
    /// The lines before the body.
    pub head: Vec<String>,
    /// The server stands in as the proxy too.
    pub route: Route,
    pub time: Instant,
}

impl Request {
    fn new(head: Vec<String>, route: Route) -> Option<Self> {
        let accepts = |part| header(&head, "accept").is_some_and(|it| it.contains(part));
        let token = header(&head, "authorization").and_then(|it| it.strip_prefix("Bearer "));
        Some(Self {
            path: head.first()?.split(' ').nth(1)?.to_owned(),
            token: token.map(String::from),
            accepts_aggregated: accepts("apidiscovery"),
            accepts_metadata: accepts("PartialObjectMetadata"),
            head,
            route,
            time: Instant::now(),
        })
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        header(&self.head, name)
    }

    pub fn is_watch(&self) -> bool {
        self.path.contains("watch=true")
    }

    /// Whether it is for Events, or for Pods other than by name.
    fn is_for_evidence(&self) -> bool {
        self.path.contains("/events?") || (self.path.contains("/pods?") && self.name().is_none())
    }

    /// The name in its field selector.
    pub fn name(&self) -> Option<&str> {
        self.path
            .split_once("metadata.name%3D")?
            .1
            .split('&')
            .next()
    }
}

fn header<'a>(head: &'a [String], name: &str) -> Option<&'a str> {
    head.iter()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}

/// It speaks both HTTP and HTTPS on its one port.
pub struct Server {
    home: TempDir,
    pub address: String,
    pub kubeconfig: Value,
    log: Arc<Mutex<Vec<Request>>>,
    certificate: Arc<Mutex<Certificate>>,
}

impl Server {
    /// Discovery is answered as it comes. All other requests take the replies in turn.
    pub fn start(script: impl IntoIterator<Item = Reply>) -> Self {
        let mut script = Vec::from_iter(script).into_iter();
        Self::answering(move |request| {
            discovery(&request.path)
                .or_else(|| script.next())
                .unwrap_or(Reply::Silence)
        })
    }

    /// Each List has the Job `a`, which has succeeded.
    pub fn with_finished_job() -> Self {
        Self::answering(|request| {
            discovery(&request.path).unwrap_or_else(|| list(&[crate::wait::job("a", "Complete")]))
        })
    }

    /// It has no evidence, and leaves the requests for that out of its log.
    pub fn answering(answer: impl FnMut(&Request) -> Reply + Send + 'static) -> Self {
        Self::new(answer, false)
    }

    pub fn with_evidence(answer: impl FnMut(&Request) -> Reply + Send + 'static) -> Self {
        Self::new(answer, true)
    }

    fn new(answer: impl FnMut(&Request) -> Reply + Send + 'static, has_evidence: bool) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let context = |name, namespace| json!({"name": name, "context": {"cluster": "c", "user": "u", "namespace": namespace}});
        let kubeconfig = json!({
            "current-context": "first",
            "contexts": [context("first", "one"), context("second", "two")],
            "clusters": [{"name": "c", "cluster": {"server": format!("http://{address}")}}],
            "users": [{"name": "u", "user": {}}],
        });
        let (log, certificate) = (Arc::default(), Arc::new(Mutex::new(SERVER)));
        let server = Self {
            home: TempDir::new().unwrap(),
            address,
            kubeconfig,
            log: Arc::clone(&log),
            certificate: Arc::clone(&certificate),
        };
        std::thread::spawn(move || serve(&listener, answer, has_evidence, &log, &certificate));
        server
    }

    /// Makes the kubeconfig name it by HTTPS.
    pub fn secure(mut self) -> Self {
        let url = format!("https://{}", self.address);
        *self.cluster() = json!({"server": url, "certificate-authority-data": AUTHORITY.data()});
        self
    }

    pub fn show(&self, certificate: Certificate) {
        *self.certificate.lock().unwrap() = certificate;
    }

    /// As in the kubeconfig.
    pub fn url(&self) -> String {
        let url = self.kubeconfig["clusters"][0]["cluster"]["server"].as_str();
        url.unwrap().to_owned()
    }

    pub fn cluster(&mut self) -> &mut Value {
        &mut self.kubeconfig["clusters"][0]["cluster"]
    }

    pub fn user(&mut self) -> &mut Value {
        &mut self.kubeconfig["users"][0]["user"]
    }

    /// A path beside the kubeconfig. KUBECONFIG names `earlier` before it.
    pub fn file(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// The binary, with the kubeconfig as it is now.
    pub fn jobcond(&self) -> Command {
        // A command that was started before may be reading it.
        let written = tempfile::NamedTempFile::new_in(self.home.path()).unwrap();
        std::fs::write(&written, self.kubeconfig.to_string()).unwrap();
        written.persist(self.file("config")).unwrap();
        let files = std::env::join_paths(["earlier", "config"].map(|name| self.file(name)));
        let mut command = common::command();
        command.env("KUBECONFIG", files.unwrap());
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.jobcond();
        command.args(["wait", "-o", "json"]).args(arguments);
        command
    }

    pub fn wait(&self, arguments: &[&str]) -> Run {
        Process::start(&mut self.command(arguments)).finish()
    }

    pub fn log(&self) -> Vec<Request> {
        self.log.lock().unwrap().clone()
    }

    /// The paths of the lists and watches asked for.
    pub fn requests(&self) -> Vec<String> {
        let paths = self.log().into_iter().map(|request| request.path);
        paths.filter(|path| path.contains('?')).collect()
    }
}

fn serve(
    listener: &TcpListener,
    mut answer: impl FnMut(&Request) -> Reply,
    has_evidence: bool,
    log: &Mutex<Vec<Request>>,
    certificate: &Mutex<Certificate>,
) {
    let mut held_open = Vec::new();
    for stream in listener.incoming().flatten() {
        let certificate = *certificate.lock().unwrap();
        let Some((request, wire)) = read_request(&stream, certificate) else {
            continue;
        };
        let reply = if has_evidence || !request.is_for_evidence() {
            log.lock().unwrap().push(request.clone());
            answer(&request)
        } else if request.is_watch() {
            Reply::Silence
        } else {
            list(&[])
        };
        match reply {
            Reply::Whole(code, body) => respond(wire, code, "", body.as_bytes(), body.len()),
            Reply::Headed(code, headers, body) => respond(wire, code, &headers, &body, body.len()),
            Reply::Later(code, seconds) => {
                respond(wire, code, &format!("Retry-After: {seconds}\r\n"), b"", 0);
            }
            Reply::Dropped(lines) => {
                let mut body: String = lines.iter().map(|line| format!("{line}\n")).collect();
                body += r#"{"type":"#;
                respond(wire, 200, "", body.as_bytes(), body.len() + 100);
            }
            Reply::HungUp => {}
            Reply::Raw(respond) => respond(stream),
            Reply::Silence => held_open.push(stream),
        }
    }
}

fn respond(mut wire: Wire, code: u16, headers: &str, body: &[u8], promised_len: usize) {
    let head = format!(
        "HTTP/1.1 {code} X\r\n{headers}Connection: close\r\nContent-Length: {promised_len}\r\n\r\n"
    );
    // The client may have gone.
    let _ = wire.write_all(&[head.as_bytes(), body].concat());
}

fn read_request(stream: &TcpStream, own: Certificate) -> Option<(Request, Wire)> {
    let mut route = Route::default();
    let (head, wire) = Wire::new(stream.try_clone().ok()?).read_head(own, &mut route)?;
    Some((Request::new(head, route)?, wire))
}

/// The answers of a server that has only the plain form of discovery.
pub fn discovery(path: &str) -> Option<Reply> {
    let group = |name: &str| json!({"name": name, "versions": [{"groupVersion": format!("{name}/v1"), "version": "v1"}]});
    let resource = |kind: &str, short: &str| {
        let singular = kind.to_lowercase();
        json!({"name": format!("{singular}s"), "singularName": singular, "kind": kind, "shortNames": [short], "namespaced": kind != "Node", "verbs": []})
    };
    let body = match path {
        "/apis" => {
            json!({"groups": [group("down.example"), group("batch"), group("batch.volcano.sh")]})
        }
        "/api/v1" => json!({"resources": [resource("Pod", "po"), resource("Node", "job")]}),
        "/apis/batch/v1" => json!({"resources": [resource("Job", "j")]}),
        "/apis/batch.volcano.sh/v1" => json!({"resources": [resource("Job", "vcjob")]}),
        "/apis/down.example/v1" => return Some(Reply::HungUp),
        _ => return None,
    };
    Some(Reply::Whole(200, body.to_string()))
}
