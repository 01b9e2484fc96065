//! Keeps one version of each object, in the order that they first came.

use std::collections::{BTreeMap, HashMap};
use std::ops::{Bound, Index};

use super::identity::Identity;
use crate::kubernetes::objects::{EventType, Object};

/// Stands for one object of an [`Evidence`](super::Evidence), in all its versions.
///
/// An object that was first added earlier has a lower id. No id is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(u64);

impl ObjectId {
    pub(crate) const FIRST: Self = Self(0);
    pub(crate) const LAST: Self = Self(u64::MAX);
}

/// What is kept of an object or an Event.
pub(crate) trait Stored {
    /// What its versions have in common. Without one, it is unlike any other.
    fn identity(&self) -> Option<Identity>;

    /// As [`version_of`].
    fn version(&self) -> Option<u64>;

    /// The memory that it takes beyond its fields.
    fn bytes(&self) -> usize;

    fn is_outside_limit(&self) -> bool {
        false
    }
}

/// A number that grows with each change to an object, if it has one. A deletion is the last word
/// whatever its number, as a client that missed it makes one up from the version that it knew.
pub(super) fn version_of(object: &Object<'_>) -> Option<u64> {
    if object.event_type() == Some(EventType::Deleted) {
        return None;
    }
    object.resource_version()?.parse().ok()
}

/// What an item takes beside its text: its fields, and its places in the index.
const OVERHEAD_BYTES: usize = 512;

#[derive(Clone)]
pub(crate) struct Store<T> {
    /// Boxed, as keys that only rise leave a B-tree's nodes half empty.
    items: BTreeMap<ObjectId, Box<T>>,
    ids: HashMap<Identity, ObjectId>,
    next_id: ObjectId,
    bytes: usize,
}

impl<T: Stored> Store<T> {
    pub(super) fn new() -> Self {
        Self {
            items: BTreeMap::new(),
            ids: HashMap::new(),
            next_id: ObjectId::FIRST,
            bytes: 0,
        }
    }

    /// The id of the version of `item` that is here.
    pub(crate) fn id_of(&self, item: &T) -> Option<ObjectId> {
        self.ids.get(&item.identity()?).copied()
    }

    /// Adds an item in place of any earlier version, unless the store would then take more than `most_bytes`.
    pub(super) fn insert(&mut self, item: T, most_bytes: usize) -> Option<ObjectId> {
        let known = self.id_of(&item);
        // The files of a folder are not in the order that they were written.
        if item.version().is_some() && known.is_some_and(|id| item.version() < self[id].version()) {
            return known;
        }
        self.put(known, item, most_bytes)
    }

    /// As [`Store::insert`], whatever the versions. `known` is [`Store::id_of`] the item.
    pub(super) fn put(
        &mut self,
        known: Option<ObjectId>,
        item: T,
        most_bytes: usize,
    ) -> Option<ObjectId> {
        let bytes = self.bytes - known.map_or(0, |id| cost(&self[id])) + cost(&item);
        if bytes > most_bytes {
            return None;
        }
        self.bytes = bytes;
        let id = known.unwrap_or(self.next_id);
        if known.is_none() {
            self.next_id.0 += 1;
            self.ids.extend(item.identity().map(|it| (it, id)));
        }
        self.items.insert(id, Box::new(item));
        Some(id)
    }

    /// Forgets the version of `item` that is here, and says whether there was one.
    pub(super) fn remove(&mut self, item: &T) -> bool {
        self.id_of(item).and_then(|id| self.take(id)).is_some()
    }

    pub(super) fn take(&mut self, id: ObjectId) -> Option<T> {
        let item = *self.items.remove(&id)?;
        if let Some(identity) = item.identity() {
            self.ids.remove(&identity);
        }
        self.bytes -= cost(&item);
        Some(item)
    }

    /// For changes to neither its identity nor its size.
    pub(super) fn get_mut(&mut self, id: ObjectId) -> Option<&mut T> {
        self.items.get_mut(&id).map(Box::as_mut)
    }

    pub(super) fn retain(&mut self, is_kept: impl Fn(ObjectId, &T) -> bool) {
        self.items.retain(|&id, item| is_kept(id, item));
        self.ids.retain(|_, id| self.items.contains_key(id));
        self.bytes = self.iter().map(|(_, item)| cost(item)).sum();
    }

    pub(crate) fn get(&self, id: ObjectId) -> Option<&T> {
        self.items.get(&id).map(Box::as_ref)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (ObjectId, &T)> {
        self.items.iter().map(|(&id, item)| (id, item.as_ref()))
    }

    /// Those that were first added after the one with this id.
    pub(crate) fn after(&self, id: Option<ObjectId>) -> impl Iterator<Item = (ObjectId, &T)> {
        let start = id.map_or(Bound::Unbounded, Bound::Excluded);
        let items = self.items.range((start, Bound::Unbounded));
        items.map(|(&id, item)| (id, item.as_ref()))
    }

    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }
}

impl<T> Index<ObjectId> for Store<T> {
    type Output = T;

    fn index(&self, id: ObjectId) -> &T {
        &self.items[&id]
    }
}

fn cost(item: &impl Stored) -> usize {
    if item.is_outside_limit() {
        0
    } else {
        item.bytes() + OVERHEAD_BYTES
    }
}
