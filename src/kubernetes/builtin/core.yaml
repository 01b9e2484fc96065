# The core group.
version: 1
let:
  isUnplaced: spec.nodeName == null && status.phase == "Pending" && !exists(metadata.deletionTimestamp)
rules:
  - group: ''
    kind: Pod
    anyGeneration: true
    version: v1
    shortNames: [po]
    note: Crash loops and pull errors are Running
    source:
      repository: kubernetes/kubernetes
      revision: v1.34.3
      files:
        - pkg/kubelet/kubelet_pods.go
        - pkg/kubelet/status/generate.go
        - pkg/kubelet/eviction/eviction_manager.go
        - pkg/controller/podgc/gc_controller.go
    success: status.phase == "Succeeded"
    failure: status.phase == "Failed"
    part: true
    pods: none
    # Once it has a node its claims are bound, and the kubelet's Events tell of any trouble with them.
    waitsOn:
      - group: ''
        kind: PersistentVolumeClaim
        names: if($isUnplaced, spec.volumes.#.persistentVolumeClaim.claimName, null)
      # That of an ephemeral volume is called POD-VOLUME.
      - group: ''
        kind: PersistentVolumeClaim
        names: |-
          if($isUnplaced && spec.volumes.#(ephemeral),
            split(format("{}-{}", metadata.name, join(spec.volumes.#(ephemeral)#.name, format(" {}-", metadata.name))), " "), null)
      - group: resource.k8s.io
        kind: ResourceClaim
        names: |-
          if($isUnplaced, [spec.resourceClaims.#.resourceClaimName, status.resourceClaimStatuses.#.resourceClaimName].@flatten, null)
      - group: scheduling.volcano.sh
        kind: PodGroup
        names: if($isUnplaced, metadata.annotations."scheduling.k8s.io/group-name", null)
      - group: scheduling.k8s.io
        kind: PodGroup
        names: if($isUnplaced, spec.schedulingGroup.podGroupName, null)
      - group: ''
        kind: Node
        names: |-
          if(status.phase in ["Pending", "Running", "Unknown"] && (!condition("Ready") || exists(metadata.deletionTimestamp)),
            spec.nodeName, null)
    # The steps of a Pod's start.
    staleEvents:
      - reasons: [FailedResourceClaimCreation]
        after: [FailedScheduling, Scheduled, Pulling, Pulled, Created, Started]
      - reasons: [FailedScheduling, FailedBinding, FailedScaleUp]
        after: [Scheduled, Pulling, Pulled, Created, Started]
      - reasons: [FailedAttachVolume]
        after:
          [SuccessfulAttachVolume, FailedPrepareDynamicResources, FailedCreatePodSandBox, Pulling, Pulled, Created, Started]
      # Volumes are mounted in the background, so that failing to shows nothing about the network or the cgroup.
      - reasons: [NetworkNotReady, FailedCreatePodContainer, FailedMount, FailedMapVolume]
        after: [FailedPrepareDynamicResources, FailedCreatePodSandBox, Pulling, Pulled, Created, Started]
      - reasons: [FailedPrepareDynamicResources]
        after: [FailedCreatePodSandBox, Pulling, Pulled, Created, Started]
      - reasons: [FailedCreatePodSandBox]
        after: [Pulling, Pulled, Created, Started]
      - reasons: [Failed, BackOff, InspectFailed, ErrImageNeverPull]
        words:
          [pull image, pulling image, 'Error: ErrImage', 'Error: Image', 'Error: InvalidImageName',
           'Error: RegistryUnavailable', 'Error: SignatureValidationFailed',
           default image tag, inspect image, pull policy of Never]
        after: [Pulled, Created, Started]
      - reasons: [Failed]
        after: [Started]
    times:
      started: [status.startTime]
      finished: ['[status.initContainerStatuses, status.containerStatuses].@flatten.#.state.terminated.finishedAt']
    states:
      - path: status.phase
        complete: true
        succeeded: [Succeeded]
        failed: [Failed]
        others: [Pending, Running, Unknown]
      - path: status.conditions.#.type
        others: [PodScheduled, PodReadyToStartContainers, Initialized, ContainersReady, Ready, DisruptionTarget]
    fields:
      spec.containers.#.name: string
      spec.initContainers.#.name: string
    allKeys:
      status:
        [allocatedResources, conditions, containerStatuses, ephemeralContainerStatuses, extendedResourceClaimStatus,
         hostIP, hostIPs, initContainerStatuses, message, nodeAllocatableResourceClaimStatuses, nominatedNodeName,
         observedGeneration, phase, podIP, podIPs, qosClass, reason, resize, resourceClaimStatuses, resources,
         startTime, volumeHealth]
      status.containerStatuses.#:
        [allocatedResources, allocatedResourcesStatus, containerID, image, imageID, lastState, name, ready, resources,
         restartCount, started, state, stopSignal, user, volumeMounts]
      status.containerStatuses.#.state: [running, terminated, waiting]
    stages:
      # The API server sets the phase itself.
      - name: just created
        state: Running
        object: {spec: &spec {restartPolicy: Never, containers: [{name: main}]}, status: {phase: Pending}}
      - name: unschedulable
        state: Running
        fair: Failed
        object:
          spec: *spec
          status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable}]}
      - name: unable to pull its image
        state: Running
        fair: Failed
        object:
          spec: *spec
          status:
            phase: Pending
            startTime: '2026-01-01T10:00:00Z'
            containerStatuses:
              - {name: main, ready: false, restartCount: 0, state: {waiting: {reason: ImagePullBackOff}}}
            conditions:
              - {type: PodScheduled, status: 'True'}
              - {type: Initialized, status: 'True'}
              - {type: ContainersReady, status: 'False', reason: ContainersNotReady}
              - {type: Ready, status: 'False', reason: ContainersNotReady}
      - name: starting its containers
        state: Running
        object:
          spec: *spec
          status:
            phase: Pending
            startTime: '2026-01-01T10:00:00Z'
            containerStatuses:
              - {name: main, ready: false, restartCount: 0, state: {waiting: {reason: ContainerCreating}}}
            conditions:
              - {type: PodScheduled, status: 'True'}
              - {type: Initialized, status: 'True'}
              - {type: ContainersReady, status: 'False', reason: ContainersNotReady}
              - {type: Ready, status: 'False', reason: ContainersNotReady}
      - name: running
        state: Running
        object:
          spec: *spec
          status:
            phase: Running
            startTime: '2026-01-01T10:00:00Z'
            containerStatuses: [{name: main, ready: true, restartCount: 0, state: {running: {}}}]
            conditions:
              - {type: PodScheduled, status: 'True'}
              - {type: Initialized, status: 'True'}
              - {type: ContainersReady, status: 'True'}
              - {type: Ready, status: 'True'}
      - name: retrying
        state: Running
        fair: Failed
        object:
          spec: {restartPolicy: OnFailure, containers: [{name: main}]}
          status:
            phase: Running
            startTime: '2026-01-01T10:00:00Z'
            containerStatuses:
              - {name: main, ready: false, restartCount: 0, state: {terminated: {exitCode: 1, reason: Error}}}
            conditions:
              - {type: PodScheduled, status: 'True'}
              - {type: Initialized, status: 'True'}
              - {type: ContainersReady, status: 'False', reason: ContainersNotReady}
              - {type: Ready, status: 'False', reason: ContainersNotReady}
      - name: in a crash loop
        state: Running
        fair: Failed
        object:
          spec: {restartPolicy: OnFailure, containers: [{name: main}]}
          status:
            phase: Running
            startTime: '2026-01-01T10:00:00Z'
            containerStatuses:
              - {name: main, ready: false, restartCount: 3, state: {waiting: {reason: CrashLoopBackOff}}}
            conditions:
              - {type: PodScheduled, status: 'True'}
              - {type: Initialized, status: 'True'}
              - {type: ContainersReady, status: 'False', reason: ContainersNotReady}
              - {type: Ready, status: 'False', reason: ContainersNotReady}
      # Only old clusters set this phase.
      - name: out of touch with its node
        state: Running
        fair: Failed
        object:
          spec: *spec
          status:
            phase: Unknown
            startTime: '2026-01-01T10:00:00Z'
            containerStatuses: [{name: main, ready: true, restartCount: 0, state: {running: {}}}]
            conditions:
              - {type: PodScheduled, status: 'True'}
              - {type: Initialized, status: 'True'}
              - {type: ContainersReady, status: 'False', reason: ContainersNotReady}
              - {type: Ready, status: 'False', reason: ContainersNotReady}
      - name: succeeded
        state: Succeeded
        object:
          spec: *spec
          status:
            phase: Succeeded
            startTime: '2026-01-01T10:00:00Z'
            containerStatuses:
              - {name: main, ready: false, restartCount: 0, state: {terminated: {exitCode: 0, reason: Completed}}}
            conditions:
              - {type: PodScheduled, status: 'True'}
              - {type: Initialized, status: 'True', reason: PodCompleted}
              - {type: ContainersReady, status: 'False', reason: PodCompleted}
              - {type: Ready, status: 'False', reason: PodCompleted}
      - name: succeeded after a retry
        state: Succeeded
        object:
          spec: {restartPolicy: OnFailure, containers: [{name: main}]}
          status:
            phase: Succeeded
            startTime: '2026-01-01T10:00:00Z'
            containerStatuses:
              - {name: main, ready: false, restartCount: 1, state: {terminated: {exitCode: 0, reason: Completed}}}
            conditions:
              - {type: PodScheduled, status: 'True'}
              - {type: Initialized, status: 'True', reason: PodCompleted}
              - {type: ContainersReady, status: 'False', reason: PodCompleted}
              - {type: Ready, status: 'False', reason: PodCompleted}
      - name: failed
        state: Failed
        object:
          spec: *spec
          status:
            phase: Failed
            startTime: '2026-01-01T10:00:00Z'
            containerStatuses:
              - {name: main, ready: false, restartCount: 0, state: {terminated: {exitCode: 1, reason: Error}}}
            conditions:
              - {type: PodScheduled, status: 'True'}
              - {type: Initialized, status: 'True'}
              - {type: ContainersReady, status: 'False', reason: PodFailed}
              - {type: Ready, status: 'False', reason: PodFailed}
      - name: failed in an init container
        state: Failed
        object:
          spec: {restartPolicy: Never, containers: [{name: main}], initContainers: [{name: init}]}
          status:
            phase: Failed
            startTime: '2026-01-01T10:00:00Z'
            initContainerStatuses:
              - {name: init, ready: false, restartCount: 0, state: {terminated: {exitCode: 1, reason: Error}}}
            containerStatuses:
              - {name: main, ready: false, restartCount: 0, state: {waiting: {reason: PodInitializing}}}
            conditions:
              - {type: PodScheduled, status: 'True'}
              - {type: Initialized, status: 'False', reason: ContainersNotInitialized}
              - {type: ContainersReady, status: 'False', reason: PodFailed}
              - {type: Ready, status: 'False', reason: PodFailed}
      - name: out of memory
        state: Failed
        object:
          spec: *spec
          status:
            phase: Failed
            startTime: '2026-01-01T10:00:00Z'
            containerStatuses:
              - {name: main, ready: false, restartCount: 0, state: {terminated: {exitCode: 137, reason: OOMKilled}}}
            conditions:
              - {type: PodScheduled, status: 'True'}
              - {type: Initialized, status: 'True'}
              - {type: ContainersReady, status: 'False', reason: PodFailed}
              - {type: Ready, status: 'False', reason: PodFailed}
      - name: evicted
        state: Failed
        reason: Evicted
        message: The node ran short of memory
        object:
          spec: *spec
          status:
            phase: Failed
            startTime: '2026-01-01T10:00:00Z'
            containerStatuses:
              - {name: main, ready: false, restartCount: 0, state: {terminated: {exitCode: 137, reason: Error}}}
            reason: Evicted
            message: The node ran short of memory
            conditions:
              - {type: DisruptionTarget, status: 'True', reason: TerminationByKubelet}
              - {type: PodScheduled, status: 'True'}
              - {type: Initialized, status: 'True'}
              - {type: ContainersReady, status: 'False', reason: PodFailed}
              - {type: Ready, status: 'False', reason: PodFailed}
      - name: past its deadline
        state: Failed
        reason: DeadlineExceeded
        message: It ran for too long
        object:
          spec: *spec
          status:
            phase: Failed
            startTime: '2026-01-01T10:00:00Z'
            containerStatuses:
              - {name: main, ready: false, restartCount: 0, state: {terminated: {exitCode: 137, reason: Error}}}
            reason: DeadlineExceeded
            message: It ran for too long
            conditions:
              - {type: PodScheduled, status: 'True'}
              - {type: Initialized, status: 'True'}
              - {type: ContainersReady, status: 'False', reason: PodFailed}
              - {type: Ready, status: 'False', reason: PodFailed}
      - name: rejected by its node
        state: Failed
        reason: OutOfcpu
        message: The node has too little CPU
        object:
          spec: *spec
          status:
            phase: Failed
            startTime: '2026-01-01T10:00:00Z'
            reason: OutOfcpu
            message: The node has too little CPU
      # No kubelet is left to report that the container has stopped.
      - name: lost with its node
        state: Failed
        object:
          spec: *spec
          status:
            phase: Failed
            startTime: '2026-01-01T10:00:00Z'
            containerStatuses: [{name: main, ready: true, restartCount: 0, state: {running: {}}}]
            conditions:
              - {type: PodScheduled, status: 'True'}
              - {type: Initialized, status: 'True'}
              - {type: ContainersReady, status: 'True'}
              - {type: Ready, status: 'False'}
              - {type: DisruptionTarget, status: 'True', reason: DeletionByPodGC}
