# The causes that a workload of any kind can have are in the numbered files. Within one `each` and outlook, the first to hold counts.
#
# Reasons are matched where there are any, as messages change between versions. A cause looks at Events
# alone only where the status is gone or shows just that the Pod was stopped.
#
# These keep a container from starting.
version: 1
let:
  # When a Pod ends, as of its deadline, the kubelet overwrites the state of each container that was waiting.
  hasLostState: deleted || state.terminated.reason == "ContainerStatusUnknown" && pod.status.phase == "Failed"
  # Those about an image volume name no container. A container that mounts it gets only `Error: REASON`.
  imageEvents: '[$.events, $.pod.events.#(container == null)#].@flatten'
  # A waiting state has no time of its own. Without Events, it began no earlier than these.
  waitingSince: |-
    events.#(reason == "Failed").since ?? exit.finishedAt
    ?? condition_of(pod, "Initialized").lastTransitionTime ?? pod.status.startTime
  couldNotStart: exit.reason in ["StartError", "ContainerCannotRun"]
causes:
  - cause: InvalidImage
    outlook: stuck
    hopeless: true
    each: container
    when: |-
      state.waiting.reason in ["InvalidImageName", "ErrImageNeverPull"]
      || $hasLostState && events.#(reason == "ErrImageNeverPull"
        || matches(message, "^Failed to apply default image tag|^Error: (InvalidImageName|ErrImageNeverPull)"))
    message: state.waiting.message ?? $imageEvents.#(reason in ["InspectFailed", "ErrImageNeverPull"]).message
    since: $waitingSince

  # The status doesn't change during a pull, so one that has gone on for a while may well work.
  - cause: ImagePull
    outlook: stuck
    each: container
    when: |-
      state.waiting.reason in ["ErrImagePull", "ImagePullBackOff", "ImageInspectError",
        "RegistryUnavailable", "SignatureValidationFailed"]
        && !any([$imageEvents.#(reason == "Pulling")], age(time) > 60
          && time(time) > time($.events.#(reason in ["Failed", "BackOff"]).time))
      || $hasLostState && events.#(matches(message, "^(Failed to (pull|inspect)|Back-off pulling) image")
        || matches(message, "^Error: (ErrImagePull|ImagePullBackOff|ImageInspectError|RegistryUnavailable|SignatureValidationFailed)"))
    message: |-
      $imageEvents.#(message % "Failed to pull image*").message ?? state.waiting.message
      ?? $imageEvents.#(message % "Failed to inspect image*" || message % "Back-off pulling image*").message
    since: $waitingSince

  - cause: ContainerConfig
    outlook: stuck
    each: container
    when: |-
      state.waiting.reason == "CreateContainerConfigError"
      || $hasLostState && events.#(reason == "Failed"
        && matches(message, "^Error: (secret|configmap|couldn't find key) |runAsNonRoot"))
    message: state.waiting.message
    since: $waitingSince

  # The kubelet makes up an exit, with no times, for a container that never ran.
  - cause: ContainerStart
    outlook: stuck
    each: container
    when: |-
      state.waiting.reason in ["CreateContainerError", "RunContainerError",
        "PreCreateHookError", "PreStartHookError", "PostStartHookError"]
      || $couldNotStart && !exists(state.running)
      || $hasLostState && events.#(reason == "Failed")
    message: if($couldNotStart, exit.message, null) ?? state.waiting.message
    since: $waitingSince
    exitCode: if($couldNotStart || exit.startedAt != null && exit.exitCode != 0, exit.exitCode, null)
