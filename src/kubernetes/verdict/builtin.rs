//! The built-in rules, as data: the fields of a rule file, kept here so that no YAML parser is needed.
//!
//! docs/rules.md gives the reasons behind the less obvious ones.

use super::Part;
use crate::compiler::Unit;
use crate::options::Dialect;

pub(super) struct Source {
    /// Group and kind.
    pub(super) kinds: &'static [(&'static str, &'static str)],
    success: &'static str,
    failure: &'static str,
    reason: Option<&'static str>,
    message: Option<&'static str>,
}

impl Source {
    const fn new(
        kinds: &'static [(&'static str, &'static str)],
        success: &'static str,
        failure: &'static str,
    ) -> Self {
        Self {
            kinds,
            success,
            failure,
            reason: None,
            message: None,
        }
    }

    const fn reason(self, reason: &'static str) -> Self {
        Self {
            reason: Some(reason),
            ..self
        }
    }

    const fn message(self, message: &'static str) -> Self {
        Self {
            message: Some(message),
            ..self
        }
    }

    pub(super) fn units(&self) -> [Option<Unit>; 4] {
        let texts = [
            Some(self.success),
            Some(self.failure),
            self.reason,
            self.message,
        ];
        Part::ALL.map(|part| texts[part as usize].map(|text| part.unit(text, Dialect::Jobcond)))
    }
}

/// The last state of an Apache Spark application that isn't about releasing its resources.
macro_rules! spark_outcome {
    () => {
        concat!(
            "max_by(entries(status.stateTransitionHistory)",
            r#".#(value.currentStateSummary not in ["ResourceReleased", "TerminatedWithoutReleaseResources"])#, "#,
            "number(key)).value"
        )
    };
}

macro_rules! spark_ended {
    () => {
        r#"status.currentState.currentStateSummary in ["ResourceReleased", "TerminatedWithoutReleaseResources"]"#
    };
}

macro_rules! flink_not_held {
    () => {
        r#"!(status.lifecycleState in ["SUSPENDED", "UPGRADING", "ROLLING_BACK", "DELETING", "DELETED"])"#
    };
}

pub(super) const RULES: &[Source] = &[
    Source::new(&[("", "Pod")], r#"status.phase == "Succeeded""#, r#"status.phase == "Failed""#),
    Source::new(
        &[("batch", "Job"), ("trainer.kubeflow.org", "TrainJob")],
        r#"condition("Complete")"#,
        r#"condition("Failed")"#,
    ),
    Source::new(&[("jobset.x-k8s.io", "JobSet")], r#"condition("Completed")"#, r#"condition("Failed")"#),
    Source::new(
        &[
            ("kubeflow.org", "TFJob"),
            ("kubeflow.org", "PyTorchJob"),
            ("kubeflow.org", "XGBoostJob"),
            ("kubeflow.org", "PaddleJob"),
            ("kubeflow.org", "JAXJob"),
            ("kubeflow.org", "MPIJob"),
            ("kubeflow.org", "Experiment"),
        ],
        r#"condition("Succeeded")"#,
        r#"condition("Failed")"#,
    ),
    Source::new(
        &[("kubeflow.org", "Trial")],
        r#"condition("Succeeded") || condition("EarlyStopped")"#,
        r#"condition("Failed") || condition("Killed") || condition("MetricsUnavailable")"#,
    ),
    Source::new(
        &[("ray.io", "RayJob")],
        r#"status.jobDeploymentStatus == "Complete" && status.jobStatus == "SUCCEEDED""#,
        concat!(
            r#"status.jobDeploymentStatus in ["Failed", "ValidationFailed"]"#,
            r#" || (status.jobDeploymentStatus == "Complete" && !(status.jobStatus == "SUCCEEDED"))"#
        ),
    ),
    Source::new(
        &[("sparkoperator.k8s.io", "SparkApplication")],
        r#"status.applicationState.state == "COMPLETED""#,
        r#"status.applicationState.state == "FAILED""#,
    )
    .message("status.applicationState.errorMessage"),
    Source::new(
        &[("spark.apache.org", "SparkApplication")],
        concat!(spark_ended!(), " && ", spark_outcome!(), r#".currentStateSummary == "Succeeded""#),
        concat!(spark_ended!(), " && !(", spark_outcome!(), r#".currentStateSummary == "Succeeded")"#),
    )
    .message(concat!(spark_outcome!(), ".message")),
    Source::new(
        &[("workload.codeflare.dev", "AppWrapper")],
        r#"status.phase == "Succeeded""#,
        r#"status.phase == "Failed" && !condition("ResourcesDeployed")"#,
    )
    .message(r#"if(status.phase == "Succeeded", "AppWrapper finished successfully", "AppWrapper failed")"#),
    Source::new(
        &[("kueue.x-k8s.io", "Workload")],
        r#"condition("Finished") && condition("Finished").reason == "Succeeded""#,
        r#"condition("Finished") && !(condition("Finished").reason == "Succeeded")"#,
    ),
    Source::new(
        &[("argoproj.io", "Workflow")],
        r#"status.phase == "Succeeded""#,
        r#"status.phase in ["Failed", "Error"]"#,
    ),
    Source::new(
        &[("argoproj.io", "AnalysisRun"), ("argoproj.io", "Experiment")],
        r#"status.phase == "Successful""#,
        r#"status.phase in ["Failed", "Error", "Inconclusive"]"#,
    ),
    Source::new(
        &[("tekton.dev", "TaskRun"), ("tekton.dev", "PipelineRun")],
        r#"condition("Succeeded")"#,
        r#"condition("Succeeded", "False")"#,
    ),
    Source::new(
        &[("batch.volcano.sh", "Job")],
        r#"status.state.phase == "Completed""#,
        r#"status.state.phase in ["Failed", "Terminated"]"#,
    )
    .reason("status.state.reason")
    .message("status.state.message"),
    Source::new(
        &[("flink.apache.org", "FlinkDeployment"), ("flink.apache.org", "FlinkSessionJob")],
        concat!(r#"status.jobStatus.state == "FINISHED" && "#, flink_not_held!()),
        concat!(
            r#"status.lifecycleState == "FAILED" || (status.jobStatus.state in ["FAILED", "CANCELED"] && "#,
            flink_not_held!(),
            ")"
        ),
    )
    .message("status.error"),
    Source::new(
        &[("velero.io", "Backup"), ("velero.io", "Restore")],
        r#"status.phase == "Completed""#,
        r#"status.phase in ["Failed", "FailedValidation", "PartiallyFailed"]"#,
    )
    .message(r#"if(len(status.failureReason) > 0, status.failureReason, status.validationErrors.0)"#),
    Source::new(
        &[("apps.kruise.io", "BroadcastJob")],
        r#"status.phase == "completed" && (status.failed ?? 0) == 0"#,
        r#"status.phase == "failed" || (status.phase == "completed" && status.failed > 0)"#,
    )
    .reason(r#"(condition("Failed") ?? condition("Complete")).reason"#)
    .message(r#"(condition("Failed") ?? condition("Complete")).message"#),
    Source::new(
        &[("tower.ansible.com", "AnsibleJob")],
        r#"status.ansibleJobResult.status == "successful""#,
        r#"status.ansibleJobResult.status in ["failed", "error", "canceled"]"#,
    ),
    Source::new(
        &[("lifecycle.keptn.sh", "KeptnTask")],
        r#"status.status == "Succeeded""#,
        r#"status.status == "Failed""#,
    ),
    Source::new(
        &[("lifecycle.keptn.sh", "KeptnEvaluation")],
        r#"status.overallStatus == "Succeeded""#,
        r#"status.overallStatus == "Failed""#,
    ),
    Source::new(
        &[("k8s.mariadb.com", "SqlJob")],
        r#"condition("Complete") && condition("Complete").reason == "JobComplete""#,
        r#"condition("Complete") && condition("Complete").reason == "JobFailed""#,
    ),
    Source::new(
        &[("cdi.kubevirt.io", "DataVolume")],
        r#"status.phase == "Succeeded""#,
        r#"status.phase == "Failed""#,
    ),
    Source::new(
        &[("astra.netapp.io", "Backup")],
        r#"status.state == "Completed""#,
        r#"status.state == "Failed""#,
    )
    .message("status.error"),
];
