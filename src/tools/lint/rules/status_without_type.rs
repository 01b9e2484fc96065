//! A condition's status tested without its type.

use crate::kubernetes::kinds::state_field::CONDITION_STATUS;
use crate::syntax::functions::Function;
use crate::tools::lint::calls::is_call_of;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::knowledge;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{Facts, alternatives};

pub(super) static RULE: LintRule = LintRule {
    name: "status-without-type",
    severity: Severity::Warning,
    summary: "A condition's status tested without its type",
    details: "Most kinds have conditions for success, for failure and for steps on the way. A test of\n\
        the status alone matches any of them. This needs a known kind.",
    flagged: r#"--kind batch/Job --success 'status.conditions.#(status=="True")'"#,
    fixed: r#"--kind batch/Job --success 'status.conditions.#(type=="Complete")#|#(status=="True")#'"#,
    hooks: &[Hook::Whole(check)],
};

const STATUS_PATH: [&str; 4] = ["status", "conditions", "#", "status"];

fn check(facts: &Facts<'_>) -> Vec<Problem> {
    let setting = facts.cx.setting;
    // On some kinds the status itself tells the outcome.
    let needs_type = setting.record.is_some_and(knowledge::has_condition_types)
        && setting.states_at(&STATUS_PATH).is_none();
    if !needs_type || !facts.cx.is_condition() {
        return Vec::new();
    }
    alternatives(facts)
        .filter_map(|alternative| problem(&alternative))
        .collect()
}

fn problem(facts: &Facts<'_>) -> Option<Problem> {
    let test = facts
        .tests
        .iter()
        .find(|test| test.subject.is_at(CONDITION_STATUS) && test.must_pass())?;
    let reads_more = facts
        .reads
        .keys()
        .any(|read| !STATUS_PATH.starts_with(read));
    let asks_of_all = facts
        .expr
        .descendants()
        .any(|expr| is_call_of(expr, Function::All));
    if reads_more || asks_of_all || facts.indexes_conditions() {
        return None;
    }
    let message = format!(
        "this matches a condition of {} whatever its type",
        facts.cx.setting.kind_name()
    );
    let help = r#"test its type too: `#(type=="...")#|#(status=="True")#`"#;
    Some(Problem::new(test.span, message, help))
}
