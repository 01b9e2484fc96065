//! Rewrites what people type out of habit from other languages: JSONPath, and `or`, `and` and `not`.
//!
//! Errors and the linter give their advice from here. It is in the default dialect, and always parses.

mod cursor;
mod jsonpath;
mod scan;

use std::ops::Range;

use super::format::as_plain_gjson;
use super::parse::parses;
use crate::error::{Error, ErrorKind};
use crate::options::{Dialect, Options};
use crate::text::abridged;

/// For JSONPath that can't be rewritten.
pub(crate) const JSONPATH_HELP: &str = r#"write `{.a.b}` as `a.b`, `[0]` as `.0`, `[*].b` as `.#.b` and `[?(@.type=="X")]` as `.#(type=="X")`; there are no slices"#;

/// The most characters of an expression that advice quotes.
const LONGEST_SHOWN: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Habit {
    JsonPath,
    Word,
}

struct Change {
    habit: Habit,
    span: Range<usize>,
    replacement: String,
    /// The writer may well have meant something else.
    is_guess: bool,
}

/// An expression without its habits.
pub(crate) struct Mending {
    /// In reading order. There is at least one.
    changes: Vec<Change>,
    text: String,
}

impl Mending {
    /// `None` if `source` has no habit, one that can't be said here, or another mistake as well.
    pub(crate) fn of(source: &str, dialect: Dialect, options: &Options) -> Option<Self> {
        if source.len() > options.limits.expression_bytes {
            return None;
        }
        let changes = scan::changes(source, dialect).filter(|changes| !changes.is_empty())?;
        let text = applied(source, 0..source.len(), &changes);
        let options = options.clone().dialect(Dialect::Jobcond);
        parses(&text, &options).then_some(Self { changes, text })
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn has_jsonpath(&self) -> bool {
        self.changes.iter().any(|it| it.habit == Habit::JsonPath)
    }

    pub(crate) fn is_guess(&self) -> bool {
        self.changes.iter().any(|it| it.is_guess)
    }

    /// Quotes the whole on one line or, if that is long, the first change.
    pub(crate) fn advice(&self) -> String {
        if self.text.len() > LONGEST_SHOWN {
            return write_advice(&self.changes[0].replacement);
        }
        let lines: Vec<_> = self.text.trim().lines().map(str::trim).collect();
        write_advice(&lines.join(" "))
    }

    /// The changes of one line as one edit, since an edit can't keep the indentation of a YAML block.
    pub(crate) fn edit_within_line(&self, source: &str) -> (Range<usize>, String) {
        let is_same_line =
            |a: &Change, b: &Change| !source[a.span.end..b.span.start].contains('\n');
        let lines = self.changes.chunk_by(is_same_line);
        // JSONPath goes last, or mending it would seem to bring on an error about the words.
        let line = lines
            .min_by_key(|line| line.iter().any(|it| it.habit == Habit::JsonPath))
            .unwrap_or(&self.changes);
        let span = line[0].span.start..line[line.len() - 1].span.end;
        (span.clone(), applied(source, span, line))
    }
}

/// The part of `source` that has `changes`, with them made.
fn applied(source: &str, part: Range<usize>, changes: &[Change]) -> String {
    let mut text = String::new();
    let mut copied = part.start;
    for change in changes {
        text.extend([&source[copied..change.span.start], &change.replacement]);
        copied = change.span.end;
    }
    text + &source[copied..part.end]
}

pub(crate) fn write_advice(expression: &str) -> String {
    format!("write `{}`", abridged(expression, LONGEST_SHOWN))
}

/// Gives an error of parsing the rewritten expression as its help, if habits are all that is wrong.
pub(super) fn with_advice(error: Error, source: &str, options: &Options) -> Error {
    if error.kind() != ErrorKind::Syntax {
        return error;
    }
    let Some(mending) = Mending::of(source, options.dialect, options) else {
        return error;
    };
    let advice = match options.dialect {
        Dialect::Gjson => as_plain_gjson(mending.text(), options).map(|it| write_advice(&it)),
        Dialect::Jobcond | Dialect::Argo => Some(mending.advice()),
    };
    match advice {
        Some(advice) if mending.has_jsonpath() => {
            error.with_help(format!("this looks like JSONPath; {advice}"))
        }
        Some(advice) => error.with_help(advice),
        None => error,
    }
}
