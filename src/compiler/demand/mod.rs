//! The parts of a document that programs can read, so that no more of it need be serialised or kept.
//! It may name too much, never too little.

mod analysis;
mod narrowing;
mod places;

use smallvec::SmallVec;

use super::read_path::{PathStep, ReadPath};
pub(crate) use narrowing::Met;
use narrowing::Only;
use places::Places;

/// A tree of the positions that are read. A scalar at such a position is needed, and so is the
/// length of an array, but the members of an object only if the tree goes on to them.
#[derive(Clone, Debug)]
pub(crate) struct Demand {
    positions: Vec<Position>,
    /// Where the objects may be that make its conditions hold.
    witnesses: Places,
}

#[derive(Clone, Debug, Default)]
struct Position {
    whole: bool,
    /// Whether the keys of all its members are read, if not their values.
    is_counted: bool,
    depth: usize,
    /// What a value must be for the position to apply to it.
    only: Option<Only>,
    /// Names match without regard to case, as Katib's `reason` and `message` do.
    keys: Vec<(Box<str>, usize)>,
    /// The [`length_bit`] of each name that a needed member may have.
    lengths: u64,
    ways: Vec<(Way, usize)>,
}

/// From a position to a child, other than by a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Way {
    Element,
    Member,
    /// To the same value, for what is read of it [only](Only) sometimes.
    Itself,
}

const ROOT: usize = 0;

/// A position has no more children that are told apart by an [`Only`].
const MOST_NARROWED: usize = 32;

impl Position {
    #[inline]
    fn child_named(&self, name: &[u8]) -> Option<usize> {
        // The exact comparison is only there because it is faster.
        let is_it = |key: &[u8]| key == name || key.eq_ignore_ascii_case(name);
        let found = self.keys.iter().find(|(key, _)| is_it(key.as_bytes()));
        found.map(|&(_, child)| child)
    }

    #[inline]
    fn children(&self, way: Way) -> impl Iterator<Item = usize> {
        let ways = self.ways.iter();
        ways.filter_map(move |&(own, child)| (own == way).then_some(child))
    }
}

/// The positions in the tree that one value may be at.
#[derive(Clone, Debug, Default)]
pub(crate) struct Needs(SmallVec<[u32; 8]>);

impl Needs {
    pub(crate) fn is_nothing(&self) -> bool {
        self.0.is_empty()
    }

    fn indexes(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&at| at as usize)
    }
}

impl Default for Demand {
    fn default() -> Self {
        Self {
            positions: vec![Position::default()],
            witnesses: Places::default(),
        }
    }
}

/// Reading the tree.
impl Demand {
    pub(crate) fn root(&self) -> Needs {
        let mut needs = Needs::default();
        self.enter(ROOT, &mut needs);
        needs
    }

    #[inline]
    fn enter(&self, at: usize, needs: &mut Needs) {
        needs.0.push(at as u32);
        for narrowed in self.positions[at].children(Way::Itself) {
            needs.0.push(narrowed as u32);
        }
    }

    #[inline]
    fn positions_of(&self, needs: &Needs) -> impl Iterator<Item = &Position> {
        needs.indexes().map(|at| &self.positions[at])
    }

    #[inline]
    pub(crate) fn is_whole(&self, needs: &Needs) -> bool {
        self.positions_of(needs).any(|it| it.whole)
    }

    /// Whether every key of the object is needed.
    #[inline]
    pub(crate) fn is_counted(&self, object: &Needs) -> bool {
        self.positions_of(object).any(|it| it.is_counted)
    }

    /// A quick test that refuses most of the names for which [`Self::of_member`] gives nothing.
    #[inline]
    pub(crate) fn name_filter(&self, object: &Needs) -> impl Fn(&[u8]) -> bool + use<> {
        let positions = self.positions_of(object);
        let lengths = positions.fold(0, |lengths, it| lengths | it.lengths);
        move |name| lengths & length_bit(name) != 0
    }

    /// What is needed of an object's member, if anything. That is [nothing](Needs::is_nothing) if only its key is.
    #[inline]
    pub(crate) fn of_member(&self, object: &Needs, name: &[u8]) -> Option<Needs> {
        let mut needs = Needs::default();
        for position in self.positions_of(object) {
            if let Some(child) = position.child_named(name) {
                self.enter(child, &mut needs);
            }
            for child in position.children(Way::Member) {
                self.enter(child, &mut needs);
            }
        }
        (!needs.is_nothing() || self.is_counted(object)).then_some(needs)
    }

    pub(crate) fn of_elements(&self, array: &Needs) -> Needs {
        self.follow(array, |position| position.children(Way::Element))
    }

    fn of_key(&self, object: &Needs, name: &str) -> Needs {
        self.follow(object, |position| position.child_named(name.as_bytes()))
    }

    fn follow<'d, C: IntoIterator<Item = usize>>(
        &'d self,
        parents: &Needs,
        children: impl Fn(&'d Position) -> C,
    ) -> Needs {
        let mut needs = Needs::default();
        for parent in parents.indexes() {
            for child in children(&self.positions[parent]) {
                self.enter(child, &mut needs);
            }
        }
        needs
    }

    /// Whether anything of this member of the document may be read.
    pub(crate) fn may_read(&self, name: &str) -> bool {
        self.is_whole(&self.root()) || self.of_member(&self.root(), name.as_bytes()).is_some()
    }

    /// Whether this very path is read, and not just something that holds it.
    pub(crate) fn names(&self, path: &[&str]) -> bool {
        let step = |needs: Needs, name: &&str| self.of_key(&needs, name);
        !path.iter().fold(self.root(), step).is_nothing()
    }

    /// The paths to the tree's leaves and whole values.
    pub(crate) fn paths(&self) -> Vec<ReadPath> {
        let mut paths = Vec::new();
        self.add_paths(&self.root(), &mut Vec::new(), &mut paths);
        paths
    }

    fn add_paths(&self, needs: &Needs, steps: &mut Vec<PathStep>, paths: &mut Vec<ReadPath>) {
        let mut children = Vec::new();
        for (key, child) in self.positions_of(needs).flat_map(|it| &it.keys) {
            let of_key = self.of_key(needs, key);
            // Several positions may have the key, and the first speaks for all.
            if of_key.indexes().next() == Some(*child) {
                children.push((PathStep::Key(key.to_string()), of_key));
            }
        }
        let members = self.follow(needs, |position| position.children(Way::Member));
        if !members.is_nothing() || self.is_counted(needs) {
            children.push((PathStep::EachMember, members));
        }
        let elements = self.of_elements(needs);
        if !elements.is_nothing() {
            children.push((PathStep::EachElement, elements));
        }
        let is_whole = self.is_whole(needs);
        if is_whole || children.is_empty() {
            let steps = steps.clone();
            paths.push(ReadPath { steps, is_whole });
            return;
        }
        for (step, child) in children {
            steps.push(step);
            self.add_paths(&child, steps, paths);
            steps.pop();
        }
    }
}

/// Growing the tree. A path is a list of keys, with `#` for each element and `*` for each member.
impl Demand {
    pub(crate) fn read(&mut self, path: &[&str]) {
        self.position_at(path);
    }

    /// Reads the keys of the object at `path`.
    pub(crate) fn count(&mut self, path: &[&str]) {
        let at = self.position_at(path);
        self.set_counted(at);
    }

    /// Reads of the document all that `other` does.
    pub(crate) fn add(&mut self, other: &Self) {
        self.merge(ROOT, other, ROOT);
    }

    /// Reads of the value at `path` all that `other` does of the one at `other_path`.
    pub(crate) fn graft(&mut self, path: &[&str], other: &Self, other_path: &[&str]) {
        let mut needs = other.root();
        for &step in other_path {
            if other.is_whole(&needs) {
                let at = self.position_at(path);
                self.positions[at].whole = true;
                return;
            }
            needs = match step {
                "#" => other.of_elements(&needs),
                key => other.of_member(&needs, key.as_bytes()).unwrap_or_default(),
            };
        }
        for from in needs.indexes() {
            let at = self.position_at(path);
            self.merge(at, other, from);
        }
    }

    /// It recurses only as deep as `other` is, which the analysis bounds.
    fn merge(&mut self, at: usize, other: &Self, from: usize) {
        let from = &other.positions[from];
        self.positions[at].whole |= from.whole;
        if from.is_counted {
            self.set_counted(at);
        }
        for (name, child) in &from.keys {
            let own = self.child_by_key(at, name);
            self.merge(own, other, *child);
        }
        for &(way, child) in &from.ways {
            let own = self.child_by_way(at, way, other.positions[child].only.as_ref());
            self.merge(own, other, child);
        }
    }

    fn position_at(&mut self, path: &[&str]) -> usize {
        path.iter().fold(ROOT, |at, &step| match step {
            "#" => self.child_by_way(at, Way::Element, None),
            "*" => self.child_by_way(at, Way::Member, None),
            key => self.child_by_key(at, key),
        })
    }

    fn set_counted(&mut self, at: usize) {
        self.positions[at].is_counted = true;
        self.positions[at].lengths = u64::MAX;
    }

    fn child_by_key(&mut self, parent: usize, name: &str) -> usize {
        if let Some(known) = self.positions[parent].child_named(name.as_bytes()) {
            return known;
        }
        let child = self.new_child(parent, None);
        let parent = &mut self.positions[parent];
        parent.keys.push((name.into(), child));
        parent.lengths |= length_bit(name.as_bytes());
        child
    }

    fn child_by_way(&mut self, parent: usize, way: Way, only: Option<&Only>) -> usize {
        let position = &self.positions[parent];
        let is_it = |&child: &usize| self.positions[child].only.as_ref() == only;
        if let Some(known) = position.children(way).find(is_it) {
            return known;
        }
        let is_full = position.ways.len() >= MOST_NARROWED;
        if way == Way::Itself && (is_full || matches!(position.only, Some(Only::Named(_)))) {
            return parent;
        }
        if is_full && only.is_some() {
            return self.child_by_way(parent, way, None);
        }
        let child = self.new_child(parent, only);
        let parent = &mut self.positions[parent];
        parent.ways.push((way, child));
        if way == Way::Member {
            parent.lengths = u64::MAX;
        }
        child
    }

    fn new_child(&mut self, parent: usize, only: Option<&Only>) -> usize {
        self.positions.push(Position {
            depth: self.positions[parent].depth + 1,
            only: only.cloned(),
            ..Position::default()
        });
        self.positions.len() - 1
    }
}

fn length_bit(name: &[u8]) -> u64 {
    1 << (name.len() % 64)
}
