# The causes that a workload of any kind can have are in the numbered files. Within one `each` and outlook, the first to hold counts.
#
# Reasons are matched where there are any, as messages change between versions. A cause looks at Events
# alone only for a deleted Pod, whose status is gone or shows just that it was stopped.
#
# These keep a container from starting.
version: 1
let:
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
      || deleted && events.#(reason == "ErrImageNeverPull" || message % "Failed to apply default image tag*")
    message: state.waiting.message
    since: $waitingSince

  # The status doesn't change during a pull, so one that has gone on for a while may well work.
  - cause: ImagePull
    outlook: stuck
    each: container
    when: |-
      state.waiting.reason in ["ErrImagePull", "ImagePullBackOff", "ImageInspectError",
        "RegistryUnavailable", "SignatureValidationFailed"]
        && !events.#(reason == "Pulling" && age(time) > 60
          && time(time) > time($.events.#(reason in ["Failed", "BackOff"]).time))
      || deleted && events.#(message % "Failed to pull image*" || message % "Back-off pulling image*")
    message: events.#(message % "Failed to pull image*").message ?? state.waiting.message
    since: $waitingSince

  - cause: ContainerConfig
    outlook: stuck
    each: container
    when: |-
      state.waiting.reason == "CreateContainerConfigError"
      || deleted && events.#(reason == "Failed"
        && matches(message, "^Error: (secret|configmap|couldn't find key) |runAsNonRoot"))
    message: state.waiting.message
    since: $waitingSince

  - cause: ContainerStart
    outlook: stuck
    each: container
    when: |-
      state.waiting.reason in ["CreateContainerError", "RunContainerError",
        "PreCreateHookError", "PreStartHookError", "PostStartHookError"]
      || $couldNotStart && !exists(state.running)
      || deleted && events.#(reason == "Failed")
    message: if($couldNotStart, exit.message, null) ?? state.waiting.message
    since: $waitingSince
    exitCode: exit.exitCode
