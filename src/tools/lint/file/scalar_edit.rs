//! Turns an edit of a scalar's text into an edit of the file, in the scalar's own style.

use crate::document::json::string::quoted;
use crate::document::yaml::{self, Node, Style};
use crate::options::Limits;
use crate::text::printable_json;
use crate::tools::lint::problem::Edit;

pub(super) fn in_file(source: &str, scalar: Node<'_>, edit: &Edit) -> Option<Edit> {
    if scalar.style()? == Style::Plain {
        let old = scalar.text()?;
        let new = [
            old.get(..edit.span.start)?,
            &edit.replacement,
            old.get(edit.span.end..)?,
        ]
        .concat();
        if !stays_plain(&new.replace('\n', " "), is_in_flow(source, scalar)) {
            return Some(Edit {
                span: scalar.span(),
                replacement: yaml::scalar(&new).into_owned(),
            });
        }
    }
    let replacement = escaped(scalar, &edit.replacement);
    if replacement.contains(char::is_control) {
        return None;
    }
    let in_place = Edit {
        span: scalar.source_span(edit.span()),
        replacement,
    };
    let text = scalar.text()?;
    if scalar.style()? == Style::Block && text.ends_with('\n') && edit.span.end == text.len() {
        return without_last_line_break(source, scalar, in_place);
    }
    Some(in_place)
}

/// Widens an edit in a block, to make `|-` of its `|`.
fn without_last_line_break(source: &str, block: Node<'_>, edit: Edit) -> Option<Edit> {
    let before = source[..block.span().start].trim_end();
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let header = before[line_start..].split(" #").next()?;
    let start = line_start + header.rfind(['|', '>'])? + 1;
    let (indicators, rest) =
        source[start..edit.span.start].split_at(line_start + header.len() - start);
    Some(Edit {
        span: start..edit.span.end,
        replacement: format!("-{}{rest}{}", indicators.replace('+', ""), edit.replacement),
    })
}

/// `text`, as it is written between the scalar's quotes.
pub(super) fn escaped(scalar: Node<'_>, text: &str) -> String {
    match scalar.style() {
        Some(Style::SingleQuoted) => text.replace('\'', "''"),
        Some(Style::DoubleQuoted) => {
            let quoted = printable_json(&quoted(text)).into_owned();
            quoted[1..quoted.len() - 1].to_owned()
        }
        Some(Style::Plain | Style::Block) | None => text.to_owned(),
    }
}

/// Only within brackets can a comma or a closing one come next, comments aside.
fn is_in_flow(source: &str, plain_scalar: Node<'_>) -> bool {
    let mut lines = source[plain_scalar.span().end..]
        .split('\n')
        .map(str::trim_start);
    let next = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
    next.is_some_and(|line| line.starts_with([',', '}', ']']))
}

/// Whether YAML reads `text` back without quotes.
fn stays_plain(text: &str, is_in_flow: bool) -> bool {
    let trial = if is_in_flow {
        format!("{{key: {text}}}")
    } else {
        format!("key: {text}")
    };
    let Some(Ok(tree)) = yaml::documents(&trial, &Limits::default()).next() else {
        return false;
    };
    tree.root().get("key").and_then(Node::text) == Some(text)
}
