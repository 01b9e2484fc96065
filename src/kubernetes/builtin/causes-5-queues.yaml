# What holds a workload up by design, and what Kueue says on a job of any kind. Each operator's own words are in its file.
version: 1
let:
  isSuspended: (spec.suspend ?? spec.runPolicy.suspend) == true
  # Why Kueue last stopped the job. It outlasts the Workload.
  stop: '[events.#(reason in ["Stopped", "Started"])].#(reason == "Stopped")'
  # Its Workload, if that is at hand, knows whether it has been made active again.
  deactivation: if(exists(lastChild), null, [$stop].#(message % "The workload is deactivated*"))
  # Kueue makes no Workload for such a job. any.yaml says what clears it.
  refusal: events.#(reason in ["WorkloadPriorityClassNotFound", "JobNestingTooDeep"])
causes:
  - cause: Deactivated
    outlook: stuck
    each: object
    when: $isSuspended && $deactivation
    since: $stop.time

  - cause: Inadmissible
    outlook: stuck
    each: object
    when: $isSuspended && $refusal

  - cause: Queued
    outlook: waiting
    each: object
    when: |-
      $isSuspended && !$deactivation && !$refusal
      && (exists(metadata.labels."kueue.x-k8s.io/queue-name") || events.#(reason == "CreatedWorkload"))
    message: $stop.message
    since: condition("Suspended").lastTransitionTime ?? $stop.time ?? metadata.creationTimestamp

  - cause: Suspended
    outlook: waiting
    each: object
    when: (spec.suspend ?? spec.runPolicy.suspend ?? spec.paused) == true && !$deactivation && !$refusal
    message: $stop.message ?? condition("Suspended").message
    since: condition("Suspended").lastTransitionTime

  - cause: SchedulingGated
    outlook: waiting
    each: pod
    when: len(spec.schedulingGates) > 0
    message: condition("PodScheduled", "False").message
    since: metadata.creationTimestamp
