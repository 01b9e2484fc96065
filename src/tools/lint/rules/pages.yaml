# Each rule's page, for `jobcond lint --explain`. Tests run both examples.
#
# summary: what it finds, in one line without a full stop
# details: why that is a mistake, with the line breaks that it is shown with
# flagged: arguments of `jobcond lint` that it flags, as typed in a shell
# fixed:   the same arguments, corrected

always-holds:
  summary: A result that is never empty
  details: |-
    To Katib any object and any array with an element holds. A multipath of filters gives
    `[[],[]]` when nothing matches, which has two elements, and `{...}` gives an object
    whatever it finds. In both dialects, `status` and `status.conditions` hold as soon as
    the job starts. And `[]` exists, so a test that a list of matches exists says nothing.
    Any value differs from one of two others, so `x != "A" || x != "B"` passes for all.
  flagged: |-
    --target katib --failure '[status.[@this].#(phase=="Failed")#,status.[@this].#(phase=="Error")#]'
  fixed: |-
    --target katib --failure '[status.[@this].#(phase=="Failed")#,status.[@this].#(phase=="Error")#].@flatten'

bare-word:
  summary: A bare word in a query, where a field was meant
  details: |-
    In a query, a word on the right of a comparison is text, and beside a number it counts
    as 0. So `#(succeeded==ready)` matches where nothing has succeeded yet. Another field of
    the element is `@.ready`; in gjson there is no way to name it.
  flagged: |-
    -e 'status.replicatedJobsStatus.#(succeeded==ready)#'
  fixed: |-
    -e 'status.replicatedJobsStatus.#(succeeded==@.ready)#'

comma-is-or:
  summary: A comma in an Argo failure condition that was meant as "and"
  details: |-
    A comma means "and" in `successCondition`, but "or" in `failureCondition`: the step fails on
    any one requirement. This finds pairs that make sense only together: two `!=` or two bounds on
    one field, the type and the status of one condition, and a test that success needs too.
  flagged: |-
    --target argo --success 'status.phase == Done' --failure 'status.phase != Done, status.phase != Running'
  fixed: |-
    --target argo --success 'status.phase == Done' --failure 'status.phase == Failed'

condition-in-loop:
  summary: |-
    `condition` where the item's conditions were meant
  details: |-
    `condition` reads the conditions of the document, also inside a query or a function over
    items. A List has none, so a count of its failed Jobs comes out as 0. `condition_of` reads
    those of any object.
  flagged: |-
    -e 'count(items, condition("Failed"))'
  fixed: |-
    -e 'count(items, condition_of(@, "Failed"))'

condition-index:
  summary: An index into `status.conditions`
  details: |-
    The order of conditions is not part of any API. Controllers add, move and drop entries,
    so an index that fits today's object picks another condition after a suspension or an
    upgrade.
  flagged: |-
    --success 'status.conditions.0.type == "Complete"'
  fixed: |-
    --success 'condition("Complete")'

condition-status:
  summary: A condition's status other than "True", "False" or "Unknown"
  details: |-
    The `status` of a condition is a capitalised string. Neither the boolean `true` nor the
    text "true" equals it.
  flagged: |-
    --success 'condition("Complete", "true")'
  fixed: |-
    --success 'condition("Complete", "True")'

contradiction:
  summary: Tests that can't both pass
  details: |-
    One value is tested for two things that exclude each other, with `&&` or in a chain of
    filters. Each filter of a chain sees only what the one before it kept, so it is the same
    element that must pass both.
  flagged: |-
    -e 'status.phase == "Failed" && status.phase == "Error"'
  fixed: |-
    -e 'status.phase in ["Failed", "Error"]'

counter-against-spec:
  summary: A Pod counter that disagrees with the Job's manifest
  details: |-
    Argo can't search a Job's conditions, so its steps count Pods. A Job has failed once
    `status.failed` is above its `backoffLimit`, which is 6 by default, and is complete once
    `status.succeeded` reaches its `completions`. A lower number ends the step while the Job goes
    on, and a higher one may never be reached. Giving up before the default limit is taken as meant.
  flagged: |-
    <<'EOF'
    kind: Workflow
    spec:
      templates:
        - resource:
            successCondition: status.succeeded > 0
            failureCondition: status.failed > 3
            manifest: '{apiVersion: batch/v1, kind: Job, spec: {backoffLimit: 4}}'
    EOF
  fixed: |-
    <<'EOF'
    kind: Workflow
    spec:
      templates:
        - resource:
            successCondition: status.succeeded > 0
            failureCondition: status.failed > 4
            manifest: '{apiVersion: batch/v1, kind: Job, spec: {backoffLimit: 4}}'
    EOF

dot-for-pipe:
  summary: A dot where the whole list of matches was meant
  details: |-
    After `#` or `#(...)#`, a dot applies the next step to each element by itself. A pipe
    applies it to the whole list, which is what a count, an index, a second filter,
    `@reverse` and `@flatten` need.
  flagged: |-
    -e 'status.conditions.#(status=="True")#.#'
  fixed: |-
    -e 'status.conditions.#(status=="True")#|#'

empty-list:
  summary: A test against a list with nothing in it
  details: |-
    Nothing is in `[]`, so `in []` never passes and `not in []` excludes nothing. It is often
    what a template leaves when its variable is not set.
  flagged: |-
    --failure 'status.phase in []'
  fixed: |-
    --failure 'status.phase in ["Failed", "Error"]'

field-on-list:
  summary: A field read straight off a list
  details: |-
    A list has elements, not fields, so `conditions.type` is always missing. Pick an element
    with a query, or read the field of each with `#.field`. Argo's selectors have neither.
  flagged: |-
    --success 'status.conditions.type == "Complete"'
  fixed: |-
    --success 'any(status.conditions, type == "Complete" && status == "True")'

holds-when-missing:
  summary: An Argo condition that holds before the object has a status
  details: |-
    In a selector, `!=`, `notin` and `!key` hold on a missing field. Argo takes its first look
    right after it has made the object, when `status` is still empty, so such a condition ends the
    step at once. For a kind with stages, `wrong-outcome` reports this.
  flagged: |-
    --target argo --success 'status.phase != Pending' --failure 'status.phase == Failed'
  fixed: |-
    --target argo --success 'status.phase, status.phase != Pending' --failure 'status.phase == Failed'

indexes-as-text:
  summary: The text of an index set, taken for a number or a list
  details: |-
    `completedIndexes` and `failedIndexes` are text such as `0-3,15`. Its length counts
    characters, it does not contain `2`, it does contain `5`, and it is no number.
    `indexes(...)` reads it as a set.
  flagged: |-
    --failure 'len(status.failedIndexes) > 3'
  fixed: |-
    --failure 'len(indexes(status.failedIndexes)) > 3'

invalid-expression:
  summary: An expression that does not parse or compile
  details: |-
    The expression is malformed, calls a function wrongly, or passes a limit. Go gjson
    reports no such error: it reads as much as it can, and the condition most likely never
    holds. Argo accepts a workflow with such a condition, and fails the step once it has made
    the object.
  flagged: |-
    -e 'status.conditions.#(type == "Complete"'
  fixed: |-
    -e 'status.conditions.#(type == "Complete")'

invalid-rule-file:
  summary: A rule file that `--rules` would refuse
  details: |-
    A rule file has `version: 1` and a list `rules`. Each rule has a `group`, a `kind` and
    a condition or some fact of its kind, and no kind has two rules. Each item of
    the list `causes` has `cause`, `outlook`, `each` and `when`, and no two have one name.
  flagged: |-
    <<'EOF'
    version: 1
    rules:
      - group: example.com
        kind: Render
        sucess: status.done
    EOF
  fixed: |-
    <<'EOF'
    version: 1
    rules:
      - group: example.com
        kind: Render
        success: status.done
    EOF

jsonpath:
  summary: JSONPath, or another habit from kubectl
  details: |-
    `kubectl -o jsonpath` and `kubectl wait --for` have a language of their own. Here a path
    has no braces and no leading dot, an index is `.0`, every element is `.#`, and a filter
    is `.#(...)`.
  flagged: |-
    -e '{.status.conditions[?(@.type=="Ready")].status}'
  fixed: |-
    -e 'status.conditions.#(type=="Ready").status'

katib-defaults:
  summary: A trial that Katib's default conditions can't judge
  details: |-
    Katib fills in a missing condition by the kind's name alone, and only for an inline
    `trialSpec` of a Job, TFJob, PyTorchJob, XGBoostJob or MPIJob, of a TrainJob from Katib
    0.19, and of an MXJob until 0.17, which gets a warning. A Volcano Job gets those of a
    batch Job, which never match it. Other kinds, and templates in a ConfigMap, get none.
  flagged: |-
    <<'EOF'
    apiVersion: kubeflow.org/v1beta1
    kind: Experiment
    spec:
      trialTemplate:
        trialSpec: {apiVersion: batch.volcano.sh/v1alpha1, kind: Job}
    EOF
  fixed: |-
    <<'EOF'
    apiVersion: kubeflow.org/v1beta1
    kind: Experiment
    spec:
      trialTemplate:
        successCondition: status.state.[@this].#(phase=="Completed")#
        failureCondition: '[status.state.[@this].#(phase=="Failed")#,status.state.[@this].#(phase=="Terminated")#].@flatten'
        trialSpec: {apiVersion: batch.volcano.sh/v1alpha1, kind: Job}
    EOF

label-selector:
  summary: The syntax of a label or field selector
  details: |-
    A selector joins tests with commas, leaves its values unquoted, and writes sets as `in
    (a, b)` and `notin (a, b)`. Here tests are joined by `&&`, text is quoted, and a list
    has square brackets. `--dialect argo` reads selectors.
  flagged: |-
    -e 'status.phase in (Failed, Error)'
  fixed: |-
    -e 'status.phase in ["Failed", "Error"]'

misplaced-condition:
  summary: A condition that stands where Katib or Argo doesn't read it
  details: |-
    Katib reads `successCondition` and `failureCondition`, spelt so, right under an Experiment's
    `spec.trialTemplate` or a Trial's `spec`. Anywhere else they are ignored, and Katib's defaults
    apply. The job's own fields of those names, as in an Argo Workflow, are not flagged.
    Argo reads the same two keys, in a template's `resource`.
  flagged: |-
    <<'EOF'
    apiVersion: kubeflow.org/v1beta1
    kind: Experiment
    spec:
      failureCondition: status.conditions.#(type=="Failed")#|#(status=="True")#
      trialTemplate:
        trialSpec: {apiVersion: batch/v1, kind: Job}
    EOF
  fixed: |-
    <<'EOF'
    apiVersion: kubeflow.org/v1beta1
    kind: Experiment
    spec:
      trialTemplate:
        failureCondition: status.conditions.#(type=="Failed")#|#(status=="True")#
        trialSpec: {apiVersion: batch/v1, kind: Job}
    EOF

misspelt-cause:
  summary: A cause whose name is nearly a built-in one's
  details: |-
    A rule replaces a built-in cause only if it has exactly its name. With any other name it
    is added, and the built-in rule goes on finding what this one leaves.
  flagged: |-
    <<'EOF'
    version: 1
    causes:
      - {cause: OutofMemory, outlook: ended, each: container, when: exit.exitCode == 137}
    EOF
  fixed: |-
    <<'EOF'
    version: 1
    causes:
      - {cause: OutOfMemory, outlook: ended, each: container, when: exit.exitCode == 137}
    EOF

misspelt-kind:
  summary: A rule for a kind that is nearly a known one
  details: |-
    A rule applies only to objects of its group and kind. kubectl takes `jobs`, but a rule for
    that is never used, and a Job gets the built-in one. The known kinds are the built-in ones
    and those of `--schema`. A rule for `job` does apply, but any other kind's case would count.
  flagged: |-
    <<'EOF'
    version: 1
    rules:
      - group: batch
        kind: jobs
        success: condition("Complete")
        failure: condition("Failed")
    EOF
  fixed: |-
    <<'EOF'
    version: 1
    rules:
      - group: batch
        kind: Job
        success: condition("Complete")
        failure: condition("Failed")
    EOF

misspelt-state:
  summary: A near miss of a usual outcome, where the kind is not known
  details: |-
    The value is one keystroke from a word that the built-in kinds use for success or failure,
    and none of them uses it, or from one in the kind's stages. Where a kind has `states` or a
    schema, those are checked instead.
  flagged: |-
    --success 'status.phase == "Succeded"'
  fixed: |-
    --success 'status.phase == "Succeeded"'

name-as-field:
  summary: A `$name` that is read as a field
  details: |-
    Names are defined under `let`, at the top of the same YAML document or in the rule, and only
    the default dialect has them. Anywhere else `$name` is a key like any other.
  flagged: |-
    <<'EOF'
    version: 1
    rules:
      - {group: example.com, kind: Render, success: $done}
    EOF
  fixed: |-
    <<'EOF'
    version: 1
    let:
      done: status.phase == "Done"
    rules:
      - {group: example.com, kind: Render, success: $done}
    EOF

never-holds:
  summary: A condition that holds at no stage of the kind's life cycle
  details: |-
    The condition is run on each stage of the kind's life cycle, and holds at none. Each of its
    tests may look right: a failed Job, for one, never gets a `completionTime`. Nothing is
    reported if it asks for something that the stages don't show. This needs a kind with stages.
  flagged: |-
    --kind batch/Job --failure 'condition("Failed") && exists(status.completionTime)'
  fixed: |-
    --kind batch/Job --failure 'condition("Failed")'

newer-gjson:
  summary: What the gjson 1.14.1 in Katib does not have yet
  details: |-
    Katib is built with gjson 1.14.1. That version has no `@dig`, `~null` or `~*`, its
    `~false` matches other values than later ones do, and after a key with an escape it
    finds no modifier or multipath behind a dot.
  flagged: |-
    --target katib --success 'status.[@this].#(completionTime==~*)'
  fixed: |-
    --target katib --success 'status.[@this].#(completionTime)'

no-failure-condition:
  summary: An Argo step that waits for success alone
  details: |-
    Argo polls the object until one of the two conditions holds. With no `failureCondition`, a
    job that has failed is polled for ever. Nothing is reported for a kind that never fails, or
    where the step has a deadline and no failure condition is known for its kind.
  flagged: |-
    --target argo --kind Pod --success 'status.phase == Succeeded'
  fixed: |-
    --target argo --kind Pod --success 'status.phase == Succeeded' --failure 'status.phase == Failed'

no-success-condition:
  summary: An Argo step that has only a failure condition
  details: |-
    With no `successCondition`, the step succeeds at Argo's first look, long before the job can
    fail. A step with neither condition doesn't mean to wait, and one with `action: get` may want
    just one look, so those are not reported.
  flagged: |-
    --target argo --kind Pod --failure 'status.phase == Failed'
  fixed: |-
    --target argo --kind Pod --success 'status.phase == Succeeded' --failure 'status.phase == Failed'

not-gjson:
  summary: Syntax that gjson lacks and reads as text
  details: |-
    gjson takes nearly any text for a key, and whatever follows a query's operator for the
    value. So `&&`, `||`, a comparison outside a query, a function, single quotes and stray
    spaces give no error: they look for something that no object has. `jobcond translate`
    writes a condition as plain gjson.
  flagged: |-
    --target katib --failure 'status.phase == "Failed"'
  fixed: |-
    --target katib --failure 'status.[@this].#(phase=="Failed")#'

not-run:
  summary: A condition that a limit keeps from being run on its life cycle
  details: |-
    The linter bounds its work on a life cycle. Past a limit, a condition may hold too early
    or never without a finding that says so. The message names the limit.
  flagged: |-
    --kind Pod --failure 'status.phase == "Failed" || len([status.phase]|[@,@,@,@,@,@]|[@,@,@,@,@,@]|[@,@,@,@,@,@]|[@,@,@,@,@,@]|[@,@,@,@,@,@]|[@,@,@,@,@,@]) == 0'
  fixed: |-
    --kind Pod --failure 'status.phase == "Failed"'

omitted-zero:
  summary: A test for zero on a counter that is left out when zero
  details: |-
    Many counters are not written while they are 0, and any comparison with a missing field
    is false. So `status.failed == 0` is false for a Job without failures, and so is
    `status.failed < 3`. A sum or a difference with a missing field is missing too.
  flagged: |-
    --kind batch/Job -e 'status.failed == 0'
  fixed: |-
    --kind batch/Job -e '(status.failed ?? 0) == 0'

pattern-as-text:
  summary: A pattern, a list or a stray space inside the quotes of a state
  details: |-
    A phase, a state, and a condition's type or reason are single words. `==` and `in` compare
    the whole text, so `*`, `|`, a comma and a space are just characters. To `%`, only `*`
    and `?` are special.
  flagged: |-
    --failure 'status.phase == "Failed|Error"'
  fixed: |-
    --failure 'status.phase in ["Failed", "Error"]'

pod-counter:
  summary: A Pod counter taken for the job's outcome
  details: |-
    The case of `wrong-outcome` in which only counters are tested. A Job's `status.failed` and
    `status.succeeded` count Pods. It retries a failed Pod up to its `backoffLimit`, and may
    need many to succeed. A threshold above one is taken as meant.
  flagged: |-
    --kind batch/Job --failure 'status.failed > 0'
  fixed: |-
    --kind batch/Job --failure 'condition("Failed")'

quantity-as-text:
  summary: A quantity that is not ordered by its amount
  details: |-
    One of gjson's own tests, `path op literal` in a query, orders text by its letters, so
    `512Mi` is more than `1Gi`. Argo's `>` and `<` are false for anything but an integer.
    Only the default dialect compares amounts, and only if both sides are quantities,
    which `1GB` is not.
  flagged: |-
    -e 'spec.containers.#(resources.limits.memory > "1Gi")#.name'
  fixed: |-
    -e 'spec.containers.#(quantity(resources.limits.memory) > "1Gi")#.name'

query-on-object:
  summary: A query or `#` on something that is not a list
  details: |-
    `#` and `#(...)` work on arrays only, and find nothing on anything else. `[@this]` puts
    one object in a list, and `@values` makes a list of its members. `#(...)` without the
    second `#` gives one element, so a second filter can't follow it.
  flagged: |-
    --target katib --failure 'status.#(phase=="Failed")#'
  fixed: |-
    --target katib --failure 'status.[@this].#(phase=="Failed")#'

same-condition:
  summary: The same test for success and failure
  details: |-
    Failure is tested first, so whatever both conditions match is Failed, and the job never
    succeeds that way.
  flagged: |-
    --success 'condition("Failed")' --failure 'condition("Failed")'
  fixed: |-
    --success 'condition("Complete")' --failure 'condition("Failed")'

scalar-result:
  summary: A condition whose result does not count
  details: |-
    Katib counts only an object, or an array whose first element is an object. A string, a
    number and even `true` never hold there. The default dialect also takes booleans, and
    stops with an error at a string or a number.
  flagged: |-
    --target katib --success 'status.conditions.#(type=="Complete").status'
  fixed: |-
    --target katib --success 'status.conditions.#(type=="Complete")#|#(status=="True")#'

status-without-type:
  summary: A condition's status tested without its type
  details: |-
    The case of `wrong-outcome` in which only the status of conditions is tested. Most kinds
    have conditions for success, for failure and for steps on the way, and such a test matches
    any of them.
  flagged: |-
    --kind batch/Job --success 'status.conditions.#(status=="True")'
  fixed: |-
    --kind batch/Job --success 'status.conditions.#(type=="Complete")#|#(status=="True")#'

type-mismatch:
  summary: A field used as a type that it does not have
  details: |-
    A list or an object never equals a single value, a boolean is `true` or `false`, and a
    string has no fields. In a query, a word compared with a number counts as 0. Types come
    from `--schema`, from the kind, and from the steps of the path.
  flagged: |-
    --kind batch/Job -e 'spec.suspend == "yes"'
  fixed: |-
    --kind batch/Job -e 'spec.suspend == true'

type-without-status:
  summary: A condition's type tested without its status
  details: |-
    An entry of `conditions` may be there with the status "False" or "Unknown". Tekton's
    `Succeeded` is there from the start. A test of the type alone holds for all of them.
  flagged: |-
    --failure 'status.conditions.#(type=="Failed")'
  fixed: |-
    --failure 'status.conditions.#(type=="Failed")#|#(status=="True")#'

uncovered-outcome:
  summary: An ending that neither condition covers
  details: |-
    A job that ends in a way that neither condition matches counts as running for ever. An
    Argo Workflow, for one, can end in `Error` as well as `Failed`. A `failure` takes the place of
    the kind's own, so a deadline by itself hides every real failure; `orFailure` and
    `--or-failure` add to it instead. `false` says "never" on purpose. This needs a kind with stages.
  flagged: |-
    --kind Workflow --success 'status.phase == "Succeeded"' --failure 'status.phase == "Failed"'
  fixed: |-
    --kind Workflow --success 'status.phase == "Succeeded"' --failure 'status.phase in ["Failed", "Error"]'

unescaped-dot:
  summary: A label or annotation key whose dots are not escaped
  details: |-
    A dot ends a key, so `labels.app.kubernetes.io/name` looks for `kubernetes` inside the
    label `app`. Escape each dot as `\.`, or in the default dialect quote the key.
  flagged: |-
    -e 'metadata.labels.app.kubernetes.io/name == "train"'
  fixed: |-
    -e 'metadata.labels."app.kubernetes.io/name" == "train"'

unknown-enum-value:
  summary: A value that the schema does not allow in that field
  details: |-
    The API server refuses an object with a value outside the field's `enum`, so a test for
    one can't pass.
  flagged: |-
    --schema - -e 'status.state == "Dome"' <<'EOF'
    properties:
      status:
        properties:
          state: {type: string, enum: [Pending, Done]}
    EOF
  fixed: |-
    --schema - -e 'status.state == "Done"' <<'EOF'
    properties:
      status:
        properties:
          state: {type: string, enum: [Pending, Done]}
    EOF

unknown-field:
  summary: A field that the object does not have
  details: |-
    A missing field is never an error, so a misspelt one makes a test false for ever. With
    `--schema`, every field is checked wherever the schema lists them all. Without it, the
    linter knows `metadata`, some fields that a kind lacks, and near misses of the common
    ones.
  flagged: |-
    -e 'metadata.nmae == "train"'
  fixed: |-
    -e 'metadata.name == "train"'

unknown-modifier:
  summary: A modifier that does not exist
  details: |-
    An unknown `@name` is no error in gjson: it is looked up as a key, and finds nothing.
    Write a key that does start with `@` as `\@name`.
  flagged: |-
    -e 'status.history.@revrse.0'
  fixed: |-
    -e 'status.history.@reverse.0'

unknown-reason:
  summary: In a cause, a well-known reason that is misspelt or looked for in the wrong place
  details: |-
    Case counts in a reason, and each has its place: `OOMKilled` is that of an exit,
    `CrashLoopBackOff` of a waiting container, and `FailedScheduling` of an Event about a whole
    Pod. A reason that is like none of the known ones is left alone.
  flagged: |-
    <<'EOF'
    version: 1
    causes:
      - {cause: TooBig, outlook: ended, each: container, when: exit.reason == "OOMkilled"}
    EOF
  fixed: |-
    <<'EOF'
    version: 1
    causes:
      - {cause: TooBig, outlook: ended, each: container, when: exit.reason == "OOMKilled"}
    EOF

unknown-replica:
  summary: A replica type that the kind does not have
  details: |-
    The keys of `status.replicaStatuses` are capitalised, although the names and labels of
    the Pods are not.
  flagged: |-
    --kind TFJob -e 'status.replicaStatuses.master.failed >= 3'
  fixed: |-
    --kind TFJob -e 'status.replicaStatuses.Master.failed >= 3'

unknown-state:
  summary: A phase or condition type that the kind never has
  details: |-
    Kinds spell their outcomes differently: a Job is `Complete`, a JobSet `Completed`, a
    TFJob `Succeeded`, a RayJob `SUCCEEDED`. Where a kind may have values beyond the known
    ones, only near misses and other kinds' words for an outcome are flagged.
  flagged: |-
    --kind batch/Job --success 'condition("Succeeded")'
  fixed: |-
    --kind batch/Job --success 'condition("Complete")'

unknown-tilde:
  summary: A value after `~` that is none of gjson's tilde words
  details: |-
    In a query, a value that starts with `~`, quoted or not, must be `~true`, `~false`,
    `~null` or `~*`. Nothing passes any other, whatever the operator. There is no `=~`:
    it reads as `=` and such a value.
  flagged: |-
    --target katib --failure 'status.[@this].#(phase=~"Fail")'
  fixed: |-
    --target katib --failure 'status.[@this].#(phase%"*Fail*")'

unquoted-message:
  summary: A cause's message that is written as prose, and not as an expression
  details: |-
    `message` is an expression. A sentence doesn't parse, and a word is a missing field. YAML
    removes the outer quotes, so a fixed text needs two pairs.
  flagged: |-
    <<'EOF'
    version: 1
    causes:
      - cause: BadInput
        outlook: ended
        each: container
        when: exit.exitCode == 65
        message: "the input is malformed"
    EOF
  fixed: |-
    <<'EOF'
    version: 1
    causes:
      - cause: BadInput
        outlook: ended
        each: container
        when: exit.exitCode == 65
        message: '"the input is malformed"'
    EOF

unquoted-word:
  summary: A text to search for that has lost its quotes
  details: |-
    A word without quotes is a field, and a search for a missing field is false. A shell
    removes double quotes that stand inside double quotes.
  flagged: |-
    --failure "contains(status.message, "quota")"
  fixed: |-
    --failure 'contains(status.message, "quota")'

unquoted-yaml:
  summary: YAML that swallows part of an unquoted expression
  details: |-
    In an unquoted YAML value, a space and `#` start a comment, a leading `!` starts a tag,
    and a leading `[` or `{` starts a collection. What is left may still be a valid
    condition, with another meaning. Single quotes keep all of it.
  flagged: |-
    <<'EOF'
    version: 1
    rules:
      - group: example.com
        kind: Render
        success: status.frames | #(done == true)
    EOF
  fixed: |-
    <<'EOF'
    version: 1
    rules:
      - group: example.com
        kind: Render
        success: 'status.frames | #(done == true)'
    EOF

unspaced-operator:
  summary: Arithmetic or `??` without spaces, which reads as a key
  details: |-
    Keys may hold `-`, `/`, `*` and `?`, so those are operators only with a space on both
    sides. `status.failed??0` looks for a key that matches the pattern `failed??0`.
  flagged: |-
    -e 'status.succeeded/spec.completions >= 0.9'
  fixed: |-
    -e 'status.succeeded / spec.completions >= 0.9'

unused-name:
  summary: A name under `let` that nothing uses
  details: |-
    A name is used as `$name`. Without the `$` it reads a field, and its definition is neither
    run nor checked.
  flagged: |-
    <<'EOF'
    version: 1
    let:
      done: status.phase == "Done"
    rules:
      - {group: example.com, kind: Render, success: done}
    EOF
  fixed: |-
    <<'EOF'
    version: 1
    let:
      done: status.phase == "Done"
    rules:
      - {group: example.com, kind: Render, success: $done}
    EOF

upper-after-lower:
  summary: Capitals looked for in the result of `lower`
  details: |-
    `lower` leaves no capitals, so its result never equals, matches or contains a text that
    has one.
  flagged: |-
    --success 'lower(status.phase) == "Succeeded"'
  fixed: |-
    --success 'lower(status.phase) == "succeeded"'

wildcard-for-every:
  summary: |-
    `*` taken for "every"
  details: |-
    A wildcard picks one member of an object: the first from which the following keys find
    something. On an array it finds nothing. To look at all members, take `@values` or use
    `any` and `all`.
  flagged: |-
    -e 'status.replicaStatuses.*.failed > 0'
  fixed: |-
    -e 'status.replicaStatuses.@values.#(failed > 0)'

wrong-outcome:
  summary: A condition that holds too early, or on the other outcome
  details: |-
    The condition is run on each stage of the kind's life cycle, and holds at one where the job
    is unfinished or has ended the other way. A test for "not succeeded" fails a job that is
    still pending, and one for "not failed" passes it. A success is not reported where the
    failure condition comes first. This needs a kind, and knows more if that has stages.
  flagged: |-
    --kind Pod --failure 'status.phase != "Succeeded"'
  fixed: |-
    --kind Pod --failure 'status.phase == "Failed"'

wrong-stage:
  summary: A rule that disagrees with one of its own stages
  details: |-
    A rule, with the parts that it inherits, must give each of its `stages` the `state` that is
    stated there, and the `reason` and `message` if they are. Every kind also has the stage of a
    new object with no `status`. Nothing is reported where the answer rests on the clock, or on
    `metadata` or `spec` that the stage leaves out.
  flagged: |-
    <<'EOF'
    version: 1
    rules:
      - group: example.com
        kind: Render
        success: status.phase != "Broken"
        stages:
          - {name: queued, state: Running, object: {status: {phase: Queued}}}
          - {name: done, state: Succeeded, object: {status: {phase: Done}}}
    EOF
  fixed: |-
    <<'EOF'
    version: 1
    rules:
      - group: example.com
        kind: Render
        success: status.phase == "Done"
        stages:
          - {name: queued, state: Running, object: {status: {phase: Queued}}}
          - {name: done, state: Succeeded, object: {status: {phase: Done}}}
    EOF

wrong-subject:
  summary: In a cause, a path that belongs to another `each`
  details: |-
    Under `each: container`, a path starts at the container's status, and the Pod is `pod`.
    Under `each: pod` it starts at the Pod, which has no `exit` or `state`. `each: object` is
    for everything but Pods.
  flagged: |-
    <<'EOF'
    version: 1
    causes:
      - {cause: Slow, outlook: stuck, each: container, when: status.phase == "Pending"}
    EOF
  fixed: |-
    <<'EOF'
    version: 1
    causes:
      - {cause: Slow, outlook: stuck, each: container, when: pod.status.phase == "Pending"}
    EOF
