//! Explains what a query, or a function such as `any`, makes of each item.

use super::blame::Need;
use super::describe::{describe, describe_json, key_of};
use super::evaluate::CurrentValue;
use super::explainer::{Explainer, negation};
use super::path::PathDetail;
use super::trace::{TraceKind, TraceStep, has_loss};
use crate::document::json::{Item, JsonType, Scanner};
use crate::error::Result;
use crate::syntax::ast::{Expr, ExprKind, Head, Step, StepKind};
use crate::vm::program::Value;

const MOST_ITEMS: usize = 12;

/// What takes the blame for an item that doesn't meet its need, if no part of the test does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Blamed {
    /// The item, as one such is enough to spoil the whole.
    Item,
    /// The search, once for all of them, as any one item could have met it.
    Search,
}

impl<'d> Explainer<'_, 'd> {
    /// Adds what `each` gives for the first few elements or members of a container, and for a later
    /// one that is to blame in their place.
    pub(super) fn items(
        &mut self,
        container: &[u8],
        each: &Expr,
        need: Need,
        blamed: Blamed,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        let each = each.ungrouped();
        let label = |index, item: &Item<'_>| match JsonType::at(container, 0) {
            JsonType::Object => key_of(item),
            _ => format!("element {index}"),
        };
        let leave_out = |count, trace: &mut Vec<TraceStep>| {
            if count > 0 {
                let text = format!("and {count} more");
                trace.push(TraceStep::new(TraceKind::Note, each.span, text));
            }
        };

        let mut items = Scanner::new().items(container).enumerate();
        for (index, item) in items.by_ref().take(MOST_ITEMS) {
            if !self.has_room(need) {
                return Ok(());
            }
            trace.push(self.item(&label(index, &item), item.value, each, need, blamed));
        }
        if let Need::Truth(needed) = need
            && blamed == Blamed::Item
            && !has_loss(trace)
            && let Some(culprit) = self.first_item_that_is(!needed, container, each)?
            && let Some((index, item)) = items.find(|(_, item)| item.value == culprit.as_bytes())
        {
            leave_out(index - MOST_ITEMS, trace);
            trace.push(self.item(&label(index, &item), item.value, each, need, blamed));
        }
        leave_out(items.count(), trace);
        Ok(())
    }

    /// The JSON of the first item for which `test` has that truth. One run of the VM looks at them all.
    fn first_item_that_is(
        &mut self,
        truth: bool,
        container: &[u8],
        test: &Expr,
    ) -> Result<Option<String>> {
        let values: Vec<_> = Scanner::new().items(container).map(|it| it.value).collect();
        let array = [b"[", &values.join(&b',')[..], b"]"].concat();
        let test = if truth { test.clone() } else { negation(test) };
        let found = self.first_match(Some(&test), &array)?;
        Ok(found.as_json().map(str::to_owned))
    }

    /// The first element of `array` that passes `test`, or with no test its first.
    pub(super) fn first_match(&mut self, test: Option<&Expr>, array: &[u8]) -> Result<Value<'d>> {
        let kind = match test {
            Some(test) => StepKind::Query {
                test: Box::new(test.clone()),
                all: false,
            },
            None => StepKind::Key("0".to_owned()),
        };
        let span = test.map(|test| test.span).unwrap_or_default();
        let step = Step {
            kind,
            piped: false,
            span,
        };
        let first = Expr::path(Head::Implicit, vec![step], span);
        self.value(&first, CurrentValue::Inner(array))
    }

    /// The VM may stop before an item that would be an error, so that is shown and not raised.
    fn item(
        &mut self,
        label: &str,
        json: &[u8],
        each: &Expr,
        need: Need,
        blamed: Blamed,
    ) -> TraceStep {
        let current = CurrentValue::Inner(json);
        let (value, unmet) = self.look_at(each, current, need);
        let mut steps = Vec::new();
        let subject = match &each.kind {
            ExprKind::Test(test) => match &test.path {
                Some(path) => {
                    let field = self.field(path, current, unmet, &mut steps);
                    format!("{label}: {} is {field}", self.text(path.span))
                }
                None => format!("{label} is {}", describe_json(json)),
            },
            _ => {
                let _ = self.parts(each, current, unmet, &mut steps);
                format!("{label}: {}", self.text(each.span))
            }
        };
        if let (Blamed::Item, Ok(value)) = (blamed, &value) {
            self.blame(each, value, unmet, &mut steps);
        }
        let outcome = match &value {
            Ok(value) => value.summary(),
            Err(error) => error.message(),
        };
        let text = format!("{subject} → {outcome}");
        let mut step = TraceStep::new(TraceKind::Item, each.span, text).with_value(value.ok());
        step.steps = steps;
        step
    }

    /// Describes the field that one of gjson's tests reads, and adds why it is missing, if it is.
    fn field(
        &mut self,
        path: &Expr,
        current: CurrentValue<'_>,
        unmet: Need,
        trace: &mut Vec<TraceStep>,
    ) -> String {
        let Ok(field) = self.value(path, current) else {
            return "an error".to_owned();
        };
        if field.is_missing() {
            let unmet = unmet.asks(Need::Value);
            let _ = self.path(path, current, unmet, PathDetail::OnlyAbsence, trace);
        }
        describe(field.as_json())
    }
}
