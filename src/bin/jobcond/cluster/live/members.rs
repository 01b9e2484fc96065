//! The objects that one feed has put in the mirror.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::time::Instant;

use jobcond::Document;
use jobcond::diagnosis::Handle;
use jobcond::objects::Object;
use jobcond::track::Tracker;

use super::feed::{Feed, Purpose};
use super::list::{ObjectKey, ObjectQuery};
use super::session::Session;
use crate::cluster::workloads::{Absence, WorkloadEvent};

pub(super) struct Members<'a> {
    pub(super) query: ObjectQuery<'a>,
    pub(super) session: &'a Session,
    pub(super) feed: Rc<Feed>,
    objects: BTreeMap<ObjectKey, Member>,
    /// Those that the wait has been told to expect.
    expected: BTreeSet<ObjectKey>,
    /// It counts the Lists.
    pass: u32,
}

struct Member {
    /// A hash of it.
    uid: Option<u64>,
    kept: Kept,
    /// The last in which it was seen.
    pass: u32,
}

enum Kept {
    InMonitor(Handle),
    /// Its metadata is all that a wait needs.
    Bare(Box<[u8]>),
    NoRoom,
}

impl Kept {
    fn handle(&self) -> Option<Handle> {
        match self {
            Self::InMonitor(handle) => Some(*handle),
            Self::Bare(_) | Self::NoRoom => None,
        }
    }
}

impl<'a> Members<'a> {
    pub(super) fn new(query: ObjectQuery<'a>, session: &'a Session, feed: Rc<Feed>) -> Self {
        Self {
            query,
            session,
            feed,
            objects: BTreeMap::new(),
            expected: BTreeSet::new(),
            pass: 0,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    /// Takes in an object of a wait's first List.
    pub(super) fn adopt(&mut self, json: &[u8]) {
        let object = Object::new(Document::trusted(json));
        self.keep(self.query.key_of(&object), &object, None);
    }

    /// Tells a wait of the names that its first List lacks.
    pub(super) fn tell_of_absent(&mut self, absence: Absence) {
        let keys = self.query.keys.iter();
        for key in keys.filter(|key| !self.objects.contains_key(key)) {
            if absence == Absence::Gone {
                let (json, fate) = (self.query.json_naming(key), "was deleted");
                self.session.send(WorkloadEvent::Gone { json, fate });
            } else {
                let object = self.query.describe(key);
                self.session.send(WorkloadEvent::Expected(object));
                self.expected.insert(key.clone());
            }
        }
    }

    /// Hands the objects of `query` over to another feed.
    pub(super) fn split_off(&mut self, query: ObjectQuery<'a>, feed: Rc<Feed>) -> Self {
        let mut part = Self::new(query, self.session, feed);
        part.pass = self.pass;
        for key in &part.query.keys {
            part.objects.extend(self.objects.remove_entry(key));
            part.expected.extend(self.expected.take(key));
        }
        part
    }

    pub(super) fn start_list(&mut self) {
        self.pass = self.pass.wrapping_add(1);
    }

    /// What the List lacked is gone. That comes last, as it may end a wait.
    pub(super) fn end_list(&mut self) {
        let pass = self.pass;
        let gone = Vec::from_iter(self.objects.extract_if(.., |_, it| it.pass != pass));
        for (key, member) in gone {
            self.let_go(&key, member, self.query.deletion());
        }
    }

    /// A slip in a name would otherwise look like a quiet workload.
    pub(super) fn warn_of_absent(&self) {
        let keys = self.query.keys.iter();
        for key in keys.filter(|key| !self.objects.contains_key(key)) {
            let error = self.query.not_found(key);
            let warning = format!("{}; it will be watched once it is created", error.message());
            self.session.send(WorkloadEvent::Warning(warning));
        }
    }

    /// Takes in a version of an object. A wait for a name is for the first object to have it.
    pub(super) fn update(&mut self, object: &Object<'_>) {
        let key = self.query.key_of(object);
        let uid = uid_of(object);
        let mut earlier = self.objects.remove(&key);
        let is_another = |it: &mut Member| it.uid.zip(uid).is_some_and(|(old, new)| old != new);
        if let Some(replaced) = earlier.take_if(is_another) {
            self.let_go(&key, replaced, Tracker::REPLACED);
        }
        let arrival = self.expected.take(&key);
        let takes_any = self.query.keys.is_empty()
            || (self.feed.wait_options().is_none() && self.query.keys.contains(&key));
        if earlier.is_some() || arrival.is_some() || takes_any {
            self.keep(key, object, earlier);
        }
        if let Some(key) = arrival {
            let object = self.query.describe(&key);
            self.session.send(WorkloadEvent::Arrived(object));
        }
    }

    /// `object` is its last version, in which it may have ended.
    pub(super) fn delete(&mut self, object: &Object<'_>) {
        let key = self.query.key_of(object);
        let Some(mut member) = self.objects.remove(&key) else {
            return;
        };
        member.kept = self.store(object, Some(member.kept));
        if self.feed.wait_options().is_some() {
            let (json, fate) = (self.query.typed_json(object), self.query.deletion());
            self.session.send(WorkloadEvent::Gone { json, fate });
        }
        self.release(&member.kept);
    }

    fn keep(&mut self, key: ObjectKey, object: &Object<'_>, earlier: Option<Member>) {
        let kept = self.store(object, earlier.map(|it| it.kept));
        if self.feed.wait_options().is_some() {
            let (json, handle) = (self.query.typed_json(object), kept.handle());
            self.session.send(WorkloadEvent::Seen { json, handle });
        }
        let (uid, pass) = (uid_of(object), self.pass);
        self.objects.insert(key, Member { uid, kept, pass });
    }

    fn store(&self, object: &Object<'_>, earlier: Option<Kept>) -> Kept {
        if self.query.resource.is_metadata_only {
            return Kept::Bare(self.query.typed_json(object).into());
        }
        let held = earlier.as_ref().and_then(Kept::handle);
        let added = self.session.monitor.borrow_mut().add(object, held);
        let kept = match added {
            Ok(handle) if Some(handle) == held => return Kept::InMonitor(handle),
            Ok(handle) => {
                if let Purpose::Watch {
                    interest, judge, ..
                } = &self.feed.purpose
                {
                    let mut monitor = self.session.monitor.borrow_mut();
                    monitor.follow(handle, *interest, judge);
                }
                Kept::InMonitor(handle)
            }
            Err(error) => {
                self.feed.overflow.borrow_mut().get_or_insert((0, error)).0 += 1;
                Kept::NoRoom
            }
        };
        if let Some(earlier) = earlier {
            self.release(&earlier);
        }
        kept
    }

    /// For an object whose last version wasn't seen.
    fn let_go(&self, key: &ObjectKey, member: Member, fate: &'static str) {
        if self.feed.wait_options().is_some() {
            let monitor = self.session.monitor.borrow();
            let id = member.kept.handle().and_then(Handle::object);
            let json = match (&member.kept, id.and_then(|id| monitor.evidence().get(id))) {
                (Kept::Bare(json), _) => json.to_vec(),
                (_, Some(object)) => object.document().as_bytes().to_vec(),
                (_, None) => self.query.json_naming(key),
            };
            self.session.send(WorkloadEvent::Gone { json, fate });
        }
        self.release(&member.kept);
    }

    fn release(&self, kept: &Kept) {
        match *kept {
            Kept::InMonitor(handle) => {
                let mut monitor = self.session.monitor.borrow_mut();
                if let (Purpose::Watch { .. }, Some(id)) = (&self.feed.purpose, handle.object()) {
                    monitor.unfollow(id);
                }
                monitor.release(handle);
                self.session.last_release.set(Some(Instant::now()));
            }
            Kept::Bare(_) => {}
            Kept::NoRoom => {
                self.feed.overflow.borrow_mut().take_if(|(count, _)| {
                    *count -= 1;
                    *count == 0
                });
            }
        }
    }
}

fn uid_of(object: &Object<'_>) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    object.uid()?.hash(&mut hasher);
    Some(hasher.finish())
}
