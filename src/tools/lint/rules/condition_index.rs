//! An index into `status.conditions`.

use super::{Check, Facts, Problem, Rule, Severity, Visit};
use crate::tools::lint::walk::Making;

pub(super) static RULE: Rule = Rule {
    name: "condition-index",
    severity: Severity::Warning,
    summary: "An index into `status.conditions`",
    details: "The order of conditions is not part of any API. Controllers add, move and drop entries,\n\
        so an index that fits today's object picks another condition after a suspension or an\n\
        upgrade.",
    flagged: r#"--success 'status.conditions.0.type == "Complete"'"#,
    fixed: r#"--success 'condition("Complete")'"#,
    checks: &[Check::Step(check)],
};

fn check(visit: &Visit<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let is_position = visit.is_index() || visit.key() == Some("-1");
    // The latest entry is a fair thing to look at, but not to decide by.
    let is_whole =
        visit.on.making == Making::Read || (visit.on.making == Making::Reversed && facts.decides());
    (is_position && is_whole && visit.on.is_at("status.conditions")).then(|| {
        let help = if facts.cx.setting.wants_gjson() {
            r#"pick it by type: `#(type=="Complete")#|#(status=="True")#`"#
        } else {
            r#"pick it by type: `condition("Complete")`, or a query `#(type == "Complete" && status == "True")`"#
        };
        Problem::new(visit.step.span, "an index into `conditions` depends on their order, which is not fixed", help)
    })
}
