//! Reads the lines, keys and scalars of the YAML that [`block`](super::block) takes. `None` always
//! means that the parser must decide.

use std::borrow::Cow;

use super::scalar::{needs_escape, resolve};

/// YAML allows a key of 1,024 characters.
const LONGEST_KEY: usize = 1000;

/// A place in a text that ends in a line feed.
#[derive(Clone)]
pub(super) struct Cursor<'y> {
    text: &'y str,
    at: usize,
    line_start: usize,
}

impl<'y> Cursor<'y> {
    /// At the first content, which may follow a `---`.
    pub(super) fn new(text: &'y str) -> Option<Self> {
        // A fold has no early exit, so it is vectorised.
        let has_control = text.bytes().fold(false, |any, byte| {
            any | ((byte < 0x20) & (byte != b'\n')) | (byte == 0x7f)
        });
        let is_odd = |c: char| !c.is_ascii() && needs_escape(c);
        if has_control || !text.ends_with('\n') || (!text.is_ascii() && text.contains(is_odd)) {
            return None;
        }
        let mut cursor = Self {
            text,
            at: 0,
            line_start: 0,
        };
        cursor.skip("---\n");
        cursor.skip_indentation();
        Some(cursor)
    }

    pub(super) fn offset(&self) -> usize {
        self.at
    }

    /// `None` at the end of the text, which thus is left of any column.
    pub(super) fn column(&self) -> Option<usize> {
        (self.at < self.text.len()).then(|| self.at - self.line_start)
    }

    pub(super) fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    pub(super) fn is_at_dash(&self) -> bool {
        self.rest().starts_with(b"- ")
    }

    /// Steps over `expected` if it is here.
    #[inline]
    pub(super) fn skip(&mut self, expected: &str) -> bool {
        let is_here = self.rest().starts_with(expected.as_bytes());
        if is_here {
            self.at += expected.len();
        }
        is_here
    }

    /// From the end of a line to the next content.
    pub(super) fn end_line(&mut self) -> Option<()> {
        self.skip("\n").then(|| self.skip_indentation())
    }

    /// From the start of a line, over empty ones too.
    fn skip_indentation(&mut self) {
        loop {
            self.line_start = self.at;
            self.at += self.rest().iter().take_while(|&&byte| byte == b' ').count();
            if !self.skip("\n") {
                return;
            }
        }
    }

    fn rest(&self) -> &'y [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// Reads a key that is a string, and its colon.
    pub(super) fn key(&mut self) -> Option<Cow<'y, str>> {
        let start = self.at;
        let key = if matches!(self.peek()?, b'"' | b'\'') {
            self.quoted(None)?
        } else {
            let key = self.plain_line().filter(|key| can_start_plain(key))?;
            let is_marker = start == self.line_start && key.starts_with(['-', '.']);
            if is_marker || key == "<<" || !matches!(resolve(key), Ok(None)) {
                return None;
            }
            key.into()
        };
        let has_colon = self.skip(":") && matches!(self.peek()?, b' ' | b'\n');
        (has_colon && self.at - start <= LONGEST_KEY).then_some(key)
    }

    /// Reads plain text, up to the end of the line or the colon of a key.
    fn plain_line(&mut self) -> Option<&'y str> {
        let rest = self.rest();
        let mut len = 0;
        loop {
            len += memchr::memchr3(b'\n', b':', b'#', &rest[len..])?;
            match rest[len..] {
                [b'\n', ..] | [b':', b' ' | b'\n', ..] => break,
                [b'#', ..] if len == 0 || rest[len - 1] == b' ' => return None,
                _ => len += 1,
            }
        }
        let line = &self.text[self.at..self.at + len];
        self.at += len;
        // The marks of a paste are looked for in a tree. No letter or digit is one.
        let may_be_mark = |c: char| !c.is_ascii() && !c.is_alphanumeric();
        let is_odd = line.ends_with(' ') || (!line.is_ascii() && line.contains(may_be_mark));
        (!is_odd).then_some(line)
    }

    /// Reads a plain scalar, with the lines right of the column `parent` that it goes on in.
    pub(super) fn plain(&mut self, parent: usize) -> Option<Cow<'y, str>> {
        let mut text = Cow::from(self.plain_line().filter(|line| can_start_plain(line))?);
        loop {
            let next_line = self.at + 1;
            self.end_line()?;
            if self.column() <= Some(parent) {
                return Some(text);
            }
            if self.line_start != next_line {
                return None;
            }
            text.to_mut().extend([" ", self.plain_line()?]);
        }
    }

    /// Reads a scalar in either kind of quotes. It may go on in lines right of the column `parent`.
    pub(super) fn quoted(&mut self, parent: Option<usize>) -> Option<Cow<'y, str>> {
        let quote = self.peek()?;
        let escape = if quote == b'"' { b'\\' } else { quote };
        self.at += 1;
        let mut text = Cow::from("");
        loop {
            let len = memchr::memchr3(quote, escape, b'\n', self.rest())?;
            let piece = &self.text[self.at..self.at + len];
            text += piece;
            self.at += len;
            match *self.rest() {
                [b'\'', b'\'', ..] => {
                    text.to_mut().push('\'');
                    self.at += 2;
                }
                [b'\\', b'\n', ..] => {
                    self.at += 1;
                    self.wrap(parent?)?;
                }
                [b'\\', ..] => text.to_mut().push(self.escaped()?),
                [b'\n', ..] if piece.ends_with(' ') => return None,
                [b'\n', ..] => {
                    self.wrap(parent?)?;
                    text.to_mut().push(' ');
                }
                _ => {
                    self.at += 1;
                    return Some(text);
                }
            }
        }
    }

    /// From the end of a line to the content of the very next one.
    fn wrap(&mut self, parent: usize) -> Option<()> {
        let next_line = self.at + 1;
        self.end_line()?;
        (self.line_start == next_line && self.column() > Some(parent)).then_some(())
    }

    /// Reads an escape, from its backslash.
    fn escaped(&mut self) -> Option<char> {
        let letter = *self.rest().get(1)?;
        self.at += 2;
        let len = match letter {
            b'"' | b'\\' | b' ' => return Some(char::from(letter)),
            b'n' => return Some('\n'),
            b'r' => return Some('\r'),
            b't' => return Some('\t'),
            b'x' => 2,
            b'u' => 4,
            b'U' => 8,
            _ => return None,
        };
        let mut code = 0;
        for &digit in self.rest().get(..len)? {
            code = code << 4 | char::from(digit).to_digit(16)?;
        }
        self.at += len;
        char::from_u32(code)
    }

    /// Reads a block after `|` or `|-`, whose lines are right of the column `parent`.
    pub(super) fn literal(&mut self, parent: usize) -> Option<String> {
        let is_stripped = self.skip("|-");
        if !is_stripped {
            self.skip("|");
        }
        self.wrap(parent)?;
        let indentation = &self.text[self.line_start..self.at];
        self.at = self.line_start;
        let mut text = String::new();
        for line in self.text[self.at..].split_inclusive('\n') {
            match line.strip_prefix(indentation) {
                Some(content) => text += content,
                None if line.trim_start_matches(' ') == "\n" => text.push('\n'),
                None => break,
            }
            self.at += line.len();
        }
        self.skip_indentation();
        text.truncate(text.trim_end_matches('\n').len());
        if !is_stripped {
            text.push('\n');
        }
        Some(text)
    }
}

/// Whether a plain scalar may start so, rather than with one of YAML's indicators.
fn can_start_plain(text: &str) -> bool {
    match text.as_bytes() {
        [] | [b'-'] | [b'-', b' ', ..] => false,
        [first, ..] => !b" ?:,[]{}#&*!|>'\"%@`".contains(first),
    }
}
