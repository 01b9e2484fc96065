//! The comments that turn rules off: `# jobcond: allow(NAME, ...)` and `# jobcond: allow-file(NAME, ...)`.

use std::ops::Range;

/// How far a comment is looked for, which keeps a file of one long line cheap.
const REACH: usize = 4096;

/// What a line's comment has in the parentheses after `verb`.
fn listed_rules<'t>(line: &'t str, verb: &str) -> Option<&'t str> {
    let (before, directive) = line.split_once("jobcond:")?;
    if !before.trim_end().ends_with('#') {
        return None;
    }
    let arguments = directive
        .trim_start()
        .strip_prefix(verb)?
        .strip_prefix('(')?;
    let (list, _) = arguments.split_once(')')?;
    Some(list)
}

fn rule_names<'t>(
    lines: impl Iterator<Item = &'t str>,
    verb: &str,
) -> impl Iterator<Item = &'t str> {
    let lists = lines.filter_map(move |line| listed_rules(line, verb));
    lists.flat_map(|list| list.split(',')).map(str::trim)
}

pub(super) fn allowed_in_file(text: &str) -> impl Iterator<Item = &str> {
    rule_names(text.lines(), "allow-file")
}

/// Whether a comment turns `rule` off for the member at `span`: one on its first or last line, or
/// among the comment lines right above it.
pub(super) fn allows(text: &str, span: Range<usize>, rule: &str) -> bool {
    let before = &text[text.ceil_char_boundary(span.start.saturating_sub(REACH))..span.start];
    let above = before.rsplit('\n').skip(1);
    let mut lines: Vec<_> = above
        .take_while(|line| line.trim_start().starts_with('#'))
        .collect();
    lines.push(rest_of_line(text, span.start));
    // A block scalar ends with its line break, and an alias's value lies before its key.
    if span.end > span.start && !text[..span.end].trim_end_matches(' ').ends_with('\n') {
        lines.push(rest_of_line(text, span.end));
    }
    rule_names(lines.into_iter(), "allow").any(|name| name == rule)
}

fn rest_of_line(text: &str, at: usize) -> &str {
    let near = &text[at..text.floor_char_boundary(at + REACH)];
    near.lines().next().unwrap_or_default()
}
