//! Translates a condition into logic over gjson's tests.

use super::gjson_path::{GjsonPath, ResultShape};
use super::test::{GjsonLogic, not, or};
use super::translator::Translator;
use crate::error::Result;
use crate::syntax::ast::Expr;
use crate::tools::export::claim::Claim;
use crate::tools::export::logic::Logic;
use crate::tools::export::refusal::refuse;

impl Translator<'_> {
    pub(super) fn logic(self, expr: &Expr) -> Result<GjsonLogic> {
        let logic = self.claim(expr)?;
        self.budget.spend(logic.spelled_len())?;
        Ok(logic)
    }

    fn claim(self, expr: &Expr) -> Result<GjsonLogic> {
        let span = expr.span;
        match Claim::of(expr) {
            Claim::Constant(value) => Ok(Logic::constant(value)),
            Claim::Not(inner) => self.logic(inner).map(not),
            Claim::And(operands) => self.logic_of_each(operands).map(Logic::all),
            Claim::Or(operands) => self.logic_of_each(operands).map(or),
            Claim::If {
                test,
                then,
                otherwise,
            } => self.branch(test, then, otherwise),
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

    fn branch(self, test: &Expr, then: &Expr, otherwise: &Expr) -> Result<GjsonLogic> {
        let test = self.logic(test)?.without_witness();
        Ok(Logic::any([
            Logic::all([test.clone(), self.logic(then)?]),
            Logic::all([not(test), self.logic(otherwise)?]),
        ]))
    }

    fn any_item(self, items: &Expr, test: &Expr) -> Result<GjsonLogic> {
        let test = self.inside().logic(test)?;
        let is_for_scalars = test.has_test(&|test| test.path().is_empty());
        let may_pass_a_scalar = test.may_pass_a_scalar();
        let passing = self.items_passing(items, test)?;
        if is_for_scalars {
            Ok(passing.has_first_element())
        } else if may_pass_a_scalar {
            let result = ResultShape::Array;
            GjsonPath { result, ..passing }.holds(items.span)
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
