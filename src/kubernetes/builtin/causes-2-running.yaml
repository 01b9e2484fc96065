# What holds up a Pod whose containers have started.
version: 1
let:
  # The first rule that fits its exit code, if the container has exited.
  restartRule: |-
    spec.restartPolicyRules.#(exitCodes.operator == if($.state.terminated.exitCode in exitCodes.values, "In", "NotIn"))
  restartPolicy: spec.restartPolicy ?? pod.spec.restartPolicy
  hasFailedForGood: state.terminated.exitCode != 0 && $restartPolicy == "Never" && !$restartRule
  areAllRestarting: condition_of(pod, "AllContainersRestarting")
  outlivesAnother: exists(state.running) && !init && !deleted && any(pod.status.containerStatuses, exists(state.terminated))

  # These names are about one of the Pod's containers, in a loop over them.
  # Nothing marks a plain container as a sidecar. A word like `exporter` or `agent` is a worker's name just as often.
  isSidecar: name != "main" && ($hasSidecarName || name in $.pod.spec.containers.#($hasSidecarSpec)#.name)
  hasSidecarName: |-
    matches(name, "sidecar|proxy$|^(istio|envoy|linkerd|daprd)|fluent-?(bit|d)|filebeat|promtail|log-?(shipper|forwarder)$")
    || matches(name, "^(otel|opentelemetry|prometheus|jmx|statsd|dcgm|datadog|jaeger|cloudwatch|vault)-(agent|collector|exporter)$")
    || name in ["dind", "otc-container", "consul-dataplane", "xray-daemon", "metrics-logger-and-collector"]
  hasSidecarSpec: |-
    restartPolicy == "Always"
    || matches(image, "(^|/)(proxyv2|envoy|linkerd/proxy|cloud-?sql-proxy|gce-proxy|alloydb-auth-proxy|daprd)([:@]|$)")
    || matches(image, "(^|/)(fluent-bit|fluentd|filebeat|promtail|timberio/vector|datadog(hq)?/agent)([:@]|$)")
    || matches(image, "(^|/)(opentelemetry-collector|(prom|prometheus|prometheuscommunity)/[^/]+[-_]exporter)")
    || exists(ports) && matches(name, "^(metrics|monitoring)-(agent|collector|exporter)$")
  # It stays to upload a step's outputs, and then stops the sidecars itself.
  isArgoExecutor: |-
    name == "wait" || name == "supervisor" && (exists($.pod.metadata.labels."workflows.argoproj.io/workflow")
      || any($.pod.metadata.ownerReferences, kind == "Workflow"))
  # Its work begins when the main container's ends.
  savesOutputs: |-
    $isArgoExecutor || matches(name, "upload|publish|backup|archiv|(data|result|output|artifact|model)s?-export") && !$isSidecar
  # Istio makes the first container the default one, whatever it does.
  isMain: |-
    name == "main" || name == $.pod.metadata.annotations."kubectl.kubernetes.io/default-container"
      && !exists($.pod.metadata.annotations."sidecar.istio.io/status")
  endedLongAgo: |-
    age(state.terminated.finishedAt) > 60 && (state.terminated.exitCode == 0
      || $.pod.spec.restartPolicy == "Never"
        && !(name in $.pod.spec.containers.#(restartPolicy != "Never" || exists(restartPolicyRules))#.name))
  onlySidecarsAreLeft: |-
    pod.spec.restartPolicy != "Always" && any(pod.status.containerStatuses, $endedLongAgo && !$isSidecar)
    && !any(pod.status.containerStatuses, exists(state.running) && ($savesOutputs || name % "step-*"))
    && (any(pod.status.containerStatuses, $endedLongAgo && $isMain)
      || all(pod.status.containerStatuses, $endedLongAgo || $isSidecar && !$isMain))

  # On a silent node, only `Ready` changes. The kubelet would give a reason, and change `ContainersReady` too.
  isNodeSilent: |-
    status.phase == "Unknown" || status.phase == "Running"
      && [condition("Ready", "False")].#(!(reason == "ReadinessGatesNotReady")) && condition("ContainersReady")
      && (events.#(reason == "NodeNotReady") || !any(spec.readinessGates, !condition(conditionType)))
  node: waitsOn.#(kind == "Node")
causes:
  # Between two back-offs a container runs, and then shows as terminated. It has recovered once it outlives
  # its last run. The kubelet forgets the crashes before a run of ten minutes.
  - cause: CrashLoop
    outlook: stuck
    each: container
    let:
      last: lastState.terminated
      lastRunSeconds: time($last.finishedAt) - time($last.startedAt)
      # The container didn't end by itself: its node restarted, or another container's rule restarted it.
      wasCutOff: reason in ["Unknown", "ContainerStatusUnknown", "RestartingAllContainers"]
      ownExit: '[exit, $last].#(!$wasCutOff)'
      # It overwrites the waiting state.
      isPastDeadline: pod.status.reason == "DeadlineExceeded"
      podStart: pod.status.startTime ?? pod.metadata.creationTimestamp
      # The kubelet waits this long only after several crashes in a row.
      hasBackedOff: time(state.running.startedAt) - time($last.finishedAt) >= 60 && !($last.exitCode in [0, 137, 143, 255])
      # `restartCount` also counts every restart of the node, after which some runtimes give `Error` and 255.
      isMoreThanAReboot: |-
        $last.reason == "OOMKilled" || $hasBackedOff || ready == false && !($last.exitCode == 255)
        || events.#(message % "Back-off restarting*" && time(time) >= time($.lastState.terminated.finishedAt))
        || age($podStart) < restartCount * 1800 && !($last.exitCode == 255 && restartCount < 10)
      # RestartAllContainers leaves no times, so the mean run stands for the last one.
      meanRunSeconds: ((time(state.running.startedAt) ?? now()) - time($podStart)) / restartCount
      keepsRestartingAll: |-
        $last.reason == "RestartingAllContainers" && restartCount >= 3 && !deleted && !$hasFailedForGood
        && pod.status.phase in ["Pending", "Running"] && !(state.terminated.exitCode == 0)
        && spec.restartPolicyRules.#(action == "RestartAllContainers")
        && $meanRunSeconds < 600 && !(age(state.running.startedAt) > 2 * $meanRunSeconds + 60)
    when: |-
      state.waiting.reason == "CrashLoopBackOff"
      || restartCount >= 2 && !deleted && (
        [state.terminated].#(exitCode != 0 && !$wasCutOff) && pod.status.phase in ["Pending", "Running"]
          && !$hasFailedForGood && !($last.reason == "RestartingAllContainers") && !$areAllRestarting
          && !condition_of(pod, "PodReadyToStartContainers", "False")
        || restartCount >= 3 && age(state.running.startedAt) < $lastRunSeconds + if($hasBackedOff, 60, 10) && $lastRunSeconds < 600
          && ![$last].#($wasCutOff) && $isMoreThanAReboot
        || $keepsRestartingAll)
      || (deleted || $isPastDeadline)
        && events.#(message % "Back-off restarting*" && time(time) > time($.events.0.time) - 600)
      || $isPastDeadline && restartCount >= 2 && exit.reason == "ContainerStatusUnknown" && $ownExit.exitCode != 0
    message: |-
      $ownExit.message
      ?? events.#(reason == "FailedPostStartHook" || matches(message, "^(Liveness|Startup) probe")).message
      ?? if($last.reason == "RestartingAllContainers",
        format("a restart rule has restarted all the Pod's containers {} times", restartCount), null)
      ?? state.waiting.message
      ?? if(exists(state.running), format("it runs now, but has been restarted {} times", restartCount), null)
    since: |-
      if(time($ownExit.finishedAt) - time($ownExit.startedAt) >= 600, null, events.#(reason == "BackOff").since)
      ?? exit.finishedAt ?? $last.finishedAt ?? state.running.startedAt ?? $areAllRestarting.lastTransitionTime
    exitCode: $ownExit.exitCode

  - cause: SidecarRunning
    outlook: stuck
    each: container
    when: $outlivesAnother && $onlySidecarsAreLeft
    since: max_by(pod.status.containerStatuses, time(state.terminated.finishedAt)).state.terminated.finishedAt

  # The Pod can no longer succeed or be ready, and the others get ten minutes to notice.
  - cause: ContainerDied
    outlook: stuck
    each: container
    let:
      # Each of Tekton's steps waits for the one before. Argo's containers may work side by side.
      isNeeded: |-
        $isMain || name % "step-*" || pod.spec.restartPolicy == "Always"
        || !any(pod.status.containerStatuses, $isMain) && !any(pod.status.containerStatuses, $isArgoExecutor)
          && name == pod.spec.containers.#(!$isSidecar).name
        || !$isSidecar && !any(pod.status.containerStatuses, exists(state.running) && !$isSidecar && !$isArgoExecutor)
    when: |-
      $hasFailedForGood && !init && !deleted && pod.status.phase == "Running" && !$areAllRestarting
      && age(state.terminated.finishedAt) > 600 && any(pod.status.containerStatuses, exists(state.running))
      && $isNeeded && !$onlySidecarsAreLeft
    message: |-
      format("it {} and won't be restarted, but the Pod goes on because these containers still run: {}",
        if(exit.reason == "OOMKilled", "ran out of memory", "failed"),
        join(pod.status.containerStatuses.#(exists(state.running))#.name, ", "))
    since: exit.finishedAt
    exitCode: exit.exitCode

  # An upload may take any time.
  - cause: SavingOutputs
    outlook: waiting
    fallback: true
    each: container
    let:
      lastExit: max_by(pod.status.containerStatuses, time(state.terminated.finishedAt)).state.terminated.finishedAt
    when: |-
      $outlivesAnother && $savesOutputs && age($lastExit) > 600
      && (any(pod.status.containerStatuses, $endedLongAgo && $isMain)
        || all(pod.status.containerStatuses, $endedLongAgo || $isArgoExecutor))
    message: |-
      if($isArgoExecutor, "the step has ended, and Argo is still saving its outputs or stopping its sidecars",
        "the main container has ended, and this one may still be saving its outputs")
    since: $lastExit

  # A job doesn't wait for its Pods to be ready, but a rollout and a Ray cluster do. A startup probe may
  # take any time, and a readiness gate is put down to the first container.
  - cause: NotReady
    outlook: stuck
    each: container
    when: |-
      exists(state.running) && !deleted
      && (pod.spec.restartPolicy == "Always" || exists(pod.metadata.labels."ray.io/cluster"))
      && (ready == false && events.#(message % "Readiness probe*" && time(time) >= time($.state.running.startedAt))
        || ready == false && exists(spec.readinessProbe) && !exists(spec.startupProbe)
          && age(state.running.startedAt) > 300 + (spec.readinessProbe.initialDelaySeconds ?? 0)
        || name == pod.spec.containers.0.name && pod.status.conditions.#(reason == "ReadinessGatesNotReady")
          && age(condition_of(pod, "ContainersReady").lastTransitionTime) > 120)
      && age(state.running.startedAt) > 20
    since: |-
      max([time(state.running.startedAt), time(pod.status.conditions.#(type == "ContainersReady").lastTransitionTime),
        if(exists(spec.startupProbe), time(events.#(message % "Readiness probe*").since), null)])

  # `deletionTimestamp` is when the grace period ended. Finalizers hold a Pod only once nothing of it runs.
  - cause: Terminating
    outlook: stuck
    whileDeleted: true
    each: pod
    let:
      isOnNode: exists(spec.nodeName) && !ended
      onNode: |-
        if($isNodeSilent || exists($node.cause) || condition("DisruptionTarget").reason == "DeletionByTaintManager",
          format("node {} is not ready, so nothing confirms that it has stopped", spec.nodeName),
          events.#(reason in ["FailedKillPod", "ExceededGracePeriod"]).message
          ?? format("the kubelet of node {} has not confirmed that it has stopped", spec.nodeName))
      finalizers: format("it has the finalizers {}", join(metadata.finalizers, ", "))
      # Jobs and Deployments wait only for a Pod to stop. A StatefulSet needs its name, and a DaemonSet its place.
      isOver: ended && (spec.restartPolicy != "Always" || any(metadata.ownerReferences, kind == "ReplicaSet"))
    when: deleted && age(metadata.deletionTimestamp) > 300 && !$isOver
    message: |-
      if(len(metadata.finalizers) > 0, join([if($isOnNode, $onNode, null), $finalizers], "; "),
        $onNode ?? "it is deleted, but not gone")
    since: time(metadata.deletionTimestamp) - (metadata.deletionGracePeriodSeconds ?? 0)

  # Most Pods are evicted after five minutes, and then replaced. A DaemonSet's never are, and nor is any
  # while a whole zone is down. If the Node is in the evidence, it has a cause of its own.
  - cause: NodeNotReady
    outlook: stuck
    each: pod
    let:
      toleratedSeconds: |-
        max([300, min(spec.tolerations.#(effect == "NoExecute"
          && (key ?? "") in ["", "node.kubernetes.io/unreachable"])#.tolerationSeconds)])
      unreadySince: condition("Ready", "False").lastTransitionTime
    when: '!deleted && $isNodeSilent && age($unreadySince) > $toleratedSeconds + 120 && !exists($node.cause)'
    message: |-
      format(if($node.found == true, "node {} went silent and is back, but the Pod is still marked as not ready",
        "node {} went silent, and the Pod has not been evicted"), spec.nodeName)
    since: $unreadySince
