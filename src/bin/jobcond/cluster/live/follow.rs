//! Follows a set of objects through dropped watches, expired resourceVersions and restarts.

use std::collections::BTreeMap;
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};

use kube::client::Body;
use tokio::time::{sleep, timeout};

use super::connection::Fault;
use super::list::{Query, metadata};
use crate::cli::cluster::Update;
use crate::cli::input::{member, text_member};
use crate::document::json::Scanner;
use crate::error::Result;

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
    pub(super) query: Query<'a>,
    sender: &'a SyncSender<Update>,
    /// The last text of each object, by name. As in kubectl, those that appear later don't join.
    objects: BTreeMap<String, Vec<u8>>,
    /// Where the next watch starts; `None` if that takes a new list.
    version: Option<String>,
    has_watched: bool,
    outage: Option<Outage>,
}

struct Outage {
    since: Instant,
    refused_since: Option<Instant>,
}

impl<'a> Follower<'a> {
    /// Lists the objects. A fault at this point is not retried, as it is likely a mistake.
    pub(super) async fn start(query: Query<'a>, sender: &'a SyncSender<Update>) -> Result<Self> {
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
        follower
            .objects
            .values()
            .for_each(|json| follower.send(Update::Seen(json.clone())));
        Ok(follower)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    fn send(&self, update: Update) {
        // Nobody listens once the wait is over, and then the process is about to end.
        let _ = self.sender.send(update);
    }

    pub(super) async fn run(mut self, is_patient: bool) -> Result<()> {
        let mut pause = SHORTEST_PAUSE;
        loop {
            let started = Instant::now();
            if let Err(fault) = self.watch().await {
                self.endure(fault, is_patient)?;
            }
            pause = if started.elapsed() > LONGEST_PAUSE {
                SHORTEST_PAUSE
            } else {
                pause
            };
            sleep(pause).await;
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }

    /// Notes a fault, or gives up.
    fn endure(&mut self, fault: Fault, is_patient: bool) -> Result<()> {
        // 410 is a version that is too old, and 504 one that the server hasn't reached.
        if matches!(
            fault,
            Fault::Status {
                code: 410 | 504,
                ..
            } | Fault::Garbled(_)
        ) {
            self.version = None;
        }
        let is_refusal = match fault {
            Fault::Fatal(error) => return Err(error),
            Fault::Status { code: 410, .. } => return Ok(()),
            Fault::Status { code, .. } => code < 500 && code != 429,
            Fault::Unreachable(_) | Fault::Garbled(_) => false,
        };
        let error = self.query.connection.explain(fault);
        if self.outage.is_none() {
            if is_refusal && !self.has_watched {
                return Err(error);
            }
            self.send(Update::Lost(error.message().to_owned()));
        }
        let now = Instant::now();
        let outage = self.outage.get_or_insert(Outage {
            since: now,
            refused_since: None,
        });
        outage.refused_since = is_refusal.then(|| outage.refused_since.unwrap_or(now));
        if outage
            .refused_since
            .is_some_and(|since| now - since > LONGEST_REFUSAL)
        {
            return Err(error);
        }
        if !is_patient && now - outage.since > LONGEST_OUTAGE {
            return Err(
                error.with_context(&format!("gave up after {} s", LONGEST_OUTAGE.as_secs()))
            );
        }
        Ok(())
    }

    async fn list(&mut self) -> Result<BTreeMap<String, Vec<u8>>, Fault> {
        let mut objects = BTreeMap::new();
        let mut keep = |json: Vec<u8>| {
            objects.insert(metadata(&json, "name").unwrap_or_default(), json);
            Ok(())
        };
        self.version = Some(self.query.list(&mut keep).await?);
        Ok(objects)
    }

    /// Makes up for the events that were missed.
    async fn catch_up(&mut self) -> Result<(), Fault> {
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
        let had_selector = self.query.has_selector();
        gone.into_iter()
            .for_each(|json| self.send(Update::Gone { json, had_selector }));
        Ok(())
    }

    /// Runs one watch to its end.
    async fn watch(&mut self) -> Result<(), Fault> {
        if self.version.is_none() {
            self.catch_up().await?;
        }
        let params = self.query.watch_params().timeout(WATCH_SECONDS);
        let request = self
            .query
            .collection()
            .watch(&params, self.version.as_deref().unwrap_or_default());
        let body = self.query.connection.send(request).await?;
        self.has_watched = true;
        if self.outage.take().is_some() {
            self.send(Update::Restored);
        }
        self.read_events(body).await
    }

    async fn read_events(&mut self, mut body: Body) -> Result<(), Fault> {
        let (connection, mut pending) = (self.query.connection, Vec::new());
        loop {
            let searched = pending.len();
            match timeout(DEAD_AFTER, connection.read_more(&mut body, &mut pending)).await {
                Ok(Ok(true)) => {}
                Ok(Err(fault @ Fault::Fatal(_))) => return Err(fault),
                // Watches drop in the ordinary course of things. The next request shows an outage.
                _ => return Ok(()),
            }
            let Some(last) = memchr::memrchr(b'\n', &pending[searched..]) else {
                continue;
            };
            let lines = pending[..searched + last].split(|&byte| byte == b'\n');
            lines
                .filter(|line| !line.trim_ascii().is_empty())
                .try_for_each(|line| self.on_event(line))?;
            pending.drain(..=searched + last);
        }
    }

    fn on_event(&mut self, line: &[u8]) -> Result<(), Fault> {
        self.query.connection.check(line)?;
        let (Some(type_), Some(object)) = (text_member(line, "type"), member(line, "object"))
        else {
            return Err(Fault::Garbled("it is not a watch event".to_owned()));
        };
        let object = &object[..Scanner::new().value_end(object, 0)];
        if type_ == "ERROR" {
            self.version = None;
            let status: kube::core::Status = serde_json::from_slice(object).unwrap_or_default();
            return Err(Fault::Status {
                code: status.code,
                message: status.message,
            });
        }
        if type_ != "BOOKMARK" {
            let json = self.query.typed(object)?;
            let name = metadata(object, "name").unwrap_or_default();
            if type_ == "DELETED" && self.objects.remove(&name).is_some() {
                self.send(Update::Gone {
                    json,
                    had_selector: self.query.has_selector(),
                });
            } else if let Some(last) = self.objects.get_mut(&name) {
                last.clone_from(&json);
                self.send(Update::Seen(json));
            }
        }
        self.version = metadata(object, "resourceVersion");
        Ok(())
    }
}
