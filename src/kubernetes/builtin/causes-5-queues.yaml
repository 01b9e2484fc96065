# What holds a workload up by design, and what Kueue says on a job of any kind. Each operator's own words are in its file.
version: 1
let:
  isSuspended: (spec.suspend ?? spec.runPolicy.suspend) == true
  # Why Kueue last stopped the job. It outlasts the Workload.
  stop: '[events.#(reason in ["Stopped", "Started"])].#(reason == "Stopped")'
causes:
  # Kueue makes no Workload for such a job.
  - cause: Inadmissible
    outlook: stuck
    each: object
    when: |-
      $isSuspended
      && [events.#(reason in ["WorkloadPriorityClassNotFound", "JobNestingTooDeep", "CreatedWorkload", "UpdatedWorkload", "Started"])]
        .#(reason in ["WorkloadPriorityClassNotFound", "JobNestingTooDeep"])

  - cause: Queued
    outlook: waiting
    each: object
    when: |-
      $isSuspended
      && (exists(metadata.labels."kueue.x-k8s.io/queue-name") || events.#(reason == "CreatedWorkload"))
    message: $stop.message
    since: condition("Suspended").lastTransitionTime ?? $stop.time ?? metadata.creationTimestamp

  - cause: Suspended
    outlook: waiting
    each: object
    when: (spec.suspend ?? spec.runPolicy.suspend ?? spec.paused) == true
    message: $stop.message ?? condition("Suspended").message
    since: condition("Suspended").lastTransitionTime

  - cause: SchedulingGated
    outlook: waiting
    each: pod
    when: len(spec.schedulingGates) > 0
    message: condition("PodScheduled", "False").message
    since: metadata.creationTimestamp
