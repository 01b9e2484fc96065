//! A trial that Katib's default conditions can't judge.

use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, StateField};
use crate::text::listed;
use crate::tools::lint::finding::{Finding, Severity};
use crate::tools::lint::halves::{Half, Halves};
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::LintRule;
use crate::tools::lint::setting::Setting;
use crate::tools::lint::wording::listed_names;

pub(crate) static RULE: LintRule = LintRule {
    name: "katib-defaults",
    severity: Severity::Error,
    hooks: &[],
};

/// What Katib goes by when a template leaves a condition out.
pub(crate) struct Omissions<'a> {
    /// The text to underline: the job's kind, or the name of its ConfigMap.
    pub(crate) name: &'a str,
    pub(crate) is_inline: bool,
    pub(crate) is_omitted: Halves<bool>,
    /// The condition types that Katib's defaults test, if it has any for the kind.
    pub(crate) default_types: Option<Halves<&'a str>>,
    /// Whether Katib had those only until 0.17.
    pub(crate) are_defaults_dropped: bool,
}

pub(crate) fn finding(setting: &Setting<'_>, omissions: &Omissions<'_>) -> Option<Finding> {
    if !omissions.are_defaults_dropped {
        return Some(RULE.finding(problem(setting, omissions)?));
    }
    let problem = only_in_older_versions(omissions)?;
    Some(RULE.finding(problem).into_warning())
}

/// Katib's default for a condition of this type.
pub(crate) fn default_condition(condition_type: &str) -> String {
    format!(r#"status.conditions.#(type=="{condition_type}")#|#(status=="True")#"#)
}

fn only_in_older_versions(omissions: &Omissions<'_>) -> Option<Problem> {
    let types = omissions.default_types?;
    let mut omitted = Half::BOTH.to_vec();
    omitted.retain(|&half| *omissions.is_omitted.get(half));
    if omitted.is_empty() {
        return None;
    }
    let keys = listed_names(omitted.iter().map(|half| half.manifest_key()), "and");
    let message = format!(
        "Katib had a default {keys} for {} until 0.17, and has none from 0.18",
        omissions.name
    );
    let lines: Vec<_> = omitted
        .iter()
        .map(|&half| setting_line(half, &default_condition(types.get(half))))
        .collect();
    let help = format!("set {}", listed(&lines, "and"));
    Some(Problem::new(0..omissions.name.len(), message, help))
}

fn problem(setting: &Setting<'_>, omissions: &Omissions<'_>) -> Option<Problem> {
    let mut unjudged = Vec::new();
    for half in Half::BOTH {
        let has_default = omissions
            .default_types
            .is_some_and(|types| may_have_condition(setting, types.get(half)));
        if *omissions.is_omitted.get(half) && !has_default {
            unjudged.push(half);
        }
    }
    if unjudged.is_empty() {
        return None;
    }
    let kind = setting.kind_name();
    let keys = listed_names(unjudged.iter().map(|half| half.manifest_key()), "and");
    let message = if omissions.default_types.is_some() {
        format!(
            "without {keys}, Katib applies its default for a batch Job, which never matches {kind}"
        )
    } else if omissions.is_inline {
        format!("Katib has no default {keys} for {kind}")
    } else {
        format!("Katib has no default {keys} for a template in a ConfigMap")
    };
    let help = format!(
        "set {}",
        suggested_lines(setting, &unjudged).unwrap_or(keys)
    );
    Some(Problem::new(0..omissions.name.len(), message, help))
}

fn may_have_condition(setting: &Setting<'_>, condition_type: &str) -> bool {
    let lists_it =
        |states: &StateField| states.path == CONDITION_TYPE && states.has(condition_type);
    !setting.lists_fields() || setting.states().iter().any(lists_it)
}

/// The YAML that sets these conditions to those of the kind's rule, if gjson can say them all.
fn suggested_lines(setting: &Setting<'_>, halves: &[Half]) -> Option<String> {
    let mut lines = Vec::new();
    for &half in halves {
        lines.push(setting_line(half, &setting.model(half)?));
    }
    Some(listed(&lines, "and"))
}

fn setting_line(half: Half, condition: &str) -> String {
    format!("`{}: '{condition}'`", half.manifest_key())
}
