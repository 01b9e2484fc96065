//! The explanation of one expression.

use serde::Serialize;

use super::seen::SeenValue;
use super::trace::TraceStep;
use crate::error::Error;
use crate::part::Part;

/// How one expression came to its value on one document.
///
/// ```
/// use jobcond::{Document, Program, explain};
///
/// let explanation = explain::program(&Program::compile("done")?, &Document::parse(br#"{"done": true}"#)?);
/// let value = serde_json::json!({"missing": false, "summary": "true", "json": "true"});
/// assert_eq!(
///     serde_json::to_value(&explanation)?,
///     serde_json::json!({
///         "expression": "done",
///         "part": null,
///         "indexInPart": 0,
///         "title": "done",
///         "steps": [{
///             "kind": "path",
///             "span": {"start": 0, "end": 4},
///             "text": "done → true",
///             "value": value,
///             "steps": [],
///         }],
///         "firstLoss": null,
///         "cutShort": false,
///         "value": value,
///         "holds": true,
///         "conclusion": "result: true; it holds",
///         "error": null,
///     })
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    pub(super) expression: String,
    pub(super) part: Option<Part>,
    pub(super) index_in_part: usize,
    pub(super) title: String,
    pub(super) steps: Vec<TraceStep>,
    pub(super) first_loss: Option<TraceStep>,
    #[serde(rename = "cutShort")]
    pub(super) is_cut_short: bool,
    pub(super) value: Option<SeenValue>,
    pub(super) holds: Option<bool>,
    pub(super) conclusion: Option<String>,
    pub(super) error: Option<Error>,
}

impl Explanation {
    /// The expression as it was written. All spans count bytes of it.
    pub fn expression(&self) -> &str {
        &self.expression
    }

    /// The part of a rule that the expression is in, if it is in one.
    pub fn part(&self) -> Option<Part> {
        self.part
    }

    /// Which expression of [`Explanation::part`] it is, counting from 0 in the order of
    /// [`Rule::sources`](crate::Rule::sources).
    pub fn index_in_part(&self) -> usize {
        self.index_in_part
    }

    /// A line to show before the steps, such as `failure: condition("Failed")`.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The expression's operands, or the steps of its path, as far as they were evaluated.
    pub fn steps(&self) -> &[TraceStep] {
        &self.steps
    }

    /// The loss to show where there is room for only one: the first, at any depth, that says why
    /// nothing was found, or else the first. `None` if the expression holds.
    pub fn first_loss(&self) -> Option<&TraceStep> {
        self.first_loss.as_ref()
    }

    /// Whether steps were left out, after some hundreds. The value is still that of the whole.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// The expression's value, unless an error came first.
    pub fn value(&self) -> Option<&SeenValue> {
        self.value.as_ref()
    }

    /// Whether it holds as a condition in its dialect. `None` after an error, and for a value that
    /// is no condition, such as a number in the default dialect.
    pub fn holds(&self) -> Option<bool> {
        self.holds
    }

    /// A line to show after the steps, such as `result: true; it holds`, if there is a value.
    pub fn conclusion(&self) -> Option<&str> {
        self.conclusion.as_deref()
    }

    /// The error that ended the evaluation. The steps lead up to it.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }
}
