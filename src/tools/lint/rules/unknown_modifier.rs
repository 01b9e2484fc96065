//! A modifier that does not exist.

use super::{Check, Facts, Problem, Rule, Severity, Visit, closest, names, shown};
use crate::syntax::modifier_names;

pub(super) static RULE: Rule = Rule {
    name: "unknown-modifier",
    severity: Severity::Error,
    summary: "A modifier that does not exist",
    details: "An unknown `@name` is no error in gjson: it is looked up as a key, and finds nothing.\n\
        Write a key that does start with `@` as `\\@name`.",
    flagged: "-e 'status.history.@revrse.0'",
    fixed: "-e 'status.history.@reverse.0'",
    checks: &[Check::Step(check), Check::Step(without_at)],
};

/// Keys of JSON-LD, protobuf and log records.
const COMMON_KEYS: [&str; 5] = ["type", "id", "context", "timestamp", "version"];

fn check(visit: &Visit<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let written = visit
        .key()
        .and(facts.text(visit.step.span).strip_prefix('@'))?;
    let name = written
        .split(':')
        .next()
        .filter(|name| !name.is_empty() && !COMMON_KEYS.contains(name))?;
    let known = || modifier_names(&facts.cx.setting.options);
    let meant = closest(name, known());
    let help = match (meant, name) {
        (Some(meant), _) => format!("did you mean `@{meant}`?"),
        (_, "len" | "length" | "count" | "size") => "`#` gives the length of an array".to_owned(),
        (_, "first") => "`0` gives the first element".to_owned(),
        (_, "last") => "`@reverse.0` gives the last element".to_owned(),
        _ => format!(
            r"the modifiers are {}; for a key, write `\@{}`",
            names(known(), "and"),
            shown(name)
        ),
    };
    let start = visit.step.span.start();
    let problem = Problem::new(
        visit.step.span,
        format!(
            "there is no modifier `@{}`, so this is read as a key",
            shown(name)
        ),
        help,
    );
    Some(problem.fix(
        start..start + 1 + name.len(),
        meant.map(|meant| format!("@{meant}")),
    ))
}

/// `[this]`. The names of the other modifiers are likely keys too.
fn without_at(visit: &Visit<'_>, facts: &Facts<'_>) -> Option<Problem> {
    visit
        .key()
        .filter(|&key| key == "this" && visit.before.is_empty() && facts.cx.is_kubernetes())?;
    Some(Problem::new(
        visit.step.span,
        "without an `@`, this is read as a key",
        "did you mean `@this`?",
    ))
}
