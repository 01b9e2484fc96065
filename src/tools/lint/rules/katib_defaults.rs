//! A trial that Katib's default conditions can't judge.

use super::{Problem, Rule, Severity};
use crate::kubernetes::verdict::Part;
use crate::text::listed;
use crate::tools::lint::analysis::Setting;
use crate::tools::lint::katib::CONDITION_KEYS;
use crate::tools::lint::knowledge::CONDITION_TYPE;

pub(in crate::tools::lint) static RULE: Rule = Rule {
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
    checks: &[],
};

/// `name` is the text to underline. `omitted` and the default condition types are for success and failure.
pub(in crate::tools::lint) fn problem(
    setting: &Setting<'_>,
    name: Option<&str>,
    omitted: [bool; 2],
    defaults: Option<[&str; 2]>,
    is_inline: bool,
) -> Option<Problem> {
    let can_match = |kind: &str| {
        setting.workload.is_none_or(|workload| {
            workload.states.iter().any(|states| {
                states.path == CONDITION_TYPE && states.all().any(|state| state == kind)
            })
        })
    };
    let is_unset =
        |half: usize| omitted[half] && !defaults.is_some_and(|types| can_match(types[half]));
    let parts: Vec<_> = [Part::Success, Part::Failure]
        .into_iter()
        .filter(|&part| is_unset(part as usize))
        .collect();
    let keys: Vec<_> = parts
        .iter()
        .map(|&part| format!("`{}`", CONDITION_KEYS[part as usize]))
        .collect();
    let (kind, keys) = (setting.kind_name(), listed(&keys, "and"));
    let message = match defaults {
        _ if parts.is_empty() => return None,
        Some(_) => {
            format!(
                "without {keys}, Katib applies its default for a batch Job, which never matches {kind}"
            )
        }
        None if is_inline => format!("Katib has no default {keys} for {kind}"),
        None => format!("Katib has no default {keys} for a template in a ConfigMap"),
    };
    let setting_of = |&part: &Part| {
        Some(format!(
            "`{}: '{}'`",
            CONDITION_KEYS[part as usize],
            setting.builtin(part)?
        ))
    };
    let settings = parts.iter().map(setting_of).collect::<Option<Vec<_>>>();
    Some(Problem::new(
        0..name?.len(),
        message,
        format!("set {}", settings.map_or(keys, |all| listed(&all, "and"))),
    ))
}
