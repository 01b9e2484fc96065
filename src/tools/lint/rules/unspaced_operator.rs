//! Arithmetic or `??` without spaces, which reads as a key.

use crate::options::Dialect;
use crate::syntax::ast::Step;
use crate::syntax::types::Types;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::knowledge::{is_numeric_key, is_section};
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{AppliedStep, Facts, LiteralTest};
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "unspaced-operator",
    severity: Severity::Error,
    hooks: &[Hook::Step(check), Hook::Test(ratio)],
};

/// A key, split where it has an operator.
struct SplitKey<'a> {
    left: &'a str,
    operator: &'a str,
    right: &'a str,
}

impl<'a> SplitKey<'a> {
    fn new(key: &'a str, operator: &'a str) -> Option<Self> {
        let (left, right) = key.split_once(operator)?;
        Some(Self {
            left,
            operator,
            right,
        })
    }
}

fn check(applied: &AppliedStep<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let key = bare_key(applied.step, facts)?;
    let split = ["??", "/", "*", "-", "+"]
        .into_iter()
        .filter_map(|operator| SplitKey::new(key, operator))
        .find(|split| is_operation(split, applied))?;
    Some(problem(applied.step, &split, facts))
}

fn is_operation(split: &SplitKey<'_>, applied: &AppliedStep<'_>) -> bool {
    let SplitKey {
        left,
        operator,
        right,
    } = *split;
    if left.is_empty() || right.is_empty() {
        return false;
    }
    let is_dot_next = applied.after.first().is_some_and(|next| !next.piped);
    let right_starts_path = is_dot_next && (is_section(right) || matches!(right, "$" | "@"));
    let right_is_numeral = right.bytes().all(|byte| byte.is_ascii_digit());
    let right_is_operand = right_starts_path || right_is_numeral || is_numeric_key(right);
    let left_is_numeric = is_numeric_key(left);
    let is_chosen_by_users =
        applied.on.is_map() || (applied.on.is_in_map() && applied.on.is_scalar());
    match operator {
        "??" => right_is_operand || !right.starts_with(['?', '-', '*']),
        _ if is_chosen_by_users => false,
        "-" => right_starts_path || (left_is_numeric && right_is_operand),
        "*" => right_is_operand,
        _ => right_is_operand || left_is_numeric,
    }
}

/// `done/total >= 0.9`: no field that is ordered against a number has such a name.
fn ratio(test: &LiteralTest<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let step = test.subject.step?;
    let split = SplitKey::new(bare_key(step, facts)?, "/")?;
    let is_ordered =
        !test.comparison.is_equality() && test.literals.first()?.types == Types::NUMBER;
    if !is_ordered || test.subject.is_in_map() || test.subject.types != Types::ANY {
        return None;
    }
    Some(problem(step, &split, facts))
}

/// The text of a key that has neither quotes nor escapes.
fn bare_key<'a>(step: &Step, facts: &Facts<'a>) -> Option<&'a str> {
    let text = facts.text(step.span);
    (step.kind.is_key() && !text.contains(['"', '\\'])).then_some(text)
}

fn problem(step: &Step, split: &SplitKey<'_>, facts: &Facts<'_>) -> Problem {
    let left = shown(split.left);
    let operator = split.operator;
    let right = shown(split.right);
    let message = format!("`{left}{operator}{right}` is read as one key");
    let help = match facts.dialect() {
        Dialect::Jobcond => format!(
            r"put spaces around it: `{left} {operator} {right}`; in a key, escape it with `\`"
        ),
        Dialect::Argo => "Argo has no arithmetic; compare a field with a number".to_owned(),
        Dialect::Gjson => {
            format!(
                "gjson has no operator `{operator}`, with or without spaces; compare a field with a constant"
            )
        }
    };
    Problem::new(step.span, message, help)
}
