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
    /// Says why the whole doesn't hold. The span is the part to blame: an operand that was false,
    /// one that held under a `!`, or a step that found nothing.
    Lost,
    /// A remark with no value, such as how many more items there are, or why a part that is not to
    /// blame found nothing.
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

    pub(super) fn place(&self) -> Span {
        Span::new(self.span.start, self.span.end)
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

    /// What that part of the expression gave. `None` for a note, an error, or a loss that says why
    /// nothing was found.
    pub fn value(&self) -> Option<&SeenValue> {
        self.value.as_ref()
    }

    /// How that came about.
    pub fn steps(&self) -> &[TraceStep] {
        &self.steps
    }
}

/// The losses among `steps`, at any depth and in order.
pub(super) fn losses(steps: &[TraceStep]) -> impl Iterator<Item = &TraceStep> {
    let mut pending: Vec<_> = steps.iter().rev().collect();
    let all = std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(next.steps.iter().rev());
        Some(next)
    });
    all.filter(|step| step.kind == TraceKind::Lost)
}

pub(super) fn has_loss(steps: &[TraceStep]) -> bool {
    losses(steps).next().is_some()
}

/// Makes notes of the losses among `steps`, which have turned out harmless.
pub(super) fn acquit(steps: &mut Vec<TraceStep>) {
    // A test's loss only repeats the step that it is under.
    steps.retain(|step| step.kind != TraceKind::Lost || step.value.is_none());
    for step in steps {
        if step.kind == TraceKind::Lost {
            step.kind = TraceKind::Note;
        }
        acquit(&mut step.steps);
    }
}
