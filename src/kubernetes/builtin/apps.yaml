# The kinds that roll out. The verdict is that of `kubectl rollout status`, but for its mistakes after an undo.
#
# A user may fairly wait only until a workload serves, so each stage with a ready Pod may succeed.
# No stage has zero replicas: a test for a ready Pod would be blamed for missing that ending.
version: 1
let:
  # Until this holds, `status` speaks of an earlier `spec` or of none. A manifest has no generation.
  observed: status.observedGeneration >= (metadata.generation ?? 1)
  unobserved: '"its latest spec is not yet observed"'
  # A pasted `status` doesn't say how many are wanted.
  wanted: spec.replicas ?? status.replicas
  updated: status.updatedReplicas ?? 0
  # Of a StatefulSet. If its two revisions are one, older controllers count its Pods only as current.
  updatedPods: status.updatedReplicas ?? if(status.currentRevision == status.updateRevision, status.currentReplicas ?? 0, 0)
  ready: status.readyReplicas ?? status.availableReplicas ?? 0
  # While old Pods serve, enough are ready. Then all count, so that a broken new one shows.
  howManyAreReady: format("{} of {} are ready", $ready, if($ready >= $wanted, status.replicas ?? $ready, $wanted))
rules:
  - group: apps
    kind: Deployment
    version: v1
    shortNames: [deploy]
    note: The verdict is on its latest rollout. Only the progress deadline fails it
    source:
      repository: kubernetes/kubernetes
      revision: v1.34.3
      files:
        - pkg/controller/deployment/progress.go
        - staging/src/k8s.io/kubectl/pkg/polymorphichelpers/rollout_status.go
    let:
      deadline: status.conditions.#(type == "Progressing" && reason == "ProgressDeadlineExceeded")
      # An undo, which is at least the third spec, keeps that condition until a counter improves. Meanwhile the
      # ReplicaSets want more or fewer Pods than they have, or only old Pods exist. Neither lasts unless Pods are refused.
      undoing: |-
        metadata.generation >= 3 && !condition("ReplicaFailure")
        && ((status.availableReplicas ?? 0) + (status.unavailableReplicas ?? 0) != (status.replicas ?? 0)
          || $updated == 0 && status.replicas > 0)
    success: |-
      $observed
      && (status.updatedReplicas ?? 0) >= (spec.replicas ?? 1)
      && (status.updatedReplicas ?? 0) >= (status.replicas ?? 0)
      && (status.availableReplicas ?? 0) >= (status.updatedReplicas ?? 0)
    # The condition outlives its rollout. A pasted one, with no generations, still counts.
    failure: (status.observedGeneration ?? 0) >= (metadata.generation ?? 0) && $deadline && !$undoing
    message: if(exists($deadline), format("{} ({})", $deadline.message, $howManyAreReady) ?? $howManyAreReady, null)
    # No label of its Pods has its name, but that of their ReplicaSet does.
    pods: {selector: spec.selector.matchLabels, ownerSuffix: pod-template-hash}
    children:
      revision: &revision number(metadata.annotations."deployment.kubernetes.io/revision")
      latestRevision: *revision
      replacesDeleted: '!(spec.strategy.type == "Recreate")'
    ongoing: true
    progress: |-
      if($observed, join([
        if($updated < $wanted, format("{} of {} are updated", $updated, $wanted),
          if($updated < status.replicas, format("{} of {} are old", status.replicas - $updated, status.replicas), null)),
        $howManyAreReady,
        if((status.availableReplicas ?? 0) < $ready,
          format("{} of those are available", status.availableReplicas ?? 0), null)
      ], ", "), $unobserved)
    states:
      - {path: status.conditions.#.type, complete: true, others: [Available, Progressing, ReplicaFailure]}
      - path: status.conditions.#.reason
        failed: [ProgressDeadlineExceeded]
        others:
          [NewReplicaSetCreated, FoundNewReplicaSet, ReplicaSetCreateError, ReplicaSetUpdated, NewReplicaSetAvailable,
           DeploymentPaused, DeploymentResumed, MinimumReplicasAvailable, MinimumReplicasUnavailable, FailedCreate,
           FailedDelete]
    fields:
      status.replicas: number
      status.updatedReplicas: number
      status.readyReplicas: number
      status.availableReplicas: number
      status.unavailableReplicas: number
      spec.replicas: number
      spec.paused: boolean
    allKeys:
      status:
        [availableReplicas, collisionCount, conditions, observedGeneration, readyReplicas, replicas,
         terminatingReplicas, unavailableReplicas, updatedReplicas]
    omittedWhenZero:
      [status.replicas, status.updatedReplicas, status.readyReplicas, status.availableReplicas,
       status.unavailableReplicas]
    stages:
      - {name: just created, state: Running, object: {metadata: {generation: 1}, spec: {replicas: 2}}}
      - name: pending
        state: Running
        object:
          metadata: {generation: 1}
          spec: {replicas: 2}
          status:
            observedGeneration: 1
            replicas: 2
            updatedReplicas: 2
            unavailableReplicas: 2
            conditions:
              - {type: Available, status: 'False', reason: MinimumReplicasUnavailable}
              - {type: Progressing, status: 'True', reason: ReplicaSetUpdated}
      - name: unable to create Pods
        state: Running
        fair: Failed
        object:
          metadata: {generation: 1}
          spec: {replicas: 2}
          status:
            observedGeneration: 1
            unavailableReplicas: 2
            conditions:
              - {type: Progressing, status: 'True', reason: NewReplicaSetCreated}
              - {type: Available, status: 'False', reason: MinimumReplicasUnavailable}
              - {type: ReplicaFailure, status: 'True', reason: FailedCreate}
      - name: changed since its last rollout
        state: Running
        fair: Succeeded
        object:
          metadata: {generation: 2}
          spec: {replicas: 2}
          status:
            observedGeneration: 1
            replicas: 2
            updatedReplicas: 2
            readyReplicas: 2
            availableReplicas: 2
            conditions:
              - {type: Available, status: 'True', reason: MinimumReplicasAvailable}
              - {type: Progressing, status: 'True', reason: NewReplicaSetAvailable}
      - name: changed since ProgressDeadlineExceeded
        state: Running
        fair: Failed
        object:
          metadata: {generation: 2}
          spec: {replicas: 2}
          status:
            observedGeneration: 1
            replicas: 2
            updatedReplicas: 2
            unavailableReplicas: 2
            conditions:
              - {type: Available, status: 'False', reason: MinimumReplicasUnavailable}
              - type: Progressing
                status: 'False'
                reason: ProgressDeadlineExceeded
                message: It made no progress for too long
      - name: undone after ProgressDeadlineExceeded
        state: Running
        fair: Failed
        object:
          metadata: {generation: 3}
          spec: {replicas: 2}
          status:
            observedGeneration: 3
            replicas: 2
            conditions:
              - {type: Available, status: 'False', reason: MinimumReplicasUnavailable}
              - type: Progressing
                status: 'False'
                reason: ProgressDeadlineExceeded
                message: It made no progress for too long
      - name: updating
        state: Running
        fair: Succeeded
        object:
          metadata: {generation: 2}
          spec: {replicas: 2}
          status:
            observedGeneration: 2
            replicas: 3
            updatedReplicas: 1
            readyReplicas: 2
            availableReplicas: 2
            unavailableReplicas: 1
            conditions:
              - {type: Available, status: 'True', reason: MinimumReplicasAvailable}
              - {type: Progressing, status: 'True', reason: ReplicaSetUpdated}
      - name: paused
        state: Running
        fair: Succeeded
        object:
          metadata: {generation: 2}
          spec: {replicas: 2, paused: true}
          status:
            observedGeneration: 2
            replicas: 2
            readyReplicas: 2
            availableReplicas: 2
            conditions:
              - {type: Available, status: 'True', reason: MinimumReplicasAvailable}
              - {type: Progressing, status: Unknown, reason: DeploymentPaused}
      - name: rolled out
        state: Succeeded
        object:
          metadata: {generation: 1}
          spec: {replicas: 2}
          status:
            observedGeneration: 1
            replicas: 2
            updatedReplicas: 2
            readyReplicas: 2
            availableReplicas: 2
            conditions:
              - {type: Available, status: 'True', reason: MinimumReplicasAvailable}
              - {type: Progressing, status: 'True', reason: NewReplicaSetAvailable}
      - name: past its deadline
        state: Failed
        reason: ProgressDeadlineExceeded
        message: It made no progress for too long (0 of 2 are ready)
        object:
          metadata: {generation: 1}
          spec: {replicas: 2}
          status:
            observedGeneration: 1
            replicas: 2
            updatedReplicas: 2
            unavailableReplicas: 2
            conditions:
              - {type: Available, status: 'False', reason: MinimumReplicasUnavailable}
              - type: Progressing
                status: 'False'
                reason: ProgressDeadlineExceeded
                message: It made no progress for too long
      - name: past its deadline with its old Pods serving
        state: Failed
        fair: Succeeded
        reason: ProgressDeadlineExceeded
        message: It made no progress for too long (2 of 3 are ready)
        object:
          metadata: {generation: 2}
          spec: {replicas: 2}
          status:
            observedGeneration: 2
            replicas: 3
            updatedReplicas: 1
            readyReplicas: 2
            availableReplicas: 2
            unavailableReplicas: 1
            conditions:
              - {type: Available, status: 'True', reason: MinimumReplicasAvailable}
              - type: Progressing
                status: 'False'
                reason: ProgressDeadlineExceeded
                message: It made no progress for too long

  - group: apps
    kind: StatefulSet
    version: v1
    shortNames: [sts]
    preferred: true
    note: Its rollout never fails. With a partition, it is done when the Pods from there up are updated
    source:
      repository: kubernetes/kubernetes
      revision: v1.34.3
      files:
        - pkg/controller/statefulset/stateful_set_control.go
        - pkg/controller/statefulset/stateful_set_utils.go
        - staging/src/k8s.io/kubectl/pkg/polymorphichelpers/rollout_status.go
    # The Pods are counted, as an undo makes the revisions equal at once, and `OnDelete` never does.
    # Only a pasted status, with no strategy and no such counter, goes by the revisions alone.
    success: |-
      $observed
      && (status.readyReplicas ?? 0) >= (spec.replicas ?? max([status.replicas, 1]))
      && ($updatedPods >= $toUpdate || spec.updateStrategy == null && status.updatedReplicas == null)
      && (spec.updateStrategy.type == "OnDelete" || spec.updateStrategy.rollingUpdate
        || status.currentRevision == status.updateRevision)
    pods: {selector: spec.selector.matchLabels}
    children:
      revision: metadata.labels.controller-revision-hash
      # Only then are all its Pods replaced, ready or not. In order, under `OnDelete` or below a partition,
      # a broken Pod of an earlier revision does block.
      latestRevision: |-
        if(spec.podManagementPolicy == "Parallel" && !(spec.updateStrategy.type == "OnDelete")
          && (spec.updateStrategy.rollingUpdate.partition ?? 0) == 0, status.updateRevision, null)
    ongoing: true
    let:
      toUpdate: $wanted - (spec.updateStrategy.rollingUpdate.partition ?? 0)
    progress: |-
      if($observed, join([
        if($updatedPods < $toUpdate, format("{} of {} are updated", $updatedPods, $toUpdate), null),
        $howManyAreReady
      ], ", "), $unobserved)
    fields:
      status.replicas: number
      status.currentReplicas: number
      status.updatedReplicas: number
      status.readyReplicas: number
      status.availableReplicas: number
      status.currentRevision: string
      status.updateRevision: string
      spec.updateStrategy.rollingUpdate.partition: number
      spec.replicas: number
    allKeys:
      status:
        [availableReplicas, collisionCount, conditions, currentReplicas, currentRevision, observedGeneration,
         readyReplicas, replicas, updateRevision, updatedReplicas]
    # The API has them, but the controller sets none.
    lacks: [status.conditions]
    omittedWhenZero: [status.currentReplicas, status.updatedReplicas, status.readyReplicas]
    stages:
      # The API server writes these zeros.
      - name: just created
        state: Running
        object:
          metadata: {generation: 1}
          spec: &statefulSetSpec {replicas: 2, updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}}
          status: {replicas: 0, availableReplicas: 0}
      - name: pending
        state: Running
        object:
          metadata: {generation: 1}
          spec: *statefulSetSpec
          status:
            observedGeneration: 1
            replicas: 1
            availableReplicas: 0
            currentReplicas: 1
            updatedReplicas: 1
            currentRevision: example-1
            updateRevision: example-1
      - name: changed since its last rollout
        state: Running
        fair: Succeeded
        object:
          metadata: {generation: 2}
          spec: *statefulSetSpec
          status:
            observedGeneration: 1
            replicas: 2
            readyReplicas: 2
            availableReplicas: 2
            currentReplicas: 2
            updatedReplicas: 2
            currentRevision: example-1
            updateRevision: example-1
      - name: updating
        state: Running
        fair: Succeeded
        object:
          metadata: {generation: 2}
          spec: *statefulSetSpec
          status:
            observedGeneration: 2
            replicas: 2
            readyReplicas: 2
            availableReplicas: 2
            currentReplicas: 1
            updatedReplicas: 1
            currentRevision: example-1
            updateRevision: example-2
      - name: being undone
        state: Running
        fair: Succeeded
        object:
          metadata: {generation: 3}
          spec: {replicas: 2, updateStrategy: {type: RollingUpdate}}
          status:
            observedGeneration: 3
            replicas: 2
            readyReplicas: 2
            availableReplicas: 2
            updatedReplicas: 1
            currentRevision: example-1
            updateRevision: example-1
      - name: waiting for old Pods to be deleted
        state: Running
        fair: Succeeded
        object:
          metadata: {generation: 2}
          spec: {replicas: 2, updateStrategy: {type: OnDelete}}
          status:
            observedGeneration: 2
            replicas: 2
            readyReplicas: 2
            availableReplicas: 2
            currentReplicas: 1
            updatedReplicas: 1
            currentRevision: example-1
            updateRevision: example-2
      - name: rolled out
        state: Succeeded
        object:
          metadata: {generation: 1}
          spec: *statefulSetSpec
          status:
            observedGeneration: 1
            replicas: 2
            readyReplicas: 2
            availableReplicas: 2
            currentReplicas: 2
            updatedReplicas: 2
            currentRevision: example-1
            updateRevision: example-1
      - name: rolled out down to its partition
        state: Succeeded
        object:
          metadata: {generation: 2}
          spec: {replicas: 2, updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}}
          status:
            observedGeneration: 2
            replicas: 2
            readyReplicas: 2
            availableReplicas: 2
            currentReplicas: 1
            updatedReplicas: 1
            currentRevision: example-1
            updateRevision: example-2
      - name: rolled out by deleting its Pods
        state: Succeeded
        object:
          metadata: {generation: 2}
          spec: {replicas: 2, updateStrategy: {type: OnDelete}}
          status:
            observedGeneration: 2
            replicas: 2
            readyReplicas: 2
            availableReplicas: 2
            updatedReplicas: 2
            currentRevision: example-1
            updateRevision: example-2

  - group: apps
    kind: DaemonSet
    version: v1
    shortNames: [ds]
    preferred: true
    note: Its rollout never fails. With no node to run on, it has succeeded
    source:
      repository: kubernetes/kubernetes
      revision: v1.34.3
      files:
        - pkg/controller/daemon/daemon_controller.go
        - staging/src/k8s.io/kubectl/pkg/polymorphichelpers/rollout_status.go
    success: |-
      $observed
      && (status.updatedNumberScheduled ?? 0) >= status.desiredNumberScheduled
      && (status.numberAvailable ?? 0) >= status.desiredNumberScheduled
    pods: {selector: spec.selector.matchLabels}
    ongoing: true
    progress: |-
      if($observed, join([
        if((status.updatedNumberScheduled ?? 0) < status.desiredNumberScheduled,
          format("{} of {} are updated", status.updatedNumberScheduled ?? 0, status.desiredNumberScheduled), null),
        format("{} of {} are ready", status.numberReady ?? status.numberAvailable ?? 0, status.desiredNumberScheduled),
        if((status.numberAvailable ?? 0) < status.numberReady,
          format("{} of those are available", status.numberAvailable ?? 0), null)
      ], ", "), $unobserved)
    fields:
      status.desiredNumberScheduled: number
      status.currentNumberScheduled: number
      status.updatedNumberScheduled: number
      status.numberMisscheduled: number
      status.numberReady: number
      status.numberAvailable: number
      status.numberUnavailable: number
    allKeys:
      status:
        [collisionCount, conditions, currentNumberScheduled, desiredNumberScheduled, numberAvailable,
         numberMisscheduled, numberReady, numberUnavailable, observedGeneration, updatedNumberScheduled]
    # The API has them, but the controller sets none.
    lacks: [status.conditions]
    omittedWhenZero: [status.updatedNumberScheduled, status.numberAvailable, status.numberUnavailable]
    stages:
      # The API server writes these zeros, so all the Pods that it wants seem to be ready.
      - name: just created
        state: Running
        object:
          metadata: {generation: 1}
          spec: &daemonSetSpec {updateStrategy: {type: RollingUpdate}}
          status: {desiredNumberScheduled: 0, currentNumberScheduled: 0, numberMisscheduled: 0, numberReady: 0}
      - name: pending
        state: Running
        object:
          metadata: {generation: 1}
          spec: *daemonSetSpec
          status:
            observedGeneration: 1
            desiredNumberScheduled: 2
            currentNumberScheduled: 2
            numberMisscheduled: 0
            updatedNumberScheduled: 2
            numberReady: 0
            numberUnavailable: 2
      - name: changed since its last rollout
        state: Running
        fair: Succeeded
        object:
          metadata: {generation: 2}
          spec: *daemonSetSpec
          status:
            observedGeneration: 1
            desiredNumberScheduled: 2
            currentNumberScheduled: 2
            numberMisscheduled: 0
            updatedNumberScheduled: 2
            numberReady: 2
            numberAvailable: 2
      - name: updating
        state: Running
        fair: Succeeded
        object:
          metadata: {generation: 2}
          spec: *daemonSetSpec
          status:
            observedGeneration: 2
            desiredNumberScheduled: 2
            currentNumberScheduled: 2
            numberMisscheduled: 0
            updatedNumberScheduled: 1
            numberReady: 1
            numberAvailable: 1
            numberUnavailable: 1
      - name: waiting for old Pods to be deleted
        state: Running
        fair: Succeeded
        object:
          metadata: {generation: 2}
          spec: {updateStrategy: {type: OnDelete}}
          status:
            observedGeneration: 2
            desiredNumberScheduled: 2
            currentNumberScheduled: 2
            numberMisscheduled: 0
            numberReady: 2
            numberAvailable: 2
      - name: rolled out
        state: Succeeded
        object:
          metadata: {generation: 1}
          spec: *daemonSetSpec
          status:
            observedGeneration: 1
            desiredNumberScheduled: 2
            currentNumberScheduled: 2
            numberMisscheduled: 0
            updatedNumberScheduled: 2
            numberReady: 2
            numberAvailable: 2

causes:
  - cause: Suspended
    outlook: waiting
    each: object
    group: apps
    kind: Deployment
    when: spec.paused == true
    message: '"it is paused, so nothing is rolled out until it is resumed"'

  # It has old Pods, and doesn't replace them itself.
  - &onDelete
    cause: OnDelete
    outlook: waiting
    each: object
    group: apps
    kind: StatefulSet
    when: spec.updateStrategy.type == "OnDelete" && $updatedPods < status.replicas
    message: '"its update strategy is OnDelete, so its old Pods stay until they are deleted"'

  - <<: *onDelete
    kind: DaemonSet
    when: spec.updateStrategy.type == "OnDelete" && (status.updatedNumberScheduled ?? 0) < status.currentNumberScheduled
