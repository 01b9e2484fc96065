//! A field read straight off a list.

use crate::options::Dialect;
use crate::syntax::types::Types;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{AppliedStep, Facts};
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "field-on-list",
    severity: Severity::Error,
    hooks: &[Hook::Step(check)],
};

fn check(applied: &AppliedStep<'_>, facts: &Facts<'_>) -> Option<Problem> {
    if applied.on.types != Types::ARRAY || applied.is_index() {
        return None;
    }
    let key = shown(applied.key()?);
    let message = format!(
        "{} is a list, which has no field `{key}`",
        applied.on.name()
    );
    let help = match key.as_str() {
        _ if facts.dialect() == Dialect::Argo => facts.cx.list_help(),
        "length" | "len" | "size" | "count" => "`#` gives the length of a list".to_owned(),
        _ if key.starts_with('-') => {
            "an index can't be negative; `@reverse.0` gives the last element".to_owned()
        }
        _ => format!(
            "pick an element with a query, `#({key}==...)`, or read it from each, `#.{key}`"
        ),
    };
    Some(Problem::new(applied.step.span, message, help))
}
