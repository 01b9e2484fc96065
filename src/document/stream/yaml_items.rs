//! Finds the items of a List in YAML by their dashes, while its text is still arriving.
//!
//! A line that only looks like the start of an item, as in a quoted scalar, leaves the text before it
//! malformed. That is then read with the whole List.

use super::list::{Head, Item, Items, NextItem};
use super::yaml_framing::{ConvertedYaml, LineFinder, convert, is_content};
use crate::document::json::{Document, Scanner};
use crate::options::Limits;

const ITEMS_LINES: [&[u8]; 2] = [b"items:\n", b"items:\r\n"];

pub(super) struct YamlItems {
    /// The spaces before each item's dash.
    indentation: usize,
    /// Where the next item starts.
    start: usize,
    lines: LineFinder,
    /// The last item, in an array.
    json: Vec<u8>,
}

impl YamlItems {
    pub(super) fn head(text: &[u8], limits: &Limits) -> Option<Head> {
        let mut len = 0;
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            len += line.len();
            if ITEMS_LINES.contains(&line) {
                break;
            }
            // A directive would hold for the items too, and a later marker ends the document.
            let is_marker = line.starts_with(b"---") || line.starts_with(b"...");
            if line.starts_with(b"%") || (is_marker && len > line.len()) {
                return None;
            }
        }
        let (head, items) = text.split_at(len);
        let indentation = dash_indentation(items)?;
        let converted = one_document(head, limits).filter(|head| head.left_out.is_none())?;
        if !converted.json.ends_with(br#""items":null}"#) {
            return None;
        }
        Some(Head {
            json: converted.json,
            stand_in: [head, &items[..indentation], b"- {}\n"].concat(),
            start: converted.start,
            items: Items::Yaml(Self {
                indentation,
                start: len,
                lines: LineFinder::starting_at(len),
                json: Vec::new(),
            }),
        })
    }

    /// An item is whole once the next one starts. So the last is always read with the List.
    pub(super) fn next(&mut self, text: &[u8], limits: &Limits) -> NextItem<'_> {
        while let Some(range) = self.lines.next(text) {
            let line_start = range.start;
            let line = &text[range];
            let is_inside = line
                .iter()
                .take(self.indentation + 1)
                .all(|&byte| byte == b' ');
            if is_inside || line_start == self.start || !is_content(line) {
                continue;
            }
            if dash_indentation(line) != Some(self.indentation) {
                return NextItem::Other;
            }
            return self
                .take_item(&text[..line_start], limits)
                .map_or(NextItem::Other, NextItem::Item);
        }
        NextItem::Incomplete
    }

    /// The item that `text` ends in.
    fn take_item(&mut self, text: &[u8], limits: &Limits) -> Option<Item<'_>> {
        let start = std::mem::take(&mut self.start);
        self.lines = LineFinder::default();
        // The List is around the sequence.
        let limits = Limits {
            document_depth: limits.document_depth.saturating_sub(1),
            ..*limits
        };
        // A later item may have an alias to an anchor.
        let converted = one_document(&text[start..], &limits).filter(|item| !item.has_anchors)?;
        self.json = converted.json;
        let item = self.json.strip_prefix(b"[")?.strip_suffix(b"]")?;
        // Lines that end in a lone CR may have held more.
        if Scanner::new().value_end(item, 0) != item.len() {
            return None;
        }
        Some(Item {
            document: Document::known_valid(item),
            end: text.len(),
            left_out: converted.left_out.map(|at| start + at),
        })
    }
}

/// The spaces before the dash that `text` starts with, if it does.
fn dash_indentation(text: &[u8]) -> Option<usize> {
    let spaces = text.iter().take_while(|&&byte| byte == b' ').count();
    text[spaces..].starts_with(b"- ").then_some(spaces)
}

fn one_document(text: &[u8], limits: &Limits) -> Option<ConvertedYaml> {
    let mut documents = convert(simdutf8::basic::from_utf8(text).ok()?, limits);
    let first = documents.next()?.ok()?;
    documents.next().is_none().then_some(first)
}
