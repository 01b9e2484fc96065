//! A trial that Katib's default conditions can't judge.

use crate::kubernetes::kinds::state_field::{CONDITION_TYPE, StateField};
use crate::text::listed;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::halves::{Half, Halves};
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::LintRule;
use crate::tools::lint::setting::Setting;
use crate::tools::lint::wording::listed_names;

pub(crate) static RULE: LintRule = LintRule {
    name: "katib-defaults",
    severity: Severity::Error,
    summary: "A trial that Katib's default conditions can't judge",
    details: "Katib fills in a missing condition by the kind's name alone, and only for an inline\n\
        `trialSpec` of a Job, TrainJob, TFJob, PyTorchJob, XGBoostJob or MPIJob. A Volcano Job\n\
        gets those of a batch Job, which never match it. Other kinds, and templates in a\n\
        ConfigMap, get none.",
    flagged: "<<'EOF'
apiVersion: kubeflow.org/v1beta1
kind: Experiment
spec:
  trialTemplate:
    trialSpec: {apiVersion: batch.volcano.sh/v1alpha1, kind: Job}
EOF",
    fixed: r#"<<'EOF'
apiVersion: kubeflow.org/v1beta1
kind: Experiment
spec:
  trialTemplate:
    successCondition: status.state.[@this].#(phase=="Completed")#
    failureCondition: '[status.state.[@this].#(phase=="Failed")#,status.state.[@this].#(phase=="Terminated")#].@flatten'
    trialSpec: {apiVersion: batch.volcano.sh/v1alpha1, kind: Job}
EOF"#,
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
}

pub(crate) fn problem(setting: &Setting<'_>, omissions: &Omissions<'_>) -> Option<Problem> {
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
    let keys = listed_names(unjudged.iter().map(|half| half.katib_key()), "and");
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
    setting.record.is_none() || setting.states().iter().any(lists_it)
}

/// The YAML that sets these conditions to the built-in ones, if gjson can say them all.
fn suggested_lines(setting: &Setting<'_>, halves: &[Half]) -> Option<String> {
    let mut lines = Vec::new();
    for &half in halves {
        lines.push(format!(
            "`{}: '{}'`",
            half.katib_key(),
            setting.builtin(half)?
        ));
    }
    Some(listed(&lines, "and"))
}
