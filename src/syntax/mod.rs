//! Turns expression text into an AST. The dialects share the tree.

pub(crate) mod ast;
pub mod catalogue;
pub(crate) mod dialect;
mod errors;
mod format;
pub(crate) mod functions;
pub(crate) mod habits;
mod infix;
mod lexer;
pub(crate) mod literals;
pub(crate) mod modifiers;
mod outline;
mod parse;
mod parser;
mod printable;
mod resolve;
pub(crate) mod selector;
#[cfg(test)]
mod tests;
mod token;
pub(crate) mod types;

pub(crate) use errors::too_deep;
pub use format::format;
pub(crate) use format::{as_plain_gjson, print_spaced};
pub use lexer::is_unfinished;
pub(crate) use lexer::{closer_of, fault_in_tokens, is_key_char, tokens};
pub(crate) use outline::outline;
pub(crate) use parse::{parse, parse_leniently, parse_part};
pub(crate) use printable::printable_source;
pub(crate) use token::{Infix, Token};
