# What the linter takes for granted of any Kubernetes object.

# What every object has, and what the API conventions make of these names where they occur: a path, then its types.
# Messages list them in this order.
fields:
  - [apiVersion, string]
  - [kind, string]
  - [spec, object]
  - [metadata.name, string]
  - [metadata.generateName, string]
  - [metadata.namespace, string]
  - [metadata.selfLink, string]
  - [metadata.uid, string]
  - [metadata.resourceVersion, string]
  - [metadata.generation, number]
  - [metadata.creationTimestamp, string]
  - [metadata.deletionTimestamp, string]
  - [metadata.deletionGracePeriodSeconds, number]
  - [metadata.labels.*, string]
  - [metadata.annotations.*, string]
  - [metadata.finalizers.#, string]
  - [metadata.managedFields.#, object]
  - [metadata.ownerReferences.#.apiVersion, string]
  - [metadata.ownerReferences.#.kind, string]
  - [metadata.ownerReferences.#.name, string]
  - [metadata.ownerReferences.#.uid, string]
  - [metadata.ownerReferences.#.controller, boolean]
  - [metadata.ownerReferences.#.blockOwnerDeletion, boolean]
  - [status.conditions.#.type, string]
  - [status.conditions.#.status, string]
  - [status.conditions.#.reason, string]
  - [status.conditions.#.message, string]
  - [status.conditions.#.lastTransitionTime, string]
  - [status.conditions.#.observedGeneration, number]
  - [status.phase, string]
  - [status.reason, string]
  - [status.message, string]
  - [status.startTime, string]
  - [status.completionTime, string]
  - [status.observedGeneration, string, number, boolean]
  # Counters in most kinds, and flags in a few.
  - [status.succeeded, number, boolean]
  - [status.failed, number, boolean]
  - [status.containerStatuses.#.name, string]
  - [status.containerStatuses.#.ready, boolean]
  - [status.containerStatuses.#.restartCount, number]
  - [status.containerStatuses.#.state.terminated.exitCode, number]
  - [status.initContainerStatuses.#.state.terminated.exitCode, number]

# Keys that usually hold a number.
numericKeys: [active, ready, succeeded, failed, terminating, completions, parallelism, backoffLimit, replicas,
  restartCount, restarts, generation, observedGeneration, exitCode]

# What kinds at large call an outcome, in lower case.
outcomes:
  success: [succeeded, succeed, success, successful, complete, completed, finished, done]
  failure: [failed, fail, failure, error, errored]
