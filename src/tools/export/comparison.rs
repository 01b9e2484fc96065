//! Reads a comparison by which of its sides are literals.

use super::budget::Budget;
use crate::document::json::Document;
use crate::error::Result;
use crate::syntax::ast::{Comparison, Expr, Literal, Member, Span};
use crate::vm::program::Program;

pub(super) enum ComparisonForm<'a> {
    /// `subject in [a, b]`, or with `false`, `not in`.
    List(&'a Expr, bool, &'a [Member]),
    /// `"a" in array`, or with `false`, `not in`.
    Array(&'a Expr, bool, &'a Expr),
    /// See [`compare_literals`].
    Literals(&'a Literal, Comparison, &'a Literal),
    /// Turned round if the literal was on the left.
    WithLiteral(&'a Expr, LiteralCheck<'a>),
    /// Both sides come from the document, or a pattern does.
    TwoValues(&'a Expr, Comparison, &'a Expr),
}

/// The `> 2` of `failed > 2`.
#[derive(Clone, Copy)]
pub(super) struct LiteralCheck<'a> {
    pub(super) comparison: Comparison,
    pub(super) literal: &'a Literal,
    pub(super) literal_span: Span,
}

impl<'a> ComparisonForm<'a> {
    pub(super) fn of(left: &'a Expr, comparison: Comparison, right: &'a Expr) -> Self {
        let is_in = comparison == Comparison::In;
        if comparison.is_membership()
            && let Some(members) = right.as_list()
        {
            return Self::List(left, is_in, members);
        }
        match (left.as_literal(), right.as_literal()) {
            (Some(left), Some(right)) => Self::Literals(left, comparison, right),
            (Some(_), None) if comparison.is_membership() => Self::Array(left, is_in, right),
            (Some(literal), None) if !comparison.is_pattern() => {
                let check = LiteralCheck {
                    comparison: comparison.mirrored(),
                    literal,
                    literal_span: left.span,
                };
                Self::WithLiteral(right, check)
            }
            (None, Some(literal)) if !comparison.is_membership() => {
                let check = LiteralCheck {
                    comparison,
                    literal,
                    literal_span: right.span,
                };
                Self::WithLiteral(left, check)
            }
            _ => Self::TwoValues(left, comparison, right),
        }
    }
}

impl LiteralCheck<'_> {
    /// The check that a value of the right type passes exactly when it fails this one.
    pub(super) fn opposite(self) -> Self {
        let comparison = match self.comparison {
            Comparison::Equal => Comparison::NotEqual,
            Comparison::NotEqual => Comparison::Equal,
            Comparison::Less => Comparison::GreaterOrEqual,
            Comparison::GreaterOrEqual => Comparison::Less,
            Comparison::Greater => Comparison::LessOrEqual,
            Comparison::LessOrEqual => Comparison::Greater,
            Comparison::Like => Comparison::NotLike,
            Comparison::NotLike => Comparison::Like,
            Comparison::In => Comparison::NotIn,
            Comparison::NotIn => Comparison::In,
        };
        Self { comparison, ..self }
    }
}

/// Asks the VM, so that no export has its own idea of equality or order.
pub(super) fn compare_literals(
    left: &Literal,
    comparison: Comparison,
    right: &Literal,
    budget: &Budget,
) -> Result<bool> {
    let (left, symbol, right) = (left.to_json(), comparison.symbol(), right.to_json());
    let source = format!("{left} {symbol} {right}");
    budget.spend_on_program(&source)?;
    let program = Program::compile(&source)?;
    Ok(program.eval(&Document::known_valid(b"{}"))?.as_bool() == Some(true))
}
