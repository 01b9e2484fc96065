//! Works out which parts of a document a plan can read, so that a typed object needn't be
//! serialised whole. It may name too much, never too little.

use smallvec::{SmallVec, smallvec};

use super::bytecode::{Source, as_index};
use super::plan::{Fold, Node, NodeKind, Step, StepKind, Take};
use super::read_path::{PathStep, ReadPath};
use crate::syntax::functions::Function;

/// A tree of the positions that are read. A scalar at such a position is needed, and so is the
/// length of an array, but the members of an object only if the tree goes on to them.
#[derive(Debug, Default)]
pub(crate) struct Demand {
    positions: Vec<Position>,
}

#[derive(Debug, Default)]
struct Position {
    whole: bool,
    depth: usize,
    /// Names match without regard to case, as Katib's `reason` and `message` do.
    keys: Vec<(Box<str>, usize)>,
    /// The [`length_bit`] of each name that `keys` or `values` may take.
    lengths: u64,
    elements: Option<usize>,
    values: Option<usize>,
}

/// The positions in the tree that one value may be at.
#[derive(Clone, Debug, Default)]
pub(crate) struct Needs(SmallVec<[usize; 4]>);

/// Beyond these, taking the whole value is simpler and bounds the analysis.
const MOST_DEPTH: usize = 24;
const MOST_WIDTH: usize = 32;

impl Demand {
    pub(super) fn of(plans: &[Node]) -> Self {
        let mut demand = Self {
            positions: vec![Position::default()],
        };
        for plan in plans {
            demand.consume_node(plan, &demand.root());
        }
        demand
    }

    /// The paths to the tree's leaves and whole values.
    pub(crate) fn paths(&self) -> Vec<ReadPath> {
        let mut paths = Vec::new();
        self.add_paths(0, &mut Vec::new(), &mut paths);
        paths
    }

    fn add_paths(&self, at: usize, steps: &mut Vec<PathStep>, paths: &mut Vec<ReadPath>) {
        let position = &self.positions[at];
        let mut children = Vec::new();
        for (key, child) in &position.keys {
            children.push((PathStep::Key(key.to_string()), *child));
        }
        if let Some(child) = position.values {
            children.push((PathStep::EachMember, child));
        }
        if let Some(child) = position.elements {
            children.push((PathStep::EachElement, child));
        }
        if position.whole || children.is_empty() {
            paths.push(ReadPath {
                steps: steps.clone(),
                is_whole: position.whole,
            });
            return;
        }
        for (step, child) in children {
            steps.push(step);
            self.add_paths(child, steps, paths);
            steps.pop();
        }
    }

    pub(crate) fn root(&self) -> Needs {
        Needs(smallvec![0])
    }

    pub(crate) fn is_whole(&self, needs: &Needs) -> bool {
        needs.0.iter().any(|&at| self.positions[at].whole)
    }

    /// A quick test that refuses most of the names for which [`Self::of_member`] gives nothing.
    #[inline]
    pub(crate) fn sieve(&self, object: &Needs) -> impl Fn(&str) -> bool {
        let lengths = object
            .0
            .iter()
            .fold(0, |lengths, &at| lengths | self.positions[at].lengths);
        move |name| lengths & length_bit(name) != 0
    }

    /// What is needed of an object's member, if anything.
    #[inline]
    pub(crate) fn of_member(&self, object: &Needs, name: &str) -> Option<Needs> {
        let mut needs: Option<Needs> = None;
        for position in object.0.iter().map(|&at| &self.positions[at]) {
            let named = position
                .keys
                .iter()
                .find(|(key, _)| key.eq_ignore_ascii_case(name));
            for child in [named.map(|&(_, child)| child), position.values]
                .into_iter()
                .flatten()
            {
                needs.get_or_insert_default().0.push(child);
            }
        }
        needs
    }

    pub(crate) fn of_elements(&self, array: &Needs) -> Needs {
        Needs(
            array
                .0
                .iter()
                .filter_map(|&at| self.positions[at].elements)
                .collect(),
        )
    }

    fn consume(&mut self, needs: &Needs) -> Needs {
        needs
            .0
            .iter()
            .for_each(|&at| self.positions[at].whole = true);
        Needs::default()
    }

    fn consume_node(&mut self, node: &Node, current: &Needs) -> Needs {
        let needs = self.node(node, current);
        self.consume(&needs)
    }

    /// Follows, or adds, the edge that `edge` picks from each of `parents`.
    fn descend(&mut self, parents: &Needs, edge: impl Fn(&mut Position, usize) -> usize) -> Needs {
        let mut children = Needs::default();
        for &parent in &parents.0 {
            let (fresh, position) = (self.positions.len(), &mut self.positions[parent]);
            position.whole |= position.depth >= MOST_DEPTH
                || position.keys.len() >= MOST_WIDTH
                || parents.0.len() > MOST_WIDTH;
            if !position.whole {
                let (depth, child) = (position.depth + 1, edge(position, fresh));
                self.positions.extend((child == fresh).then(|| Position {
                    depth,
                    ..Position::default()
                }));
                children.0.push(child);
            }
        }
        children
    }

    fn key(&mut self, parents: &Needs, name: &str) -> Needs {
        let members = self.descend(parents, |position, fresh| {
            let known = position
                .keys
                .iter()
                .find(|(key, _)| key.eq_ignore_ascii_case(name))
                .map(|key| key.1);
            position
                .keys
                .extend(known.is_none().then(|| (name.into(), fresh)));
            position.lengths |= length_bit(name);
            known.unwrap_or(fresh)
        });
        if as_index(name).is_some() {
            members.with(self.elements(parents))
        } else {
            members
        }
    }

    fn elements(&mut self, parents: &Needs) -> Needs {
        self.descend(parents, |position, fresh| {
            *position.elements.get_or_insert(fresh)
        })
    }

    fn items(&mut self, parents: &Needs) -> Needs {
        let values = self.descend(parents, |position, fresh| {
            position.lengths = u64::MAX;
            *position.values.get_or_insert(fresh)
        });
        values.with(self.elements(parents))
    }

    /// What a verdict reads of an object that made its condition hold.
    fn texts(&mut self, witness: &Needs) {
        self.key(witness, "reason");
        self.key(witness, "message");
    }

    /// Notes what `node` reads, and gives where its result may be. A computed result is nowhere.
    fn node(&mut self, node: &Node, current: &Needs) -> Needs {
        match &node.kind {
            NodeKind::Constant(_) | NodeKind::Json(_) => {}
            NodeKind::Current => return current.clone(),
            NodeKind::Root => return self.root(),
            // The passes that make the last two come later.
            NodeKind::Lines | NodeKind::Load(_) | NodeKind::Once(..) => {
                _ = self.consume(&self.root())
            }
            NodeKind::Chain(head, steps) => {
                let head = self.node(head, current);
                return steps
                    .iter()
                    .fold(head, |needs, step| self.step(step, &needs));
            }
            NodeKind::Judge(_, value) => {
                let value = self.node(value, current);
                let witness = self.elements(&value).with(value);
                self.texts(&witness);
            }
            NodeKind::Boolean(inner) | NodeKind::Not(inner) | NodeKind::Matches(inner, _) => {
                _ = self.node(inner, current)
            }
            NodeKind::Test { subject, .. } => _ = self.node(subject, current),
            NodeKind::And(all) | NodeKind::Or(all) => _ = self.union(all, current),
            NodeKind::Coalesce(all) => return self.union(all, current),
            NodeKind::If(parts) => return self.union(&parts[..], current),
            NodeKind::Call(Function::Exists, all) => _ = self.union(all, current),
            NodeKind::Call(_, all) => self.consume_all(all, current),
            NodeKind::Compare(_, sides) => self.consume_all(&sides[..], current),
            NodeKind::Arithmetic(first, rest) => {
                self.consume_all(
                    [&**first]
                        .into_iter()
                        .chain(rest.iter().map(|(_, operand)| operand)),
                    current,
                );
            }
            NodeKind::Fold { fold, items, each } => {
                let container = self.node(items, current);
                let items = self.items(&container);
                self.node(each, &items);
                match fold {
                    Fold::Best(_) => return items,
                    Fold::Any => self.texts(&items),
                    Fold::All | Fold::Count => {}
                }
            }
        }
        Needs::default()
    }

    fn union(&mut self, nodes: &[Node], current: &Needs) -> Needs {
        nodes.iter().fold(Needs::default(), |union, node| {
            let union = union.with(self.node(node, current));
            if union.0.len() > MOST_WIDTH {
                self.consume(&union)
            } else {
                union
            }
        })
    }

    fn consume_all<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>, current: &Needs) {
        nodes
            .into_iter()
            .for_each(|node| _ = self.consume_node(node, current));
    }

    fn step(&mut self, step: &Step, input: &Needs) -> Needs {
        match &step.kind {
            StepKind::Key(name) => self.key(input, name),
            StepKind::Length => Needs::default(),
            StepKind::RequireArray => input.clone(),
            StepKind::Apply(node) => self.node(node, input),
            StepKind::Modifier(_) | StepKind::Search(..) => self.consume(input),
            StepKind::Array(members) | StepKind::Object(_, members) => {
                self.consume_all(members, input);
                Needs::default()
            }
            StepKind::Wildcard { rest, .. } => {
                let items = self.items(input);
                rest.as_ref()
                    .map_or_else(|| items.clone(), |rest| self.node(rest, &items))
            }
            StepKind::Each(each) => {
                let items = match each.source {
                    Source::Elements | Source::OnlyElements => self.elements(input),
                    Source::Alone => input.clone(),
                    Source::Members | Source::Values | Source::Items => {
                        self.items(input).with(input.clone())
                    }
                    Source::Descendants => self.consume(input),
                };
                each.filter
                    .iter()
                    .for_each(|filter| _ = self.node(filter, &items));
                let taken = each
                    .body
                    .as_ref()
                    .map_or_else(|| items.clone(), |body| self.node(body, &items));
                match each.take {
                    Take::First => taken,
                    Take::All => self.consume(&taken),
                    Take::Count => Needs::default(),
                }
            }
        }
    }
}

fn length_bit(name: &str) -> u64 {
    1 << (name.len() % 64)
}

impl Needs {
    pub(crate) fn is_nothing(&self) -> bool {
        self.0.is_empty()
    }

    fn with(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self.0.sort_unstable();
        self.0.dedup();
        self
    }
}
