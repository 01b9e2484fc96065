//! A reason that Kubernetes doesn't give in that place.

use crate::kubernetes::causes::rules::builtin_names;
use crate::kubernetes::causes::rules::rule::Each;
use crate::syntax::literals::Pattern;
use crate::text::closest;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::subject::reasons;
use crate::tools::lint::walk::{Facts, LiteralTest, WrittenLiteral};
use crate::tools::lint::wording::{is_near_miss, listed_names, shown};

pub(super) static RULE: LintRule = LintRule {
    name: "unknown-reason",
    severity: Severity::Warning,
    hooks: &[Hook::Literal(check)],
};

fn check(
    test: &LiteralTest<'_>,
    literal: &WrittenLiteral<'_>,
    facts: &Facts<'_>,
) -> Option<Problem> {
    let each = facts.cx.setting.subject?;
    let path = test.subject.path()?;
    let known = reasons::at(path, each)?;
    if test.comparison.is_pattern() {
        return pattern_in_wrong_case(literal, &known);
    }
    let text = literal.text;
    if !test.expects(literal) || known.contains(&text) {
        return None;
    }
    let message = format!(
        "`{}` is no known value of {}",
        shown(text),
        test.subject.name()
    );

    if let Some((place, read_as)) = reasons::home_of(text) {
        // A controller may use any word.
        if each == Each::Object {
            return None;
        }
        let help = format!("it is the reason of {place}: test {read_as}");
        return Some(Problem::new(literal.span, message, help));
    }

    // Anything may write an Event or a condition, but a container's state comes from the kubelet.
    let is_of_state = matches!(path, [.., "waiting" | "terminated" | "exit", _]);
    let meant = closest(text, known.iter().copied())
        .filter(|meant| is_of_state || is_near_miss(text, meant));
    let help = match meant {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if is_of_state && builtin_names().any(|name| name == text) => {
            let all = listed_names(known, "and");
            format!("it is the name of a cause; the reasons here are {all}")
        }
        None => return None,
    };
    Some(literal.problem(message, help, meant))
}

fn pattern_in_wrong_case(literal: &WrittenLiteral<'_>, known: &[&str]) -> Option<Problem> {
    let pattern = Pattern::new(literal.text);
    if known.iter().any(|word| pattern.matches(word.as_bytes())) {
        return None;
    }
    let lower_case = Pattern::new(&literal.text.to_lowercase());
    let meant = known
        .iter()
        .find(|word| lower_case.matches(word.to_lowercase().as_bytes()))?;
    let message = format!("`{}` matches no known reason", shown(literal.text));
    let help = format!("case counts: did you mean to match `{meant}`?");
    Some(Problem::new(literal.span, message, help))
}
