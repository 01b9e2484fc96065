//! Argo Workflows' conditions: Kubernetes label selectors whose keys are paths.
//!
//! A selector has no nesting and few of the other dialects' tokens, so it has a small parser of its
//! own, which builds the shared tree. It accepts exactly what apimachinery's `labels.Parse` does.

mod hints;
mod names;
mod parser;
mod print;
mod words;

pub(crate) use names::{key_fault, value_fault};
pub(super) use parser::parse;
pub(crate) use print::{print, requirement_text};
pub(super) use words::{is_unfinished, tokens};

use crate::part::Part;

/// What joins the requirements of a selector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comma {
    And,
    Or,
}

impl Comma {
    /// Argo fails a step on any requirement, but succeeds only on all. A selector that is in no
    /// rule is read as one for success.
    pub(crate) fn in_part(part: Option<Part>) -> Self {
        if part == Some(Part::Failure) {
            Self::Or
        } else {
            Self::And
        }
    }
}
