//! What completion offers.

use std::borrow::Cow;
use std::ops::Range;

use serde::Serialize;

use crate::sort;
use crate::syntax::catalogue::Builtin;

/// The candidates for a cursor, and the text that one of them would replace.
///
/// ```
/// let completions = jobcond::complete::Completer::new().complete("items.@rev", 10);
/// assert_eq!(
///     serde_json::to_value(&completions)?,
///     serde_json::json!({
///         "range": {"start": 6, "end": 10},
///         "candidates": [{
///             "text": "@reverse",
///             "kind": "modifier",
///             "usage": "@reverse",
///             "help": "The elements or members in reverse order.",
///         }],
///     })
/// );
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Completions {
    range: Range<usize>,
    candidates: Vec<Completion>,
}

impl Completions {
    /// Of candidates with the same text, the first is kept.
    pub(crate) fn new(range: Range<usize>, mut candidates: Vec<Completion>) -> Self {
        sort::by(&mut candidates, |a, b| a.text.cmp(&b.text));
        candidates.dedup_by(|a, b| a.text == b.text);
        Self { range, candidates }
    }

    /// The same candidates for a file that holds the expression.
    #[cfg(feature = "yaml")]
    pub(crate) fn moved(mut self, range: Range<usize>, escaped: impl Fn(&str) -> String) -> Self {
        for candidate in &mut self.candidates {
            candidate.text = escaped(&candidate.text);
        }
        Self { range, ..self }
    }

    /// The bytes to replace: the word so far, which may be empty. It ends at the cursor.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Those that start with the word so far, a value's quote aside, sorted by their text.
    pub fn candidates(&self) -> &[Completion] {
        &self.candidates
    }
}

/// What a [`Completion`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CompletionKind {
    /// A key of an object.
    Key,
    /// A function.
    Function,
    /// A built-in or custom modifier.
    Modifier,
    /// A text that a field has at times, such as a state or a condition's type.
    Value,
    /// A name that a rule file defines under `let`.
    Name,
}

/// One thing that could be written at the cursor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Completion {
    text: String,
    kind: CompletionKind,
    usage: Option<&'static str>,
    help: Option<Cow<'static, str>>,
}

impl Completion {
    pub(crate) fn new(kind: CompletionKind, text: String) -> Self {
        Self {
            text,
            kind,
            usage: None,
            help: None,
        }
    }

    pub(super) fn described_by(mut self, builtin: Builtin) -> Self {
        self.usage = Some(builtin.usage());
        self.help = Some(builtin.help().into());
        self
    }

    pub(crate) fn with_help(mut self, help: Option<String>) -> Self {
        self.help = help.map(Cow::Owned);
        self
    }

    /// A value also completes its own start without the quote.
    pub(super) fn completes(&self, word: &str) -> bool {
        let is_value = self.kind == CompletionKind::Value;
        self.text.starts_with(word)
            || (is_value && self.text.trim_start_matches('"').starts_with(word))
    }

    /// What to write: a key with its escapes, a function with its `(`, a modifier with its `@`, a value
    /// with its quotes unless it is already in a string or a selector.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What it names.
    pub fn kind(&self) -> CompletionKind {
        self.kind
    }

    /// How a built-in function or modifier is written, as in [`Builtin::usage`].
    pub fn usage(&self) -> Option<&str> {
        self.usage
    }

    /// Where that is known: a built-in's [help](Builtin::help), in Markdown, or as plain text a key's
    /// description in its schema, or a name's definition.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }
}
