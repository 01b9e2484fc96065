//! A phase or condition type that the kind never has.

use std::collections::HashMap;

use crate::kubernetes::kinds::state_field::{CONDITION_STATUS, CONDITION_TYPE, StateField};
use crate::syntax::ast::{Expr, ExprKind, Span};
use crate::syntax::literals::Pattern;
use crate::text::closest;
use crate::tools::lint::calls::text_search;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::knowledge::{self, outcome_meant_by};
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{Facts, Inferred, LiteralTest, WrittenLiteral};
use crate::tools::lint::wording::{listed_names, shown};

pub(super) static RULE: LintRule = LintRule {
    name: "unknown-state",
    severity: Severity::Error,
    hooks: &[
        Hook::Literal(check),
        Hook::Literal(untyped),
        Hook::Literal(pattern),
        Hook::Whole(searches),
    ],
};

fn check(
    test: &LiteralTest<'_>,
    literal: &WrittenLiteral<'_>,
    facts: &Facts<'_>,
) -> Option<Problem> {
    let setting = facts.cx.setting;
    let states = setting.states_at(test.subject.path()?)?;
    let is_status_of_call = states.path == CONDITION_STATUS && test.subject.step.is_none();
    let text = literal.text;
    if is_status_of_call || !test.expects(literal) || text.is_empty() || states.has(text) {
        return None;
    }
    let outcome = outcome_meant_by(text);
    let misspelt = misspelt_state(text, states);
    let own_word = outcome.and_then(|half| {
        knowledge::final_states(states, half)
            .first()
            .map(String::as_str)
    });
    let meant = misspelt.or(own_word);
    let all = listed_names(states.all(), "and");
    let help = if let Some(meant) = meant {
        format!("did you mean `{meant}`? It has {all}")
    } else if let Some(model) = outcome.and_then(|half| setting.model(half)) {
        format!("{} tests `{model}`", setting.rule_name())
    } else if states.is_complete || outcome.is_some() {
        format!("it has {all}")
    } else {
        return None;
    };
    let kind = setting.kind_name();
    let message = if states.path == CONDITION_TYPE {
        format!("{kind} has no condition of type `{}`", shown(text))
    } else {
        format!("`{}` of {kind} is never `{}`", states.path, shown(text))
    };
    Some(literal.problem(message, help, meant))
}

/// The state that `text` is a misspelling of.
fn misspelt_state<'s>(text: &str, states: &'s StateField) -> Option<&'s str> {
    let most_edits = if outcome_meant_by(text).is_some() {
        // `Succeeded` is no misspelling of `Suspended`.
        1
    } else if states.is_complete {
        3
    } else {
        2
    };
    let meant = closest(text, states.all())?;
    let edits = strsim::osa_distance(&text.to_lowercase(), &meant.to_lowercase());
    (edits <= most_edits).then_some(meant)
}

/// `condition(...)` on a kind without typed conditions. A path to them is an unknown field.
fn untyped(
    test: &LiteralTest<'_>,
    literal: &WrittenLiteral<'_>,
    facts: &Facts<'_>,
) -> Option<Problem> {
    let setting = facts.cx.setting;
    let lacks_types = || {
        setting.kind_lacks(&["status"], "conditions")
            || setting.kind_lacks(&["status", "conditions", "#"], "type")
    };
    let is_type_of_call = test.subject.step.is_none() && test.subject.is_at(CONDITION_TYPE);
    if !is_type_of_call || !lacks_types() {
        return None;
    }
    let message = format!("{} has no conditions with a type", setting.kind_name());
    let help = format!("{} tests `{}`", setting.rule_name(), facts.cx.model()?);
    Some(Problem::new(literal.span, message, help))
}

fn pattern(
    test: &LiteralTest<'_>,
    literal: &WrittenLiteral<'_>,
    facts: &Facts<'_>,
) -> Option<Problem> {
    if !test.comparison.is_pattern() || !literal.is_value() {
        return None;
    }
    let pattern = Pattern::new(literal.text);
    unmatched(&test.subject, literal.span, facts, |state| {
        pattern.matches(state.as_bytes())
    })
}

/// `contains`, `starts_with` and `ends_with` on a state.
fn searches(facts: &Facts<'_>) -> Vec<Problem> {
    let values: HashMap<_, _> = facts
        .usages
        .iter()
        .map(|usage| (usage.span, &usage.value))
        .collect();
    let problem = |expr: &Expr| {
        let ExprKind::Call(call) = &expr.kind else {
            return None;
        };
        let is_found = text_search(call.function)?;
        let [whole, part] = &call.arguments[..] else {
            return None;
        };
        let text = part.as_string()?;
        unmatched(values.get(&whole.span)?, part.span, facts, |state| {
            is_found(state, text)
        })
    };
    facts.expr.descendants().filter_map(problem).collect()
}

fn unmatched(
    value: &Inferred<'_>,
    span: Span,
    facts: &Facts<'_>,
    passes: impl Fn(&str) -> bool,
) -> Option<Problem> {
    let setting = facts.cx.setting;
    let states = setting.states_at(value.path()?)?;
    if !states.is_complete
        || passes("")
        || value.fallback.is_some_and(&passes)
        || states.all().any(&passes)
    {
        return None;
    }
    let message = format!(
        "`{}` of {} never matches `{}`",
        states.path,
        setting.kind_name(),
        shown(facts.text(span))
    );
    let help = format!(
        "it has {}, and case counts",
        listed_names(states.all(), "and")
    );
    Some(Problem::new(span, message, help))
}
