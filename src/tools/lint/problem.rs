//! What a lint rule says about a piece of text, and the edit that mends it.

use std::ops::Range;

use serde::Serialize;

use super::wording::{listed_names, shown};
use crate::syntax::ast::Span;
use crate::text::closest;

/// A replacement of a piece of text. [`Finding::fix`](super::Finding::fix) has an example.
///
/// It serializes as `{"span": {"start": 16, "end": 24}, "replacement": "..."}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Edit {
    pub(crate) span: Range<usize>,
    pub(crate) replacement: String,
}

impl Edit {
    /// The one edit that makes `new` of `old`, and leaves what they start and end with alone.
    #[cfg(feature = "yaml")]
    pub(crate) fn between(old: &str, new: &str) -> Option<Self> {
        fn shared_len(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
            a.zip(b)
                .take_while(|(a, b)| a == b)
                .map(|(c, _)| c.len_utf8())
                .sum()
        }
        let start = shared_len(old.chars(), new.chars());
        let end = shared_len(old[start..].chars().rev(), new[start..].chars().rev());
        (old != new).then(|| Self {
            span: start..old.len() - end,
            replacement: new[start..new.len() - end].to_owned(),
        })
    }

    /// The bytes to replace, in the text that the finding's own span counts in.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The text to put in their place.
    pub fn replacement(&self) -> &str {
        &self.replacement
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    pub(crate) span: Range<usize>,
    pub(crate) message: String,
    pub(crate) help: String,
    /// Safe to make without asking.
    pub(crate) fix: Option<Edit>,
    /// A guess, which the user must accept.
    pub(crate) suggestion: Option<Edit>,
}

impl Problem {
    pub(crate) fn new(
        span: impl Into<Range<usize>>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self {
            span: span.into(),
            message: message.into(),
            help: help.into(),
            fix: None,
            suggestion: None,
        }
    }

    pub(crate) fn with_fix(
        mut self,
        span: impl Into<Range<usize>>,
        replacement: impl Into<String>,
    ) -> Self {
        self.fix = Some(Edit {
            span: span.into(),
            replacement: replacement.into(),
        });
        self
    }

    pub(crate) fn with_fix_if(
        self,
        is_safe: bool,
        span: impl Into<Range<usize>>,
        replacement: impl Into<String>,
    ) -> Self {
        if is_safe {
            self.with_fix(span, replacement)
        } else {
            self
        }
    }

    pub(crate) fn with_suggestion(
        mut self,
        span: impl Into<Range<usize>>,
        replacement: impl Into<String>,
    ) -> Self {
        self.suggestion = Some(Edit {
            span: span.into(),
            replacement: replacement.into(),
        });
        self
    }

    /// A key that is none of `known`. The nearest takes its place, which for any slip but one of case is a guess.
    pub(crate) fn unknown_key(span: Span, message: String, key: &str, known: &[&str]) -> Self {
        let Some(meant) = closest(key, known.iter().copied()) else {
            let help = format!("it has {}", listed_names(known.iter().copied(), "and"));
            return Self::new(span, message, help);
        };
        let problem = Self::new(span, message, format!("did you mean `{}`?", shown(meant)));
        // The dialects escape other characters in different ways, or not at all.
        let is_bare = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
        if !meant.chars().all(is_bare) {
            problem
        } else if meant.eq_ignore_ascii_case(key) {
            problem.with_fix(span, meant)
        } else {
            problem.with_suggestion(span, meant)
        }
    }

    #[cfg(feature = "yaml")]
    pub(crate) fn edits_mut(&mut self) -> [&mut Option<Edit>; 2] {
        [&mut self.fix, &mut self.suggestion]
    }
}
