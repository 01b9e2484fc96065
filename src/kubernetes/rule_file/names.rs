//! Named sub-expressions: `let: {name: expression}`, used as `$name`.
//!
//! A name is replaced by its text in parentheses as the file is read, so every tool and export sees an
//! ordinary expression. An [`Expansion`] knows where each of its parts was written.

use std::cell::Cell;
use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

use super::{in_scalar, invalid, whole_text};
use crate::document::yaml::{self, Node};
use crate::error::{Error, ErrorKind, Result};
use crate::options::{Dialect, Options};
use crate::syntax::{self, Token};
use crate::text::{abridged, closest};

pub(crate) const LET: &str = "let";

// docs/limits.md states these.
const MOST_NAMES: usize = 128;
const MOST_NESTING: usize = 16;
const EXPANDED_PER_BYTE: usize = 64;
const EXPANDED_IN_ANY_FILE: usize = 1 << 20;

/// The names that are in force at some place of a file.
#[derive(Clone)]
pub(crate) struct Names<'y> {
    /// The mappings of each `let` around here, the innermost last.
    mappings: Vec<Node<'y>>,
    /// The bytes that the file's names may still expand to.
    budget: Rc<Cell<usize>>,
    /// Whether the tests have checked the file already, as they have a built-in one.
    is_trusted: bool,
}

/// An expression with its names written out.
pub(crate) struct Expansion<'y> {
    pub(crate) scalar: Node<'y>,
    text: String,
    pub(crate) uses: Vec<NameUse<'y>>,
}

pub(crate) struct NameUse<'y> {
    pub(crate) name: &'y str,
    /// In the scalar's text, with the `$`.
    pub(crate) written: Range<usize>,
    /// In the expansion's text, with the parentheses.
    pub(crate) expanded: Range<usize>,
    pub(crate) definition: Expansion<'y>,
}

/// An expression that uses names, as it was written, so that it can be printed so again.
#[derive(Debug)]
pub(crate) struct Written {
    text: String,
    /// Each name that it needs and its text, after those that it needs in turn.
    definitions: Vec<(String, String)>,
}

impl<'y> Names<'y> {
    /// None yet, for a file of so many bytes.
    pub(crate) fn new(file_len: usize) -> Self {
        let budget = file_len.saturating_mul(EXPANDED_PER_BYTE);
        Self {
            mappings: Vec::new(),
            budget: Rc::new(Cell::new(budget.max(EXPANDED_IN_ANY_FILE))),
            is_trusted: false,
        }
    }

    /// None, and what is left of the file's budget, for a reader that keeps one document at a time.
    pub(crate) fn for_next_document<'n>(&self) -> Names<'n> {
        Names {
            mappings: Vec::new(),
            budget: self.budget.clone(),
            is_trusted: self.is_trusted,
        }
    }

    /// None yet, for a packed entry.
    pub(crate) fn for_packed() -> Self {
        Self {
            is_trusted: true,
            ..Self::new(0)
        }
    }

    /// Those of a packed entry.
    pub(crate) fn of_packed(entry: Node<'y>) -> Self {
        Self {
            mappings: entry.get(LET).into_iter().collect(),
            ..Self::for_packed()
        }
    }

    /// These, and over them those of the `let` of a document, a rule or a cause.
    pub(crate) fn within(&self, holder: Node<'y>) -> Result<Self> {
        let mut inner = self.clone();
        let Some(mapping) = holder.get(LET) else {
            return Ok(inner);
        };
        if !mapping.is_mapping() {
            let error = invalid(mapping, "`let` must be a mapping of names to expressions");
            return Err(error.with_help("write `let: {done: status.phase == \"Done\"}`"));
        }
        for (count, (key, scalar)) in mapping.members().enumerate() {
            let name = key.text().unwrap_or_default();
            if !is_name(name) {
                let message = "a name is letters, digits and `_`, and starts with a letter";
                return Err(invalid(key, message).with_help("the `$` goes only where it is used"));
            }
            if count == MOST_NAMES {
                let message = format!("one `let` may have at most {MOST_NAMES} names");
                return Err(Error::new(ErrorKind::Limit, message).at(key.span()));
            }
            whole_text(scalar, name)?;
        }
        inner.mappings.push(mapping);
        Ok(inner)
    }

    /// The key and the scalar of each name, the innermost first.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = (Node<'y>, Node<'y>)> {
        self.mappings.iter().rev().flat_map(|it| it.members())
    }

    /// Only the default dialect has names. Where there is no `let`, `$name` is a key like any other.
    ///
    /// # Errors
    /// An unknown name, one that is defined by itself, or a passed limit, with its place in the file.
    pub(crate) fn expand(&self, scalar: Node<'y>, dialect: Dialect) -> Result<Expansion<'y>> {
        if dialect == Dialect::Jobcond && !self.mappings.is_empty() {
            return self.expand_inside(scalar, &mut Vec::new());
        }
        Ok(Expansion::plain(scalar))
    }

    /// `outer` has the names whose definitions are being expanded.
    fn expand_inside(&self, scalar: Node<'y>, outer: &mut Vec<&'y str>) -> Result<Expansion<'y>> {
        let source = scalar.text().unwrap_or_default();
        let (mut text, mut uses, mut copied) = (String::new(), Vec::new(), 0);
        for written in names_used(source) {
            let name = &source[written.start + 1..written.end];
            let here = |error: Error| in_scalar(error.at(written.clone()), scalar);
            let defining = self.definition(name, outer).map_err(here)?;
            outer.push(name);
            let definition = self.expand_inside(defining, outer)?;
            outer.pop();
            // A text such as `a) || (b` would reach out of its parentheses.
            if !self.is_trusted
                && let Some(error) = syntax::fault_in_tokens(&definition.text, &Options::new())
            {
                return Err(definition.locate(error));
            }
            self.spend(definition.text.len() + 16).map_err(here)?;

            text += &source[copied..written.start];
            let start = text.len();
            let _ = write!(text, "({})", definition.text.trim_end());
            copied = written.end;
            uses.push(NameUse {
                name,
                written,
                expanded: start..text.len(),
                definition,
            });
        }
        text += &source[copied..];
        Ok(Expansion { scalar, text, uses })
    }

    fn definition(&self, name: &str, outer: &[&str]) -> Result<Node<'y>> {
        let refusal = |message: String| Error::new(ErrorKind::Rules, message);
        let shown = abridged(name, 60);
        if outer.contains(&name) {
            return Err(refusal(format!("`${shown}` is defined by itself")));
        }
        if outer.len() == MOST_NESTING {
            let message = format!("names may nest at most {MOST_NESTING} deep");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let found = self.mappings.iter().rev().find_map(|it| it.get(name));
        found.ok_or_else(|| {
            let known = self.definitions().filter_map(|(key, _)| key.text());
            let help = match closest(name, known) {
                Some(meant) => format!("did you mean `${meant}`?"),
                None => format!("define it under `let`, or write `@.${shown}` for a field"),
            };
            refusal(format!("there is no name `${shown}`")).with_help(help)
        })
    }

    fn spend(&self, bytes: usize) -> Result<()> {
        let left = self.budget.get().checked_sub(bytes);
        self.budget.set(left.unwrap_or(0));
        left.map(drop).ok_or_else(|| {
            let message =
                format!("the names expand to more than {EXPANDED_PER_BYTE} times the file's size");
            Error::new(ErrorKind::Limit, message)
        })
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// The span of each `$name` in an expression of the default dialect, even an unfinished one.
pub(crate) fn names_used(source: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut continues_path = false;
    for (token, span) in syntax::tokens(source, &Options::new()) {
        if token == Token::Key && !continues_path && span.text(source).starts_with('$') {
            spans.push(span.into());
        }
        continues_path = matches!(token, Token::Dot | Token::Pipe);
    }
    spans
}

impl<'y> Expansion<'y> {
    /// Of a scalar in which `$name` is no name.
    pub(crate) fn plain(scalar: Node<'y>) -> Self {
        Self {
            scalar,
            text: scalar.text().unwrap_or_default().to_owned(),
            uses: Vec::new(),
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The innermost scalar that has all of a span of [`Self::text`], and the span in that scalar's text.
    /// A span that reaches into a name's text grows to the whole name.
    pub(crate) fn place(&self, span: Range<usize>) -> (Node<'y>, Range<usize>) {
        for used in &self.uses {
            let first = used.expanded.start + 1;
            if first <= span.start && span.end < used.expanded.end {
                return used.definition.place(span.start - first..span.end - first);
            }
        }
        let start = match self.uses.iter().rfind(|it| it.expanded.start <= span.start) {
            Some(used) if span.start < used.expanded.end => used.written.start,
            Some(used) => used.written.end + (span.start - used.expanded.end),
            None => span.start,
        };
        let end = match self.uses.iter().rfind(|it| it.expanded.start < span.end) {
            Some(used) => used.written.end + span.end.saturating_sub(used.expanded.end),
            None => span.end,
        };
        (self.scalar, start..end)
    }

    /// Moves an error from its place in [`Self::text`] to its place in the file.
    pub(crate) fn locate(&self, error: Error) -> Error {
        let Some(span) = error.span() else {
            return in_scalar(error, self.scalar);
        };
        let (scalar, span) = self.place(span);
        in_scalar(error.at(span), scalar)
    }

    /// `None` if it uses no name.
    pub(crate) fn written(&self) -> Option<Written> {
        let mut definitions = Vec::new();
        self.add_definitions(&mut definitions);
        (!definitions.is_empty()).then(|| Written {
            text: self.scalar.text().unwrap_or_default().to_owned(),
            definitions,
        })
    }

    fn add_definitions(&self, definitions: &mut Vec<(String, String)>) {
        for used in &self.uses {
            if !definitions.iter().any(|(name, _)| name == used.name) {
                used.definition.add_definitions(definitions);
                let text = used.definition.scalar.text().unwrap_or_default();
                definitions.push((used.name.to_owned(), text.to_owned()));
            }
        }
    }
}

/// Gathers the `let` of a rule or a cause that is being printed.
#[derive(Default)]
pub(crate) struct LetWriter<'w>(Vec<&'w (String, String)>);

impl<'w> LetWriter<'w> {
    /// The text to print: as it was written, unless one of its names already stands for another text.
    pub(crate) fn text_of(&mut self, expanded: &'w str, written: Option<&'w Written>) -> &'w str {
        let clashes = |(name, text): &(String, String)| {
            let mut known = self.0.iter();
            known.any(|(known, its_text)| known == name && its_text != text)
        };
        let Some(written) = written.filter(|it| !it.definitions.iter().any(clashes)) else {
            return expanded;
        };
        for definition in &written.definitions {
            if !self.0.contains(&definition) {
                self.0.push(definition);
            }
        }
        &written.text
    }

    /// As a member of an item of `rules` or `causes`.
    pub(crate) fn write(&self, file: &mut String) {
        if !self.0.is_empty() {
            let _ = writeln!(file, "    {LET}:");
        }
        for (name, text) in &self.0 {
            let text = yaml::scalar_of_lines(text, "        ");
            let _ = writeln!(file, "      {}: {text}", yaml::scalar(name));
        }
    }
}
