# What ends an attempt.
version: 1
let:
  disruptedSince: |-
    condition("DisruptionTarget").lastTransitionTime
    ?? condition("Ready", "False").lastTransitionTime
  couldNotStart: exit.reason in ["StartError", "ContainerCannotRun"]
causes:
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
