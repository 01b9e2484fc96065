# Invented, for rules.yaml. They are judged at 2026-12-25T18:00:00Z.
apiVersion: example.com/v1
kind: Render
metadata:
  { name: intro, namespace: film, uid: a1, labels: { team: fx }, creationTimestamp: "2026-12-25T17:00:00Z" }
status:
  phase: Broken
  began: "2026-12-25T17:01:00Z"
  lastError: "You have reached your pull rate limit as 'ada': dckr_jti_Zm9vYmFy"
---
apiVersion: v1
kind: Pod
metadata:
  name: intro-0
  namespace: film
  uid: a2
  ownerReferences: [{ apiVersion: example.com/v1, kind: Render, name: intro, uid: a1, controller: true }]
status:
  phase: Failed
  containerStatuses:
    - { name: main, state: { terminated: { exitCode: 65, finishedAt: "2026-12-25T17:02:00Z" } } }
---
apiVersion: example.com/v1
kind: Render
metadata: { name: late, namespace: film, creationTimestamp: "2026-12-25T16:59:00Z" }
status: { phase: Queued }
---
apiVersion: example.com/v1
kind: Render
metadata: { name: in-time, namespace: film, creationTimestamp: "2026-12-25T17:01:00Z" }
status: { phase: Queued }
---
apiVersion: storage.example.com/v1
kind: Bucket
metadata: { name: frames }
status: { conditions: [{ type: Ready, status: "True" }] }
---
apiVersion: batch/v1
kind: Job
metadata: { name: once, namespace: film }
status: { succeeded: 1, conditions: [{ type: Complete, status: "True" }] }
