//! Turns expression text into an AST. Both dialects share the tokens, the parser and the tree.

pub(crate) mod ast;
pub(crate) mod dialect;
#[cfg(feature = "cli")]
mod format;
pub(crate) mod functions;
mod infix;
mod lexer;
pub(crate) mod literals;
pub(crate) mod modifiers;
#[cfg(feature = "cli")]
mod outline;
mod parser;
mod resolve;
#[cfg(test)]
mod tests;
mod token;
pub(crate) mod types;

use crate::error::{Error, ErrorKind, Result};
use crate::options::Options;
use ast::{Expr, Span};
pub(crate) use lexer::is_key_char;
pub(crate) use modifiers::modifier_names;
#[cfg(feature = "cli")]
pub(crate) use {
    format::format,
    lexer::{is_unfinished, tokens},
    outline::outline,
    token::Token,
};

/// Parses an expression in the dialect of `options`.
pub(crate) fn parse(source: &str, options: &Options) -> Result<Expr> {
    let parse = || {
        let most = options.limits.expression_bytes.min(u32::MAX as usize);
        if source.len() > most {
            return Err(too_long(most));
        }
        if source.trim().is_empty() {
            return Err(syntax_error(
                "the expression is empty",
                Span::new(0, source.len()),
            ));
        }
        let tokens = lexer::lex(source, options)?;
        let mut expr = parser::parse(source, &tokens, options)?;
        resolve::resolve(&mut expr, source)?;
        Ok(expr)
    };
    parse().map_err(|error| error.in_source(source.as_bytes()))
}

fn syntax_error(message: impl Into<String>, span: Span) -> Error {
    Error::new(ErrorKind::Syntax, message).at(span)
}

pub(crate) fn too_deep(most: usize, span: Span) -> Error {
    let message =
        format!("the expression is nested more than {most} deep (limit `expression_depth`)");
    Error::new(ErrorKind::Limit, message).at(span)
}

pub(crate) fn too_long(most: usize) -> Error {
    Error::new(
        ErrorKind::Limit,
        format!("the expression is longer than {most} bytes (limit `expression_bytes`)"),
    )
}
