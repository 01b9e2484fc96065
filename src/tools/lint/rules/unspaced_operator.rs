//! Arithmetic or `??` without spaces, which reads as a key.

use super::{Check, Facts, Problem, Rule, Severity, Test, Visit, shown};
use crate::syntax::ast::Step;
use crate::syntax::functions::Types;

pub(super) static RULE: Rule = Rule {
    name: "unspaced-operator",
    severity: Severity::Error,
    summary: "Arithmetic or `??` without spaces, which reads as a key",
    details: "Keys may hold `-`, `/`, `*` and `?`, so those are operators only with a space on both\n\
        sides. `status.failed??0` looks for a key that matches the pattern `failed??0`.",
    flagged: "-e 'status.succeeded/spec.completions >= 0.9'",
    fixed: "-e 'status.succeeded / spec.completions >= 0.9'",
    checks: &[Check::Step(check), Check::Test(ratio)],
};

const NUMERIC_KEYS: &str = "active ready succeeded failed terminating completions parallelism backoffLimit \
    replicas restartCount restarts generation observedGeneration exitCode";

fn check(visit: &Visit<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let text = plain_key(visit.step, facts)?;
    let is_numeric = |word: &str| NUMERIC_KEYS.split(' ').any(|key| key == word);
    let is_numeral = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let goes_on = visit.after.first().is_some_and(|next| !next.piped);
    let (operator, left, right) = ["??", "/", "*", "-", "+"]
        .into_iter()
        .find_map(|operator| {
            let (left, right) = text
                .split_once(operator)
                .filter(|(left, right)| !left.is_empty() && !right.is_empty())?;
            let starts_path =
                goes_on && matches!(right, "spec" | "status" | "metadata" | "$" | "@");
            let is_operand = starts_path || is_numeral(right) || is_numeric(right);
            let is_operator = match operator {
                "??" => is_operand || !right.starts_with(['?', '-', '*']),
                _ if visit.on.is_map() || visit.on.is_in_map() && visit.on.is_scalar() => false,
                "-" => starts_path || (is_numeric(left) && is_operand),
                _ => is_operand || (is_numeric(left) && operator != "*"),
            };
            is_operator.then_some((operator, left, right))
        })?;
    Some(problem(visit.step, operator, left, right, facts))
}

/// `done/total >= 0.9`: no field that is ordered against a number has such a name.
fn ratio(test: &Test<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let step = test
        .subject
        .step
        .filter(|_| !test.subject.is_in_map() && test.subject.types == Types::ANY)?;
    let (left, right) = plain_key(step, facts)?.split_once('/')?;
    let is_ordered =
        !test.comparison.is_equality() && test.literals.first()?.types == Types::NUMBER;
    is_ordered.then(|| problem(step, "/", left, right, facts))
}

/// The text of a key that has neither quotes nor escapes.
fn plain_key<'f>(step: &Step, facts: &'f Facts<'_>) -> Option<&'f str> {
    let is_key = step.kind.is_key();
    Some(facts.text(step.span)).filter(|text| is_key && !text.contains(['"', '\\']))
}

fn problem(step: &Step, operator: &str, left: &str, right: &str, facts: &Facts<'_>) -> Problem {
    let (left, right) = (shown(left), shown(right));
    let help = if facts.cx.setting.wants_gjson() {
        format!(
            "gjson has no operator `{operator}`, with or without spaces; compare a field with a constant"
        )
    } else {
        format!(r"put spaces around it: `{left} {operator} {right}`; in a key, escape it with `\`")
    };
    Problem::new(
        step.span,
        format!("`{left}{operator}{right}` is read as one key"),
        help,
    )
}
