//! The well-known reasons, by where Kubernetes gives them. Any place may have others too.

use crate::kubernetes::causes::rules::rule::Each;

/// The reasons that are given in one place.
pub(crate) struct Reasons {
    /// Completes "it is the reason of ...".
    pub(crate) place: &'static str,
    /// How a rule reads it.
    pub(crate) read_as: &'static str,
    words: &'static str,
}

impl Reasons {
    pub(crate) fn words(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.words.split(' ')
    }
}

const WAITING: Reasons = Reasons {
    place: "a waiting container",
    read_as: "`state.waiting.reason` under `each: container`",
    words: "ContainerCreating PodInitializing CrashLoopBackOff ErrImagePull ImagePullBackOff \
        ImageInspectError InvalidImageName ErrImageNeverPull RegistryUnavailable \
        SignatureValidationFailed CreateContainerConfigError CreateContainerError RunContainerError \
        PreCreateHookError PreStartHookError PostStartHookError ContainerStatusUnknown",
};

const EXIT: Reasons = Reasons {
    place: "a container's exit",
    read_as: "`exit.reason` under `each: container`",
    words: "Completed Error OOMKilled StartError ContainerCannotRun ContainerStatusUnknown Unknown",
};

const POD: Reasons = Reasons {
    place: "a Pod",
    read_as: "`status.reason` under `each: pod`",
    words: "Evicted DeadlineExceeded Preempting NodeLost NodeShutdown Shutdown Terminated \
        UnexpectedAdmissionError TopologyAffinityError SMTAlignmentError NodeAffinity NodePorts \
        SysctlForbidden OutOfcpu OutOfmemory OutOfpods OutOfephemeral-storage",
};

const POD_CONDITION: Reasons = Reasons {
    place: "a Pod's condition",
    read_as: "`status.conditions.#(reason == ...)` under `each: pod`",
    words: "Unschedulable SchedulingGated SchedulerError PreemptionByScheduler DeletionByTaintManager \
        DeletionByPodGC EvictionByEvictionAPI TerminationByKubelet ContainersNotInitialized \
        ContainersNotReady ReadinessGatesNotReady PodCompleted PodFailed Error",
};

const CONTAINER_EVENT: Reasons = Reasons {
    place: "an Event about a container",
    read_as: "`events.#(reason == ...)` under `each: container` or `each: pod`",
    words: "Pulling Pulled Created Started Killing Failed BackOff Unhealthy ProbeWarning InspectFailed \
        ErrImageNeverPull FailedPostStartHook FailedPreStopHook",
};

const POD_EVENT: Reasons = Reasons {
    place: "an Event about a whole Pod",
    read_as: "`events.#(reason == ...)` under `each: pod`",
    words: "Scheduled FailedScheduling Preempted Evict TaintManagerEviction NodeNotReady FailedMount \
        FailedAttachVolume SuccessfulAttachVolume FailedMapVolume FailedCreatePodSandBox SandboxChanged \
        NetworkNotReady FailedKillPod FailedSync ExceededGracePeriod TriggeredScaleUp NotTriggerScaleUp",
};

const CONTROLLER: Reasons = Reasons {
    place: "a controller's Event or condition",
    read_as: "`events` or `status.conditions` under `each: object`",
    words: "FailedCreate FailedCreatePod SuccessfulCreate SuccessfulCreatePod SuccessfulDelete \
        SuccessfulDeletePod BackoffLimitExceeded DeadlineExceeded ProgressDeadlineExceeded \
        PodFailurePolicy FailedIndexes MaxFailedIndexesExceeded ExceededResourceQuota",
};

pub(crate) const ALL: [Reasons; 7] = [
    WAITING,
    EXIT,
    POD,
    POD_CONDITION,
    CONTAINER_EVENT,
    POD_EVENT,
    CONTROLLER,
];

/// Those that the field at `path` may have, if it is a reason.
pub(crate) fn at(path: &[&str], each: Each) -> Option<&'static [Reasons]> {
    Some(match (each, path) {
        (Each::Object, ["events", "#", "reason"] | ["status", "conditions", "#", "reason"]) => {
            &[CONTROLLER]
        }
        (Each::Object, _) => return None,
        (_, [.., "waiting", "reason"]) => &[WAITING],
        (_, [.., "terminated" | "exit", "reason"]) => &[EXIT],
        (_, ["status", "reason"]) => &[POD],
        (_, ["status", "conditions", "#", "reason"]) => &[POD_CONDITION],
        (Each::Container, ["events", "#", "reason"]) => &[CONTAINER_EVENT],
        // A kubelet that ends or refuses a Pod says so in an Event too.
        (Each::Pod, ["events", "#", "reason"]) => &[POD_EVENT, CONTAINER_EVENT, POD],
        _ => return None,
    })
}
