//! Syntax that gjson lacks and reads as text.

use super::{Check, Context, Problem, Rule, Severity, outside_strings, quoted, shown, whole};
use crate::syntax::ast::Span;
use crate::text::abridged;

pub(super) static RULE: Rule = Rule {
    name: "not-gjson",
    severity: Severity::Error,
    summary: "Syntax that gjson lacks and reads as text",
    details: "gjson takes nearly any text for a key, and whatever follows a query's operator for the\n\
        value. So `&&`, `||`, a comparison outside a query, a function, single quotes and stray\n\
        spaces give no error: they look for something that no object has. `jobcond translate`\n\
        writes a condition as plain gjson.",
    flagged: r#"--target katib --failure 'status.phase == "Failed"'"#,
    fixed: r#"--target katib --failure 'status.[@this].#(phase=="Failed")#'"#,
    checks: &[Check::Text(check)],
};

/// An open bracket.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    /// A query, before its operator.
    Query,
    Multipath,
}

fn check(cx: &Context<'_>, _compiles: bool) -> Option<Problem> {
    if !cx.is_gjson {
        return None;
    } else if cx.role.is_some() && matches!(cx.source.trim(), "true" | "false") {
        return Some(lacks(whole(cx.source), "bare literals"));
    }
    let problem = Scan {
        source: cx.source,
        open: Vec::new(),
        resume: 0,
    }
    .run()?;
    if problem.fix.is_some() {
        return Some(problem);
    }
    let meant = cx
        .setting
        .translated(cx.source)
        .filter(|meant| cx.role.is_some() && meant != cx.source.trim());
    Some(match meant {
        Some(meant) => Problem {
            help: format!("{}; in full: `{}`", problem.help, abridged(&meant, 400)),
            ..problem
        }
        .fix(whole(cx.source), meant),
        None => problem,
    })
}

/// Follows gjson's own reading of the text, up to the first thing that it misreads.
struct Scan<'a> {
    source: &'a str,
    open: Vec<Within>,
    /// Where the value or argument that was last read whole ends.
    resume: usize,
}

impl Scan<'_> {
    fn run(&mut self) -> Option<Problem> {
        outside_strings(self.source).find_map(|(at, c)| {
            if at < self.resume {
                None
            } else {
                self.at(at, c)
            }
        })
    }

    fn at(&mut self, at: usize, c: char) -> Option<Problem> {
        let (before, rest) = self.source.split_at(at);
        let after = &rest[c.len_utf8()..];
        let starts_step = at == 0 || before.ends_with(['.', '|', ',', '[', '{', '(', ':']);
        let here = Span::new(at, at + c.len_utf8());
        let in_query = self.open.last() == Some(&Within::Query);
        match c {
            '&' | '|' if after.starts_with(c) => return Some(logic(at, &rest[..2])),
            '(' | '[' if before.ends_with('#') => self.open.push(Within::Query),
            '[' | '{' if before.ends_with(['!', ':']) && ends_with_marker(before) => {
                self.resume = at + closed_len(rest)
            }
            '[' | '{' => self.open.push(Within::Multipath),
            ')' | ']' | '}' => drop(self.open.pop()),
            '(' => return Some(lacks(here, "functions or parentheses")),
            '!' if starts_step && !in_query && is_json_start(after) => {}
            '!' if !after.starts_with(['=', '%']) => return Some(lacks(here, "negation")),
            '=' | '!' | '<' | '>' | '%' => {
                let len = 1 + usize::from(after.starts_with(['=', '%']));
                return if in_query {
                    self.value(at + len)
                } else {
                    Some(comparison(Span::new(at, at + len)))
                };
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
        let (before, next) = (&self.source[..at], self.source[at..].trim_start());
        let end = self.source.len() - next.len();
        self.resume = end;
        let in_query = self.open.last() == Some(&Within::Query);
        let after_query = before.ends_with(')') || before.ends_with(")#");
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
        if let Some(beyond) = next
            .strip_prefix('|')
            .filter(|beyond| beyond.starts_with(char::is_whitespace))
        {
            return Some(self.stray_space(at, self.source.len() - beyond.trim_start().len()));
        }
        let is_harmful = if before.is_empty() || before.ends_with(['.', '|', ',', '{']) {
            !next.is_empty()
        } else if before.ends_with(['[', ':']) {
            !in_query && !self.open.is_empty()
        } else if next.is_empty() {
            !after_query && !before.ends_with([']', '}'])
        } else {
            let ends_step = next.starts_with(['.', '|']) && !next.starts_with("||");
            let ends_member =
                !in_query && next.starts_with([',', ']', '}']) && !before.ends_with([']', '}']);
            !after_query && (ends_step || ends_member)
        };
        is_harmful.then(|| self.stray_space(at, end))
    }

    fn stray_space(&self, at: usize, end: usize) -> Problem {
        // The neighbours are underlined too, as white space by itself has no place in a folded YAML scalar.
        let (left, right) = (
            self.source[..at].chars().next_back(),
            self.source[end..].chars().next(),
        );
        let span = Span::new(
            at - left.map_or(0, char::len_utf8),
            end + right.map_or(0, char::len_utf8),
        );
        let problem = Problem::new(
            span,
            "gjson takes this white space for part of a key",
            "remove the spaces around `|`, `.` and `,`, and at either end; a YAML block needs `|-` or `>-`",
        );
        problem.fix(
            span,
            left.and(right)
                .map(|_| span.text(self.source).split_whitespace().collect()),
        )
    }

    /// Checks the value of a query's test, which runs from `start` to the query's end.
    fn value(&mut self, start: usize) -> Option<Problem> {
        self.resume = start + inner_len(&self.source[start..]);
        let written = &self.source[start..self.resume];
        let (text, start) = (written.trim(), self.resume - written.trim_start().len());
        let span = Span::new(start, start + text.len());
        for (at, c) in outside_strings(text) {
            let rest = &text[at..];
            if rest.starts_with("&&") || rest.starts_with("||") {
                return Some(logic(start + at, &rest[..2]));
            } else if let Some(word) = [" and ", " AND ", " or ", " OR "]
                .iter()
                .find(|word| rest.starts_with(**word))
            {
                return Some(logic(start + at + 1, word.trim()));
            } else if matches!(c, ',' | '&' | '|') && rest.contains(['=', '<', '>']) {
                return Some(logic(start + at, &rest[..1]));
            }
        }
        let is_quote = |c| matches!(c, '\'' | '`' | '\u{2018}'..='\u{201f}');
        let (message, help) = if text.starts_with(is_quote) && text.ends_with(is_quote) {
            let content = text.trim_matches(is_quote);
            let name = if text.starts_with('\'') {
                "single quotes"
            } else {
                "typographic quotes"
            };
            let problem = Problem::new(
                span,
                format!("gjson takes {name} for part of the text"),
                format!("use plain double quotes: `{}`", quoted(&shown(content))),
            );
            return Some(problem.fix(span, (!content.contains(is_quote)).then(|| quoted(content))));
        } else if ["$.", "@.", "spec.", "status.", "metadata."]
            .iter()
            .any(|start| text.starts_with(start))
        {
            (
                "gjson takes a path on the right of a test for text",
                "it can compare a field with a constant only",
            )
        } else if text == "null" {
            (
                "gjson takes `null` for text, and no test passes on a null or a missing field",
                "test `field!=~true`, or `#(field)` for presence",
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
    Problem::new(
        span,
        "gjson compares only inside a query, and reads this as part of a key",
        r#"put the object in a list and query that: `[@this].#(...)#`"#,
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
fn ends_with_marker(before: &str) -> bool {
    before.ends_with('!')
        || before
            .trim_end_matches(':')
            .trim_end_matches(char::is_alphanumeric)
            .ends_with('@')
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
    let end = outside_strings(text).find(|&(_, c)| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        depth < 0
    });
    end.map_or(text.len(), |(at, _)| at)
}

/// The length of the brackets that `text` starts with.
fn closed_len(text: &str) -> usize {
    inner_len(&text[1..]) + 2
}
