//! A condition's status other than "True", "False" or "Unknown".

use super::{Check, Facts, Problem, Rule, Severity, Test, Written, closest, fix_case, shown};
use crate::tools::lint::knowledge::{self, CONDITION_STATUS};

pub(super) static RULE: Rule = Rule {
    name: "condition-status",
    severity: Severity::Error,
    summary: r#"A condition's status other than "True", "False" or "Unknown""#,
    details: "The `status` of a condition is a capitalised string. Neither the boolean `true` nor the\n\
        text \"true\" equals it.",
    flagged: r#"--success 'condition("Complete", "true")'"#,
    fixed: r#"--success 'condition("Complete", "True")'"#,
    checks: &[Check::Literal(check)],
};

const STATUSES: [&str; 3] = ["True", "False", "Unknown"];

fn check(test: &Test<'_>, literal: &Written<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let text = test
        .expects(literal)
        .filter(|text| !STATUSES.contains(text))?;
    let path = test
        .subject
        .path()
        .filter(|path| path.ends_with(&["conditions", "#", "status"]))?;
    let meant = closest(text, STATUSES);
    // Volcano keeps its phases there, and an unknown kind may be like it.
    let workload = facts
        .cx
        .setting
        .workload
        .or_else(|| knowledge::workload("batch.volcano.sh", "Job"));
    let states = workload.and_then(|workload| workload.states_at(path));
    let has_phases = states.is_some_and(|states| !states.all().any(|state| state == "True"));
    if has_phases
        && (facts.cx.setting.workload.is_some() || states?.all().any(|state| state == text))
        || (meant.is_none() && !test.subject.is_at(CONDITION_STATUS))
    {
        return None;
    }
    let help = match meant {
        Some(meant) => format!("write `\"{meant}\"`: it is a string, with a capital"),
        None => r#"it is `"True"`, `"False"` or `"Unknown"`"#.to_owned(),
    };
    let message = format!(
        "a condition's status is never `{}`",
        shown(facts.text(literal.span))
    );
    Some(fix_case(
        Problem::new(literal.span, message, help),
        literal,
        meant.unwrap_or("True"),
    ))
}
