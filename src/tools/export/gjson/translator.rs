//! What the translation of a part needs to know of its surroundings.

use crate::error::Result;
use crate::syntax::ast::Span;
use crate::tools::export::budget::Budget;
use crate::tools::export::refusal::refuse;

#[derive(Clone, Copy)]
pub(super) struct Translator<'a> {
    pub(super) budget: &'a Budget,
    /// Whether the current value is the document. gjson has no way back to it from anywhere else.
    at_root: bool,
}

impl<'a> Translator<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Self {
            budget,
            at_root: true,
        }
    }

    /// For a part whose current value is somewhere inside the document.
    pub(super) fn inside(self) -> Self {
        Self {
            at_root: false,
            ..self
        }
    }

    /// Refuses the part at `span`, which reads from the document's root, anywhere but there.
    pub(super) fn require_root(self, span: Span) -> Result<()> {
        if self.at_root {
            return Ok(());
        }
        Err(refuse(
            "gjson can't look back at the document from inside it",
            span,
        ))
    }
}
