//! A phase or condition type that the kind never has.

use super::{Check, Facts, Problem, Rule, Severity, Test, Written, closest, fix_case, names, shown};
use crate::lint::knowledge::{CONDITION_STATUS, CONDITION_TYPE};
use crate::verdict::Part;

pub(super) static RULE: Rule = Rule {
    name: "unknown-state",
    severity: Severity::Error,
    summary: "A phase or condition type that the kind never has",
    details: "Kinds spell their outcomes differently: a Job is `Complete`, a JobSet `Completed`, a\n\
        TFJob `Succeeded`, a RayJob `SUCCEEDED`. Where a kind may have values beyond the known\n\
        ones, only near misses and other kinds' words for an outcome are flagged.",
    flagged: r#"--kind batch/Job --success 'condition("Succeeded")'"#,
    fixed: r#"--kind batch/Job --success 'condition("Complete")'"#,
    checks: &[Check::Literal(check), Check::Literal(untyped)],
};

fn check(test: &Test<'_>, literal: &Written<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let setting = facts.cx.setting;
    let states = setting.workload?.states_at(test.subject.path()?)?;
    if states.path == CONDITION_STATUS && test.subject.step.is_none() {
        return None;
    }
    let text =
        test.expects(literal).filter(|text| !text.is_empty() && states.all().all(|state| state != *text))?;
    let outcome = outcome(text);
    // `Succeeded` is no misspelling of `Suspended`.
    let reach = if outcome.is_some() { 1 } else { 2 + usize::from(states.is_complete) };
    let is_near = |meant: &&str| strsim::osa_distance(&text.to_lowercase(), &meant.to_lowercase()) <= reach;
    let meant = closest(text, states.all()).filter(is_near);
    let own_word =
        outcome.and_then(|part| [states.succeeded, states.failed][part as usize].split_whitespace().next());
    let all = names(states.all(), "and");
    let help = match (meant.or(own_word), outcome.and_then(|part| setting.builtin(part))) {
        (Some(meant), _) => format!("did you mean `{meant}`? It has {all}"),
        (None, Some(builtin)) => format!("its built-in rule tests `{builtin}`"),
        (None, None) if states.is_complete || outcome.is_some() => format!("it has {all}"),
        (None, None) => return None,
    };
    let message = if states.path == CONDITION_TYPE {
        format!("{} has no condition of type `{}`", setting.kind_name(), shown(text))
    } else {
        format!("`{}` of {} is never `{}`", states.path, setting.kind_name(), shown(text))
    };
    Some(fix_case(Problem::new(literal.span, message, help), literal, meant.unwrap_or_default()))
}

/// `condition(...)` on a kind without typed conditions. A path to them is an unknown field.
fn untyped(test: &Test<'_>, literal: &Written<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let setting = facts.cx.setting;
    let is_lacked =
        setting.workload?.lacks.iter().any(|path| [CONDITION_TYPE, "status.conditions"].contains(path));
    let is_call = test.subject.step.is_none() && test.subject.is_at(CONDITION_TYPE);
    let builtin =
        (is_lacked && is_call).then(|| setting.builtin(facts.cx.role.unwrap_or(Part::Success)))??;
    let message = format!("{} has no conditions with a type", setting.kind_name());
    Some(Problem::new(literal.span, message, format!("its built-in rule tests `{builtin}`")))
}

/// The outcome that some kind means by `word`.
fn outcome(word: &str) -> Option<Part> {
    match word.to_ascii_lowercase().as_str() {
        "succeeded" | "succeed" | "success" | "successful" | "complete" | "completed" | "finished"
        | "done" => Some(Part::Success),
        "failed" | "fail" | "failure" | "error" | "errored" => Some(Part::Failure),
        _ => None,
    }
}
