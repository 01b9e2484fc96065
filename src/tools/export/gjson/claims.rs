//! Translates a condition into logic over gjson's tests.

use super::test::{GjsonLogic, not};
use super::translator::Translator;
use crate::error::Result;
use crate::syntax::ast::{Expr, Span};
use crate::tools::export::claim::Claim;
use crate::tools::export::logic::Logic;
use crate::tools::export::refusal::refuse;

impl Translator<'_> {
    pub(super) fn logic(self, expr: &Expr) -> Result<GjsonLogic> {
        let span = expr.span;
        match Claim::of(expr) {
            Claim::Constant(value) => Ok(Logic::constant(value)),
            Claim::Not(inner) => self.logic(inner).map(not),
            Claim::And(operands) => self.logic_of_each(operands).map(Logic::all),
            Claim::Or(operands) => self.logic_of_each(operands).map(Logic::any),
            Claim::If {
                test,
                then,
                otherwise,
            } => self.branch(test, then, otherwise, span),
            Claim::Compare(form) => self.comparison(form, span),
            Claim::QueryTest(test) => self.query_test(test, span),
            Claim::HasCondition(entry) => {
                Ok(Logic::witness(self.conditions(entry, span)?.into_text()))
            }
            Claim::Exists(value) => Ok(self.path(value)?.exists()),
            Claim::AnyItem { items, test } => self.any_item(items, test),
            Claim::EveryItem { items, test } => self.every_item(items, test),
            Claim::HasPart {
                whole,
                part,
                anchor,
            } => self.has_part(whole, part, anchor),
            Claim::HoldsOrDefault { value, default } => self.holds_or_default(value, default),
            Claim::Coalesce => Err(refuse("gjson has no `??`, but for a literal default", span)),
            Claim::ValueHolds => self.path(expr)?.holds(span),
        }
    }

    fn logic_of_each(self, operands: &[Expr]) -> Result<Vec<GjsonLogic>> {
        operands.iter().map(|operand| self.logic(operand)).collect()
    }

    fn branch(self, test: &Expr, then: &Expr, otherwise: &Expr, span: Span) -> Result<GjsonLogic> {
        let test = self.logic(test)?.without_witness();
        // The test is written twice, which nesting would double again and again.
        if test.spelled_len() > self.limits.expression_bytes / 2 {
            return Err(refuse("the translation of this `if` is too large", span));
        }
        Ok(Logic::any([
            Logic::all([test.clone(), self.logic(then)?]),
            Logic::all([not(test), self.logic(otherwise)?]),
        ]))
    }

    fn any_item(self, items: &Expr, test: &Expr) -> Result<GjsonLogic> {
        let test = self.inside().logic(test)?;
        let may_be_scalars = test.is_about_itself();
        let passing = self.items_passing(items, test)?;
        if may_be_scalars {
            Ok(passing.has_first_element())
        } else {
            Ok(Logic::witness(passing.into_text()))
        }
    }

    fn every_item(self, items: &Expr, test: &Expr) -> Result<GjsonLogic> {
        let all = self.items_passing(items, Logic::constant(true))?;
        let failing = self.items_passing(items, not(self.inside().logic(test)?))?;
        Ok(Logic::all([
            all.has_first_element(),
            not(failing.has_first_element()),
        ]))
    }

    fn holds_or_default(self, value: &Expr, default: bool) -> Result<GjsonLogic> {
        let is_absent = not(self.path(value)?.present());
        let holds_by_default = Logic::all([Logic::constant(default), is_absent]);
        Ok(Logic::any([self.logic(value)?, holds_by_default]))
    }
}
