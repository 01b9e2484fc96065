//! The plan: what an expression does, with the syntax gone. Passes rewrite it before it is emitted.
//!
//! A path can end in two kinds of nothing. *Missing* is an absent last key, and a modifier or
//! multipath after it still runs. *Stopped* is a step into something that isn't a container, and
//! ends the path. Outside a path they are the same.

use super::bytecode::{Constant, Judge, Source};
use crate::syntax::ast::{Arithmetic, Comparison, Span};
use crate::syntax::functions::Function;
use crate::syntax::literals::{Check, Modifier, Pattern, Regex};

#[derive(Debug)]
pub(super) struct Node {
    pub(super) kind: NodeKind,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum NodeKind {
    Constant(Constant),
    /// A string, an array, an object or a number that only text can hold.
    Json(String),
    Current,
    Root,
    Lines,
    Chain(Box<Node>, Vec<Step>),
    /// A value's truth: `false`, `true`, or the object that makes it hold.
    Judge(Judge, Box<Node>),
    /// A truth as a plain boolean.
    Boolean(Box<Node>),
    Not(Box<Node>),
    And(Vec<Node>),
    Or(Vec<Node>),
    /// Condition, then, else.
    If(Box<[Node; 3]>),
    Coalesce(Vec<Node>),
    Arithmetic(Box<Node>, Vec<(Arithmetic, Node)>),
    Compare(Comparison, Box<[Node; 2]>),
    /// With `on_container`, it is false unless the current value is one.
    Test {
        subject: Box<Node>,
        check: Box<Check>,
        on_container: bool,
    },
    Matches(Box<Node>, Box<Regex>),
    Call(Function, Vec<Node>),
    /// Runs `each` with each of the items as the current value.
    Fold {
        fold: Fold,
        items: Box<Node>,
        each: Box<Node>,
    },
    /// A path of keys from the root, by its index in the chunk.
    Load(u32),
    /// Computed at most once in an evaluation, and kept in this slot.
    Once(u16, Box<Node>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fold {
    All,
    Any,
    Count,
    /// The item that `min_by` or `max_by` prefers.
    Best(Function),
}

#[derive(Debug)]
pub(super) struct Step {
    pub(super) kind: StepKind,
    pub(super) span: Span,
}

/// The nodes inside a step run with its input, or each item of that, as the current value.
#[derive(Debug)]
pub(super) enum StepKind {
    Key(String),
    /// The first member that matches, and from which `rest` finds something.
    Wildcard {
        pattern: Pattern,
        rest: Option<Box<Node>>,
    },
    Length,
    /// Stops unless the value is an array.
    RequireArray,
    Each(Box<Each>),
    /// One of the chunk's searches, and which of its alternatives.
    Search(u32, u8),
    Apply(Box<Node>),
    Modifier(Modifier),
    Array(Vec<Node>),
    /// With each member's key as JSON.
    Object(Vec<String>, Vec<Node>),
}

#[derive(Debug)]
pub(super) struct Each {
    pub(super) source: Source,
    pub(super) filter: Option<Node>,
    /// What to take of each match, if not the match itself.
    pub(super) body: Option<Node>,
    pub(super) take: Take,
    pub(super) ends_path_if_none: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Take {
    First,
    All,
    Count,
}

/// What the current value is for a child node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binding {
    Inherited,
    /// One other value.
    Once,
    /// Each of many values.
    Looped,
}

impl Node {
    pub(super) fn new(kind: NodeKind, span: Span) -> Self {
        Self { kind, span }
    }

    /// Moves the node out, leaving a stand-in for the caller to overwrite.
    pub(super) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(NodeKind::Current, self.span))
    }

    pub(super) fn for_each_child(&mut self, visit: &mut dyn FnMut(&mut Node, Binding)) {
        let mut inherit = |nodes: &mut [Node]| {
            nodes
                .iter_mut()
                .for_each(|node| visit(node, Binding::Inherited))
        };
        match &mut self.kind {
            NodeKind::Constant(_) | NodeKind::Json(_) | NodeKind::Load(_) => {}
            NodeKind::Current | NodeKind::Root | NodeKind::Lines => {}
            NodeKind::Judge(_, child)
            | NodeKind::Boolean(child)
            | NodeKind::Not(child)
            | NodeKind::Test { subject: child, .. }
            | NodeKind::Matches(child, _)
            | NodeKind::Once(_, child) => visit(child, Binding::Inherited),
            NodeKind::And(all)
            | NodeKind::Or(all)
            | NodeKind::Coalesce(all)
            | NodeKind::Call(_, all) => inherit(all),
            NodeKind::If(all) => inherit(&mut all[..]),
            NodeKind::Compare(_, all) => inherit(&mut all[..]),
            NodeKind::Arithmetic(first, rest) => {
                visit(first, Binding::Inherited);
                rest.iter_mut()
                    .for_each(|(_, node)| visit(node, Binding::Inherited));
            }
            NodeKind::Fold { items, each, .. } => {
                visit(items, Binding::Inherited);
                visit(each, Binding::Looped);
            }
            NodeKind::Chain(head, steps) => {
                visit(head, Binding::Inherited);
                steps.iter_mut().for_each(|step| step.for_each_child(visit));
            }
        }
    }

    /// Applies `rewrite` to every node, children first.
    pub(super) fn rewrite(&mut self, rewrite: &mut dyn FnMut(&mut Node)) {
        self.for_each_child(&mut |child, _| child.rewrite(rewrite));
        rewrite(self);
    }

    /// Whether this is a truth that only the budget can fail, so that skipping it hides no error.
    pub(super) fn is_infallible(&self) -> bool {
        match &self.kind {
            NodeKind::And(all) | NodeKind::Or(all) => all.iter().all(Self::is_infallible),
            NodeKind::Not(inner) => inner.is_infallible(),
            NodeKind::Test { subject, .. } => match &subject.kind {
                NodeKind::Chain(head, steps) => {
                    matches!(head.kind, NodeKind::Current | NodeKind::Root)
                        && steps
                            .iter()
                            .all(|step| matches!(step.kind, StepKind::Key(_) | StepKind::Length))
                }
                kind => matches!(kind, NodeKind::Current),
            },
            _ => false,
        }
    }
}

impl Step {
    fn for_each_child(&mut self, visit: &mut dyn FnMut(&mut Node, Binding)) {
        match &mut self.kind {
            StepKind::Wildcard {
                rest: Some(rest), ..
            } => visit(rest, Binding::Looped),
            StepKind::Each(each) => each
                .filter
                .iter_mut()
                .chain(&mut each.body)
                .for_each(|node| visit(node, Binding::Looped)),
            StepKind::Apply(node) => visit(node, Binding::Once),
            StepKind::Array(members) | StepKind::Object(_, members) => {
                members
                    .iter_mut()
                    .for_each(|node| visit(node, Binding::Once));
            }
            _ => {}
        }
    }

    pub(super) fn as_key(&self) -> Option<&str> {
        match &self.kind {
            StepKind::Key(key) => Some(key),
            _ => None,
        }
    }
}
