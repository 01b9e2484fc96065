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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_what_serde_would_write() {
        let texts = (0..0x100)
            .filter_map(char::from_u32)
            .map(|c| Some(format!("a{c}b")));
        let times =
            ["2026-01-02T03:04:05Z", "2026-01-02T03:04:05.25Z"].map(|time| time.parse().ok());
        let (times, numbers) = ([times[0], times[1], None], [Some(0), Some(u64::MAX), None]);
        for (index, text) in texts.chain([None]).enumerate() {
            let (time, number): (Option<Timestamp>, _) = (times[index % 3], numbers[index % 3]);
            let mut line = JsonLine::new();
            line.text("a", text.as_deref());
            line.time("b", time);
            line.number("c", number);
            let time = time.map(|time| time.to_string());
            let expected = serde_json::json!({"a": text, "b": time, "c": number});
            assert_eq!(line.finish(), expected.to_string());
        }
    }
}
