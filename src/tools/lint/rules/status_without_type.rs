//! A condition's status tested without its type.

use super::{Check, Facts, Problem, Rule, Severity};
use crate::tools::lint::knowledge::CONDITION_STATUS;

pub(super) static RULE: Rule = Rule {
    name: "status-without-type",
    severity: Severity::Warning,
    summary: "A condition's status tested without its type",
    details: "Most kinds have conditions for success, for failure and for steps on the way. A test of\n\
        the status alone matches any of them. This needs a known kind.",
    flagged: r#"--kind batch/Job --success 'status.conditions.#(status=="True")'"#,
    fixed: r#"--kind batch/Job --success 'status.conditions.#(type=="Complete")#|#(status=="True")#'"#,
    checks: &[Check::Whole(check)],
};

const STATUS: [&str; 4] = ["status", "conditions", "#", "status"];

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    let setting = facts.cx.setting;
    // On some kinds the status itself tells the outcome.
    let needs_type = setting
        .workload
        .is_some_and(|kind| kind.has_condition_types() && kind.states_at(&STATUS).is_none());
    if !needs_type || facts.cx.role.is_none() {
        return Vec::new();
    }
    let problem = |part: Facts<'_>| {
        let test = part
            .tests
            .iter()
            .find(|test| test.subject.is_at(CONDITION_STATUS) && test.wanted == Some(true))?;
        let is_alone = part.reads.keys().all(|read| STATUS.starts_with(read))
            && !part
                .steps
                .iter()
                .any(|visit| visit.is_index() && visit.on.is_at("status.conditions"))
            && !part.expr.descendants().any(|expr| {
                expr.as_call()
                    .is_some_and(|call| call.function.name() == "all")
            });
        let message = format!(
            "this matches a condition of {} whatever its type",
            setting.kind_name()
        );
        is_alone.then(|| {
            Problem::new(
                test.span,
                message,
                r#"test its type too: `#(type=="...")#|#(status=="True")#`"#,
            )
        })
    };
    facts.alternatives().filter_map(problem).collect()
}
