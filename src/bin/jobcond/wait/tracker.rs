//! Keeps the latest verdict on each object, and says when the wait is over.

use std::collections::HashMap;
use std::fmt;
use std::time::{Duration, Instant};

use super::progress;
use crate::cli::Console;
use crate::cli::input::{Object, Place, member, text_member};
use crate::cli::judge::Judge;
use crate::compiler::bytecode::Op;
use crate::document::json::Document;
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::verdict::{Rule, State, Verdict};
use crate::syntax::functions::Function;
use crate::text::abridged;

/// How often the conditions that use the clock are tested again.
pub(super) const TICK: Duration = Duration::from_millis(100);

/// Bounds the memory of an endless stream of new objects.
const MOST_OBJECTS: usize = 200_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Key {
    group: Option<String>,
    kind: Option<String>,
    namespace: Option<String>,
    name: Option<String>,
    /// Objects without names are told apart by their place in the document.
    position: usize,
}

pub(super) struct Entry {
    key: Key,
    uid: Option<String>,
    /// The batch that it was last seen in.
    batch: u64,
    pub(super) verdict: Verdict<'static>,
    pub(super) activity: String,
    /// Kept while it runs under a rule that uses the clock.
    text: Option<SavedText>,
}

struct SavedText {
    json: Vec<u8>,
    api_version: Option<String>,
    place: String,
}

impl Entry {
    /// Kind, namespace and name.
    pub(super) fn identity(&self) -> [Option<&str>; 3] {
        [&self.key.kind, &self.key.namespace, &self.key.name].map(Option::as_deref)
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [kind, _, name] = self.identity();
        write!(f, "{}", abridged(kind.unwrap_or("object"), 60))?;
        name.map_or(Ok(()), |name| write!(f, " {}", abridged(name, 253)))
    }
}

/// Objects come in batches: a document of a stream, or a cluster's first answer.
pub(super) struct Tracker {
    judge: Judge,
    entries: Vec<Entry>,
    positions: HashMap<Key, usize>,
    succeeded: usize,
    failed: usize,
    awaits_all: bool,
    batch: Batch,
    last_tick: Instant,
}

#[derive(Default)]
struct Batch {
    number: u64,
    sightings: usize,
    distinct_objects: usize,
    /// For a batch that will come again, the number of entries before it.
    undo_to: Option<usize>,
}

impl Tracker {
    pub(super) fn new(judge: Judge) -> Self {
        Self {
            judge,
            entries: Vec::new(),
            positions: HashMap::new(),
            succeeded: 0,
            failed: 0,
            awaits_all: false,
            batch: Batch::default(),
            last_tick: Instant::now(),
        }
    }

    pub(super) fn entries(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.entries.iter()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn running(&self) -> usize {
        self.entries.len() - self.succeeded - self.failed
    }

    /// Whether some batch held several objects, so that one success isn't enough.
    pub(super) fn awaits_all(&self) -> bool {
        self.awaits_all
    }

    pub(super) fn is_decided(&self) -> bool {
        self.failed > 0 || (self.succeeded > 0 && (!self.awaits_all || self.running() == 0))
    }

    pub(super) fn start_batch(&mut self, is_provisional: bool) {
        // Half a document may have given an object half its identity.
        for entry in self
            .entries
            .split_off(self.batch.undo_to.unwrap_or(self.entries.len()))
        {
            self.positions.remove(&entry.key);
            self.count(entry.verdict.state(), State::Running);
        }
        let undo_to = is_provisional.then_some(self.entries.len());
        self.batch = Batch {
            number: self.batch.number + 1,
            undo_to,
            ..Batch::default()
        };
    }

    /// Takes in an object. `fate` says what happened to it, should it be deleted unfinished.
    pub(super) fn observe(
        &mut self,
        object: &Object<'_>,
        fate: &str,
        console: &mut Console,
    ) -> Result<()> {
        let key = self.key_of(object);
        let uid = member(object.document.json, "metadata")
            .and_then(|metadata| text_member(metadata, "uid"));
        let uid = uid.map(String::from);
        let known = self
            .positions
            .get(&key)
            .map(|&position| (position, &self.entries[position]));
        let is_replaced = |entry: &Entry| entry.uid.is_some() && uid.is_some() && entry.uid != uid;
        let position = match known {
            // Namesakes in one List are two objects.
            Some((_, entry)) if entry.batch == self.batch.number && is_replaced(entry) => None,
            Some((_, entry)) if entry.verdict.state() == State::Failed => return Ok(()),
            Some((_, entry)) if entry.verdict.is_finished() && entry.batch != self.batch.number => {
                return Ok(());
            }
            Some((_, entry)) if is_replaced(entry) => {
                return Err(unfinished(
                    entry,
                    "was deleted, and replaced by another of that name,",
                ));
            }
            known => known.map(|(position, _)| position),
        };
        if position.is_none_or(|position| self.entries[position].batch != self.batch.number) {
            self.batch.distinct_objects += 1;
            self.awaits_all |= self.batch.distinct_objects > 1;
        }

        let verdict = self.judge.verdict(object, console)?.into_owned();
        let needs_text = !verdict.is_finished()
            && uses_clock(&self.judge.rule(object.group(), object.kind.as_deref())?);
        let text = needs_text.then(|| SavedText {
            json: object.document.json.to_vec(),
            api_version: object.api_version.as_deref().map(String::from),
            place: object.place.to_string(),
        });
        let activity = progress::activity(object.status);
        let entry = Entry {
            key,
            uid,
            batch: self.batch.number,
            verdict,
            activity,
            text,
        };
        if object.is_deleted && !entry.verdict.is_finished() {
            return Err(unfinished(&entry, fate));
        }
        self.store(position, entry)
    }

    fn key_of(&mut self, object: &Object<'_>) -> Key {
        let [group, kind, namespace, name] = [
            object.group(),
            object.kind.as_deref(),
            object.namespace.as_deref(),
            object.name.as_deref(),
        ]
        .map(|text| text.map(String::from));
        self.batch.sightings += 1;
        Key {
            position: if name.is_some() {
                0
            } else {
                self.batch.sightings
            },
            group,
            kind,
            namespace,
            name,
        }
    }

    fn store(&mut self, position: Option<usize>, entry: Entry) -> Result<()> {
        let state = entry.verdict.state();
        let before = match position {
            Some(position) => std::mem::replace(&mut self.entries[position], entry)
                .verdict
                .state(),
            None if self.entries.len() >= MOST_OBJECTS => {
                let message = format!("there are more than {MOST_OBJECTS} objects to wait for");
                return Err(Error::new(ErrorKind::Limit, message)
                    .with_help("`jobcond check` takes any number"));
            }
            None => {
                self.positions.insert(entry.key.clone(), self.entries.len());
                self.entries.push(entry);
                State::Running
            }
        };
        self.count(before, state);
        Ok(())
    }

    fn count(&mut self, before: State, after: State) {
        for (count, state) in [
            (&mut self.succeeded, State::Succeeded),
            (&mut self.failed, State::Failed),
        ] {
            *count = *count + usize::from(after == state) - usize::from(before == state);
        }
    }

    /// Tests the conditions that use the clock again, at most once per [`TICK`].
    pub(super) fn tick(&mut self, console: &mut Console) -> Result<()> {
        if self.last_tick.elapsed() < TICK {
            return Ok(());
        }
        for position in 0..self.entries.len() {
            let entry = &mut self.entries[position];
            let Some(text) = &entry.text else { continue };
            let object = Object {
                api_version: text.api_version.as_deref().map(Into::into),
                kind: entry.key.kind.as_deref().map(Into::into),
                ..Object::new(Document::known_valid(&text.json), Place::named(&text.place))
            };
            entry.verdict = self.judge.verdict(&object, console)?.into_owned();
            if entry.verdict.is_finished() {
                entry.text = None;
                let state = entry.verdict.state();
                self.count(State::Running, state);
            }
        }
        self.last_tick = Instant::now();
        Ok(())
    }
}

fn unfinished(entry: &Entry, fate: &str) -> Error {
    Error::new(
        ErrorKind::Document,
        format!("{entry} {fate} before it finished"),
    )
}

fn uses_clock(rule: &Rule) -> bool {
    rule.chunk()
        .code
        .iter()
        .any(|op| matches!(op, Op::Call(Function::Now | Function::Age)))
}
