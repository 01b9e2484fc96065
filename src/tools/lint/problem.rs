//! What a lint rule says about a piece of text, and the edit that mends it.

use std::ops::Range;

use serde::Serialize;

/// A replacement that is safe to make without asking. [`Finding::fix`](super::Finding::fix) has an example.
///
/// It serializes as `{"span": {"start": 16, "end": 24}, "replacement": "..."}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Edit {
    pub(crate) span: Range<usize>,
    pub(crate) replacement: String,
}

impl Edit {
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
    pub(crate) fix: Option<Edit>,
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
}
