//! A value after `~` that is none of gjson's tilde words.

use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::literals::Tilde;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::Facts;
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "unknown-tilde",
    severity: Severity::Error,
    hooks: &[Hook::Whole(check)],
};

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    facts.expr.descendants().filter_map(problem).collect()
}

fn problem(expr: &Expr) -> Option<Problem> {
    let ExprKind::Test(test) = &expr.kind else {
        return None;
    };
    let check = test.check.as_ref()?;
    let text = check.value.text();
    if !text.starts_with('~') || Tilde::named(text).is_some() {
        return None;
    }
    let message = format!(
        "`{}` is not one of gjson's tilde words, so this never matches",
        shown(text)
    );
    let help = r#"for a pattern, write `%"*text*"`, where `?` can stand for a leading `~`; for truth, `==~true`"#;
    Some(Problem::new(check.value_span, message, help))
}
