//! Paths in gjson 1.14.1, and the tests that can be asked of one.

use super::test::{GjsonLogic, GjsonTest};
use crate::error::Result;
use crate::syntax::ast::Span;
use crate::tools::export::logic::Logic;
use crate::tools::export::refusal::refuse;

/// A gjson path from the current value.
#[derive(Clone, Debug, Default)]
pub(super) struct GjsonPath {
    /// Empty for the current value itself.
    pub(super) text: String,
    /// A dot would go on inside a mapping or a wildcard or, after a key with an escape, meet a bug in 1.14.1.
    pub(super) needs_pipe: bool,
    /// It has a query with a rest, which ends the whole path if nothing matches.
    pub(super) may_end_early: bool,
    pub(super) result: ResultShape,
}

/// What is known of a path's result without a document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum ResultShape {
    #[default]
    Unknown,
    /// An element that passed a test of its fields.
    Match,
    /// An array of such elements.
    Matches,
    Array,
    /// An array whose members are each a match or an array of them.
    MultipathOfMatches,
    Multipath,
}

impl GjsonPath {
    pub(super) fn into_text(self) -> String {
        if self.text.is_empty() {
            "@this".to_owned()
        } else {
            self.text
        }
    }

    /// Whether it finds only objects, which is what Katib needs to decode.
    pub(super) fn gives_matches(&self) -> bool {
        matches!(self.result, ResultShape::Match | ResultShape::Matches)
    }

    pub(super) fn is_array(&self) -> bool {
        matches!(self.result, ResultShape::Matches | ResultShape::Array)
    }

    /// Applies more steps to the whole result.
    pub(super) fn then(self, steps: &str) -> Self {
        let before = self.text;
        let text = if before.is_empty() {
            steps.to_owned()
        } else if self.may_end_early {
            format!("[{before}].0.{steps}")
        } else if self.needs_pipe {
            format!("{before}|{steps}")
        } else {
            format!("{before}.{steps}")
        };
        Self {
            text,
            needs_pipe: steps.contains('#'),
            may_end_early: false,
            result: ResultShape::Unknown,
        }
    }

    /// `[path]`, and then more steps.
    pub(super) fn in_list_then(self, steps: &str) -> Self {
        Self::default().then(&format!("[{}].{steps}", self.into_text()))
    }

    /// `check` is an operator and a literal.
    pub(super) fn test(self, check: impl Into<String>) -> GjsonLogic {
        Logic::Test(GjsonTest::Plain {
            path: self.text,
            check: check.into(),
        })
    }

    pub(super) fn exists(self) -> GjsonLogic {
        if self.text.is_empty() {
            Logic::constant(true)
        } else {
            self.test("")
        }
    }

    pub(super) fn has_first_element(self) -> GjsonLogic {
        self.then("0").exists()
    }

    /// Neither missing nor null. 1.14.1 has no test for null, but can look at a value's text.
    pub(super) fn present(self) -> GjsonLogic {
        let exists = self.clone().exists();
        Logic::all([exists, self.then("@tostr").test(r#"!="null""#)])
    }

    pub(super) fn equals_null(self) -> GjsonLogic {
        let is_length = self.text.ends_with(".#") || self.text.ends_with("|#");
        if self.result != ResultShape::Unknown || is_length {
            return Logic::constant(false);
        }
        self.then("@tostr").test(r#"=="null""#)
    }

    /// The same value, for a test that is meant for only one of the types that it may have. The
    /// linter takes `@valid` to say so.
    pub(super) fn of_any_type(self) -> Self {
        self.then("@valid")
    }

    /// As a condition by itself: `true`, an object, or an array that isn't empty.
    pub(super) fn holds(self, span: Span) -> Result<GjsonLogic> {
        let flattened = self.clone().in_list_then("@flatten");
        // Katib fails on a first element that isn't an object, so only an object is passed on.
        let first_object = Logic::witness(flattened.clone().then(r#"[0].#(@tostr%"{*")#"#).text);
        match self.result {
            ResultShape::Multipath | ResultShape::MultipathOfMatches => Err(refuse(
                "Katib counts a multipath even if it found nothing",
                span,
            )),
            ResultShape::Match | ResultShape::Matches => Ok(Logic::witness(flattened.text)),
            ResultShape::Array => Ok(Logic::any([first_object, self.has_first_element()])),
            // The type isn't known, but the text tells it.
            ResultShape::Unknown => {
                let text = self.then("@ugly.@tostr");
                let is_true = text.clone().test(r#"=="true""#);
                let is_array_with_elements = text.test(r#"%"[?*]""#);
                Ok(Logic::any([first_object, is_true, is_array_with_elements]))
            }
        }
    }
}
