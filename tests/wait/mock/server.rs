//! A stand-in for an API server on loopback, and a kubeconfig for it.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{self, Run};
use crate::process::Process;

pub enum Reply {
    Whole(u16, String),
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
    /// It came through a tunnel, for which the server stood in as the proxy too.
    pub is_proxied: bool,
    pub time: Instant,
}

impl Request {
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

pub struct Server {
    home: TempDir,
    pub address: String,
    pub kubeconfig: Value,
    log: Arc<Mutex<Vec<Request>>>,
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
            "clusters": [{"name": "c", "cluster": {"server": format!("http://{address}"), "insecure-skip-tls-verify": true}}],
            "users": [{"name": "u", "user": {}}],
        });
        let log = Arc::default();
        let server = Self {
            home: TempDir::new().unwrap(),
            address,
            kubeconfig,
            log: Arc::clone(&log),
        };
        std::thread::spawn(move || serve(&listener, answer, has_evidence, &log));
        server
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
        std::fs::write(self.file("config"), self.kubeconfig.to_string()).unwrap();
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
) {
    let mut held_open = Vec::new();
    for stream in listener.incoming().flatten() {
        let Some(request) = read_request(&stream) else {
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
            Reply::Whole(code, body) => respond(stream, code, "", &body, body.len()),
            Reply::Later(code, seconds) => {
                respond(stream, code, &format!("Retry-After: {seconds}\r\n"), "", 0);
            }
            Reply::Dropped(lines) => {
                let mut body: String = lines.iter().map(|line| format!("{line}\n")).collect();
                body += r#"{"type":"#;
                respond(stream, 200, "", &body, body.len() + 100);
            }
            Reply::HungUp => {}
            Reply::Raw(respond) => respond(stream),
            Reply::Silence => held_open.push(stream),
        }
    }
}

fn respond(mut stream: TcpStream, code: u16, headers: &str, body: &str, promised_len: usize) {
    let response = format!(
        "HTTP/1.1 {code} X\r\n{headers}Connection: close\r\nContent-Length: {promised_len}\r\n\r\n{body}"
    );
    // The client may have gone.
    let _ = stream.write_all(response.as_bytes());
}

fn read_request(mut stream: &TcpStream) -> Option<Request> {
    let head: Vec<_> = BufReader::new(stream)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    if head.first()?.starts_with("CONNECT ") {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").ok()?;
        return Some(Request {
            is_proxied: true,
            ..read_request(stream)?
        });
    }
    let after = |start| head.iter().find_map(|line| line.strip_prefix(start));
    Some(Request {
        path: head.first()?.split(' ').nth(1)?.to_owned(),
        token: after("authorization: Bearer ").map(String::from),
        accepts_aggregated: after("accept: ").is_some_and(|it| it.contains("apidiscovery")),
        accepts_metadata: after("accept: ").is_some_and(|it| it.contains("PartialObjectMetadata")),
        is_proxied: false,
        time: Instant::now(),
    })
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
