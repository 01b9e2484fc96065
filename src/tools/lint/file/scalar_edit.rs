//! Turns an edit of a scalar's text into an edit of the file, in the scalar's own style.

use crate::document::json::string::quoted;
use crate::document::yaml::{self, Node, Style};
use crate::options::Limits;
use crate::tools::lint::problem::Edit;

pub(super) fn in_file(source: &str, scalar: Node<'_>, edit: &Edit) -> Option<Edit> {
    let replacement = match scalar.style()? {
        Style::SingleQuoted => edit.replacement.replace('\'', "''"),
        Style::DoubleQuoted => {
            let quoted = quoted(&edit.replacement);
            quoted[1..quoted.len() - 1].to_owned()
        }
        Style::Block => edit.replacement.clone(),
        Style::Plain => {
            let old = scalar.text()?;
            let new = [
                old.get(..edit.span.start)?,
                &edit.replacement,
                old.get(edit.span.end..)?,
            ]
            .concat();
            let is_in_flow = source[scalar.span().end..]
                .trim_start()
                .starts_with([',', '}', ']']);
            if !stays_plain(&new.replace('\n', " "), is_in_flow) {
                return Some(Edit {
                    span: scalar.span(),
                    replacement: yaml::scalar(&new).into_owned(),
                });
            }
            edit.replacement.clone()
        }
    };
    if replacement.contains(char::is_control) {
        return None;
    }
    Some(Edit {
        span: scalar.source_span(edit.span()),
        replacement,
    })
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
