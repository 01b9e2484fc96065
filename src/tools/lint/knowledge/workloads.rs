//! The states of the kinds that have a built-in rule.

use super::{
    CONDITION_REASON, CONDITION_STATUS, CONDITION_TYPE, REPLICA_COUNTERS, States, Workload,
};
use crate::syntax::functions::Types;

const PHASE: &str = "status.phase";

/// A field with these values and no others.
const fn only(
    path: &'static str,
    succeeded: &'static str,
    failed: &'static str,
    others: &'static str,
) -> States {
    States {
        path,
        succeeded,
        failed,
        others,
        either_way: None,
        from_start: None,
        is_complete: true,
    }
}

/// A field that may have more values, from other versions or other controllers.
const fn some(
    path: &'static str,
    succeeded: &'static str,
    failed: &'static str,
    others: &'static str,
) -> States {
    States {
        is_complete: false,
        ..only(path, succeeded, failed, others)
    }
}

const fn of(names: &'static [(&'static str, &'static str)], states: &'static [States]) -> Workload {
    Workload {
        names,
        states,
        fields: &[],
        lacks: &[],
        omitted: &[],
        replicas: &[],
    }
}

/// A kind that reports through conditions, and has no phase.
const fn by_conditions(
    names: &'static [(&'static str, &'static str)],
    states: &'static [States],
) -> Workload {
    Workload {
        lacks: &[PHASE, "status.state"],
        ..of(names, states)
    }
}

const TRAINING_STATES: &[States] = &[only(
    CONDITION_TYPE,
    "Succeeded",
    "Failed",
    "Created Running Restarting Suspended",
)
.starting_in("Created")];

const fn training(
    names: &'static [(&'static str, &'static str)],
    replicas: &'static [&'static str],
) -> Workload {
    Workload {
        replicas,
        lacks: &[
            PHASE,
            "status.state",
            "status.active",
            "status.succeeded",
            "status.failed",
        ],
        omitted: REPLICA_COUNTERS,
        ..of(names, TRAINING_STATES)
    }
}

pub(super) static WORKLOADS: &[Workload] = &[
    Workload {
        fields: &[
            ("spec.containers.#.name", Types::STRING),
            ("spec.initContainers.#.name", Types::STRING),
        ],
        lacks: &[
            "status.state",
            "status.succeeded",
            "status.failed",
            "status.completionTime",
        ],
        ..of(
            &[("", "Pod")],
            &[
                only(PHASE, "Succeeded", "Failed", "Pending Running Unknown"),
                some(
                    CONDITION_TYPE,
                    "",
                    "",
                    "PodScheduled PodReadyToStartContainers Initialized ContainersReady Ready DisruptionTarget",
                ),
            ],
        )
    },
    Workload {
        fields: &[
            ("status.active", Types::NUMBER),
            ("status.succeeded", Types::NUMBER),
            ("status.failed", Types::NUMBER),
            ("status.ready", Types::NUMBER),
            ("status.terminating", Types::NUMBER),
            ("status.completedIndexes", Types::STRING),
            ("status.failedIndexes", Types::STRING),
            ("spec.completions", Types::NUMBER),
            ("spec.parallelism", Types::NUMBER),
            ("spec.backoffLimit", Types::NUMBER),
            ("spec.suspend", Types::BOOLEAN),
        ],
        omitted: &["status.active", "status.succeeded", "status.failed"],
        ..by_conditions(
            &[("batch", "Job")],
            &[
                only(
                    CONDITION_TYPE,
                    "Complete",
                    "Failed",
                    "Suspended FailureTarget SuccessCriteriaMet",
                ),
                some(
                    CONDITION_REASON,
                    "",
                    "",
                    "BackoffLimitExceeded DeadlineExceeded PodFailurePolicy FailedIndexes \
                     MaxFailedIndexesExceeded CompletionsReached SuccessPolicy JobSuspended JobResumed",
                ),
            ],
        )
    },
    Workload {
        fields: &[("status.replicatedJobsStatus.#.failed", Types::NUMBER)],
        ..by_conditions(
            &[("jobset.x-k8s.io", "JobSet")],
            &[
                some(
                    CONDITION_TYPE,
                    "Completed",
                    "Failed",
                    "Suspended StartupPolicyInProgress StartupPolicyCompleted RestartingJobSet",
                ),
                only("status.terminalState", "Completed", "Failed", ""),
            ],
        )
    },
    training(
        &[("kubeflow.org", "TFJob")],
        &["Chief", "Master", "PS", "Worker", "Evaluator"],
    ),
    training(
        &[
            ("kubeflow.org", "PyTorchJob"),
            ("kubeflow.org", "XGBoostJob"),
            ("kubeflow.org", "PaddleJob"),
        ],
        &["Master", "Worker"],
    ),
    training(&[("kubeflow.org", "JAXJob")], &["Worker"]),
    training(&[("kubeflow.org", "MPIJob")], &["Launcher", "Worker"]),
    by_conditions(
        &[("trainer.kubeflow.org", "TrainJob")],
        &[some(CONDITION_TYPE, "Complete", "Failed", "Suspended")],
    ),
    Workload {
        lacks: &[PHASE, "status.state", "status.conditions"],
        ..of(
            &[("ray.io", "RayJob")],
            &[
                some(
                    "status.jobDeploymentStatus",
                    "Complete",
                    "Failed ValidationFailed",
                    "Initializing Waiting Running Retrying Suspending Suspended",
                ),
                // `FAILED` also shows as a failed deployment. `STOPPED` shows nowhere else.
                only(
                    "status.jobStatus",
                    "SUCCEEDED",
                    "STOPPED",
                    "FAILED PENDING RUNNING",
                ),
            ],
        )
    },
    Workload {
        lacks: &[PHASE, "status.state"],
        ..of(
            &[("sparkoperator.k8s.io", "SparkApplication")],
            &[some(
                "status.applicationState.state",
                "COMPLETED",
                "FAILED",
                "SUBMITTED RUNNING SUBMISSION_FAILED PENDING_RERUN INVALIDATING SUCCEEDING FAILING \
                 SUSPENDING SUSPENDED RESUMING UNKNOWN",
            )],
        )
    },
    of(
        &[("workload.codeflare.dev", "AppWrapper")],
        &[
            only(
                PHASE,
                "Succeeded",
                "Failed",
                "Suspended Resuming Running Resetting Suspending Terminating",
            ),
            some(
                CONDITION_TYPE,
                "",
                "",
                "QuotaReserved ResourcesDeployed PodsReady Unhealthy DeletingResources",
            ),
        ],
    ),
    by_conditions(
        &[("kueue.x-k8s.io", "Workload")],
        &[
            some(
                CONDITION_TYPE,
                "",
                "",
                "Finished QuotaReserved Admitted PodsReady Evicted Preempted Requeued",
            )
            .ending_in("Finished"),
            some(
                CONDITION_REASON,
                "Succeeded",
                "Failed",
                "FailedToStart OutOfSync OwnerNotFound",
            ),
        ],
    ),
    Workload {
        omitted: &[
            "status.trials",
            "status.trialsPending",
            "status.trialsRunning",
            "status.trialsSucceeded",
            "status.trialsFailed",
            "status.trialsKilled",
            "status.trialsEarlyStopped",
        ],
        ..by_conditions(
            &[("kubeflow.org", "Experiment")],
            &[only(
                CONDITION_TYPE,
                "Succeeded",
                "Failed",
                "Created Running Restarting",
            )
            .starting_in("Created")],
        )
    },
    by_conditions(
        &[("kubeflow.org", "Trial")],
        &[only(
            CONDITION_TYPE,
            "Succeeded EarlyStopped",
            "Failed Killed MetricsUnavailable",
            "Created Running",
        )
        .starting_in("Created")],
    ),
    Workload {
        fields: &[
            ("status.nodes.*.phase", Types::STRING),
            ("status.finishedAt", Types::STRING),
        ],
        ..of(
            &[("argoproj.io", "Workflow")],
            &[
                only(PHASE, "Succeeded", "Failed Error", "Pending Running"),
                some(
                    CONDITION_TYPE,
                    "",
                    "",
                    "Completed PodRunning SpecWarning SpecError MetricsError",
                )
                .ending_in("Completed"),
            ],
        )
    },
    by_conditions(
        &[("tekton.dev", "TaskRun"), ("tekton.dev", "PipelineRun")],
        &[
            some(CONDITION_TYPE, "", "", "Succeeded").ending_in("Succeeded"),
            only(CONDITION_STATUS, "True", "False", "Unknown"),
        ],
    ),
    Workload {
        lacks: &[PHASE, CONDITION_TYPE],
        omitted: &[
            "status.pending",
            "status.running",
            "status.succeeded",
            "status.failed",
        ],
        ..of(
            &[("batch.volcano.sh", "Job")],
            &[
                only(
                    "status.state.phase",
                    "Completed",
                    "Failed Terminated",
                    "Pending Running Restarting Completing Aborting Aborted Terminating",
                ),
                // Its conditions are a history of phases.
                only(
                    CONDITION_STATUS,
                    "Completed",
                    "Failed Terminated",
                    "Pending Running Restarting Completing Aborting Aborted Terminating",
                ),
            ],
        )
    },
    Workload {
        fields: &[(
            "status.stateTransitionHistory.*.currentStateSummary",
            Types::STRING,
        )],
        lacks: &[PHASE, "status.applicationState"],
        ..of(
            &[("spark.apache.org", "SparkApplication")],
            &[some(
                "status.currentState.currentStateSummary",
                "",
                "",
                "Succeeded Failed ResourceReleased TerminatedWithoutReleaseResources Submitted",
            )],
        )
    },
    of(
        &[
            ("flink.apache.org", "FlinkDeployment"),
            ("flink.apache.org", "FlinkSessionJob"),
        ],
        &[
            only(
                "status.jobStatus.state",
                "FINISHED",
                "FAILED CANCELED",
                "INITIALIZING CREATED RUNNING FAILING CANCELLING RESTARTING SUSPENDED RECONCILING",
            ),
            some(
                "status.lifecycleState",
                "",
                "FAILED",
                "CREATED SUSPENDED UPGRADING DEPLOYED STABLE ROLLING_BACK ROLLED_BACK DELETING DELETED",
            ),
        ],
    ),
    Workload {
        fields: &[("status.validationErrors.#", Types::STRING)],
        lacks: &["status.conditions"],
        omitted: &["status.errors", "status.warnings"],
        ..of(
            &[("velero.io", "Backup"), ("velero.io", "Restore")],
            &[some(
                PHASE,
                "Completed",
                "Failed FailedValidation PartiallyFailed",
                "New InProgress WaitingForPluginOperations WaitingForPluginOperationsPartiallyFailed \
                 Finalizing FinalizingPartiallyFailed Deleting",
            )],
        )
    },
    of(
        &[
            ("argoproj.io", "AnalysisRun"),
            ("argoproj.io", "Experiment"),
        ],
        &[only(
            PHASE,
            "Successful",
            "Failed Error Inconclusive",
            "Pending Running",
        )],
    ),
    of(
        &[("apps.kruise.io", "BroadcastJob")],
        &[
            only(PHASE, "completed", "failed", "running paused"),
            some(CONDITION_TYPE, "", "", "Complete Failed"),
        ],
    ),
    of(
        &[("tower.ansible.com", "AnsibleJob")],
        &[some(
            "status.ansibleJobResult.status",
            "successful",
            "failed error canceled",
            "new pending waiting running",
        )],
    ),
    of(
        &[("lifecycle.keptn.sh", "KeptnTask")],
        &[some(
            "status.status",
            "Succeeded",
            "Failed",
            "Pending Progressing",
        )],
    ),
    of(
        &[("lifecycle.keptn.sh", "KeptnEvaluation")],
        &[some(
            "status.overallStatus",
            "Succeeded",
            "Failed",
            "Pending Progressing",
        )],
    ),
    by_conditions(
        &[("k8s.mariadb.com", "SqlJob")],
        &[
            some(CONDITION_TYPE, "", "", "Complete").ending_in("Complete"),
            some(CONDITION_REASON, "JobComplete", "JobFailed", ""),
        ],
    ),
    of(
        &[("cdi.kubevirt.io", "DataVolume")],
        &[some(PHASE, "Succeeded", "Failed", "Pending Paused Unknown")],
    ),
    of(
        &[("astra.netapp.io", "Backup")],
        &[some("status.state", "Completed", "Failed", "Running")],
    ),
];
