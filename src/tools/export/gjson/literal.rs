//! Literals as the values of gjson's tests.

use crate::document::json::Number;
use crate::error::{Error, Result};
use crate::syntax::ast::{Expr, Literal, Span};
use crate::tools::export::comparison::LiteralCheck;
use crate::tools::export::refusal::refuse;

/// From here on, a float can't tell an integer from the next.
const FIRST_INEXACT_INTEGER: u128 = 1 << 53;

/// The operator and the literal.
pub(super) fn spell_check(check: LiteralCheck<'_>) -> Result<String> {
    let literal = spell(check.literal, check.literal_span)?;
    Ok(format!("{}{literal}", check.comparison.symbol()))
}

/// Refuses an expression that is no literal.
pub(super) fn spell_literal(expr: &Expr) -> Result<String> {
    match expr.as_literal() {
        Some(literal) => spell(literal, expr.span),
        None => Err(two_fields(expr.span)),
    }
}

pub(super) fn two_fields(span: Span) -> Error {
    let reason = "gjson compares a field only with a literal, never with another field";
    refuse(reason, span)
}

fn spell(literal: &Literal, span: Span) -> Result<String> {
    let reason = match literal {
        Literal::Null => "gjson 1.14.1 can't look for null here",
        Literal::Number(digits) if is_inexact_integer(digits) => {
            "gjson compares integers this large only roughly, as floats"
        }
        _ if literal.text().starts_with('~') => {
            "gjson 1.14.1 has its own meaning for this value with `~`"
        }
        _ => return Ok(literal.to_json()),
    };
    Err(refuse(reason, span))
}

fn is_inexact_integer(digits: &str) -> bool {
    match Number::parse(digits.as_bytes()) {
        Some(Number::Int(integer)) => integer.unsigned_abs() >= FIRST_INEXACT_INTEGER,
        _ => false,
    }
}
