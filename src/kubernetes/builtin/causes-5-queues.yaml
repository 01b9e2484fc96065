# What holds a workload up by design.
version: 1
causes:
  # Kueue's Workload, a job that Kueue keeps suspended, and Volcano's Job.
  - cause: Queued
    outlook: waiting
    each: object
    when: |-
      kind == "Workload" && apiVersion % "kueue.x-k8s.io/*" && !condition("Admitted") && !condition("Finished")
      || exists(metadata.labels."kueue.x-k8s.io/queue-name") && (spec.suspend ?? spec.runPolicy.suspend) == true
      || status.state.phase == "Pending" && !(status.pending > 0) && events.#(reason == "PodGroupPending")
    message: |-
      condition("QuotaReserved", "False").message ?? status.admissionChecks.#(state != "Ready" && message != "").message
      ?? condition("Admitted", "False").message ?? status.admissionChecks.#(state != "Ready").name
    since: |-
      (condition("QuotaReserved", "False") ?? condition("Suspended")).lastTransitionTime
      ?? metadata.creationTimestamp

  # The usual flags, then the words of Tekton, Volcano and Argo.
  - cause: Suspended
    outlook: waiting
    each: object
    when: |-
      (spec.suspend ?? spec.runPolicy.suspend ?? spec.paused) == true || spec.status == "PipelineRunPending"
      || status.state.phase == "Aborted" || status.nodes.@values.#(type == "Suspend" && phase == "Running")
    message: condition("Suspended").message
    since: condition("Suspended").lastTransitionTime

  - cause: SchedulingGated
    outlook: waiting
    each: pod
    when: len(spec.schedulingGates) > 0
    message: condition("PodScheduled", "False").message
    since: metadata.creationTimestamp
