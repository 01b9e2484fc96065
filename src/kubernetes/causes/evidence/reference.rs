//! How one object names another, and a table of who names whom.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::sync::Arc;

use super::store::ObjectId;
use crate::kubernetes::kinds::{self, Kind};
use crate::kubernetes::objects::fields::{text, text_member};
use crate::kubernetes::objects::{Object, api_group, uid};
use crate::kubernetes::verdict::RuleSet;

/// An object, as it names itself or as an owner reference or an Event names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Reference {
    /// `None` also for a placeholder.
    pub(crate) uid: Option<Arc<str>>,
    pub(crate) group: Box<str>,
    pub(crate) kind: Box<str>,
    pub(crate) namespace: Box<str>,
    pub(crate) name: Box<str>,
    /// `namespace/kind/name`, which objects written by hand go by, as they have no uid.
    pub(crate) path: Arc<str>,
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
        Self {
            uid: uid.map(Arc::from),
            group: group.into(),
            kind: kind.into(),
            namespace: namespace.into(),
            name: name.into(),
            path: format!("{namespace}/{kind}/{name}").into(),
        }
    }

    /// Reads an owner reference, or an Event's. `namespace` is that of the object that has it.
    pub(super) fn read(json: &[u8], namespace: &str) -> Self {
        let text = |name| text_member(json, name).unwrap_or_default();
        Self::new(
            Some(&text("uid")),
            api_group(&text("apiVersion")),
            &text("kind"),
            namespace,
            &text("name"),
        )
    }

    pub(crate) fn without_namespace(&self) -> Self {
        Self::new(self.uid.as_deref(), &self.group, &self.kind, "", &self.name)
    }

    pub(crate) fn kind_in<'r>(&self, rules: &'r RuleSet) -> &'r Kind {
        record_in(rules, &self.group, &self.kind)
    }

    /// All that the versions of `object`, which this names, have in common. The uid alone won't do, as
    /// a redacted dump may have one for all.
    pub(super) fn identity(&self, object: &Object<'_>) -> Option<Arc<str>> {
        if self.uid.is_none() && self.name.is_empty() {
            return None;
        }
        let uid = self.uid.as_deref().unwrap_or_default();
        let created = text(object.created).unwrap_or_default();
        Some([&*self.group, &self.path, uid, &created].join(" ").into())
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + 2 * self.path.len() + self.uid.as_deref().map_or(0, str::len)
    }
}

/// What the rules say of a kind, or else what the built-in files do.
pub(crate) fn record_in<'r>(rules: &'r RuleSet, group: &str, kind: &str) -> &'r Kind {
    let own = rules.kind(group, kind);
    own.unwrap_or_else(|| kinds::closest(group, kind))
}

/// Ids, each filed under a reference. Two references match by uid, or by name if one has no uid of its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct ByReference {
    /// The uids that several objects have, and that so tell nothing.
    shared_uids: Arc<HashSet<Arc<str>>>,
    by_uid: HashMap<Arc<str>, Vec<ObjectId>>,
    by_path: HashMap<Arc<str>, Vec<ObjectId>>,
    /// Apart from `by_path`, so that a lookup doesn't have to pass over every namesake.
    without_uid_by_path: HashMap<Arc<str>, Vec<ObjectId>>,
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
        self.lists(reference).map(Vec::len).sum()
    }

    fn lists(&self, reference: &Reference) -> impl Iterator<Item = &Vec<ObjectId>> + use<'_> {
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

pub(super) fn insert_in_order(ids: &mut Vec<ObjectId>, id: ObjectId) {
    ids.insert(ids.partition_point(|&it| it < id), id);
}

/// Leaves no empty list behind.
pub(super) fn remove_from<K: Eq + Hash>(
    table: &mut HashMap<K, Vec<ObjectId>>,
    key: &K,
    id: ObjectId,
) {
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
