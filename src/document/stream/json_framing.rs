//! Finds where each value of a JSON stream ends, while its text is still arriving.

use super::pause::InputState;
use super::pending::{CHUNK, PendingText};
use crate::document::json::{self, Document, JsonType, Resumable};
use crate::error::Result;
use crate::options::Limits;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const YAML_MARKER: &[u8] = b"---";

/// Unfinished text is searched for a fault again once it has grown by this factor.
const GROWTH_BETWEEN_CHECKS: usize = 8;
/// Text shorter than this is searched after every read.
const SHORT_TEXT: usize = 64;

/// What a text starts with.
pub(super) enum JsonStart<'t> {
    /// A value, which has been checked.
    Value(Document<'t>),
    /// Nothing, or only part of a value.
    Incomplete,
    /// A `---`: this is YAML whose first document happened to be JSON.
    YamlMarker,
}

/// The search for the end of one value.
pub(super) struct JsonFramer {
    container: Resumable,
    /// How much of the text has been searched for a fault.
    checked_len: usize,
    /// Whether a part of the value has been looked at before.
    has_begun: bool,
}

impl JsonFramer {
    pub(super) fn new() -> Self {
        Self {
            container: Resumable::new(),
            checked_len: 0,
            has_begun: false,
        }
    }

    /// `text` only grows from call to call, until a value is given. An error's span is in it.
    #[inline]
    pub(super) fn next<'t>(
        &mut self,
        text: &'t [u8],
        input: InputState,
        limits: &Limits,
    ) -> Result<JsonStart<'t>> {
        let may_become_marker = input != InputState::Ended
            && (BYTE_ORDER_MARK.starts_with(text) || YAML_MARKER.starts_with(text));
        if text.is_empty() || may_become_marker {
            return Ok(JsonStart::Incomplete);
        }
        if text.starts_with(YAML_MARKER) {
            return Ok(JsonStart::YamlMarker);
        }
        if !self.has_begun
            && let Some(document) = Document::leading(text, limits)
        {
            return Ok(JsonStart::Value(document));
        }
        self.has_begun = true;
        let Some(len) = self.value_len(text, input, limits)? else {
            return Ok(JsonStart::Incomplete);
        };
        *self = Self::new();
        Document::parse_with(&text[..len], limits).map(JsonStart::Value)
    }

    /// The length of the value, once all of it is here. It is yet to be checked.
    fn value_len(
        &mut self,
        text: &[u8],
        input: InputState,
        limits: &Limits,
    ) -> Result<Option<usize>> {
        if JsonType::at(text, 0).is_container()
            && let Some(len) = self.container.end(text)
        {
            return Ok(Some(len));
        }
        if !self.is_check_due(text.len(), input) {
            return Ok(None);
        }
        self.checked_len = text.len();
        by_grammar(text, input, limits)
    }

    /// A bracket that is never closed must not make the stream wait for, or hold, the rest of the
    /// input. Looking again only when the text has grown by a factor keeps that cheap.
    fn is_check_due(&self, len: usize, input: InputState) -> bool {
        match input {
            // Every read of a file ends inside a value, which the next one nearly always completes.
            InputState::Backlogged if len < CHUNK => false,
            InputState::Backlogged | InputState::Flowing => {
                len < SHORT_TEXT || len > self.checked_len.saturating_mul(GROWTH_BETWEEN_CHECKS)
            }
            InputState::Paused => len > self.checked_len,
            InputState::Ended => true,
        }
    }
}

/// Consumes what lies before the next value.
pub(super) fn skip_separators(pending: &mut PendingText) {
    loop {
        pending.consume(json::skip_space(pending.bytes(), 0));
        // Files that were joined with `cat` have a mark each.
        if !pending.bytes().starts_with(BYTE_ORDER_MARK) {
            return;
        }
        pending.consume_invisible(BYTE_ORDER_MARK.len());
    }
}

/// Finds the end of a scalar, or the fault in a container that hasn't closed.
fn by_grammar(text: &[u8], input: InputState, limits: &Limits) -> Result<Option<usize>> {
    let may_go_on = input != InputState::Ended;
    match json::check_value(text, 0, limits.document_depth) {
        Ok(len) if len == text.len() && may_go_on => Ok(None),
        Ok(len)
            if len == text.len() || text[len - 1] == b'"' || text[len].is_ascii_whitespace() =>
        {
            Ok(Some(len))
        }
        // `1x` is one malformed value, not two.
        Ok(len) => Ok(Some(len + 1)),
        Err(error) if may_go_on && error.span().is_some_and(|span| span.start == text.len()) => {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}
