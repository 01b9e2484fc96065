# The well-known reasons, by where Kubernetes gives them. Any place may have others too.
#
# name:   what reasons.rs calls the place
# place:  completes "it is the reason of ..."
# readAs: how a rule reads it

- name: waiting
  place: a waiting container
  readAs: '`state.waiting.reason` under `each: container`'
  words: [ContainerCreating, PodInitializing, CrashLoopBackOff, ErrImagePull, ImagePullBackOff, ImageInspectError,
    InvalidImageName, ErrImageNeverPull, RegistryUnavailable, SignatureValidationFailed, CreateContainerConfigError,
    CreateContainerError, RunContainerError, PreCreateHookError, PreStartHookError, PostStartHookError,
    ContainerStatusUnknown, RestartingAllContainers]

- name: exit
  place: a container's exit
  readAs: '`exit.reason` under `each: container`'
  words: [Completed, Error, OOMKilled, StartError, ContainerCannotRun, ContainerStatusUnknown, Unknown,
    RestartingAllContainers]

- name: pod
  place: a Pod
  readAs: '`status.reason` under `each: pod`'
  words: [Evicted, DeadlineExceeded, Preempting, NodeLost, NodeShutdown, Shutdown, Terminated,
    UnexpectedAdmissionError, TopologyAffinityError, SMTAlignmentError, NodeAffinity, NodePorts, SysctlForbidden,
    OutOfcpu, OutOfmemory, OutOfpods, OutOfephemeral-storage]

- name: podCondition
  place: a Pod's condition
  readAs: '`status.conditions.#(reason == ...)` under `each: pod`'
  words: [Unschedulable, SchedulingGated, SchedulerError, PreemptionByScheduler, DeletionByTaintManager,
    DeletionByPodGC, EvictionByEvictionAPI, TerminationByKubelet, ContainersNotInitialized, ContainersNotReady,
    ReadinessGatesNotReady, PodCompleted, PodFailed, Error, DeletionByDeviceTaintManager]

- name: containerEvent
  place: an Event about a container
  readAs: '`events.#(reason == ...)` under `each: container` or `each: pod`'
  words: [Pulling, Pulled, Created, Started, Killing, Failed, BackOff, Unhealthy, ProbeWarning, InspectFailed,
    ErrImageNeverPull, FailedPostStartHook, FailedPreStopHook]

- name: podEvent
  place: an Event about a whole Pod
  readAs: '`events.#(reason == ...)` under `each: pod`'
  words: [Scheduled, FailedScheduling, Preempted, Evict, TaintManagerEviction, NodeNotReady, FailedMount,
    FailedAttachVolume, SuccessfulAttachVolume, FailedMapVolume, FailedCreatePodSandBox, SandboxChanged,
    NetworkNotReady, FailedKillPod, FailedSync, ExceededGracePeriod, TriggeredScaleUp, NotTriggerScaleUp,
    DeviceTaintManagerEviction, Disrupted, Stopped]

- name: controller
  place: a controller's Event or condition
  readAs: '`events` or `status.conditions` under `each: object`'
  words: [FailedCreate, FailedCreatePod, SuccessfulCreate, SuccessfulCreatePod, SuccessfulDelete,
    SuccessfulDeletePod, BackoffLimitExceeded, DeadlineExceeded, ProgressDeadlineExceeded, PodFailurePolicy,
    FailedIndexes, MaxFailedIndexesExceeded, ExceededResourceQuota]
