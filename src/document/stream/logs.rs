//! Passes over the logs that `kubectl cluster-info dump` writes between its Lists.
//!
//! ```text
//! ==== START logs for container main of pod lab/train ====
//! any bytes at all==== END logs for container main of pod lab/train ====
//! ```
//!
//! kubectl escapes nothing, and adds no line break before the end marker. A log may quote markers,
//! or hold a whole dump, so only those of its own container count.

use memchr::memmem;

use super::mistakes::mistake;
use super::pause::InputState;
use super::pending::PendingText;
use crate::error::{Error, Result};

const START: &[u8] = b"==== START logs for container ";
const END: &[u8] = b"==== END logs for container ";
/// Both have this.
const MIDDLE: &[u8] = b" logs for container ";
const CLOSING: &[u8] = b" ====";

/// Older versions of kubectl end a dump with this.
const LAST_LINE: &[u8] = b"Cluster info dumped to standard output";

/// The names of a container, a namespace and a Pod come to less.
const LONGEST_MARKER: usize = 512;

/// How far a second end marker may be from the first, and still show that the log only quoted that.
const LOOKAHEAD: usize = 1 << 20;

pub(super) fn starts_log(text: &[u8]) -> bool {
    text.starts_with(START)
}

pub(super) fn ends_dump(text: &[u8]) -> bool {
    text.starts_with(LAST_LINE)
}

/// Whether more of `text` must come to tell if it does either.
pub(super) fn may_be_marker(text: &[u8]) -> bool {
    START.starts_with(text) || LAST_LINE.starts_with(text)
}

/// Says whether the pending text started with it.
pub(super) fn skip_end_of_dump(pending: &mut PendingText) -> bool {
    let is_there = ends_dump(pending.bytes());
    if is_there {
        pending.consume(LAST_LINE.len());
    }
    is_there
}

/// The search for the end of the log that the pending text starts with.
pub(super) struct LogSkipper {
    /// The line that the log starts in.
    line: usize,
    /// What follows `container ` in its markers. `None` until its first line has arrived.
    name: Option<Vec<u8>>,
    /// How many of its start markers have had no end. At 0, the pending text follows an end marker.
    depth: usize,
    /// How much of the pending text has been searched, in whole lines or up to a marker's length from its end.
    searched_len: usize,
}

/// The marker that a line ends in.
struct Marker {
    /// `None` if it names another container.
    own: Option<Edge>,
    is_indented: bool,
    /// The offset past its line.
    end: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    Start,
    End,
}

impl LogSkipper {
    pub(super) fn new(pending: &PendingText) -> Self {
        Self {
            line: pending.line(),
            name: None,
            depth: 1,
            searched_len: 0,
        }
    }

    /// Consumes what has arrived of the log, and says whether that was all of it.
    pub(super) fn skip(&mut self, pending: &mut PendingText, input: InputState) -> Result<bool> {
        if self.name.is_none() && !self.read_name(pending, input)? {
            return Ok(false);
        }
        while let Some(marker) = self.next_marker(pending.bytes(), input) {
            match (self.depth, marker.own) {
                // An object's text may quote a marker too, but not at the start of a line of YAML.
                (0, Some(Edge::End)) if !marker.is_indented => {}
                (0, _) => return Ok(true),
                (_, Some(Edge::Start)) => self.depth += 1,
                (_, Some(Edge::End)) => self.depth -= 1,
                (_, None) => {}
            }
            pending.consume(marker.end);
            self.searched_len = 0;
        }
        if self.depth == 0 {
            let is_over = matches!(input, InputState::Ended | InputState::Paused);
            return Ok(is_over || self.searched_len > LOOKAHEAD);
        }
        if input == InputState::Ended {
            return Err(self.cut_off());
        }
        pending.consume(std::mem::take(&mut self.searched_len));
        Ok(false)
    }

    /// Consumes the first line, once it is here.
    fn read_name(&mut self, pending: &mut PendingText, input: InputState) -> Result<bool> {
        let text = pending.bytes();
        let head = &text[..text.len().min(LONGEST_MARKER)];
        let Some(newline) = memchr::memchr(b'\n', head) else {
            let may_come = input != InputState::Ended && head.len() < LONGEST_MARKER;
            return if may_come {
                Ok(false)
            } else {
                Err(self.cut_off())
            };
        };
        self.name = Some(text[START.len()..newline].trim_ascii_end().to_vec());
        pending.consume(newline + 1);
        Ok(true)
    }

    fn next_marker(&mut self, text: &[u8], input: InputState) -> Option<Marker> {
        loop {
            let rest = &text[self.searched_len..];
            let len = match memchr::memchr(b'\n', rest) {
                Some(newline) => newline + 1,
                None if input == InputState::Ended && !rest.is_empty() => rest.len(),
                None => {
                    self.searched_len += rest.len().saturating_sub(LONGEST_MARKER);
                    return None;
                }
            };
            self.searched_len += len;
            let line = rest[..len].trim_ascii_end();
            if line.ends_with(CLOSING) && memmem::find(line, MIDDLE).is_some() {
                return Some(Marker {
                    own: self.own_edge(line),
                    is_indented: line.starts_with(b" "),
                    end: self.searched_len,
                });
            }
        }
    }

    fn own_edge(&self, line: &[u8]) -> Option<Edge> {
        let before_name = line.strip_suffix(self.name.as_deref()?)?;
        if before_name.ends_with(END) {
            Some(Edge::End)
        } else {
            (before_name == START).then_some(Edge::Start)
        }
    }

    fn cut_off(&self) -> Error {
        mistake("cut-off-log").map_message(|message| format!("{message} {}", self.line))
    }
}
