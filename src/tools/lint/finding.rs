//! What the linter reports, and how it is drawn.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{Level, Renderer};

use super::rules::Rule;
use crate::text::{Excerpt, printable};

/// How sure the linter is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// It works in some cases, and is probably not what was meant.
    Warning,
    /// It can't work as written.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// A replacement that is safe to make without asking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Edit {
    pub(super) span: Range<usize>,
    pub(super) text: String,
}

/// What a rule says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Problem {
    pub(super) span: Range<usize>,
    pub(super) message: String,
    pub(super) help: String,
    pub(super) fix: Option<Edit>,
}

impl Problem {
    pub(super) fn new(
        span: impl Into<Range<usize>>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self {
            span: span.into(),
            message: message.into(),
            help: help.into(),
            fix: None,
        }
    }

    /// Offers `text`, if there is any, in place of `span`.
    pub(super) fn fix(
        self,
        span: impl Into<Range<usize>>,
        text: impl Into<Option<String>>,
    ) -> Self {
        Self {
            fix: text.into().map(|text| Edit {
                span: span.into(),
                text,
            }),
            ..self
        }
    }
}

/// One mistake, with its place and what to do about it.
///
/// `Display` gives one line. [`Finding::render`] also underlines the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    rule: &'static str,
    severity: Severity,
    pub(super) problem: Problem,
    pub(super) field: Option<&'static str>,
    excerpt: Excerpt,
}

impl Finding {
    /// It has no position until [`Finding::in_source`] gives it one.
    pub(super) fn new(rule: &Rule, problem: Problem) -> Self {
        Self {
            rule: rule.name,
            severity: rule.severity,
            problem,
            field: None,
            excerpt: Excerpt::new(b"", 0..0),
        }
    }

    pub(super) fn in_source(mut self, source: &str) -> Self {
        self.locate(source, 0);
        self
    }

    /// Takes its position from `source`, which starts `skipped` bytes into the text that its span counts in.
    pub(super) fn locate(&mut self, source: &str, skipped: usize) {
        let span = self.span();
        self.excerpt = Excerpt::new(source.as_bytes(), span.start - skipped..span.end - skipped);
    }

    pub(super) fn in_field(self, field: &'static str, source: &str) -> Self {
        Self {
            field: Some(field),
            ..self.in_source(source)
        }
    }

    /// The same finding, in a text that has `offset` more bytes before it.
    #[cfg(feature = "yaml")]
    pub(super) fn moved(mut self, offset: usize) -> Self {
        let Problem { span, fix, .. } = &mut self.problem;
        for span in [span]
            .into_iter()
            .chain(fix.as_mut().map(|fix| &mut fix.span))
        {
            *span = span.start + offset..span.end + offset;
        }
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

    /// The bytes at fault, in the expression or the file that was given.
    pub fn span(&self) -> Range<usize> {
        self.problem.span.clone()
    }

    /// The line and column where the span starts. Both count from 1, columns in characters.
    pub fn position(&self) -> (usize, usize) {
        (self.excerpt.line, self.excerpt.column)
    }

    /// The message, the underlined place and the help, as plain text of several lines.
    pub fn render(&self) -> String {
        self.render_with(&Renderer::plain(), self.field)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn is_fixable(&self) -> bool {
        self.problem.fix.is_some()
    }

    /// The same finding, for a command that goes on in spite of it.
    #[cfg(feature = "cli")]
    pub(crate) fn into_warning(self) -> Self {
        Self {
            severity: Severity::Warning,
            ..self
        }
    }

    pub(crate) fn render_with(&self, renderer: &Renderer, origin: Option<&str>) -> String {
        let level = if self.severity == Severity::Error {
            Level::ERROR
        } else {
            Level::WARNING
        };
        self.excerpt.render(
            level.primary_title(printable(self.message())).id(self.rule),
            Some(self.help()),
            origin,
            renderer,
        )
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(field) = self.field {
            write!(f, "{field}: ")?;
        }
        write!(
            f,
            "{}; {} [{}]",
            printable(self.message()),
            printable(self.help()),
            self.rule
        )
    }
}
