# What a Pod needs before any of its containers can start.
version: 1
let:
  # One of the Pod's containers has got further than being created.
  hasStarted: |-
    any([status.initContainerStatuses, status.containerStatuses].@flatten,
      exists(state.running) || state.terminated.startedAt != null
      || state.waiting.reason not in ["ContainerCreating", "PodInitializing"])
causes:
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
