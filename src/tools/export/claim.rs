//! Reads what an expression claims when it stands as a condition.

use super::comparison::ComparisonForm;
use super::operand::ConditionEntry;
use crate::syntax::ast::{Call, Comparison, Expr, ExprKind, Literal, Test};
use crate::syntax::functions::Function;

/// The outermost level of a condition. A target matches on it, and reads the parts in turn.
pub(super) enum Claim<'a> {
    Constant(bool),
    Not(&'a Expr),
    And(&'a [Expr]),
    Or(&'a [Expr]),
    If {
        test: &'a Expr,
        then: &'a Expr,
        otherwise: &'a Expr,
    },
    Compare(ComparisonForm<'a>),
    /// One of gjson's own tests, in a query.
    QueryTest(&'a Test),
    HasCondition(ConditionEntry<'a>),
    Exists(&'a Expr),
    AnyItem {
        items: &'a Expr,
        test: &'a Expr,
    },
    /// There must also be at least one.
    EveryItem {
        items: &'a Expr,
        test: &'a Expr,
    },
    HasPart {
        whole: &'a Expr,
        part: &'a Expr,
        anchor: PartAnchor,
    },
    /// `value ?? true` or `value ?? false`.
    HoldsOrDefault {
        value: &'a Expr,
        default: bool,
    },
    /// Any other use of `??`.
    Coalesce,
    /// The expression's value is `true`, an object, or an array with something in it.
    ValueHolds,
}

/// Where in the whole a part must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PartAnchor {
    Start,
    End,
    Anywhere,
}

impl<'a> Claim<'a> {
    pub(super) fn of(expr: &'a Expr) -> Self {
        match &expr.ungrouped().kind {
            ExprKind::Literal(literal) => Self::Constant(*literal == Literal::Bool(true)),
            ExprKind::Not(inner) => Self::Not(inner),
            ExprKind::And(operands) => Self::And(operands),
            ExprKind::Or(operands) => Self::Or(operands),
            ExprKind::Compare(comparison, sides) => {
                let [left, right] = &**sides;
                Self::Compare(ComparisonForm::of(left, *comparison, right))
            }
            ExprKind::Test(test) => Self::QueryTest(test),
            ExprKind::Call(call) => Self::of_call(call),
            ExprKind::Coalesce(operands) => match &operands[..] {
                [value, default] if let Some(&Literal::Bool(default)) = default.as_literal() => {
                    Self::HoldsOrDefault { value, default }
                }
                _ => Self::Coalesce,
            },
            ExprKind::Path(_)
            | ExprKind::Arithmetic(..)
            | ExprKind::Group(_)
            | ExprKind::Requirement(_)
            | ExprKind::UnknownCall(_) => Self::ValueHolds,
        }
    }

    /// The call has compiled, so it has the arguments of its signature.
    fn of_call(call: &'a Call) -> Self {
        let argument = |index: usize| &call.arguments[index];
        let has_part = |anchor| Self::HasPart {
            whole: argument(0),
            part: argument(1),
            anchor,
        };
        match call.function {
            Function::Condition | Function::ConditionOf => {
                Self::HasCondition(ConditionEntry::of(call))
            }
            Function::Exists => Self::Exists(argument(0)),
            Function::Any => Self::AnyItem {
                items: argument(0),
                test: argument(1),
            },
            Function::All => Self::EveryItem {
                items: argument(0),
                test: argument(1),
            },
            Function::If => Self::If {
                test: argument(0),
                then: argument(1),
                otherwise: argument(2),
            },
            Function::Contains if argument(0).as_list().is_some() => {
                Self::Compare(ComparisonForm::of(argument(1), Comparison::In, argument(0)))
            }
            Function::Contains => has_part(PartAnchor::Anywhere),
            Function::StartsWith => has_part(PartAnchor::Start),
            Function::EndsWith => has_part(PartAnchor::End),
            _ => Self::ValueHolds,
        }
    }
}
