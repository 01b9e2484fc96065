//! Writes the YAML that tools print straight as JSON, several times as fast as by way of a tree.
//!
//! That is block collections, `{}`, `[]`, literal blocks, and plain or quoted scalars, which may be
//! wrapped. Anything else gets `None`, and is left to the parser: comments, anchors, tags, tabs, flow
//! collections and all that is malformed. The parser is the judge, and a test holds this to it.

use std::borrow::Cow;

use super::block_scalars::Cursor;
use super::scalar;
use crate::document::json::string;

/// This recurses, so it leaves deeper documents to the parser.
const DEEPEST: usize = 64;

/// A document as JSON, and where its content starts.
pub(crate) fn block_to_json(text: &str, most_depth: usize) -> Option<(Vec<u8>, usize)> {
    let mut writer = Writer {
        cursor: Cursor::new(text)?,
        json: Vec::with_capacity(text.len()),
        keys: Vec::new(),
        depth_left: most_depth.min(DEEPEST),
    };
    let start = writer.cursor.offset();
    writer.collection()?;
    let has_ended = writer.cursor.column().is_none();
    has_ended.then_some((writer.json, start))
}

/// Each method starts at a node's first character, and ends at the first one of the line after it.
struct Writer<'y> {
    cursor: Cursor<'y>,
    json: Vec<u8>,
    /// Those of the open mappings.
    keys: Vec<Cow<'y, str>>,
    depth_left: usize,
}

impl Writer<'_> {
    fn collection(&mut self) -> Option<()> {
        let column = self.cursor.column()?;
        self.depth_left = self.depth_left.checked_sub(1)?;
        if self.cursor.is_at_dash() {
            self.sequence(column)?;
        } else {
            self.mapping(column)?;
        }
        self.depth_left += 1;
        (self.cursor.column() <= Some(column)).then_some(())
    }

    fn sequence(&mut self, column: usize) -> Option<()> {
        let mut separator = b'[';
        while self.cursor.column() == Some(column) && self.cursor.skip("- ") {
            self.json.push(std::mem::replace(&mut separator, b','));
            if self.cursor.is_at_dash() || self.cursor.clone().key().is_some() {
                self.collection()?;
            } else {
                self.scalar(column)?;
            }
        }
        self.json.push(b']');
        Some(())
    }

    fn mapping(&mut self, column: usize) -> Option<()> {
        let first_key = self.keys.len();
        let mut separator = b'{';
        while self.cursor.column() == Some(column) {
            let key = self.cursor.key()?;
            self.json.push(std::mem::replace(&mut separator, b','));
            string::write_quoted(key.as_bytes(), &mut self.json);
            self.json.push(b':');
            self.keys.push(key);
            self.member_value(column)?;
        }
        self.json.push(b'}');

        let keys = &mut self.keys[first_key..];
        keys.sort_unstable();
        let has_duplicate = keys.windows(2).any(|pair| pair[0] == pair[1]);
        self.keys.truncate(first_key);
        (!has_duplicate).then_some(())
    }

    /// From just past the colon of a key in `column`.
    fn member_value(&mut self, column: usize) -> Option<()> {
        if self.cursor.skip(" ") {
            return self.scalar(column);
        }
        self.cursor.end_line()?;
        let next = self.cursor.column();
        if next > Some(column) || (next == Some(column) && self.cursor.is_at_dash()) {
            return self.collection();
        }
        self.json.extend_from_slice(b"null");
        Some(())
    }

    /// Or an empty collection. `parent` is the column of its key or dash.
    fn scalar(&mut self, parent: usize) -> Option<()> {
        for empty in ["{}", "[]"] {
            if self.cursor.skip(empty) {
                self.depth_left.checked_sub(1)?;
                self.json.extend_from_slice(empty.as_bytes());
                return self.cursor.end_line();
            }
        }
        let text = match self.cursor.peek()? {
            b'|' => self.cursor.literal(parent)?.into(),
            b'"' | b'\'' => {
                let text = self.cursor.quoted(Some(parent))?;
                self.cursor.end_line()?;
                text
            }
            _ => {
                let text = self.cursor.plain(parent)?;
                if let Some(typed) = scalar::resolve(&text).ok()? {
                    self.json.extend_from_slice(typed.as_bytes());
                    return Some(());
                }
                text
            }
        };
        string::write_quoted(text.as_bytes(), &mut self.json);
        Some(())
    }
}
