//! UTF-8 and UTF-16, with or without a byte order mark.

use std::io::{self, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

const CHUNK: usize = 16 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    /// The encoding of text that starts with `bytes`, and the length of its byte order mark.
    pub(crate) fn detect(bytes: &[u8]) -> (Self, usize) {
        match bytes {
            [0xef, 0xbb, 0xbf, ..] => (Self::Utf8, 3),
            [0xff, 0xfe, ..] => (Self::Utf16Little, 2),
            [0xfe, 0xff, ..] => (Self::Utf16Big, 2),
            // JSON and YAML start with ASCII, which in UTF-16 has a zero byte.
            [1..=0xff, 0, ..] => (Self::Utf16Little, 0),
            [0, 1..=0xff, ..] => (Self::Utf16Big, 0),
            _ => (Self::Utf8, 0),
        }
    }
}

/// Gives UTF-8 without a byte order mark. UTF-8 input passes through unchecked, so that whoever
/// parses it can say where it is malformed.
///
/// encoding_rs_io can't be left to find the encoding: it knows UTF-16 only by a mark, waits for three
/// bytes, and drops those that it has if the reader fails with `WouldBlock`.
pub(crate) struct Decoder<'r> {
    reader: Box<dyn Read + 'r>,
    /// The first bytes, until they tell the encoding and `reader` is made to decode it.
    head: Option<Vec<u8>>,
}

impl<'r> Decoder<'r> {
    pub(crate) fn new(reader: impl Read + 'r) -> Self {
        Self {
            reader: Box::new(reader),
            head: Some(Vec::new()),
        }
    }
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(head) = &mut self.head {
            let has_ended = read_head(&mut self.reader, head)?;
            let head = self.head.take().unwrap_or_default();
            let mut rest = std::mem::replace(&mut self.reader, Box::new(io::empty()));
            if has_ended {
                rest = Box::new(io::empty());
            }
            self.reader = decoding(head, rest)?;
        }
        self.reader.read(buffer)
    }
}

/// Reads three bytes, or two that can only be UTF-8: `{}` on an open pipe is a whole document.
/// Says whether the input ended first.
fn read_head(reader: &mut dyn Read, head: &mut Vec<u8>) -> io::Result<bool> {
    let mut chunk = [0; CHUNK];
    while !matches!(head[..], [_, _, _, ..] | [1..0xef, 1..=0xff]) {
        let len = reader.read(&mut chunk)?;
        if len == 0 {
            return Ok(true);
        }
        head.extend_from_slice(&chunk[..len]);
    }
    Ok(false)
}

fn decoding<'r>(mut head: Vec<u8>, rest: Box<dyn Read + 'r>) -> io::Result<Box<dyn Read + 'r>> {
    let (encoding, mark_len) = Encoding::detect(&head);
    let (utf16, high_byte_first) = match encoding {
        Encoding::Utf8 => {
            head.drain(..mark_len);
            return Ok(Box::new(Cursor::new(head).chain(rest)));
        }
        Encoding::Utf16Little => (encoding_rs::UTF_16LE, false),
        Encoding::Utf16Big => (encoding_rs::UTF_16BE, true),
    };
    let checked = WellFormedUtf16 {
        reader: Cursor::new(head).chain(rest),
        high_byte_first,
        is_mid_unit: false,
        is_mid_pair: false,
        is_malformed: false,
    };
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(Some(utf16))
        .build_with_buffer(checked, vec![0; CHUNK])?;
    Ok(Box::new(decoder))
}

/// Passes UTF-16 on, and fails at a lone surrogate or half a unit, after the text before it. The
/// decoder would quietly put U+FFFD there, which a well-formed file may hold too.
struct WellFormedUtf16<R> {
    reader: R,
    high_byte_first: bool,
    is_mid_unit: bool,
    is_mid_pair: bool,
    is_malformed: bool,
}

impl<R> WellFormedUtf16<R> {
    /// How many of the next bytes come before a fault.
    fn well_formed_len(&mut self, bytes: &[u8]) -> usize {
        for (at, &byte) in bytes.iter().enumerate() {
            let is_high_byte = self.is_mid_unit != self.high_byte_first;
            if is_high_byte {
                if matches!(byte, 0xdc..=0xdf) != self.is_mid_pair {
                    return at;
                }
                self.is_mid_pair = matches!(byte, 0xd8..=0xdb);
            }
            self.is_mid_unit = !self.is_mid_unit;
        }
        bytes.len()
    }
}

impl<R: Read> Read for WellFormedUtf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_malformed {
            let len = self.reader.read(buffer)?;
            let good_len = self.well_formed_len(&buffer[..len]);
            let is_cut_off = len == 0 && (self.is_mid_unit || self.is_mid_pair);
            self.is_malformed = good_len < len || is_cut_off;
            if good_len > 0 || !self.is_malformed {
                return Ok(good_len);
            }
        }
        let message = "its UTF-16 is malformed or cut off";
        Err(io::Error::new(io::ErrorKind::InvalidData, message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives one byte at a time, with a pause before each.
    struct Halting<'a> {
        bytes: &'a [u8],
        has_paused: bool,
    }

    impl Read for Halting<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.has_paused = !self.has_paused;
            if self.has_paused {
                return Err(io::ErrorKind::WouldBlock.into());
            }
            self.bytes.read(&mut buffer[..1])
        }
    }

    /// The text, and whether it ended without a fault.
    fn decode_all(reader: impl Read) -> (String, bool) {
        let mut decoder = Decoder::new(reader);
        let mut decoded = Vec::new();
        loop {
            match decoder.read_to_end(&mut decoded) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                end => return (String::from_utf8(decoded).unwrap(), end.is_ok()),
            }
        }
    }

    fn expect(bytes: &[u8], text: &str, is_whole: bool) {
        let halting = Halting {
            bytes,
            has_paused: false,
        };
        assert_eq!(decode_all(bytes), (text.into(), is_whole), "{bytes:x?}");
        assert_eq!(decode_all(halting), (text.into(), is_whole), "{bytes:x?}");
    }

    fn both_orders(units: &[u16]) -> [Vec<u8>; 2] {
        [
            units.iter().flat_map(|unit| unit.to_le_bytes()).collect(),
            units.iter().flat_map(|unit| unit.to_be_bytes()).collect(),
        ]
    }

    #[test]
    fn pauses_lose_nothing() {
        for text in ["", "1", "{}", "a: 😀\u{fffd}é\n"] {
            for written in [text.to_owned(), format!("\u{feff}{text}")] {
                expect(written.as_bytes(), text, true);
                for bytes in both_orders(&written.encode_utf16().collect::<Vec<_>>()) {
                    expect(&bytes, text, true);
                }
            }
        }
    }

    #[test]
    fn malformed_utf16_fails_after_the_text_before_it() {
        let (a, high, low) = (u16::from(b'a'), 0xd83d, 0xde00);
        for units in [&[a, a, high][..], &[a, a, high, a], &[a, a, low, a]] {
            for bytes in both_orders(units) {
                expect(&bytes, "aa", false);
            }
        }
        for bytes in both_orders(&[a, a, a]) {
            expect(&bytes[..5], "aa", false);
        }
    }

    #[test]
    fn a_short_first_write_is_not_held_back() {
        let open_pipe = Halting {
            bytes: b"",
            has_paused: false,
        };
        let mut decoder = Decoder::new(b"{}".chain(open_pipe));
        assert_eq!(decoder.read(&mut [0; 8]).unwrap(), 2);
    }
}
