//! Tells JSON from YAML by the first line that isn't blank.

use super::frame::Format;
use super::near_miss;
use super::paste::cause;
use super::pause::InputState;
use super::pending::{CHUNK, PendingText};
use crate::document::json::{self, JsonType};
use crate::error::Result;

/// The search for the first line that isn't blank.
#[derive(Default)]
pub(super) struct FormatDetector {
    /// How much of the pending text is known to be blank.
    blank_len: usize,
}

impl FormatDetector {
    /// The format, once enough has arrived to tell. Blank lines are consumed.
    pub(super) fn format(
        &mut self,
        pending: &mut PendingText,
        input: InputState,
    ) -> Result<Option<Format>> {
        let known = self.blank_len;
        self.blank_len = json::skip_space(pending.bytes(), known);
        if let Some(newline) = memchr::memrchr(b'\n', &pending.bytes()[known..self.blank_len]) {
            pending.consume(known + newline + 1);
            self.blank_len -= known + newline + 1;
        }
        let text = &pending.bytes()[self.blank_len..];
        if text.is_empty() {
            return Ok(None);
        }
        if JsonType::at(text, 0).is_container() {
            return Ok(Some(Format::Json));
        }
        let line = match memchr::memchr(b'\n', text) {
            Some(end) => &text[..end],
            None if input == InputState::Ended || text.len() >= CHUNK => text,
            None => return Ok(None),
        };
        if let Some(error) = near_miss::in_first_line(line) {
            return Err(error);
        }
        if let Some(error) = cause::line_prefix(&String::from_utf8_lossy(line)) {
            return Err(pending.locate(error.at(self.blank_len..self.blank_len + line.len())));
        }
        if starts_with_json_scalar(line) {
            Ok(Some(Format::Json))
        } else {
            Ok(Some(Format::Yaml))
        }
    }
}

/// In YAML a scalar on the first line would be a key, or have a comment after it.
fn starts_with_json_scalar(line: &[u8]) -> bool {
    let Ok(end) = json::check_value(line, 0, 0) else {
        return false;
    };
    let rest = &line[end..];
    rest.first().is_none_or(u8::is_ascii_whitespace)
        && !matches!(rest.trim_ascii_start(), [b':' | b'#', ..])
}
