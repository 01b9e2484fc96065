//! Spells a plain condition as a selector for Argo Workflows.
//!
//! A selector is one flat list, so the condition must come down to requirements that are all joined
//! by what the comma means. Tests of one field are merged first, which often makes it so.

mod field_set;
mod field_term;
mod read;

use super::budget::Budget;
use super::logic::Logic;
use super::refusal::refuse;
use crate::error::{Error, Result};
use crate::syntax::ast::Expr;
use crate::syntax::selector::Comma;
use field_term::SpeltRequirement;

pub(super) fn spell(condition: &Expr, comma: Comma, budget: &Budget) -> Result<String> {
    let requirements = field_term::requirements(read::condition(condition, true, budget)?)?;
    if let Some(selector) = joined(&requirements, comma) {
        budget.spend(selector.len())?;
        return Ok(selector);
    }
    Err(misfit(&requirements, comma, condition))
}

/// `None` unless `requirements` are joined only by what the comma means.
fn joined(requirements: &Logic<SpeltRequirement>, comma: Comma) -> Option<String> {
    let parts = match (requirements, comma) {
        (Logic::All(parts), Comma::And) | (Logic::Any(parts), Comma::Or) => parts,
        (single, _) => std::slice::from_ref(single),
    };
    let texts = parts.iter().map(|part| match part {
        Logic::Test(requirement) => Some(requirement.text.as_str()),
        _ => None,
    });
    Some(texts.collect::<Option<Vec<_>>>()?.join(", "))
}

fn misfit(requirements: &Logic<SpeltRequirement>, comma: Comma, condition: &Expr) -> Error {
    let (reason, other_comma, other_half) = match comma {
        Comma::And => (
            "a success condition can't have alternatives, as a comma means \"and\" there",
            Comma::Or,
            "failure",
        ),
        Comma::Or => (
            "a failure condition can't need two tests at once, as a comma means \"or\" there",
            Comma::And,
            "success",
        ),
    };
    if requirements.is_true() || requirements.is_false() {
        let reason = match comma {
            Comma::And => "this never holds, and Argo has no such success condition",
            Comma::Or => "this always holds, and Argo has no such failure condition",
        };
        return refuse(reason, condition.span);
    }
    let error = refuse(reason, condition.span);
    match joined(requirements, other_comma) {
        Some(other) if requirements.is_one_test_and_presence() => {
            let reason = "Argo's `!=` and `notin` hold on a missing field and its other tests don't, \
                          so no one test says this";
            refuse(reason, condition.span).with_help(format!(
                "it takes `{other}`, and only in a {other_half} condition does the comma mean that"
            ))
        }
        Some(_) => error.with_help(format!(
            "Argo can say it as a {other_half} condition, which `translate --{other_half}` asks for"
        )),
        None => error.with_help("test one field that tells the outcome, such as a phase"),
    }
}

impl Logic<SpeltRequirement> {
    /// Whether it is a test of a field's text, and a second that settles what a missing field gives.
    fn is_one_test_and_presence(&self) -> bool {
        matches!(
            self.parts(),
            [Self::Test(first), Self::Test(second)] if first.key == second.key && first.tests_presence
        )
    }
}
