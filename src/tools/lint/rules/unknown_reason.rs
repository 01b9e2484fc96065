//! A reason that Kubernetes doesn't give in that place.

use crate::kubernetes::causes::rules::builtin_names;
use crate::kubernetes::causes::rules::rule::Each;
use crate::syntax::literals::Pattern;
use crate::text::closest;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::subject::reasons::{self, Reasons};
use crate::tools::lint::walk::{Facts, LiteralTest, WrittenLiteral};
use crate::tools::lint::wording::{is_near_miss, listed_names, shown};

pub(super) static RULE: LintRule = LintRule {
    name: "unknown-reason",
    severity: Severity::Warning,
    summary: "In a cause, a well-known reason that is misspelt or looked for in the wrong place",
    details: "Case counts in a reason, and each has its place: `OOMKilled` is that of an exit,\n\
        `CrashLoopBackOff` of a waiting container, and `FailedScheduling` of an Event about a whole\n\
        Pod. A reason that is like none of the known ones is left alone.",
    flagged: "<<'EOF'
version: 1
causes:
  - {cause: TooBig, outlook: ended, each: container, when: exit.reason == \"OOMkilled\"}
EOF",
    fixed: "<<'EOF'
version: 1
causes:
  - {cause: TooBig, outlook: ended, each: container, when: exit.reason == \"OOMKilled\"}
EOF",
    hooks: &[Hook::Literal(check)],
};

fn check(
    test: &LiteralTest<'_>,
    literal: &WrittenLiteral<'_>,
    facts: &Facts<'_>,
) -> Option<Problem> {
    let each = facts.cx.setting.subject?;
    let path = test.subject.path()?;
    let places = reasons::at(path, each)?;
    let known: Vec<_> = places.iter().flat_map(Reasons::words).collect();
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

    let home = reasons::ALL
        .into_iter()
        .find(|place| place.words().any(|word| word == text));
    if let Some(home) = home {
        // A controller may use any word.
        if each == Each::Object {
            return None;
        }
        let help = format!("it is the reason of {}: test {}", home.place, home.read_as);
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
