//! Turns expression text into an AST. The dialects share the tokens, the parser and the tree.

pub(crate) mod ast;
pub mod catalogue;
pub(crate) mod dialect;
mod errors;
mod format;
pub(crate) mod functions;
mod infix;
mod lexer;
pub(crate) mod literals;
pub(crate) mod modifiers;
mod outline;
mod parse;
mod parser;
mod resolve;
#[cfg(test)]
mod tests;
mod token;
pub(crate) mod types;

pub(crate) use errors::{too_deep, too_long};
pub use format::format;
pub(crate) use lexer::{is_key_char, is_unfinished, tokens};
pub(crate) use outline::outline;
pub(crate) use parse::{parse, parse_leniently};
pub(crate) use token::Token;
