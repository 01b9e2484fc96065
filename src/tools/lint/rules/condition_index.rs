//! An index into `status.conditions`.

use crate::options::Dialect;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{AppliedStep, Derivation, Facts};

pub(super) static RULE: LintRule = LintRule {
    name: "condition-index",
    severity: Severity::Warning,
    hooks: &[Hook::Step(check)],
};

fn check(applied: &AppliedStep<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let is_position = applied.is_index() || applied.key() == Some("-1");
    if !is_position || !applied.on.is_at("status.conditions") {
        return None;
    }
    let depends_on_order = match applied.on.derivation {
        Derivation::Read => true,
        // The latest entry is a fair thing to look at, but not to decide by.
        Derivation::Reversed => facts.decides(),
        _ => false,
    };
    // Argo has no other way, and where a kind has one type of condition there is no order.
    let is_the_only_one = facts.dialect() == Dialect::Argo
        && applied.key() == Some("0")
        && facts.cx.setting.samples().has_one_condition_type();
    if !depends_on_order || is_the_only_one {
        return None;
    }
    let message = "an index into `conditions` depends on their order, which is not fixed";
    let help = match facts.dialect() {
        Dialect::Jobcond => {
            r#"pick it by type: `condition("Complete")`, or a query `#(type == "Complete" && status == "True")`"#
        }
        Dialect::Gjson => r#"pick it by type: `#(type=="Complete")#|#(status=="True")#`"#,
        Dialect::Argo => &facts.cx.list_help(),
    };
    Some(Problem::new(applied.step.span, message, help))
}
