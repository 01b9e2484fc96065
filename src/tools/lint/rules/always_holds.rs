//! A result that is never empty.

use std::collections::HashMap;

use crate::options::Dialect;
use crate::syntax::ast::{Comparison, Expr, ExprKind, Literal};
use crate::syntax::dialect::Holds;
use crate::syntax::types::Types;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{Derivation, Facts, LiteralTest, Usage, UsedAs};
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "always-holds",
    severity: Severity::Error,
    hooks: &[
        Hook::Usage(check),
        Hook::Test(presence),
        Hook::Whole(either_differs),
    ],
};

fn check(usage: &Usage<'_>, facts: &Facts<'_>) -> Option<Problem> {
    if usage.used_as != UsedAs::Condition {
        return None;
    }
    let value = &usage.value;
    // `status && ...` is a guard, which does no harm.
    let is_whole_condition = usage.span == facts.expr.ungrouped().span;
    if !is_whole_condition && !value.is_never_empty {
        return None;
    }
    if value.is_always_there() {
        let message = format!("{} holds while the job is still running", value.name());
        return Some(Problem::new(usage.span, message, FILTER_HELP));
    }
    if value.is_never_empty {
        let message = "this multipath is never empty, whatever the job's state";
        let help = match facts.cx.read_as {
            Dialect::Jobcond => {
                "join tests with `||` or `&&`; to test one object, write `[@this].#(...)#`"
            }
            Dialect::Gjson | Dialect::Argo => FILTER_HELP,
        };
        return Some(Problem::new(usage.span, message, help));
    }
    match facts.cx.read_as.holds() {
        Holds::WhenTrueOrFound => None,
        Holds::WhenContainer => empty_wrapper(usage, facts),
    }
}

const FILTER_HELP: &str =
    "test something in it: `[@this].#(...)#` filters one object, and `#(...)#` a list";

/// A container that the expression builds even when it finds nothing to put in it.
fn empty_wrapper(usage: &Usage<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let Usage { value, span, .. } = usage;
    let is_multipath = value.derivation == Derivation::Multipath;
    if value.empty_levels > 0 {
        let message =
            "this is never empty: a filter without a match leaves `[]` in it, so it holds at once";
        let flatten = if is_multipath {
            ".@flatten"
        } else {
            "|@flatten"
        };
        let problem = Problem::new(*span, message, format!("flatten it: add `{flatten}`"));
        // The edit takes in the last character, as an empty span has no sure place in a YAML scalar.
        let last = facts.text(*span).chars().next_back()?;
        let last_span = span.end() - last.len_utf8()..span.end();
        return Some(problem.with_fix(last_span, format!("{last}{flatten}")));
    }
    if is_multipath && value.types == Types::OBJECT {
        let message = "`{...}` always gives an object, so it holds at once";
        let help = "list the alternatives in square brackets: `[a,b].@flatten`";
        return Some(Problem::new(*span, message, help));
    }
    None
}

/// `exists(list.#(...)#)`, and gjson's `#(list.#(...)#)`.
fn presence(test: &LiteralTest<'_>, facts: &Facts<'_>) -> Option<Problem> {
    if test.presence().is_none() || !test.subject.is_collected || test.subject_text.is_empty() {
        return None;
    }
    let message = format!(
        "`{}` exists even when it finds nothing, as an empty result",
        shown(test.subject_text)
    );
    let count = match facts.dialect() {
        Dialect::Jobcond | Dialect::Argo => "len",
        Dialect::Gjson => "|#",
    };
    let help = format!(
        "ask for the first match, with `#(...)` or `|0`, or count the matches with `{count}`"
    );
    Some(Problem::new(test.span, message, help))
}

/// `x != "A" || x != "B"`.
fn either_differs(facts: &Facts<'_>) -> Vec<Problem> {
    let mut problems = Vec::new();
    for expr in facts.expr.descendants() {
        let ExprKind::Or(operands) = &expr.kind else {
            continue;
        };
        let mut first_texts = HashMap::new();
        for (subject, text) in operands.iter().filter_map(inequality) {
            let subject = facts.text(subject.span);
            let first_text = *first_texts.entry(subject).or_insert(text);
            if first_text != text {
                let message = format!(
                    "every value of `{}` passes one of these tests",
                    shown(subject)
                );
                let help = "for neither of them, use `&&` or `not in [...]`";
                problems.push(Problem::new(expr.span, message, help));
            }
        }
    }
    problems
}

/// The sides of `x != "text"`.
fn inequality(expr: &Expr) -> Option<(&Expr, &str)> {
    match &expr.ungrouped().kind {
        ExprKind::Compare(Comparison::NotEqual, sides) => {
            let [left, right] = &**sides;
            Some((left, right.as_string()?))
        }
        ExprKind::Test(test) => {
            let check = test.check.as_ref()?;
            match (check.comparison, &check.value) {
                (Comparison::NotEqual, Literal::String(text)) => Some((test.path.as_ref()?, text)),
                _ => None,
            }
        }
        _ => None,
    }
}
