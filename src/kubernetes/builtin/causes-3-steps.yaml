# The step that a Pod's start is in, when nothing is known to be wrong. A slow step may still end, so it is waiting.
version: 1
let:
  # These are about a container. Its step is told once its Pod has been unready for 90 s, or has run out of time.
  wasCutShort: deleted || pod.status.phase == "Failed" && exists(pod.status.reason)
  isLate: |-
    $wasCutShort || pod.status.phase in ["Pending", "Running"] && (pod.timedOut
      || age(condition_of(pod, "ContainersReady", "False").lastTransitionTime ?? pod.status.startTime) > 90)

  # The rest are about a Pod.
  containers: '[status.initContainerStatuses, status.containerStatuses].@flatten'
  isLive: '!deleted && status.phase in ["Pending", "Running"]'
  started: $.events.#(reason == "Started")#.container
  # A Pod's end overwrites the state of the containers that were waiting.
  hasNotBegun: |-
    state.waiting.reason in ["ContainerCreating", "PodInitializing"]
    || state.terminated.reason == "ContainerStatusUnknown" && $.status.phase == "Failed"
      && !exists(lastState.terminated) && !(restartCount > 0) && !contains($started, name)
  isSidecar: contains($.spec.initContainers.#(restartPolicy == "Always")#.name, name)
  # The first init container that the rest still wait for, or else the first container that has yet to begin.
  next: |-
    status.initContainerStatuses.#(!(state.terminated.exitCode == 0 || started == true && $isSidecar
      || $isSidecar && condition_of($, "Initialized")))
    ?? status.containerStatuses.#($hasNotBegun)
  isUnclaimed: status.phase == "Pending" && spec.nodeName != null && !exists(status.startTime) && len($containers) == 0
  # After a reboot the containers keep their last state until there is a new sandbox.
  hasLostSandbox: |-
    condition("PodReadyToStartContainers", "False") && $isLive && any($containers, exists(state.terminated))
    && !any($containers, exists(state.running))
  isCreating: '[$next].#($hasNotBegun) || $isUnclaimed || $hasLostSandbox'
  lastInitExit: max_by(status.initContainerStatuses.#.state.terminated, if(exitCode == 0, time(finishedAt), null))
  # It is never before `startTime`, which is quicker to test.
  creatingSince: |-
    max([time(status.startTime ?? condition("PodScheduled").lastTransitionTime ?? events.#(reason == "Scheduled").time
        ?? metadata.creationTimestamp),
      time(condition("Initialized").lastTransitionTime),
      time($lastInitExit.finishedAt),
      if($hasLostSandbox, time(max_by(status.containerStatuses.#.state.terminated, time(finishedAt)).finishedAt), null),
      if($isLive, time(status.conditions.#(type == "PodReadyToStartContainers").lastTransitionTime), null)])
  # An image volume's Events name no container.
  volumePull: |-
    [events.#(reason == "Pulling" && !exists(container))]
      .#(!(time(time) <= time($.events.#(reason in ["Pulled", "Failed"] && !exists(container)).time)))
  claims: |-
    [spec.volumes.#.persistentVolumeClaim.claimName, spec.resourceClaims.#.name].@flatten
  # Older kubelets report the sandbox only once the first pull is over.
  step: |-
    if($isUnclaimed, format("the kubelet of node {} has not reported on the Pod", spec.nodeName), null)
    ?? $volumePull.message
    ?? if(!exists(spec), "it got a node, and no Event tells that a container started", null)
    ?? if($hasLostSandbox, "its containers have stopped, and the kubelet has yet to set the Pod up again", null)
    ?? if(contains($started, $next.name)
        && contains(spec.containers.#(lifecycle.postStart)#.name, $next.name),
      format("the postStart hook of {} has not returned", $next.name), null)
    ?? if(contains(events.#(reason in ["Pulled", "Created"])#.container, $next.name),
      format("the image of {} is there, and the runtime has yet to start it", $next.name), null)
    ?? if(condition("PodReadyToStartContainers") || any($containers, state.running || state.terminated.startedAt != null),
      format("the Pod is set up, and the image of {} is being pulled or its container created", $next.name), null)
    ?? format("the kubelet has yet to finish with volumes, devices, the sandbox or the first pull{}",
      if(len($claims) > 0, format(" (its claims: {})", join($claims, ", ")), ""))
causes:
  # Every step but a pull times out within minutes, and is tried again. A pull's one Event is gone after an hour,
  # so it gets two more.
  - cause: StartOverdue
    outlook: stuck
    fallback: true
    each: pod
    let:
      isPulling: time(events.#(reason == "Pulling").time) >= (time(events.#(reason == "Pulled").time) ?? 0)
      killedAgain: |-
        events.#(reason == "Killing" && count >= 2 && message % "*failed startup probe*"
          && contains([$.status.initContainerStatuses, $.status.containerStatuses].@flatten.#(started == false)#.name, container))
    when: |-
      $isLive && !condition("Ready")
      && ($killedAgain || !(age(status.startTime) <= 3 * 3600) && $isCreating && now() - $creatingSince > 3 * 3600 && !$isPulling)
    message: |-
      if($killedAgain, join([$killedAgain.message, events.#(message % "Startup probe*").message], "\n"),
        if($isUnclaimed, $step, format("it is still in ContainerCreating: {}", $step)))
    since: $killedAgain.since ?? $creatingSince

  - cause: PullingImage
    outlook: waiting
    fallback: true
    each: container
    let:
      pull: $.events.#(reason == "Pulling")
    when: |-
      $pull && !exists(state.running) && !events.#(reason != "Pulling" && time(time) >= time($pull.time)) && $isLate
    since: $pull.time

  # A native sidecar holds the rest up only until its startup probe passes.
  - cause: Initializing
    outlook: waiting
    fallback: true
    each: container
    let:
      start: $.events.#(reason == "Started")
      wasStopped: |-
        state.terminated.startedAt != null && state.terminated.reason != "OOMKilled"
        && if(deleted, !exists(exit), state.terminated.exitCode in [137, 143]
          || time(state.terminated.finishedAt) >= time(pod.status.startTime) + pod.spec.activeDeadlineSeconds)
      # Of a Pod that is gone, only the Events are left.
      wasLastToStart: |-
        $start.init == true && !pod.events.#(exists(container) && container != $.name
          && (!init || reason != "Killing" && time(time) > time($start.time)))
        && !events.#(reason == "BackOff" || message % "Startup probe*")
    when: |-
      if(exists(spec), init && !(spec.restartPolicy == "Always") && (exists(state.running) || $wasCutShort && $wasStopped),
        $wasLastToStart)
      && $isLate
    message: |-
      format(if(exists(state.running), "the init container {} is still running", "the init container {} had not finished"), name)
    since: state.running.startedAt ?? state.terminated.startedAt ?? $start.time

  # No Event says that a probe has passed, and a container that was stopped is never `started`. So there it must have
  # failed up to the end. After 25 Events about a Pod, the kubelet sends only one in 5 minutes.
  - cause: StartupProbe
    outlook: waiting
    fallback: true
    each: container
    let:
      failure: events.#(message % "Startup probe*")
      end: state.terminated.finishedAt ?? events.0.time
      failedToTheEnd: |-
        time($failure.time) >= time($end) - if($failure.count >= 15, 360, 60)
        && !events.#(message % "Readiness probe*" || message % "Liveness probe*")
      wasNeverReady: |-
        exists(spec.startupProbe) && !exists(spec.readinessProbe) && len(pod.spec.containers) == 1 && !init
        && time(condition_of(pod, "ContainersReady", "False").lastTransitionTime) <= time(state.terminated.startedAt)
    when: |-
      if(exists(state.running), started == false && (exists(spec.startupProbe) || $failure),
        $wasCutShort && ($failedToTheEnd || $wasNeverReady))
      && $isLate
    message: $failure.message ?? "its startup probe has not passed"
    since: state.running.startedAt ?? state.terminated.startedAt ?? events.#(reason == "Started").time ?? $failure.since

  - cause: ContainerCreating
    outlook: waiting
    fallback: true
    each: pod
    let:
      wasOnlyScheduled: |-
        !exists(spec) && ($volumePull || events.#(reason in ["Scheduled", "Pulled"]))
        && !events.#(reason in ["Started", "Killing", "Unhealthy", "BackOff"])
    when: |-
      !condition("Ready") && !($isLive && !timedOut && age(status.startTime) <= 90) && $isCreating
        && if($isLive, timedOut || now() - $creatingSince > 90, deleted || exists(status.reason))
      || deleted && $wasOnlyScheduled
    message: $step
    since: $creatingSince
