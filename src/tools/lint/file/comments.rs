//! The comments that turn rules off: `# jobcond: allow(NAME, ...)` and `# jobcond: allow-file(NAME, ...)`.

use std::ops::Range;

/// How far a comment is looked for, which keeps a file of one long line cheap.
const REACH: usize = 4096;

/// The rule names that a line's comment gives after `verb`.
fn names<'t>(line: &'t str, verb: &str) -> impl Iterator<Item = &'t str> + use<'t> {
    let comment = line
        .split_once("jobcond:")
        .filter(|(before, _)| before.trim_end().ends_with('#'));
    let list = comment.and_then(|(_, rest)| {
        rest.trim_start()
            .strip_prefix(verb)?
            .strip_prefix('(')?
            .split_once(')')
    });
    list.into_iter()
        .flat_map(|(list, _)| list.split(','))
        .map(str::trim)
}

pub(super) fn allowed_in_file(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| names(line, "allow-file"))
}

/// Whether a comment turns `rule` off for the member at `span`: one on its first or last line, or
/// among the comment lines right above it.
pub(super) fn allows(text: &str, span: Range<usize>, rule: &str) -> bool {
    let line_from = |at: usize| {
        text[at..text.floor_char_boundary(at + REACH)]
            .lines()
            .next()
            .unwrap_or_default()
    };
    let above = text[text.ceil_char_boundary(span.start.saturating_sub(REACH))..span.start]
        .rsplit('\n')
        .skip(1);
    // A block scalar ends with its line break, and an alias's value lies before its key.
    let last = (span.end > span.start && !text[..span.end].trim_end_matches(' ').ends_with('\n'))
        .then(|| line_from(span.end));
    let lines = above
        .take_while(|line| line.trim_start().starts_with('#'))
        .chain([line_from(span.start)])
        .chain(last);
    lines
        .flat_map(|line| names(line, "allow"))
        .any(|name| name == rule)
}
