version: 1
rules:
  - group: example.com
    kind: Render
    success: status.phase == "Done"
    failure: status.phase in ["Broken", "Cancelled"]
    times:
      started: [status.began]
      finished: [status.ended]
    stages:
      - {name: queued, state: Running, object: {status: {phase: Queued}}}
      - {name: rendering, state: Running, object: {status: {phase: Rendering}}}
      - {name: done, state: Succeeded, object: {status: {phase: Done}}}
      - {name: broken, state: Failed, object: {status: {phase: Broken}}}
      - {name: called off, state: Failed, object: {status: {phase: Cancelled}}}
