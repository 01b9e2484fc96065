//! Wildcard patterns: `*` for any text, `?` for one character, and `\` before either for itself.
//!
//! Each run between stars takes its leftmost place and is never revisited, so many stars cost no
//! more than one.

use memchr::memmem;

#[derive(Debug)]
pub(crate) struct Pattern {
    source: Box<str>,
    /// What stands between the stars. There is at least one.
    runs: Vec<Run>,
    cost_per_byte: usize,
}

/// Literal pieces, with one `?` between each two. There is at least one.
#[derive(Debug)]
struct Run(Vec<String>);

impl Pattern {
    pub(crate) fn new(source: &str) -> Self {
        let (mut runs, mut pieces, mut piece) = (Vec::new(), Vec::new(), String::new());
        let mut chars = source.chars();
        while let Some(c) = chars.next() {
            match c {
                '*' | '?' => pieces.push(std::mem::take(&mut piece)),
                '\\' => piece.extend(chars.next()),
                _ => piece.push(c),
            }
            if c == '*' {
                runs.push(Run(std::mem::take(&mut pieces)));
            }
        }
        pieces.push(piece);
        runs.push(Run(pieces));
        let searched = runs.iter().skip(1).rev().skip(1);
        let cost_per_byte = searched
            .filter(|run| run.0.len() > 1)
            .map(Run::weight)
            .max()
            .unwrap_or(1);
        Self {
            source: source.into(),
            runs,
            cost_per_byte,
        }
    }

    pub(crate) fn source(&self) -> &str {
        &self.source
    }

    /// An upper bound on the work of matching a text of `len` bytes.
    pub(crate) fn cost(&self, len: usize) -> usize {
        len.saturating_mul(self.cost_per_byte)
            .saturating_add(self.runs.len())
    }

    pub(crate) fn matches(&self, text: &[u8]) -> bool {
        match &self.runs[..] {
            [first, middle @ .., last] => {
                let inside = first
                    .strip_prefix(text)
                    .and_then(|rest| last.strip_suffix(rest));
                inside
                    .and_then(|inside| {
                        middle
                            .iter()
                            .try_fold(inside, |rest, run| run.skip_past(rest))
                    })
                    .is_some()
            }
            runs => runs
                .iter()
                .all(|run| run.strip_prefix(text).is_some_and(<[u8]>::is_empty)),
        }
    }
}

fn starts_char(byte: &u8) -> bool {
    byte & 0xc0 != 0x80
}

fn without_first_char(text: &[u8]) -> Option<&[u8]> {
    let rest = text.get(1..)?;
    Some(&rest[rest.iter().position(starts_char).unwrap_or(rest.len())..])
}

impl Run {
    fn weight(&self) -> usize {
        self.0.iter().map(|piece| 4 + piece.len() / 8).sum()
    }

    fn strip_prefix<'t>(&self, text: &'t [u8]) -> Option<&'t [u8]> {
        let (first, others) = self.0.split_first()?;
        let rest = text.strip_prefix(first.as_bytes())?;
        others.iter().try_fold(rest, |rest, piece| {
            without_first_char(rest)?.strip_prefix(piece.as_bytes())
        })
    }

    fn strip_suffix<'t>(&self, text: &'t [u8]) -> Option<&'t [u8]> {
        let (last, others) = self.0.split_last()?;
        let rest = text.strip_suffix(last.as_bytes())?;
        others.iter().try_rfold(rest, |rest, piece| {
            rest[..rest.iter().rposition(starts_char)?].strip_suffix(piece.as_bytes())
        })
    }

    /// What follows the run's leftmost match.
    fn skip_past<'t>(&self, mut text: &'t [u8]) -> Option<&'t [u8]> {
        if let [literal] = &self.0[..] {
            return memmem::find(text, literal.as_bytes()).map(|at| &text[at + literal.len()..]);
        }
        loop {
            if let Some(rest) = self.strip_prefix(text) {
                return Some(rest);
            }
            text = without_first_char(text)?;
        }
    }
}
