//! What the REPL needs to work on text that may not compile yet.

use crate::compiler::{Purpose, Unit};
use crate::document::json::Document;
use crate::error::{Error, Result};
use crate::options::{Limits, Options};
use crate::syntax;
use crate::tools::explain::{Explanation, whole};

/// Whether the text ends inside a bracket or after an operator.
pub fn is_unfinished(text: &str, options: &Options) -> bool {
    syntax::is_unfinished(text, options)
}

/// The error for an expression that is longer than the limit.
pub fn too_long(limits: &Limits) -> Error {
    syntax::too_long(limits.expression_bytes)
}

/// As [`crate::explain::program`], but an error of compiling comes after the steps that lead to it.
///
/// # Errors
/// If the expression is malformed.
pub fn explain_text(text: &str, document: &Document<'_>, options: &Options) -> Result<Explanation> {
    let unit = Unit::new(text, options.dialect, Purpose::Value);
    let expr = unit.parse(options)?;
    Ok(whole::explain(&expr, &unit, document, options))
}
