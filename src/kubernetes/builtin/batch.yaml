# The Job of Kubernetes itself.
version: 1
rules:
  - group: batch
    kind: Job
    anyGeneration: true
    version: v1
    note: '`FailureTarget` and `SuccessCriteriaMet` are still Running, and the Pod counters decide nothing'
    source:
      repository: kubernetes/kubernetes
      revision: v1.34.3
      files: [pkg/controller/job/job_controller.go]
    success: condition("Complete")
    failure: condition("Failed")
    # Its own selector is sure, where a label may be absent: a Job can choose its labels. And as it owns its
    # Pods directly, one that has its name in a label but another owner was left by an earlier namesake.
    pods: {selector: spec.selector.matchLabels, direct: true}
    children:
      index: metadata.annotations."batch.kubernetes.io/job-completion-index"
      completedIndexes: status.completedIndexes
      # Either way, it doesn't end while a Pod is terminating.
      replacesDeleted: |-
        !(spec.podReplacementPolicy == "Failed") && !exists(spec.podFailurePolicy)
        && !condition("FailureTarget") && !condition("SuccessCriteriaMet")
    attempts:
      retried: '!(spec.backoffLimit == 0)'
      ignoresDisruptions: |-
        any(spec.podFailurePolicy.rules, action == "Ignore" && any(onPodConditions, type == "DisruptionTarget"))
      # It has this from when it starts to stop its Pods, and fails once they are gone.
      failing: status.conditions.#(type == "FailureTarget")
    states:
      - path: status.conditions.#.type
        complete: true
        succeeded: [Complete]
        failed: [Failed]
        others: [Suspended, FailureTarget, SuccessCriteriaMet]
      - path: status.conditions.#.reason
        others:
          [BackoffLimitExceeded, DeadlineExceeded, PodFailurePolicy, FailedIndexes, MaxFailedIndexesExceeded,
           CompletionsReached, SuccessPolicy, JobSuspended, JobResumed]
    fields:
      status.active: number
      status.succeeded: number
      status.failed: number
      status.ready: number
      status.terminating: number
      status.completedIndexes: string
      status.failedIndexes: string
      spec.completions: number
      spec.parallelism: number
      spec.backoffLimit: number
      spec.suspend: boolean
    allKeys:
      status:
        [active, completedIndexes, completionTime, conditions, failed, failedIndexes, ready, startTime, succeeded,
         terminating, uncountedTerminatedPods]
    omittedWhenZero: [status.active, status.succeeded, status.failed]
    katibDefaults: {success: Complete, failure: Failed}
    stages:
      - name: just created
        state: Running
        object: {spec: &spec {completions: 2, parallelism: 2, backoffLimit: 2, suspend: false}}
      - name: pending
        state: Running
        object: {spec: *spec, status: {startTime: '2026-01-01T10:00:00Z', active: 2, ready: 0, terminating: 0}}
      - name: running
        state: Running
        object: {spec: *spec, status: {startTime: '2026-01-01T10:00:00Z', active: 2, ready: 2, terminating: 0}}
      - name: partly done
        state: Running
        object:
          spec: *spec
          status: {startTime: '2026-01-01T10:00:00Z', active: 1, ready: 1, terminating: 0, succeeded: 1}
      - name: retrying
        state: Running
        object:
          spec: *spec
          status: {startTime: '2026-01-01T10:00:00Z', active: 2, ready: 2, terminating: 0, failed: 1}
      - name: waiting to retry
        state: Running
        object: {spec: *spec, status: {startTime: '2026-01-01T10:00:00Z', ready: 0, terminating: 0, failed: 1}}
      # It fails only when `failed` exceeds `backoffLimit`.
      - name: on its last retry
        state: Running
        object:
          spec: *spec
          status: {startTime: '2026-01-01T10:00:00Z', active: 2, ready: 2, terminating: 0, failed: 2}
      - name: running after an index failed
        state: Running
        fair: Failed
        object:
          spec: {completions: 2, parallelism: 2, completionMode: Indexed, backoffLimitPerIndex: 0}
          status:
            startTime: '2026-01-01T10:00:00Z'
            active: 1
            ready: 1
            terminating: 0
            failed: 1
            failedIndexes: '0'
      - name: suspended
        state: Running
        object:
          spec: {completions: 2, parallelism: 2, backoffLimit: 2, suspend: true}
          status: {ready: 0, terminating: 0, conditions: [{type: Suspended, status: 'True', reason: JobSuspended}]}
      - name: resumed
        state: Running
        object:
          spec: *spec
          status:
            startTime: '2026-01-01T10:00:00Z'
            active: 2
            ready: 2
            terminating: 0
            conditions: [{type: Suspended, status: 'False', reason: JobResumed}]
      - name: about to succeed
        state: Running
        fair: Succeeded
        object:
          spec: {completions: 2, parallelism: 2, completionMode: Indexed, successPolicy: {rules: [{succeededCount: 1}]}}
          status:
            startTime: '2026-01-01T10:00:00Z'
            ready: 0
            terminating: 1
            succeeded: 1
            completedIndexes: '0'
            conditions: [{type: SuccessCriteriaMet, status: 'True', reason: SuccessPolicy}]
      - name: about to fail
        state: Running
        fair: Failed
        object:
          spec: *spec
          status:
            startTime: '2026-01-01T10:00:00Z'
            ready: 0
            terminating: 1
            failed: 4
            conditions: [{type: FailureTarget, status: 'True', reason: BackoffLimitExceeded}]
      - name: succeeded
        state: Succeeded
        reason: CompletionsReached
        message: Enough Pods succeeded
        object:
          spec: *spec
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            ready: 0
            terminating: 0
            succeeded: 2
            conditions:
              - {type: SuccessCriteriaMet, status: 'True', reason: CompletionsReached}
              - {type: Complete, status: 'True', reason: CompletionsReached, message: Enough Pods succeeded}
      - name: succeeded after a retry
        state: Succeeded
        reason: CompletionsReached
        message: Enough Pods succeeded
        object:
          spec: *spec
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            ready: 0
            terminating: 0
            succeeded: 2
            failed: 1
            conditions:
              - {type: SuccessCriteriaMet, status: 'True', reason: CompletionsReached}
              - {type: Complete, status: 'True', reason: CompletionsReached, message: Enough Pods succeeded}
      - name: succeeded after being resumed
        state: Succeeded
        reason: CompletionsReached
        message: Enough Pods succeeded
        object:
          spec: *spec
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            ready: 0
            terminating: 0
            succeeded: 2
            conditions:
              - {type: Suspended, status: 'False', reason: JobResumed}
              - {type: SuccessCriteriaMet, status: 'True', reason: CompletionsReached}
              - {type: Complete, status: 'True', reason: CompletionsReached, message: Enough Pods succeeded}
      - name: succeeded by its success policy
        state: Succeeded
        reason: SuccessPolicy
        message: The first rule was met
        object:
          spec: {completions: 2, parallelism: 2, completionMode: Indexed, successPolicy: {rules: [{succeededCount: 1}]}}
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            ready: 0
            terminating: 0
            succeeded: 1
            completedIndexes: '0'
            conditions:
              - {type: SuccessCriteriaMet, status: 'True', reason: SuccessPolicy}
              - {type: Complete, status: 'True', reason: SuccessPolicy, message: The first rule was met}
      # A failed Job never gets a `completionTime`.
      - name: out of retries
        state: Failed
        reason: BackoffLimitExceeded
        message: Too many Pods failed
        object:
          spec: *spec
          status:
            startTime: '2026-01-01T10:00:00Z'
            ready: 0
            terminating: 0
            succeeded: 1
            failed: 3
            conditions:
              - {type: FailureTarget, status: 'True', reason: BackoffLimitExceeded}
              - {type: Failed, status: 'True', reason: BackoffLimitExceeded, message: Too many Pods failed}
      # Here no Pod could be created, so none has failed.
      - name: past its deadline
        state: Failed
        reason: DeadlineExceeded
        message: It ran for too long
        object:
          spec: {completions: 2, parallelism: 2, backoffLimit: 2, activeDeadlineSeconds: 300}
          status:
            startTime: '2026-01-01T10:00:00Z'
            ready: 0
            terminating: 0
            conditions:
              - {type: FailureTarget, status: 'True', reason: DeadlineExceeded}
              - {type: Failed, status: 'True', reason: DeadlineExceeded, message: It ran for too long}
      - name: failed by its Pod failure policy
        state: Failed
        reason: PodFailurePolicy
        message: Exit code 42 is fatal
        object:
          spec: *spec
          status:
            startTime: '2026-01-01T10:00:00Z'
            ready: 0
            terminating: 0
            failed: 2
            conditions:
              - {type: FailureTarget, status: 'True', reason: PodFailurePolicy}
              - {type: Failed, status: 'True', reason: PodFailurePolicy, message: Exit code 42 is fatal}
      - name: ended with a failed index
        state: Failed
        reason: FailedIndexes
        message: An index failed
        object:
          spec: {completions: 2, parallelism: 2, completionMode: Indexed, backoffLimitPerIndex: 0}
          status:
            startTime: '2026-01-01T10:00:00Z'
            ready: 0
            terminating: 0
            succeeded: 1
            failed: 1
            completedIndexes: '1'
            failedIndexes: '0'
            conditions:
              - {type: FailureTarget, status: 'True', reason: FailedIndexes}
              - {type: Failed, status: 'True', reason: FailedIndexes, message: An index failed}
      - name: stopped at too many failed indexes
        state: Failed
        reason: MaxFailedIndexesExceeded
        message: Too many indexes failed
        object:
          spec: {completions: 2, parallelism: 2, completionMode: Indexed, backoffLimitPerIndex: 0, maxFailedIndexes: 0}
          status:
            startTime: '2026-01-01T10:00:00Z'
            ready: 0
            terminating: 0
            failed: 2
            failedIndexes: '0'
            conditions:
              - {type: FailureTarget, status: 'True', reason: MaxFailedIndexesExceeded}
              - {type: Failed, status: 'True', reason: MaxFailedIndexesExceeded, message: Too many indexes failed}
