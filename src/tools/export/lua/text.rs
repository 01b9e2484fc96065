//! Literals and names in Lua.

use std::fmt::Write;

use crate::syntax::ast::Literal;
use crate::tools::export::code::{Code, is_safe_after};

pub(super) fn literal(literal: &Literal) -> Code {
    match literal {
        Literal::Null => super::nil(),
        Literal::String(text) | Literal::Bare(text) => string(text),
        Literal::Bool(_) | Literal::Number(_) => Code::atom(literal.text()),
    }
}

pub(in crate::tools::export) fn string(text: &str) -> Code {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted += "\\n",
            _ if is_safe_after(&quoted, c) => quoted.push(c),
            // Lua 5.1 has only decimal escapes. With three digits, a digit may follow.
            _ => {
                for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                    let _ = write!(quoted, "\\{byte:03}");
                }
            }
        }
    }
    Code::atom(quoted + "\"")
}

pub(super) fn listed(all: &[Code]) -> String {
    let texts: Vec<_> = all.iter().map(|code| code.text.as_str()).collect();
    texts.join(", ")
}

pub(super) fn table(all: &[Code]) -> Code {
    Code::atom(format!("{{ {} }}", listed(all)))
}
