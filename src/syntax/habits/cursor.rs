//! Steps through text that doesn't parse.

use crate::syntax::lexer::is_key_char;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub(super) source: &'a str,
    pub(super) at: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    pub(super) fn take(&mut self, len: usize) -> &'a str {
        let taken = &self.rest()[..len];
        self.at += len;
        taken
    }

    pub(super) fn take_while(&mut self, is_part: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest().len() - self.rest().trim_start_matches(is_part).len())
    }

    pub(super) fn space(&mut self) -> &'a str {
        self.take_while(|c| c.is_ascii_whitespace())
    }

    /// Steps over `text` if it is next.
    pub(super) fn skip(&mut self, text: &str) -> bool {
        self.one_of(&[text]).is_some()
    }

    /// Takes the first of `texts` that is next.
    pub(super) fn one_of(&mut self, texts: &[&str]) -> Option<&'a str> {
        let next = texts.iter().find(|it| self.rest().starts_with(**it))?;
        Some(self.take(next.len()))
    }

    /// Takes a key as it is written, with its escapes and wildcards. It may be empty.
    pub(super) fn word(&mut self) -> &'a str {
        let len = self.len_until(0, |c| !is_key_char(c) && !matches!(c, '*' | '?'));
        self.take(len.unwrap_or(self.rest().len()))
    }

    /// Takes a string with its quotes, if a whole one is next.
    pub(super) fn string(&mut self) -> Option<&'a str> {
        let quote = self.rest().chars().next().filter(|c| "\"'".contains(*c))?;
        Some(self.take(self.len_until(1, |c| c == quote)? + 1))
    }

    /// The distance to the first character past `skipped` bytes that `ends` and has no backslash.
    fn len_until(&self, skipped: usize, ends: impl Fn(char) -> bool) -> Option<usize> {
        let mut chars = self.rest().char_indices().skip(skipped);
        loop {
            match chars.next()? {
                (_, '\\') => drop(chars.next()),
                (at, c) if ends(c) => return Some(at),
                _ => {}
            }
        }
    }
}
