//! Whether a value holds, and which object is the witness to that.

use super::{StackValue, Vm};
use crate::compiler::bytecode::TruthRule;
use crate::compiler::not_a_condition;
use crate::document::decoded::Decoded;
use crate::document::json::{JsonType, next_item};
use crate::error::Result;
use crate::syntax::types::Types;

impl Vm<'_, '_> {
    #[inline(always)]
    pub(super) fn truth_of(&self, value: StackValue, rule: TruthRule) -> Result<StackValue> {
        if value.is_missing() {
            return Ok(StackValue::False);
        }
        match rule {
            TruthRule::Match => Ok(self.witness(value)),
            TruthRule::Katib => self.katib_truth(value),
            TruthRule::Jobcond => self.jobcond_truth(value),
        }
    }

    /// The truth of something that was found: itself if it is an object.
    #[inline]
    fn witness(&self, found: StackValue) -> StackValue {
        match self.of_type(found, JsonType::Object) {
            Some(object) => StackValue::Json(object),
            None => StackValue::True,
        }
    }

    #[inline]
    fn katib_truth(&self, value: StackValue) -> Result<StackValue> {
        match self.container(value) {
            Some((_, JsonType::Object)) => Ok(value),
            Some((array, _)) => match self.first_item(array)? {
                Some(first) => Ok(self.witness(StackValue::Json(array.at(first)))),
                None => Ok(StackValue::False),
            },
            None => Ok(StackValue::False),
        }
    }

    #[inline]
    fn jobcond_truth(&self, value: StackValue) -> Result<StackValue> {
        match self.container(value) {
            Some((container, _)) if container.found_nothing() => Ok(StackValue::False),
            Some((_, JsonType::Object)) => Ok(value),
            Some((array, _)) => match self.first_item(array)? {
                Some(_) if self.has_only_booleans(value)? => Err(not_a_condition(Types::ARRAY)),
                Some(first) => Ok(self.witness(StackValue::Json(array.at(first)))),
                None => Ok(StackValue::False),
            },
            None => match self.decode(value)? {
                Decoded::Bool(value) => Ok(StackValue::from_bool(value)),
                Decoded::Null => Ok(StackValue::False),
                other => Err(not_a_condition(Types::of(&other))),
            },
        }
    }

    fn has_only_booleans(&self, array: StackValue) -> Result<bool> {
        let Decoded::Array(json) = self.decode(array)? else {
            return Ok(false);
        };
        let is_boolean =
            |json: &[u8]| matches!(JsonType::at(json, 0), JsonType::True | JsonType::False);
        // The first element may be large, and its type alone nearly always settles it.
        if !next_item(json, 1).is_some_and(|first| is_boolean(&json[first..])) {
            return Ok(false);
        }
        for item in self.decoder().items(json) {
            if !is_boolean(item?.value) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
