# What a workload, or an object that it owns, says is wrong: a child that the API server refuses, and, if no
# other cause is found, a lasting Warning or its own words.
version: 1
let:
  # A controller has all the Pods that it wants. A work queue wants no more after a success. A Deployment
  # copies the failure of an earlier revision, so once the latest has Pods, that speaks for it.
  hasItsPods: |-
    spec.suspend == true || status.active >= spec.parallelism
      || kind == "Job" && !exists(spec.completions) && status.succeeded > 0
      || if(kind == "Deployment", status.updatedReplicas > 0, status.replicas >= spec.replicas)
  # A controller could not create a Pod. any.yaml says what clears it.
  isOfPod: |-
    reason in ["FailedCreate", "FailedCreatePod", "JobCreationFailed", "FailedToCreateHeadPod", "FailedToCreateWorkerPod"]
  refusedPod: |-
    if($hasItsPods, null, events.#($isOfPod)
      ?? if(status.observedGeneration < metadata.generation, null, condition("ReplicaFailure")))

  # The last sign that it got any further.
  movedAt: |-
    max([0, time($.lastChild) + 1, time($.events.#(type == "Normal").time), time(max_by(
      $.status.conditions.#(status == "True" && type in ["Ready", "Available", "Running", "Admitted"])#,
      time(lastTransitionTime)).lastTransitionTime)])
  # A write that lost a race is just made again.
  isTrouble: |-
    type == "Warning" && !$isOfPod && !matches(format("{} {}", reason, message),
      "[Dd]eprecat|the object has been modified|Operation cannot be fulfilled|already exists")
  # A controller tries again within 1,000 s, so an older Warning says nothing of Pods that run.
  isLasting: |-
    $isTrouble && time(time) >= $movedAt && ($.pods.running == 0 && !($.status.active > 0) || age(time) < 1200)
    && !($.owned && condition_of($, "Ready"))
  isRepeated: count > 1 && time(time) - time(since) >= 60
  # Some report slow work as a Warning.
  isUnderWay: |-
    (reason % "*InProgress" || matches(lower(message), "^waiting |in progress"))
    && !matches(lower(message), "not found|forbidden|denied|failed|error|unable")
  isRefusal: matches(@, "is forbidden|exceeded quota|denied the request|denied request|violates PodSecurity| is invalid. ")
  refusedChild: |-
    events.#($isLasting && any([message], $isRefusal) && (count > 1 || $.pods.running == 0))
    ?? status.conditions.#(reason == "ReplicaSetCreateError" && status == "False")

  isIdle: |-
    pods.running == 0 && !(status.active > 0) && !any(status.replicaStatuses, active > 0)
    && !any([status.phase, status.state, status.state.phase, status.applicationState.state, status.jobStatus,
      status.currentState.currentStateSummary, condition("Succeeded", "Unknown").reason], @ % "Running*" || @ == "RUNNING")
    && !condition("Running")
  # Kubernetes' own rollouts say only that their Pods aren't ready.
  summary: |-
    if(apiVersion % "apps/*", null,
      status.conditions.#(type in ["Ready", "Available", "Succeeded", "Reconciled", "Synced"] && status != "True" && message % "?*"))
  ownWords: |-
    [$summary.message, status.message, status.errorMessage, status.state.message, status.currentState.message, status.reason]
      .#(@ % "?*")
  lastChange: |-
    max([time(metadata.creationTimestamp), time(lastChild),
      time(max_by(status.conditions, time(lastTransitionTime)).lastTransitionTime)])
causes:
  - cause: QuotaExceeded
    outlook: stuck
    each: object
    when: '[$refusedPod, $refusedChild].#(message % "*exceeded quota*")'

  - cause: PodRejected
    outlook: stuck
    each: object
    when: $refusedPod

  - cause: Rejected
    outlook: stuck
    each: object
    when: $refusedChild

  - cause: LastingWarning
    outlook: stuck
    fallback: true
    each: object
    let:
      warning: |-
        if(failed, events.#($isTrouble && !(time(time) <= time($.lastChild))), events.#($isLasting && $isRepeated && !$isUnderWay))
    when: |-
      (failed || $isIdle) && ($warning || !owned && any([$ownWords], $isRefusal))
    message: $warning.message ?? $ownWords
    since: $warning.since ?? $lastChange

  # The Pod's own rules know the kubelet's and the scheduler's usual reasons, and some Warnings hold nothing up.
  - cause: PodWarning
    outlook: stuck
    fallback: true
    each: pod
    when: |-
      status.phase == "Pending" && !deleted && !any(status.initContainerStatuses, exists(state.running))
      && events.#(type == "Warning" && $isRepeated && !$isUnderWay && !(time(time) < time($.events.#(type == "Normal").time))
        && reason not in ["FailedScheduling", "FailedMount", "FailedAttachVolume", "FailedMapVolume", "FailedCreatePodSandBox",
          "NetworkNotReady", "Failed", "BackOff", "Unhealthy", "ProbeWarning", "NodeNotReady", "DNSConfigForming",
          "MissingClusterDNS", "FailedToRetrieveImagePullSecret", "PolicyViolation", "InvalidEnvironmentVariableNames"])

  # Nothing here shows that it needs a person: a Warning was given once, Pods still run, or its work is slow.
  - cause: NoProgress
    outlook: waiting
    fallback: true
    each: object
    let:
      warning: |-
        events.#($isLasting && age(since) > 60
          && ($.pods.all == 0 || $isRepeated && matches(reason, "Fail|Err|Unable|Invalid|Denied|NotFound|Timeout")))
      # The API server sets the generation, so this is no sample that was written without a status.
      isUnattended: len(status) == 0 && len(events) == 0 && !exists(lastChild) && exists(metadata.generation)
    when: |-
      !failed && ($warning && ($isIdle || $warning.count > 1)
        || !owned && $isIdle && now() - $lastChange > 300 && (exists($ownWords) || $isUnattended))
    message: |-
      $warning.message ?? $ownWords ?? "it has no status yet: see whether its controller runs"
    since: $warning.since ?? $lastChange
