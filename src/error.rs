//! The one error type: a kind, a message, and the place in the text at fault.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{Group, Level, Renderer};

use crate::text::{self, Excerpt};

/// What went wrong, for callers that branch on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The expression is malformed.
    Syntax,
    /// An unknown function, a wrong number of arguments, or a literal that can never be valid.
    Compile,
    /// A value has the wrong type for its use.
    Type,
    /// A value has the right type but can't be used: a bad timestamp, overflow, division by zero.
    Value,
    /// One of the [`Limits`](crate::Limits) was passed.
    Limit,
    /// The document is malformed, or is not the kind of object that was asked for.
    Document,
    /// A rule or a rule file is malformed.
    Rules,
    /// The rule set has no rule for the object's group and kind.
    NoRule,
    /// The condition is valid, but gjson can't say it.
    Untranslatable,
    /// A file, a pipe or a terminal could not be read or written.
    Io,
    /// A cluster could not be reached, or refused a request, or its configuration is unusable.
    Cluster,
    /// An object was deleted or replaced before it finished.
    Deleted,
}

/// A failure to compile an expression, read a document or evaluate one on the other.
///
/// `Display` gives one line. [`Error::render`] also underlines the place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    span: Option<Range<usize>>,
    excerpt: Option<Excerpt>,
    origin: Option<String>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error of the host's own, to be shown like the library's.
    ///
    /// ```
    /// use jobcond::{Error, ErrorKind};
    ///
    /// let error = Error::new(ErrorKind::Io, "permission denied")
    ///     .with_context("reading the rules")
    ///     .with_origin("rules.yaml")
    ///     .with_help("check the file's mode");
    /// assert_eq!(
    ///     error.to_string(),
    ///     "reading the rules: permission denied (rules.yaml); check the file's mode"
    /// );
    /// ```
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            kind,
            message,
            help: None,
            span: None,
            excerpt: None,
            origin: None,
        }))
    }

    pub(crate) fn at(mut self, span: impl Into<Range<usize>>) -> Self {
        self.0.span = Some(span.into());
        self
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Says what to do about it.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Keeps the lines of `source` around the span, so the error can show them later.
    pub(crate) fn in_source(mut self, source: &[u8]) -> Self {
        self.0.excerpt = self.0.span.clone().map(|span| Excerpt::new(source, span));
        self
    }

    /// Names the text at fault: a file, or a part of a rule.
    #[must_use]
    pub fn with_origin(mut self, origin: impl Into<String>) -> Self {
        self.0.origin = Some(origin.into());
        self
    }

    /// The name of the text at fault, if it has one.
    pub fn origin(&self) -> Option<&str> {
        self.0.origin.as_deref()
    }

    #[cfg(feature = "yaml")]
    pub(crate) fn without_origin(mut self) -> Self {
        self.0.origin = None;
        self
    }

    /// Says what was being worked on, before the message.
    #[must_use]
    pub fn with_context(mut self, context: &str) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Corrects the position for a source that itself starts at this line and column of a file.
    pub(crate) fn starting_at(mut self, (line, column): (usize, usize)) -> Self {
        if let Some(excerpt) = &mut self.0.excerpt {
            excerpt.column += if excerpt.line == 1 { column - 1 } else { 0 };
            excerpt.line += line - 1;
        }
        self
    }

    /// The class of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What is wrong, without the place. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it, where that is known.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The bytes at fault, in the expression, document or rule file that was given.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }

    /// The line and column where the span starts. Both count from 1, columns in characters.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.0
            .excerpt
            .as_ref()
            .map(|excerpt| (excerpt.line, excerpt.column))
    }

    /// The message, the underlined place and the help, as plain text of several lines.
    pub fn render(&self) -> String {
        self.render_with(&Renderer::plain())
    }

    /// As [`Error::render`], coloured for a terminal with ANSI escapes.
    pub fn render_styled(&self) -> String {
        self.render_with(&Renderer::styled())
    }

    pub(crate) fn render_with(&self, renderer: &Renderer) -> String {
        let Details {
            message,
            help,
            excerpt,
            origin,
            ..
        } = &*self.0;
        let title = |text| Level::ERROR.primary_title(text::printable(text));
        if let Some(excerpt) = excerpt {
            return excerpt.render(title(message), help.as_deref(), origin.as_deref(), renderer);
        }
        let message = origin
            .as_ref()
            .map_or_else(|| message.clone(), |origin| format!("{origin}: {message}"));
        let help = help
            .as_deref()
            .map(|help| Level::HELP.message(text::printable(help)));
        renderer.render(&[Group::with_title(title(&message)).elements(help)])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", text::printable(self.message()))?;
        match (&self.0.origin, self.position()) {
            (Some(origin), Some((line, column))) => {
                write!(f, " ({origin}, line {line}, column {column})")?
            }
            (None, Some((line, column))) => write!(f, " (line {line}, column {column})")?,
            (Some(origin), None) => write!(f, " ({origin})")?,
            (None, None) => {}
        }
        self.help()
            .map_or(Ok(()), |help| write!(f, "; {}", text::printable(help)))
    }
}

impl std::error::Error for Error {}
