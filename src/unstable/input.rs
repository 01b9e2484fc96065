//! What the command's input, `check` and `wait` need.

use std::io::Read;
use std::ops::ControlFlow;

use crate::document::json::{self, Document};
use crate::document::stream::frame::Frame;
use crate::document::stream::pause::OnWouldBlock;
use crate::document::stream::splitter;
use crate::error::Result;
use crate::kubernetes::objects::list::LIST_RULES;
use crate::kubernetes::track::{Tracked, Tracker};
use crate::kubernetes::verdict::{Rule, Verdict};
use crate::options::Limits;

pub use crate::document::stream::frame::Portion;
pub use crate::document::stream::near_miss::in_first_line as near_miss;
pub use crate::document::stream::pause::StreamEvent;
pub use crate::document::stream::splitter::EMPTY_INPUT;
pub use crate::kubernetes::objects::list::{ListPage, list_pages};
pub use crate::kubernetes::objects::open::visit_portion;
pub use crate::kubernetes::track::activity::Activity;
pub use crate::kubernetes::track::tracker::{REPLACED, Sighting};

/// How a stream gives a List.
#[derive(Clone, Copy, Debug)]
pub enum Lists {
    /// As one document.
    Whole,
    /// Item by item where it can, for [`visit_portion`].
    InPortions,
}

/// As [`crate::stream::read`], for a reader that fails with `WouldBlock` when its input has paused.
pub fn read_with_pauses(
    reader: &mut dyn Read,
    limits: &Limits,
    lists: Lists,
    visit: &mut dyn FnMut(StreamEvent<'_>) -> ControlFlow<()>,
) -> Result<()> {
    let rules = match lists {
        Lists::Whole => None,
        Lists::InPortions => Some(LIST_RULES),
    };
    splitter::split(reader, limits, OnWouldBlock::Pause, rules, visit)
}

/// How much of its document a frame holds.
pub fn portion<'a>(frame: &Frame<'a>) -> Portion<'a> {
    frame.portion
}

/// Whether it is YAML that was taken as whole because the input paused, and will come again.
pub fn is_provisional(frame: &Frame<'_>) -> bool {
    frame.is_provisional
}

/// Whether the document has `items` and no `kind`. kubectl writes a List's `kind` last.
pub fn is_half_a_list(document: &Document<'_>) -> bool {
    crate::kubernetes::objects::is_half_a_list(document)
}

/// A copy of the bytes of a checked document, as a document again.
pub fn already_checked(json: &[u8]) -> Document<'_> {
    Document::known_valid(json)
}

/// Fails if a document of `len` bytes would pass the limit.
pub fn check_size(len: usize, limits: &Limits) -> Result<()> {
    json::check_size(len, limits)
}

/// The bytes as text, or an error at the first one that isn't UTF-8.
pub fn into_text(bytes: Vec<u8>) -> Result<String> {
    String::from_utf8(bytes)
        .map_err(|error| json::not_utf8(error.utf8_error()).in_source(error.as_bytes()))
}

/// The objects that follow stand in one document, such as a List.
pub fn start_document(tracker: &mut Tracker) {
    tracker.start_document();
}

/// As [`Tracker::observe`], within the document. `judge` isn't asked once there is a final verdict.
pub fn observe_in_document<'d>(
    tracker: &mut Tracker,
    sighting: &Sighting<'_>,
    judge: impl FnOnce() -> Result<(Rule, Verdict<'d>)>,
) -> Result<()> {
    tracker.observe_in_document(sighting, judge)
}

/// How far the object had got when it was last seen.
pub fn activity(tracked: &Tracked) -> &Activity {
    &tracked.activity
}

/// The times that the object stated when it was last seen.
pub fn times(tracked: &Tracked) -> super::Times {
    tracked.times
}
