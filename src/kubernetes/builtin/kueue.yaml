# Kueue.
version: 1
let:
  # Until 0.6, a RayJob's status was the reason. The other integrations had one reason for both
  # outcomes: "Job finished successfully", "JobSet finished successfully" and "Pods succeeded: 3/3."
  # stood against "Job failed" and "JobSet failed".
  succeeded: |-
    condition("Finished").reason in ["Succeeded", "SUCCEEDED"]
    || condition("Finished").reason % "Job*Finished" && condition("Finished").message % "* succe*"
  # It will never tell how its job ends.
  replaced: condition("Finished").reason == "WorkloadSliceReplaced"
  # Variants try each flavor for the Workload that owns them, and all but one are deactivated.
  isLive: '!condition("Finished") && !metadata.ownerReferences.#(kind == "Workload")'
  unreserved: condition("QuotaReserved", "False")
rules:
  - group: kueue.x-k8s.io
    kind: Workload
    anyGeneration: true
    version: v1beta2
    note: '`Finished` with any reason but `Succeeded` is Failed, unless another Workload replaces it. Until Kueue 0.6 the message told the outcome. Kueue calls any group of Pods that ends a success'
    source:
      repository: kubernetes-sigs/kueue
      revision: ff69552e79
      files: [apis/kueue/v1beta2/workload_types.go, pkg/workload/workload.go, pkg/workload/admissionchecks.go]
    success: condition("Finished") && $succeeded
    failure: condition("Finished") && !$succeeded && !$replaced
    progress: if($replaced, "its job was resized, and goes on under another Workload", null)
    part: true
    # The Pods belong to the job that owns the Workload.
    pods: none
    # Kueue can be set to hold jobs that name no queue too.
    evidenceFor: exists(metadata.labels."kueue.x-k8s.io/queue-name") || (spec.suspend ?? spec.runPolicy.suspend) == true
    # Only older versions write `AdmissionChecksRejected`, `JobFinished` and the reasons after them.
    states:
      - path: status.conditions.#.type
        others:
          [Finished, QuotaReserved, Admitted, PodsReady, Evicted, Preempted, Requeued, DeactivationTarget,
           WaitingForReplacementPods, BlockedOnPreemptionGates]
      - path: status.conditions.#.reason
        succeeded: [Succeeded]
        failed: [Failed]
        others:
          [FailedToStart, OutOfSync, OwnerNotFound, WorkloadSliceReplaced, Pending, WaitingForQuota, QuotaReserved,
           Admitted, NoReservation, Preempted, Deactivated, AdmissionChecksRejected, JobFinished, JobSetFinished,
           SUCCEEDED, FAILED]
    allKeys:
      status:
        [accumulatedPastExecutionTimeSeconds, accumulatedPastExexcutionTimeSeconds, admission, admissionChecks,
         clusterName, conditions, nominatedClusterNames, preemptionGates, reclaimablePods, requeueState,
         resourceRequests, schedulingStats, unhealthyNodes]
    # The older reasons have no stage, as no Kueue that serves this API version writes them.
    stages:
      - {name: just created, state: Running, object: {spec: {active: true}}}
      - name: queued
        state: Running
        object:
          spec: {active: true}
          status: {conditions: [{type: QuotaReserved, status: 'False', reason: WaitingForQuota}]}
      - name: waiting for admission checks
        state: Running
        object:
          spec: {active: true}
          status: {conditions: [{type: QuotaReserved, status: 'True', reason: QuotaReserved}]}
      - name: running
        state: Running
        object:
          spec: {active: true}
          status:
            conditions:
              - {type: QuotaReserved, status: 'True', reason: QuotaReserved}
              - {type: Admitted, status: 'True', reason: Admitted}
      - name: preempted
        state: Running
        object:
          spec: {active: true}
          status:
            conditions:
              - {type: QuotaReserved, status: 'False', reason: Pending}
              - {type: Admitted, status: 'False', reason: NoReservation}
              - {type: Evicted, status: 'True', reason: Preempted}
              - {type: Requeued, status: 'True', reason: Preempted}
      - name: deactivated
        state: Running
        fair: Failed
        object:
          spec: {active: false}
          status:
            conditions:
              - {type: QuotaReserved, status: 'False', reason: Pending}
              - {type: Admitted, status: 'False', reason: NoReservation}
              - {type: Evicted, status: 'True', reason: Deactivated}
      - name: replaced
        state: Running
        fair: Failed
        object:
          spec: {active: true}
          status:
            conditions:
              - {type: QuotaReserved, status: 'True', reason: QuotaReserved}
              - {type: Admitted, status: 'True', reason: Admitted}
              - {type: Finished, status: 'True', reason: WorkloadSliceReplaced, message: The job was resized}
      - name: succeeded
        state: Succeeded
        reason: Succeeded
        message: The job succeeded
        object:
          spec: {active: true}
          status:
            conditions:
              - {type: QuotaReserved, status: 'True', reason: QuotaReserved}
              - {type: Admitted, status: 'True', reason: Admitted}
              - {type: Finished, status: 'True', reason: Succeeded, message: The job succeeded}
      - name: succeeded after an eviction
        state: Succeeded
        reason: Succeeded
        message: The job succeeded
        object:
          spec: {active: true}
          status:
            conditions:
              - {type: QuotaReserved, status: 'True', reason: QuotaReserved}
              - {type: Admitted, status: 'True', reason: Admitted}
              - {type: Evicted, status: 'False', reason: QuotaReserved}
              - {type: Requeued, status: 'True', reason: Preempted}
              - {type: Finished, status: 'True', reason: Succeeded, message: The job succeeded}
      - name: failed
        state: Failed
        reason: Failed
        message: The job failed
        object:
          spec: {active: true}
          status:
            conditions:
              - {type: QuotaReserved, status: 'True', reason: QuotaReserved}
              - {type: Admitted, status: 'True', reason: Admitted}
              - {type: Finished, status: 'True', reason: Failed, message: The job failed}
      - name: unable to start
        state: Failed
        reason: FailedToStart
        message: The job was refused
        object:
          spec: {active: true}
          status:
            conditions:
              - {type: QuotaReserved, status: 'True', reason: QuotaReserved}
              - {type: Admitted, status: 'True', reason: Admitted}
              - {type: Finished, status: 'True', reason: FailedToStart, message: The job was refused}
      - name: out of step with its job
        state: Failed
        reason: OutOfSync
        message: The job has changed
        object:
          spec: {active: true}
          status:
            conditions:
              - {type: QuotaReserved, status: 'True', reason: QuotaReserved}
              - {type: Admitted, status: 'True', reason: Admitted}
              - {type: Finished, status: 'True', reason: OutOfSync, message: The job has changed}
      - name: without its job
        state: Failed
        reason: OwnerNotFound
        message: The job is gone
        object:
          spec: {active: true}
          status:
            conditions:
              - {type: QuotaReserved, status: 'True', reason: QuotaReserved}
              - {type: Admitted, status: 'True', reason: Admitted}
              - {type: Finished, status: 'True', reason: OwnerNotFound, message: The job is gone}

  - &queue
    group: kueue.x-k8s.io
    kind: ClusterQueue
    version: v1beta2
    shortNames: [cq]
    note: It is active, or has been stopped on purpose
    source:
      repository: kubernetes-sigs/kueue
      revision: ff69552e79
      files: [pkg/controller/core/clusterqueue_controller.go, pkg/controller/core/localqueue_controller.go]
    success: |-
      condition("Active")
      || status.conditions.#(type == "Active" && reason == "Stopped") && spec.stopPolicy in ["Hold", "HoldAndDrain"]
    ongoing: true
    pods: none
    progress: condition("Active", "False").message
    states:
      - {path: status.conditions.#.type, succeeded: [Active]}
    allKeys:
      status:
        [admittedWorkloads, conditions, fairSharing, flavorUsage, flavors, flavorsReservation, flavorsUsage,
         pendingWorkloads, pendingWorkloadsStatus, reservingWorkloads]
    stages:
      - name: without what it refers to
        state: Running
        fair: Failed
        object: {status: {conditions: [{type: Active, status: 'False'}]}}
      - name: active
        state: Succeeded
        reason: Ready
        object: {status: {conditions: [{type: Active, status: 'True', reason: Ready}]}}
      - name: stopped
        state: Succeeded
        fair: Running
        reason: Stopped
        object: {spec: {stopPolicy: Hold}, status: {conditions: [{type: Active, status: 'False', reason: Stopped}]}}

  - {<<: *queue, kind: LocalQueue, shortNames: [queue, queues, lq]}

causes:
  # `QuotaReserved` has the why only before 0.19.
  - cause: Deactivated
    outlook: stuck
    each: object
    group: kueue.x-k8s.io
    kind: Workload
    let:
      saysWhy: reason % "Deactivated*" || reason % "InactiveWorkload*"
      deactivation: |-
        [condition("Evicted"), condition("Requeued", "False"), $unreserved].#($saysWhy) ?? condition("DeactivationTarget")
    when: spec.active == false && $isLive
    message: $deactivation.message ?? "The workload is deactivated"
    since: $deactivation.lastTransitionTime

  # Before 0.19 only the message tells. It has a part for each flavor, and one that is merely full will do in time.
  - cause: Inadmissible
    outlook: stuck
    each: object
    group: kueue.x-k8s.io
    kind: Workload
    let:
      hasNoQueue: matches(message, "(Local|Cluster)Queue (\\S* )?(doesn.t exist|not found|is (inactive|stopped|terminating))")
      isInvalid: matches(message, "match ClusterQueue selector|resources validation failed|LimitRange constraints")
      fitsNoFlavor: |-
        matches(message, "> maximum capacity|unavailable in ClusterQueue|untolerated taint|match node affinity|flavor \\S+ not found")
        && !matches(message, "unused quota|[Tt]opology|[Pp]reempt")
    when: |-
      $isLive
      && [$unreserved].#(reason in ["Misconfigured", "Suspended", "ExceedsMaxQuota", "NoMatchingFlavor", "Inadmissible"]
        || reason in ["Pending", "PendingEvaluation"] && ($hasNoQueue || $isInvalid || $fitsNoFlavor))

  # A plain Pod stays behind its gate, with no Workload.
  - cause: Inadmissible
    outlook: stuck
    each: pod
    group: ''
    kind: Pod
    when: |-
      [events.#(reason in ["WorkloadPriorityClassNotFound", "CreatedWorkload"])].#(reason != "CreatedWorkload")
      && spec.schedulingGates.#(name == "kueue.x-k8s.io/admission")

  # An evicted Workload stays admitted until its job's Pods are gone.
  - cause: Queued
    outlook: waiting
    each: object
    group: kueue.x-k8s.io
    kind: Workload
    when: $isLive && (!condition("Admitted") || condition("Evicted") || spec.active == false)
    message: |-
      $unreserved.message ?? condition("Evicted").message
      ?? status.admissionChecks.#(state != "Ready" && message != "").message
      ?? condition("Admitted", "False").message ?? status.admissionChecks.#(state != "Ready").name
    since: ($unreserved ?? condition("Evicted")).lastTransitionTime ?? metadata.creationTimestamp

  # The condition is true until the Workload has quota again.
  - &evicted
    cause: Preempted
    outlook: ended
    each: object
    group: kueue.x-k8s.io
    kind: Workload
    when: $isLive && [condition("Evicted")].#(reason == "Preempted")

  - <<: *evicted
    cause: Evicted
    when: $isLive && [condition("Evicted")].#(!matches(reason, "^(Deactivated|InactiveWorkload|WorkloadSliceReplaced)"))

  # The scheduler warns each time that it passes a Workload over. The conditions say whether that still holds.
  - &off {cause: LastingWarning, outlook: stuck, fallback: true, each: object, group: kueue.x-k8s.io, kind: Workload, when: 'false'}
  - {<<: *off, cause: NoProgress, outlook: waiting}
