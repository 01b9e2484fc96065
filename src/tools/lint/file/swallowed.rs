//! Finds unquoted expressions that YAML read as something else, and quotes them.

use std::ops::Range;

use super::key_span;
use crate::document::yaml::{self, Node};
use crate::kubernetes::verdict::Part;
use crate::options::Dialect;
use crate::tools::lint::Linter;
use crate::tools::lint::finding::Problem;
use crate::tools::lint::katib::{CONDITION_KEYS, Field};

/// Nobody types a longer line, and a file of one huge line must stay cheap.
const LONGEST_LINE: usize = 4096;
const HELP: &str = "put the whole expression in single quotes";

pub(super) fn in_field(linter: &Linter, text: &str, field: Field<Node<'_>>) -> Option<Problem> {
    let value = || rest_of_line(text, key_span(field).end);
    let (span, message) = match field.value.swallowed_text() {
        Some(span) if text[span.start..].starts_with('!') => {
            (span, "YAML takes a leading `!` for a tag, and drops it")
        }
        Some(span) => (
            span,
            "after a space, YAML takes `#` for the start of a comment, and drops the rest",
        ),
        None if field.value.text().is_none() => (
            value().unwrap_or_else(|| field.value.span()),
            "YAML reads this as a list or a mapping, not as text",
        ),
        None => return None,
    };
    let problem = Problem::new(span.clone(), message, HELP);
    // Only a value that is all on the key's line, and has that line to itself, can be quoted safely.
    let indent = text[..key_span(field).start].trim_end_matches([' ', '-']);
    let is_block = indent.is_empty() || indent.ends_with('\n');
    Some(
        match value().filter(|value| {
            is_block && value.contains(&span.start) && field.value.span().end <= value.end
        }) {
            Some(value) => quote(linter, text, value, problem),
            None => problem,
        },
    )
}

/// The unquoted expression on the line of a YAML error, if that explains it.
pub(super) fn at_syntax_error(linter: &Linter, text: &str, at: usize) -> Option<Problem> {
    let start = text.get(..at)?.rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[start..].lines().next()?;
    let key = line.trim_start_matches([' ', '-']).split_once(':')?.0;
    if !CONDITION_KEYS.contains(&key)
        && ![Part::Success, Part::Failure]
            .iter()
            .any(|part| part.name() == key)
    {
        return None;
    }
    let value = rest_of_line(text, start + line.find(':')?)?;
    let message = match text[value.clone()].chars().next()? {
        '!' => "YAML takes a leading `!` for a tag".to_owned(),
        first @ ('[' | '{' | '@' | '*' | '&' | '%') => {
            format!("YAML gives a leading `{first}` a meaning of its own")
        }
        '\'' | '"' => return None,
        _ if text[value.clone()].contains(": ") => {
            "YAML takes `: ` for the start of a mapping".to_owned()
        }
        _ => return None,
    };
    Some(quote(
        linter,
        text,
        value.clone(),
        Problem::new(value, message, HELP),
    ))
}

/// What follows the colon at `colon` on its line, without a comment in words.
fn rest_of_line(text: &str, colon: usize) -> Option<Range<usize>> {
    let line = text
        .get(colon..text.floor_char_boundary(colon + LONGEST_LINE))?
        .lines()
        .next()?;
    let line = Some(line).filter(|line| line.len() + char::MAX_LEN_UTF8 < LONGEST_LINE)?;
    let value = line.trim_start().strip_prefix(':')?.trim_start();
    let comment = crate::tools::lint::rules::outside_strings(value).find(|&(at, _)| {
        value[at..]
            .strip_prefix(" # ")
            .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
    });
    let start = colon + line.len() - value.len();
    Some(
        start
            ..start
                + value[..comment.map_or(value.len(), |(at, _)| at)]
                    .trim_end()
                    .len(),
    )
}

fn quote(linter: &Linter, text: &str, value: Range<usize>, problem: Problem) -> Problem {
    let expression = &text[value.clone()];
    let parses = |dialect| {
        crate::syntax::parse(expression, &linter.options.clone().dialect(dialect)).is_ok()
    };
    problem.fix(
        value,
        parses(Dialect::Jobcond).then(|| yaml::scalar(expression).into_owned()),
    )
}
