//! Says why pasted YAML is malformed.

use super::cause::{fault_offset, in_line, line_around, surrounding_text};
use super::marks::{self, is_ellipsis, is_false_space, starts_with_ellipsis};
use crate::document::stream::mistakes::{by_start, mistake};
use crate::error::Error;

/// The cause of an `error` in the YAML document `text`, or else the error itself.
pub(crate) fn find(error: Error, text: &str) -> Error {
    let text = text.as_bytes();
    let Some(at) = fault_offset(&error, text) else {
        return error;
    };
    // The parser reads a stray line as the start of a text, and stumbles only in the next one.
    let own = line_around(text, at);
    let before = line_around(text, text[..own.start].trim_ascii_end().len());
    if error.message().contains("tab")
        && let Some(cause) = tab_in_indentation(text, own.start)
    {
        return cause;
    }
    let first = line_around(text, text.len() - text.trim_ascii_start().len());
    [first, before, own]
        .into_iter()
        .find_map(|line| {
            in_line(text, line.clone(), surrounding_text)
                .or_else(|| in_line(text, line, damaged_yaml))
        })
        .unwrap_or(error)
}

/// The parser may point at the end of the line before the tab, so that line and the next are examined.
fn tab_in_indentation(text: &[u8], mut line_start: usize) -> Option<Error> {
    for line in text[line_start..]
        .split_inclusive(|&byte| byte == b'\n')
        .take(2)
    {
        let spaces = line.iter().take_while(|&&byte| byte == b' ').count();
        if line.get(spaces) == Some(&b'\t') {
            let at = line_start + spaces;
            return Some(mistake("tab-indentation").at(at..at + 1));
        }
        line_start += line.len();
    }
    None
}

fn damaged_yaml(line: &str) -> Option<Error> {
    if is_ellipsis(line) || starts_with_ellipsis(line) || line == ".." {
        return Some(mistake("left-out"));
    }
    if line.len() > 1 && line != "---" && line.chars().all(|c| matches!(c, '-' | '–' | '—')) {
        return Some(mistake("dash-line"));
    }
    if let Some(error) = by_start("lineOfYaml", line) {
        return Some(error);
    }
    if marks::starts_with_bullet(line) {
        return Some(mistake("item-bullet"));
    }
    // Within a value they are harmless, but not in the indentation, or after a key or a quote.
    let (at, found) = line.char_indices().find(|&(_, c)| is_false_space(c))?;
    let before = line[..at].trim_start_matches(['-', ' ']).trim_end();
    let is_after_key = before.ends_with(':') && !before.contains(' ');
    (before.is_empty() || is_after_key || before.ends_with('"'))
        .then(|| marks::false_space(found).at(at..at + found.len_utf8()))
}
