//! The marks of a paste.

use crate::error::{Error, ErrorKind};

/// Whether `text` is only a sign that something was left out.
pub(crate) fn is_ellipsis(text: &str) -> bool {
    let inner = text.trim_matches(|c: char| c.is_whitespace() || "[](){}<>,".contains(c));
    let is_dots = starts_with_ellipsis(inner) && inner.chars().all(|c| matches!(c, '.' | '…'));
    is_dots || matches!(text.trim(), "⋮" | ". . ." | "<snip>")
}

pub(super) fn starts_with_ellipsis(text: &str) -> bool {
    text.starts_with("...") || text.starts_with('…')
}

/// Whether `c` looks like a space, or like nothing, and is text to JSON and YAML.
pub(super) fn is_false_space(c: char) -> bool {
    let is_invisible = matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}');
    is_invisible || (c.is_whitespace() && !c.is_ascii())
}

/// Markdown and word processors put these in the place of an item's dash.
#[cfg(feature = "yaml")]
pub(super) fn starts_with_bullet(text: &str) -> bool {
    ["– ", "— ", "• ", "* "]
        .iter()
        .any(|bullet| text.starts_with(bullet))
}

pub(super) fn false_space(c: char) -> Error {
    let what = match c {
        '\u{a0}' | '\u{202f}' => "a no-break space",
        _ if c.is_whitespace() => "a typographic space",
        _ => "an invisible character",
    };
    let code = u32::from(c);
    let message = format!("this is {what} (U+{code:04X}), which counts as text and not as a space");
    Error::new(ErrorKind::Document, message)
        .with_help("web pages and chats put them in; replace each with a plain space")
}
