//! Syntax that gjson lacks and reads as text.

use crate::document::json::string::quoted;
use crate::options::Dialect;
use crate::syntax::ast::Span;
use crate::syntax::habits::Mending;
use crate::text::is_typographic_quote;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::raw_text::{outside_strings, trimmed_span};
use crate::tools::lint::rewriting::{hides_mistake, needs_guess};
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::setting::LintContext;
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "not-gjson",
    severity: Severity::Error,
    hooks: &[Hook::Text(check)],
};

/// A longer translation is left out of the help, as a part of one is of no use.
const LONGEST_SHOWN: usize = 400;

/// What to write in place of a test for null, which Katib's gjson lacks.
pub(super) const NULL_HELP: &str = r#"`#(field)` passes if the field is there, `#([field].#==0)` if it is missing, and `#(field.@tostr=="null")` if it is null"#;

fn check(cx: &LintContext<'_>, _compiles: bool) -> Option<Problem> {
    match cx.read_as {
        Dialect::Gjson => {}
        Dialect::Jobcond | Dialect::Argo => return None,
    }
    if cx.is_condition() && matches!(cx.source.trim(), "true" | "false") {
        return Some(lacks(trimmed_span(cx.source), "bare literals"));
    }
    let mut problem = first_misreading(cx.source)?;
    let mending =
        Mending::of(cx.source, cx.read_as, &cx.setting.config.options).filter(|it| !it.is_guess());
    let mended = &LintContext {
        source: mending.as_ref().map_or(cx.source, Mending::text),
        ..*cx
    };
    if problem.fix.is_none()
        && cx.is_condition()
        && let Some(meant) = cx.setting.translated(mended.source, cx.half)
        && first_misreading(&meant).is_none()
        && !needs_guess(mended)
    {
        if meant.len() <= LONGEST_SHOWN {
            problem.help += &format!("; in full: `{meant}`");
        }
        if !hides_mistake(mended, &meant) {
            problem = problem.with_fix(span_to_replace(cx.source, &meant), meant);
        }
    }
    Some(problem)
}

/// The part of `source` whose place `gjson` takes: with the white space after it, if gjson would misread that.
pub(crate) fn span_to_replace(source: &str, gjson: &str) -> Span {
    let trimmed = trimmed_span(source);
    match first_misreading(&format!("{gjson}{}", &source[trimmed.end()..])) {
        Some(_) => Span::new(trimmed.start(), source.len()),
        None => trimmed,
    }
}

/// Follows gjson's own reading of the text, up to the first thing that it misreads.
fn first_misreading(source: &str) -> Option<Problem> {
    let mut reader = GjsonScan {
        source,
        open: Vec::new(),
        resume: 0,
    };
    for (at, c) in outside_strings(source) {
        if at >= reader.resume
            && let Some(problem) = reader.character(at, c)
        {
            return Some(problem);
        }
    }
    None
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum OpenBracket {
    /// A query, before its operator.
    Query,
    Multipath,
}

struct GjsonScan<'a> {
    source: &'a str,
    open: Vec<OpenBracket>,
    /// Where the value or argument that was last read whole ends.
    resume: usize,
}

impl GjsonScan<'_> {
    fn is_in_query(&self) -> bool {
        self.open.last() == Some(&OpenBracket::Query)
    }

    fn character(&mut self, at: usize, c: char) -> Option<Problem> {
        let (before, rest) = self.source.split_at(at);
        let after = &rest[c.len_utf8()..];
        let starts_step = at == 0 || before.ends_with(['.', '|', ',', '[', '{', '(', ':']);
        let here = Span::new(at, at + c.len_utf8());
        match c {
            '&' | '|' if after.starts_with(c) => return Some(logic(at, &rest[..2])),
            '(' | '[' if before.ends_with('#') => self.open.push(OpenBracket::Query),
            '[' | '{' if introduces_json(before) => self.resume = at + inner_len(after) + 2,
            '[' | '{' => self.open.push(OpenBracket::Multipath),
            ')' | ']' | '}' => {
                self.open.pop();
            }
            '(' => return Some(lacks(here, "functions or parentheses")),
            '!' if starts_step && !self.is_in_query() && is_json_start(after) => {}
            '!' if !after.starts_with(['=', '%']) => return Some(lacks(here, "negation")),
            '=' | '!' | '<' | '>' | '%' => {
                let end = if after.starts_with(['=', '%']) {
                    at + 2
                } else {
                    at + 1
                };
                if !self.is_in_query() {
                    return Some(comparison(Span::new(at, end)));
                }
                return self.value(end);
            }
            '$' | '@' if starts_step && after.starts_with('.') => {
                return Some(lacks(here, "`$.` or `@.`"));
            }
            '"' if before.ends_with(['.', '|']) => {
                let message = "gjson has no quoted keys: the quotes become part of the key";
                return Some(Problem::new(
                    here,
                    message,
                    r"drop the quotes, and escape each dot as `\.`",
                ));
            }
            _ if c.is_whitespace() => return self.space(at),
            _ => {}
        }
        None
    }

    fn space(&mut self, at: usize) -> Option<Problem> {
        let next = self.source[at..].trim_start();
        let end = self.source.len() - next.len();
        self.resume = end;
        let word = next.split(char::is_whitespace).next().unwrap_or_default();
        if matches!(
            word,
            "in" | "not" | "and" | "or" | "AND" | "OR" | "??" | "+" | "-" | "*" | "/"
        ) {
            return Some(lacks(
                Span::new(end, end + word.len()),
                &format!("operator `{word}`"),
            ));
        }
        // gjson passes over the space after a query, but it is best removed along with one after the pipe.
        if let Some(beyond) = next.strip_prefix('|')
            && beyond.starts_with(char::is_whitespace)
        {
            return Some(self.stray_space(at, self.source.len() - beyond.trim_start().len()));
        }
        if self.is_space_in_key(&self.source[..at], next) {
            return Some(self.stray_space(at, end));
        }
        None
    }

    /// Whether gjson takes the white space between `before` and `next` for part of a key.
    fn is_space_in_key(&self, before: &str, next: &str) -> bool {
        let is_after_query = before.ends_with(')') || before.ends_with(")#");
        let is_after_multipath = before.ends_with([']', '}']);
        if before.is_empty() || before.ends_with(['.', '|', ',', '{']) {
            !next.is_empty()
        } else if before.ends_with(['[', ':']) {
            self.open.last() == Some(&OpenBracket::Multipath)
        } else if next.is_empty() {
            !is_after_query && !is_after_multipath
        } else {
            let ends_step = next.starts_with(['.', '|']) && !next.starts_with("||");
            let ends_member =
                !self.is_in_query() && next.starts_with([',', ']', '}']) && !is_after_multipath;
            !is_after_query && (ends_step || ends_member)
        }
    }

    fn stray_space(&self, at: usize, end: usize) -> Problem {
        // The neighbours are underlined too, as white space by itself has no place in a folded YAML scalar.
        let left = self.source[..at].chars().next_back();
        let right = self.source[end..].chars().next();
        let span = Span::new(
            at - left.map_or(0, char::len_utf8),
            end + right.map_or(0, char::len_utf8),
        );
        let problem = Problem::new(
            span,
            "gjson takes this white space for part of a key",
            "remove the spaces around `|`, `.` and `,`, and at either end; a YAML block needs `|-` or `>-`",
        );
        let squeezed: String = span.text(self.source).split_whitespace().collect();
        problem.with_fix_if(left.is_some() && right.is_some(), span, squeezed)
    }

    /// Checks the value of a query's test, which runs from `start` to the query's end.
    fn value(&mut self, start: usize) -> Option<Problem> {
        self.resume = start + inner_len(&self.source[start..]);
        let written = &self.source[start..self.resume];
        let text = written.trim();
        let start = self.resume - written.trim_start().len();
        let span = Span::new(start, start + text.len());
        joined_test(text, start)
            .or_else(|| wrong_quotes(text, span))
            .or_else(|| misread_value(text, span))
    }
}

/// A second test inside the value `text`, which begins at `start`.
fn joined_test(text: &str, start: usize) -> Option<Problem> {
    for (at, c) in outside_strings(text) {
        let rest = &text[at..];
        if rest.starts_with("&&") || rest.starts_with("||") {
            return Some(logic(start + at, &rest[..2]));
        }
        let words = [" and ", " AND ", " or ", " OR "];
        if let Some(word) = words.into_iter().find(|word| rest.starts_with(word)) {
            return Some(logic(start + at + 1, word.trim()));
        }
        if matches!(c, ',' | '&' | '|') && rest.contains(['=', '<', '>']) {
            return Some(logic(start + at, &rest[..1]));
        }
    }
    None
}

fn wrong_quotes(text: &str, span: Span) -> Option<Problem> {
    let is_quote = |c| matches!(c, '\'' | '`') || is_typographic_quote(c);
    if !text.starts_with(is_quote) || !text.ends_with(is_quote) {
        return None;
    }
    let content = text.trim_matches(is_quote);
    let name = if text.starts_with('\'') {
        "single quotes"
    } else {
        "typographic quotes"
    };
    let message = format!("gjson takes {name} for part of the text");
    let help = format!("use plain double quotes: `{}`", quoted(&shown(content)));
    Some(Problem::new(span, message, help).with_fix_if(
        !content.contains(is_quote),
        span,
        quoted(content),
    ))
}

fn misread_value(text: &str, span: Span) -> Option<Problem> {
    let path_starts = ["$.", "@.", "spec.", "status.", "metadata."];
    let (message, help) = if path_starts.iter().any(|start| text.starts_with(start)) {
        (
            "gjson takes a path on the right of a test for text",
            "it can compare a field with a constant only",
        )
    } else if text == "null" {
        (
            "gjson takes `null` for text, and no test passes on a null or a missing field",
            NULL_HELP,
        )
    } else if text.starts_with(['=', '>']) {
        (
            "gjson takes the rest of this operator for text",
            "the comparisons are == != < <= > >= % !%",
        )
    } else if text.starts_with('"') && outside_strings(text).nth(1).is_some() {
        (
            "gjson takes all of this for one value",
            "a query has one test, with one value",
        )
    } else {
        return None;
    };
    Some(Problem::new(span, message, help))
}

fn logic(at: usize, operator: &str) -> Problem {
    let help = if matches!(operator, "||" | "|" | "or" | "OR") {
        "list the alternatives and flatten them: `[path.#(a)#,path.#(b)#].@flatten`"
    } else {
        "chain two filters: `#(a)#|#(b)#`"
    };
    let message = format!("gjson has no `{operator}` to join tests, and reads it as text");
    Problem::new(Span::new(at, at + operator.len()), message, help)
}

fn comparison(span: Span) -> Problem {
    let message = "gjson compares only inside a query, and reads this as part of a key";
    Problem::new(
        span,
        message,
        "put the object in a list and query that: `[@this].#(...)#`",
    )
}

fn lacks(span: Span, what: &str) -> Problem {
    let message = format!("gjson has no {what}, and reads this as text");
    Problem::new(
        span,
        message,
        "use paths and queries, as `jobcond translate` does",
    )
}

/// Whether JSON follows: after `!`, or after a modifier and `:`.
fn introduces_json(before: &str) -> bool {
    if before.ends_with(':') {
        let before_name = before
            .trim_end_matches(':')
            .trim_end_matches(char::is_alphanumeric);
        before_name.ends_with('@')
    } else {
        before.ends_with('!')
    }
}

fn is_json_start(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || "\"[{-".contains(c))
        || ["true", "false", "null"]
            .iter()
            .any(|word| text.starts_with(word))
}

/// The length of `text` up to the first bracket that closes one opened before it.
fn inner_len(text: &str) -> usize {
    let mut depth = 0;
    for (at, c) in outside_strings(text) {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth == 0 => return at,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}
