//! The built-in causes. Within one `each` and outlook, the first rule to hold counts.
//!
//! Reasons are matched where there are any, as messages change between versions. A rule looks at
//! Events alone only for a deleted Pod, whose status is gone or shows just that it was stopped.

use super::rule::Each::{Container, Object, Pod};
use super::rule::Field::{ExitCode, Limit, Message, Since, When};
use super::rule::{Each, Field, RuleText};
use crate::kubernetes::causes::cause::Outlook::{self, Ended, Stuck, Waiting};

const fn rule(
    name: &'static str,
    outlook: Outlook,
    each: Each,
    expressions: &'static [(Field, &'static str)],
) -> RuleText<'static> {
    RuleText {
        name,
        outlook,
        each,
        is_hopeless: false,
        expressions,
    }
}

/// A waiting state has no time of its own. Without Events, it began no earlier than these.
const WAITING_SINCE: &str = r#"events.#(reason == "Failed").since ?? exit.finishedAt
?? condition_of(pod, "Initialized").lastTransitionTime ?? pod.status.startTime"#;

const EXIT_CODE: (Field, &str) = (ExitCode, "exit.exitCode");
const EXITED: (Field, &str) = (Since, "exit.finishedAt");

const DISRUPTED: (Field, &str) = (
    Since,
    r#"condition("DisruptionTarget").lastTransitionTime
?? condition("Ready", "False").lastTransitionTime"#,
);

/// Holds unless one of the Pod's containers has got further than being created.
macro_rules! not_started {
    () => {
        r#"
&& !any([status.initContainerStatuses, status.containerStatuses].@flatten,
  exists(state.running) || state.terminated.startedAt != null
  || state.waiting.reason not in ["ContainerCreating", "PodInitializing"])"#
    };
}

/// Holds unless a controller has all the Pods that it wants. A work queue wants no more after a success.
/// A Deployment copies the failure of an earlier revision, so once the latest has Pods, that speaks for it.
macro_rules! lacks_pods {
    () => {
        r#"
&& !(spec.suspend == true || status.active >= spec.parallelism
  || kind == "Job" && !exists(spec.completions) && status.succeeded > 0
  || if(kind == "Deployment", status.updatedReplicas > 0, status.replicas >= spec.replicas))"#
    };
}

/// The newest Event in which a controller says that it could not create a Pod.
macro_rules! refusal {
    () => {
        r#"events.#(reason in ["FailedCreate", "FailedCreatePod", "JobCreationFailed",
    "FailedToCreateHeadPod", "FailedToCreateWorkerPod"])"#
    };
}

pub(super) const RULES: &[RuleText<'static>] = &[
    RuleText {
        is_hopeless: true,
        ..rule("InvalidImage", Stuck, Container, INVALID_IMAGE)
    },
    rule("ImagePull", Stuck, Container, IMAGE_PULL),
    rule("ContainerConfig", Stuck, Container, CONTAINER_CONFIG),
    rule("ContainerStart", Stuck, Container, CONTAINER_START),
    rule("CrashLoop", Stuck, Container, CRASH_LOOP),
    rule("SidecarRunning", Stuck, Container, SIDECAR_RUNNING),
    rule("NotReady", Stuck, Container, NOT_READY),
    rule("Unschedulable", Stuck, Pod, UNSCHEDULABLE),
    rule("Sandbox", Stuck, Pod, SANDBOX),
    rule("VolumeMount", Stuck, Pod, VOLUME_MOUNT),
    rule("QuotaExceeded", Stuck, Object, QUOTA_EXCEEDED),
    rule("PodRejected", Stuck, Object, POD_REJECTED),
    rule("Queued", Waiting, Object, QUEUED),
    rule("Suspended", Waiting, Object, SUSPENDED),
    rule("SchedulingGated", Waiting, Pod, SCHEDULING_GATED),
    rule("OutOfMemory", Ended, Container, OUT_OF_MEMORY),
    rule("ContainerFailed", Ended, Container, CONTAINER_FAILED),
    rule("Preempted", Ended, Pod, PREEMPTED),
    rule("NodeRejected", Ended, Pod, NODE_REJECTED),
    rule("PodDeadline", Ended, Pod, POD_DEADLINE),
    rule("NodeLost", Ended, Pod, NODE_LOST),
    rule("Evicted", Ended, Pod, EVICTED),
];

type Expressions = &'static [(Field, &'static str)];

const INVALID_IMAGE: Expressions = &[
    (
        When,
        r#"state.waiting.reason in ["InvalidImageName", "ErrImageNeverPull"]
|| deleted && events.#(reason == "ErrImageNeverPull" || message % "Failed to apply default image tag*")"#,
    ),
    (Message, "state.waiting.message"),
    (Since, WAITING_SINCE),
];

// The status doesn't change during a pull, so one that has gone on for a while may well work.
// Docker Hub's message about a user's rate limit quotes their access token.
const IMAGE_PULL: Expressions = &[
    (
        When,
        r#"state.waiting.reason in ["ErrImagePull", "ImagePullBackOff", "ImageInspectError",
  "RegistryUnavailable", "SignatureValidationFailed"]
  && !events.#(reason == "Pulling" && age(time) > 60
    && time(time) > time($.events.#(reason in ["Failed", "BackOff"]).time))
|| deleted && events.#(message % "Failed to pull image*" || message % "Back-off pulling image*")"#,
    ),
    (
        Message,
        r#"if(any([state.waiting, events].@flatten, message % "*pull rate limit as*"),
  "toomanyrequests: the registry's pull rate limit is reached; its message is withheld, as it may hold a token",
  events.#(message % "Failed to pull image*").message ?? state.waiting.message)"#,
    ),
    (Since, WAITING_SINCE),
];

const CONTAINER_CONFIG: Expressions = &[
    (
        When,
        r#"state.waiting.reason == "CreateContainerConfigError"
|| deleted && events.#(reason == "Failed"
  && matches(message, "^Error: (secret|configmap|couldn't find key) |runAsNonRoot"))"#,
    ),
    (Message, "state.waiting.message"),
    (Since, WAITING_SINCE),
];

const CONTAINER_START: Expressions = &[
    (
        When,
        r#"state.waiting.reason in ["CreateContainerError", "RunContainerError",
  "PreCreateHookError", "PreStartHookError", "PostStartHookError"]
|| exit.reason in ["StartError", "ContainerCannotRun"] && !exists(state.running)
|| deleted && events.#(reason == "Failed")"#,
    ),
    (
        Message,
        r#"if(exit.reason in ["StartError", "ContainerCannotRun"], exit.message, null)
?? state.waiting.message"#,
    ),
    (Since, WAITING_SINCE),
    EXIT_CODE,
];

// Between two back-offs a container runs, and then shows as terminated. It has recovered once it outlives
// its last run. The kubelet forgets the crashes before a run of ten minutes.
const CRASH_LOOP: Expressions = &[
    (
        When,
        r#"state.waiting.reason == "CrashLoopBackOff"
|| state.terminated.exitCode != 0 && restartCount >= 2 && !deleted
  && pod.status.phase in ["Pending", "Running"]
|| restartCount >= 3 && !deleted && age(state.running.startedAt)
  < time(lastState.terminated.finishedAt) - time(lastState.terminated.startedAt) + 10
  && time(lastState.terminated.finishedAt) - time(lastState.terminated.startedAt) < 600
|| deleted && events.#(message % "Back-off restarting*" && time(time) > time($.events.0.time) - 600)"#,
    ),
    (
        Message,
        r#"exit.message
?? events.#(reason == "FailedPostStartHook" || matches(message, "^(Liveness|Startup) probe")).message
?? state.waiting.message"#,
    ),
    (
        Since,
        r#"if(time(exit.finishedAt) - time(exit.startedAt) >= 600, null, events.#(reason == "BackOff").since)
?? exit.finishedAt"#,
    ),
    EXIT_CODE,
];

/// Nothing marks a container as a sidecar, but these words in its name suggest one.
macro_rules! is_sidecar {
    () => {
        r#"matches(name, "proxy|sidecar|istio|envoy|linkerd|daprd|fluent|filebeat|shipper|exporter|collector|-agent$")"#
    };
}

// Argo's `wait` stays to upload artifacts, and then stops the sidecars itself.
const SIDECAR_RUNNING: Expressions = &[
    (
        When,
        concat!(
            r#"exists(state.running) && !init && !deleted && pod.spec.restartPolicy != "Always" && name !% "step-*"
&& any(pod.status.containerStatuses, age(state.terminated.finishedAt) > 60
  && !"#,
            is_sidecar!(),
            r#")
&& !any(pod.status.containerStatuses, name == "wait" && exists(state.running))
&& (any(pod.status.containerStatuses, name == "main" && age(state.terminated.finishedAt) > 60)
  || all(pod.status.containerStatuses, age(state.terminated.finishedAt) > 60
    || "#,
            is_sidecar!(),
            "))"
        ),
    ),
    (
        Since,
        "max_by(pod.status.containerStatuses, time(state.terminated.finishedAt)).state.terminated.finishedAt",
    ),
];

// A job doesn't wait for its Pods to be ready, but a rollout and a Ray cluster do. A startup probe may
// take any time, and a readiness gate is put down to the first container.
const NOT_READY: Expressions = &[
    (
        When,
        r#"age(state.running.startedAt) > 20 && !deleted
&& (pod.spec.restartPolicy == "Always" || exists(pod.metadata.labels."ray.io/cluster"))
&& (ready == false && events.#(message % "Readiness probe*" && time(time) >= time($.state.running.startedAt))
  || ready == false && exists(spec.readinessProbe) && !exists(spec.startupProbe)
    && age(state.running.startedAt) > 300 + (spec.readinessProbe.initialDelaySeconds ?? 0)
  || name == pod.spec.containers.0.name && pod.status.conditions.#(reason == "ReadinessGatesNotReady")
    && age(condition_of(pod, "ContainersReady").lastTransitionTime) > 120)"#,
    ),
    (
        Since,
        r#"max([time(state.running.startedAt), time(pod.status.conditions.#(type == "ContainersReady").lastTransitionTime),
  if(exists(spec.startupProbe), time(events.#(message % "Readiness probe*").since), null)])"#,
    ),
];

// A nominated node means that preemption is under way. A scheduler that doesn't run says nothing.
// The condition's time includes any wait behind a gate, and the Events' goes back only an hour.
const UNSCHEDULABLE: Expressions = &[
    (
        When,
        r#"status.conditions.#(type == "PodScheduled" && status == "False" && reason != "SchedulingGated"
  && !(exists($.status.nominatedNodeName) && age(lastTransitionTime) < 120))
|| deleted && !exists(spec.nodeName) && events.#(reason == "FailedScheduling")
|| status.phase == "Pending" && !exists(spec.nodeName) && len(status.conditions) == 0
  && len(spec.schedulingGates) == 0
  && age(metadata.creationTimestamp) > if(spec.schedulerName != "default-scheduler", 20, 120)"#,
    ),
    (
        Message,
        r#"condition("PodScheduled", "False").message ?? events.#(reason == "FailedScheduling").message
?? "no scheduler has tried to place the Pod: see whether the one in its spec.schedulerName runs""#,
    ),
    (
        Since,
        r#"events.#(reason == "FailedScheduling" && age(since) < 3000).since
?? condition("PodScheduled", "False").lastTransitionTime
?? events.#(reason == "FailedScheduling").since ?? metadata.creationTimestamp"#,
    ),
];

const SANDBOX: Expressions = &[(
    When,
    concat!(
        r#"events.#(reason in ["FailedCreatePodSandBox", "NetworkNotReady"])"#,
        not_started!()
    ),
)];

// The kubelet's own summary says only that it timed out.
const VOLUME_MOUNT: Expressions = &[
    (
        When,
        concat!(
            r#"events.#(reason in ["FailedMount", "FailedAttachVolume", "FailedMapVolume"])"#,
            not_started!()
        ),
    ),
    (
        Message,
        r#"events.#(reason in ["FailedMount", "FailedAttachVolume", "FailedMapVolume"]
  && message !% "Unable to attach or mount*").message"#,
    ),
];

// Tekton and Argo say so in their status, and the other controllers in an Event.
const QUOTA_EXCEEDED: Expressions = &[(
    When,
    concat!(
        "([",
        refusal!(),
        r#", condition("ReplicaFailure")]
    .#(message % "*exceeded quota*")
  || status.conditions.#(reason == "ExceededResourceQuota")
  || status.nodes.@values.#(phase == "Pending" && message % "*exceeded quota*"))"#,
        lacks_pods!()
    ),
)];

const POD_REJECTED: Expressions = &[(
    When,
    concat!(
        "(",
        refusal!(),
        r#" || condition("ReplicaFailure"))"#,
        lacks_pods!()
    ),
)];

const QUEUED: Expressions = &[
    (
        When,
        r#"kind == "Workload" && apiVersion % "kueue.x-k8s.io/*" && !condition("Admitted") && !condition("Finished")
|| exists(metadata.labels."kueue.x-k8s.io/queue-name") && (spec.suspend ?? spec.runPolicy.suspend) == true
|| status.state.phase == "Pending" && !(status.pending > 0) && events.#(reason == "PodGroupPending")"#,
    ),
    (
        Message,
        r#"condition("QuotaReserved", "False").message ?? status.admissionChecks.#(state != "Ready" && message != "").message
?? condition("Admitted", "False").message ?? status.admissionChecks.#(state != "Ready").name"#,
    ),
    (
        Since,
        r#"(condition("QuotaReserved", "False") ?? condition("Suspended")).lastTransitionTime
?? metadata.creationTimestamp"#,
    ),
];

const SUSPENDED: Expressions = &[
    (
        When,
        r#"(spec.suspend ?? spec.runPolicy.suspend ?? spec.paused) == true || spec.status == "PipelineRunPending"
|| status.state.phase == "Aborted" || status.nodes.@values.#(type == "Suspend" && phase == "Running")"#,
    ),
    (Message, r#"condition("Suspended").message"#),
    (Since, r#"condition("Suspended").lastTransitionTime"#),
];

const SCHEDULING_GATED: Expressions = &[
    (When, "len(spec.schedulingGates) > 0"),
    (Message, r#"condition("PodScheduled", "False").message"#),
    (Since, "metadata.creationTimestamp"),
];

// Exit 137 alone is any SIGKILL.
const OUT_OF_MEMORY: Expressions = &[
    (When, r#"exit.reason == "OOMKilled" && exit.exitCode != 0"#),
    (Message, "exit.message"),
    EXITED,
    EXIT_CODE,
    (Limit, "spec.resources.limits.memory"),
];

// A native sidecar is killed when the Pod is done. Tekton keeps its own data in the message.
const CONTAINER_FAILED: Expressions = &[
    (
        When,
        r#"exit.exitCode != 0 && !exists(state.waiting) && !(spec.restartPolicy == "Always")
&& !(exit.reason == "ContainerStatusUnknown")
&& !(exit.reason in ["StartError", "ContainerCannotRun"] && exists(state.terminated) && pod.status.phase != "Failed")"#,
    ),
    (
        Message,
        r#"if(exit.message % '[{"key":*', null, exit.message)
?? events.#(reason == "Killing" && message % "*failed * probe*").message"#,
    ),
    EXITED,
    EXIT_CODE,
];

const PREEMPTED: Expressions = &[
    (
        When,
        r#"status.conditions.#(type == "DisruptionTarget" && status == "True" && reason == "PreemptionByScheduler")
|| deleted && events.#(reason == "Preempted") || status.reason == "Preempting""#,
    ),
    (Message, "status.message"),
];

const NODE_REJECTED: Expressions = &[
    (
        When,
        r#"status.reason != "Evicted" && (status.message % "Pod was rejected*" || status.reason % "OutOf*"
  || status.reason in ["UnexpectedAdmissionError", "TopologyAffinityError", "SMTAlignmentError",
    "NodeAffinity", "NodePorts", "SysctlForbidden"])"#,
    ),
    (Message, "status.message"),
    (Since, "status.startTime ?? metadata.creationTimestamp"),
];

const POD_DEADLINE: Expressions = &[
    (
        When,
        r#"status.reason == "DeadlineExceeded" || deleted && events.#(reason == "DeadlineExceeded")"#,
    ),
    (Message, "status.message"),
    (Since, "time(status.startTime) + spec.activeDeadlineSeconds"),
    (Limit, "spec.activeDeadlineSeconds"),
];

// On a silent node, only `Ready` changes. A container that the kubelet lost track of says so.
const NODE_LOST: Expressions = &[
    (
        When,
        r#"status.conditions.#(type == "DisruptionTarget" && status == "True"
  && (reason in ["DeletionByTaintManager", "DeletionByPodGC"] || message % "*node shutdown*"))
|| status.reason in ["NodeLost", "NodeShutdown", "Shutdown", "Terminated"]
|| !exists(status.reason) && !condition("DisruptionTarget") && (
  deleted && [events.#(reason == "TaintManagerEviction")].#(message % "Marking for deletion*")
  || condition("ContainersReady") && events.#(reason == "NodeNotReady") && condition("Ready", "False")
  || !deleted && status.containerStatuses.#.state.terminated|#(reason in ["ContainerStatusUnknown", "Unknown"])
    && !any([status.initContainerStatuses, status.containerStatuses].@flatten,
      state.terminated.reason in ["Error", "OOMKilled"]))"#,
    ),
    (
        Message,
        r#"status.message ?? condition("DisruptionTarget").message
?? events.#(reason == "NodeNotReady").message"#,
    ),
    DISRUPTED,
];

const EVICTED: Expressions = &[
    (
        When,
        r#"status.reason == "Evicted" || condition("DisruptionTarget")
|| deleted && events.#(reason in ["Evicted", "Evict", "ScaleDown"])"#,
    ),
    (Message, "status.message"),
    DISRUPTED,
];
