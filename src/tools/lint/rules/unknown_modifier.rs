//! A modifier that does not exist.

use crate::syntax::ast::{Step, StepKind};
use crate::syntax::modifiers::modifier_names;
use crate::text::closest;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{AppliedStep, Facts};
use crate::tools::lint::wording::{listed_names, shown};

pub(super) static RULE: LintRule = LintRule {
    name: "unknown-modifier",
    severity: Severity::Error,
    hooks: &[Hook::Step(check), Hook::Step(without_at)],
};

/// Keys of JSON-LD, protobuf and log records.
const COMMON_KEYS: [&str; 5] = ["type", "id", "context", "timestamp", "version"];

fn check(applied: &AppliedStep<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let Step {
        kind: StepKind::Key(_),
        span,
        ..
    } = *applied.step
    else {
        return None;
    };
    let name = facts.text(span).strip_prefix('@')?.split(':').next()?;
    if name.is_empty() || COMMON_KEYS.contains(&name) {
        return None;
    }
    let options = &facts.cx.setting.config.options;
    let message = format!(
        "there is no modifier `@{}`, so this is read as a key",
        shown(name)
    );
    if let Some(meant) = closest(name, modifier_names(options)) {
        let name_span = span.start()..span.start() + 1 + name.len();
        let problem = Problem::new(span, message, format!("did you mean `@{meant}`?"));
        return Some(problem.with_fix(name_span, format!("@{meant}")));
    }
    let help = match name {
        "len" | "length" | "count" | "size" => "`#` gives the length of an array".to_owned(),
        "first" => "`0` gives the first element".to_owned(),
        "last" => "`@reverse.0` gives the last element".to_owned(),
        _ => format!(
            r"the modifiers are {}; for a key, write `\@{}`",
            listed_names(modifier_names(options), "and"),
            shown(name)
        ),
    };
    Some(Problem::new(span, message, help))
}

/// `[this]`. The names of the other modifiers are likely keys too.
fn without_at(applied: &AppliedStep<'_>, facts: &Facts<'_>) -> Option<Problem> {
    if applied.key() != Some("this") || !applied.before.is_empty() || !facts.cx.is_kubernetes() {
        return None;
    }
    let message = "without an `@`, this is read as a key";
    let span = applied.step.span;
    Some(Problem::new(span, message, "did you mean `@this`?").with_suggestion(span, "@this"))
}
