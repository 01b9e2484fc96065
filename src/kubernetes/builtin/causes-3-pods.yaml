# What a Pod needs before any of its containers can start. The kubelet's order is the node's network, the cgroup,
# volumes, devices and the sandbox, and the Pod's `staleEvents` drop the Warnings of a step that has passed.
version: 1
let:
  containers: '[$.status.initContainerStatuses, $.status.containerStatuses].@flatten'
  hasEnded: deleted || status.phase in ["Succeeded", "Failed"]
  # No container runs or has trouble of its own. Those of a live Pod may have run before, as when its node reboots.
  awaitsSetUp: |-
    !any($containers, exists(state.running))
    && !($hasEnded && any($containers, state.terminated.startedAt != null))
    && !(any($containers, state.waiting.reason not in ["ContainerCreating", "PodInitializing"])
      && ($hasEnded || !condition("PodReadyToStartContainers", "False")))
  exits: '[$containers.#.state.terminated, $containers.#.lastState.terminated].@flatten'
  lastExit: max_by($exits, time(finishedAt ?? startedAt))

  # The rest are about an Event. Of each step only the newest is tested.
  isOfVolume: reason in ["FailedMount", "FailedAttachVolume", "FailedMapVolume"]
  isOfDevice: reason == "FailedPrepareDynamicResources"
  isOfSandbox: reason in ["FailedCreatePodContainer", "FailedCreatePodSandBox"]
  # The Event that would have cleared it may have been dropped, but the status tells too.
  isPassed: |-
    time(time) < time($lastExit.finishedAt ?? $lastExit.startedAt)
    || time(time) < time(condition_of($, "PodReadyToStartContainers").lastTransitionTime)
  # A step that keeps failing keeps saying so. After a restart the kubelet may be held up at an earlier one.
  hasGoneQuiet: time(time) < time($.events.#($isOfVolume || $isOfDevice || $isOfSandbox).time) - 120
causes:
  # No Event says that the node's network has come up. Until it has, Secrets and ConfigMaps are "not registered".
  - cause: Sandbox
    outlook: stuck
    each: pod
    let:
      newestWarning: $.events.#(type == "Warning" && message !% "*object * not registered*")
    when: |-
      ([events.#($isOfSandbox)].#(!$hasGoneQuiet && !$isPassed)
        || [events.#(reason == "NetworkNotReady")].#(!(time(time) < time($newestWarning.time) - 120) && !$isPassed))
      && $awaitsSetUp

  # The scheduler holds a Pod back, and says nothing, until all its resource claims exist.
  - cause: ResourceClaim
    outlook: stuck
    each: pod
    let:
      notPrepared: '[events.#($isOfDevice)].#(!$hasGoneQuiet && !$isPassed)'
      notCreated: events.#(reason == "FailedResourceClaimCreation")
      unmade: |-
        spec.resourceClaims.#(exists(resourceClaimTemplateName) && !contains($.status.resourceClaimStatuses.#.name, name))
      absent: |-
        spec.resourceClaims.#(exists(resourceClaimName)
          && !contains($.waitsOn.#(kind == "ResourceClaim" && found)#.name, resourceClaimName))
      isHeldLong: |-
        status.phase == "Pending" && len(status.conditions) == 0 && status.nominatedNodeName == null
        && len(spec.schedulingGates) == 0 && (timedOut || !deleted && age(metadata.creationTimestamp) > 90)
    when: |-
      $notPrepared && $awaitsSetUp
      || spec.nodeName == null && ($notCreated && ($unmade || !exists(spec)) || ($unmade || $absent) && $isHeldLong)
    message: |-
      $notPrepared.message ?? if($unmade || !exists(spec), $notCreated.message, null)
      ?? format("the scheduler holds the Pod until its resource claim has been made from the template {}: see whether that exists",
        $unmade.resourceClaimTemplateName)
      ?? format("the scheduler holds the Pod until the resource claim {} exists: see whether it does", $absent.resourceClaimName)
    since: $notPrepared.since ?? $notCreated.since ?? metadata.creationTimestamp

  # The kubelet's own summary says only that it timed out.
  - cause: VolumeMount
    outlook: stuck
    each: pod
    when: '[events.#($isOfVolume)].#(!$isPassed) && $awaitsSetUp'
    message: events.#($isOfVolume && message !% "Unable to attach or mount*").message
