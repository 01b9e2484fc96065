//! Writes an object as one line of JSON.
//!
//! serde would take as long over a verdict's line as the verdict does: it looks at each byte of each
//! key and text for an escape.

use std::fmt::Write;

use jiff::Timestamp;
use jiff::fmt::temporal::DateTimePrinter;
use jobcond::unstable::text::needs_escapes;
use serde::Serialize;

/// Room for most lines.
const CAPACITY: usize = 512;

pub(crate) struct JsonLine(String);

impl JsonLine {
    pub(crate) fn new() -> Self {
        Self(String::with_capacity(CAPACITY))
    }

    /// `key` must need no escapes.
    #[inline(always)]
    fn key(&mut self, key: &'static str) {
        self.0.push(if self.0.is_empty() { '{' } else { ',' });
        self.plain(key);
        self.0.push(':');
    }

    #[inline(always)]
    fn plain(&mut self, text: &str) {
        self.0.push('"');
        self.0.push_str(text);
        self.0.push('"');
    }

    pub(crate) fn value(&mut self, key: &'static str, value: &impl Serialize) {
        self.key(key);
        self.0 += &serde_json::to_string(value).expect("what the command prints is JSON");
    }

    #[inline(always)]
    pub(crate) fn text(&mut self, key: &'static str, text: Option<&str>) {
        match text {
            Some(text) if !needs_escapes(text.as_bytes()) => {
                self.key(key);
                self.plain(text);
            }
            _ => self.value(key, &text),
        }
    }

    #[inline(always)]
    pub(crate) fn number(&mut self, key: &'static str, number: Option<u64>) {
        let Some(number) = number else {
            return self.text(key, None);
        };
        self.key(key);
        write!(self.0, "{number}").expect("a string takes any text");
    }

    #[inline(always)]
    pub(crate) fn time(&mut self, key: &'static str, time: Option<Timestamp>) {
        let Some(time) = time else {
            return self.text(key, None);
        };
        self.key(key);
        self.0.push('"');
        DateTimePrinter::new()
            .print_timestamp(&time, &mut self.0)
            .expect("a string takes any text");
        self.0.push('"');
    }

    /// There must be a member.
    pub(crate) fn finish(mut self) -> String {
        self.0.push('}');
        self.0
    }
}
