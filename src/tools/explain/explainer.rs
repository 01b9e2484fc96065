//! The state of one explanation: what is explained, and how much work that has taken.
//!
//! The methods that walk the tree add to a `trace` that they are given, so that the steps before an
//! error are kept.

use super::blame::Need;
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

/// Further evaluations for the parts that are to blame, so that harmless ones can't crowd them out.
const EVALUATIONS_FOR_BLAME: usize = 200;

/// A long expression takes long to compile, and so counts as several.
const BYTES_PER_EVALUATION: usize = 512;

pub(super) struct Explainer<'a, 'd> {
    unit: &'a Unit,
    pub(super) document: &'a Document<'d>,
    options: &'a Options,
    evaluations: usize,
    pub(super) is_cut_short: bool,
}

impl<'a, 'd> Explainer<'a, 'd> {
    pub(super) fn new(unit: &'a Unit, document: &'a Document<'d>, options: &'a Options) -> Self {
        Self {
            unit,
            document,
            options,
            evaluations: 0,
            is_cut_short: false,
        }
    }

    pub(super) fn dialect(&self) -> Dialect {
        self.unit.dialect
    }

    /// Whether to explain one more part. If not, the explanation counts as cut short.
    pub(super) fn has_room(&mut self, need: Need) -> bool {
        let reserve = if need.is_blame() {
            EVALUATIONS_FOR_BLAME
        } else {
            0
        };
        let has_room = self.evaluations <= MOST_EVALUATIONS + reserve;
        self.is_cut_short |= !has_room;
        has_room
    }

    /// That part of the expression, on one line.
    pub(super) fn text(&self, span: Span) -> String {
        one_line(span.text(&self.unit.text))
    }

    /// As [`Self::text`], with a name for what may be left unwritten.
    pub(super) fn name(&self, span: Span) -> String {
        let text = self.text(span);
        match (text.trim().is_empty(), self.dialect()) {
            (false, _) => text,
            (true, Dialect::Argo) => "(an empty selector)".to_owned(),
            // The left side of a query's `op literal`.
            (true, _) => "@".to_owned(),
        }
    }

    pub(super) fn value(&mut self, expr: &Expr, current: CurrentValue<'_>) -> Result<Value<'d>> {
        self.run(expr, current, Purpose::Value)
    }

    /// Whether a part holds, as `!`, `&&` and a query ask it in every dialect.
    pub(super) fn holds(&mut self, expr: &Expr, current: CurrentValue<'_>) -> Result<bool> {
        Ok(self.value(&negation(expr), current)?.as_bool() == Some(false))
    }

    /// Whether the whole expression holds, by its dialect's rule.
    pub(super) fn whole_holds(&mut self, expr: &Expr) -> Result<bool> {
        let truth = self.run(expr, CurrentValue::Document, Purpose::Condition)?;
        Ok(truth.as_bool() != Some(false))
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

pub(super) fn negation(expr: &Expr) -> Expr {
    Expr::new(ExprKind::Not(Box::new(expr.clone())), expr.span)
}
