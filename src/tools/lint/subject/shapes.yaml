# The fields of the subjects of causes, as a JSON Schema. kubernetes/causes/subject.rs writes them.
# Each shape lists all of its fields, and `{}` claims nothing about one.

shapes:
  addedToAll:
    type: object
    properties: &addedToAll
      deleted: {type: boolean}
      events: {type: array, items: {$ref: '#/shapes/event'}}

  addedToPod:
    type: object
    properties: &addedToPod
      failed: {type: boolean}
      ended: {type: boolean}
      timedOut: {type: boolean}
      waitsOn: {type: array, items: {$ref: '#/shapes/need'}}

  addedToObject:
    type: object
    properties: &addedToObject
      owned: {type: boolean}
      awaited: {type: boolean}
      lastChild: {type: string}
      pods: {type: object, properties: {all: {type: integer}, running: {type: integer}}}

  need:
    type: object
    properties:
      kind: {type: string}
      name: {type: string}
      found: {type: boolean}
      cause: {type: string}
      outlook: {type: string, enum: [stuck, waiting]}
      message: {type: string}
      since: {type: string}

  addedToContainer:
    type: object
    properties: &addedToContainer
      init: {type: boolean}
      exit: {$ref: '#/shapes/terminated'}
      spec: {$ref: '#/shapes/container'}
      pod: {$ref: '#/properties/pod'}

  event:
    type: object
    properties:
      reason: {type: string}
      message: {type: string}
      container: {type: string}
      init: {type: boolean}
      time: {type: string}
      since: {type: string}
      type: {type: string, enum: [Warning, Normal]}
      count: {type: integer}

  pod:
    type: object
    properties: &pod
      apiVersion: {type: string}
      kind: {type: string}
      metadata: {}
      spec: {$ref: '#/shapes/podSpec'}
      status: {$ref: '#/shapes/podStatus'}

  podSpec:
    type: object
    properties:
      containers: {type: array, items: {$ref: '#/shapes/container'}}
      initContainers: {type: array, items: {$ref: '#/shapes/container'}}
      restartPolicy: {type: string, enum: [Always, OnFailure, Never]}
      nodeName: {type: string}
      schedulerName: {type: string}
      serviceAccountName: {type: string}
      serviceAccount: {type: string}
      priorityClassName: {type: string}
      preemptionPolicy: {type: string}
      runtimeClassName: {type: string}
      dnsPolicy: {type: string}
      hostname: {type: string}
      hostnameOverride: {type: string}
      subdomain: {type: string}
      activeDeadlineSeconds: {type: integer}
      terminationGracePeriodSeconds: {type: integer}
      priority: {type: integer}
      automountServiceAccountToken: {type: boolean}
      enableServiceLinks: {type: boolean}
      hostIPC: {type: boolean}
      hostNetwork: {type: boolean}
      hostPID: {type: boolean}
      hostUsers: {type: boolean}
      setHostnameAsFQDN: {type: boolean}
      shareProcessNamespace: {type: boolean}
      nodeSelector: {type: object, additionalProperties: {type: string}}
      overhead: {type: object, additionalProperties: {type: string}}
      resources: {$ref: '#/shapes/resources'}
      affinity: {}
      dnsConfig: {}
      ephemeralContainers: {}
      evictionResponders: {}
      hostAliases: {}
      imagePullSecrets: {}
      os: {}
      readinessGates: {}
      resourceClaims: {}
      schedulingGates: {}
      schedulingGroup: {}
      securityContext: {}
      tolerations: {}
      topologySpreadConstraints: {}
      volumes: {}
      workloadRef: {}

  podStatus:
    type: object
    properties:
      phase: {type: string}
      reason: {type: string}
      message: {type: string}
      startTime: {type: string}
      nominatedNodeName: {type: string}
      qosClass: {type: string}
      hostIP: {type: string}
      podIP: {type: string}
      resize: {type: string}
      conditions: {type: array, items: {$ref: '#/shapes/podCondition'}}
      containerStatuses: {type: array, items: {$ref: '#/shapes/containerStatus'}}
      initContainerStatuses: {type: array, items: {$ref: '#/shapes/containerStatus'}}
      ephemeralContainerStatuses: {type: array, items: {$ref: '#/shapes/containerStatus'}}
      observedGeneration: {type: integer}
      allocatedResources: {type: object, additionalProperties: {type: string}}
      resources: {$ref: '#/shapes/resources'}
      extendedResourceClaimStatus: {}
      hostIPs: {}
      nodeAllocatableResourceClaimStatuses: {}
      podIPs: {}
      resourceClaimStatuses: {}
      volumeHealth: {}

  podCondition:
    type: object
    properties:
      type: {type: string}
      status: {type: string}
      reason: {type: string}
      message: {type: string}
      lastProbeTime: {type: string}
      lastTransitionTime: {type: string}
      observedGeneration: {type: integer}

  container:
    type: object
    properties:
      name: {type: string}
      image: {type: string}
      imagePullPolicy: {type: string}
      restartPolicy: {type: string}
      terminationMessagePath: {type: string}
      terminationMessagePolicy: {type: string}
      workingDir: {type: string}
      stdin: {type: boolean}
      stdinOnce: {type: boolean}
      tty: {type: boolean}
      resources: {$ref: '#/shapes/resources'}
      args: {}
      command: {}
      env: {}
      envFrom: {}
      lifecycle: {}
      livenessProbe: {}
      ports: {}
      readinessProbe: {}
      resizePolicy: {}
      restartPolicyRules: {}
      securityContext: {}
      startupProbe: {}
      volumeDevices: {}
      volumeMounts: {}

  resources:
    type: object
    properties:
      limits: {type: object, additionalProperties: {type: string}}
      requests: {type: object, additionalProperties: {type: string}}
      claims: {}

  containerStatus:
    type: object
    properties: &containerStatus
      name: {type: string}
      image: {type: string}
      imageID: {type: string}
      containerID: {type: string}
      stopSignal: {type: string}
      ready: {type: boolean}
      started: {type: boolean}
      restartCount: {type: integer}
      state: {$ref: '#/shapes/containerState'}
      lastState: {$ref: '#/shapes/containerState'}
      allocatedResources: {type: object, additionalProperties: {type: string}}
      resources: {$ref: '#/shapes/resources'}
      allocatedResourcesStatus: {}
      user: {}
      volumeMounts: {}

  containerState:
    type: object
    properties:
      waiting: {$ref: '#/shapes/waiting'}
      running: {$ref: '#/shapes/running'}
      terminated: {$ref: '#/shapes/terminated'}

  terminated:
    type: object
    properties:
      exitCode: {type: integer}
      signal: {type: integer}
      reason: {type: string}
      message: {type: string}
      startedAt: {type: string}
      finishedAt: {type: string}
      containerID: {type: string}

  waiting:
    type: object
    properties:
      reason: {type: string}
      message: {type: string}

  running:
    type: object
    properties:
      startedAt: {type: string}

# One for each value of `each`.
properties:
  container:
    type: object
    properties:
      <<: [*containerStatus, *addedToContainer, *addedToAll]
  pod:
    type: object
    properties:
      <<: [*pod, *addedToPod, *addedToAll]
  # It may be of any kind.
  object:
    type: object
    additionalProperties: true
    properties:
      <<: [*addedToObject, *addedToPod, *addedToAll]
