# Volumes and the claims on them.
version: 1
let:
  # A claim that is known only by its Events has no status.
  isPending: (status.phase ?? "Pending") == "Pending"
  isTerminating: exists(metadata.deletionTimestamp)
  failure: events.#(reason in ["ProvisioningFailed", "FailedBinding", "VolumeMismatch"])
  # A provisioner that runs takes a claim up within seconds, and the scheduler gives it 10 minutes. The Event that
  # says it has may expire while a volume is filled from a source.
  isIgnored: |-
    events.#(reason == "ExternalProvisioning" && age(since) > 600) && $isPending
    && !events.#(reason % "Provisioning*") && spec.dataSource == null && spec.dataSourceRef == null
rules:
  - group: ''
    kind: PersistentVolumeClaim
    version: v1
    shortNames: [pvc]
    note: It is bound, and has grown to the size that it asks for. One that waits for its first Pod is Running
    source:
      repository: kubernetes/kubernetes
      revision: v1.34.3
      files:
        - pkg/controller/volume/persistentvolume/pv_controller.go
        - staging/src/k8s.io/api/core/v1/types.go
    let:
      # The file system grows when a Pod next mounts it, which may be never.
      growing: |-
        status.capacity.storage < spec.resources.requests.storage
        && (!condition("FileSystemResizePending") || condition("NodeResizeError"))
    success: status.phase == "Bound" && !$growing && status.modifyVolumeStatus == null
    failure: status.phase == "Lost"
    message: if(status.phase == "Lost", "its volume is gone, or is bound to another claim", null)
    ongoing: true
    part: true
    pods: none
    progress: |-
      if(status.phase == "Bound",
        if($growing, format("it has {} of the {} that it asks for", status.capacity.storage, spec.resources.requests.storage),
          format("the change of its volume's attributes is {}", status.modifyVolumeStatus.status)),
        "it is not bound to a volume yet")
    staleEvents:
      - reasons: [WaitForFirstConsumer]
        after: [WaitForPodScheduled, ExternalProvisioning, Provisioning, ProvisioningFailed]
      # A claim with no class gets the default one once there is one.
      - reasons: [FailedBinding]
        after: [ExternalProvisioning, Provisioning, ProvisioningSucceeded, WaitForFirstConsumer, WaitForPodScheduled]
      - reasons: [ProvisioningFailed, VolumeMismatch]
        after: [ProvisioningSucceeded, WaitForFirstConsumer, WaitForPodScheduled]
      - reasons: [Provisioning, ExternalProvisioning]
        after: [ProvisioningSucceeded]
    states:
      - {path: status.phase, complete: true, succeeded: [Bound], failed: [Lost], others: [Pending]}
      - path: status.conditions.#.type
        others:
          [Resizing, FileSystemResizePending, ControllerResizeError, NodeResizeError, ModifyingVolume,
           ModifyVolumeError, Unused]
    fields:
      status.capacity.storage: string
      spec.resources.requests.storage: string
    allKeys:
      status:
        [accessModes, allocatedResourceStatuses, allocatedResources, capacity, conditions,
         currentVolumeAttributesClassName, healthStatus, modifyVolumeStatus, phase]
    stages:
      # The API server sets the phase itself.
      - name: just created
        state: Running
        object: {spec: &small {resources: {requests: {storage: 2Gi}}}, status: {phase: Pending}}
      - name: growing
        state: Running
        fair: Succeeded
        object:
          spec: &large {resources: {requests: {storage: 10Gi}}}
          status: {phase: Bound, capacity: {storage: 2Gi}, conditions: [{type: Resizing, status: 'True'}]}
      - name: changing its attributes
        state: Running
        fair: Succeeded
        object:
          spec: *small
          status: {phase: Bound, capacity: {storage: 2Gi}, modifyVolumeStatus: {status: InProgress}}
      - name: bound
        state: Succeeded
        object: {spec: *small, status: {phase: Bound, capacity: {storage: 2Gi}}}
      - name: grown but for its file system
        state: Succeeded
        fair: Running
        object:
          spec: *large
          status: {phase: Bound, capacity: {storage: 2Gi}, conditions: [{type: FileSystemResizePending, status: 'True'}]}
      - name: lost
        state: Failed
        message: its volume is gone, or is bound to another claim
        object: {spec: *small, status: {phase: Lost}}

  - group: ''
    kind: PersistentVolume
    version: v1
    shortNames: [pv]
    note: It needs no claim. `Released` is Running, as no new claim can have it until it is reclaimed
    source:
      repository: kubernetes/kubernetes
      revision: v1.34.3
      files: [pkg/controller/volume/persistentvolume/pv_controller.go]
    success: status.phase in ["Available", "Bound"]
    failure: status.phase == "Failed"
    ongoing: true
    part: true
    pods: none
    progress: if(status.phase == "Released", "its claim is gone, and it has not been reclaimed", "it is not available yet")
    states:
      - {path: status.phase, complete: true, succeeded: [Available, Bound], failed: [Failed], others: [Pending, Released]}
    allKeys:
      status: [lastPhaseTransitionTime, message, phase, reason]
    stages:
      - {name: just created, state: Running, object: {status: {phase: Pending}}}
      - {name: released, state: Running, fair: Failed, object: {status: {phase: Released}}}
      - {name: available, state: Succeeded, fair: Running, object: {status: {phase: Available}}}
      - {name: bound, state: Succeeded, fair: Running, object: {status: {phase: Bound}}}
      - name: not reclaimed
        state: Failed
        message: The disk is still attached
        object: {status: {phase: Failed, message: The disk is still attached}}

  - group: storage.k8s.io
    kind: VolumeAttachment
    version: v1
    note: It never fails, as the attacher retries after every error
    source:
      repository: kubernetes/api
      revision: 10b39a39b
      files: [storage/v1/types.go]
    success: status.attached == true
    ongoing: true
    part: true
    pods: none
    progress: status.attachError.message ?? "it is not attached yet"
    fields: {status.attached: boolean}
    allKeys:
      status: [attachError, attached, attachmentMetadata, detachError]
    stages:
      - {name: just created, state: Running, object: {status: {attached: false}}}
      - name: retrying
        state: Running
        fair: Failed
        object: {status: {attached: false, attachError: {message: The node has too many disks}}}
      - {name: attached, state: Succeeded, object: {status: {attached: true}}}

causes:
  # A pending claim's status is empty, and only its Events tell.
  - cause: Retrying
    outlook: stuck
    each: object
    group: ''
    kind: PersistentVolumeClaim
    when: $failure && $isPending

  - cause: UnusableClaim
    outlook: stuck
    each: object
    group: ''
    kind: PersistentVolumeClaim
    let:
      hasNoClass: |-
        status.phase == "Pending" && (spec.storageClassName ?? "") == "" && (spec.volumeName ?? "") == ""
        && !exists(metadata.annotations."volume.beta.kubernetes.io/storage-class") && !events
        && age(metadata.creationTimestamp) > 90
    when: $isIgnored || awaited && ($isTerminating || status.phase == "Lost" || $hasNoClass)
    message: |-
      if($isTerminating, "it is being deleted, so no other Pod may use it", null)
      ?? if(status.phase == "Lost", "its volume is gone, or is bound to another claim", null)
      ?? events.#(reason == "ExternalProvisioning").message ?? "it has no storage class, and no volume matches it"
    since: |-
      metadata.deletionTimestamp ?? if($isPending,
        events.#(reason == "ExternalProvisioning").since ?? metadata.creationTimestamp,
        events.#(reason in ["ClaimLost", "ClaimMisbound"]).since)

  # The scheduler notes the node on a claim that waited for its first Pod.
  - cause: Provisioning
    outlook: waiting
    each: object
    group: ''
    kind: PersistentVolumeClaim
    let:
      progress: events.#(reason == "Provisioning") ?? events.#(reason == "ExternalProvisioning")
      selectedNode: metadata.annotations."volume.kubernetes.io/selected-node"
    when: |-
      $isPending && ($progress || awaited && $selectedNode != null) && !$failure && !$isIgnored && !$isTerminating
    message: $progress.message ?? format("its volume is being made for node {}", $selectedNode)
    since: $progress.since

  # A claim that has an owner, or that a Pod waits on, is about to be used.
  - cause: NoConsumer
    outlook: waiting
    each: object
    group: ''
    kind: PersistentVolumeClaim
    when: events.#(reason == "WaitForFirstConsumer") && $isPending && !metadata.ownerReferences && !awaited
