//! The state of one explanation: what is explained, and how much work that has taken.
//!
//! The methods that walk the tree add to a `trace` that they are given, so that the steps before an
//! error are kept.

use super::describe::one_line;
use super::evaluate::{CurrentValue, evaluate};
use crate::compiler::{Purpose, Unit};
use crate::document::json::Document;
use crate::error::Result;
use crate::options::{Dialect, Options};
use crate::syntax::ast::{Expr, ExprKind, Span};
use crate::vm::program::Value;

/// Each takes a pass over the document, and nobody reads an explanation longer than this.
const MOST_EVALUATIONS: usize = 400;

/// A long expression takes long to compile, and so counts as several.
const BYTES_PER_EVALUATION: usize = 512;

pub(super) struct Explainer<'a, 'd> {
    unit: &'a Unit,
    pub(super) document: &'a Document<'d>,
    options: &'a Options,
    evaluations: usize,
}

impl<'a, 'd> Explainer<'a, 'd> {
    pub(super) fn new(unit: &'a Unit, document: &'a Document<'d>, options: &'a Options) -> Self {
        Self {
            unit,
            document,
            options,
            evaluations: 0,
        }
    }

    pub(super) fn dialect(&self) -> Dialect {
        self.unit.dialect
    }

    pub(super) fn is_over_budget(&self) -> bool {
        self.evaluations > MOST_EVALUATIONS
    }

    /// That part of the expression, on one line.
    pub(super) fn text(&self, span: Span) -> String {
        one_line(span.text(&self.unit.text))
    }

    pub(super) fn value(&mut self, expr: &Expr, current: CurrentValue<'_>) -> Result<Value<'d>> {
        self.run(expr, current, Purpose::Value)
    }

    pub(super) fn holds(&mut self, expr: &Expr, current: CurrentValue<'_>) -> Result<bool> {
        // A dialect's rule for "holds" is about whole conditions, not the tests in a query.
        let purpose = match expr.kind {
            ExprKind::Test(_) => Purpose::Value,
            _ => Purpose::Condition,
        };
        Ok(self.run(expr, current, purpose)?.as_bool() != Some(false))
    }

    fn run(
        &mut self,
        expr: &Expr,
        current: CurrentValue<'_>,
        purpose: Purpose,
    ) -> Result<Value<'d>> {
        self.evaluations += 1 + expr.span.text(&self.unit.text).len() / BYTES_PER_EVALUATION;
        let unit = Unit {
            purpose,
            ..self.unit.clone()
        };
        evaluate(expr, &unit, current, self.document, self.options)
    }
}
