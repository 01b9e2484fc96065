# Every key of format version 1.
version: 1
rules:
  - &render
    group: example.com
    kind: Render
    success: status.frames == status.total
    failure: >-
      exists(status.error)
      || status.attempts > 3
    reason: status.code
    message: "status.error"
  - <<: *render
    kind: Encode
---
version: 1
rules:
  - group: example.com
    kind: Legacy
    dialect: gjson
    success: 'status.[@this].#(phase=="Done")'
