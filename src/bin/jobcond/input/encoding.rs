//! UTF-8 and UTF-16, with or without a byte order mark.

use std::io::{self, Read};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::cli) enum Encoding {
    Utf8,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    /// The encoding of text that starts with `bytes`, and the length of its byte order mark.
    pub(in crate::cli) fn detect(bytes: &[u8]) -> (Self, usize) {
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

/// Gives UTF-8 without a byte order mark. UTF-8 input passes through unchecked.
pub(in crate::cli) struct Decoder<R> {
    inner: R,
    encoding: Option<Encoding>,
    /// Read but not yet decoded.
    raw: Vec<u8>,
    decoded: io::Cursor<Vec<u8>>,
}

impl<R: Read> Decoder<R> {
    pub(in crate::cli) fn new(inner: R) -> Self {
        Self {
            inner,
            encoding: None,
            raw: Vec::new(),
            decoded: io::Cursor::default(),
        }
    }

    /// Reads once and decodes what it can. Tells whether the input goes on.
    fn refill(&mut self) -> io::Result<bool> {
        let mut chunk = [0; 16 << 10];
        let len = self.inner.read(&mut chunk)?;
        self.raw.extend_from_slice(&chunk[..len]);
        let encoding = match self.encoding {
            Some(encoding) => encoding,
            None if len > 0 && matches!(self.raw[..], [_] | [0xef, _]) => return Ok(true),
            None => {
                let (encoding, mark) = Encoding::detect(&self.raw);
                self.raw.drain(..mark);
                *self.encoding.insert(encoding)
            }
        };
        let decoded = match encoding {
            Encoding::Utf8 => std::mem::take(&mut self.raw),
            Encoding::Utf16Little => self.decode_utf16(u16::from_le_bytes, len == 0)?,
            Encoding::Utf16Big => self.decode_utf16(u16::from_be_bytes, len == 0)?,
        };
        self.decoded = io::Cursor::new(decoded);
        Ok(len > 0 || !self.decoded.get_ref().is_empty())
    }

    fn decode_utf16(&mut self, unit: fn([u8; 2]) -> u16, at_end: bool) -> io::Result<Vec<u8>> {
        let units = self.raw.as_chunks().0.iter().map(|&pair| unit(pair));
        let text: String = char::decode_utf16(units).map_while(Result::ok).collect();
        self.raw.drain(..2 * text.encode_utf16().count());
        // Up to three bytes may be the start of a character. What came before a fault is given first.
        if text.is_empty() && (self.raw.len() > 3 || (at_end && !self.raw.is_empty())) {
            return Err(io::Error::new(
                io::ErrorKind::InvalidData,
                "its UTF-16 is malformed or cut off",
            ));
        }
        Ok(text.into_bytes())
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let len = self.decoded.read(buffer)?;
            if len > 0 || buffer.is_empty() {
                return Ok(len);
            } else if self.encoding == Some(Encoding::Utf8) {
                return self.inner.read(buffer);
            } else if !self.refill()? {
                return Ok(0);
            }
        }
    }
}
