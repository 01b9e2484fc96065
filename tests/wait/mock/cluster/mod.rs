//! A stand-in for an API server whose objects, types, clock and faults a test changes as it goes.
//!
//! A `part` picks the requests that have it in their path, as `/pods?` does.
#![allow(dead_code, reason = "some of it is for tests that only run on Unix")]

mod answer;
mod query;
mod state;
mod types;

use std::sync::Arc;
use std::time::SystemTime;

use serde_json::Value;

pub use self::query::field_selector;
use self::state::{Shared, WatchFate};
use super::server::{Reply, Request, Server, refusal};
use crate::causes::objects::NOW;
use crate::process::{Process, eventually};

pub struct Cluster {
    pub server: Server,
    shared: Arc<Shared>,
}

impl Cluster {
    /// It has the fixed types of [`super::server::discovery`].
    pub fn of(objects: &[Value]) -> Self {
        Self::but(objects, |_| None)
    }

    /// `exception` may answer a request in place of the objects.
    pub fn but(
        objects: &[Value],
        exception: impl Fn(&Request) -> Option<Reply> + Send + 'static,
    ) -> Self {
        Self::new(objects, true, exception)
    }

    /// It has just the types of these objects, and of those that are added.
    pub fn typed(
        objects: &[Value],
        exception: impl Fn(&Request) -> Option<Reply> + Send + 'static,
    ) -> Self {
        Self::new(objects, false, exception)
    }

    /// It also has Jobs, Pods and Events, and its clock runs on from [`NOW`].
    pub fn live(objects: &[Value]) -> Self {
        let cluster = Self::typed(objects, |_| None);
        for (api_version, kind) in [("batch/v1", "Job"), ("v1", "Pod"), ("v1", "Event")] {
            cluster.install(&crate::causes::objects::object(api_version, kind, ""));
        }
        cluster.set_time(crate::causes::objects::time(1000));
        cluster
    }

    fn new(
        objects: &[Value],
        has_fixed_types: bool,
        exception: impl Fn(&Request) -> Option<Reply> + Send + 'static,
    ) -> Self {
        let shared = Arc::new(Shared::default());
        shared.update(|state| {
            state.has_fixed_types = has_fixed_types;
            objects.iter().for_each(|it| state.put(it.clone()));
        });
        let for_server = Arc::clone(&shared);
        let server = Server::with_evidence(move |request| {
            exception(request).unwrap_or_else(|| answer::answer(&for_server, request))
        });
        Self { server, shared }
    }

    /// Adds an object or replaces it, and gives it the next resourceVersion.
    pub fn put(&self, object: Value) {
        self.shared.update(|state| state.put(object));
    }

    /// `object` is its last state, which the watches are told.
    pub fn delete(&self, object: Value) {
        self.shared.update(|state| state.delete(object));
    }

    /// By the type of a watch event.
    pub fn change(&self, type_: &str, object: Value) {
        match type_ {
            "DELETED" => self.delete(object),
            _ => self.put(object),
        }
    }

    pub fn objects(&self) -> Vec<Value> {
        self.shared.lock().objects.values().cloned().collect()
    }

    /// Adds the type of this object, but not the object.
    pub fn install(&self, sample: &Value) {
        self.shared.update(|state| state.types.add(sample));
    }

    /// Deletes all objects of this one's type, ends its watches, and answers 404 for it.
    pub fn uninstall(&self, sample: &Value) {
        self.shared.update(|state| state.uninstall(sample));
    }

    /// The clock of the `Date` header runs on from this time. At first it is the machine's.
    pub fn set_time(&self, time: SystemTime) {
        self.shared.update(|state| state.set_time(time));
    }

    pub fn time(&self) -> SystemTime {
        self.shared.lock().time()
    }

    /// A page has at most this many objects, whatever the request allows.
    pub fn set_page_size(&self, size: usize) {
        self.shared.update(|state| state.page_size = Some(size));
    }

    /// `exception` may answer each request from now on, before those that were added earlier.
    /// It must not call the cluster.
    pub fn intercept(&self, exception: impl FnMut(&Request) -> Option<Reply> + Send + 'static) {
        self.shared
            .update(|state| state.exceptions.insert(0, Box::new(exception)));
    }

    /// Gives these requests this status from now on, and drops their watches.
    pub fn refuse(&self, part: &'static str, code: u16) {
        self.intercept(move |it| it.path.contains(part).then(|| refusal(code, "not now")));
        self.drop_watches(part);
    }

    /// These requests get no answer from now on. Open watches go on.
    pub fn hang(&self, part: &'static str) {
        self.intercept(move |it| it.path.contains(part).then_some(Reply::Silence));
    }

    /// Undoes `intercept`, `refuse` and `hang`.
    pub fn heal(&self) {
        self.shared.update(|state| state.exceptions.clear());
    }

    /// Breaks the connections of the watches that are open.
    pub fn drop_watches(&self, part: &str) {
        self.set_fate(part, WatchFate::Dropped);
    }

    /// The watches that are open stay so, and never send anything again.
    pub fn silence_watches(&self, part: &str) {
        self.set_fate(part, WatchFate::Silent);
    }

    /// Ends the watches that are open with a 410, so that the client must list again.
    pub fn expire_watches(&self, part: &str) {
        self.set_fate(part, WatchFate::Expired);
    }

    fn set_fate(&self, part: &str, fate: WatchFate) {
        self.shared.update(|state| state.set_fate(part, fate));
    }

    /// Returns once such a watch is open, and so its List has been read.
    pub fn await_watch(&self, part: &str) {
        eventually(&format!("a watch on {part}"), || {
            self.shared.lock().has_watch(part).then_some(())
        });
    }

    /// Drops all connections, and hangs up on new ones while `meanwhile` runs. After that, every
    /// earlier resourceVersion and `continue` token gets a 410.
    pub fn restart(&self, meanwhile: impl FnOnce()) {
        self.go_down(meanwhile, state::State::compact);
    }

    /// As `restart`, and all resourceVersions are then lower than any before.
    pub fn restore(&self, meanwhile: impl FnOnce()) {
        self.go_down(meanwhile, state::State::lower_versions);
    }

    fn go_down(&self, meanwhile: impl FnOnce(), forget: fn(&mut state::State)) {
        self.shared.update(|state| {
            state.is_down = true;
            state.set_fate("", WatchFate::Dropped);
        });
        meanwhile();
        self.shared.update(|state| {
            forget(state);
            state.is_down = false;
        });
    }

    pub fn start_wait(&self, arguments: &[&str]) -> Process {
        let common = ["job/etl", "--now", NOW];
        Process::start(&mut self.server.command(&[&common, arguments].concat()))
    }

    pub fn wait(&self, arguments: &[&str]) -> crate::common::Run {
        self.start_wait(arguments).finish()
    }

    /// Starts a command line that needs no quotes, in the server's folder.
    pub fn start(&self, line: &str) -> Process {
        let mut command = self.server.jobcond();
        command.current_dir(self.server.file(""));
        Process::start(command.args(line.split_whitespace()))
    }

    pub fn requests_with(&self, part: &str) -> Vec<String> {
        let requests = self.server.requests().into_iter();
        requests.filter(|path| path.contains(part)).collect()
    }

    /// How many such Lists have been begun.
    pub fn lists_of(&self, part: &str) -> usize {
        let is_list = |path: &&String| !path.contains("watch=true") && !path.contains("continue=");
        self.requests_with(part).iter().filter(is_list).count()
    }
}

impl Drop for Cluster {
    /// Ends the threads of the watches.
    fn drop(&mut self) {
        self.drop_watches("");
    }
}

pub fn forbidding(parts: &'static [&str]) -> impl Fn(&Request) -> Option<Reply> {
    move |request| {
        let is_forbidden = parts.iter().any(|part| request.path.contains(part));
        is_forbidden.then(|| refusal(403, "not for you"))
    }
}
