//! Explains a whole expression: its parts, then its value and whether it holds.

use super::evaluate::CurrentValue;
use super::explainer::Explainer;
use super::explanation::Explanation;
use super::seen::SeenValue;
use crate::compiler::{Purpose, Unit};
use crate::document::json::Document;
use crate::error::Result;
use crate::options::Options;
use crate::syntax::ast::Expr;

/// `unit` has compiled. Compiled code keeps its text but not its tree.
pub(super) fn explain(unit: &Unit, document: &Document<'_>, options: &Options) -> Explanation {
    let expr = &unit.parse(options).expect("text that compiled parses");
    let mut explainer = Explainer::new(unit, document, options);
    let mut text = explainer.text(expr.span);
    if text.trim().is_empty() {
        text = "(an empty selector)".to_owned();
    }
    let mut explanation = Explanation {
        expression: unit.text.to_string(),
        part: unit.part,
        index_in_part: unit.index_in_part,
        title: match unit.part {
            Some(part) => format!("{part}: {text}"),
            None => text,
        },
        steps: Vec::new(),
        is_cut_short: false,
        value: None,
        holds: None,
        conclusion: None,
        error: None,
    };
    explanation.error = fill(&mut explanation, &mut explainer, expr, unit.purpose).err();
    explanation
}

fn fill(
    explanation: &mut Explanation,
    explainer: &mut Explainer<'_, '_>,
    expr: &Expr,
    purpose: Purpose,
) -> Result<()> {
    explainer.parts(expr, CurrentValue::Document, &mut explanation.steps)?;
    explanation.is_cut_short = explainer.is_over_budget();

    let value = SeenValue::new(&explainer.value(expr, CurrentValue::Document)?);
    let holds = explainer.holds(expr, CurrentValue::Document);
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
