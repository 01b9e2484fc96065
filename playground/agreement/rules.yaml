# A user's rules, for objects.yaml: a kind of their own, a wildcard, half of a built-in rule, and a cause.
version: 1
let:
  phase: status.phase
rules:
  - group: example.com
    kind: Render
    success: $phase == "Done"
    failure: $phase == "Broken" || $phase == "Queued" && age(metadata.creationTimestamp) > 3600
    message: status.lastError
    times:
      started: [status.began]
  - group: "*.example.com"
    kind: "*"
    success: condition("Ready")
  - group: batch
    kind: Job
    success: status.succeeded >= 2
causes:
  - cause: BadScene
    outlook: ended
    each: container
    when: exit.exitCode == 65
    exitCode: exit.exitCode
