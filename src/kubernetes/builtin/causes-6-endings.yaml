# What ends an attempt.
version: 1
let:
  # Kueue has a condition of its own for a plain Pod that it stops.
  disruption: condition("DisruptionTarget") ?? condition("TerminationTarget")
  disruptedSince: |-
    $disruption.lastTransitionTime ?? condition("Ready", "False").lastTransitionTime
  couldNotStart: exit.reason in ["StartError", "ContainerCannotRun"]
  restartsAlways: (spec.restartPolicy ?? pod.spec.restartPolicy) == "Always"
  # A server that is being deleted is no longer ready, but had got over the exit before its last run.
  isLongPast: deleted && $restartsAlways && exit == lastState.terminated && !exists(state.waiting)
causes:
  # Exit 137 alone is any SIGKILL. A server that is ready again has no `exit`, but may be filling up once more.
  # After a resize, the limit in force is the one in the status. A container without a limit has its Pod's.
  - cause: OutOfMemory
    outlook: ended
    each: container
    let:
      last: lastState.terminated
      lastRunSeconds: time($last.finishedAt) - time($last.startedAt)
      keepsRunningOut: |-
        $last.reason == "OOMKilled" && restartCount >= 2 && $lastRunSeconds < duration("24h")
        && age(state.running.startedAt) < max([2 * $lastRunSeconds, 600])
    when: exit.reason == "OOMKilled" && exit.exitCode != 0 && !$isLongPast || $keepsRunningOut
    message: (exit ?? $last).message
    since: (exit ?? $last).finishedAt
    exitCode: (exit ?? $last).exitCode
    limit: |-
      resources.limits.memory ?? spec.resources.limits.memory
      ?? pod.status.resources.limits.memory ?? pod.spec.resources.limits.memory

  # A native sidecar is killed when the Pod is done. Tekton keeps its own data in the message.
  - cause: ContainerFailed
    outlook: ended
    each: container
    let:
      # It didn't end by itself. After a node's restart, some runtimes give only `Error` and 255.
      wasCutOff: |-
        exit.reason in ["Unknown", "ContainerStatusUnknown", "RestartingAllContainers"]
        || exit.exitCode in [137, 143] && condition_of(pod, "AllContainersRestarting") && !exists(spec.restartPolicyRules)
        || exit.exitCode == 255 && $restartsAlways && exists(state.running)
          && time(exit.finishedAt) - time(exit.startedAt) >= 600
      wasStoppedByArgo: |-
        exit.exitCode in [137, 143] && name not in ["main", "wait", "supervisor"] && !init
        && exists(pod.metadata.labels."workflows.argoproj.io/workflow")
        && any(pod.status.containerStatuses, name == "main" && state.terminated.exitCode == 0)
    when: |-
      exit.exitCode != 0 && !exists(state.waiting) && !(init && spec.restartPolicy == "Always")
      && !$wasCutOff && !$wasStoppedByArgo && !$isLongPast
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
      || status.conditions.#(type == "TerminationTarget" && status == "True" && reason % "*DueToPreempted")
      || status.reason == "Preempting"
      || deleted && events.#(reason in ["Preempted", "Preempting"] || reason == "Stopped" && message % "Preempted*")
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

  # It turns a container that was still waiting into one that "could not be located".
  - cause: PodDeadline
    outlook: ended
    each: pod
    when: |-
      status.reason == "DeadlineExceeded"
      || (deleted || status.phase == "Failed" && !exists(status.reason)) && events.#(reason == "DeadlineExceeded")
      || status.phase == "Failed" && !exists(status.reason) && !$disruption && !deleted
        && age(status.startTime) > spec.activeDeadlineSeconds
        && all(status.containerStatuses, state.terminated.reason == "ContainerStatusUnknown" && !exists(lastState.terminated))
    message: status.message
    since: time(status.startTime) + spec.activeDeadlineSeconds
    limit: spec.activeDeadlineSeconds

  # On a silent node, only `Ready` changes. A container that the kubelet or the runtime lost track of says so.
  - cause: NodeLost
    outlook: ended
    each: pod
    let:
      isSilent: |-
        condition("ContainersReady") && [condition("Ready", "False")].#(!(reason == "ReadinessGatesNotReady"))
        && (events.#(reason == "NodeNotReady")
          || status.phase == "Running" && !any(spec.readinessGates, !condition(conditionType)))
      exits: '[status.initContainerStatuses, status.containerStatuses].@flatten.#.state.terminated'
      lostExit: |-
        status.initContainerStatuses.#(state.terminated.reason == "Unknown").state.terminated
        ?? status.containerStatuses.#(state.terminated.reason == "Unknown").state.terminated
        ?? if(deleted, null, status.containerStatuses.#(state.terminated.reason == "ContainerStatusUnknown").state.terminated)
    when: |-
      [condition("DisruptionTarget")].#(reason in ["DeletionByTaintManager", "DeletionByPodGC"] || message % "*node shutdown*")
      || status.reason in ["NodeLost", "NodeShutdown", "Shutdown", "Terminated"]
      || !exists(status.reason) && !$disruption && (
        deleted && [events.#(reason == "TaintManagerEviction")].#(message % "Marking for deletion*")
        || $isSilent
        || $lostExit && !any($exits, reason in ["Error", "OOMKilled"]))
    message: |-
      status.message ?? condition("DisruptionTarget").message
      ?? events.#(reason == "NodeNotReady").message
      ?? if($isSilent, format("node {} stopped reporting on it", spec.nodeName), null)
      ?? if($lostExit.reason == "Unknown", "its containers were found dead, as after a restart of the node", null)
    since: $disruptedSince

  # Karpenter's Event says why it evicts, and the condition only that something did.
  - cause: Evicted
    outlook: ended
    each: pod
    let:
      told: events.#(reason in ["Evicted", "Evict", "Disrupted", "ScaleDown", "Stopped"])
      hasTaintedDevice: '[events.#(reason == "DeviceTaintManagerEviction")].#(message % "Marking for deletion*")'
    when: status.reason == "Evicted" || $disruption || deleted && ($told || $hasTaintedDevice)
    message: |-
      status.message ?? $told.message ?? $disruption.message
      ?? if($hasTaintedDevice, "a device that it uses has a NoExecute taint", null)
    since: $disruptedSince
