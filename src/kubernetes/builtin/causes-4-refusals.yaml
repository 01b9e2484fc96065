# The API server refuses what a controller creates.
version: 1
let:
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
