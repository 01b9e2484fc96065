//! What the linter reports, and how it is drawn.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{Level, Renderer};
use serde::{Serialize, Serializer};

use super::problem::{Edit, Problem};
use crate::part::Part;
use crate::text::{Excerpt, printable, printable_json, title};

/// How sure the linter is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[derive(strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    /// It works in some cases, and is probably not what was meant.
    Warning,
    /// It can't work as written.
    Error,
}

/// One mistake, with its place and what to do about it.
///
/// `Display` gives one line. [`Finding::render`] also underlines the place. It serializes with all
/// of these keys, null where one doesn't apply:
///
/// ```
/// let linter = jobcond::lint::Linter::new().kind("", "Pod");
/// let finding = &linter.conditions(None, Some(r#"status.phase == "FAILED""#))[0];
/// let expected = serde_json::json!({
///     "rule": "unknown-state",
///     "severity": "error",
///     "message": finding.message(),
///     "help": finding.help(),
///     "origin": null,
///     "field": "failure",
///     "part": "failure",
///     "span": {"start": 16, "end": 24},
///     "line": 1,
///     "column": 17,
///     "fix": [{"span": {"start": 16, "end": 24}, "replacement": "\"Failed\""}],
///     "suggestion": [],
/// });
/// assert_eq!(serde_json::to_value(finding)?, expected);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    rule: &'static str,
    severity: Severity,
    pub(super) problem: Problem,
    field: Option<&'static str>,
    part: Option<Part>,
    origin: Option<String>,
    excerpt: Excerpt,
}

impl Finding {
    /// It has no position until [`Finding::in_source`] gives it one.
    pub(super) fn new(rule: &'static str, severity: Severity, mut problem: Problem) -> Self {
        // A rule writes a literal from its value, in which the user's escapes are undone.
        for edit in problem.fix.iter_mut().chain(&mut problem.suggestion) {
            if serde_json::from_str::<String>(&edit.replacement).is_ok() {
                edit.replacement = printable_json(&edit.replacement).into_owned();
            }
        }
        Self {
            rule,
            severity,
            problem,
            field: None,
            part: None,
            origin: None,
            excerpt: Excerpt::new(b"", 0..0),
        }
    }

    pub(super) fn in_source(mut self, source: &str) -> Self {
        self.excerpt = Excerpt::new(source.as_bytes(), self.span());
        self
    }

    pub(super) fn in_field(mut self, field: &'static str, part: Option<Part>) -> Self {
        self.field = Some(field);
        self.part = part;
        self
    }

    /// The same finding at the same position, with `offset` more bytes before its spans.
    #[cfg(feature = "yaml")]
    pub(super) fn moved(mut self, offset: usize) -> Self {
        let moved = |span: &Range<usize>| span.start + offset..span.end + offset;
        self.problem.span = moved(&self.problem.span);
        for edit in self.problem.edits_mut().into_iter().flatten() {
            edit.span = moved(&edit.span);
        }
        self
    }

    /// Names the file that it is in, which is then drawn in place of [`Finding::field`].
    ///
    /// ```
    /// let finding = jobcond::lint::Linter::new().expression("metadata.nmae").remove(0);
    /// assert!(finding.with_origin("name.txt").render().contains("--> name.txt:1:10"));
    /// ```
    #[must_use]
    pub fn with_origin(mut self, origin: impl Into<String>) -> Self {
        self.origin = Some(origin.into());
        self
    }

    /// The same finding as a warning, for a host that goes on in spite of it.
    #[must_use]
    pub fn into_warning(mut self) -> Self {
        self.severity = Severity::Warning;
        self
    }

    /// The name of the rule, as [`Linter::allow`](super::Linter::allow) takes it.
    pub fn rule(&self) -> &'static str {
        self.rule
    }

    /// Whether it is a warning or an error.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.problem.message
    }

    /// What to do about it.
    pub fn help(&self) -> &str {
        &self.problem.help
    }

    /// The key that holds the text at fault, such as `failure` or `successCondition`.
    pub fn field(&self) -> Option<&'static str> {
        self.field
    }

    /// The part of a rule that the text at fault is, whatever its host calls that.
    ///
    /// ```
    /// let findings = jobcond::lint::Linter::new().conditions(Some("status.done"), Some("status.phase in []"));
    /// assert_eq!(findings[0].part(), Some(jobcond::Part::Failure));
    /// ```
    pub fn part(&self) -> Option<Part> {
        self.part
    }

    /// The bytes at fault, in the expression or the file that was given.
    pub fn span(&self) -> Range<usize> {
        self.problem.span.clone()
    }

    /// The line and column where the span starts. Both count from 1, columns in characters.
    pub fn position(&self) -> (usize, usize) {
        (self.excerpt.line, self.excerpt.column)
    }

    /// The edits that mend it, in reading order; none if mending it would take a guess.
    ///
    /// In a file they change the file's own text, with the quoting that YAML needs there. The edits of
    /// two findings may overlap, so make those of one and then lint again.
    ///
    /// ```
    /// let mut text = r#"status.phase == "FAILED""#.to_owned();
    /// let findings = jobcond::lint::Linter::new().kind("", "Pod").expression(&text);
    /// for edit in findings[0].fix().iter().rev() {
    ///     text.replace_range(edit.span(), edit.replacement());
    /// }
    /// assert_eq!(text, r#"status.phase == "Failed""#);
    /// ```
    pub fn fix(&self) -> &[Edit] {
        self.problem.fix.as_slice()
    }

    /// The edits that put the likely word in place of a misspelt field or value, in the form of [`Finding::fix`].
    ///
    /// They are a guess, so make them only if the user accepts. A finding that has a fix has no suggestion.
    ///
    /// ```
    /// let findings = jobcond::lint::Linter::new().kind("", "Pod").expression(r#"status.phase == "Faild""#);
    /// assert_eq!(findings[0].fix(), []);
    /// assert_eq!(findings[0].suggestion()[0].replacement(), r#""Failed""#);
    /// ```
    pub fn suggestion(&self) -> &[Edit] {
        self.problem.suggestion.as_slice()
    }

    /// The message, the underlined place and the help, as plain text of several lines.
    pub fn render(&self) -> String {
        self.render_with(&Renderer::plain())
    }

    /// As [`Finding::render`], coloured for a terminal with ANSI escapes.
    ///
    /// ```
    /// let findings = jobcond::lint::Linter::new().expression("metadata.nmae");
    /// assert!(findings[0].render_styled().starts_with('\u{1b}'));
    /// ```
    pub fn render_styled(&self) -> String {
        self.render_with(&Renderer::styled())
    }

    fn render_with(&self, renderer: &Renderer) -> String {
        let level = match self.severity {
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let title = title(level, self.message()).id(self.rule);
        let origin = self.origin.as_deref().or(self.field);
        self.excerpt
            .render(title, Some(self.help()), origin, renderer)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(field) = self.field {
            write!(f, "{field}: ")?;
        }
        let line = format!("{}; {} [{}]", self.message(), self.help(), self.rule);
        f.write_str(&printable(&line))
    }
}

#[derive(Serialize)]
struct SerializedFinding<'a> {
    rule: &'a str,
    severity: Severity,
    message: &'a str,
    help: &'a str,
    origin: Option<&'a str>,
    field: Option<&'a str>,
    part: Option<Part>,
    span: Range<usize>,
    line: usize,
    column: usize,
    fix: &'a [Edit],
    suggestion: &'a [Edit],
}

impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let finding = SerializedFinding {
            rule: self.rule,
            severity: self.severity,
            message: self.message(),
            help: self.help(),
            origin: self.origin.as_deref(),
            field: self.field,
            part: self.part,
            span: self.span(),
            line: self.excerpt.line,
            column: self.excerpt.column,
            fix: self.fix(),
            suggestion: self.suggestion(),
        };
        finding.serialize(serializer)
    }
}
