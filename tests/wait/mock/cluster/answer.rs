//! Answers discovery, GETs, Lists and watches from the cluster's state.

use std::io::{self, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::fmt::rfc2822::DateTimePrinter;
use serde_json::{Value, json};

use super::query::{Query, parameter};
use super::state::{Change, OpenWatch, Remainder, Shared, State, WatchFate};
use crate::wait::event;
use crate::wait::mock::server::{Reply, Request, discovery, status};

const LONGEST_WATCH: Duration = Duration::from_secs(3600);

pub fn answer(shared: &Arc<Shared>, request: &Request) -> Reply {
    let state = &mut *shared.lock();
    if state.is_down {
        return Reply::HungUp;
    }
    if let Some(reply) = state.exceptions.iter_mut().find_map(|it| it(request)) {
        return reply;
    }
    if state.has_fixed_types {
        if let Some(reply) = discovery(&request.path) {
            return reply;
        }
    } else if let Some(body) = state.types.discovery(&request.path) {
        return whole(state, 200, &body);
    }
    let exists = |query: &Query| {
        let name = &query.type_name;
        state.has_fixed_types || name.is_core() || state.types.kind(name).is_some()
    };
    match Query::of(request).filter(exists) {
        None => failure(state, 404, "could not find the requested resource"),
        Some(query) if request.is_watch() => watch(shared, state, query, &request.path),
        Some(query) if query.name.is_some() => get(state, &query),
        Some(query) => list(state, &query, &request.path),
    }
}

fn head(state: &State, code: u16, framing: &str) -> String {
    let time = jiff::Timestamp::try_from(state.time()).unwrap();
    let date = DateTimePrinter::new().timestamp_to_rfc9110_string(&time);
    let date = date.unwrap();
    format!("HTTP/1.1 {code} X\r\nDate: {date}\r\nConnection: close\r\n{framing}\r\n\r\n")
}

fn whole(state: &State, code: u16, body: &Value) -> Reply {
    let body = format!("{body}\n");
    let response = head(state, code, &format!("Content-Length: {}", body.len())) + &body;
    // The client may have gone.
    Reply::Raw(Box::new(move |mut stream| {
        let _ = stream.write_all(response.as_bytes());
    }))
}

fn failure(state: &State, code: u16, message: &str) -> Reply {
    whole(state, code, &status(code, message))
}

fn get(state: &State, query: &Query) -> Reply {
    match state.objects.values().find(|it| query.selects(it)) {
        Some(object) => whole(state, 200, &query.shown(object)),
        None => failure(state, 404, "not found"),
    }
}

fn list(state: &mut State, query: &Query, path: &str) -> Reply {
    let remainder = match parameter(path, "continue") {
        Some(token) => state.remainders.get(&token).cloned(),
        None => {
            let selected = state.objects.values().filter(|it| query.selects(it));
            Some(Remainder {
                version: state.version(),
                items: selected.map(|it| query.shown(it)).collect(),
            })
        }
    };
    let Some(Remainder { version, mut items }) = remainder else {
        return failure(state, 410, "the continue parameter is too old");
    };

    let mut metadata = json!({"resourceVersion": version.to_string()});
    let limit = parameter(path, "limit").map(|it| it.parse::<usize>().unwrap());
    let size = limit.map(|it| it.min(state.page_size.unwrap_or(it)));
    if let Some(size) = size.filter(|&it| it < items.len()) {
        let token = format!("page-{}", state.new_id());
        metadata["continue"] = json!(token);
        let items = items.split_off(size);
        state.remainders.insert(token, Remainder { version, items });
    }

    let name = &query.type_name;
    let (api_version, kind) = if query.is_for_metadata {
        ("meta.k8s.io/v1", "PartialObjectMetadata")
    } else {
        (&*name.api_version, state.types.kind(name).unwrap_or(""))
    };
    // Only the items of a custom type say what they are.
    if !name.is_custom() && !query.is_for_metadata {
        for item in items.iter_mut().filter_map(Value::as_object_mut) {
            item.retain(|key, _| key != "kind" && key != "apiVersion");
        }
    }
    let kind = format!("{kind}List");
    let page =
        json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "items": items});
    whole(state, 200, &page)
}

fn watch(shared: &Arc<Shared>, state: &mut State, query: Query, path: &str) -> Reply {
    let number = |name| parameter(path, name).map(|it| it.parse::<u64>().unwrap());
    let lifetime = number("timeoutSeconds").map_or(LONGEST_WATCH, Duration::from_secs);
    let open = OpenWatch {
        path: path.to_owned(),
        type_name: query.type_name.clone(),
        fate: WatchFate::Live,
    };
    let mut watch = Watch {
        shared: Arc::clone(shared),
        id: state.new_id(),
        query,
        version: number("resourceVersion").expect("a watch goes on from a List"),
        end: Instant::now() + lifetime,
    };
    if state.changes_after(watch.version).is_none() {
        return whole(state, 200, &expiry());
    }
    state.watches.insert(watch.id, open);
    let head = head(state, 200, "Transfer-Encoding: chunked");
    Reply::Raw(Box::new(move |stream| {
        std::thread::spawn(move || {
            // The client may have gone.
            let _ = watch.send(&head, stream);
            watch.shared.lock().watches.remove(&watch.id);
        });
    }))
}

fn expiry() -> Value {
    event("ERROR", status(410, "too old resource version"))
}

struct Watch {
    shared: Arc<Shared>,
    id: u64,
    query: Query,
    /// All changes up to this one have been sent.
    version: u64,
    end: Instant,
}

impl Watch {
    fn send(&mut self, head: &str, mut stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        stream.write_all(head.as_bytes())?;
        while let Some((events, is_last)) = self.next_events() {
            let lines: String = events.iter().map(|it| format!("{it}\n")).collect();
            if !lines.is_empty() {
                stream.write_all(format!("{:x}\r\n{lines}\r\n", lines.len()).as_bytes())?;
            }
            if is_last {
                return stream.write_all(b"0\r\n\r\n");
            }
        }
        Ok(())
    }

    /// Waits for them, and tells whether the watch ends there. `None` if it breaks.
    fn next_events(&mut self) -> Option<(Vec<Value>, bool)> {
        let fate = |state: &State| state.watches[&self.id].fate;
        let left = self.end.saturating_duration_since(Instant::now());
        let mut state = self.shared.lock_when(left, |state| {
            fate(state) != WatchFate::Live || state.version() != self.version
        });
        if fate(&state) == WatchFate::Silent {
            drop(state);
            let speaks = |state: &State| fate(state) != WatchFate::Silent;
            state = self.shared.lock_when(LONGEST_WATCH, speaks);
        }
        let is_last = match fate(&state) {
            WatchFate::Dropped | WatchFate::Silent => return None,
            WatchFate::Expired => return Some((vec![expiry()], true)),
            WatchFate::Closed => true,
            WatchFate::Live => Instant::now() >= self.end,
        };
        let changes = state.changes_after(self.version)?.iter();
        let mut events: Vec<_> = changes.filter_map(|it| self.event_of(it)).collect();
        self.version = state.version();
        if is_last {
            let metadata = json!({"resourceVersion": self.version.to_string()});
            events.push(event("BOOKMARK", json!({"metadata": metadata})));
        }
        Some((events, is_last))
    }

    /// To a watch, an object that starts or stops matching is added or deleted.
    fn event_of(&self, change: &Change) -> Option<Value> {
        let before = change.before.as_ref().filter(|it| self.query.selects(it));
        let mut object = change.after.clone();
        let type_ = match (before, self.query.selects(&change.after)) {
            (Some(_), _) if change.is_deletion => "DELETED",
            (None, true) if !change.is_deletion => "ADDED",
            (None, _) => return None,
            (Some(_), true) => "MODIFIED",
            (Some(before), false) => {
                object = before.clone();
                object["metadata"]["resourceVersion"] =
                    change.after["metadata"]["resourceVersion"].clone();
                "DELETED"
            }
        };
        Some(event(type_, self.query.shown(&object)))
    }
}
