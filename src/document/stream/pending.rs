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
    /// The line and column of `start` in the whole input.
    line: usize,
    column: usize,
}

impl PendingText {
    pub(super) fn new() -> Self {
        Self {
            buffer: Vec::new(),
            start: 0,
            end: 0,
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

    pub(super) fn line(&self) -> usize {
        self.line
    }

    pub(super) fn consume(&mut self, len: usize) {
        let (line, column) = line_and_column(self.bytes(), len);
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
    pub(super) fn locate(&self, error: Error) -> Error {
        error
            .in_source(self.bytes())
            .starting_at((self.line, self.column))
    }
}
