//! The errors for a valid condition that a target can't say.

use crate::error::{Error, ErrorKind};
use crate::syntax::ast::Span;

/// `span` is the part that can't be said.
pub(super) fn refuse(reason: impl Into<String>, span: Span) -> Error {
    Error::new(ErrorKind::Untranslatable, reason).at(span)
}

/// `cause` is the limit that the whole result passed.
pub(super) fn too_large(cause: &str) -> Error {
    let message = format!("the translation is too large: {cause}");
    Error::new(ErrorKind::Untranslatable, message)
}
