# Volcano.
version: 1
rules:
  - group: batch.volcano.sh
    kind: Job
    anyGeneration: true
    version: v1alpha1
    shortNames: [vcjob]
    note: '`Aborted` can be resumed, so it is Running. `Terminated` is Failed'
    source:
      repository: volcano-sh/volcano
      revision: ed72c7c815
      files:
        - pkg/controllers/job/state/running.go
        - pkg/controllers/job/state/restarting.go
        - pkg/controllers/job/job_controller_actions.go
    success: status.state.phase == "Completed"
    failure: status.state.phase in ["Failed", "Terminated"]
    reason: status.state.reason
    message: status.state.message
    pods: {label: volcano.sh/job-name}
    # Its conditions are a history of phases.
    states:
      - path: status.state.phase
        complete: true
        succeeded: [Completed]
        failed: [Failed, Terminated]
        others: [Pending, Running, Restarting, Completing, Aborting, Aborted, Terminating]
      - path: status.conditions.#.status
        complete: true
        succeeded: [Completed]
        failed: [Failed, Terminated]
        others: [Pending, Running, Restarting, Completing, Aborting, Aborted, Terminating]
    allKeys:
      status:
        [conditions, controlledResources, failed, minAvailable, pending, retryCount, running, runningDuration, state,
         succeeded, taskStatusCount, terminating, unknown, version]
      status.state: [lastTransitionTime, message, phase, reason]
    lacks: [status.conditions.#.type]
    omittedWhenZero: [status.pending, status.running, status.succeeded, status.failed]
    # The API has `state.reason` and `state.message`, but the controller sets neither.
    stages:
      - name: pending
        state: Running
        object: {status: {state: {phase: Pending}, conditions: [{status: Pending}], pending: 2}}
      - name: running
        state: Running
        object: {status: {state: {phase: Running}, conditions: [{status: Pending}, {status: Running}], running: 2}}
      - name: partly done
        state: Running
        object:
          status:
            state: {phase: Running}
            conditions: [{status: Pending}, {status: Running}]
            running: 1
            succeeded: 1
      - name: running after a Pod failed
        state: Running
        object:
          status: {state: {phase: Running}, conditions: [{status: Pending}, {status: Running}], running: 1, failed: 1}
      - name: retrying
        state: Running
        object:
          status:
            state: {phase: Restarting}
            conditions: [{status: Pending}, {status: Running}, {status: Restarting}]
            terminating: 2
            retryCount: 1
      # It fails as soon as `retryCount` reaches `maxRetry`.
      - name: on its last retry
        state: Running
        object:
          spec: {maxRetry: 3}
          status:
            state: {phase: Running}
            conditions: [{status: Pending}, {status: Running}, {status: Restarting}, {status: Running}]
            running: 2
            retryCount: 2
      - name: aborting
        state: Running
        fair: Failed
        object:
          status:
            state: {phase: Aborting}
            conditions: [{status: Pending}, {status: Running}, {status: Aborting}]
            terminating: 2
      - name: aborted
        state: Running
        fair: Failed
        object:
          status:
            state: {phase: Aborted}
            conditions: [{status: Pending}, {status: Running}, {status: Aborting}, {status: Aborted}]
      - name: about to succeed
        state: Running
        fair: Succeeded
        object:
          status:
            state: {phase: Completing}
            conditions: [{status: Pending}, {status: Running}, {status: Completing}]
            succeeded: 1
            terminating: 1
      - name: about to fail
        state: Running
        fair: Failed
        object:
          status:
            state: {phase: Terminating}
            conditions: [{status: Pending}, {status: Running}, {status: Terminating}]
            failed: 1
            terminating: 1
      - name: succeeded
        state: Succeeded
        object:
          status:
            state: {phase: Completed}
            conditions: [{status: Pending}, {status: Running}, {status: Completed}]
            succeeded: 2
      - name: succeeded with a failed Pod
        state: Succeeded
        object:
          status:
            state: {phase: Completed}
            conditions: [{status: Pending}, {status: Running}, {status: Completed}]
            succeeded: 1
            failed: 1
      - name: failed
        state: Failed
        object:
          status:
            state: {phase: Failed}
            conditions: [{status: Pending}, {status: Running}, {status: Failed}]
            succeeded: 1
            failed: 1
      - name: out of retries
        state: Failed
        object:
          status:
            state: {phase: Failed}
            conditions: [{status: Pending}, {status: Running}, {status: Restarting}, {status: Failed}]
            retryCount: 3
      - name: terminated
        state: Failed
        object:
          status:
            state: {phase: Terminated}
            conditions: [{status: Pending}, {status: Running}, {status: Terminating}, {status: Terminated}]
            failed: 1

  # Any operator may make one for its job.
  - group: scheduling.volcano.sh
    kind: PodGroup
    part: true
    pods: none
    # These create no Pods until the queue lets them. Kubeflow's jobs needn't say that they use Volcano.
    evidenceFor: |-
      apiVersion % "batch.volcano.sh/*" && !(status.state.phase != "Pending")
      || apiVersion % "kubeflow.org/*" && exists(spec.runPolicy) && !condition("Running") && !condition("Failed")
    staleEvents: [{reasons: [Unschedulable], after: [Scheduled]}]

causes:
  # Once it is `Inqueue` it has been admitted, and its Pods say why they don't fit. The plugin that
  # holds it back says why in a Normal Event. The Warning and the condition only count its Pods.
  - cause: Queued
    outlook: waiting
    each: object
    group: scheduling.volcano.sh
    kind: PodGroup
    let:
      heldBack: events.#(reason == "Unschedulable" && type == "Normal")
      # A new one has no phase, and nor has one of which only the Events are at hand.
      isNew: exists(spec) || exists(metadata.creationTimestamp)
    when: |-
      status.phase == "Pending"
      || (status.phase ?? "") == "" && ($isNew || time($heldBack.time) > time(events.0.time) - 600)
    message: |-
      $heldBack.message
      ?? condition("Unschedulable").message ?? events.#(reason == "Unschedulable").message
      ?? format("Volcano has not admitted it to the queue {}", spec.queue)
    since: events.#(reason == "Scheduled").time ?? metadata.creationTimestamp

  # Its Warning repeats while an autoscaler makes room too, which only the Pods know.
  - &off {cause: LastingWarning, outlook: stuck, fallback: true, each: object, group: scheduling.volcano.sh, kind: PodGroup, when: 'false'}
  - {<<: *off, cause: NoProgress, outlook: waiting}

  - cause: Queued
    outlook: waiting
    each: object
    group: batch.volcano.sh
    kind: Job
    when: status.state.phase == "Pending" && !(status.pending > 0) && events.#(reason == "PodGroupPending")
    since: metadata.creationTimestamp

  - cause: Suspended
    outlook: waiting
    each: object
    group: batch.volcano.sh
    kind: Job
    when: status.state.phase == "Aborted"
    since: status.state.lastTransitionTime
