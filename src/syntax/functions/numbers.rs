//! Arithmetic: exact on integers, and an error rather than a wrapped or infinite result.

use crate::document::decoded::Decoded;
use crate::document::json::Number;
use crate::error::{Error, ErrorKind, Result};
use crate::syntax::ast::Arithmetic;
use crate::syntax::types::{Types, wrong_type};

/// `None` for null and missing. `user` is the operator or function that needs a number.
pub(crate) fn number(view: &Decoded<'_>, user: &str) -> Result<Option<Number>> {
    match view {
        Decoded::Number(number) => Ok(Some(*number)),
        Decoded::Missing | Decoded::Null => Ok(None),
        other => Err(wrong_type(user, Types::NUMBER, Types::of(other))),
    }
}

pub(crate) fn calculate(left: Number, operator: Arithmetic, right: Number) -> Result<Number> {
    if operator == Arithmetic::Divide && right == Number::Int(0) {
        return Err(Error::new(ErrorKind::Value, "division by zero"));
    }
    if let (Number::Int(left), Number::Int(right)) = (left, right)
        && (operator != Arithmetic::Divide || left.checked_rem(right) == Some(0))
    {
        let exact = match operator {
            Arithmetic::Add => left.checked_add(right),
            Arithmetic::Subtract => left.checked_sub(right),
            Arithmetic::Multiply => left.checked_mul(right),
            Arithmetic::Divide => left.checked_div(right),
        };
        return exact
            .filter(|&exact| i64::try_from(exact).is_ok())
            .map(Number::Int)
            .ok_or_else(overflow);
    }
    let (left, right) = (left.as_f64(), right.as_f64());
    let result = match operator {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        Arithmetic::Divide => left / right,
    };
    if result.is_finite() {
        Ok(Number::Float(result))
    } else {
        Err(overflow())
    }
}

pub(crate) fn overflow() -> Error {
    Error::new(
        ErrorKind::Value,
        "arithmetic overflow: the result doesn't fit in 64 bits",
    )
}
