//! The text that has been read and not yet handed over.

use std::io::{self, Read};

use crate::error::Error;
use crate::text::line_and_column;

/// The most that one read takes in.
pub(super) const CHUNK: usize = 256 << 10;

pub(super) struct PendingText {
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// How much of the text stands in for some that is gone, and so has no place in the input.
    stand_in_len: usize,
    /// The line and column in the whole input of what follows that.
    line: usize,
    column: usize,
}

impl PendingText {
    pub(super) fn new() -> Self {
        Self {
            buffer: Vec::new(),
            start: 0,
            end: 0,
            stand_in_len: 0,
            line: 1,
            column: 1,
        }
    }

    /// Reads once, and gives the number of bytes that came.
    pub(super) fn read_from(&mut self, reader: &mut dyn Read) -> io::Result<usize> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            self.end -= self.start;
            self.start = 0;
        }
        // Only what is about to be filled is zeroed, so spare capacity takes no memory.
        if self.buffer.len() < self.end + CHUNK {
            self.buffer.resize(self.end + CHUNK, 0);
        }
        let len = reader.read(&mut self.buffer[self.end..self.end + CHUNK])?;
        self.end += len;
        Ok(len)
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The line of what follows the stand-in, if there is one.
    pub(super) fn line(&self) -> usize {
        self.line
    }

    pub(super) fn stand_in_len(&self) -> usize {
        self.stand_in_len
    }

    /// Puts text back in front, in place of some that was consumed.
    pub(super) fn stand_in(&mut self, text: &[u8]) {
        self.buffer.splice(..self.start, text.iter().copied());
        self.end = self.end - self.start + text.len();
        self.start = 0;
        self.stand_in_len = text.len();
    }

    pub(super) fn consume(&mut self, len: usize) {
        let placeless = len.min(self.stand_in_len);
        self.stand_in_len -= placeless;
        let (line, column) = line_and_column(&self.bytes()[placeless..], len - placeless);
        if line == 1 {
            self.column += column - 1;
        } else {
            self.line += line - 1;
            self.column = column;
        }
        self.start += len;
    }

    /// Drops bytes that take up no column.
    pub(super) fn consume_invisible(&mut self, len: usize) {
        self.start += len;
    }

    /// Places an error whose span is in the pending text.
    pub(super) fn locate(&self, mut error: Error) -> Error {
        if let Some(span) = error.span() {
            let placed = |at: usize| at.saturating_sub(self.stand_in_len);
            error = error.at(placed(span.start)..placed(span.end));
        }
        error
            .in_source(&self.bytes()[self.stand_in_len..])
            .starting_at((self.line, self.column))
    }
}

/// Gives the lines of ascending offsets in the pending text, counting each line break once.
pub(super) struct LineCounter<'t> {
    text: &'t [u8],
    offset: usize,
    line: usize,
}

impl<'t> LineCounter<'t> {
    pub(super) fn new(pending: &'t PendingText) -> Self {
        Self {
            text: pending.bytes(),
            offset: pending.stand_in_len,
            line: pending.line,
        }
    }

    pub(super) fn line_at(&mut self, offset: usize) -> usize {
        if let Some(passed) = self.text.get(self.offset..offset) {
            self.line += memchr::memchr_iter(b'\n', passed).count();
            self.offset = offset;
        }
        self.line
    }
}
