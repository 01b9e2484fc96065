# The causes that a workload of any kind can have. Within one `each` and outlook, the first to hold counts.
#
# Reasons are matched where there are any, as messages change between versions. A cause looks at Events
# alone only for a deleted Pod, whose status is gone or shows just that it was stopped.
version: 1
let:
  # A waiting state has no time of its own. Without Events, it began no earlier than these.
  waitingSince: |-
    events.#(reason == "Failed").since ?? exit.finishedAt
    ?? condition_of(pod, "Initialized").lastTransitionTime ?? pod.status.startTime
  disruptedSince: |-
    condition("DisruptionTarget").lastTransitionTime
    ?? condition("Ready", "False").lastTransitionTime
  couldNotStart: exit.reason in ["StartError", "ContainerCannotRun"]
  # One of the Pod's containers has got further than being created.
  hasStarted: |-
    any([status.initContainerStatuses, status.containerStatuses].@flatten,
      exists(state.running) || state.terminated.startedAt != null
      || state.waiting.reason not in ["ContainerCreating", "PodInitializing"])
  # A controller has all the Pods that it wants. A work queue wants no more after a success. A Deployment
  # copies the failure of an earlier revision, so once the latest has Pods, that speaks for it.
  hasItsPods: |-
    spec.suspend == true || status.active >= spec.parallelism
      || kind == "Job" && !exists(spec.completions) && status.succeeded > 0
      || if(kind == "Deployment", status.updatedReplicas > 0, status.replicas >= spec.replicas)
  # The newest Event in which a controller says that it could not create a Pod. any.yaml says what clears it.
  refusal: |-
    events.#(reason in ["FailedCreate", "FailedCreatePod", "JobCreationFailed",
        "FailedToCreateHeadPod", "FailedToCreateWorkerPod"])
causes:
  - cause: InvalidImage
    outlook: stuck
    hopeless: true
    each: container
    when: |-
      state.waiting.reason in ["InvalidImageName", "ErrImageNeverPull"]
      || deleted && events.#(reason == "ErrImageNeverPull" || message % "Failed to apply default image tag*")
    message: state.waiting.message
    since: $waitingSince

  # The status doesn't change during a pull, so one that has gone on for a while may well work.
  - cause: ImagePull
    outlook: stuck
    each: container
    when: |-
      state.waiting.reason in ["ErrImagePull", "ImagePullBackOff", "ImageInspectError",
        "RegistryUnavailable", "SignatureValidationFailed"]
        && !events.#(reason == "Pulling" && age(time) > 60
          && time(time) > time($.events.#(reason in ["Failed", "BackOff"]).time))
      || deleted && events.#(message % "Failed to pull image*" || message % "Back-off pulling image*")
    message: events.#(message % "Failed to pull image*").message ?? state.waiting.message
    since: $waitingSince

  - cause: ContainerConfig
    outlook: stuck
    each: container
    when: |-
      state.waiting.reason == "CreateContainerConfigError"
      || deleted && events.#(reason == "Failed"
        && matches(message, "^Error: (secret|configmap|couldn't find key) |runAsNonRoot"))
    message: state.waiting.message
    since: $waitingSince

  - cause: ContainerStart
    outlook: stuck
    each: container
    when: |-
      state.waiting.reason in ["CreateContainerError", "RunContainerError",
        "PreCreateHookError", "PreStartHookError", "PostStartHookError"]
      || $couldNotStart && !exists(state.running)
      || deleted && events.#(reason == "Failed")
    message: if($couldNotStart, exit.message, null) ?? state.waiting.message
    since: $waitingSince
    exitCode: exit.exitCode

  # Between two back-offs a container runs, and then shows as terminated. It has recovered once it outlives
  # its last run. The kubelet forgets the crashes before a run of ten minutes.
  - cause: CrashLoop
    outlook: stuck
    each: container
    let:
      lastRunSeconds: time(lastState.terminated.finishedAt) - time(lastState.terminated.startedAt)
    when: |-
      state.waiting.reason == "CrashLoopBackOff"
      || state.terminated.exitCode != 0 && restartCount >= 2 && !deleted
        && pod.status.phase in ["Pending", "Running"]
      || restartCount >= 3 && !deleted
        && age(state.running.startedAt) < $lastRunSeconds + 10
        && $lastRunSeconds < 600
      || deleted && events.#(message % "Back-off restarting*" && time(time) > time($.events.0.time) - 600)
    message: |-
      exit.message
      ?? events.#(reason == "FailedPostStartHook" || matches(message, "^(Liveness|Startup) probe")).message
      ?? state.waiting.message
    since: |-
      if(time(exit.finishedAt) - time(exit.startedAt) >= 600, null, events.#(reason == "BackOff").since)
      ?? exit.finishedAt
    exitCode: exit.exitCode

  # Argo's `wait` stays to upload artifacts, and then stops the sidecars itself.
  - cause: SidecarRunning
    outlook: stuck
    each: container
    let:
      # Nothing marks a container as a sidecar, but these words in its name suggest one.
      isSidecar: matches(name, "proxy|sidecar|istio|envoy|linkerd|daprd|fluent|filebeat|shipper|exporter|collector|-agent$")
      endedLongAgo: age(state.terminated.finishedAt) > 60
    when: |-
      exists(state.running) && !init && !deleted && pod.spec.restartPolicy != "Always" && name !% "step-*"
      && any(pod.status.containerStatuses, $endedLongAgo
        && !$isSidecar)
      && !any(pod.status.containerStatuses, name == "wait" && exists(state.running))
      && (any(pod.status.containerStatuses, name == "main" && $endedLongAgo)
        || all(pod.status.containerStatuses, $endedLongAgo
          || $isSidecar))
    since: max_by(pod.status.containerStatuses, time(state.terminated.finishedAt)).state.terminated.finishedAt

  # A job doesn't wait for its Pods to be ready, but a rollout and a Ray cluster do. A startup probe may
  # take any time, and a readiness gate is put down to the first container.
  - cause: NotReady
    outlook: stuck
    each: container
    when: |-
      age(state.running.startedAt) > 20 && !deleted
      && (pod.spec.restartPolicy == "Always" || exists(pod.metadata.labels."ray.io/cluster"))
      && (ready == false && events.#(message % "Readiness probe*" && time(time) >= time($.state.running.startedAt))
        || ready == false && exists(spec.readinessProbe) && !exists(spec.startupProbe)
          && age(state.running.startedAt) > 300 + (spec.readinessProbe.initialDelaySeconds ?? 0)
        || name == pod.spec.containers.0.name && pod.status.conditions.#(reason == "ReadinessGatesNotReady")
          && age(condition_of(pod, "ContainersReady").lastTransitionTime) > 120)
    since: |-
      max([time(state.running.startedAt), time(pod.status.conditions.#(type == "ContainersReady").lastTransitionTime),
        if(exists(spec.startupProbe), time(events.#(message % "Readiness probe*").since), null)])

  # A nominated node means that preemption is under way. A scheduler that doesn't run says nothing.
  # The condition's time includes any wait behind a gate, and the Events' goes back only an hour.
  - cause: Unschedulable
    outlook: stuck
    each: pod
    when: |-
      status.conditions.#(type == "PodScheduled" && status == "False" && reason != "SchedulingGated"
        && !(exists($.status.nominatedNodeName) && age(lastTransitionTime) < 120))
      || deleted && !exists(spec.nodeName) && events.#(reason == "FailedScheduling")
      || status.phase == "Pending" && !exists(spec.nodeName) && len(status.conditions) == 0
        && len(spec.schedulingGates) == 0
        && age(metadata.creationTimestamp) > if(spec.schedulerName != "default-scheduler", 20, 120)
    message: |-
      condition("PodScheduled", "False").message ?? events.#(reason == "FailedScheduling").message
      ?? "no scheduler has tried to place the Pod: see whether the one in its spec.schedulerName runs"
    since: |-
      events.#(reason == "FailedScheduling" && age(since) < 3000).since
      ?? condition("PodScheduled", "False").lastTransitionTime
      ?? events.#(reason == "FailedScheduling").since ?? metadata.creationTimestamp

  - cause: Sandbox
    outlook: stuck
    each: pod
    when: |-
      events.#(reason in ["FailedCreatePodSandBox", "NetworkNotReady"])
      && !$hasStarted

  # The kubelet's own summary says only that it timed out.
  - cause: VolumeMount
    outlook: stuck
    each: pod
    when: |-
      events.#(reason in ["FailedMount", "FailedAttachVolume", "FailedMapVolume"])
      && !$hasStarted
    message: |-
      events.#(reason in ["FailedMount", "FailedAttachVolume", "FailedMapVolume"]
        && message !% "Unable to attach or mount*").message

  # Tekton and Argo say so in their status, and the other controllers in an Event.
  - cause: QuotaExceeded
    outlook: stuck
    each: object
    when: |-
      ([$refusal, condition("ReplicaFailure")]
          .#(message % "*exceeded quota*")
        || status.conditions.#(reason == "ExceededResourceQuota")
        || status.nodes.@values.#(phase == "Pending" && message % "*exceeded quota*"))
      && !$hasItsPods

  - cause: PodRejected
    outlook: stuck
    each: object
    when: |-
      ($refusal || condition("ReplicaFailure"))
      && !$hasItsPods

  # Kueue's Workload, a job that Kueue keeps suspended, and Volcano's Job.
  - cause: Queued
    outlook: waiting
    each: object
    when: |-
      kind == "Workload" && apiVersion % "kueue.x-k8s.io/*" && !condition("Admitted") && !condition("Finished")
      || exists(metadata.labels."kueue.x-k8s.io/queue-name") && (spec.suspend ?? spec.runPolicy.suspend) == true
      || status.state.phase == "Pending" && !(status.pending > 0) && events.#(reason == "PodGroupPending")
    message: |-
      condition("QuotaReserved", "False").message ?? status.admissionChecks.#(state != "Ready" && message != "").message
      ?? condition("Admitted", "False").message ?? status.admissionChecks.#(state != "Ready").name
    since: |-
      (condition("QuotaReserved", "False") ?? condition("Suspended")).lastTransitionTime
      ?? metadata.creationTimestamp

  # The usual flags, then the words of Tekton, Volcano and Argo.
  - cause: Suspended
    outlook: waiting
    each: object
    when: |-
      (spec.suspend ?? spec.runPolicy.suspend ?? spec.paused) == true || spec.status == "PipelineRunPending"
      || status.state.phase == "Aborted" || status.nodes.@values.#(type == "Suspend" && phase == "Running")
    message: condition("Suspended").message
    since: condition("Suspended").lastTransitionTime

  - cause: SchedulingGated
    outlook: waiting
    each: pod
    when: len(spec.schedulingGates) > 0
    message: condition("PodScheduled", "False").message
    since: metadata.creationTimestamp

  # Exit 137 alone is any SIGKILL.
  - cause: OutOfMemory
    outlook: ended
    each: container
    when: exit.reason == "OOMKilled" && exit.exitCode != 0
    message: exit.message
    since: exit.finishedAt
    exitCode: exit.exitCode
    limit: spec.resources.limits.memory

  # A native sidecar is killed when the Pod is done. Tekton keeps its own data in the message.
  - cause: ContainerFailed
    outlook: ended
    each: container
    when: |-
      exit.exitCode != 0 && !exists(state.waiting) && !(spec.restartPolicy == "Always")
      && !(exit.reason == "ContainerStatusUnknown")
      && !($couldNotStart && exists(state.terminated) && pod.status.phase != "Failed")
    message: |-
      if(exit.message % '[{"key":*', null, exit.message)
      ?? events.#(reason == "Killing" && message % "*failed * probe*").message
    since: exit.finishedAt
    exitCode: exit.exitCode

  - cause: Preempted
    outlook: ended
    each: pod
    when: |-
      status.conditions.#(type == "DisruptionTarget" && status == "True" && reason == "PreemptionByScheduler")
      || deleted && events.#(reason == "Preempted") || status.reason == "Preempting"
    message: status.message

  - cause: NodeRejected
    outlook: ended
    each: pod
    when: |-
      status.reason != "Evicted" && (status.message % "Pod was rejected*" || status.reason % "OutOf*"
        || status.reason in ["UnexpectedAdmissionError", "TopologyAffinityError", "SMTAlignmentError",
          "NodeAffinity", "NodePorts", "SysctlForbidden"])
    message: status.message
    since: status.startTime ?? metadata.creationTimestamp

  - cause: PodDeadline
    outlook: ended
    each: pod
    when: status.reason == "DeadlineExceeded" || deleted && events.#(reason == "DeadlineExceeded")
    message: status.message
    since: time(status.startTime) + spec.activeDeadlineSeconds
    limit: spec.activeDeadlineSeconds

  # On a silent node, only `Ready` changes. A container that the kubelet lost track of says so.
  - cause: NodeLost
    outlook: ended
    each: pod
    when: |-
      status.conditions.#(type == "DisruptionTarget" && status == "True"
        && (reason in ["DeletionByTaintManager", "DeletionByPodGC"] || message % "*node shutdown*"))
      || status.reason in ["NodeLost", "NodeShutdown", "Shutdown", "Terminated"]
      || !exists(status.reason) && !condition("DisruptionTarget") && (
        deleted && [events.#(reason == "TaintManagerEviction")].#(message % "Marking for deletion*")
        || condition("ContainersReady") && events.#(reason == "NodeNotReady") && condition("Ready", "False")
        || !deleted && status.containerStatuses.#.state.terminated|#(reason in ["ContainerStatusUnknown", "Unknown"])
          && !any([status.initContainerStatuses, status.containerStatuses].@flatten,
            state.terminated.reason in ["Error", "OOMKilled"]))
    message: |-
      status.message ?? condition("DisruptionTarget").message
      ?? events.#(reason == "NodeNotReady").message
    since: $disruptedSince

  - cause: Evicted
    outlook: ended
    each: pod
    when: |-
      status.reason == "Evicted" || condition("DisruptionTarget")
      || deleted && events.#(reason in ["Evicted", "Evict", "ScaleDown"])
    message: status.message
    since: $disruptedSince
