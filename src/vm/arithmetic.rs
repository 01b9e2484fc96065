//! Arithmetic: exact on integers, and an error rather than a wrapped or infinite result.

use super::value::Decoded;
use super::{StackValue, Vm};
use crate::compiler::wrong_type;
use crate::document::json::Number;
use crate::error::{Error, ErrorKind, Result};
use crate::syntax::ast::Arithmetic;
use crate::syntax::types::Types;

impl Vm<'_, '_> {
    #[inline(never)]
    pub(super) fn arithmetic(
        &mut self,
        left: StackValue,
        operator: Arithmetic,
        right: StackValue,
    ) -> Result<StackValue> {
        let left = number(&self.decode(left)?, operator.symbol())?;
        let right = number(&self.decode(right)?, operator.symbol())?;
        match (left, right) {
            (Some(left), Some(right)) => self.number_value(calculate(left, operator, right)?),
            _ => Ok(StackValue::Missing),
        }
    }

    pub(super) fn number_value(&mut self, number: Number) -> Result<StackValue> {
        match number {
            Number::Float(float) if float.is_finite() => Ok(StackValue::Float(float.to_bits())),
            Number::Float(_) => Err(overflow()),
            Number::Int(int) => match i64::try_from(int) {
                Ok(int) => Ok(StackValue::Int(int)),
                Err(_) => self.store(int.to_string().as_bytes()),
            },
        }
    }
}

/// `None` for null and missing. `user` is the operator or function that needs a number.
pub(super) fn number(view: &Decoded<'_>, user: &str) -> Result<Option<Number>> {
    match view {
        Decoded::Number(number) => Ok(Some(*number)),
        Decoded::Missing | Decoded::Null => Ok(None),
        other => Err(wrong_type(user, Types::NUMBER, other.types())),
    }
}

pub(super) fn calculate(left: Number, operator: Arithmetic, right: Number) -> Result<Number> {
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

fn overflow() -> Error {
    Error::new(
        ErrorKind::Value,
        "arithmetic overflow: the result doesn't fit in 64 bits",
    )
}
