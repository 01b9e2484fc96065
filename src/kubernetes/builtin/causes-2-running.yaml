# What holds up a Pod whose containers have started.
version: 1
causes:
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
