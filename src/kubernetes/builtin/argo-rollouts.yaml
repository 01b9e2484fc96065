# Argo Rollouts.
version: 1
rules:
  - &analysis
    group: argoproj.io
    kind: AnalysisRun
    version: v1alpha1
    note: Success is spelled `Successful`. `Error` is Failed, and so is `Inconclusive`
    source:
      repository: argoproj/argo-rollouts
      revision: '9f8d111d8f'
      files: [analysis/analysis.go]
    success: status.phase == "Successful"
    failure: status.phase in ["Failed", "Error", "Inconclusive"]
    fields: {spec.metrics.#.successCondition: string}
    states:
      - path: status.phase
        complete: true
        succeeded: [Successful]
        failed: [Failed, Error, Inconclusive]
        others: [Pending, Running]
    allKeys:
      status: [completedAt, dryRunSummary, message, metricResults, phase, runSummary, startedAt]
      status.metricResults.#:
        [consecutiveError, consecutiveSuccess, count, dryRun, error, failed, inconclusive, measurements, message,
         metadata, name, phase, successful]
    stages:
      - name: running
        state: Running
        object: {status: {phase: Running, metricResults: [{phase: Running, successful: 1}]}}
      - name: running after a bad measurement
        state: Running
        object: {status: {phase: Running, metricResults: [{phase: Running, failed: 1}]}}
      - name: succeeded
        state: Succeeded
        object: {status: {phase: Successful, metricResults: [{phase: Successful, successful: 3}]}}
      - name: succeeded after a bad measurement
        state: Succeeded
        object: {status: {phase: Successful, metricResults: [{phase: Successful, successful: 2, failed: 1}]}}
      - name: terminated
        state: Succeeded
        fair: Failed
        message: It was told to stop
        object:
          spec: {terminate: true}
          status: {phase: Successful, message: It was told to stop, metricResults: [{phase: Successful, successful: 1}]}
      - name: failed
        state: Failed
        message: Too many bad measurements
        object:
          status: {phase: Failed, message: Too many bad measurements, metricResults: [{phase: Failed, failed: 2}]}
      - name: inconclusive
        state: Failed
        fair: Succeeded
        message: Neither good nor bad
        object:
          status:
            phase: Inconclusive
            message: Neither good nor bad
            metricResults: [{phase: Inconclusive, inconclusive: 1}]
      - name: ended by an error
        state: Failed
        message: Nothing could be measured
        object: {status: {phase: Error, message: Nothing could be measured, metricResults: [{phase: Error, error: 5}]}}
      - name: invalid
        state: Failed
        message: The spec is wrong
        object: {status: {phase: Error, message: The spec is wrong}}

  - <<: *analysis
    kind: Experiment
    source:
      repository: argoproj/argo-rollouts
      revision: '9f8d111d8f'
      files: [experiments/experiment.go, experiments/conditions.go]
    allKeys:
      status: [analysisRuns, availableAt, conditions, message, phase, templateStatuses]
      status.analysisRuns.#: [analysisRun, message, name, phase]
    # Its one condition stays true after a failure.
    stages:
      - name: pending
        state: Running
        object: {status: {phase: Pending, conditions: [{type: Progressing, status: 'True', reason: ReplicaSetUpdated}]}}
      - name: running
        state: Running
        object:
          status:
            phase: Running
            analysisRuns: [{name: check, phase: Running}]
            conditions: [{type: Progressing, status: 'True', reason: NewReplicaSetAvailable}]
      - name: succeeded
        state: Succeeded
        object:
          status:
            phase: Successful
            analysisRuns: [{name: check, phase: Successful}]
            conditions: [{type: Progressing, status: 'False', reason: ExperimentCompleted}]
      - name: failed
        state: Failed
        message: An analysis failed
        object:
          status:
            phase: Failed
            message: An analysis failed
            analysisRuns: [{name: check, phase: Failed}]
            conditions: [{type: Progressing, status: 'True', reason: NewReplicaSetAvailable}]
      - name: inconclusive
        state: Failed
        fair: Succeeded
        message: Neither good nor bad
        object:
          status:
            phase: Inconclusive
            message: Neither good nor bad
            analysisRuns: [{name: check, phase: Inconclusive}]
            conditions: [{type: Progressing, status: 'True', reason: NewReplicaSetAvailable}]
      - name: ended by an error
        state: Failed
        message: No such template
        object:
          status:
            phase: Error
            message: No such template
            analysisRuns: [{name: check, phase: Error}]
            conditions: [{type: Progressing, status: 'True', reason: NewReplicaSetAvailable}]
