//! Finds the items of a List in JSON, while its text is still arriving.

use super::json_framing::{JsonFramer, JsonStart};
use super::list::{Head, Item, Items, NextItem};
use super::pause::InputState;
use crate::document::json::{Document, Key, Landmarks, Scanner, skip_space};
use crate::options::Limits;

pub(super) struct JsonItems {
    /// How much of the text before the next item has been passed.
    passed_len: usize,
    needs_comma: bool,
    framer: JsonFramer,
}

impl JsonItems {
    pub(super) fn head(text: &[u8], limits: &Limits) -> Option<Head> {
        let keys = [Key::new("items")];
        let [items] = Scanner::new().members(text, &keys, &mut Landmarks::default());
        let after_bracket = items.strip_prefix(b"[")?;
        let head = &text[..text.len() - after_bracket.len()];
        let json = [head, b"]}"].concat();
        Document::parse_with(&json, limits).ok()?;
        Some(Head {
            json,
            stand_in: [head, b"{}"].concat(),
            start: 0,
            items: Items::Json(Self {
                passed_len: head.len(),
                needs_comma: false,
                framer: JsonFramer::new(),
            }),
        })
    }

    pub(super) fn next<'t>(
        &mut self,
        text: &'t [u8],
        input: InputState,
        limits: &Limits,
    ) -> NextItem<'t> {
        loop {
            self.passed_len = skip_space(text, self.passed_len);
            match (text.get(self.passed_len), self.needs_comma) {
                (None, _) => return NextItem::Incomplete,
                (Some(b'{'), false) => break,
                (Some(b','), true) => {
                    self.passed_len += 1;
                    self.needs_comma = false;
                }
                _ => return NextItem::Other,
            }
        }
        // The List and its array are around the item.
        let limits = Limits {
            document_depth: limits.document_depth.saturating_sub(2),
            ..*limits
        };
        match self.framer.next(&text[self.passed_len..], input, &limits) {
            Ok(JsonStart::Value(document)) => {
                let end = self.passed_len + document.json.len();
                self.passed_len = 0;
                self.needs_comma = true;
                NextItem::Item(Item {
                    document,
                    end,
                    left_out: None,
                })
            }
            Ok(JsonStart::Incomplete) => NextItem::Incomplete,
            Ok(JsonStart::YamlMarker) | Err(_) => NextItem::Other,
        }
    }
}
