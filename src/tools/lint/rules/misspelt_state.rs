//! A near miss of a usual outcome, where the kind is not known.

use crate::kubernetes::kinds::state_field::StateField;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::halves::Half;
use crate::tools::lint::knowledge::{self, outcome_meant_by, usual_words};
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{Facts, LiteralTest, WrittenLiteral};
use crate::tools::lint::wording::{is_near_miss, is_one_keystroke, shown};

pub(super) static RULE: LintRule = LintRule {
    name: "misspelt-state",
    severity: Severity::Warning,
    hooks: &[Hook::Literal(check)],
};

fn check(
    test: &LiteralTest<'_>,
    literal: &WrittenLiteral<'_>,
    facts: &Facts<'_>,
) -> Option<Problem> {
    let setting = facts.cx.setting;
    if setting.lists_fields() || !test.expects(literal) || !test.subject.is_state() {
        return None;
    }
    let place = test.subject.place.as_ref()?;
    let in_stages = setting.samples().unlisted_words(&place.path);
    if place.schema.allowed().is_some() || in_stages.contains(&literal.text) {
        return None;
    }
    let mut in_stages = in_stages.into_iter();
    let meant = in_stages
        .find(|word| is_near_miss(literal.text, word))
        .or_else(|| usual_outcome_near(literal.text))?;
    let message = format!("`{}` looks like a misspelling", shown(literal.text));
    let help = format!("did you mean `{meant}`?");
    Some(literal.problem(message, help, Some(meant)))
}

fn usual_outcome_near(text: &str) -> Option<&'static str> {
    let lower = text.to_lowercase();
    let mut usual = Half::BOTH.into_iter().flat_map(usual_words);
    let is_near_usual = usual.any(|word| is_one_keystroke(&lower, word));
    // Reading every kind's record is too slow for each state that is merely not built in.
    if outcome_meant_by(text).is_some() || !is_near_usual {
        return None;
    }
    let mut known_states = knowledge::all_state_fields().flat_map(StateField::all);
    if known_states.any(|state| state.eq_ignore_ascii_case(text)) {
        return None;
    }
    knowledge::all_state_fields()
        .flat_map(|states| states.succeeded.iter().chain(&states.failed))
        .map(String::as_str)
        .find(|word| is_one_keystroke(text, word))
}
