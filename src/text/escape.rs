//! Finds what a terminal or a CI runner would act on, and escapes it.
//!
//! Each way of escaping starts from one search, so they agree on what is safe.

use std::borrow::Cow;
use std::net::Ipv6Addr;

/// Whether a terminal would act on `c`, or reorder the line for it, rather than show it.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(
            c,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        )
}

/// The characters that keep `line` from being mere text, in order and with their offsets: the
/// unprintable ones, and one character of each command to a CI runner.
pub(crate) fn hazards(line: &str) -> impl Iterator<Item = (usize, char)> {
    leading_command(line)
        .into_iter()
        .chain(hazards_within(line, is_suspect))
}

/// Whether it is `#`, a control of ASCII, or the first byte of another unprintable character.
fn is_suspect(byte: u8) -> bool {
    (byte < 0x20) | matches!(byte, b'#' | 0x7f | 0xc2 | 0xd8 | 0xe2)
}

/// The hazards that count anywhere in a line, of those whose first byte `is_wanted`.
fn hazards_within(
    text: &str,
    is_wanted: impl Fn(u8) -> bool + Copy,
) -> impl Iterator<Item = (usize, char)> {
    const BLOCK: usize = 64;
    let blocks = text.as_bytes().chunks(BLOCK).enumerate();
    blocks
        // A fold has no early exit, so it is vectorised.
        .filter(move |(_, block)| block.iter().fold(false, |any, &it| any | is_wanted(it)))
        .flat_map(|(index, block)| (index * BLOCK..).zip(block))
        .filter(move |&(_, &byte)| is_wanted(byte))
        .filter_map(|(at, _)| Some((at, text[at..].chars().next()?)))
        .filter(|&(at, c)| is_unprintable(c) || (c == '#' && is_in_log_command(text, at)))
}

/// GitHub's `::error::` counts only at the start of a line, after any white space.
fn leading_command(line: &str) -> Option<(usize, char)> {
    let rest = line.trim_start_matches(|c: char| c.is_whitespace() && !is_unprintable(c));
    let is_command = rest.starts_with("::") && rest.parse::<Ipv6Addr>().is_err();
    is_command.then(|| (line.len() - rest.len(), ':'))
}

/// Whether the `#` at `hash` is the second of `##[`, `##vso[` or `##teamcity[`. GitHub, Azure and
/// TeamCity take those for commands anywhere in a line.
fn is_in_log_command(line: &str, hash: usize) -> bool {
    let is_next = |name: &str| {
        let next = line.get(hash + 1..hash + 1 + name.len());
        next.is_some_and(|next| next.eq_ignore_ascii_case(name))
    };
    line[..hash].ends_with('#') && ["[", "vso[", "teamcity["].into_iter().any(is_next)
}

/// `text` with each of `hazards` as `spell` has it.
pub(crate) fn respelt(
    text: &str,
    hazards: impl Iterator<Item = (usize, char)>,
    spell: impl Fn(char) -> String,
) -> Cow<'_, str> {
    let mut changed = String::new();
    let mut copied = 0;
    for (at, c) in hazards {
        changed.extend([&text[copied..at], &spell(c)]);
        copied = at + c.len_utf8();
    }
    if copied == 0 {
        return Cow::Borrowed(text);
    }
    Cow::Owned(changed + &text[copied..])
}

fn backslash_escape(c: char) -> String {
    if c.is_ascii_graphic() {
        format!("\\{c}")
    } else {
        c.escape_default().to_string()
    }
}

/// `c`, which is not past U+FFFF, as JSON and YAML escape it.
pub(crate) fn unicode_escape(c: char) -> String {
    format!("\\u{:04x}", u32::from(c))
}

/// Escapes control characters, line breaks included, and the commands that CI runners look for, so
/// that text stays text on a terminal and in a log.
///
/// Give it the whole line, as two harmless parts can join to a command. A second call changes nothing.
pub fn printable(text: &str) -> Cow<'_, str> {
    respelt(text, hazards(text), backslash_escape)
}

/// As [`printable`], for a line whose pieces must stay apart, to be coloured or underlined.
///
/// ```
/// assert_eq!(jobcond::text::printable_pieces(&["#", "#[error]"]), ["#", r"\#[error]"]);
/// ```
pub fn printable_pieces(pieces: &[&str]) -> Vec<String> {
    let line = pieces.concat();
    let mut hazards = hazards(&line).peekable();
    let mut start = 0;
    let mut shown = Vec::new();
    for piece in pieces {
        let end = start + piece.len();
        let own = std::iter::from_fn(|| hazards.next_if(|&(at, _)| at < end));
        let own = own.map(|(at, c)| (at - start, c));
        shown.push(respelt(piece, own, backslash_escape).into_owned());
        start = end;
    }
    shown
}

/// The same JSON value, with `\u` escapes for what a terminal or a CI runner would act on.
pub fn printable_json(json: &str) -> Cow<'_, str> {
    // Line breaks and tabs stand only between tokens. A lone carriage return would overwrite the line.
    let is_wanted = |byte| is_suspect(byte) & (byte != b'\n') & (byte != b'\t');
    let hazards =
        hazards_within(json, is_wanted).filter(|&(at, _)| !json[at..].starts_with("\r\n"));
    respelt(json, hazards, |c| match c {
        '\r' => " ".to_owned(),
        _ => unicode_escape(c),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_and_commands_are_escaped() {
        for (text, shown) in [
            ("a\u{1b}[31m\n\u{9b}é", r"a\u{1b}[31m\n\u{9b}é"),
            ("###[a] ##VSO[b] ## [c]", r"##\#[a] #\#VSO[b] ## [c]"),
            (" ::error::a", r" \::error::a"),
            ("\t::error::a", r"\t::error::a"),
            ("a ::b::", "a ::b::"),
            ("::1", "::1"),
        ] {
            assert_eq!(printable(text), shown);
            assert_eq!(printable(shown), shown);
        }
    }

    #[test]
    fn the_search_by_bytes_finds_every_unprintable_character() {
        for c in ('\0'..='\u{ffff}').filter(|&c| is_unprintable(c)) {
            let line = format!("{}{c}", "a".repeat(63));
            assert_eq!(Vec::from_iter(hazards(&line)), [(63, c)]);
        }
    }

    #[test]
    fn a_line_is_escaped_alike_wherever_it_is_cut() {
        let line = " ::a ##[b]\u{202e}##vso[c]";
        for (first, _) in line.char_indices() {
            for (second, _) in line.char_indices().filter(|it| it.0 >= first) {
                let pieces = [&line[..first], &line[first..second], &line[second..]];
                assert_eq!(printable_pieces(&pieces).concat(), printable(line));
            }
        }
    }
}
