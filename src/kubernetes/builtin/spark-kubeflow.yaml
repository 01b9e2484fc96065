# Kubeflow's Spark operator.
version: 1
let:
  error: status.applicationState.errorMessage
  isUnsubmitted: |-
    status.applicationState.state == "SUBMISSION_FAILED"
    || status.applicationState.state in ["FAILING", "FAILED", "PENDING_RERUN"] && starts_with($error, "failed to ")
rules:
  - group: sparkoperator.k8s.io
    kind: SparkApplication
    anyGeneration: true
    version: v1beta2
    note: '`SUBMISSION_FAILED` is Running, as the operator may resubmit'
    source:
      repository: kubeflow/spark-operator
      revision: '38082f3318'
      files: [internal/controller/sparkapplication/controller.go, api/v1beta2/sparkapplication_types.go]
    success: status.applicationState.state == "COMPLETED"
    failure: status.applicationState.state == "FAILED"
    message: status.applicationState.errorMessage
    pods: {label: sparkoperator.k8s.io/app-name, named: status.driverInfo.podName}
    # Some changes of state are Warnings too.
    staleEvents:
      - reasons:
          [SparkApplicationSubmissionFailed, SparkApplicationPendingRerun, SparkApplicationSuspending,
           SparkApplicationSuspended, SparkApplicationResuming, SparkDriverFailed, SparkDriverNotFound, SparkDriverUnknown]
        after: [SparkApplicationSubmitted, SparkDriverRunning]
      - {reasons: [WorkloadPriorityClassNotFound, JobNestingTooDeep], after: [CreatedWorkload, UpdatedWorkload, Started]}
    states:
      - path: status.applicationState.state
        succeeded: [COMPLETED]
        failed: [FAILED]
        others:
          [SUBMITTED, RUNNING, SUBMISSION_FAILED, PENDING_RERUN, INVALIDATING, SUCCEEDING, FAILING, SUSPENDING,
           SUSPENDED, RESUMING, UNKNOWN]
    allKeys:
      status:
        [applicationState, driverInfo, executionAttempts, executorState, lastSubmissionAttemptTime, sparkApplicationId,
         submissionAttempts, submissionID, terminationTime]
      status.applicationState: [errorMessage, state]
    stages:
      - name: waiting to be submitted again
        state: Running
        fair: Failed
        object:
          status:
            applicationState: {state: SUBMISSION_FAILED, errorMessage: spark-submit failed}
            submissionAttempts: 1
            terminationTime: null
      - name: pending
        state: Running
        object:
          status:
            applicationState: {state: SUBMITTED}
            submissionAttempts: 1
            executionAttempts: 1
            terminationTime: null
      - name: running
        state: Running
        object:
          status:
            applicationState: {state: RUNNING}
            submissionAttempts: 1
            executionAttempts: 1
            terminationTime: null
      - name: out of touch with its driver
        state: Running
        fair: Failed
        object:
          status:
            applicationState: {state: UNKNOWN}
            submissionAttempts: 1
            executionAttempts: 1
            terminationTime: null
      - name: being updated
        state: Running
        object:
          status:
            applicationState: {state: INVALIDATING}
            submissionAttempts: 1
            executionAttempts: 1
            terminationTime: null
      - name: retrying
        state: Running
        object:
          status:
            applicationState: {state: PENDING_RERUN, errorMessage: The driver failed}
            submissionAttempts: 1
            executionAttempts: 1
            terminationTime: '2026-01-01T10:05:00Z'
      # The attempts count the first too.
      - name: on its last retry
        state: Running
        object:
          spec: {restartPolicy: {type: OnFailure, onFailureRetries: 2, onSubmissionFailureRetries: 2}}
          status:
            applicationState: {state: RUNNING}
            submissionAttempts: 3
            executionAttempts: 3
            terminationTime: null
      - name: suspending
        state: Running
        object:
          spec: {suspend: true}
          status:
            applicationState: {state: SUSPENDING}
            submissionAttempts: 1
            executionAttempts: 1
            terminationTime: null
      - name: suspended
        state: Running
        object: {spec: {suspend: true}, status: {applicationState: {state: SUSPENDED}, terminationTime: null}}
      - {name: resumed, state: Running, object: {status: {applicationState: {state: RESUMING}, terminationTime: null}}}
      # From these two, its restart policy may still run it again.
      - name: after its driver succeeded
        state: Running
        fair: Succeeded
        object:
          status:
            applicationState: {state: SUCCEEDING}
            submissionAttempts: 1
            executionAttempts: 1
            terminationTime: '2026-01-01T10:05:00Z'
      - name: after its driver failed
        state: Running
        fair: Failed
        object:
          status:
            applicationState: {state: FAILING, errorMessage: The driver failed}
            submissionAttempts: 1
            executionAttempts: 1
            terminationTime: '2026-01-01T10:05:00Z'
      - name: succeeded
        state: Succeeded
        object:
          status:
            applicationState: {state: COMPLETED}
            submissionAttempts: 1
            executionAttempts: 1
            terminationTime: '2026-01-01T10:05:00Z'
      - name: failed
        state: Failed
        message: The driver failed
        object:
          status:
            applicationState: {state: FAILED, errorMessage: The driver failed}
            submissionAttempts: 1
            executionAttempts: 1
            terminationTime: '2026-01-01T10:05:00Z'
      - name: never submitted
        state: Failed
        message: spark-submit failed
        object:
          status:
            applicationState: {state: FAILED, errorMessage: spark-submit failed}
            submissionAttempts: 1
            terminationTime: '2026-01-01T10:05:00Z'

causes:
  # spark-submit creates the driver, and the error is all that it printed: a log, then a stack trace.
  - &unsubmitted
    cause: QuotaExceeded
    outlook: stuck
    each: object
    group: sparkoperator.k8s.io
    kind: SparkApplication
    when: $isUnsubmitted && contains($error, "exceeded quota")
    message: |-
      split(split($error, "\n").#(matches(@, "is forbidden|exceeded quota|webhook"))
        ?? split($error, "\n").#(matches(@, "Exception in thread|^Error: ")) ?? $error, " Received status: ").0
      ?? events.#(reason == "SparkApplicationSubmissionFailed").message
    since: events.#(reason == "SparkApplicationSubmissionFailed").since ?? status.lastSubmissionAttemptTime

  - <<: *unsubmitted
    cause: PodRejected
    when: $isUnsubmitted && matches($error, 'is forbidden|admission webhook|failed calling webhook')

  - <<: *unsubmitted
    cause: SubmissionFailed
    when: $isUnsubmitted

  # What is known of a driver that is gone.
  - &exited
    cause: OutOfMemory
    outlook: ended
    fallback: true
    each: object
    group: sparkoperator.k8s.io
    kind: SparkApplication
    when: matches($error, '^driver container failed with ExitCode. \d+, Reason. OOMKilled')
    message: $error
    since: status.terminationTime
    exitCode: 'number(split(split($error, "ExitCode: ").1, ",").0)'

  - <<: *exited
    cause: ContainerFailed
    when: matches($error, '^driver container failed with ExitCode. \d+,')

  - cause: PodDeleted
    outlook: ended
    fallback: true
    each: object
    group: sparkoperator.k8s.io
    kind: SparkApplication
    when: lower($error) == "driver pod not found"
    message: $error
    since: status.terminationTime
