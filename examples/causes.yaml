version: 1
causes:
  - cause: BadInput
    outlook: ended
    each: container
    when: name == "main" && exit.exitCode == 1
    message: '"the input is malformed, so a retry will not help"'
    since: exit.finishedAt
    exitCode: exit.exitCode
