//! Literals and names in CEL.

use crate::syntax::ast::Literal;
use crate::tools::export::code::Code;

const RESERVED: [&str; 21] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "false",
    "for",
    "function",
    "if",
    "import",
    "in",
    "let",
    "loop",
    "namespace",
    "null",
    "package",
    "return",
    "true",
    "var",
    "void",
    "while",
];

pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !RESERVED.contains(&name)
}

pub(super) fn literal(literal: &Literal) -> Code {
    match literal {
        Literal::String(text) | Literal::Bare(text) => string(text),
        Literal::Null | Literal::Bool(_) | Literal::Number(_) => Code::atom(literal.text()),
    }
}

pub(super) fn string(text: &str) -> Code {
    Code::string(text, |c| match c {
        '\0'..='\u{ffff}' => format!("\\u{:04x}", u32::from(c)),
        _ => format!("\\U{:08x}", u32::from(c)),
    })
}

/// Whether a loop's variable could hide a top-level key of this name.
pub(super) fn is_item(name: &str) -> bool {
    name.strip_prefix("item")
        .is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()))
}
