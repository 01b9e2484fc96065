//! Literals and names in Lua.

use crate::syntax::ast::Literal;
use crate::tools::export::code::Code;

pub(super) fn literal(literal: &Literal) -> Code {
    match literal {
        Literal::Null => super::nil(),
        Literal::String(text) | Literal::Bare(text) => string(text),
        Literal::Bool(_) | Literal::Number(_) => Code::atom(literal.text()),
    }
}

pub(in crate::tools::export) fn string(text: &str) -> Code {
    // Lua 5.1 has only decimal escapes. With three digits, a digit may follow.
    Code::string(text, |c| {
        c.to_string()
            .bytes()
            .map(|byte| format!("\\{byte:03}"))
            .collect()
    })
}

pub(super) fn listed(all: &[Code]) -> String {
    let texts: Vec<_> = all.iter().map(|code| code.text.as_str()).collect();
    texts.join(", ")
}

pub(super) fn table(all: &[Code]) -> Code {
    Code::atom(format!("{{ {} }}", listed(all)))
}
