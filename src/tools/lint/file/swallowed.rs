//! Finds unquoted expressions that YAML read as something else, and quotes them.

use std::ops::Range;

use super::recognise::mentions_causes;
use crate::document::yaml;
use crate::kubernetes::causes::rules::rule::Field;
use crate::kubernetes::rule_file::{LET, YamlField};
use crate::kubernetes::verdict::rule_file::ADDED_KEYS;
use crate::options::{Dialect, Options};
use crate::syntax;
use crate::tools::lint::halves::Half;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::raw_text::outside_strings;

/// Nobody types a longer line, and a file of one huge line must stay cheap.
const LONGEST_LINE: usize = 4096;
const HELP: &str = "put the whole expression in single quotes";

pub(super) fn in_field(text: &str, field: YamlField<'_>, options: &Options) -> Option<Problem> {
    let swallowed = field.value.swallowed_text();
    if swallowed.is_none() && field.value.text().is_some() {
        return None;
    }
    // The key, or the dash of a list's item.
    let lead = match field.key {
        Some(key) => Some(key.span()),
        None => dash_before(
            text,
            swallowed
                .as_ref()
                .map_or(field.start, |span| span.start.min(field.start)),
        ),
    };
    let written = match (&lead, field.key) {
        (Some(key), Some(_)) => rest_of_line(text, key.end, ':'),
        (Some(dash), None) => rest_of_line(text, dash.start, '-'),
        (None, _) => None,
    };
    let (span, message) = match swallowed {
        Some(span) if text[span.start..].starts_with('!') => {
            (span, "YAML takes a leading `!` for a tag, and drops it")
        }
        Some(span) => (
            span,
            "after a space, YAML takes `#` for the start of a comment, and drops the rest",
        ),
        None => (
            written.clone().unwrap_or_else(|| field.value.span()),
            "YAML reads this as a list or a mapping, not as text",
        ),
    };
    let problem = Problem::new(span.clone(), message, HELP);
    // Only a value that is all on the key's line, and has that line to itself, can be quoted safely.
    if let Some(written) = written
        && written.contains(&span.start)
        && field.value.span().end <= written.end
        && lead.is_some_and(|lead| starts_line(text, lead.start))
    {
        return Some(with_quotes(problem, text, written, options));
    }
    Some(problem)
}

fn dash_before(text: &str, at: usize) -> Option<Range<usize>> {
    let dash = text[..at].trim_end_matches(' ').strip_suffix('-')?.len();
    Some(dash..dash + 1)
}

fn starts_line(text: &str, at: usize) -> bool {
    let before_indent = text[..at].trim_end_matches([' ', '-']);
    before_indent.is_empty() || before_indent.ends_with('\n')
}

/// The unquoted expression on the line of a YAML error, if that explains it.
pub(super) fn at_syntax_error(text: &str, at: usize, options: &Options) -> Option<Problem> {
    let line_start = text.get(..at)?.rfind('\n').map_or(0, |newline| newline + 1);
    let written = condition_on_line(text, line_start)?;
    let expression = &text[written.clone()];
    let message = match expression.chars().next()? {
        '!' => "YAML takes a leading `!` for a tag".to_owned(),
        first @ ('[' | '{' | '@' | '*' | '&' | '%') => {
            format!("YAML gives a leading `{first}` a meaning of its own")
        }
        '\'' | '"' => return None,
        _ if expression.contains(": ") => "YAML takes `: ` for the start of a mapping".to_owned(),
        _ => return None,
    };
    let problem = Problem::new(written.clone(), message, HELP);
    Some(with_quotes(problem, text, written, options))
}

/// The value on a line that has the key of a condition, or an item of a list of conditions.
fn condition_on_line(text: &str, line_start: usize) -> Option<Range<usize>> {
    let line = text[line_start..].lines().next()?;
    if let Some((before_colon, _)) = line.split_once(':') {
        let key = before_colon.trim_start_matches([' ', '-']);
        let is_of_half = Half::BOTH
            .iter()
            .any(|half| key == half.name() || key == half.manifest_key());
        let is_of_cause = Field::ALL.iter().any(|field| key == field.name());
        if is_of_half || (is_of_cause && mentions_causes(text)) || is_under_let(text, line_start) {
            return rest_of_line(text, line_start + before_colon.len(), ':');
        }
    }
    let mut above = text[..line_start].lines().rev().map(str::trim);
    let list_key = above
        .find(|line| !line.starts_with(['-', '#']))?
        .strip_suffix(':')?;
    if ADDED_KEYS.iter().any(|(_, key)| *key == list_key) {
        return rest_of_line(text, line_start, '-');
    }
    None
}

/// Whether the nearest line above that is indented less has the key `let`.
fn is_under_let(text: &str, line_start: usize) -> bool {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-']).len();
    let own = indent(&text[line_start..]);
    let mut above = text[..line_start].lines().rev();
    let parent = above.find(|line| !line.trim().is_empty() && indent(line) < own);
    parent.is_some_and(|line| line[indent(line)..].trim_end().strip_suffix(':') == Some(LET))
}

/// What follows on its line after the `separator` that comes next at `at`, without a comment in words.
fn rest_of_line(text: &str, at: usize, separator: char) -> Option<Range<usize>> {
    let line = text
        .get(at..text.floor_char_boundary(at + LONGEST_LINE))?
        .lines()
        .next()?;
    if line.len() + char::MAX_LEN_UTF8 >= LONGEST_LINE {
        return None;
    }
    let rest = line.trim_start().strip_prefix(separator)?.trim_start();
    let start = at + line.len() - rest.len();
    Some(start..start + without_comment(rest).trim_end().len())
}

fn without_comment(value: &str) -> &str {
    for (at, _) in outside_strings(value) {
        if let Some(comment) = value[at..].strip_prefix(" # ")
            && comment.starts_with(char::is_alphabetic)
        {
            return &value[..at];
        }
    }
    value
}

fn with_quotes(problem: Problem, text: &str, written: Range<usize>, options: &Options) -> Problem {
    let expression = &text[written.clone()];
    // gjson reads nearly anything, so only the default dialect shows that this is an expression.
    let parses = syntax::parse(expression, &options.clone().dialect(Dialect::default())).is_ok();
    problem.with_fix_if(parses, written, yaml::scalar(expression))
}
