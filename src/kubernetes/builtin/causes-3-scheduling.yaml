# What keeps a Pod from getting a node.
version: 1
let:
  hasNoNode: spec.nodeName == null
  # A scheduler says nothing if it doesn't run, and also while it holds a Pod back or binds it on the first try.
  isUntried: status.phase == "Pending" && $hasNoNode && len(status.conditions) == 0 && len(spec.schedulingGates) == 0
  refusal: status.conditions.#(type == "PodScheduled" && status == "False" && reason != "SchedulingGated")
  hasClaims: spec.volumes.#(exists(persistentVolumeClaim) || exists(ephemeral)) || len(spec.resourceClaims) > 0
  # Kubernetes' own scheduler holds the Pods of a gang until all are there.
  gang: spec.schedulingGroup.podGroupName ?? spec.workloadRef.name
  # Binding claims, or gathering a gang for scheduler-plugins, times out within about 10 minutes, and then it says so.
  mayBeBinding: |-
    ($hasClaims || exists(metadata.labels."scheduling.x-k8s.io/pod-group"))
    && (deleted || age(metadata.creationTimestamp) < 660)
  isHeld: status.nominatedNodeName != null || $gang != null || $mayBeBinding
  # A node is nominated during preemption, and from 1.35 also during binding.
  isNominated: status.nominatedNodeName != null && age($refusal.lastTransitionTime) < if($hasClaims, 660, 120)

  isKarpenters: reason == "Nominated" || reason == "FailedScheduling" && message % "Failed to schedule pod*"
  karpenter: events.#($isKarpenters)
  autoscaler: events.#(reason in ["TriggeredScaleUp", "NotTriggerScaleUp", "FailedScaleUp"])
  # Both give a new node 15 minutes to join, and then try another. That gets one more round, but Karpenter
  # names each new node in a new Event.
  scaleUp: |-
    [$autoscaler, $karpenter].#(reason in ["TriggeredScaleUp", "Nominated"] && age(time) < 900 && age(since) < 1800)
    && age($unscheduledSince) < 3600
  schedulersWords: |-
    $refusal.message ?? events.#(reason == "FailedScheduling" && !$isKarpenters).message
  autoscalersWords: 'format("cluster-autoscaler: {}", $autoscaler.message)'
  karpentersWords: 'format("Karpenter: {}", $karpenter.message)'
  # The condition's time includes any wait behind a gate, and the Events' goes back only an hour.
  unscheduledSince: |-
    events.#(reason == "FailedScheduling" && age(since) < 3000).since ?? $refusal.lastTransitionTime
    ?? events.#(reason == "FailedScheduling").since ?? metadata.creationTimestamp
causes:
  # `FailedBinding` on a Pod is about the claim of an ephemeral volume, which could not be created.
  - cause: Unschedulable
    outlook: stuck
    each: pod
    when: |-
      $hasNoNode && !any(waitsOn, outlook == "waiting") && (
        $refusal && (deleted || !$isNominated && !$scaleUp)
        || deleted && events.#(reason == "FailedScheduling")
        || $isUntried && !$isHeld && !any(waitsOn, exists(cause))
          && age(metadata.creationTimestamp) > if(spec.schedulerName != "default-scheduler", 20, 120))
    message: |-
      join([$schedulersWords
          ?? if($isUntried, "no scheduler has tried to place the Pod: see whether the one in its spec.schedulerName runs", null),
        events.#(reason == "FailedBinding").message, $autoscalersWords, $karpentersWords], "\n")
    since: $unscheduledSince

  - cause: AwaitingNode
    outlook: waiting
    fallback: true
    each: pod
    let:
      step: |-
        format("it is nominated for node {}, where the scheduler makes room for it or binds it", status.nominatedNodeName)
        ?? if($isUntried,
          format("the scheduler holds it until its group {} is complete", $gang)
            ?? "the scheduler reports nothing, as is usual while it binds claims or gathers a group",
          null)
    when: |-
      $hasNoNode && ($refusal && ($isNominated || $scaleUp)
        || $isUntried && $isHeld && (deleted || timedOut || age(metadata.creationTimestamp) > 90))
    message: join([$step, $autoscalersWords, $karpentersWords, $schedulersWords], "\n")
    since: $unscheduledSince
