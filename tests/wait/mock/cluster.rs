//! A stand-in for an API server that has objects of any kind, and applies field selectors.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use super::server::{Reply, Request, Server, discovery, refusal};
use crate::causes::objects::NOW;
use crate::process::Process;

/// A server with objects that a test can change.
pub struct Cluster {
    pub server: Server,
    /// The watch events so far. The resourceVersion after each is its number.
    history: Arc<Mutex<Vec<Value>>>,
}

impl Cluster {
    pub fn of(objects: &[Value]) -> Self {
        Self::but(objects, |_| None)
    }

    /// It has just the types of these objects.
    pub fn typed(
        objects: &[Value],
        exception: impl Fn(&Request) -> Option<Reply> + Send + 'static,
    ) -> Self {
        let discovery = discovery_of(objects);
        Self::but(objects, move |it| exception(it).or_else(|| discovery(it)))
    }

    /// `exception` may answer a request in place of the objects.
    pub fn but(
        objects: &[Value],
        exception: impl Fn(&Request) -> Option<Reply> + Send + 'static,
    ) -> Self {
        let history = Arc::<Mutex<Vec<Value>>>::default();
        let (seen, first) = (Arc::clone(&history), objects.to_vec());
        let server = Server::with_evidence(move |request| {
            let reply = exception(request).or_else(|| discovery(&request.path));
            reply.unwrap_or_else(|| answer(request, &first, &seen.lock().unwrap()))
        });
        Self { server, history }
    }

    pub fn change(&self, type_: &str, object: Value) {
        self.history
            .lock()
            .unwrap()
            .push(crate::wait::event(type_, object));
    }

    pub fn start_wait(&self, arguments: &[&str]) -> Process {
        let common = ["job/etl", "--now", NOW];
        Process::start(&mut self.server.command(&[&common, arguments].concat()))
    }

    pub fn wait(&self, arguments: &[&str]) -> crate::common::Run {
        self.start_wait(arguments).finish()
    }

    pub fn requests_with(&self, part: &str) -> Vec<String> {
        let requests = self.server.requests().into_iter();
        requests.filter(|path| path.contains(part)).collect()
    }
}

/// A watch gives the changes so far and ends. Its bookmark shows that it works.
fn answer(request: &Request, first: &[Value], history: &[Value]) -> Reply {
    let selector = field_selector(&request.path);
    let is_asked_for = |object: &Value| {
        let kind = object["kind"].as_str().unwrap().to_lowercase();
        let namespace = request.path.split_once("/namespaces/");
        let namespace = namespace.and_then(|(_, rest)| rest.split('/').next());
        request.path.contains(&format!("/{kind}s?"))
            && request
                .path
                .contains(&format!("/{}/", object["apiVersion"].as_str().unwrap()))
            && namespace.is_none_or(|it| object["metadata"]["namespace"] == it)
            && selector.as_ref().is_none_or(|it| has_fields(object, it))
    };
    if !request.is_watch() {
        let items: Vec<_> = first.iter().filter(|it| is_asked_for(it)).collect();
        let page = json!({"kind": "List", "metadata": {"resourceVersion": "5"}, "items": items});
        return Reply::Whole(200, page.to_string());
    }
    let version = request.path.split_once("resourceVersion=after-");
    let known = version.map_or(0, |(_, it)| it.split('&').next().unwrap().parse().unwrap());
    let news = history[known..]
        .iter()
        .filter(|it| is_asked_for(&it["object"]));
    let version = json!({"metadata": {"resourceVersion": format!("after-{}", history.len())}});
    let bookmark = crate::wait::event("BOOKMARK", version);
    Reply::Whole(
        200,
        news.chain([&bookmark])
            .map(|it| format!("{it}\n"))
            .collect(),
    )
}

pub fn forbidding(parts: &'static [&str]) -> impl Fn(&Request) -> Option<Reply> {
    move |request| {
        let is_forbidden = parts.iter().any(|part| request.path.contains(part));
        is_forbidden.then(|| refusal(403, "not for you"))
    }
}

/// Makes a server have the types of these objects, and no others.
fn discovery_of(objects: &[Value]) -> impl Fn(&Request) -> Option<Reply> + use<> {
    let mut groups = BTreeMap::<String, BTreeMap<String, Value>>::new();
    for object in objects {
        let kind = object["kind"].as_str().unwrap();
        let is_namespaced = object["metadata"]["namespace"].is_string();
        let resource = json!({
            "resource": format!("{}s", kind.to_lowercase()),
            "responseKind": {"kind": kind},
            "scope": if is_namespaced { "Namespaced" } else { "Cluster" },
        });
        let resources = groups.entry(object["apiVersion"].as_str().unwrap().into());
        resources.or_default().insert(kind.into(), resource);
    }
    move |request| {
        let is_core = match &*request.path {
            "/api" => true,
            "/apis" => false,
            _ => return None,
        };
        let groups = groups.iter().filter(|it| (it.0 == "v1") == is_core);
        let items = groups.map(|(api_version, resources)| {
            let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
            let resources = Vec::from_iter(resources.values());
            json!({"metadata": {"name": group}, "versions": [{"version": version, "resources": resources}]})
        });
        let body = json!({"items": Vec::from_iter(items)});
        Some(Reply::Whole(200, body.to_string()))
    }
}

pub fn field_selector(path: &str) -> Option<String> {
    let encoded = path.split_once("fieldSelector=")?.1.split('&').next()?;
    Some(percent_decode_str(encoded).decode_utf8_lossy().into_owned())
}

fn has_fields(object: &Value, selector: &str) -> bool {
    selector.split(',').all(|test| {
        let (path, value) = test.split_once('=').unwrap();
        let keys = path.trim_end_matches('!').split('.');
        let is_equal = keys.fold(object, |it, key| &it[key]) == value;
        is_equal != path.ends_with('!')
    })
}
