version: 1
rules:
  - group: example.com
    kind: Render
    success: 'status.phase == "Done"'
    failure: 'status.phase == "Failed" || status.attempts > 3'
    message: status.lastError
