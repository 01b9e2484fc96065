apiVersion: batch/v1
kind: Job
metadata:
  creationTimestamp: '2026-12-25T08:48:25Z'
  generation: 1
  labels:
    app: resnet
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:app: {}
      f:spec:
        f:backoffLimit: {}
        f:completionMode: {}
        f:completions: {}
        f:manualSelector: {}
        f:parallelism: {}
        f:podReplacementPolicy: {}
        f:suspend: {}
        f:template:
          f:metadata:
            f:labels:
              .: {}
              f:app: {}
          f:spec:
            f:containers:
              k:{"name":"trainer"}:
                .: {}
                f:args: {}
                f:command: {}
                f:env:
                  .: {}
                  k:{"name":"BATCH_SIZE"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                  k:{"name":"CHECKPOINT_DIR"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                  k:{"name":"DATA_DIR"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                  k:{"name":"EPOCHS"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                  k:{"name":"LEARNING_RATE"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                  k:{"name":"NCCL_DEBUG"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                  k:{"name":"OMP_NUM_THREADS"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                  k:{"name":"POD_NAME"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      .: {}
                      f:fieldRef: {}
                  k:{"name":"POD_NAMESPACE"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      .: {}
                      f:fieldRef: {}
                  k:{"name":"PYTHONUNBUFFERED"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                  k:{"name":"RUN_NOTE"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                  k:{"name":"RUN_TAGS"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                f:image: {}
                f:imagePullPolicy: {}
                f:name: {}
                f:resources:
                  .: {}
                  f:limits:
                    .: {}
                    f:cpu: {}
                    f:memory: {}
                  f:requests:
                    .: {}
                    f:cpu: {}
                    f:memory: {}
                f:terminationMessagePath: {}
                f:terminationMessagePolicy: {}
                f:volumeMounts:
                  .: {}
                  k:{"mountPath":"/data"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
                  k:{"mountPath":"/dev/shm"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
            f:dnsPolicy: {}
            f:restartPolicy: {}
            f:schedulerName: {}
            f:securityContext: {}
            f:terminationGracePeriodSeconds: {}
            f:volumes:
              .: {}
              k:{"name":"data"}:
                .: {}
                f:name: {}
                f:persistentVolumeClaim:
                  .: {}
                  f:claimName: {}
              k:{"name":"shm"}:
                .: {}
                f:emptyDir:
                  .: {}
                  f:medium: {}
                  f:sizeLimit: {}
                f:name: {}
    manager: kubectl-create
    operation: Update
    time: '2026-12-25T08:48:25Z'
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions: {}
        f:failed: {}
        f:ready: {}
        f:startTime: {}
        f:terminating: {}
        f:uncountedTerminatedPods: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: '2026-12-25T08:48:28Z'
  name: resnet-trial-7xk2p
  namespace: kubeflow
  resourceVersion: '225'
  uid: 61e220f0-ffd4-4c96-a944-776b26e88b9c
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 61e220f0-ffd4-4c96-a944-776b26e88b9c
  suspend: false
  template:
    metadata:
      labels:
        app: resnet
        batch.kubernetes.io/controller-uid: 61e220f0-ffd4-4c96-a944-776b26e88b9c
        batch.kubernetes.io/job-name: resnet-trial-7xk2p
        controller-uid: 61e220f0-ffd4-4c96-a944-776b26e88b9c
        job-name: resnet-trial-7xk2p
    spec:
      containers:
      - args:
        - --model=resnet50
        - --lr=$(LEARNING_RATE)
        - --momentum=0.9
        - --amp
        command:
        - python3
        - -m
        - train
        env:
        - name: DATA_DIR
          value: /data/imagenet
        - name: CHECKPOINT_DIR
          value: /ckpt
        - name: LEARNING_RATE
          value: '0.0125'
        - name: BATCH_SIZE
          value: '256'
        - name: EPOCHS
          value: '90'
        - name: OMP_NUM_THREADS
          value: '8'
        - name: NCCL_DEBUG
          value: WARN
        - name: PYTHONUNBUFFERED
          value: '1'
        - name: RUN_TAGS
          value: '{"team":"vision","status":"trial"}'
        - name: RUN_NOTE
          value: 'réglage: loss < 0.5 && acc > 0.9'
        - name: POD_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        image: vision/resnet-trainer:2.4.1
        imagePullPolicy: IfNotPresent
        name: trainer
        resources:
          limits:
            cpu: '8'
            memory: 32Gi
          requests:
            cpu: '4'
            memory: 16Gi
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /data
          name: data
          readOnly: true
        - mountPath: /dev/shm
          name: shm
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes:
      - name: data
        persistentVolumeClaim:
          claimName: imagenet
      - emptyDir:
          medium: Memory
          sizeLimit: 2Gi
        name: shm
status:
  conditions:
  - lastProbeTime: '2026-12-25T08:48:28Z'
    lastTransitionTime: '2026-12-25T08:48:28Z'
    message: Job has reached the specified backoff limit
    reason: BackoffLimitExceeded
    status: 'True'
    type: FailureTarget
  - lastProbeTime: '2026-12-25T08:48:28Z'
    lastTransitionTime: '2026-12-25T08:48:28Z'
    message: Job has reached the specified backoff limit
    reason: BackoffLimitExceeded
    status: 'True'
    type: Failed
  failed: 1
  ready: 0
  startTime: '2026-12-25T08:48:25Z'
  terminating: 0
  uncountedTerminatedPods: {}
