//! All that the cluster remembers.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant, SystemTime};

use serde_json::{Value, json};

use super::types::{TypeName, Types};
use crate::wait::mock::server::{Reply, Request};

/// High, to leave room for starting lower.
const FIRST_VERSION: u64 = 1_000_000_000;

#[derive(Default)]
pub struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    /// Waits until the test holds, or the time is up.
    pub fn lock_when(
        &self,
        limit: Duration,
        holds: impl Fn(&State) -> bool,
    ) -> MutexGuard<'_, State> {
        let waited = self
            .changed
            .wait_timeout_while(self.lock(), limit, |state| !holds(state));
        waited.unwrap().0
    }
}

/// A type, a namespace and a name.
type Key = (TypeName, String, String);
type Exception = Box<dyn FnMut(&Request) -> Option<Reply> + Send>;

pub struct Change {
    pub before: Option<Value>,
    /// For a deletion, its last state.
    pub after: Value,
    pub is_deletion: bool,
}

/// What is left of a List.
#[derive(Clone)]
pub struct Remainder {
    pub version: u64,
    pub items: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WatchFate {
    Live,
    Silent,
    /// It ends in good order, after the changes so far.
    Closed,
    Dropped,
    Expired,
}

pub struct OpenWatch {
    pub path: String,
    pub type_name: TypeName,
    pub fate: WatchFate,
}

pub struct State {
    pub objects: BTreeMap<Key, Value>,
    pub types: Types,
    pub has_fixed_types: bool,
    /// The version that `history` starts from. Each change adds one.
    oldest_version: u64,
    history: Vec<Change>,
    /// By `continue` token.
    pub remainders: BTreeMap<String, Remainder>,
    pub page_size: Option<usize>,
    pub watches: BTreeMap<u64, OpenWatch>,
    pub exceptions: Vec<Exception>,
    pub is_down: bool,
    clock: Option<(SystemTime, Instant)>,
    last_id: u64,
}

impl Default for State {
    fn default() -> Self {
        Self {
            objects: BTreeMap::new(),
            types: Types::default(),
            has_fixed_types: false,
            oldest_version: FIRST_VERSION,
            history: Vec::new(),
            remainders: BTreeMap::new(),
            page_size: None,
            watches: BTreeMap::new(),
            exceptions: Vec::new(),
            is_down: false,
            clock: None,
            last_id: 0,
        }
    }
}

impl State {
    pub fn version(&self) -> u64 {
        self.oldest_version + self.history.len() as u64
    }

    /// `None` if the version is not one that it remembers.
    pub fn changes_after(&self, version: u64) -> Option<&[Change]> {
        let known = version.checked_sub(self.oldest_version)?;
        self.history.get(usize::try_from(known).ok()?..)
    }

    pub fn new_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    pub fn put(&mut self, object: Value) {
        self.types.add(&object);
        let after = self.stamped(object);
        let before = self.objects.insert(key(&after), after.clone());
        self.history.push(Change {
            before,
            after,
            is_deletion: false,
        });
    }

    pub fn delete(&mut self, object: Value) {
        let before = self.objects.remove(&key(&object));
        assert!(before.is_some(), "there is no {object}");
        self.history.push(Change {
            before,
            after: self.stamped(object),
            is_deletion: true,
        });
    }

    fn stamped(&self, mut object: Value) -> Value {
        object["metadata"]["resourceVersion"] = json!((self.version() + 1).to_string());
        object
    }

    pub fn uninstall(&mut self, sample: &Value) {
        let name = TypeName::of(sample);
        let objects = self.objects.values().filter(|it| TypeName::of(it) == name);
        for object in Vec::from_iter(objects.cloned()) {
            self.delete(object);
        }
        for watch in self.watches.values_mut().filter(|it| it.type_name == name) {
            watch.fate = WatchFate::Closed;
        }
        self.types.remove(&name);
    }

    pub fn compact(&mut self) {
        self.forget_all_before(self.version() + 1);
    }

    pub fn lower_versions(&mut self) {
        self.forget_all_before(self.oldest_version / 2);
        for object in std::mem::take(&mut self.objects).into_values() {
            self.put(object);
        }
    }

    fn forget_all_before(&mut self, version: u64) {
        self.oldest_version = version;
        self.history.clear();
        self.remainders.clear();
    }

    pub fn set_fate(&mut self, part: &str, fate: WatchFate) {
        for watch in self.watches.values_mut() {
            if watch.path.contains(part) && watch.fate != WatchFate::Dropped {
                watch.fate = fate;
            }
        }
    }

    pub fn has_watch(&self, part: &str) -> bool {
        let mut watches = self.watches.values();
        watches.any(|it| it.path.contains(part) && it.fate == WatchFate::Live)
    }

    pub fn set_time(&mut self, time: SystemTime) {
        self.clock = Some((time, Instant::now()));
    }

    pub fn time(&self) -> SystemTime {
        let running = |(time, set): (SystemTime, Instant)| time + set.elapsed();
        self.clock.map_or_else(SystemTime::now, running)
    }
}

fn key(object: &Value) -> Key {
    let text = |key: &str| object["metadata"][key].as_str().unwrap_or("").to_owned();
    (TypeName::of(object), text("namespace"), text("name"))
}
