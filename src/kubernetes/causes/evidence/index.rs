//! Finds what an object owns, and its Events, without a search.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use super::Evidence;
use super::digest::{self, Digest};
use super::event::Event;
use super::identity::Identity;
use super::labels::Orphans;
use super::namesakes::Namesakes;
use super::record::Record;
use super::reference::{ByReference, Reference};
use super::store::{ObjectId, Store};
use crate::error::{Error, ErrorKind, Result};

/// How many workloads may share an object, on average. Each looks at all that it owns.
pub(crate) const MOST_SHARING: usize = 16;

pub(crate) fn too_much_sharing() -> Error {
    let message = format!("more than {MOST_SHARING} workloads share each object, on average");
    Error::new(ErrorKind::Limit, message).with_help("ask about fewer workloads at a time")
}

#[derive(Debug, Default)]
pub(crate) struct Index {
    records: ByReference,
    records_by_owner: ByReference,
    /// The same without namespaces, for a workload that names none, as a manifest may.
    records_by_owner_anywhere: ByReference,
    pod_count: usize,
    pub(super) orphans: Orphans,
    pub(super) events: ByReference,
    /// By the [identity](Record::identity) of their records.
    digests: HashMap<Identity, Digest>,
    /// Likewise. Which objects are waited on depends on the rules, so each gets its entry when first asked for.
    events_of_awaited: Mutex<BTreeMap<Identity, Vec<ObjectId>>>,
    /// How many matches all the records have together, before any is filtered out.
    matches: usize,
}

impl Index {
    pub(super) fn of(records: &Store<Record>, events: &Store<Event>) -> Self {
        let table = ByReference::new(&Arc::new(shared_uids(records, events)));
        let mut index = Self {
            records: table.clone(),
            records_by_owner: table.clone(),
            records_by_owner_anywhere: table.clone(),
            events: table,
            ..Self::default()
        };
        for (id, record) in records.iter() {
            index.file(id, record);
        }
        for (id, record) in records.iter() {
            index.note_whether_orphan(id, record);
        }
        for (id, event) in events.iter() {
            index.events.insert(&event.about, id);
        }
        for (_, record) in records.iter() {
            index.matches = index
                .matches
                .saturating_add(index.count_matches(record, events));
            if index.matches > most_matches(records.len() + events.len()) {
                break;
            }
            index.renew_digest(record, records, events);
        }
        index
    }

    /// Lets a record's references share the memory of its owners' own, or else of a sibling's.
    pub(super) fn share_names(&self, record: &mut Record, records: &Store<Record>) {
        for owner in &mut record.owners {
            owner.share(self.filed(owner, records).or_else(|| {
                let sibling = self.records_by_owner.get(owner).next()?;
                records[sibling].owners.first()
            }));
        }
    }

    /// Likewise for what an Event is about.
    pub(super) fn share_names_of_event(
        &self,
        about: &mut Reference,
        records: &Store<Record>,
        events: &Store<Event>,
    ) {
        let of_sibling = self.events.get(about).next().map(|id| &events[id].about);
        about.share(of_sibling.or_else(|| self.filed(about, records)));
    }

    fn filed<'e>(
        &self,
        reference: &Reference,
        records: &'e Store<Record>,
    ) -> Option<&'e Reference> {
        let id = self.records.get(reference).next()?;
        Some(&records[id].reference)
    }

    pub(super) fn file(&mut self, id: ObjectId, record: &Record) {
        self.records.insert(&record.reference, id);
        for owner in &record.owners {
            self.records_by_owner.insert(owner, id);
            let anywhere = owner.without_namespace();
            self.records_by_owner_anywhere.insert(&anywhere, id);
        }
        self.pod_count += usize::from(record.is_pod());
    }

    pub(super) fn unfile(&mut self, id: ObjectId, record: &Record) {
        self.records.remove(&record.reference, id);
        for owner in &record.owners {
            self.records_by_owner.remove(owner, id);
            let anywhere = owner.without_namespace();
            self.records_by_owner_anywhere.remove(&anywhere, id);
        }
        self.pod_count -= usize::from(record.is_pod());
        if let Some(identity) = &record.identity {
            self.digests.remove(identity);
        }
        self.forget_events_of_awaited();
    }

    pub(super) fn note_whether_orphan(&mut self, id: ObjectId, record: &Record) {
        let has_owner = record.owners.iter().any(|owner| self.records.has(owner));
        self.orphans.set(id, record, !has_owner);
    }

    /// For when `owner` has come or gone.
    pub(super) fn note_orphans_of(&mut self, owner: &Reference, records: &Store<Record>) {
        for id in Vec::from_iter(self.by_owner(owner).get(owner)) {
            self.note_whether_orphan(id, &records[id]);
        }
    }

    /// For when an Event about this object has come, changed or gone.
    pub(super) fn note_events_of(
        &mut self,
        about: &Reference,
        records: &Store<Record>,
        events: &Store<Event>,
    ) {
        self.forget_events_of_awaited();
        if !self.digests.is_empty() {
            for id in Vec::from_iter(self.records.get(about)) {
                self.renew_digest(&records[id], records, events);
            }
        }
    }

    fn forget_events_of_awaited(&mut self) {
        let known = self.events_of_awaited.get_mut();
        *known.unwrap_or_else(PoisonError::into_inner) = BTreeMap::new();
    }

    pub(super) fn renew_digest(
        &mut self,
        record: &Record,
        records: &Store<Record>,
        events: &Store<Event>,
    ) {
        let Some(identity) = record.identity else {
            return;
        };
        if Digest::is_for(record) {
            let own_events = self.events_about(record, records, events).collect();
            let digest = Digest::of(record, own_events, events);
            self.digests.insert(identity, digest);
        }
    }

    fn digest(&self, record: &Record) -> Option<&Digest> {
        self.digests.get(record.identity.as_ref()?)
    }

    fn has_uid(&self, reference: &Reference) -> bool {
        self.records.uid_of(reference).is_some()
    }

    /// An object with a uid of its own has none to be taken for.
    fn namesakes<'e>(&self, record: &'e Record, records: &'e Store<Record>) -> Namesakes<'e> {
        let mut others = Vec::new();
        if !self.has_uid(&record.reference) && record.created.is_some() {
            let all = self.records.get(&record.reference).map(|id| &records[id]);
            others.extend(all.filter(|it| it.identity != record.identity));
        }
        Namesakes { record, others }
    }

    fn events_about<'e>(
        &'e self,
        record: &'e Record,
        records: &'e Store<Record>,
        events: &'e Store<Event>,
    ) -> impl Iterator<Item = ObjectId> {
        let has_uid = self.has_uid(&record.reference);
        let namesakes = self.namesakes(record, records);
        self.events.get(&record.reference).filter(move |&id| {
            let Event {
                about, last_time, ..
            } = &events[id];
            let is_of_earlier_namesake = last_time.is_some() && *last_time < record.created;
            (has_uid && self.has_uid(about))
                || (!is_of_earlier_namesake && namesakes.is_meant(&about.group, *last_time))
        })
    }

    fn count_matches(&self, record: &Record, events: &Store<Event>) -> usize {
        let own = &record.reference;
        let own_events = self.events.get(own).map(|id| &events[id]);
        let pods: HashSet<_> = own_events.filter_map(Event::pod_of_controller).collect();
        let of_pods = pods
            .into_iter()
            .map(|name| self.count_events_of_pod(&own.namespace, name));
        let direct = self.by_owner(own).count(own) + self.events.count(own);
        // Each is tried against every namesake.
        let namesakes = if self.has_uid(own) || record.created.is_none() {
            1
        } else {
            self.records.count(own)
        };
        (direct + 1)
            .saturating_mul(namesakes)
            .saturating_add(of_pods.sum())
    }

    pub(crate) fn count_events_of_pod(&self, namespace: &str, name: &str) -> usize {
        self.events
            .count(&Reference::new(None, "", "Pod", namespace, name))
    }

    fn by_owner(&self, owner: &Reference) -> &ByReference {
        if owner.namespace.is_empty() {
            &self.records_by_owner_anywhere
        } else {
            &self.records_by_owner
        }
    }
}

/// The uids that several objects or Events give for their own, as when a dump's were all replaced by one.
fn shared_uids(records: &Store<Record>, events: &Store<Event>) -> HashSet<Arc<str>> {
    let of_records = records.iter().map(|(_, record)| &record.reference.uid);
    let of_events = events.iter().map(|(_, event)| &event.uid);
    let mut seen = HashSet::new();
    let uids = of_records.chain(of_events).flatten();
    let mut shared: HashSet<_> = uids.filter(|&uid| !seen.insert(uid)).cloned().collect();
    // The owner may not be in the evidence, and nothing owns itself.
    for (_, record) in records.iter() {
        let own = &record.reference.uid;
        if record.owners.iter().any(|owner| owner.uid == *own) {
            shared.extend(own.clone());
        }
    }
    shared
}

/// A small input may be as tangled as it likes.
fn most_matches(objects: usize) -> usize {
    MOST_SHARING * objects + 1_000_000
}

impl Evidence {
    /// Refuses evidence in which so many namesakes match so many objects that relating them is quadratic.
    /// `more` are the matches that the kinds' keys have led to.
    pub(crate) fn check_matches(&self, more: usize) -> Result<()> {
        if self.index().matches.saturating_add(more)
            > most_matches(self.records.len() + self.events.len())
        {
            return Err(too_much_sharing());
        }
        Ok(())
    }

    pub(crate) fn pod_count(&self) -> usize {
        self.index().pod_count
    }

    /// The ids of the records that a reference may mean.
    pub(crate) fn ids_of(&self, reference: &Reference) -> impl Iterator<Item = ObjectId> {
        self.index().records.get(reference)
    }

    /// The ids of the records whose owner references name `owner`. One may come twice.
    pub(crate) fn children_by_reference<'e>(
        &'e self,
        owner: &'e Record,
    ) -> impl Iterator<Item = ObjectId> {
        let (index, own) = (self.index(), &owner.reference);
        let namesakes = index.namesakes(owner, &self.records);
        // Other kinds adopt, but a Job's selector has its uid.
        let has_only_younger = owner.is("batch", "Job")
            && !index.has_uid(own)
            && !owner.at(&["metadata", "uid"]).is_empty();
        index.by_owner(own).get(own).filter(move |&id| {
            let child = &self.records[id];
            let is_older = child.created.is_some() && child.created < owner.created;
            let mut references = child.owners.iter().filter(|it| it.path == own.path);
            !(has_only_younger && is_older)
                && (namesakes.others.is_empty()
                    || references.any(|it| namesakes.is_meant(&it.group, child.created)))
        })
    }

    /// What the causes of its owners see of an object: all of it, unless it has a [`Digest`].
    pub(crate) fn owned_record(&self, id: ObjectId) -> &Record {
        let record = &self.records[id];
        self.index()
            .digest(record)
            .map_or(record, |digest| &digest.record)
    }

    /// The ids of the newest Events about an object that any number of workloads may wait on.
    pub(crate) fn events_about_awaited(&self, record: &Record) -> Vec<ObjectId> {
        let newest = || {
            let mut ids: Vec<_> = self.events_about(record).collect();
            if ids.len() > MOST_SHARING {
                ids = digest::newest_of_each_reason(ids, &self.events);
            }
            ids
        };
        let Some(identity) = record.identity else {
            return newest();
        };
        let known = self.index().events_of_awaited.lock();
        let mut known = known.unwrap_or_else(PoisonError::into_inner);
        known.entry(identity).or_insert_with(newest).clone()
    }

    /// The ids of the Events about an object, or those of its [`Digest`].
    pub(crate) fn events_about(&self, record: &Record) -> impl Iterator<Item = ObjectId> + use<> {
        let index = self.index();
        let ids = match index.digest(record) {
            Some(digest) => digest.events.clone(),
            None => Vec::from_iter(index.events_about(record, &self.records, &self.events)),
        };
        ids.into_iter()
    }
}
