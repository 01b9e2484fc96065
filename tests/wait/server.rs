//! A stand-in for an API server, which answers from a script.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{self, Run};
use crate::process::Process;

pub enum Reply {
    Whole(u16, String),
    /// These lines, and then the connection breaks within the next.
    Dropped(Vec<Value>),
    /// The connection closes without an answer.
    HungUp,
    Silence,
}

pub struct Server {
    home: TempDir,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// Discovery is answered as it comes. All other requests take the replies in turn.
    pub fn start(script: impl IntoIterator<Item = Reply>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self::at(listener.local_addr().unwrap().port());
        let requests = server.requests.clone();
        let script = Vec::from_iter(script);
        std::thread::spawn(move || serve(&listener, script, &requests));
        server
    }

    /// A kubeconfig for a port on loopback.
    fn at(port: u16) -> Self {
        let context = |name, namespace| json!({"name": name, "context": {"cluster": "c", "user": "u", "namespace": namespace}});
        let kubeconfig = json!({
            "current-context": "first",
            "contexts": [context("first", "one"), context("second", "two")],
            "clusters": [{"name": "c", "cluster": {"server": format!("http://127.0.0.1:{port}"), "insecure-skip-tls-verify": true}}],
            "users": [{"name": "u", "user": {}}],
        });
        let home = TempDir::new().unwrap();
        std::fs::write(home.path().join("config"), kubeconfig.to_string()).unwrap();
        Self {
            home,
            requests: Arc::default(),
        }
    }

    pub fn wait(&self, arguments: &[&str]) -> Run {
        let files =
            std::env::join_paths(["absent", "config"].map(|name| self.home.path().join(name)))
                .unwrap();
        Process::start(
            common::command()
                .env("KUBECONFIG", files)
                .args(["wait", "-o", "json"])
                .args(arguments),
        )
        .finish()
    }

    /// The paths asked for, apart from discovery.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn serve(listener: &TcpListener, script: Vec<Reply>, requests: &Mutex<Vec<String>>) {
    let mut script = script.into_iter();
    let mut held_open = Vec::new();
    for stream in listener.incoming().flatten() {
        let Some(path) = requested_path(&stream) else {
            continue;
        };
        let reply = discovery(&path).unwrap_or_else(|| {
            requests.lock().unwrap().push(path);
            script.next().unwrap_or(Reply::Silence)
        });
        match reply {
            Reply::Whole(code, body) => respond(stream, code, &body, body.len()),
            Reply::Dropped(lines) => {
                let mut body: String = lines.iter().map(|line| format!("{line}\n")).collect();
                body += r#"{"type":"#;
                respond(stream, 200, &body, body.len() + 100);
            }
            Reply::HungUp => {}
            Reply::Silence => held_open.push(stream),
        }
    }
}

fn respond(mut stream: TcpStream, code: u16, body: &str, promised_len: usize) {
    // The client may have gone.
    let _ = write!(
        stream,
        "HTTP/1.1 {code} X\r\nConnection: close\r\nContent-Length: {promised_len}\r\n\r\n{body}"
    );
}

fn requested_path(stream: &TcpStream) -> Option<String> {
    let head: Vec<_> = BufReader::new(stream)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    Some(head.first()?.split(' ').nth(1)?.to_owned())
}

fn discovery(path: &str) -> Option<Reply> {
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
