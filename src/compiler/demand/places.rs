//! Where a value that a plan computes may have its parts from, and the steps between such values.

use smallvec::{SmallVec, smallvec};

use super::narrowing::Only;
use super::{Demand, ROOT, Way};
use crate::compiler::bytecode::as_index;
use crate::sort;

/// Beyond these, taking the whole value is simpler and bounds the analysis.
const MOST_DEPTH: usize = 24;
const MOST_KEYS: usize = 256;
const MOST_POSITIONS: usize = 1 << 14;
pub(super) const MOST_PLACES: usize = 64;
const MOST_WRAPPERS: usize = 8;

/// A container that a plan builds around a part of the document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wrapper {
    Array,
    /// Under any key.
    Object,
    /// What `entries` makes of a member.
    Entry,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    position: usize,
    /// The outermost last.
    wrappers: SmallVec<[Wrapper; MOST_WRAPPERS]>,
}

impl Place {
    fn at(position: usize) -> Self {
        let wrappers = SmallVec::new();
        Self { position, wrappers }
    }
}

/// The containers of the document that a value may be, or have inside it. A scalar needs no place, as
/// all of it has been read once it is reached.
#[derive(Clone, Debug, Default)]
pub(super) struct Places(SmallVec<[Place; 2]>);

impl Places {
    pub(super) fn root() -> Self {
        Self(smallvec![Place::at(ROOT)])
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }
}

impl Demand {
    /// Notes that all of the value is needed. What is computed from it is nowhere in the document.
    pub(super) fn consume(&mut self, value: &Places) -> Places {
        for place in &value.0 {
            self.positions[place.position].whole = true;
        }
        Places::default()
    }

    /// Notes that the keys of an object are read, or their number.
    pub(super) fn count_members(&mut self, object: &Places) {
        for place in object.0.iter().filter(|it| it.wrappers.is_empty()) {
            self.set_counted(place.position);
        }
    }

    pub(super) fn union(&mut self, mut first: Places, second: Places) -> Places {
        first.0.extend(second.0);
        if first.len() > 1 {
            sort::ascending(&mut first.0);
            first.0.dedup();
        }
        if first.len() > MOST_PLACES {
            return self.consume(&first);
        }
        first
    }

    pub(super) fn wrap(&mut self, mut value: Places, wrapper: Wrapper) -> Places {
        if value.0.iter().any(|it| it.wrappers.len() == MOST_WRAPPERS) {
            return self.consume(&value);
        }
        for place in &mut value.0 {
            place.wrappers.push(wrapper);
        }
        value
    }

    pub(super) fn key(&mut self, container: &Places, name: &str) -> Places {
        let has_key = |it| it == Wrapper::Object || (it == Wrapper::Entry && name == "value");
        let members = self.descend(container, has_key, |demand, parent| {
            demand.child_by_key(parent, name)
        });
        let Some(index) = as_index(name) else {
            return members;
        };
        let element = self.some_elements(container, Some(&Only::At(index)));
        self.union(members, element)
    }

    pub(super) fn elements(&mut self, array: &Places) -> Places {
        self.some_elements(array, None)
    }

    fn some_elements(&mut self, array: &Places, only: Option<&Only>) -> Places {
        let is_array = |it| it == Wrapper::Array;
        self.descend(array, is_array, |demand, parent| {
            demand.child_by_way(parent, Way::Element, only)
        })
    }

    pub(super) fn members(&mut self, object: &Places, only: Option<&Only>) -> Places {
        let is_object = |it| it != Wrapper::Array;
        self.descend(object, is_object, |demand, parent| {
            demand.child_by_way(parent, Way::Member, only)
        })
    }

    /// The elements of an array, or the values of an object.
    pub(super) fn items(&mut self, container: &Places) -> Places {
        let (members, elements) = (self.members(container, None), self.elements(container));
        self.union(members, elements)
    }

    /// The same value, where it is known to be one of those that `only` admits.
    pub(super) fn narrow_to(&mut self, value: &Places, only: &Only) -> Places {
        let mut narrowed = value.clone();
        for place in narrowed.0.iter_mut().filter(|it| it.wrappers.is_empty()) {
            if self.positions.len() < MOST_POSITIONS {
                place.position = self.child_by_way(place.position, Way::Itself, Some(only));
            }
        }
        narrowed
    }

    /// Takes one step into each place: out of a wrapper that `opens`, or else to the `child` of its position.
    fn descend(
        &mut self,
        parents: &Places,
        opens: impl Fn(Wrapper) -> bool,
        child: impl Fn(&mut Self, usize) -> usize,
    ) -> Places {
        let mut children = Places::default();
        for mut place in parents.0.iter().cloned() {
            if let Some(wrapper) = place.wrappers.pop() {
                children.0.extend(opens(wrapper).then_some(place));
                continue;
            }
            let is_full = self.positions.len() >= MOST_POSITIONS;
            let parent = &mut self.positions[place.position];
            parent.whole |= is_full || parent.depth >= MOST_DEPTH || parent.keys.len() >= MOST_KEYS;
            if !parent.whole {
                children.0.push(Place::at(child(self, place.position)));
            }
        }
        children
    }
}
