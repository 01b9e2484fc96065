//! A test for zero on a counter that is left out when zero.

use crate::options::Dialect;
use crate::syntax::ast::Comparison;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{Facts, Inferred, LiteralTest, Usage, UsedAs, WrittenLiteral};
use crate::tools::lint::wording::shown;

pub(crate) static RULE: LintRule = LintRule {
    name: "omitted-zero",
    severity: Severity::Warning,
    hooks: &[Hook::Test(check), Hook::Usage(summed)],
};

fn check(test: &LiteralTest<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let mut numbers = test.literals.iter().filter_map(WrittenLiteral::number);
    let is_for_zero = numbers.any(|number| match test.comparison {
        Comparison::Equal | Comparison::In => number == 0.0,
        Comparison::Less => number > 0.0,
        Comparison::LessOrEqual => number >= 0.0,
        _ => false,
    });
    if !is_for_zero || !is_unguarded(&test.subject, facts) {
        return None;
    }
    let message = format!(
        "{} is left out when it is zero, and this test is then false",
        test.subject.name()
    );
    let subject = shown(test.subject_text);
    let help = match facts.dialect() {
        Dialect::Jobcond => format!("give it a default: `({subject} ?? 0)`"),
        Dialect::Argo => {
            format!("`!{subject}` holds while it is zero; Argo can't say \"missing or below\"")
        }
        Dialect::Gjson => {
            format!("gjson has no `??`; `{subject}!=~true` passes when it is zero or missing")
        }
    };
    Some(Problem::new(test.span, message, help))
}

fn summed(usage: &Usage<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let is_summed = matches!(usage.used_as, UsedAs::Term(operator) if operator.is_additive());
    if !is_summed || !is_unguarded(&usage.value, facts) {
        return None;
    }
    let message = format!(
        "{} is left out when it is zero, and the result is then missing",
        usage.value.name()
    );
    let help = format!(
        "give it a default: `({} ?? 0)`",
        shown(facts.text(usage.span))
    );
    Some(Problem::new(usage.span, message, help))
}

/// Whether `value` is such a counter, without a default or a second read that may deal with its absence.
fn is_unguarded(value: &Inferred<'_>, facts: &Facts<'_>) -> bool {
    let Some(path) = value.path() else {
        return false;
    };
    let counters = &facts.cx.setting.kind_facts().omitted_when_zero;
    let is_read_again = facts.reads.get(path).is_some_and(|&times| times > 1);
    counters.iter().any(|counter| value.is_at(counter))
        && value.fallback.is_none()
        && !is_read_again
}
