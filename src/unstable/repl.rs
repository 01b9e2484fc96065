//! What the REPL needs to work on text that may not compile yet.

use std::ops::Range;

use crate::compiler::{Purpose, Unit};
use crate::document::json::Document;
use crate::error::{Error, Result};
use crate::options::{Limits, Options};
use crate::syntax::{self, Token};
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

/// The tokens that are coloured alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenClass {
    /// A string, or unquoted text in a query.
    Text,
    /// Any other literal.
    Constant,
    /// A function or a modifier.
    Builtin,
    /// An infix operator, `!` or `|`.
    Operator,
    /// `#`, a query's brackets, `$` or `@`.
    Selector,
    /// A key or punctuation.
    Plain,
}

/// The tokens of text that is still being typed, in order, as far as they can be read.
pub fn classify_tokens(text: &str, options: &Options) -> Vec<(TokenClass, Range<usize>)> {
    syntax::tokens(text, options)
        .into_iter()
        .map(|(token, span)| (class_of(token), span.into()))
        .collect()
}

fn class_of(token: Token) -> TokenClass {
    match token {
        Token::String | Token::Bare => TokenClass::Text,
        Token::Number | Token::True | Token::False | Token::Null | Token::Json => {
            TokenClass::Constant
        }
        Token::Function | Token::Modifier | Token::Dig => TokenClass::Builtin,
        Token::Infix(_) | Token::Not | Token::Pipe => TokenClass::Operator,
        Token::Hash
        | Token::QueryOpen
        | Token::QueryClose
        | Token::QueryCloseAll
        | Token::Root
        | Token::Current => TokenClass::Selector,
        _ => TokenClass::Plain,
    }
}
