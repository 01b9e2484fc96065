//! Finds the orders of quantities, which the default dialect compares by amount and no other does.

use super::operand::{OperandForm, is_label_or_annotation};
use super::refusal::refuse;
use crate::document::json::Number;
use crate::document::quantity::Quantity;
use crate::error::Error;
use crate::kubernetes::amounts;
use crate::syntax::ast::{Expr, Literal, Path, Span, StepKind};

/// The amount that a text literal spells.
pub(super) fn spelt_amount(literal: &Literal) -> Option<Quantity> {
    match literal {
        Literal::String(text) | Literal::Bare(text) => Quantity::parse(text.as_bytes()),
        Literal::Null | Literal::Bool(_) | Literal::Number(_) => None,
    }
}

/// Whether `subject` is taken for a quantity where it is ordered against `bound`.
pub(super) fn orders_amounts(subject: &Expr, bound: &Literal) -> bool {
    match (OperandForm::of(subject), bound) {
        (OperandForm::Defaulted { value, default }, _) => {
            orders_amounts(value, bound) || (spelt_amount(default).is_some() && has_unit(default))
        }
        (OperandForm::Path(path), Literal::Number(_)) => amounts::is_amount(&keys_of(path)),
        (OperandForm::Path(path), _) if amounts::is_no_amount(&keys_of(path)) => {
            // A counter is a number to all, but a label that counts is a text.
            spelt_amount(bound).is_some() && (is_label_or_annotation(subject) || has_unit(bound))
        }
        _ => spelt_amount(bound).is_some(),
    }
}

fn has_unit(amount: &Literal) -> bool {
    Number::parse(amount.text().as_bytes()).is_none()
}

/// Any other step counts as an empty key.
fn keys_of(path: &Path) -> Vec<&str> {
    let keys = path.steps.iter().map(|step| match &step.kind {
        StepKind::Key(key) => key.as_str(),
        _ => "",
    });
    keys.collect()
}

pub(super) fn no_amounts_in_gjson(span: Span) -> Error {
    let reason =
        "gjson orders a quantity as text and not by amount, so there 512Mi is more than 1Gi";
    refuse(reason, span).with_help(
        "list the values with `in`; if the field is a number, test it in a query, as in `[@this].#(field > 3)`",
    )
}

pub(super) fn no_amounts_in_argo(span: Span) -> Error {
    let reason = "Argo orders only whole numbers, and can't read the amount of a quantity such as 512Mi or 100m";
    refuse(reason, span)
}
