# Apache's Spark operator.
version: 1
let:
  released: status.currentState.currentStateSummary in ["ResourceReleased", "TerminatedWithoutReleaseResources"]
  # The last state that isn't about releasing its resources.
  outcome: |-
    max_by(entries(status.stateTransitionHistory).#(
      value.currentStateSummary not in ["ResourceReleased", "TerminatedWithoutReleaseResources"])#,
      number(key)).value
  # The state that ended its last attempt, unless another is under way. A restart may move the history.
  ending: |-
    if(status.currentState.currentStateSummary == "ScheduledToRestart",
      max_by([entries(status.stateTransitionHistory), entries(status.previousAttemptSummary.stateTransitionHistory)].@flatten
        .#(value.currentStateSummary != "ScheduledToRestart")#, number(key)).value,
      if($released, $outcome, status.currentState))
  isUnsubmitted: $ending.currentStateSummary == "SchedulingFailure"
rules:
  - group: spark.apache.org
    kind: SparkApplication
    anyGeneration: true
    version: v1
    note: It ends when its resources are released, with the outcome of the state before that
    source:
      repository: apache/spark-kubernetes-operator
      revision: d5acafd24a
      files:
        - spark-operator-api/src/main/java/org/apache/spark/k8s/operator/status/ApplicationStatus.java
        - spark-operator-api/src/main/java/org/apache/spark/k8s/operator/status/ApplicationStateSummary.java
    success: '$released && $outcome.currentStateSummary == "Succeeded"'
    failure: '$released && !($outcome.currentStateSummary == "Succeeded")'
    message: '$outcome.message'
    pods:
      label: spark.operator/spark-app-name
      # A long name is hashed instead, and then the Events of a driver that is gone aren't found.
      named: |-
        spec.sparkConf."spark.kubernetes.driver.pod.name"
        ?? format("{}-{}-driver", metadata.name, status.currentAttemptSummary.attemptInfo.id ?? 0)
    states:
      - path: status.currentState.currentStateSummary
        others:
          [Submitted, ScheduledToRestart, DriverRequested, DriverStarted, DriverReady,
           InitializedBelowThresholdExecutors, RunningHealthy, RunningWithPartialCapacity,
           RunningWithBelowThresholdExecutors, DriverStartTimedOut, ExecutorsStartTimedOut, DriverReadyTimedOut,
           Succeeded, Failed, SchedulingFailure, DriverEvicted, ResourceReleased, TerminatedWithoutReleaseResources]
    fields:
      status.stateTransitionHistory.*.currentStateSummary: string
    allKeys:
      status: [currentAttemptSummary, currentState, previousAttemptSummary, stateTransitionHistory]
      status.currentState: [currentStateSummary, lastObservedDriverStatus, lastTransitionTime, message]
      status.stateTransitionHistory.*: [currentStateSummary, lastObservedDriverStatus, lastTransitionTime, message]
    # The histories show few of their steps.
    stages:
      - name: submitted
        state: Running
        object:
          status:
            currentState: {currentStateSummary: Submitted, message: Now Submitted}
            stateTransitionHistory: {'0': {currentStateSummary: Submitted, message: Now Submitted}}
      - name: pending
        state: Running
        object:
          status:
            currentState: {currentStateSummary: DriverRequested, message: Now DriverRequested}
            stateTransitionHistory:
              '0': {currentStateSummary: Submitted, message: Now Submitted}
              '1': {currentStateSummary: DriverRequested, message: Now DriverRequested}
      - name: running
        state: Running
        object:
          status:
            currentState: {currentStateSummary: RunningHealthy, message: Now RunningHealthy}
            stateTransitionHistory:
              '3': {currentStateSummary: DriverReady, message: Now DriverReady}
              '4': {currentStateSummary: RunningHealthy, message: Now RunningHealthy}
      - name: short of executors
        state: Running
        object:
          status:
            currentState:
              currentStateSummary: RunningWithBelowThresholdExecutors
              message: Now RunningWithBelowThresholdExecutors
            stateTransitionHistory:
              '4': {currentStateSummary: RunningHealthy, message: Now RunningHealthy}
              '5':
                currentStateSummary: RunningWithBelowThresholdExecutors
                message: Now RunningWithBelowThresholdExecutors
      - name: retrying
        state: Running
        object:
          status:
            currentState: {currentStateSummary: ScheduledToRestart, message: Now ScheduledToRestart}
            stateTransitionHistory:
              '5': {currentStateSummary: Failed, message: Now Failed}
              '6': {currentStateSummary: ScheduledToRestart, message: Now ScheduledToRestart}
      # From these two, its restart policy may still run it again.
      - name: after its driver succeeded
        state: Running
        fair: Succeeded
        object:
          status:
            currentState: {currentStateSummary: Succeeded, message: Now Succeeded}
            stateTransitionHistory:
              '4': {currentStateSummary: RunningHealthy, message: Now RunningHealthy}
              '5': {currentStateSummary: Succeeded, message: Now Succeeded}
      - name: after its driver failed
        state: Running
        fair: Failed
        object:
          status:
            currentState: {currentStateSummary: Failed, message: Now Failed}
            stateTransitionHistory:
              '4': {currentStateSummary: RunningHealthy, message: Now RunningHealthy}
              '5': {currentStateSummary: Failed, message: Now Failed}
      - name: succeeded
        state: Succeeded
        message: Now Succeeded
        object:
          status:
            currentState: {currentStateSummary: ResourceReleased, message: Now ResourceReleased}
            stateTransitionHistory:
              '5': {currentStateSummary: Succeeded, message: Now Succeeded}
              '6': {currentStateSummary: ResourceReleased, message: Now ResourceReleased}
      - name: succeeded after a retry
        state: Succeeded
        message: Now Succeeded
        object:
          status:
            currentState: {currentStateSummary: ResourceReleased, message: Now ResourceReleased}
            stateTransitionHistory:
              '5': {currentStateSummary: Failed, message: Now Failed}
              '11': {currentStateSummary: Succeeded, message: Now Succeeded}
              '12': {currentStateSummary: ResourceReleased, message: Now ResourceReleased}
      - name: succeeded, keeping its resources
        state: Succeeded
        message: Now Succeeded
        object:
          status:
            currentState:
              currentStateSummary: TerminatedWithoutReleaseResources
              message: Now TerminatedWithoutReleaseResources
            stateTransitionHistory:
              '5': {currentStateSummary: Succeeded, message: Now Succeeded}
              '6':
                currentStateSummary: TerminatedWithoutReleaseResources
                message: Now TerminatedWithoutReleaseResources
      - name: failed, keeping its resources
        state: Failed
        message: Now Failed
        object:
          status:
            currentState:
              currentStateSummary: TerminatedWithoutReleaseResources
              message: Now TerminatedWithoutReleaseResources
            stateTransitionHistory:
              '5': {currentStateSummary: Failed, message: Now Failed}
              '6':
                currentStateSummary: TerminatedWithoutReleaseResources
                message: Now TerminatedWithoutReleaseResources
      - name: failed
        state: Failed
        message: Now Failed
        object:
          status:
            currentState: {currentStateSummary: ResourceReleased, message: Now ResourceReleased}
            stateTransitionHistory:
              '5': {currentStateSummary: Failed, message: Now Failed}
              '6': {currentStateSummary: ResourceReleased, message: Now ResourceReleased}
      - name: evicted
        state: Failed
        message: Now DriverEvicted
        object:
          status:
            currentState: {currentStateSummary: ResourceReleased, message: Now ResourceReleased}
            stateTransitionHistory:
              '5': {currentStateSummary: DriverEvicted, message: Now DriverEvicted}
              '6': {currentStateSummary: ResourceReleased, message: Now ResourceReleased}
      - name: never scheduled
        state: Failed
        message: Now SchedulingFailure
        object:
          status:
            currentState: {currentStateSummary: ResourceReleased, message: Now ResourceReleased}
            stateTransitionHistory:
              '1': {currentStateSummary: SchedulingFailure, message: Now SchedulingFailure}
              '2': {currentStateSummary: ResourceReleased, message: Now ResourceReleased}
      - name: too slow to start its driver
        state: Failed
        message: Now DriverStartTimedOut
        object:
          status:
            currentState: {currentStateSummary: ResourceReleased, message: Now ResourceReleased}
            stateTransitionHistory:
              '2': {currentStateSummary: DriverStartTimedOut, message: Now DriverStartTimedOut}
              '3': {currentStateSummary: ResourceReleased, message: Now ResourceReleased}
      - name: too slow to get ready
        state: Failed
        message: Now DriverReadyTimedOut
        object:
          status:
            currentState: {currentStateSummary: ResourceReleased, message: Now ResourceReleased}
            stateTransitionHistory:
              '3': {currentStateSummary: DriverReadyTimedOut, message: Now DriverReadyTimedOut}
              '4': {currentStateSummary: ResourceReleased, message: Now ResourceReleased}
      - name: too slow to start its executors
        state: Failed
        message: Now ExecutorsStartTimedOut
        object:
          status:
            currentState: {currentStateSummary: ResourceReleased, message: Now ResourceReleased}
            stateTransitionHistory:
              '5': {currentStateSummary: ExecutorsStartTimedOut, message: Now ExecutorsStartTimedOut}
              '6': {currentStateSummary: ResourceReleased, message: Now ResourceReleased}
      - name: cancelled
        state: Failed
        message: Now RunningHealthy
        object:
          status:
            currentState: {currentStateSummary: ResourceReleased, message: Now ResourceReleased}
            stateTransitionHistory:
              '4': {currentStateSummary: RunningHealthy, message: Now RunningHealthy}
              '5': {currentStateSummary: ResourceReleased, message: Now ResourceReleased}

causes:
  # The message goes on with a stack trace.
  - &unsubmitted
    cause: QuotaExceeded
    outlook: stuck
    each: object
    group: spark.apache.org
    kind: SparkApplication
    when: $isUnsubmitted && contains($ending.message, "exceeded quota")
    message: |-
      split(split($ending.message, "\n").#(matches(@, "is forbidden|exceeded quota|webhook"))
        ?? split($ending.message, "\n").0, " Received status: ").0
    since: $ending.lastTransitionTime

  - <<: *unsubmitted
    cause: PodRejected
    when: $isUnsubmitted && matches($ending.message, 'is forbidden|admission webhook|failed calling webhook')

  - <<: *unsubmitted
    cause: SubmissionFailed
    when: $isUnsubmitted

  # What is known of a driver that is gone.
  - &lost
    cause: Evicted
    outlook: ended
    fallback: true
    each: object
    group: spark.apache.org
    kind: SparkApplication
    when: '[$ending].#(currentStateSummary == "DriverEvicted")'
    message: $ending.lastObservedDriverStatus.message

  - <<: *lost
    cause: PodDeleted
    when: '[$ending].#(message % "Driver removed*")'
