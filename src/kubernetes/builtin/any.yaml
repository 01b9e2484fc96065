# What holds for any kind, unless its own rule says otherwise.
version: 1
rules:
  - group: '*'
    kind: '*'
    times:
      started: [status.startTime, status.startedAt, status.startTimestamp]
      finished:
        - status.completionTime
        - status.completionTimestamp
        - status.finishedAt
        - status.endTime
        - status.terminationTime
        - status.conditions.#(status == "True")#.lastTransitionTime
    # A refused Pod, in the words of Kubernetes' own controllers, Kubeflow's, JobSet's and Ray's. They hold for
    # any kind, as the refusal may be on an object that has no rule.
    staleEvents:
      - reasons: [FailedCreate, FailedCreatePod, JobCreationFailed, FailedToCreateHeadPod, FailedToCreateWorkerPod]
        after: [SuccessfulCreate, SuccessfulCreatePod, CreatedHeadPod, CreatedWorkerPod]
      # Kueue and Volcano say these of a job of any kind.
      - reasons: [WorkloadPriorityClassNotFound, JobNestingTooDeep]
        after: [CreatedWorkload, UpdatedWorkload, Started]
      - reasons: [PodGroupPending]
        after: [SuccessfulCreate]
    # Many operators took these from Kubeflow's.
    omittedWhenZero:
      [status.replicaStatuses.*.active, status.replicaStatuses.*.succeeded, status.replicaStatuses.*.failed]
