version: 1
rules:
  - group: example.com
    kind: Render
    success: status.phase != "Broken"
    failure: status.phase == "Broken"
    stages:
      - {name: queued, state: Running, object: {status: {phase: Queued}}}
      - {name: done, state: Succeeded, object: {status: {phase: Done}}}
      - {name: broken, state: Failed, object: {status: {phase: Broken}}}
