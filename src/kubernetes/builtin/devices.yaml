# The claims on devices. What a Pod's own status and Events tell of them is the general cause ResourceClaim.
version: 1
causes:
  - cause: UnusableClaim
    outlook: stuck
    each: object
    group: resource.k8s.io
    kind: ResourceClaim
    when: exists(metadata.deletionTimestamp) && awaited
    message: '"it is being deleted, so no other Pod may use it"'
    since: metadata.deletionTimestamp
