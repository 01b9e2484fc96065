//! Follows a set of objects through dropped watches, expired resourceVersions and restarts.
//!
//! kube's `watcher` doesn't serve here. It buffers a page or an event of any length before the
//! limits could apply, and gives objects, not their bytes. When the request for a watch is itself
//! refused with 410, it asks for the same version for ever. And it is silent when a watch starts,
//! so the end of an outage could not be told.

use std::collections::BTreeMap;
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};

use jobcond::Error;
use jobcond::objects::{ApiStatus, EventType, Object, WatchEvent};
use kube::client::Body;
use tokio::time::{sleep, timeout};

use super::fault::RequestFault;
use super::list::{ObjectQuery, name_of};
use crate::cluster::update::Update;

/// The server is asked to end each watch after this long, so that a dead connection shows.
const WATCH_SECONDS: u32 = 30;
const DEAD_AFTER: Duration = Duration::from_secs(WATCH_SECONDS as u64 + 10);

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// How long an outage is sat out when there is no `--timeout`.
const LONGEST_OUTAGE: Duration = Duration::from_secs(300);
/// A server that has just restarted may refuse, or not know a custom resource, for a moment.
const LONGEST_REFUSAL: Duration = Duration::from_secs(15);

pub(super) struct Follower<'a> {
    pub(super) query: ObjectQuery<'a>,
    sender: &'a SyncSender<Update>,
    /// The last text of each object, by name. As in kubectl, those that appear later don't join.
    objects: BTreeMap<String, Vec<u8>>,
    /// Where the next watch starts; `None` if that takes a new list.
    version: Option<String>,
    /// Until a watch has worked, a refusal is a lack of permission and not an outage.
    has_watched: bool,
    outage: Option<WatchOutage>,
}

struct WatchOutage {
    since: Instant,
    /// When the present run of refusals began.
    refused_since: Option<Instant>,
}

impl<'a> Follower<'a> {
    /// Lists the objects. A fault at this point is not retried, as it is likely a mistake.
    pub(super) async fn start(
        query: ObjectQuery<'a>,
        sender: &'a SyncSender<Update>,
    ) -> Result<Self, Error> {
        let mut follower = Self {
            query,
            sender,
            objects: BTreeMap::new(),
            version: None,
            has_watched: false,
            outage: None,
        };
        follower.objects = follower
            .list()
            .await
            .map_err(|fault| follower.query.connection.explain(fault))?;
        for json in follower.objects.values() {
            follower.send(Update::Seen(json.clone()));
        }
        Ok(follower)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    fn send(&self, update: Update) {
        // Nobody listens once the wait is over, and then the process is about to end.
        let _ = self.sender.send(update);
    }

    fn send_gone(&self, json: Vec<u8>) {
        let had_selector = self.query.has_selector();
        self.send(Update::Gone { json, had_selector });
    }

    /// Starts one watch after another. It returns only to give up.
    pub(super) async fn run(mut self, is_patient: bool) -> Result<(), Error> {
        let mut pause = SHORTEST_PAUSE;
        loop {
            let started = Instant::now();
            if let Err(fault) = self.watch().await {
                self.on_fault(fault, is_patient)?;
            }
            if started.elapsed() > LONGEST_PAUSE {
                pause = SHORTEST_PAUSE;
            }
            sleep(pause).await;
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }

    /// Notes a fault, or gives up.
    fn on_fault(&mut self, fault: RequestFault, is_patient: bool) -> Result<(), Error> {
        let is_refusal = match fault {
            RequestFault::Fatal(error) => return Err(error),
            // The version is too old, which is no outage.
            RequestFault::Status { code: 410, .. } => {
                self.version = None;
                return Ok(());
            }
            // The server hasn't reached the version, or an event may have been lost.
            RequestFault::Status { code: 504, .. } | RequestFault::Garbled(_) => {
                self.version = None;
                false
            }
            RequestFault::Status { .. } => !fault.is_busy(),
            RequestFault::Unreachable(_) => false,
        };
        let error = self.query.connection.explain(fault);
        if self.outage.is_none() {
            if is_refusal && !self.has_watched {
                return Err(error);
            }
            self.send(Update::Lost(error.message().to_owned()));
        }
        let now = Instant::now();
        let outage = self.outage.get_or_insert(WatchOutage {
            since: now,
            refused_since: None,
        });
        if is_refusal {
            let refused_since = *outage.refused_since.get_or_insert(now);
            if now - refused_since > LONGEST_REFUSAL {
                return Err(error);
            }
        } else {
            outage.refused_since = None;
        }
        if !is_patient && now - outage.since > LONGEST_OUTAGE {
            let context = format!("gave up after {} s", LONGEST_OUTAGE.as_secs());
            return Err(error.with_context(&context));
        }
        Ok(())
    }

    async fn list(&mut self) -> Result<BTreeMap<String, Vec<u8>>, RequestFault> {
        let mut objects = BTreeMap::new();
        let mut keep = |object: Object<'_>| {
            let name = object.name().unwrap_or_default().to_owned();
            objects.insert(name, self.query.typed_json(&object));
            Ok(())
        };
        self.version = Some(self.query.list(&mut keep).await?);
        Ok(objects)
    }

    /// Makes up for the events that were missed.
    async fn catch_up(&mut self) -> Result<(), RequestFault> {
        let mut listed = self.list().await?;
        let mut gone = Vec::new();
        for (name, last) in std::mem::take(&mut self.objects) {
            match listed.remove(&name) {
                Some(json) => {
                    self.send(Update::Seen(json.clone()));
                    self.objects.insert(name, json);
                }
                None => gone.push(last),
            }
        }
        for json in gone {
            self.send_gone(json);
        }
        Ok(())
    }

    /// Runs one watch to its end.
    async fn watch(&mut self) -> Result<(), RequestFault> {
        if self.version.is_none() {
            self.catch_up().await?;
        }
        let params = self.query.watch_params().timeout(WATCH_SECONDS);
        let version = self.version.as_deref().unwrap_or_default();
        let request = self.query.collection().watch(&params, version);
        let body = self.query.connection.stream(request).await?;
        self.has_watched = true;
        if self.outage.take().is_some() {
            self.send(Update::Restored);
        }
        self.read_events(body).await
    }

    async fn read_events(&mut self, mut body: Body) -> Result<(), RequestFault> {
        let connection = self.query.connection;
        let mut pending = Vec::new();
        loop {
            let searched = pending.len();
            match timeout(DEAD_AFTER, connection.read_more(&mut body, &mut pending)).await {
                Ok(Ok(true)) => {}
                Ok(Err(fault @ RequestFault::Fatal(_))) => return Err(fault),
                // Watches drop in the ordinary course of things. The next request shows an outage.
                _ => return Ok(()),
            }
            let Some(newline) = memchr::memrchr(b'\n', &pending[searched..]) else {
                continue;
            };
            let end = searched + newline + 1;
            for line in pending[..end].split(|&byte| byte == b'\n') {
                if !line.trim_ascii().is_empty() {
                    self.on_event(line)?;
                }
            }
            pending.drain(..end);
        }
    }

    fn on_event(&mut self, line: &[u8]) -> Result<(), RequestFault> {
        let event = WatchEvent::new(self.query.connection.parse(line)?)
            .ok_or_else(|| RequestFault::Garbled("it is not a watch event".to_owned()))?;
        let object = event.object();
        match event.event_type() {
            EventType::Error => {
                self.version = None;
                let status = ApiStatus::new(object.document());
                return Err(RequestFault::Status {
                    code: status.code().unwrap_or_default(),
                    message: status.message().unwrap_or_default().to_owned(),
                });
            }
            EventType::Bookmark => {}
            EventType::Deleted => {
                if self.objects.remove(name_of(&object)?).is_some() {
                    self.send_gone(self.query.typed_json(&object));
                }
            }
            // Added or modified.
            _ => {
                if let Some(last) = self.objects.get_mut(name_of(&object)?) {
                    let json = self.query.typed_json(&object);
                    last.clone_from(&json);
                    self.send(Update::Seen(json));
                }
            }
        }
        self.version = object.resource_version().map(String::from);
        Ok(())
    }
}
