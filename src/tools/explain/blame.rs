//! Decides which parts of an expression are to blame for a whole that doesn't hold.
//!
//! The whole is needed to hold. A part that doesn't meet its [`Need`] hands needs on to its operands:
//! `&&` and `||` the same one, `!` the opposite, and a test that its sides be there. A part that meets
//! its need hands on none, so nothing inside it is blamed. The match is *lost* at the innermost parts
//! whose need is unmet.

use super::describe::first_few;
use super::evaluate::CurrentValue;
use super::explainer::Explainer;
use super::seen::SeenValue;
use super::trace::{TraceKind, TraceStep, has_loss};
use crate::document::json::{JsonType, Scanner};
use crate::error::Result;
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::dialect::Holds;
use crate::vm::program::Value;

/// What the whole needs of a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    /// The part is not to blame, whatever it gives.
    Nothing,
    /// That it holds, or that it doesn't.
    Truth(bool),
    /// That it isn't missing.
    Value,
    /// That it isn't missing, null or empty.
    Content,
}

impl Need {
    pub(super) fn is_blame(self) -> bool {
        self != Self::Nothing
    }

    /// What a part with this need asks of an operand. One that isn't to blame asks nothing.
    pub(super) fn asks(self, of_operand: Self) -> Self {
        if self.is_blame() { of_operand } else { self }
    }

    pub(super) fn negated(self) -> Self {
        match self {
            Self::Truth(holds) => Self::Truth(!holds),
            _ => Self::Nothing,
        }
    }

    /// The kind of a step that says why nothing was found, in a part with this need.
    pub(super) fn kind_of_absence(self) -> TraceKind {
        if self.is_blame() {
            TraceKind::Lost
        } else {
            TraceKind::Note
        }
    }
}

impl Explainer<'_, '_> {
    /// Evaluates `expr`, and gives with its value the `need` back if that doesn't meet it. An error
    /// takes no blame.
    pub(super) fn look_at(
        &mut self,
        expr: &Expr,
        current: CurrentValue<'_>,
        need: Need,
    ) -> (Result<SeenValue>, Need) {
        let value = match self.value(expr, current) {
            Ok(value) => value,
            Err(error) => return (Err(error), Need::Nothing),
        };
        let is_unmet = match need {
            Need::Nothing => false,
            Need::Truth(needed) => match value.as_bool() {
                Some(holds) => holds != needed,
                None => self.holds(expr, current).is_ok_and(|holds| holds != needed),
            },
            Need::Value => value.is_missing(),
            Need::Content => is_absent(&value) || is_empty(&value),
        };
        let unmet = if is_unmet { need } else { Need::Nothing };
        (Ok(SeenValue::new(&value)), unmet)
    }

    /// Blames `expr` itself for its `unmet` need, unless one of its `steps` has taken the blame.
    pub(super) fn blame(
        &self,
        expr: &Expr,
        value: &SeenValue,
        unmet: Need,
        steps: &mut Vec<TraceStep>,
    ) {
        if !unmet.is_blame() || has_loss(steps) {
            return;
        }
        let expr = expr.ungrouped();
        let (name, seen) = (self.name(expr.span), value.summary());
        let mut text = match (unmet, self.dialect().holds()) {
            (Need::Truth(false), _) => format!("`{name}` holds, and must not"),
            (Need::Truth(true), Holds::WhenContainer) => {
                format!("`{name}` is {seen}, and only an object or a non-empty array holds")
            }
            _ => format!("`{name}` is {seen}"),
        };
        let sides = self.sides(expr, steps);
        if !sides.is_empty() {
            text = format!("{text}: {sides}");
        }
        steps
            .push(TraceStep::new(TraceKind::Lost, expr.span, text).with_value(Some(value.clone())));
    }

    /// The values that a test or a call was given, but for literals.
    fn sides(&self, expr: &Expr, steps: &[TraceStep]) -> String {
        if matches!(
            expr.kind,
            ExprKind::Path(_) | ExprKind::And(_) | ExprKind::Or(_)
        ) {
            return String::new();
        }
        let operands = steps.iter().filter(|it| it.kind() == TraceKind::Operand);
        first_few(operands.filter_map(|side| {
            let seen = side.value()?.summary();
            Some(format!("{} is {seen}", self.name(side.place())))
        }))
    }
}

/// Whether `??` passes over it.
pub(super) fn is_absent(value: &Value<'_>) -> bool {
    value.as_json().is_none_or(|json| json == "null")
}

/// Whether it is a container with nothing in it but empty arrays, as a multipath that found nothing is.
pub(super) fn is_empty(value: &Value<'_>) -> bool {
    let items = |json| Scanner::new().items(json);
    let is_empty_array =
        |json| JsonType::at(json, 0) == JsonType::Array && items(json).next().is_none();
    value.as_json().map(str::as_bytes).is_some_and(|json| {
        JsonType::at(json, 0).is_container() && items(json).all(|it| is_empty_array(it.value))
    })
}
