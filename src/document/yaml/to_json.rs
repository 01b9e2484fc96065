//! Writes YAML as JSON, with a stack of its own in place of recursion.

use super::tree::{Node, NodeContent};
use crate::document::json::string;
use crate::error::Result;

/// What is still to be written.
enum Unwritten<'y> {
    Value(Node<'y>),
    Key(Node<'y>),
    ClosingBracket(u8),
}

impl Node<'_> {
    /// Writes the node as JSON.
    ///
    /// # Errors
    /// At `.inf` or `.nan`, which JSON can't hold.
    pub(crate) fn to_json(self) -> Result<Vec<u8>> {
        let mut json = Vec::new();
        let mut stack = vec![Unwritten::Value(self)];
        while let Some(next) = stack.pop() {
            match next {
                Unwritten::Value(node) => write_value(node, &mut json, &mut stack)?,
                Unwritten::Key(key) => write_key(key, &mut json)?,
                Unwritten::ClosingBracket(bracket) => json.push(bracket),
            }
        }
        Ok(json)
    }
}

/// Writes a scalar, or opens a collection and leaves the rest of it on the stack.
fn write_value<'y>(
    node: Node<'y>,
    json: &mut Vec<u8>,
    stack: &mut Vec<Unwritten<'y>>,
) -> Result<()> {
    separate(json);
    match node.content() {
        NodeContent::Scalar { text, .. } => match node.typed_json()? {
            Some(typed) => json.extend(typed.bytes()),
            None => string::write_quoted(text.as_bytes(), json),
        },
        NodeContent::Sequence(_) => {
            json.push(b'[');
            stack.push(Unwritten::ClosingBracket(b']'));
            stack.extend(node.items().rev().map(Unwritten::Value));
        }
        NodeContent::Mapping(_) => {
            json.push(b'{');
            stack.push(Unwritten::ClosingBracket(b'}'));
            for (key, value) in node.members().rev() {
                stack.push(Unwritten::Value(value));
                stack.push(Unwritten::Key(key));
            }
        }
    }
    Ok(())
}

/// A key that isn't a string is named by its JSON, so `yes` becomes `"true"`.
fn write_key(key: Node<'_>, json: &mut Vec<u8>) -> Result<()> {
    separate(json);
    let typed = key.typed_json()?;
    let name = typed.as_deref().or(key.text()).unwrap_or_default();
    string::write_quoted(name.as_bytes(), json);
    json.push(b':');
    Ok(())
}

/// Writes a comma if a value has just ended.
fn separate(json: &mut Vec<u8>) {
    if !matches!(json.last(), None | Some(b'[' | b'{' | b':')) {
        json.push(b',');
    }
}
