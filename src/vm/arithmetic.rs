//! Arithmetic on the stack's values.

use super::{StackValue, Vm};
use crate::document::json::Number;
use crate::error::Result;
use crate::syntax::ast::Arithmetic;
use crate::syntax::functions::numbers::{calculate, number, overflow};

impl Vm<'_, '_> {
    #[inline(never)]
    pub(super) fn arithmetic(
        &mut self,
        left: StackValue,
        operator: Arithmetic,
        right: StackValue,
    ) -> Result<StackValue> {
        if left.is_drifting() || right.is_drifting() {
            return self.drifting_arithmetic(left, operator, right);
        }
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
