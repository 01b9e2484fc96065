//! The steps of an explanation, which form a tree.

use std::ops::Range;

use serde::Serialize;

use super::seen::SeenValue;
use crate::syntax::ast::Span;

/// What a [`TraceStep`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TraceKind {
    /// An operand, an argument or a multipath's member.
    Operand,
    /// A step of a path, with the value of the path up to there.
    Path,
    /// One element or member that a query or a function such as `any` looked at, with what the
    /// test gave for it.
    Item,
    /// Says why nothing was found. The span is the part that found nothing.
    Lost,
    /// A remark with no value, such as how many more items there are.
    Note,
}

/// One thing that was seen in an evaluation, and the steps that led to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TraceStep {
    kind: TraceKind,
    span: Range<usize>,
    text: String,
    value: Option<SeenValue>,
    pub(super) steps: Vec<TraceStep>,
}

impl TraceStep {
    pub(super) fn new(kind: TraceKind, span: Span, text: impl Into<String>) -> Self {
        Self {
            kind,
            span: span.into(),
            text: text.into(),
            value: None,
            steps: Vec::new(),
        }
    }

    pub(super) fn with_value(mut self, value: Option<SeenValue>) -> Self {
        self.value = value;
        self
    }

    pub(super) fn first_loss(&self) -> Option<&Self> {
        if self.kind == TraceKind::Lost {
            return Some(self);
        }
        self.steps.iter().find_map(Self::first_loss)
    }

    /// What it is about.
    pub fn kind(&self) -> TraceKind {
        self.kind
    }

    /// The bytes of [`Explanation::expression`](super::Explanation::expression) that it is about.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The step in words, value included, such as `status.failed → 3`.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What that part of the expression gave. `None` for a loss, a note or an error.
    pub fn value(&self) -> Option<&SeenValue> {
        self.value.as_ref()
    }

    /// How that came about.
    pub fn steps(&self) -> &[TraceStep] {
        &self.steps
    }
}
