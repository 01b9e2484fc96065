//! A stand-in for an API server that has a set of Jobs, and answers each query with its part of them.

use serde_json::{Value, json};

use super::server::{Reply, Request, Server, discovery, list, refusal};
use crate::common::{self, Run};
use crate::wait::{event, job};

/// `path` is `NAMESPACE/NAME`. The Job has its name as the label `name`.
pub fn job_at(path: &str, condition: &str) -> Value {
    let (namespace, name) = path.split_once('/').unwrap();
    let mut job = job(name, condition);
    job["metadata"]["namespace"] = json!(namespace);
    job["metadata"]["labels"] = json!({"name": name});
    job
}

/// A list gives the `present` Jobs, and the first watch the `later` ones. The namespace `secret` is
/// forbidden.
pub fn store(present: &[Value], later: &[Value]) -> Server {
    let (present, later) = (present.to_vec(), later.to_vec());
    Server::answering(move |request| {
        if let Some(reply) = discovery(&request.path) {
            return reply;
        }
        if request.path.contains("/namespaces/secret/") {
            return refusal(403, "not for you");
        }
        if !request.is_watch() {
            return list(&selected(&present, request));
        }
        let news = selected(&later, request);
        if news.is_empty() || !request.path.contains("resourceVersion=5") {
            return Reply::Silence;
        }
        let lines = news
            .into_iter()
            .map(|job| event("MODIFIED", job).to_string() + "\n");
        Reply::Whole(200, lines.collect())
    })
}

fn selected(jobs: &[Value], request: &Request) -> Vec<Value> {
    let between = |start, end| request.path.split_once(start)?.1.split(end).next();
    let namespace = between("/namespaces/", '/');
    let name = request.name().or(between("labelSelector=name%3D", '&'));
    let is_selected = |job: &&Value| {
        request.path.starts_with("/apis/batch/v1/")
            && namespace.is_none_or(|it| job["metadata"]["namespace"] == it)
            && name.is_none_or(|it| job["metadata"]["name"] == it)
    };
    jobs.iter().filter(is_selected).cloned().collect()
}

/// Runs a command line that needs no quotes, in the server's folder.
pub fn run(server: &Server, line: &str, stdin: &str) -> Run {
    let mut command = server.jobcond();
    command.current_dir(server.file("")).args(line.split(' '));
    common::run(&mut command, stdin)
}

/// The timeout only turns a hang into a failure.
pub fn wait(server: &Server, arguments: &str, stdin: &str) -> Run {
    run(
        server,
        &format!("wait -o json --timeout 2m {arguments}"),
        stdin,
    )
}
