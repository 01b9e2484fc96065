//! A condition that stands where Katib doesn't read it.

use crate::document::yaml::Node;
use crate::kubernetes::rule_file::YamlField;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::halves::{Half, Halves};
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{LintRule, MOST_FINDINGS_OF_RULE};
use crate::tools::lint::setting::Setting;
use crate::tools::lint::wording::shown;

pub(crate) static RULE: LintRule = LintRule {
    name: "misplaced-condition",
    severity: Severity::Error,
    hooks: &[],
};

/// Where a node is, as seen from the mapping that Katib reads the conditions in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Location {
    /// On the way to it, this many keys from the top.
    Above(usize),
    Template,
    /// The top of the job's manifest.
    Job,
    WithinJob,
    Elsewhere,
}

impl Location {
    fn below(self, key: &str, template_path: &[&str]) -> Self {
        match self {
            Self::Above(depth) if template_path[depth..] == [key] => Self::Template,
            Self::Above(depth) if template_path[depth] == key => Self::Above(depth + 1),
            Self::Template if matches!(key, "trialSpec" | "runSpec") => Self::Job,
            Self::Job | Self::WithinJob => Self::WithinJob,
            Self::Above(_) | Self::Template | Self::Elsewhere => Self::Elsewhere,
        }
    }
}

/// Searches an Experiment or a Trial, which has the conditions `given` at `template_path`.
pub(crate) fn find<'y>(
    object: Node<'y>,
    template_path: &[&str],
    given: Halves<Option<&str>>,
    job: &Setting<'_>,
) -> Vec<(YamlField<'y>, Problem)> {
    let job_has_own = may_have_own_conditions(job);
    let mut found = Vec::new();
    let mut pending = vec![(object, None, Location::Above(0))];
    while let Some((node, parent, location)) = pending.pop() {
        pending.extend(node.items().map(|item| (item, parent, location)));
        for member @ (key, value) in node.members() {
            let key = key.text().unwrap_or_default();
            // Their keys are the user's own.
            if !matches!(key, "labels" | "annotations") {
                pending.push((value, Some(key), location.below(key, template_path)));
            }
            let (Some(half), Some(text)) = (half_meant_by(key), value.string()) else {
                continue;
            };
            // The one that Katib reads, or a copy of it, such as under an anchor.
            let is_in_effect = text.is_empty() || *given.get(half) == Some(text);
            let is_jobs_own =
                location == Location::WithinJob && job_has_own && !text.contains("#(");
            if is_in_effect || is_jobs_own || found.len() == MOST_FINDINGS_OF_RULE {
                continue;
            }
            let (message, help) = if location == Location::Template {
                misspelt(key, half)
            } else {
                misplaced(key, parent, half, template_path)
            };
            let field = YamlField::member(member, half.manifest_key(), Some(half.part()));
            found.push((field, Problem::new(0..text.len(), message, help)));
        }
    }
    found
}

/// Some kinds have fields of the same names, and so may any whose fields aren't known.
fn may_have_own_conditions(job: &Setting<'_>) -> bool {
    let mut keys = job
        .kind_facts()
        .fields()
        .filter_map(|(path, _)| path.rsplit('.').next());
    !job.lists_fields() || keys.any(|key| half_meant_by(key).is_some())
}

fn half_meant_by(key: &str) -> Option<Half> {
    let letters: String = key
        .chars()
        .filter(char::is_ascii_alphabetic)
        .take(32)
        .collect();
    let letters = letters.to_ascii_lowercase();
    let stem = letters.trim_end_matches('s').strip_suffix("condition")?;
    match stem {
        "success" | "succes" | "sucess" | "succeeded" | "successful" => Some(Half::Success),
        "failure" | "fail" | "failed" => Some(Half::Failure),
        _ => None,
    }
}

fn misspelt(key: &str, half: Half) -> (String, String) {
    (
        format!("Katib ignores `{}`", shown(key)),
        format!("did you mean `{}`?", half.manifest_key()),
    )
}

fn misplaced(
    key: &str,
    parent: Option<&str>,
    half: Half,
    template_path: &[&str],
) -> (String, String) {
    let place = match parent {
        Some(parent) => format!("under `{}`", shown(parent)),
        None => "at the top of the object".to_owned(),
    };
    (
        format!("Katib ignores a `{}` {place}", shown(key)),
        format!(
            "move it to `{}.{}`",
            template_path.join("."),
            half.manifest_key()
        ),
    )
}
