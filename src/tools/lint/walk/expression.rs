//! The walk over an expression's operators.

use super::facts::{Usage, UsedAs, WrittenLiteral};
use super::inferred::Inferred;
use super::walker::{WalkScope, Walker};
use crate::syntax::ast::{Arithmetic, Expr, ExprKind};
use crate::syntax::types::Types;

impl<'a> Walker<'a> {
    /// Walks an expression that must hold.
    pub(super) fn truth(&mut self, expr: &'a Expr, scope: &WalkScope<'a>) {
        match &expr.kind {
            ExprKind::Group(inner) => self.truth(inner.ungrouped(), scope),
            ExprKind::And(operands) => {
                for operand in operands {
                    self.truth(operand, scope);
                }
            }
            ExprKind::Or(operands) => {
                for operand in operands {
                    self.truth_in_branch(operand, scope, scope.wanted);
                }
            }
            ExprKind::Not(inner) => self.truth_in_branch(inner, scope, scope.opposite()),
            ExprKind::Compare(comparison, sides) => {
                self.comparison(*comparison, sides, expr.span, scope)
            }
            ExprKind::Test(test) => self.gjson_test(test, expr.span, scope),
            ExprKind::Requirement(requirement) => self.requirement(requirement, expr.span, scope),
            ExprKind::Literal(_)
            | ExprKind::Path(_)
            | ExprKind::Call(_)
            | ExprKind::UnknownCall(_)
            | ExprKind::Coalesce(_)
            | ExprKind::Arithmetic(..) => {
                let value = self.value(expr, scope);
                self.facts.usages.push(Usage {
                    value,
                    span: expr.span,
                    used_as: UsedAs::Condition,
                    takes: Types::CONDITION,
                });
            }
        }
    }

    pub(super) fn truth_in_branch(
        &mut self,
        expr: &'a Expr,
        scope: &WalkScope<'a>,
        wanted: Option<bool>,
    ) {
        let scope = self.branch(scope, wanted);
        self.truth(expr, &scope);
    }

    pub(super) fn value(&mut self, expr: &'a Expr, scope: &WalkScope<'a>) -> Inferred<'a> {
        match &expr.kind {
            ExprKind::Group(inner) => self.value(inner.ungrouped(), scope),
            ExprKind::Literal(literal) => {
                Inferred::of(WrittenLiteral::new(literal, expr.span).types)
            }
            ExprKind::Path(path) => self.path(path, scope),
            ExprKind::Call(call) => self.call(call, expr.span, scope),
            ExprKind::UnknownCall(_) => Inferred::unknown(),
            ExprKind::Coalesce(operands) => self.coalesce(operands, scope),
            ExprKind::Arithmetic(first, rest) => self.arithmetic(first, rest, scope),
            ExprKind::And(_)
            | ExprKind::Or(_)
            | ExprKind::Not(_)
            | ExprKind::Compare(..)
            | ExprKind::Test(_)
            | ExprKind::Requirement(_) => {
                self.truth_in_branch(expr, scope, scope.wanted);
                Inferred::of(Types::BOOLEAN)
            }
        }
    }

    /// Walks a value that a function or an operator takes, and notes what it needs there.
    pub(super) fn operand(
        &mut self,
        expr: &'a Expr,
        used_as: UsedAs,
        takes: Types,
        scope: &WalkScope<'a>,
    ) -> Inferred<'a> {
        let value = self.value(expr, &scope.wanting(None));
        self.facts.usages.push(Usage {
            value: value.clone(),
            span: expr.span,
            used_as,
            takes,
        });
        value
    }

    fn arithmetic(
        &mut self,
        first: &'a Expr,
        rest: &'a [(Arithmetic, Expr)],
        scope: &WalkScope<'a>,
    ) -> Inferred<'a> {
        if let Some((operator, _)) = rest.first() {
            self.operand(first, UsedAs::Term(*operator), Types::NUMBER, scope);
        }
        for (operator, term) in rest {
            self.operand(term, UsedAs::Term(*operator), Types::NUMBER, scope);
        }
        Inferred::of(Types::NUMBER)
    }

    fn coalesce(&mut self, operands: &'a [Expr], scope: &WalkScope<'a>) -> Inferred<'a> {
        let computed = operands
            .iter()
            .filter(|operand| operand.as_literal().is_none());
        let values = computed.map(|operand| self.value(operand, scope)).collect();
        let mut value = self.either(values);
        for literal in operands.iter().filter_map(WrittenLiteral::from_expr) {
            value.types = value.types.or(literal.types);
        }
        if let Some(last) = operands.last().and_then(WrittenLiteral::from_expr) {
            value.fallback = Some(last.text);
        }
        value
    }
}
