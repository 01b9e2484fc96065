//! The one error type: a kind, a message, and the place in the text at fault.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{Group, Level, Renderer};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::part::Part;
use crate::text::{self, Excerpt};

/// What went wrong, for callers that branch on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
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
/// `Display` gives one line. [`Error::render`] also underlines the place. Both show the first of
/// an expression's errors, and [`Error::iter`] gives them all.
///
/// ```
/// let error = jobcond::Rule::new("true", "exsits(a)").unwrap_err();
/// assert_eq!(
///     serde_json::to_value(&error)?,
///     serde_json::json!({
///         "kind": "Compile",
///         "message": "there is no function `exsits`",
///         "help": "did you mean `exists`?",
///         "span": {"start": 0, "end": 6},
///         "line": 1,
///         "column": 1,
///         "origin": "failure",
///         "part": "failure",
///         "indexInPart": 0,
///         "further": [],
///     })
/// );
/// # Ok::<(), serde_json::Error>(())
/// ```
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
    part: Option<Part>,
    index_in_part: usize,
    /// The errors that were found with this one. They have none of their own.
    further: Vec<Error>,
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
            part: None,
            index_in_part: 0,
            further: Vec::new(),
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

    /// Applies `change` to this error and to each that was found with it.
    pub(crate) fn map_each(mut self, mut change: impl FnMut(Self) -> Self) -> Self {
        let further = std::mem::take(&mut self.0.further);
        let mut first = change(self);
        first.0.further = further.into_iter().map(change).collect();
        first
    }

    /// Keeps the lines of `source` around the span, so the error can show them later.
    pub(crate) fn in_source(self, source: &[u8]) -> Self {
        self.map_each(|mut error| {
            error.0.excerpt = error.span().map(|span| Excerpt::new(source, span));
            error
        })
    }

    pub(crate) fn in_part(self, part: Part, index: usize) -> Self {
        self.map_each(|mut error| {
            error.0.part = Some(part);
            error.0.index_in_part = index;
            error.with_origin(part.name())
        })
    }

    /// Names the text at fault, such as a file.
    #[must_use]
    pub fn with_origin(self, origin: impl Into<String>) -> Self {
        let origin = origin.into();
        self.map_each(|mut error| {
            error.0.origin = Some(origin.clone());
            error
        })
    }

    pub(crate) fn without_origin(mut self) -> Self {
        self.0.origin = None;
        self
    }

    /// Says what was being worked on, before the message.
    #[must_use]
    pub fn with_context(self, context: &str) -> Self {
        self.map_each(|mut error| {
            error.0.message = format!("{context}: {}", error.0.message);
            error
        })
    }

    pub(crate) fn map_message(self, change: impl Fn(&str) -> String) -> Self {
        self.map_each(|mut error| {
            error.0.message = change(&error.0.message);
            error
        })
    }

    /// Corrects the position for a source that itself starts at this line and column of a file.
    pub(crate) fn starting_at(mut self, (line, column): (usize, usize)) -> Self {
        if let Some(excerpt) = &mut self.0.excerpt {
            if excerpt.line == 1 {
                excerpt.column += column - 1;
            }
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

    /// The name of the text at fault: a file, or a part of a rule.
    pub fn origin(&self) -> Option<&str> {
        self.0.origin.as_deref()
    }

    /// The part of a rule that it is in, whether it came of compiling or of evaluating.
    ///
    /// ```
    /// use jobcond::{Part, Rule};
    ///
    /// let rule = Rule::builder().failure("a > 1").or_failure("len(1) > 1");
    /// let error = rule.build().unwrap_err();
    /// assert_eq!((error.part(), error.index_in_part()), (Some(Part::Failure), 1));
    /// ```
    pub fn part(&self) -> Option<Part> {
        self.0.part
    }

    /// Which expression of [`Error::part`] it is in, counting from 0 in the order of
    /// [`Rule::sources`](crate::Rule::sources).
    pub fn index_in_part(&self) -> usize {
        self.0.index_in_part
    }

    /// This error, then the others that compiling found with it: at most 50 in all.
    ///
    /// Compiling goes on past an unknown function, a wrong type or a bad literal. Malformed text
    /// has one error, at the first place that can't be read.
    ///
    /// ```
    /// let error = jobcond::Program::compile(r#"exsits(a) && age("noon") > 1"#).unwrap_err();
    /// let spans: Vec<_> = error.iter().map(|error| error.span()).collect();
    /// assert_eq!(spans, [Some(0..6), Some(17..23)]);
    /// ```
    pub fn iter(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.0.further)
    }

    /// The message, the underlined place and the help, as plain text of several lines.
    pub fn render(&self) -> String {
        self.render_with(&Renderer::plain())
    }

    /// As [`Error::render`], coloured for a terminal with ANSI escapes.
    pub fn render_styled(&self) -> String {
        self.render_with(&Renderer::styled())
    }

    fn render_with(&self, renderer: &Renderer) -> String {
        let title = |message| text::title(Level::ERROR, message);
        if let Some(excerpt) = &self.0.excerpt {
            return excerpt.render(title(self.message()), self.help(), self.origin(), renderer);
        }
        let message = match self.origin() {
            Some(origin) => format!("{origin}: {}", self.message()),
            None => self.message().to_owned(),
        };
        let help = self
            .help()
            .map(|help| Level::HELP.message(text::printable(help)));
        renderer.render(&[Group::with_title(title(&message)).elements(help)])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match (&self.0.origin, self.position()) {
            (Some(origin), Some((line, column))) => {
                format!(" ({origin}, line {line}, column {column})")
            }
            (None, Some((line, column))) => format!(" (line {line}, column {column})"),
            (Some(origin), None) => format!(" ({origin})"),
            (None, None) => String::new(),
        };
        let mut line = format!("{}{place}", self.message());
        if let Some(help) = self.help() {
            line += &format!("; {help}");
        }
        f.write_str(&text::printable(&line))
    }
}

impl std::error::Error for Error {}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (line, column) = self.position().unzip();
        let mut error = serializer.serialize_struct("Error", 10)?;
        error.serialize_field("kind", &self.0.kind)?;
        error.serialize_field("message", &self.0.message)?;
        error.serialize_field("help", &self.0.help)?;
        error.serialize_field("span", &self.0.span)?;
        error.serialize_field("line", &line)?;
        error.serialize_field("column", &column)?;
        error.serialize_field("origin", &self.0.origin)?;
        error.serialize_field("part", &self.0.part)?;
        error.serialize_field("indexInPart", &self.0.index_in_part)?;
        error.serialize_field("further", &self.0.further)?;
        error.end()
    }
}

/// Gathers the errors of one compilation, in the order that they are found.
#[derive(Debug, Default)]
pub(crate) struct Errors(Vec<Error>);

impl Errors {
    /// Each error keeps an excerpt, which takes a scan of its text.
    const MOST: usize = 50;

    /// Keeps the first word on each place, as a later one is an echo of it.
    pub(crate) fn push(&mut self, error: Error) {
        let place = |error: &Error| (error.part(), error.index_in_part(), error.span());
        if !self.is_full() && !self.0.iter().any(|known| place(known) == place(&error)) {
            self.0.push(error);
        }
    }

    pub(crate) fn extend(&mut self, errors: impl Iterator<Item = Error>) {
        for error in errors {
            self.push(error);
        }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.0.len() >= Self::MOST
    }

    /// The first error, with the others attached.
    pub(crate) fn into_result(self) -> Result<()> {
        let mut errors = self.into_iter();
        let Some(mut first) = errors.next() else {
            return Ok(());
        };
        first.0.further = errors.collect();
        Err(first)
    }
}

impl IntoIterator for Errors {
    type Item = Error;
    type IntoIter = std::vec::IntoIter<Error>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
