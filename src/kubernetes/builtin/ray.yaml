# KubeRay.
version: 1
rules:
  - group: ray.io
    kind: RayJob
    version: v1
    note: '`jobStatus` counts only once the deployment is `Complete`. `ValidationFailed` is Failed'
    source:
      repository: ray-project/kuberay
      revision: feeaf72fac
      files: [ray-operator/controllers/ray/rayjob_controller.go, ray-operator/apis/ray/v1/rayjob_types.go]
    success: status.jobDeploymentStatus == "Complete" && status.jobStatus == "SUCCEEDED"
    failure: |-
      status.jobDeploymentStatus in ["Failed", "ValidationFailed"]
      || (status.jobDeploymentStatus == "Complete" && !(status.jobStatus == "SUCCEEDED"))
    pods:
      label: ray.io/cluster
      labelValue: status.rayClusterName
      # The Pod that submits the job is not of the cluster, so no label is on all its Pods.
      selector: 'null'
    # The `jobStatus` `FAILED` also shows as a failed deployment. `STOPPED` shows nowhere else.
    states:
      - path: status.jobDeploymentStatus
        succeeded: [Complete]
        failed: [Failed, ValidationFailed]
        others: [Initializing, Waiting, Running, Retrying, Suspending, Suspended]
      - path: status.jobStatus
        complete: true
        succeeded: [SUCCEEDED]
        failed: [STOPPED]
        others: [FAILED, PENDING, RUNNING]
    allKeys:
      status:
        [dashboardURL, endTime, failed, jobDeploymentStatus, jobId, jobStatus, jobStatusCheckFailureStartTime, message,
         observedGeneration, rayClusterName, rayClusterStatus, rayJobInfo, reason, startTime, succeeded]
    stages:
      - name: starting its cluster
        state: Running
        object:
          status: {startTime: '2026-01-01T10:00:00Z', jobDeploymentStatus: Initializing, succeeded: 0, failed: 0}
      - name: waiting for the user to submit
        state: Running
        object: {status: {startTime: '2026-01-01T10:00:00Z', jobDeploymentStatus: Waiting, succeeded: 0, failed: 0}}
      - name: pending
        state: Running
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            jobDeploymentStatus: Running
            jobStatus: PENDING
            succeeded: 0
            failed: 0
      - name: running
        state: Running
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            jobDeploymentStatus: Running
            jobStatus: RUNNING
            succeeded: 0
            failed: 0
      - name: retrying
        state: Running
        fair: Failed
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            jobDeploymentStatus: Retrying
            jobStatus: FAILED
            succeeded: 0
            failed: 1
      - name: on its last retry
        state: Running
        object:
          spec: {backoffLimit: 2}
          status:
            startTime: '2026-01-01T10:00:00Z'
            jobDeploymentStatus: Running
            jobStatus: RUNNING
            succeeded: 0
            failed: 2
      - name: suspending
        state: Running
        object:
          spec: {suspend: true}
          status:
            startTime: '2026-01-01T10:00:00Z'
            jobDeploymentStatus: Suspending
            jobStatus: RUNNING
            succeeded: 0
            failed: 0
      - name: suspended
        state: Running
        object:
          spec: {suspend: true}
          status: {startTime: '2026-01-01T10:00:00Z', jobDeploymentStatus: Suspended, succeeded: 0, failed: 0}
      - name: waiting for its submitter (SUCCEEDED)
        state: Running
        fair: Succeeded
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            jobDeploymentStatus: Running
            jobStatus: SUCCEEDED
            succeeded: 0
            failed: 0
      - name: succeeded
        state: Succeeded
        message: The job is done
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            endTime: '2026-01-01T10:05:00Z'
            jobDeploymentStatus: Complete
            jobStatus: SUCCEEDED
            succeeded: 1
            failed: 0
            message: The job is done
      - name: succeeded after a retry
        state: Succeeded
        message: The job is done
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            endTime: '2026-01-01T10:05:00Z'
            jobDeploymentStatus: Complete
            jobStatus: SUCCEEDED
            succeeded: 1
            failed: 1
            message: The job is done
      - name: failed
        state: Failed
        reason: AppFailed
        message: The entry point failed
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            endTime: '2026-01-01T10:05:00Z'
            jobDeploymentStatus: Failed
            jobStatus: FAILED
            succeeded: 0
            failed: 1
            reason: AppFailed
            message: The entry point failed
      - name: never submitted
        state: Failed
        reason: SubmissionFailed
        message: The submitter failed
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            endTime: '2026-01-01T10:05:00Z'
            jobDeploymentStatus: Failed
            succeeded: 0
            failed: 1
            reason: SubmissionFailed
            message: The submitter failed
      - name: past its deadline
        state: Failed
        reason: DeadlineExceeded
        message: It ran for too long
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            endTime: '2026-01-01T10:05:00Z'
            jobDeploymentStatus: Failed
            jobStatus: RUNNING
            succeeded: 0
            failed: 1
            reason: DeadlineExceeded
            message: It ran for too long
      - name: past its deadline at the very end (SUCCEEDED)
        state: Failed
        fair: Succeeded
        reason: DeadlineExceeded
        message: It ran for too long
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            endTime: '2026-01-01T10:05:00Z'
            jobDeploymentStatus: Failed
            jobStatus: SUCCEEDED
            succeeded: 0
            failed: 1
            reason: DeadlineExceeded
            message: It ran for too long
      - name: too slow to start
        state: Failed
        reason: PreRunningDeadlineExceeded
        message: No cluster came up
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            endTime: '2026-01-01T10:05:00Z'
            jobDeploymentStatus: Failed
            succeeded: 0
            failed: 1
            reason: PreRunningDeadlineExceeded
            message: No cluster came up
      - name: out of touch with its cluster
        state: Failed
        reason: JobStatusCheckTimeoutExceeded
        message: No answer came
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            endTime: '2026-01-01T10:05:00Z'
            jobDeploymentStatus: Failed
            jobStatus: RUNNING
            succeeded: 0
            failed: 1
            reason: JobStatusCheckTimeoutExceeded
            message: No answer came
      - name: left behind by its submitter
        state: Failed
        reason: JobDeploymentStatusTransitionGracePeriodExceeded
        message: The job did not end
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            endTime: '2026-01-01T10:05:00Z'
            jobDeploymentStatus: Failed
            jobStatus: FAILED
            succeeded: 0
            failed: 1
            reason: JobDeploymentStatusTransitionGracePeriodExceeded
            message: The job did not end
      - name: invalid
        state: Failed
        reason: ValidationFailed
        message: The spec is wrong
        object: {status: {jobDeploymentStatus: ValidationFailed, reason: ValidationFailed, message: The spec is wrong}}
      - name: stopped (Complete)
        state: Failed
        fair: Succeeded
        object:
          status:
            startTime: '2026-01-01T10:00:00Z'
            endTime: '2026-01-01T10:05:00Z'
            jobDeploymentStatus: Complete
            jobStatus: STOPPED
            succeeded: 0
            failed: 0
