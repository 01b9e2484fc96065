//! From text to tree: lexes, parses and resolves.

use super::ast::{Expr, Span};
use super::errors::{syntax_error, too_long};
use super::selector::{self, Comma};
use super::{habits, lexer, parser, resolve};
use crate::error::{Errors, Result};
use crate::options::{Dialect, Options};
use crate::part::Part;

/// Parses an expression in the dialect of `options`.
pub(crate) fn parse(source: &str, options: &Options) -> Result<Expr> {
    parse_part(source, None, options)
}

/// As [`parse`], for an expression that may be a part of a rule.
pub(crate) fn parse_part(source: &str, part: Option<Part>, options: &Options) -> Result<Expr> {
    let parse_strictly = || {
        let mut expr = unresolved(source, part, options)?;
        let mut errors = Errors::default();
        resolve::resolve(&mut expr, source, &mut errors);
        errors.into_result().map(|()| expr)
    };
    parse_strictly().map_err(|error| error.in_source(source.as_bytes()))
}

/// Adds to `errors` what is wrong, and gives the tree unless the text is too malformed to have one.
/// A tree with errors is good only for finding more of them.
pub(crate) fn parse_leniently(
    source: &str,
    part: Option<Part>,
    options: &Options,
    errors: &mut Errors,
) -> Option<Expr> {
    match unresolved(source, part, options) {
        Ok(mut expr) => {
            resolve::resolve(&mut expr, source, errors);
            Some(expr)
        }
        Err(error) => {
            errors.push(error);
            None
        }
    }
}

fn unresolved(source: &str, part: Option<Part>, options: &Options) -> Result<Expr> {
    // Spans are kept in 32 bits.
    let most = options.limits.expression_bytes.min(u32::MAX as usize);
    if source.len() > most {
        return Err(too_long(most));
    }
    if options.dialect == Dialect::Argo {
        return selector::parse(source, Comma::in_part(part));
    }
    if source.trim().is_empty() {
        return Err(syntax_error(
            "the expression is empty",
            Span::new(0, source.len()),
        ));
    }
    from_tokens(source, options).map_err(|error| habits::with_advice(error, source, options))
}

fn from_tokens(source: &str, options: &Options) -> Result<Expr> {
    parser::parse(source, &lexer::lex(source, options)?, options)
}

/// As [`parse`] without its error, and so without looking for advice.
pub(super) fn parses(source: &str, options: &Options) -> bool {
    let Ok(mut expr) = from_tokens(source, options) else {
        return false;
    };
    let mut errors = Errors::default();
    resolve::resolve(&mut expr, source, &mut errors);
    errors.into_result().is_ok()
}
