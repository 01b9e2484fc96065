version: 1
causes:
  - cause: BadInput
    outlook: ended
    each: container
    when: exit.exitCode == 65 && status.phase == "Failed"
