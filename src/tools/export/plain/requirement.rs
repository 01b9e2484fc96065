//! Says a requirement of an Argo selector in the default dialect.

use super::build::Builder;
use crate::document::json::Number;
use crate::error::Result;
use crate::syntax::ast::{Comparison, Expr, ExprKind, Literal, Requirement, SelectorOperator};
use crate::tools::export::amounts::{no_amounts_in_argo, orders_amounts};
use crate::tools::export::operand::is_label_or_annotation;

/// Argo's `cpu < 1` fails on `100m`, where a comparison would hold.
pub(super) fn refuse_order_of_amounts(condition: &Expr) -> Result<()> {
    for expr in condition.descendants() {
        if let ExprKind::Requirement(requirement) = &expr.kind
            && matches!(
                requirement.operator,
                SelectorOperator::Greater | SelectorOperator::Less
            )
            && orders_amounts(
                &requirement.key,
                &Literal::Number(requirement.bound().to_string()),
            )
        {
            return Err(no_amounts_in_argo(expr.span));
        }
    }
    Ok(())
}

pub(super) fn as_comparison(requirement: &Requirement, build: Builder) -> Expr {
    let key = || requirement.key.clone();
    let bound = || Literal::Number(requirement.bound().to_string());
    let affirmed = match requirement.operator {
        SelectorOperator::Exists | SelectorOperator::DoesNotExist => build.exists(key()),
        SelectorOperator::Greater => build.compare(key(), Comparison::Greater, bound()),
        SelectorOperator::Less => build.compare(key(), Comparison::Less, bound()),
        SelectorOperator::Equal
        | SelectorOperator::NotEqual
        | SelectorOperator::In
        | SelectorOperator::NotIn => has_one_of_its_texts(requirement, build),
    };
    if requirement.operator.is_negation() {
        build.not(affirmed)
    } else {
        affirmed
    }
}

fn has_one_of_its_texts(requirement: &Requirement, build: Builder) -> Expr {
    let key = || requirement.key.clone();
    let mut literals = Vec::new();
    let mut other_tests = Vec::new();
    for text in requirement.texts().filter(|text| !text.is_empty()) {
        match (text, Number::parse(text.as_bytes())) {
            _ if is_label_or_annotation(&requirement.key) => {
                literals.push(Literal::String(text.to_owned()))
            }
            ("true" | "false", _) => literals.push(Literal::Bool(text == "true")),
            (_, None) => literals.push(Literal::String(text.to_owned())),
            (_, Some(number)) if is_text_of(number, text) => {
                literals.push(Literal::Number(text.to_owned()));
            }
            // No number has the text `007`, and only a pattern doesn't take it for 7.
            (_, Some(_)) => {
                let pattern = Literal::String(text.to_owned());
                other_tests.push(build.compare(key(), Comparison::Like, pattern));
            }
        }
    }
    if requirement.texts().any(str::is_empty) {
        let empty = Literal::String(String::new());
        // Beside a number, gjson would take `== ""` for `== 0`.
        if literals
            .iter()
            .any(|literal| matches!(literal, Literal::Number(_)))
        {
            other_tests.push(build.compare(key(), Comparison::Like, empty));
        } else {
            literals.push(empty);
        }
        let is_unset = build.compare(key(), Comparison::Equal, Literal::Null);
        other_tests.push(build.and(vec![build.exists(key()), is_unset]));
    }
    let is_listed = (!literals.is_empty()).then(|| build.one_of(key(), literals));
    build.or(is_listed.into_iter().chain(other_tests).collect())
}

/// Whether Argo would see `text` in a field that holds `number`.
fn is_text_of(number: Number, text: &str) -> bool {
    match number {
        Number::Int(int) => int.to_string() == text,
        Number::Float(float) => float.to_string() == text,
    }
}
