//! The splitter's part in handing over a List item by item, as [`list`](crate::document::stream::list) describes.

use super::Splitter;
use crate::document::json::Document;
use crate::document::stream::frame::{Event, Format, Frame, Portion};
use crate::document::stream::json_framing::JsonFramer;
use crate::document::stream::list::{NextItem, OpenList};
use crate::document::stream::pause::InputState;
use crate::document::stream::pending::LineCounter;
use crate::document::stream::yaml_framing::YamlFramer;
use crate::error::Result;

/// Whether the pending document comes in portions.
pub(super) enum ListState {
    /// Its start doesn't say so, or not yet.
    Unknown,
    Open(OpenList),
    /// It comes whole.
    Held,
    /// Some items have gone, and the rest comes whole.
    Rest {
        line: usize,
        dropped_len: usize,
    },
}

/// Where handing over items has stopped.
pub(super) enum ItemsEnd {
    VisitorBroke,
    /// The next item is still arriving.
    Waiting,
    /// The pending text is a document, or its start.
    Document,
}

impl Splitter<'_> {
    /// Fails if a document is too long, given that `len` of its bytes are pending.
    pub(super) fn check_size(&self, len: usize) -> Result<()> {
        let dropped_len = match &self.list {
            ListState::Open(list) => list.dropped_len,
            ListState::Rest { dropped_len, .. } => *dropped_len,
            ListState::Unknown | ListState::Held => 0,
        };
        let own_len = len.saturating_sub(self.pending.stand_in_len());
        self.options
            .limits
            .check_document_size(dropped_len + own_len)
    }

    /// What the pending document is of its List, and the line of that if it started earlier.
    pub(super) fn portion(&self) -> (Portion<'static>, Option<usize>) {
        match self.list {
            ListState::Rest { line, .. } => (Portion::Rest, Some(line)),
            ListState::Unknown | ListState::Open(_) | ListState::Held => (Portion::Whole, None),
        }
    }

    /// Says whether the pending document has turned out to start as a List does.
    pub(super) fn open_list(&mut self, format: Format) -> bool {
        let (ListState::Unknown, Some(rules)) = (&self.list, self.options.lists) else {
            return false;
        };
        let Some(list) = OpenList::new(&self.pending, format, rules, &self.options.limits) else {
            return false;
        };
        self.list = ListState::Open(list);
        true
    }

    /// Hands over the items of an open List that have arrived.
    pub(super) fn items(&mut self, format: Format, input: InputState) -> ItemsEnd {
        let (ListState::Open(list), Some(rules)) = (&mut self.list, self.options.lists) else {
            return ItemsEnd::Document;
        };
        if list.dropped_len + self.pending.bytes().len() < list.shortest {
            return ItemsEnd::Document;
        }
        let head = &list.head.json;
        let head_has_type = (rules.has_type)(&Document::known_valid(head));
        loop {
            let text = self.pending.bytes();
            let item = match list.head.items.next(text, input, &self.options.limits) {
                NextItem::Item(item) => item,
                NextItem::Incomplete => return ItemsEnd::Waiting,
                NextItem::Other => break,
            };
            if !(head_has_type || (rules.has_type)(&item.document))
                || self
                    .options
                    .limits
                    .check_document_size(list.dropped_len + item.end)
                    .is_err()
            {
                break;
            }
            let mut lines = LineCounter::new(&self.pending);
            let frame = Frame {
                document: item.document,
                portion: Portion::Item { head },
                line: list.line,
                format,
                may_be_cut_off: false,
                left_out_line: item.left_out.map(|at| lines.line_at(at)),
                is_provisional: false,
            };
            if (self.visit)(Event::Frame(&frame)).is_break() {
                return ItemsEnd::VisitorBroke;
            }
            list.dropped_len += item.end;
            self.pending.consume(item.end);
        }
        self.list = if list.dropped_len == 0 {
            ListState::Held
        } else {
            self.pending.stand_in(&list.head.stand_in);
            ListState::Rest {
                line: list.line,
                dropped_len: list.dropped_len,
            }
        };
        self.json = JsonFramer::new();
        self.yaml = YamlFramer::default();
        ItemsEnd::Document
    }
}
