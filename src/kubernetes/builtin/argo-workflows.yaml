# Argo Workflows.
version: 1
let:
  steps: $.status.nodes.@values
  isFailedPod: type == "Pod" && phase in ["Failed", "Error"]
  finished: if(finishedAt % "2*Z", time(finishedAt), 0)
  pastAttempts: $steps.#(type == "Retry" && phase == "Succeeded" && len(children) > 1)#.children|@flatten

  # The failure that says the most: the one that the Workflow names, one that was not retried, the last attempt of a
  # retry that gave up, or else the latest. An attempt has its number in its name, as has all that it runs.
  lastFailedRetry: max_by($.status.nodes, if(type == "Retry" && phase in ["Failed", "Error"], $finished, null))
  weight: |-
    if(contains($.status.message, format("'{}'", id)), 3,
      if(!matches(name, "\\(\\d+\\)"), 2, if(id in $lastFailedRetry.children, 1, 0)))
  failure: max_by($.status.nodes, if($isFailedPod, $weight * 1e10 + $finished, null))
  isFailurePast: |-
    any(status.nodes, type == "Retry" && phase == "Succeeded"
      && ($failure.id in @.children || starts_with($failure.name, format("{}(", name))))
  hasExitCode: matches(message, "^[^(]*\\(exit code \\d+\\)|^failed with exit code \\d+$")

  # A step that waits to create its Pod, or that could not and so ended the Workflow.
  isWithoutPod: |-
    phase == "Pending" && !matches(message, "^(Unschedulable|\\w+(BackOff|Pull|Error)):")
    || phase == "Error" && type == "Pod" && $.status.phase in ["Failed", "Error"]
  isRefusal: matches(message, "is forbidden|\" is invalid|admission webhook|failed calling webhook") && !$hasExitCode
  claimError: '[status.{phase, message, startedAt}].#(phase != "Running" && matches(message, "^(Waiting for a PVC|pvc create error)"))'
rules:
  - group: argoproj.io
    kind: Workflow
    anyGeneration: true
    version: v1alpha1
    shortNames: [wf]
    note: '`Error` is Failed. A suspended Workflow is Running'
    source:
      repository: argoproj/argo-workflows
      revision: f016ad89eb
      files: [workflow/controller/operator.go, pkg/apis/workflow/v1alpha1/workflow_phase.go]
    success: status.phase == "Succeeded"
    failure: status.phase in ["Failed", "Error"]
    pods: {label: workflows.argoproj.io/workflow}
    children:
      # Its message names a Pod by the id of its node.
      alias: metadata.annotations."workflows.argoproj.io/node-id"
      # A hook is among the children of a retry too, but is no attempt.
      id: |-
        if(matches(metadata.annotations."workflows.argoproj.io/node-name", '\.(onExit|hooks\.[^.]+)$'), null,
          metadata.annotations."workflows.argoproj.io/node-id")
      # A step may succeed although its Pod fails, as Argo kills its sidecars.
      succeeded: |-
        [$steps.#(phase == "Succeeded")#.id, $pastAttempts,
          $steps.#($isFailedPod && matches(name, "\\(\\d+\\).") && boundaryID in $pastAttempts)#.id].@flatten
    states:
      - path: status.phase
        complete: true
        succeeded: [Succeeded]
        failed: [Failed, Error]
        others: [Pending, Running]
      - path: status.conditions.#.type
        others: [Completed, PodRunning, SpecWarning, SpecError, MetricsError, ArtifactGCError]
    fields:
      status.nodes.*.phase: string
      status.finishedAt: string
      spec.templates.#.resource.successCondition: string
    allKeys:
      status:
        [artifactGCStatus, artifactRepositoryRef, compressedNodes, conditions, estimatedDuration, finishedAt, message,
         nodes, offloadNodeStatusVersion, outputs, persistentVolumeClaims, phase, progress, resourcesDuration,
         startedAt, storedTemplates, storedWorkflowTemplateSpec, synchronization, taskResultsCompletionStatus]
      status.nodes.*:
        [boundaryID, children, daemoned, displayName, estimatedDuration, failedPodRestarts, finishedAt, hostNodeName,
         id, inputs, memoizationStatus, message, name, nodeFlag, outboundNodes, outputs, phase, podIP, progress,
         resourcesDuration, restartingPodUID, startedAt, synchronizationStatus, taskResultSynced, templateName,
         templateRef, templateScope, type]
    stages:
      - {name: queued, state: Running, object: {status: {phase: Pending, startedAt: null, finishedAt: null}}}
      - name: pending
        state: Running
        object:
          status:
            phase: Running
            startedAt: '2026-01-01T10:00:00Z'
            finishedAt: null
            nodes:
              example: {phase: Running}
              example-1: {type: Pod, phase: Pending}
              example-2: {type: Pod, phase: Pending}
            conditions: [{type: PodRunning, status: 'False'}]
      - name: running
        state: Running
        object:
          status:
            phase: Running
            startedAt: '2026-01-01T10:00:00Z'
            finishedAt: null
            nodes:
              example: {phase: Running}
              example-1: {type: Pod, phase: Running}
              example-2: {type: Pod, phase: Running}
            conditions: [{type: PodRunning, status: 'True'}]
      - name: partly done
        state: Running
        object:
          status:
            phase: Running
            startedAt: '2026-01-01T10:00:00Z'
            finishedAt: null
            nodes:
              example: {phase: Running}
              example-1: {type: Pod, phase: Succeeded}
              example-2: {type: Pod, phase: Running}
            conditions: [{type: PodRunning, status: 'True'}]
      - name: retrying
        state: Running
        object:
          status:
            phase: Running
            startedAt: '2026-01-01T10:00:00Z'
            finishedAt: null
            nodes:
              example: {phase: Running}
              example-1: {type: Pod, phase: Failed}
              example-2: {type: Pod, phase: Running}
            conditions: [{type: PodRunning, status: 'True'}]
      - name: suspended
        state: Running
        object:
          spec: {suspend: true}
          status:
            phase: Running
            startedAt: '2026-01-01T10:00:00Z'
            finishedAt: null
            nodes:
              example: {phase: Running}
              example-1: {type: Pod, phase: Succeeded}
              example-2: {type: Pod, phase: Succeeded}
            conditions: [{type: PodRunning, status: 'False'}]
      - name: succeeded
        state: Succeeded
        object:
          status:
            phase: Succeeded
            startedAt: '2026-01-01T10:00:00Z'
            finishedAt: '2026-01-01T10:05:00Z'
            nodes:
              example: {phase: Succeeded}
              example-1: {type: Pod, phase: Succeeded}
              example-2: {type: Pod, phase: Succeeded}
            conditions: [{type: PodRunning, status: 'False'}, {type: Completed, status: 'True'}]
      - name: succeeded after a retry
        state: Succeeded
        object:
          status:
            phase: Succeeded
            startedAt: '2026-01-01T10:00:00Z'
            finishedAt: '2026-01-01T10:05:00Z'
            nodes:
              example: {phase: Succeeded}
              example-1: {type: Pod, phase: Failed}
              example-2: {type: Pod, phase: Succeeded}
            conditions: [{type: PodRunning, status: 'False'}, {type: Completed, status: 'True'}]
      - name: failed
        state: Failed
        message: A step failed
        object:
          status:
            phase: Failed
            message: A step failed
            startedAt: '2026-01-01T10:00:00Z'
            finishedAt: '2026-01-01T10:05:00Z'
            nodes:
              example: {phase: Failed}
              example-1: {type: Pod, phase: Succeeded}
              example-2: {type: Pod, phase: Failed}
            conditions: [{type: PodRunning, status: 'False'}, {type: Completed, status: 'True'}]
      - name: stopped
        state: Failed
        message: It was told to stop
        object:
          spec: {shutdown: Stop}
          status:
            phase: Failed
            message: It was told to stop
            startedAt: '2026-01-01T10:00:00Z'
            finishedAt: '2026-01-01T10:05:00Z'
            nodes:
              example: {phase: Failed}
              example-1: {type: Pod, phase: Failed}
              example-2: {type: Pod, phase: Failed}
            conditions: [{type: PodRunning, status: 'False'}, {type: Completed, status: 'True'}]
      - name: invalid
        state: Failed
        message: The spec is wrong
        object:
          status:
            phase: Failed
            message: The spec is wrong
            startedAt: '2026-01-01T10:00:00Z'
            finishedAt: '2026-01-01T10:05:00Z'
            conditions: [{type: Completed, status: 'True'}]
      - name: ended by an error
        state: Failed
        message: A Pod was deleted
        object:
          status:
            phase: Error
            message: A Pod was deleted
            startedAt: '2026-01-01T10:00:00Z'
            finishedAt: '2026-01-01T10:05:00Z'
            nodes:
              example: {phase: Error}
              example-1: {type: Pod, phase: Succeeded}
              example-2: {type: Pod, phase: Error}
            conditions: [{type: PodRunning, status: 'False'}, {type: Completed, status: 'True'}]

causes:
  - &refused
    cause: QuotaExceeded
    outlook: stuck
    each: object
    group: argoproj.io
    kind: Workflow
    let:
      isOverQuota: contains(message, "exceeded quota") && !$hasExitCode
      refusal: $steps.#($isWithoutPod && $isOverQuota) ?? [$claimError].#($isOverQuota)
    when: $refusal
    since: $refusal.startedAt ?? metadata.creationTimestamp

  - <<: *refused
    cause: Rejected
    let:
      refusal: '[$claimError].#($isRefusal)'

  - <<: *refused
    cause: PodRejected
    let:
      refusal: $steps.#($isWithoutPod && $isRefusal)

  # With no Pod at hand, a step repeats what its Pod says.
  - &pending
    cause: Unschedulable
    outlook: stuck
    fallback: true
    each: object
    group: argoproj.io
    kind: Workflow
    let:
      step: $steps.#(phase == "Pending" && message % "Unschedulable*")
    when: pods.all == 0 && $step
    message: 'join($step.[[name, displayName, id].0, message], ": ")'
    since: $step.startedAt

  - <<: *pending
    cause: ImagePull
    let:
      step: $steps.#(phase == "Pending" && matches(message, "^(ErrImagePull|ImagePullBackOff)"))

  # A step that ran out of time while it waited for a lock still names the lock.
  - cause: Queued
    outlook: waiting
    each: object
    group: argoproj.io
    kind: Workflow
    let:
      saysToWait: matches(message, "^Waiting (for .* lock|to acquire)|has been postponed|rate-limit reached")
      workflowWaits: '[status].#(phase == "Pending" && $saysToWait)'
      step: |-
        $steps.#(phase == "Pending" && $saysToWait
          || synchronizationStatus.waiting % "?*" && (phase == "Pending" || message % "*deadline*" && $.status.phase == "Failed"))
    when: $workflowWaits || $step
    message: |-
      $workflowWaits.message
      ?? format("{}: {}", $step.[name, displayName, id].0,
        [$step].#($saysToWait).message ?? format("Waiting for {} lock", $step.synchronizationStatus.waiting))
      ?? $step.message
    since: if($workflowWaits, metadata.creationTimestamp, $step.startedAt)

  - cause: Suspended
    outlook: waiting
    each: object
    group: argoproj.io
    kind: Workflow
    let:
      step: $steps.#(type == "Suspend" && phase == "Running")
    when: spec.suspend == true || $step
    message: format("at the step {}", $step.[name, displayName, id].0)
    since: $step.startedAt

  # Once a Pod has been collected, only its step tells how it ended: in the Pod's message, or as `CONTAINER: REASON (exit code N)`.
  - &ended
    cause: OutOfMemory
    outlook: ended
    fallback: true
    each: object
    group: argoproj.io
    kind: Workflow
    let:
      endedSo: matches(message, "^(\\S+ )?OOMKilled")
    # The first test spares the others, each of which reads every step.
    when: any(status.nodes, $isFailedPod && $endedSo) && [$failure].#($endedSo) && !$isFailurePast
    message: 'join($failure.[[name, displayName, id].0, message], ": ")'
    exitCode: number(split(split([$failure].#($hasExitCode).message, "exit code ").1, ")").0)

  - <<: *ended
    cause: ContainerFailed
    let:
      endedSo: $hasExitCode && !contains(message, "ContainerStatusUnknown")

  - <<: *ended
    cause: PodDeadline
    let:
      endedSo: |-
        matches(message, "longer than the specified deadline|exceeded its deadline|^timeout$")
        && !exists(synchronizationStatus.waiting)

  - <<: *ended
    cause: NodeRejected
    let:
      endedSo: starts_with(message, "Pod was rejected")

  - <<: *ended
    cause: NodeLost
    let:
      endedSo: matches(message, "node shutdown|is unresponsive|ContainerStatusUnknown")

  - <<: *ended
    cause: Evicted
    let:
      endedSo: matches(message, "^The node (was low on|had condition)|ephemeral (local )?storage|^Usage of EmptyDir")

  - <<: *ended
    cause: PodDeleted
    let:
      endedSo: starts_with(message, "pod deleted")
