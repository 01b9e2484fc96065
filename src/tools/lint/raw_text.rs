//! Reads the text of an expression that may not parse.

use std::str::CharIndices;

use crate::syntax::ast::Span;

/// The characters of `source` outside its double-quoted strings, with their offsets. A string leaves its
/// opening quote, and an escape its backslash.
pub(crate) fn outside_strings(source: &str) -> impl Iterator<Item = (usize, char)> {
    let mut chars = source.char_indices();
    std::iter::from_fn(move || {
        let (at, c) = chars.next()?;
        if c == '\\' {
            chars.next();
        } else if c == '"' {
            skip_string(&mut chars);
        }
        Some((at, c))
    })
}

fn skip_string(chars: &mut CharIndices<'_>) {
    while let Some((_, c)) = chars.next() {
        if c == '"' {
            return;
        }
        if c == '\\' {
            chars.next();
        }
    }
}

/// All of `source` but the white space around it.
pub(crate) fn trimmed_span(source: &str) -> Span {
    let start = source.len() - source.trim_start().len();
    Span::new(start, start + source.trim().len())
}

/// Whether it has a `{{ ... }}` as Helm's are written, which no dialect starts so.
#[cfg(feature = "yaml")]
pub(crate) fn is_helm_template(text: &str) -> bool {
    let mut actions = text.split("{{").skip(1);
    actions.any(|rest| rest.starts_with([' ', '-', '.']) && rest.contains("}}"))
}
