# The kinds that keep a number of like Pods, and have no rollout.
version: 1
let:
  observed: status.observedGeneration >= (metadata.generation ?? 1)
  # A pasted `status` doesn't say how many are wanted.
  wanted: spec.replicas ?? max([status.replicas, 1])
  ready: status.readyReplicas ?? 0
  available: status.availableReplicas ?? 0
rules:
  - &replicas
    group: apps
    kind: ReplicaSet
    version: v1
    shortNames: [rs]
    note: It has just the Pods that it wants, and they are available. It never fails, as it retries a refused Pod
    source:
      repository: kubernetes/kubernetes
      revision: v1.34.3
      files: [pkg/controller/replicaset/replica_set_utils.go, pkg/controller/replication/conversion.go]
    success: $observed && $available >= $wanted && (status.replicas ?? 0) <= $wanted
    ongoing: true
    part: true
    pods: {selector: spec.selector.matchLabels, direct: true}
    # A Deployment's strategy decides for those that it owns.
    children: {replacesDeleted: '!any(metadata.ownerReferences, kind == "Deployment")'}
    progress: |-
      if($observed, join([
        if(status.replicas > $wanted, format("it has {} Pods and wants {}", status.replicas, $wanted),
          format("{} of {} are ready", $ready, $wanted)),
        if($available < $ready, format("{} of those are available", $available), null)
      ], ", "), "its latest spec is not yet observed")
    states:
      - {path: status.conditions.#.type, complete: true, others: [ReplicaFailure]}
    fields:
      status.replicas: number
      status.readyReplicas: number
      status.availableReplicas: number
      spec.replicas: number
    allKeys:
      status:
        [availableReplicas, conditions, fullyLabeledReplicas, observedGeneration, readyReplicas, replicas,
         terminatingReplicas]
    omittedWhenZero: [status.readyReplicas, status.availableReplicas, status.fullyLabeledReplicas]
    stages:
      - name: just created
        state: Running
        object: {metadata: {generation: 1}, spec: {replicas: 2}, status: {replicas: 0}}
      - name: pending
        state: Running
        object: {metadata: {generation: 1}, spec: {replicas: 2}, status: {observedGeneration: 1, replicas: 2}}
      - name: unable to create Pods
        state: Running
        fair: Failed
        object:
          metadata: {generation: 1}
          spec: {replicas: 2}
          status:
            observedGeneration: 1
            replicas: 0
            conditions: [{type: ReplicaFailure, status: 'True', reason: FailedCreate}]
      - name: changed since it was ready
        state: Running
        fair: Succeeded
        object:
          metadata: {generation: 2}
          spec: {replicas: 2}
          status: &ready {observedGeneration: 1, replicas: 2, readyReplicas: 2, availableReplicas: 2}
      - name: scaling down
        state: Running
        fair: Succeeded
        object:
          metadata: {generation: 2}
          spec: {replicas: 1}
          status: {observedGeneration: 2, replicas: 2, readyReplicas: 2, availableReplicas: 2}
      - {name: ready, state: Succeeded, object: {metadata: {generation: 1}, spec: {replicas: 2}, status: *ready}}

  - <<: *replicas
    group: ''
    kind: ReplicationController
    shortNames: [rc]
    part: false
    pods: {selector: spec.selector, direct: true}
