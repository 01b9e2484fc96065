//! A condition's status other than "True", "False" or "Unknown".

use crate::kubernetes::kinds::state_field::{CONDITION_STATUS, StateField};
use crate::text::closest;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::knowledge;
use crate::tools::lint::knowledge::CONDITION_STATUSES;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::setting::Setting;
use crate::tools::lint::walk::{Facts, LiteralTest, WrittenLiteral};
use crate::tools::lint::wording::{listed_names, shown};

pub(crate) static RULE: LintRule = LintRule {
    name: "condition-status",
    severity: Severity::Error,
    hooks: &[Hook::Literal(check)],
};

fn check(
    test: &LiteralTest<'_>,
    literal: &WrittenLiteral<'_>,
    facts: &Facts<'_>,
) -> Option<Problem> {
    let path = test.subject.path()?;
    let is_status = path.ends_with(&["conditions", "#", "status"]);
    if !is_status || !test.expects(literal) || CONDITION_STATUSES.contains(&literal.text) {
        return None;
    }
    if may_be_phase(literal.text, path, facts.cx.setting) {
        return None;
    }
    let meant = closest(literal.text, CONDITION_STATUSES);
    let help = match meant {
        Some(meant) => format!(
            "write `{}`: it is a string, with a capital",
            literal.spelling_of(meant)
        ),
        None if test.subject.is_at(CONDITION_STATUS) => {
            let spelt = CONDITION_STATUSES.map(|status| literal.spelling_of(status));
            format!(
                "it is {}",
                listed_names(spelt.iter().map(String::as_str), "or")
            )
        }
        // A list of that name elsewhere needn't keep to the convention.
        None => return None,
    };
    let message = format!(
        "a condition's status is never `{}`",
        shown(facts.text(literal.span))
    );
    Some(literal.problem(message, help, meant))
}

/// Some kinds keep their phases in their conditions' `status`, and an unknown kind may be like them.
fn may_be_phase(text: &str, path: &[&str], setting: &Setting<'_>) -> bool {
    let holds_phases = |states: &StateField| !states.has("True");
    if setting.samples().unlisted_words(path).contains(&text) {
        return true;
    }
    if setting.lists_fields() {
        return setting.states_at(path).is_some_and(holds_phases);
    }
    knowledge::all_state_fields().any(|states| {
        knowledge::is_at(path, &states.path) && holds_phases(states) && states.has(text)
    })
}
