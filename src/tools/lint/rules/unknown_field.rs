//! A field that the object does not have.

use super::{
    Check, Facts, Problem, Rule, Severity, Visit, closest, is_one_keystroke, names, shown,
};
use crate::kubernetes::verdict::Part;
use crate::syntax::ast::StepKind;
use crate::syntax::functions::Types;
use crate::tools::lint::knowledge;

pub(super) static RULE: Rule = Rule {
    name: "unknown-field",
    severity: Severity::Error,
    summary: "A field that the object does not have",
    details: "A missing field is never an error, so a misspelt one makes a test false for ever. With\n\
        `--schema`, every field is checked wherever the schema lists them all. Without it, the\n\
        linter knows `metadata`, some fields that a kind lacks, and near misses of the common\n\
        ones.",
    flagged: r#"-e 'metadata.nmae == "train"'"#,
    fixed: r#"-e 'metadata.name == "train"'"#,
    checks: &[Check::Step(check)],
};

fn check(visit: &Visit<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let key = visit.key().filter(|_| visit.on.types.fits(Types::OBJECT))?;
    let (place, setting) = (visit.on.place.as_deref()?, facts.cx.setting);
    let known = || knowledge::keys_at(&place.path, setting.workload);
    let problem = |help: String| {
        Problem::new(
            visit.step.span,
            format!("{} has no field `{}`", visit.on.name(), shown(key)),
            help,
        )
    };
    let among = |fields: Vec<&str>| match closest(key, fields.iter().copied()) {
        Some(meant) => problem(format!("did you mean `{}`?", shown(meant))).fix(
            visit.step.span,
            meant.eq_ignore_ascii_case(key).then(|| meant.to_owned()),
        ),
        None => problem(format!("it has {}", names(fields.into_iter(), "and"))),
    };

    if !place.schema.is_empty() {
        let is_implied = place.path.is_empty() && matches!(key, "apiVersion" | "kind" | "metadata");
        return (place.schema.lacks(key) && !is_implied)
            .then(|| among(place.schema.fields().collect()));
    } else if place.is_map || known().any(|known| known == key) && !is_lacked(visit, key, facts) {
        return None;
    }
    let is_metadata = matches!(
        place.path[..],
        ["metadata"] | ["metadata", "ownerReferences", "#"]
    );
    let is_root = place.path.is_empty() && setting.workload.is_some();
    if is_root && knowledge::keys_at(&["status"], setting.workload).any(|known| known == key) {
        Some(problem(format!("did you mean `status.{key}`?")))
    } else if (is_metadata && facts.cx.is_kubernetes()) || is_root {
        Some(among(known().collect()))
    } else if starts_at_root(visit, key, facts) && known().next().is_some() {
        let root = if setting.wants_gjson() {
            "gjson can't reach the document".to_owned()
        } else {
            format!("for the document's, write `$.{key}`")
        };
        Some(problem(format!(
            "a path here starts at {}; {root}",
            visit.on.name()
        )))
    } else if is_lacked(visit, key, facts) {
        let builtin = setting.builtin(facts.cx.role.unwrap_or(Part::Success));
        let help = builtin.map(|builtin| {
            format!(
                "the built-in rule for {} tests `{builtin}`",
                setting.kind_name()
            )
        });
        Some(problem(help.unwrap_or_else(|| {
            format!(
                "`jobcond rules {}` shows what it reports",
                setting.kind_name()
            )
        })))
    } else if (setting.schema.is_empty() || is_metadata)
        && (facts.cx.is_kubernetes() || !place.path.is_empty())
    {
        let is_queried = visit
            .after
            .first()
            .is_some_and(|next| matches!(next.kind, StepKind::Query { .. }));
        let is_sure = setting.workload.is_some() || is_queried;
        known()
            .find(|known| is_slip(key, known, is_sure))
            .map(|meant| among(vec![meant]))
    } else {
        None
    }
}

/// Whether a path inside a query or a loop goes on as if it started at the document.
fn starts_at_root(visit: &Visit<'_>, key: &str, facts: &Facts<'_>) -> bool {
    let Some(StepKind::Key(next)) = visit.after.first().map(|next| &next.kind) else {
        return false;
    };
    visit.before.is_empty()
        && knowledge::keys_at(&[key], facts.cx.setting.workload).any(|known| known == next)
}

fn is_lacked(visit: &Visit<'_>, key: &str, facts: &Facts<'_>) -> bool {
    let mut lacked = facts
        .cx
        .setting
        .workload
        .iter()
        .flat_map(|workload| workload.lacks)
        .filter_map(|path| path.rsplit_once('.'));
    lacked.any(|(parent, name)| name == key && visit.on.is_at(parent))
}

/// Whether `key` is one keystroke from `known`. Unless `is_sure`, a singular or plural may well be real.
fn is_slip(key: &str, known: &str, is_sure: bool) -> bool {
    key.eq_ignore_ascii_case(known)
        || (known.len() >= 4
            && (is_sure || !(known.starts_with(key) || key.starts_with(known)))
            && is_one_keystroke(key, known))
}
