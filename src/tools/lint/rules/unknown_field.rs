//! A field that the object does not have.

use crate::kubernetes::causes::rules::rule::Each;
use crate::options::Dialect;
use crate::syntax::ast::StepKind;
use crate::syntax::types::Types;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::knowledge;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::setting::Setting;
use crate::tools::lint::walk::{AppliedStep, Facts, Inferred};
use crate::tools::lint::wording::{is_one_keystroke, shown};

pub(super) static RULE: LintRule = LintRule {
    name: "unknown-field",
    severity: Severity::Error,
    hooks: &[Hook::Step(check)],
};

fn check(applied: &AppliedStep<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let key = applied.key()?;
    let place = applied.on.place.as_deref()?;
    if !applied.on.types.fits(Types::OBJECT) {
        return None;
    }
    if place.schema.is_empty() {
        return without_schema(applied, key, &place.path, facts);
    }
    let setting = facts.cx.setting;
    if applied.on.is_subject() && setting.subject == Some(Each::Object) {
        return on_any_object(applied, key, setting);
    }
    let is_implied = place.path.is_empty() && matches!(key, "apiVersion" | "kind" | "metadata");
    if is_implied || !place.schema.lacks(key) {
        return None;
    }
    let starts_path = applied.before.is_empty();
    if starts_path && setting.subject.is_some() && setting.schema.fields().any(|it| it == key) {
        let help = format!(
            "a path here starts at {}; for the subject's, write `$.{key}`",
            applied.on.name()
        );
        return Some(problem(applied, key, help));
    }
    let fields: Vec<_> = place.schema.fields().collect();
    Some(not_among(applied, key, &fields))
}

/// At the top of a cause's subject that may be of any kind.
fn on_any_object(applied: &AppliedStep<'_>, key: &str, setting: &Setting<'_>) -> Option<Problem> {
    let mut known: Vec<&str> = knowledge::keys_at(&[], setting.kind_facts()).collect();
    known.extend(setting.schema.fields());
    if known.contains(&key) {
        return None;
    }
    for section in ["status", "metadata"] {
        if let Some(problem) = left_out(section, applied, key, setting) {
            return Some(problem);
        }
    }
    let meant = known.into_iter().find(|known| is_slip(key, known, true))?;
    Some(not_among(applied, key, &[meant]))
}

/// A field of that section, read at the top.
fn left_out(
    section: &str,
    applied: &AppliedStep<'_>,
    key: &str,
    setting: &Setting<'_>,
) -> Option<Problem> {
    let is_inside = known_keys(&[section], setting).contains(&key);
    if !is_inside {
        return None;
    }
    let meant = format!("{section}.{key}");
    let problem = problem(applied, key, format!("did you mean `{meant}`?"));
    Some(problem.with_suggestion(applied.step.span, meant))
}

fn without_schema(
    applied: &AppliedStep<'_>,
    key: &str,
    path: &[&str],
    facts: &Facts<'_>,
) -> Option<Problem> {
    if applied.on.is_map() {
        return None;
    }
    let setting = facts.cx.setting;
    let known = known_keys(path, setting);
    let is_lacked = kind_lacks(&applied.on, key, setting);
    if (known.contains(&key) || setting.samples().keys_at(path).contains(&key)) && !is_lacked {
        return None;
    }
    let is_metadata = matches!(path, ["metadata"] | ["metadata", "ownerReferences", "#"]);
    let is_known_root = path.is_empty() && setting.lists_fields();
    if path.is_empty()
        && (is_known_root || setting.has_stages())
        && let Some(problem) = left_out("status", applied, key, setting)
    {
        return Some(problem);
    }
    if is_known_root || (is_metadata && facts.cx.is_kubernetes()) {
        return Some(not_among(applied, key, &known));
    }
    if !known.is_empty() && is_meant_from_root(applied, key, setting) {
        let advice = match setting.dialect {
            Dialect::Jobcond => format!("for the document's, write `$.{key}`"),
            Dialect::Gjson => "gjson can't reach the document".to_owned(),
            Dialect::Argo => "write its whole path".to_owned(),
        };
        let help = format!("a path here starts at {}; {advice}", applied.on.name());
        return Some(problem(applied, key, help));
    }
    if is_lacked {
        let kind = setting.kind_name();
        let help = match facts.cx.model() {
            Some(model) => format!("{} for {kind} tests `{model}`", setting.rule_name()),
            None => format!("`jobcond rules {kind}` shows what it reports"),
        };
        return Some(problem(applied, key, help));
    }
    let is_left_open_by_schema =
        !setting.schema.is_empty() && !is_metadata && setting.subject.is_none();
    let may_be_any_json = path.is_empty() && !facts.cx.is_kubernetes();
    if is_left_open_by_schema || may_be_any_json {
        return None;
    }
    let is_queried = applied
        .after
        .first()
        .is_some_and(|next| matches!(next.kind, StepKind::Query { .. }));
    let is_sure = setting.lists_fields() || is_queried;
    let meant = known
        .into_iter()
        .find(|known| is_slip(key, known, is_sure))?;
    Some(not_among(applied, key, &[meant]))
}

/// Where the kind's record lists no fields, those of its stages stand in.
fn known_keys<'s>(path: &[&str], setting: &'s Setting<'_>) -> Vec<&'s str> {
    let mut keys: Vec<_> = knowledge::keys_at(path, setting.kind_facts()).collect();
    if !setting.lists_fields() && path.first() == Some(&"status") {
        keys.extend(setting.samples().keys_at(path));
    }
    keys
}

fn message(applied: &AppliedStep<'_>, key: &str) -> String {
    format!("{} has no field `{}`", applied.on.name(), shown(key))
}

fn problem(applied: &AppliedStep<'_>, key: &str, help: String) -> Problem {
    Problem::new(applied.step.span, message(applied, key), help)
}

fn not_among(applied: &AppliedStep<'_>, key: &str, fields: &[&str]) -> Problem {
    Problem::unknown_key(applied.step.span, message(applied, key), key, fields)
}

/// Whether a path inside a query or a loop goes on as if it started at the document.
fn is_meant_from_root(applied: &AppliedStep<'_>, key: &str, setting: &Setting<'_>) -> bool {
    let Some(StepKind::Key(next)) = applied.after.first().map(|next| &next.kind) else {
        return false;
    };
    applied.before.is_empty()
        && knowledge::keys_at(&[key], setting.kind_facts()).any(|known| known == next)
}

fn kind_lacks(object: &Inferred<'_>, key: &str, setting: &Setting<'_>) -> bool {
    let lacks = setting.kind_facts().lacks.iter();
    let mut lacked = lacks.filter_map(|path| path.rsplit_once('.'));
    lacked.any(|(parent, name)| name == key && object.is_at(parent))
}

/// Whether `key` is one keystroke from `known`. Unless `is_sure`, a singular or plural may well be real.
fn is_slip(key: &str, known: &str, is_sure: bool) -> bool {
    if key.eq_ignore_ascii_case(known) {
        return true;
    }
    let differs_at_end = known.starts_with(key) || key.starts_with(known);
    known.len() >= 4 && (is_sure || !differs_at_end) && is_one_keystroke(key, known)
}
