# OpenKruise.
version: 1
rules:
  - group: apps.kruise.io
    kind: BroadcastJob
    version: v1alpha1
    note: '`completed` with failed Pods is Failed'
    source:
      repository: openkruise/kruise
      revision: '07169cfac7'
      files: [pkg/controller/broadcastjob/broadcastjob_controller.go, apis/apps/v1alpha1/broadcastjob_types.go]
    success: status.phase == "completed" && (status.failed ?? 0) == 0
    failure: status.phase == "failed" || (status.phase == "completed" && status.failed > 0)
    reason: '(condition("Failed") ?? condition("Complete")).reason'
    message: '(condition("Failed") ?? condition("Complete")).message'
    pods: {label: broadcastjob-name}
    states:
      - {path: status.phase, complete: true, succeeded: [completed], failed: [failed], others: [running, paused]}
      - {path: status.conditions.#.type, others: [Complete, Failed]}
    fields:
      status.failed: number
    allKeys:
      status: [active, completionTime, conditions, desired, failed, phase, startTime, succeeded]
    stages:
      - name: running
        state: Running
        object:
          status: {startTime: '2026-01-01T10:00:00Z', phase: running, desired: 2, active: 2, succeeded: 0, failed: 0}
      - name: partly done
        state: Running
        object:
          status: {startTime: '2026-01-01T10:00:00Z', phase: running, desired: 2, active: 1, succeeded: 1, failed: 0}
      - name: running after a Pod failed
        state: Running
        fair: Failed
        object:
          spec: {failurePolicy: {type: Continue}}
          status: {startTime: '2026-01-01T10:00:00Z', phase: running, desired: 2, active: 1, succeeded: 0, failed: 1}
      - name: paused after a Pod failed
        state: Running
        fair: Failed
        object:
          spec: {paused: true, failurePolicy: {type: Pause}}
          status: {startTime: '2026-01-01T10:00:00Z', phase: paused, desired: 2, active: 1, succeeded: 0, failed: 1}
      - name: succeeded
        state: Succeeded
        reason: Complete
        message: Every Pod has ended
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            phase: completed
            desired: 2
            active: 0
            succeeded: 2
            failed: 0
            conditions: [{type: Complete, status: 'True', reason: Complete, message: Every Pod has ended}]
      - name: completed with a failed Pod
        state: Failed
        reason: Complete
        message: Every Pod has ended
        object:
          spec: {failurePolicy: {type: Continue}}
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            phase: completed
            desired: 2
            active: 0
            succeeded: 1
            failed: 1
            conditions: [{type: Complete, status: 'True', reason: Complete, message: Every Pod has ended}]
      - name: failed
        state: Failed
        reason: Failed
        message: A Pod failed
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            phase: failed
            desired: 2
            active: 0
            succeeded: 1
            failed: 1
            conditions: [{type: Failed, status: 'True', reason: Failed, message: A Pod failed}]
      - name: past its deadline
        state: Failed
        reason: Failed
        message: It ran for too long
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            completionTime: '2026-01-01T10:05:00Z'
            phase: failed
            desired: 2
            active: 0
            succeeded: 0
            failed: 2
            conditions: [{type: Failed, status: 'True', reason: Failed, message: It ran for too long}]
