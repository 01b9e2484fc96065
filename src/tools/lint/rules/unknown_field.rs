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
use crate::tools::lint::walk::{AppliedStep, Facts, LiteralTest, WrittenLiteral};
use crate::tools::lint::wording::{is_one_keystroke, shown};

pub(super) static RULE: LintRule = LintRule {
    name: "unknown-field",
    severity: Severity::Error,
    hooks: &[Hook::Step(check), Hook::Literal(state_elsewhere)],
};

/// What kinds call the field that says where they stand.
const STATE_KEYS: [&str; 3] = ["phase", "state", "status"];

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
    // A key with an operator is for `not-gjson` to report. A guard against an old status fits any kind.
    let is_excused = key.contains(['=', '<', '>']) || key == "observedGeneration";
    let is_lacked = setting.kind_lacks(path, key) && !is_excused;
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
        return Some(lacked(applied, key, path, facts));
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

/// A key that the kind's record rules out.
fn lacked(applied: &AppliedStep<'_>, key: &str, path: &[&str], facts: &Facts<'_>) -> Problem {
    let setting = facts.cx.setting;
    let kind = setting.kind_name();
    let its_rule = match facts.cx.model() {
        Some(model) => format!("{} for {kind} tests `{model}`", setting.rule_name()),
        None => format!("`jobcond rules {kind}` shows what it reports"),
    };
    let known = known_keys(path, setting);
    let inside = path.join(".") + ".";
    let state_fields = setting.states().iter().filter(|it| !it.path.contains('#'));
    let mut own_states = state_fields.filter_map(|it| it.path.strip_prefix(&inside));
    if STATE_KEYS.contains(&key)
        && let Some(meant) = own_states.next()
    {
        let help = format!(
            "did you mean `{}`? That is where {kind} has its state",
            shown(meant)
        );
        return problem(applied, key, help).with_suggestion(applied.step.span, meant);
    }
    // What other kinds tell their outcome by is no slip for a key that looks like it.
    let is_usual =
        STATE_KEYS.contains(&key) || key == "conditions" || knowledge::is_numeric_key(key);
    if (is_usual && path == ["status"])
        || knowledge::all_keys_at(path, setting.kind_facts()).is_none()
    {
        return problem(applied, key, its_rule);
    }
    not_among(applied, key, &known)
}

/// `status.state == "Done"`, where the stages have that word in `status.phase` and have no `state`.
///
/// Stages leave fields out, so without the word they would be no reason to doubt this one.
fn state_elsewhere(
    test: &LiteralTest<'_>,
    literal: &WrittenLiteral<'_>,
    facts: &Facts<'_>,
) -> Option<Problem> {
    let setting = facts.cx.setting;
    let (&["status", key], step) = (test.subject.path()?, test.subject.step?) else {
        return None;
    };
    let is_known = setting.samples().keys_at(&["status"]).contains(&key)
        || knowledge::own_keys_at(&["status"], setting.kind_facts()).contains(&key);
    let is_settled = !test.subject.place.as_ref()?.schema.is_empty()
        || knowledge::all_keys_at(&["status"], setting.kind_facts()).is_some();
    if !STATE_KEYS.contains(&key) || !test.expects(literal) || is_known || is_settled {
        return None;
    }
    let meant = STATE_KEYS.into_iter().find(|other| {
        let words = setting.samples().anywhere(&["status", other]);
        words.iter().any(|word| **word == literal.text)
    })?;
    let message = format!("no stage of {} has `status.{key}`", setting.kind_name());
    let help = format!(
        "did you mean `{meant}`, which has `{}`? If the kind has both, list this one under `fields`",
        shown(literal.text)
    );
    Some(Problem::new(step.span, message, help).with_suggestion(step.span, meant))
}

/// Where the kind's record lists no fields, those of its stages stand in.
fn known_keys<'s>(path: &[&str], setting: &'s Setting<'_>) -> Vec<&'s str> {
    let mut keys: Vec<_> = knowledge::keys_at(path, setting.kind_facts()).collect();
    let all = knowledge::all_keys_at(path, setting.kind_facts());
    keys.extend(all.into_iter().flatten().map(String::as_str));
    keys.retain(|key| !setting.kind_lacks(path, key));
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

/// Whether `key` is one keystroke from `known`. Unless `is_sure`, a singular or plural may well be real.
fn is_slip(key: &str, known: &str, is_sure: bool) -> bool {
    if key.eq_ignore_ascii_case(known) {
        return true;
    }
    let differs_at_end = known.starts_with(key) || key.starts_with(known);
    known.len() >= 4 && (is_sure || !differs_at_end) && is_one_keystroke(key, known)
}
