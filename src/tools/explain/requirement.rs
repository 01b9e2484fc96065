//! Explains a requirement of an Argo selector, and says where Argo's reading may surprise.

use super::blame::Need;
use super::evaluate::CurrentValue;
use super::explainer::Explainer;
use super::trace::{TraceKind, TraceStep};
use crate::document::json::JsonType;
use crate::error::Result;
use crate::syntax::ast::{Expr, Requirement, SelectorOperator};
use crate::vm::program::Value;

impl Explainer<'_, '_> {
    /// `expr` is the expression of `requirement`.
    pub(super) fn requirement(
        &mut self,
        requirement: &Requirement,
        expr: &Expr,
        current: CurrentValue<'_>,
        unmet: Need,
        trace: &mut Vec<TraceStep>,
    ) -> Result<()> {
        self.operand(&requirement.key, current, unmet.asks(Need::Value), trace)?;
        let field = self.value(&requirement.key, current)?;
        if let Some(remark) = remark(requirement, &field) {
            trace.push(TraceStep::new(TraceKind::Note, expr.span, remark));
        }
        Ok(())
    }
}

fn remark(requirement: &Requirement, field: &Value<'_>) -> Option<String> {
    let symbol = requirement.operator.symbol();
    let json_type = field.as_json().map(|json| JsonType::at(json.as_bytes(), 0));
    match (requirement.operator, json_type) {
        (SelectorOperator::Exists | SelectorOperator::DoesNotExist, Some(JsonType::Null)) => {
            Some("a field that is null exists".to_owned())
        }
        (SelectorOperator::Exists | SelectorOperator::DoesNotExist, _) => None,
        (SelectorOperator::NotEqual | SelectorOperator::NotIn, None) => {
            Some(format!("`{symbol}` holds on a missing field"))
        }
        (SelectorOperator::Less, None) => {
            Some("a missing field is not 0, so `<` doesn't hold".to_owned())
        }
        (_, None) => None,
        (_, Some(JsonType::Array | JsonType::Object)) => Some(format!(
            "`{symbol}` compares one value, and doesn't look inside an array or an object"
        )),
        (SelectorOperator::Greater | SelectorOperator::Less, Some(_)) => {
            let is_whole = match field.as_str() {
                Some(text) => text.parse::<i64>().is_ok(),
                None => field.as_i64().is_some(),
            };
            (!is_whole).then(|| format!("`{symbol}` holds only on a whole number"))
        }
        (_, Some(JsonType::Null)) => Some("null counts as the empty text".to_owned()),
        (_, Some(_)) => differs_only_in_case(requirement, field)
            .map(|value| format!("case matters, so that is not `{value}`")),
    }
}

fn differs_only_in_case<'r>(requirement: &'r Requirement, field: &Value<'_>) -> Option<&'r str> {
    let text = field.as_str().or(field.as_json().map(Into::into))?;
    if requirement.texts().any(|value| value == text) {
        return None;
    }
    requirement
        .texts()
        .find(|value| value.eq_ignore_ascii_case(&text))
}
