# What makes up a cluster and extends its API.
version: 1
rules:
  - group: ''
    kind: Namespace
    version: v1
    shortNames: [ns]
    preferred: true
    note: It is Running while it is being deleted
    source:
      repository: kubernetes/kubernetes
      revision: v1.34.3
      files: [pkg/controller/namespace/deletion/status_condition_utils.go]
    success: status.phase == "Active"
    ongoing: true
    pods: none
    progress: |-
      if(status.phase == "Terminating", join(["it is being deleted",
        condition("NamespaceFinalizersRemaining").message ?? status.conditions.#(status == "True").message], ": "), null)
    states:
      - {path: status.phase, complete: true, succeeded: [Active], others: [Terminating]}
      - path: status.conditions.#.type
        others:
          [NamespaceDeletionDiscoveryFailure, NamespaceDeletionGroupVersionParsingFailure,
           NamespaceDeletionContentFailure, NamespaceContentRemaining, NamespaceFinalizersRemaining]
    allKeys:
      status: [conditions, phase]
    stages:
      - name: being deleted
        state: Running
        fair: Failed
        object:
          status:
            phase: Terminating
            conditions: [{type: NamespaceContentRemaining, status: 'True', reason: SomeResourcesRemain}]
      - {name: active, state: Succeeded, object: {status: {phase: Active}}}

  - group: ''
    kind: Node
    version: v1
    shortNames: ['no']
    preferred: true
    note: It is ready, even if it is cordoned or under pressure
    source:
      repository: kubernetes/kubernetes
      revision: v1.34.3
      files: [pkg/kubelet/nodestatus/setters.go, pkg/controller/nodelifecycle/node_lifecycle_controller.go]
    success: condition("Ready")
    ongoing: true
    part: true
    pods: none
    progress: status.conditions.#(type == "Ready").message
    states:
      - {path: status.conditions.#.type, succeeded: [Ready], others: [MemoryPressure, DiskPressure, PIDPressure, NetworkUnavailable]}
    allKeys:
      status:
        [addresses, allocatable, capacity, conditions, config, daemonEndpoints, declaredFeatures, features, images,
         nodeInfo, phase, runtimeHandlers, volumesAttached, volumesInUse]
    stages:
      - name: starting
        state: Running
        object: {status: {conditions: [{type: Ready, status: 'False', reason: KubeletNotReady}]}}
      - name: silent
        state: Running
        fair: Failed
        object: {status: {conditions: [{type: Ready, status: Unknown, reason: NodeStatusUnknown}]}}
      - name: ready
        state: Succeeded
        reason: KubeletReady
        object: {status: {conditions: [{type: Ready, status: 'True', reason: KubeletReady}]}}

  - group: apiextensions.k8s.io
    kind: CustomResourceDefinition
    version: v1
    shortNames: [crd, crds]
    note: It has failed if another type has one of its names, even if it is still served under its earlier ones
    source:
      repository: kubernetes/apiextensions-apiserver
      revision: 1aa2717a5
      files:
        - pkg/controller/status/naming_controller.go
        - pkg/controller/establish/establishing_controller.go
        - pkg/controller/finalizer/crd_finalizer.go
    success: condition("Established") && !condition("Terminating")
    failure: condition("NamesAccepted", "False")
    # `Established` is about its first names, and is written once.
    anyGeneration: true
    ongoing: true
    pods: none
    progress: |-
      condition("Terminating").message ?? status.conditions.#(reason == "InvalidCABundle").message
      ?? if(condition("Established"), null, "it is not served yet")
    states:
      - path: status.conditions.#.type
        succeeded: [Established]
        others: [NamesAccepted, NonStructuralSchema, Terminating, KubernetesAPIApprovalPolicyConformant]
    allKeys:
      status: [acceptedNames, conditions, observedGeneration, storedVersions]
    stages:
      - name: installing
        state: Running
        object:
          status:
            conditions:
              - &named {type: NamesAccepted, status: 'True', reason: NoConflicts}
              - {type: Established, status: 'False', reason: Installing}
      - name: without its webhook's authority
        state: Running
        fair: Failed
        object: {status: {conditions: [*named, {type: Established, status: 'False', reason: InvalidCABundle}]}}
      - name: being deleted
        state: Running
        fair: Succeeded
        object:
          status:
            conditions:
              - *named
              - &established {type: Established, status: 'True', reason: InitialNamesAccepted}
              - {type: Terminating, status: 'True', reason: InstanceDeletionInProgress}
      - name: established
        state: Succeeded
        reason: InitialNamesAccepted
        object: {status: {conditions: [*named, *established]}}
      - name: refused its names
        state: Failed
        reason: PluralConflict
        message: The name is taken
        object:
          status:
            conditions:
              - {type: NamesAccepted, status: 'False', reason: PluralConflict, message: The name is taken}
              - {type: Established, status: 'False', reason: NotAccepted}
      - name: refused a new name
        state: Failed
        fair: Succeeded
        reason: ShortNamesConflict
        object:
          status: {conditions: [{type: NamesAccepted, status: 'False', reason: ShortNamesConflict}, *established]}

  - group: apiregistration.k8s.io
    kind: APIService
    version: v1
    note: It never fails, as the API server keeps trying its Service
    source:
      repository: kubernetes/kube-aggregator
      revision: '232ca687'
      files: [pkg/controllers/status/remote/remote_available_controller.go]
    success: condition("Available")
    ongoing: true
    pods: none
    progress: status.conditions.#(type == "Available").message ?? "the API server has not tried it yet"
    states:
      - {path: status.conditions.#.type, complete: true, succeeded: [Available]}
      - path: status.conditions.#.reason
        others:
          [Passed, Local, ServiceNotFound, ServiceAccessError, ServicePortError, EndpointsAccessError,
           EndpointsNotFound, MissingEndpoints, FailedDiscoveryCheck]
    allKeys:
      status: [conditions]
    stages:
      - name: waiting for its Pods
        state: Running
        object: {status: {conditions: [{type: Available, status: 'False', reason: MissingEndpoints}]}}
      - name: not answering
        state: Running
        fair: Failed
        object: {status: {conditions: [{type: Available, status: 'False', reason: FailedDiscoveryCheck}]}}
      - name: available
        state: Succeeded
        reason: Passed
        object: {status: {conditions: [{type: Available, status: 'True', reason: Passed}]}}

  - group: certificates.k8s.io
    kind: CertificateSigningRequest
    version: v1
    shortNames: [csr]
    note: Approval alone is Running, until the certificate is there
    source:
      repository: kubernetes/api
      revision: 10b39a39b
      files: [certificates/v1/types.go]
    success: condition("Approved") && status.certificate != null
    failure: condition("Denied") || condition("Failed")
    anyGeneration: true
    part: true
    pods: none
    progress: if(condition("Approved"), "it is approved, but not signed yet", "it is not approved yet")
    states:
      - {path: status.conditions.#.type, failed: [Denied, Failed], others: [Approved]}
    allKeys:
      status: [certificate, conditions]
    stages:
      - name: approved
        state: Running
        fair: Succeeded
        object: {status: {conditions: [&approved {type: Approved, status: 'True'}]}}
      - {name: issued, state: Succeeded, object: {status: {certificate: UEVN, conditions: [*approved]}}}
      - {name: denied, state: Failed, object: {status: {conditions: [{type: Denied, status: 'True'}]}}}
      - name: refused by its signer
        state: Failed
        object: {status: {conditions: [*approved, {type: Failed, status: 'True'}]}}

causes:
  # By then most Pods would have been evicted from it, and a reboot would be over.
  - cause: NodeNotReady
    outlook: stuck
    each: object
    group: ''
    kind: Node
    when: awaited && status.conditions.#(type == "Ready" && status != "True" && age(lastTransitionTime) > 420)
