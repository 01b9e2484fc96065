//! Explains what a query, or a function such as `any`, makes of each item.

use super::describe::{describe, describe_json, key_of};
use super::evaluate::CurrentValue;
use super::explainer::Explainer;
use super::path::PathDetail;
use super::seen::SeenValue;
use super::trace::{TraceKind, TraceStep};
use crate::document::json::{JsonType, Scanner};
use crate::error::Result;
use crate::syntax::ast::{Expr, ExprKind};

const MOST_ITEMS: usize = 12;

impl Explainer<'_, '_> {
    /// Adds what `each` gives for the first few elements or members of a container.
    pub(super) fn items(
        &mut self,
        container: &[u8],
        each: &Expr,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        let mut items = Scanner::new().items(container);
        for (index, item) in items.by_ref().take(MOST_ITEMS).enumerate() {
            if self.is_over_budget() {
                return Ok(());
            }
            let label = match JsonType::at(container, 0) {
                JsonType::Object => key_of(&item),
                _ => format!("element {index}"),
            };
            self.item(&label, item.value, each.ungrouped(), trace)?;
        }
        let left_out = items.count();
        if left_out > 0 {
            let text = format!("and {left_out} more");
            trace.push(TraceStep::new(TraceKind::Note, each.span, text));
        }
        Ok(())
    }

    fn item(
        &mut self,
        label: &str,
        json: &[u8],
        each: &Expr,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        let current = CurrentValue::Inner(json);
        // The VM may stop before an item that would be an error, so that is shown and not raised.
        let value = self.value(each, current);
        let value = value.as_ref().map(SeenValue::new);
        let outcome = match &value {
            Ok(value) => value.summary(),
            Err(error) => error.message(),
        };
        let step_about = |subject: String| {
            TraceStep::new(TraceKind::Item, each.span, format!("{subject} → {outcome}"))
                .with_value(value.clone().ok())
        };

        let ExprKind::Test(test) = &each.kind else {
            let mut step = step_about(format!("{label}: {}", self.text(each.span)));
            // The step's text has the error already.
            let _ = self.parts(each, current, &mut step.steps);
            trace.push(step);
            return Ok(());
        };
        let Some(path) = &test.path else {
            trace.push(step_about(format!("{label} is {}", describe_json(json))));
            return Ok(());
        };
        let Ok(field) = self.value(path, current) else {
            return Ok(());
        };
        let (name, seen) = (self.text(path.span), describe(field.as_json()));
        let mut step = step_about(format!("{label}: {name} is {seen}"));
        let explained = if field.is_missing() {
            self.path(path, current, PathDetail::OnlyLoss, &mut step.steps)
        } else {
            Ok(())
        };
        trace.push(step);
        explained
    }
}
