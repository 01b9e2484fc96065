//! Comparison and membership outside gjson's own tests.

use super::{StackValue, Vm};
use crate::compiler::bytecode::Texts;
use crate::document::budget::INSTRUCTION;
use crate::document::decoded::Decoded;
use crate::document::json::JsonType;
use crate::error::Result;
use crate::syntax::ast::Comparison;
use crate::syntax::literals::Pattern;
use crate::syntax::types::{Types, wrong_type};

impl Vm<'_, '_> {
    /// A string is compared as it is written, without finding its end.
    #[inline(never)]
    pub(super) fn compare_texts(
        &self,
        left: StackValue,
        comparison: Comparison,
        texts: &Texts,
    ) -> Result<bool> {
        if let Some(text) = self.of_type(left, JsonType::String) {
            let json = &self.buffer(text)[text.start()..];
            let mut answers = texts.written.iter().map(|it| it.equals(json));
            if let Some(is_among) = answers.find(|&it| it != Some(false)).unwrap_or(Some(false)) {
                return Ok(is_among == matches!(comparison, Comparison::Equal | Comparison::In));
            }
        }
        self.compare(left, comparison, texts.literal.into())
    }

    #[inline(never)]
    pub(super) fn compare(
        &self,
        left: StackValue,
        comparison: Comparison,
        right: StackValue,
    ) -> Result<bool> {
        if left.is_missing() || right.is_missing() {
            return Ok(false);
        }
        let [left, right] = self.rivals(left, right);
        let (left, right) = (self.decode(left)?, self.decode(right)?);
        let decoder = self.decoder();
        let is_member = || {
            let no_collection =
                || wrong_type(comparison.symbol(), Types::COLLECTION, Types::of(&right));
            decoder.is_member(&left, &right)?.ok_or_else(no_collection)
        };
        Ok(match (comparison, &left, &right) {
            (Comparison::Equal, ..) => decoder.equal(&left, &right)?,
            (Comparison::NotEqual, ..) => !decoder.equal(&left, &right)?,
            (Comparison::In | Comparison::NotIn, _, Decoded::Null) => false,
            (Comparison::In, ..) => is_member()?,
            (Comparison::NotIn, ..) => !is_member()?,
            (
                Comparison::Like | Comparison::NotLike,
                Decoded::String(text),
                Decoded::String(pattern),
            ) => {
                // A pattern's parts take far more room than its text.
                self.budget.room_for(64 * pattern.len())?;
                self.budget.work(INSTRUCTION * pattern.len())?;
                let is_like =
                    self.is_like(text, &Pattern::new(&String::from_utf8_lossy(pattern)))?;
                if comparison == Comparison::Like {
                    is_like
                } else {
                    !is_like
                }
            }
            (Comparison::Like | Comparison::NotLike, ..) => false,
            _ => decoder
                .order(&left, &right)?
                .is_some_and(|order| comparison.accepts(order)),
        })
    }
}
