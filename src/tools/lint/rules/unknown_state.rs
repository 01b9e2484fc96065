//! A phase or condition type that the kind never has.

use std::collections::HashMap;

use super::{
    Check, Facts, Problem, Rule, Severity, Test, Written, closest, fix_case, names, searches_text,
    shown,
};
use crate::kubernetes::verdict::Part;
use crate::syntax::ast::{Expr, ExprKind, Span};
use crate::syntax::literals::Pattern;
use crate::tools::lint::knowledge::{CONDITION_STATUS, CONDITION_TYPE};
use crate::tools::lint::walk::Value;

pub(super) static RULE: Rule = Rule {
    name: "unknown-state",
    severity: Severity::Error,
    summary: "A phase or condition type that the kind never has",
    details: "Kinds spell their outcomes differently: a Job is `Complete`, a JobSet `Completed`, a\n\
        TFJob `Succeeded`, a RayJob `SUCCEEDED`. Where a kind may have values beyond the known\n\
        ones, only near misses and other kinds' words for an outcome are flagged.",
    flagged: r#"--kind batch/Job --success 'condition("Succeeded")'"#,
    fixed: r#"--kind batch/Job --success 'condition("Complete")'"#,
    checks: &[
        Check::Literal(check),
        Check::Literal(untyped),
        Check::Literal(pattern),
        Check::Whole(searches),
    ],
};

fn check(test: &Test<'_>, literal: &Written<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let setting = facts.cx.setting;
    let states = setting.workload?.states_at(test.subject.path()?)?;
    if states.path == CONDITION_STATUS && test.subject.step.is_none() {
        return None;
    }
    let text = test
        .expects(literal)
        .filter(|text| !text.is_empty() && states.all().all(|state| state != *text))?;
    let outcome = outcome(text);
    // `Succeeded` is no misspelling of `Suspended`.
    let reach = if outcome.is_some() {
        1
    } else {
        2 + usize::from(states.is_complete)
    };
    let is_near =
        |meant: &&str| strsim::osa_distance(&text.to_lowercase(), &meant.to_lowercase()) <= reach;
    let meant = closest(text, states.all()).filter(is_near);
    let own_word = outcome.and_then(|part| {
        [states.succeeded, states.failed][part as usize]
            .split_whitespace()
            .next()
    });
    let all = names(states.all(), "and");
    let help = match (
        meant.or(own_word),
        outcome.and_then(|part| setting.builtin(part)),
    ) {
        (Some(meant), _) => format!("did you mean `{meant}`? It has {all}"),
        (None, Some(builtin)) => format!("its built-in rule tests `{builtin}`"),
        (None, None) if states.is_complete || outcome.is_some() => format!("it has {all}"),
        (None, None) => return None,
    };
    let message = if states.path == CONDITION_TYPE {
        format!(
            "{} has no condition of type `{}`",
            setting.kind_name(),
            shown(text)
        )
    } else {
        format!(
            "`{}` of {} is never `{}`",
            states.path,
            setting.kind_name(),
            shown(text)
        )
    };
    Some(fix_case(
        Problem::new(literal.span, message, help),
        literal,
        meant.unwrap_or_default(),
    ))
}

/// `condition(...)` on a kind without typed conditions. A path to them is an unknown field.
fn untyped(test: &Test<'_>, literal: &Written<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let setting = facts.cx.setting;
    let is_lacked = setting
        .workload?
        .lacks
        .iter()
        .any(|path| [CONDITION_TYPE, "status.conditions"].contains(path));
    let is_call = test.subject.step.is_none() && test.subject.is_at(CONDITION_TYPE);
    let builtin = (is_lacked && is_call)
        .then(|| setting.builtin(facts.cx.role.unwrap_or(Part::Success)))??;
    let message = format!("{} has no conditions with a type", setting.kind_name());
    Some(Problem::new(
        literal.span,
        message,
        format!("its built-in rule tests `{builtin}`"),
    ))
}

fn pattern(test: &Test<'_>, literal: &Written<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let pattern =
        (test.comparison.is_pattern() && literal.is_value()).then(|| Pattern::new(literal.text))?;
    unmatched(&test.subject, literal.span, facts, |state| {
        pattern.matches(state.as_bytes())
    })
}

/// `contains`, `starts_with` and `ends_with` on a state.
fn searches(facts: &Facts<'_>) -> Vec<Problem> {
    let values: HashMap<_, _> = facts
        .uses
        .iter()
        .map(|used| (used.span, &used.value))
        .collect();
    let problem = |expr: &Expr| {
        let ExprKind::Call(call) = &expr.kind else {
            return None;
        };
        let [whole, part] = &call.arguments[..] else {
            return None;
        };
        let text = part
            .as_string()
            .filter(|_| searches_text(call.function.name()))?;
        unmatched(
            values.get(&whole.span)?,
            part.span,
            facts,
            |state| match call.function.name() {
                "starts_with" => state.starts_with(text),
                "ends_with" => state.ends_with(text),
                _ => state.contains(text),
            },
        )
    };
    facts.expr.descendants().filter_map(problem).collect()
}

fn unmatched(
    value: &Value<'_>,
    span: Span,
    facts: &Facts<'_>,
    passes: impl Fn(&str) -> bool,
) -> Option<Problem> {
    let setting = facts.cx.setting;
    let states = setting
        .workload?
        .states_at(value.path()?)
        .filter(|states| states.is_complete)?;
    if passes("") || value.fallback.is_some_and(&passes) || states.all().any(&passes) {
        return None;
    }
    let message = format!(
        "`{}` of {} never matches `{}`",
        states.path,
        setting.kind_name(),
        shown(facts.text(span))
    );
    Some(Problem::new(
        span,
        message,
        format!("it has {}, and case counts", names(states.all(), "and")),
    ))
}

/// The outcome that some kind means by `word`.
fn outcome(word: &str) -> Option<Part> {
    match word.to_ascii_lowercase().as_str() {
        "succeeded" | "succeed" | "success" | "successful" | "complete" | "completed"
        | "finished" | "done" => Some(Part::Success),
        "failed" | "fail" | "failure" | "error" | "errored" => Some(Part::Failure),
        _ => None,
    }
}
