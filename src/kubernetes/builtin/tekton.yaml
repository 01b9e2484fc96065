# Tekton Pipelines.
version: 1
let:
  unfinished: condition("Succeeded", "Unknown")
  # A PipelineRun that waits for its claim is `Pending`. The message of a failed step is the step's own.
  refusal: |-
    status.conditions.#(type == "Succeeded"
      && (reason in ["ExceededResourceQuota", "PodAdmissionFailed", "PodCreationFailed", "CouldntCreateWorkspacePVC",
          "ReasonCouldntCreateOrUpdateAffinityAssistantStatefulSet"]
        || message % "Waiting for PVC creation*"))
rules:
  - &run
    group: tekton.dev
    kind: TaskRun
    anyGeneration: true
    version: v1
    note: Failure is the condition `Succeeded` with status `"False"`
    source:
      repository: tektoncd/pipeline
      revision: '3ee1745ae5'
      files: [pkg/apis/pipeline/v1/taskrun_types.go, pkg/reconciler/taskrun/taskrun.go, docs/taskruns.md]
    success: condition("Succeeded")
    failure: condition("Succeeded", "False")
    pods: {label: tekton.dev/taskRun, named: status.podName}
    # No Pod leads to one whose Pod is refused.
    evidenceFor: apiVersion % "tekton.dev/*" && kind == "PipelineRun"
    states:
      - {path: status.conditions.#.type, others: [Succeeded]}
      - {path: status.conditions.#.status, complete: true, succeeded: ['True'], failed: ['False'], others: [Unknown]}
    allKeys:
      status:
        [annotations, artifacts, cloudEvents, completionTime, conditions, observedGeneration, podName, provenance,
         resourcesResult, results, retriesStatus, sidecars, spanContext, startTime, steps, taskResults, taskSpec]
    stages:
      - name: started
        state: Running
        object:
          status: {startTime: '2026-01-01T10:00:00Z', conditions: [{type: Succeeded, status: Unknown, reason: Started}]}
      - name: pending
        state: Running
        object:
          status: {startTime: '2026-01-01T10:00:00Z', conditions: [{type: Succeeded, status: Unknown, reason: Pending}]}
      - name: running
        state: Running
        object:
          status: {startTime: '2026-01-01T10:00:00Z', conditions: [{type: Succeeded, status: Unknown, reason: Running}]}
      - name: retrying
        state: Running
        object:
          spec: {retries: 1}
          status:
            retriesStatus: [{conditions: [{type: Succeeded, status: 'False'}]}]
            conditions: [{type: Succeeded, status: Unknown, reason: ToBeRetried}]
      - name: succeeded
        state: Succeeded
        reason: Succeeded
        message: Every step is done
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'True', reason: Succeeded, message: Every step is done}]
      - name: succeeded after a retry
        state: Succeeded
        reason: Succeeded
        message: Every step is done
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            retriesStatus: [{conditions: [{type: Succeeded, status: 'False'}]}]
            conditions: [{type: Succeeded, status: 'True', reason: Succeeded, message: Every step is done}]
      - name: failed
        state: Failed
        reason: Failed
        message: It did not succeed
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'False', reason: Failed, message: It did not succeed}]
      - name: failed in a step
        state: Failed
        reason: StepFailed
        message: A step exited with 1
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'False', reason: StepFailed, message: A step exited with 1}]
      - name: out of memory
        state: Failed
        reason: StepOOM
        message: A step was killed
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'False', reason: StepOOM, message: A step was killed}]
      - name: evicted
        state: Failed
        reason: PodEvicted
        message: The Pod was evicted
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'False', reason: PodEvicted, message: The Pod was evicted}]
      - name: unable to pull its image
        state: Failed
        reason: TaskRunImagePullFailed
        message: No such image
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'False', reason: TaskRunImagePullFailed, message: No such image}]
      - name: invalid
        state: Failed
        reason: TaskRunValidationFailed
        message: The spec is wrong
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions:
              - {type: Succeeded, status: 'False', reason: TaskRunValidationFailed, message: The spec is wrong}
      - name: past its deadline
        state: Failed
        reason: TaskRunTimeout
        message: It ran for too long
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'False', reason: TaskRunTimeout, message: It ran for too long}]
      - name: cancelled
        state: Failed
        reason: TaskRunCancelled
        message: It was told to stop
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'False', reason: TaskRunCancelled, message: It was told to stop}]

  - <<: *run
    kind: PipelineRun
    anyGeneration: true
    source:
      repository: tektoncd/pipeline
      revision: '3ee1745ae5'
      files: [pkg/apis/pipeline/v1/pipelinerun_types.go, docs/pipelineruns.md]
    pods: {label: tekton.dev/pipelineRun}
    evidenceFor: null
    allKeys:
      status:
        [annotations, childReferences, completionTime, conditions, finallyStartTime, observedGeneration,
         pipelineResults, pipelineSpec, provenance, results, runs, skippedTasks, spanContext, startTime, taskRuns]
    stages:
      - name: suspended
        state: Running
        object:
          spec: {status: PipelineRunPending}
          status: {conditions: [{type: Succeeded, status: Unknown, reason: PipelineRunPending}]}
      - name: started
        state: Running
        object:
          status: {startTime: '2026-01-01T10:00:00Z', conditions: [{type: Succeeded, status: Unknown, reason: Started}]}
      - name: running
        state: Running
        object:
          status: {startTime: '2026-01-01T10:00:00Z', conditions: [{type: Succeeded, status: Unknown, reason: Running}]}
      - name: stopping after a task failed
        state: Running
        fair: Failed
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            conditions: [{type: Succeeded, status: Unknown, reason: PipelineRunStopping}]
      - name: running its final tasks after being cancelled
        state: Running
        fair: Failed
        object:
          spec: {status: CancelledRunFinally}
          status:
            startTime: '2026-01-01T10:00:00Z'
            conditions: [{type: Succeeded, status: Unknown, reason: CancelledRunningFinally}]
      - name: succeeded
        state: Succeeded
        reason: Succeeded
        message: Every task is done
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'True', reason: Succeeded, message: Every task is done}]
      - name: succeeded with skipped tasks
        state: Succeeded
        reason: Completed
        message: A task was skipped
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'True', reason: Completed, message: A task was skipped}]
      - name: failed
        state: Failed
        reason: Failed
        message: A task failed
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'False', reason: Failed, message: A task failed}]
      - name: without its Pipeline
        state: Failed
        reason: CouldntGetPipeline
        message: No such Pipeline
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'False', reason: CouldntGetPipeline, message: No such Pipeline}]
      - name: invalid
        state: Failed
        reason: PipelineValidationFailed
        message: The spec is wrong
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions:
              - {type: Succeeded, status: 'False', reason: PipelineValidationFailed, message: The spec is wrong}
      - name: past its deadline
        state: Failed
        reason: PipelineRunTimeout
        message: It ran for too long
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'False', reason: PipelineRunTimeout, message: It ran for too long}]
      - name: cancelled
        state: Failed
        reason: Cancelled
        message: It was told to stop
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'False', reason: Cancelled, message: It was told to stop}]

  - <<: *run
    kind: CustomRun
    anyGeneration: true
    version: v1beta1
    note: As a TaskRun. Each custom task has a controller of its own, which must not report failure while it may retry
    source:
      repository: tektoncd/pipeline
      revision: '3ee1745ae5'
      files:
        - pkg/apis/pipeline/v1beta1/customrun_types.go
        - pkg/apis/run/v1beta1/customrunstatus_types.go
        - docs/customruns.md
      secondHand: true
    allKeys:
      status:
        [annotations, completionTime, conditions, extraFields, observedGeneration, results, retriesStatus, startTime]
    stages:
      - name: started
        state: Running
        object:
          status: {startTime: '2026-01-01T10:00:00Z', conditions: [{type: Succeeded, status: Unknown, reason: Started}]}
      - name: running
        state: Running
        object:
          status: {startTime: '2026-01-01T10:00:00Z', conditions: [{type: Succeeded, status: Unknown, reason: Running}]}
      - name: retrying
        state: Running
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            retriesStatus: [{conditions: [{type: Succeeded, status: 'False'}]}]
            conditions: [{type: Succeeded, status: Unknown, reason: Running}]
      - name: being cancelled
        state: Running
        fair: Failed
        object:
          spec: {status: RunCancelled}
          status: {startTime: '2026-01-01T10:00:00Z', conditions: [{type: Succeeded, status: Unknown, reason: Running}]}
      - name: succeeded
        state: Succeeded
        reason: Succeeded
        message: It is done
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'True', reason: Succeeded, message: It is done}]
      - name: succeeded after a retry
        state: Succeeded
        reason: Succeeded
        message: It is done
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            retriesStatus: [{conditions: [{type: Succeeded, status: 'False'}]}]
            conditions: [{type: Succeeded, status: 'True', reason: Succeeded, message: It is done}]
      - name: failed
        state: Failed
        reason: Failed
        message: It did not succeed
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'False', reason: Failed, message: It did not succeed}]
      - name: past its deadline
        state: Failed
        reason: CustomRunTimedOut
        message: It ran for too long
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'False', reason: CustomRunTimedOut, message: It ran for too long}]
      - name: cancelled
        state: Failed
        reason: CustomRunCancelled
        message: It was told to stop
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            conditions: [{type: Succeeded, status: 'False', reason: CustomRunCancelled, message: It was told to stop}]
    pods: {}
    evidenceFor: null

causes:
  - &refused
    cause: QuotaExceeded
    outlook: stuck
    each: object
    group: tekton.dev
    kind: [TaskRun, PipelineRun]
    when: '[$refusal].#(reason == "ExceededResourceQuota" || contains(message, "exceeded quota"))'

  - <<: *refused
    cause: PodRejected
    when: '[$refusal].#(reason % "Pod*")'

  # A conflict over a quota's count clears at the next try.
  - <<: *refused
    cause: Rejected
    when: '[$refusal].#(status == "False" || !contains(message, "Operation cannot be fulfilled"))'

  # With no Pod at hand, a TaskRun repeats what its Pod says.
  - &pending
    cause: Unschedulable
    outlook: stuck
    fallback: true
    each: object
    group: tekton.dev
    kind: TaskRun
    when: |-
      pods.all == 0 && [$unfinished].#(reason == "ExceededNodeResources"
        || contains(message, "\"PodScheduled\":\"False\"") && contains(message, "nodes are available"))

  - <<: *pending
    cause: ImagePull
    when: pods.all == 0 && [$unfinished].#(reason == "PullImageFailed")

  - cause: Suspended
    outlook: waiting
    each: object
    group: tekton.dev
    kind: [TaskRun, PipelineRun]
    when: spec.status in ["PipelineRunPending", "TaskRunPending"]
    message: $unfinished.message
    since: metadata.creationTimestamp

  # Unlike the general one, it speaks for a PipelineRun's TaskRun too.
  - cause: NoProgress
    outlook: waiting
    fallback: true
    each: object
    group: tekton.dev
    kind: TaskRun
    let:
      since: $unfinished.lastTransitionTime ?? metadata.creationTimestamp
    when: |-
      pods.all == 0 && ($unfinished.reason != "Running" || len(status) == 0 && exists(metadata.generation))
      && age($since) > 300
    message: '$unfinished.message ?? $unfinished.reason ?? "it has no status yet: see whether its controller runs"'
    since: $since
