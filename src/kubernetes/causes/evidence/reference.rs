//! How one object names another, and a table of who names whom.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use smallvec::SmallVec;

use super::store::ObjectId;
use crate::document::json::Key;
use crate::kubernetes::kinds::{self, Kind};
use crate::kubernetes::objects::fields::{members, text};
use crate::kubernetes::objects::{api_group, uid};
use crate::kubernetes::verdict::RuleSet;

/// An object, as it names itself or as an owner reference or an Event names it. Clones share their memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Reference(Arc<Names>);

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Names {
    /// `None` also for a placeholder.
    pub(crate) uid: Option<Arc<str>>,
    pub(crate) group: Box<str>,
    pub(crate) kind: Box<str>,
    pub(crate) namespace: Box<str>,
    pub(crate) name: Box<str>,
    /// `namespace/kind/name`, which objects written by hand go by, as they have no uid.
    pub(crate) path: Arc<str>,
}

impl Deref for Reference {
    type Target = Names;

    fn deref(&self) -> &Names {
        &self.0
    }
}

impl Reference {
    pub(crate) fn new(
        uid: Option<&str>,
        group: &str,
        kind: &str,
        namespace: &str,
        name: &str,
    ) -> Self {
        // A kubelet's Events give a Node's name for its uid, and are kept in the namespace `default`.
        let is_node = kind == "Node" && group.is_empty();
        let namespace = if is_node { "" } else { namespace };
        let uid = uid.filter(|&uid| !(uid::is_placeholder(uid) || (is_node && uid == name)));
        Self(Arc::new(Names {
            uid: uid.map(Arc::from),
            group: group.into(),
            kind: kind.into(),
            namespace: namespace.into(),
            name: name.into(),
            path: [namespace, kind, name].join("/").into(),
        }))
    }

    /// Reads an owner reference, or an Event's. `namespace` is that of the object that has it.
    pub(super) fn read(json: &[u8], namespace: &str) -> Self {
        static KEYS: LazyLock<[Key; 4]> =
            LazyLock::new(|| ["uid", "apiVersion", "kind", "name"].map(Key::new));
        let [uid, api_version, kind, name] =
            members(json, &KEYS).map(|value| text(value).unwrap_or_default());
        Self::new(Some(&uid), api_group(&api_version), &kind, namespace, &name)
    }

    /// Gives up its own memory for the other's, if that says the same.
    pub(super) fn share(&mut self, other: Option<&Self>) {
        if let Some(same) = other.filter(|&other| other == self) {
            *self = same.clone();
        }
    }

    pub(crate) fn without_namespace(&self) -> Self {
        Self::new(self.uid.as_deref(), &self.group, &self.kind, "", &self.name)
    }

    pub(crate) fn kind_in<'r>(&self, rules: &'r RuleSet) -> &'r Kind {
        record_in(rules, &self.group, &self.kind)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Names>() + 2 * self.path.len() + self.uid.as_deref().map_or(0, str::len)
    }
}

/// What the rules say of a kind, or else what the built-in files do.
pub(crate) fn record_in<'r>(rules: &'r RuleSet, group: &str, kind: &str) -> &'r Kind {
    let own = rules.kind(group, kind);
    own.unwrap_or_else(|| kinds::closest(group, kind))
}

/// In order. Most lists have one.
pub(super) type Ids = SmallVec<[ObjectId; 2]>;

/// Ids, each filed under a reference. Two references match by uid, or by name if one has no uid of its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct ByReference {
    /// The uids that several objects have, and that so tell nothing.
    shared_uids: Arc<HashSet<Arc<str>>>,
    by_uid: HashMap<Arc<str>, Ids>,
    by_path: HashMap<Arc<str>, Ids>,
    /// Apart from `by_path`, so that a lookup doesn't have to pass over every namesake.
    without_uid_by_path: HashMap<Arc<str>, Ids>,
}

impl ByReference {
    pub(super) fn new(shared_uids: &Arc<HashSet<Arc<str>>>) -> Self {
        Self {
            shared_uids: Arc::clone(shared_uids),
            ..Self::default()
        }
    }

    /// Its uid, if that tells one object from the others.
    pub(super) fn uid_of<'r>(&self, reference: &'r Reference) -> Option<&'r Arc<str>> {
        let uid = reference.uid.as_ref()?;
        (!self.shared_uids.contains(uid)).then_some(uid)
    }

    pub(super) fn insert(&mut self, reference: &Reference, id: ObjectId) {
        let path = &reference.path;
        let entry = match self.uid_of(reference) {
            Some(uid) => self.by_uid.entry(uid.clone()),
            None => self.without_uid_by_path.entry(path.clone()),
        };
        insert_in_order(entry.or_default(), id);
        insert_in_order(self.by_path.entry(path.clone()).or_default(), id);
    }

    pub(super) fn remove(&mut self, reference: &Reference, id: ObjectId) {
        match self.uid_of(reference) {
            Some(uid) => remove_from(&mut self.by_uid, uid, id),
            None => remove_from(&mut self.without_uid_by_path, &reference.path, id),
        }
        remove_from(&mut self.by_path, &reference.path, id);
    }

    pub(crate) fn get(&self, reference: &Reference) -> impl Iterator<Item = ObjectId> + use<'_> {
        self.lists(reference).flatten().copied()
    }

    pub(super) fn count(&self, reference: &Reference) -> usize {
        self.lists(reference).map(Ids::len).sum()
    }

    fn lists(&self, reference: &Reference) -> impl Iterator<Item = &Ids> + use<'_> {
        let found = match self.uid_of(reference) {
            Some(uid) => [
                self.by_uid.get(uid),
                self.without_uid_by_path.get(&reference.path),
            ],
            None => [self.by_path.get(&reference.path), None],
        };
        found.into_iter().flatten()
    }

    pub(crate) fn has(&self, reference: &Reference) -> bool {
        self.get(reference).next().is_some()
    }
}

pub(super) fn insert_in_order(ids: &mut Ids, id: ObjectId) {
    ids.insert(ids.partition_point(|&it| it < id), id);
}

/// Leaves no empty list behind.
pub(super) fn remove_from<K: Eq + Hash>(table: &mut HashMap<K, Ids>, key: &K, id: ObjectId) {
    let Some(ids) = table.get_mut(key) else {
        return;
    };
    if let Ok(position) = ids.binary_search(&id) {
        ids.remove(position);
    }
    if ids.is_empty() {
        table.remove(key);
    }
}
