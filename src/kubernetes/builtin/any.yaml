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
