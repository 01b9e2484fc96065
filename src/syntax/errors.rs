//! The errors that several stages of reading an expression give.

use super::ast::Span;
use crate::error::{Error, ErrorKind};

pub(super) fn syntax_error(message: impl Into<String>, span: Span) -> Error {
    Error::new(ErrorKind::Syntax, message).at(span)
}

pub(crate) fn too_deep(most: usize, span: Span) -> Error {
    let message =
        format!("the expression is nested more than {most} deep (limit `expression_depth`)");
    Error::new(ErrorKind::Limit, message).at(span)
}

pub(super) fn too_long(most: usize) -> Error {
    let message = format!("the expression is longer than {most} bytes (limit `expression_bytes`)");
    Error::new(ErrorKind::Limit, message)
}
