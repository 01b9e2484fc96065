//! Sorts an expression's tokens into the classes that are coloured alike.

use std::ops::Range;

use serde::Serialize;

use crate::kubernetes::rule_file::names::names_used;
use crate::options::{Dialect, Options};
use crate::syntax::{self, Token};

/// The tokens that are coloured alike. It serialises as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TokenClass {
    /// A string, or unquoted text in a query.
    Text,
    /// Any other literal.
    Constant,
    /// A function or a modifier.
    Builtin,
    /// An infix operator, `!` or `|`.
    Operator,
    /// `#`, a query's brackets, `$`, `@` or a rule file's `$name`.
    Selector,
    /// A key or punctuation.
    Plain,
}

/// A token to colour. It serialises with the keys `class` and `span`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Highlight {
    class: TokenClass,
    span: Range<usize>,
}

impl Highlight {
    /// What it is.
    pub fn class(&self) -> TokenClass {
        self.class
    }

    /// Its bytes, of which it has at least one.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }
}

/// The tokens of text that may be half-typed, in order, as far as they can be read.
///
/// ```
/// use jobcond::editor::{TokenClass, highlight};
///
/// let tokens = highlight("failed > 3", &jobcond::Options::new());
/// assert_eq!((tokens[1].class(), tokens[1].span()), (TokenClass::Operator, 7..8));
/// ```
pub fn highlight(text: &str, options: &Options) -> Vec<Highlight> {
    let within_limit = &text[..text.floor_char_boundary(options.limits.expression_bytes)];
    let names = match options.dialect {
        Dialect::Jobcond if within_limit.contains('$') => names_used(within_limit),
        _ => Vec::new(),
    };
    syntax::tokens(within_limit, options)
        .into_iter()
        .filter(|(_, span)| span.start() < span.end())
        .map(|(token, span)| Highlight {
            class: match names.binary_search_by_key(&span.start(), |name| name.start) {
                Ok(_) => TokenClass::Selector,
                Err(_) => class_of(token),
            },
            span: span.into(),
        })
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
