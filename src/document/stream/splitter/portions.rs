//! The splitter's part in handing over a List item by item, as [`list`](crate::document::stream::list) describes.

use super::{Splitter, Stop, go_on};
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
    /// No more items come alone. It started in this line.
    Closed(usize),
}

impl Splitter<'_> {
    /// Fails if a document is too long, given that `len` of its bytes are pending.
    pub(super) fn check_size(&self, len: usize) -> Result<()> {
        let own_len = len.saturating_sub(self.pending.stand_in_len());
        let limits = &self.options.limits;
        limits.check_document_size(self.dropped_len + own_len)
    }

    /// What the pending document is of its List, and the line of that if it started earlier.
    pub(super) fn portion(&self) -> (Portion<'static>, Option<usize>) {
        match self.list {
            ListState::Closed(line) if self.dropped_len > 0 => (Portion::Rest, Some(line)),
            _ => (Portion::Whole, None),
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

    /// Whether the pending text is taken for a List's next item, and not for a document.
    pub(super) fn awaits_items(&self) -> bool {
        let len = self.dropped_len + self.pending.bytes().len();
        matches!(&self.list, ListState::Open(list) if len >= list.shortest)
    }

    /// Hands over the items of an open List that have arrived.
    pub(super) fn items(&mut self, format: Format, input: InputState) -> Result<(), Stop> {
        if !self.awaits_items() {
            return Ok(());
        }
        let (ListState::Open(list), Some(rules)) = (&mut self.list, self.options.lists) else {
            return Ok(());
        };
        let limits = &self.options.limits;
        let head = &list.head.json;
        let head_has_type = (rules.has_type)(&Document::known_valid(head));
        loop {
            let text = self.pending.bytes();
            let item = match list.head.items.next(text, input, limits) {
                NextItem::Item(item) => item,
                NextItem::Incomplete => return Ok(()),
                NextItem::Other => break,
            };
            let fits = limits
                .check_document_size(self.dropped_len + item.end)
                .is_ok();
            if !fits || !(head_has_type || (rules.has_type)(&item.document)) {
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
            go_on((self.visit)(Event::Frame(&frame)))?;
            self.dropped_len += item.end;
            self.pending.consume(item.end);
        }
        if self.dropped_len > 0 {
            self.pending.stand_in(&list.head.stand_in);
        }
        self.list = ListState::Closed(list.line);
        self.json = JsonFramer::new();
        self.yaml = YamlFramer::default();
        Ok(())
    }
}
