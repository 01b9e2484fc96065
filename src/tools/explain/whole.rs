//! Explains a whole expression: its parts, then its value and whether it holds.

use super::blame::Need;
use super::evaluate::CurrentValue;
use super::explainer::Explainer;
use super::explanation::Explanation;
use super::seen::SeenValue;
use super::trace::losses;
use crate::compiler::{Purpose, Unit};
use crate::document::json::Document;
use crate::error::Result;
use crate::options::Options;
use crate::syntax::ast::Expr;

/// `unit` has compiled. Compiled code keeps its text but not its tree.
pub(super) fn explain(unit: &Unit, document: &Document<'_>, options: &Options) -> Explanation {
    let expr = &unit.parse(options).expect("text that compiled parses");
    let mut explainer = Explainer::new(unit, document, options);
    let text = explainer.name(expr.span);
    let mut explanation = Explanation {
        expression: unit.text.to_string(),
        part: unit.part,
        index_in_part: unit.index_in_part,
        title: match unit.part {
            Some(part) => format!("{part}: {text}"),
            None => text,
        },
        steps: Vec::new(),
        first_loss: None,
        is_cut_short: false,
        value: None,
        holds: None,
        conclusion: None,
        error: None,
    };
    explanation.error = fill(&mut explanation, &mut explainer, expr, unit.purpose).err();
    explanation.is_cut_short = explainer.is_cut_short;
    let absence = losses(&explanation.steps).find(|loss| loss.value().is_none());
    explanation.first_loss = absence.or(losses(&explanation.steps).next()).cloned();
    explanation
}

fn fill(
    explanation: &mut Explanation,
    explainer: &mut Explainer<'_, '_>,
    expr: &Expr,
    purpose: Purpose,
) -> Result<()> {
    let value = explainer.value(expr, CurrentValue::Document);
    let value = value.map(|value| SeenValue::new(&value));
    let holds = explainer.whole_holds(expr);
    let unmet = match (&value, &holds) {
        (Ok(_), Ok(false)) => Need::Truth(true),
        (Ok(value), Err(_)) if value.is_missing() => Need::Value,
        _ => Need::Nothing,
    };
    explainer.parts(expr, CurrentValue::Document, unmet, &mut explanation.steps)?;
    let value = value?;
    explainer.blame(expr, &value, unmet, &mut explanation.steps);

    let as_condition = match &holds {
        Ok(true) => "it holds",
        Ok(false) => "it doesn't hold",
        Err(error) => error.message(),
    };
    explanation.conclusion = Some(format!("result: {}; {as_condition}", value.summary()));
    explanation.value = Some(value);
    match (holds, purpose) {
        (Ok(holds), _) => explanation.holds = Some(holds),
        (Err(error), Purpose::Condition) => return Err(error),
        // A program's value needn't be a condition.
        (Err(_), Purpose::Value) => {}
    }
    Ok(())
}
