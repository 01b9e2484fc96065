//! Mistakes, each beside a sound condition that resembles it.

use jobcond::lint::{Linter, Target};

/// Each line is `rule :: setting :: success :: failure`, with `-` for clean, for no setting and for no condition.
/// A fifth part is in the message of the first finding.
pub fn run(cases: &str) {
    let mut wrong = Vec::new();
    let lines = cases.lines().map(str::trim);
    for case in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let parts: Vec<_> = case
            .split(" :: ")
            .map(|part| Some(part).filter(|part| *part != "-"))
            .collect();
        let linter = parts[1].into_iter().flat_map(str::split_whitespace).fold(
            Linter::new(),
            |linter, word| match word.split_once('/') {
                Some((group, kind)) => linter.kind(group, kind),
                None if word == "argo" => linter.target(Target::Argo),
                None => linter.target(Target::Katib),
            },
        );
        let findings = linter.conditions(parts[2], parts.get(3).copied().flatten());
        let mut rules: Vec<_> = findings.iter().map(|finding| finding.rule()).collect();
        rules.dedup();
        let words = parts.get(4).copied().flatten().unwrap_or_default();
        let has_words = findings
            .first()
            .is_none_or(|first| first.message().contains(words));
        if rules != parts[0].as_slice() || !has_words {
            let said: Vec<_> = findings.iter().map(ToString::to_string).collect();
            wrong.push(format!("{case}\n    {}", said.join("\n    ")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn an_empty_result_exists() {
    run(r#"
        always-holds :: - :: exists(status.conditions.#(type=="Complete" && status=="True")#)
        - :: - :: exists(status.conditions.#(type=="Complete" && status=="True"))
        always-holds :: - :: status.pods.#.error != null
        always-holds :: - :: exists([status.a, status.b])
        - :: - :: exists(status.pods.#.error|0)
        always-holds :: katib :: status.[@this].#(pods.#(failed>1)#)
        - :: katib :: status.[@this].#(pods.#(failed>1))
    "#);
}

#[test]
fn only_four_words_follow_a_tilde() {
    run(r#"
        unknown-tilde :: katib :: - :: status.[@this].#(phase=~"Fail")
        unknown-tilde :: katib :: - :: status.[@this].#(done==~True)
        unknown-tilde :: - :: status.dirs.#(path!="~/out")
        - :: katib :: status.[@this].#(done=="~true")
        - :: - :: status.path == "~/out"
    "#);
}

#[test]
fn a_state_must_mean_its_outcome() {
    run(r#"
        wrong-outcome :: batch/Job :: condition("Failed") :: condition("Complete")
        wrong-outcome :: katib batch/Job :: status.conditions.#(type=="Failed")#|#(status=="True")#
        wrong-outcome :: katib /Pod :: - :: [status.[@this].#(phase=="Failed")#,status.[@this].#(phase=="Succeeded")#].@flatten
        wrong-outcome :: tekton.dev/TaskRun :: condition("Succeeded", "False")
        - :: batch/Job :: - :: condition("Complete") && status.failed > spec.parallelism
        - :: batch/Job :: - :: condition("FailureTarget")
        - :: kubeflow.org/Trial :: - :: condition("EarlyStopped")
        wrong-outcome :: argoproj.io/Workflow :: condition("Completed")
        - :: argoproj.io/Workflow :: condition("Completed") :: status.phase in ["Failed", "Error"]
        wrong-outcome :: k8s.mariadb.com/SqlJob :: condition("Complete")
        wrong-outcome :: katib kueue.x-k8s.io/Workload :: status.conditions.#(type=="Finished")#|#(status=="True")#
        - :: kueue.x-k8s.io/Workload :: condition("Finished").reason == "Succeeded"
        wrong-outcome :: kubeflow.org/TFJob :: condition("Created") :: -
        wrong-outcome :: /Pod :: status.phase == "Running" || condition("Ready")
    "#);
}

#[test]
fn a_condition_needs_its_type_and_its_status() {
    run(r#"
        status-without-type :: katib batch/Job :: status.conditions.#(status=="True")
        status-without-type :: batch/Job :: any(status.conditions, status == "True")
        - :: katib batch/Job :: status.conditions.#(status=="True")#|#(reason=="CompletionsReached")#
        - :: katib tekton.dev/TaskRun :: status.conditions.#(status=="True")
        type-without-status :: katib :: status.conditions.#(type=="A")#|#(status)#
        type-without-status :: - :: any(status.conditions, type == "A" && exists(status))
        - :: katib :: status.conditions.#(type=="A")#|#(status)#|#(status=="True")#
    "#);
}

#[test]
fn a_sum_needs_defaults() {
    run("
        omitted-zero :: batch/Job :: status.succeeded + status.active > spec.completions
        omitted-zero :: batch/Job :: spec.completions - status.failed > 2
        - :: batch/Job :: (status.succeeded ?? 0) - spec.completions >= 0
        - :: batch/Job :: - :: status.failed * 2 > 9
    ");
}

#[test]
fn some_value_must_be_able_to_pass() {
    run(r#"
        unknown-state :: /Pod :: status.phase % "succ*"
        unknown-state :: katib /Pod :: status.[@this].#(phase%"succ*")
        unknown-state :: /Pod :: starts_with(status.phase, "succ")
        - :: /Pod :: status.phase % "Succ*" || contains(status.phase, "ceed")
        - :: velero.io/Backup :: status.phase % "Complete*"
        upper-after-lower :: - :: lower(x) == "Succeeded"
        upper-after-lower :: - :: xs.#(lower(x) in ["a", "B"])
        upper-after-lower :: - :: contains(lower(x), "OOM")
        - :: - :: lower(x) == "succeeded" && lower(y) > "A"
        empty-list :: - :: a in []
        - :: - :: a in ["b"]
    "#);
}

#[test]
fn one_reason_does_not_cover_a_state() {
    run(r#"
        uncovered-outcome :: batch/Job :: condition("Complete") :: condition("Failed").reason == "DeadlineExceeded"
        uncovered-outcome :: batch/Job :: condition("Complete") :: condition("Failed") && condition("Failed").reason == "X"
        uncovered-outcome :: katib batch/Job :: status.conditions.#(type=="Complete")#|#(status=="True")# :: status.conditions.#(type=="Failed")#|#(reason=="X")#
        - :: batch/Job :: condition("Complete") :: condition("FailureTarget").reason == "X" || condition("Failed")
        - :: batch/Job :: condition("Complete") :: any(status.conditions, status == "True" && (type == "Failed" || reason == "X"))
        - :: k8s.mariadb.com/SqlJob :: condition("Complete").reason == "JobComplete" :: condition("Complete").reason == "JobFailed"
    "#);
}

#[test]
fn a_text_to_search_for_needs_quotes() {
    run(r#"
        unquoted-word :: - :: contains(status.message, quota)
        unquoted-word :: - :: !starts_with(lower(condition("A").message), quota)
        - :: - :: contains(status.message, "quota") || ends_with(metadata.name, $.suffix)
        - :: - :: contains(message, quota) || starts_with(metadata.name, kind)
        - :: - :: any(items, contains(status.message, word))
    "#);
}

#[test]
fn a_state_is_one_word_of_any_kind() {
    run(r#"
        misspelt-state :: - :: condition("Succeded")
        misspelt-state :: katib example.com/Render :: - :: status.[@this].#(phase=="Faild")
        - :: - :: condition("Complete") || status.phase in ["Completed", "Done", "complete", "Ready"]
        - :: - :: metadata.name == "Faild"
        unknown-state :: batch/Job :: - :: condition("Failed").reason == "BackoffLimitExceded"
        - :: batch/Job :: - :: condition("Failed").reason in ["BackoffLimitExceeded", "Evicted"]
        pattern-as-text :: - :: status.phase in ["Failed, Error"]
        pattern-as-text :: katib :: status.[@this].#(phase=="Failed|Error")
        pattern-as-text :: katib :: status.conditions.#(type=="Fail*")#|#(status=="True")#
        pattern-as-text :: - :: condition("Ready").reason == "Quota, Admitted"
        - :: - :: condition("Ready").reason == "Quota,Admitted"
        pattern-as-text :: - :: status.job.state == "Failed "
        pattern-as-text :: - :: status.phase % "Fail.*"
        pattern-as-text :: - :: status.phase % "%Fail%"
        - :: - :: status.phase % "Fail*" || status.message == "a, b" || status.state == "In Progress"
    "#);
}

#[test]
fn an_index_set_is_not_its_text() {
    run(r#"
        indexes-as-text :: - :: - :: len(status.failedIndexes) > 3
        indexes-as-text :: batch/Job :: - :: len(status.failedIndexes) * 10 > spec.completions
        indexes-as-text :: batch/Job :: - :: status.failedIndexes > 3
        indexes-as-text :: katib batch/Job :: - :: status.[@this].#(failedIndexes>3)
        indexes-as-text :: batch/Job :: - :: contains(status.failedIndexes, "3")
        indexes-as-text :: batch/Job :: status.completedIndexes == spec.completions
        - :: batch/Job :: - :: len(status.failedIndexes) > 0 || status.failedIndexes == "0" || status.failedIndexes != ""
        - :: batch/Job :: - :: len(indexes(status.failedIndexes)) > 3 || contains(indexes(status.failedIndexes), 3)
    "#);
}

#[test]
fn tests_on_one_value_must_make_sense_together() {
    run(r#"
        contradiction :: - :: - :: condition("Succeeded").status == "False"
        contradiction :: - :: pods.#(name=="a").name == "b"
        - :: - :: condition("Ready").status == "True" || condition("Ready", "False").status == "False"
        - :: - :: (condition("Ready").status ?? "False") == "False" || condition("Ready").status == null
        - :: - :: pods.#(name=="a" || name=="b").name == "b"
        always-holds :: - :: status.phase != "Running" || status.phase != "Pending"
        always-holds :: - :: pods.#(phase != "Running" || phase != "Pending")
        - :: - :: status.phase != "Running" && status.phase != "Pending"
        - :: - :: status.a != "Running" || status.b != "Pending"
        type-mismatch :: - :: - :: status.startTime < now()
        type-mismatch :: - :: - :: now() - 60 > metadata.creationTimestamp
        - :: - :: - :: time(status.startTime) < now() && status.startTime < status.completionTime
    "#);
}

#[test]
fn a_path_in_a_query_starts_at_the_element() {
    run(r#"
        unknown-field :: katib :: status.[@this].#(status.phase=="Succeeded")
        unknown-field :: - :: any(status.conditions, observedGeneration == metadata.generation)
        unknown-field :: - :: any(status.replicaStatuses, status.failed > 1)
        - :: - :: any(status.conditions, observedGeneration == $.metadata.generation)
        - :: - :: any(items, status.phase == "Succeeded") || status.status == "Succeeded"
        - :: katib :: [@this].#(status.phase=="Succeeded")
        unknown-field :: katib :: status.condition.#(type=="Complete")#|#(status=="True")#
        - :: - :: status.condition == "Complete"
        unknown-modifier :: katib :: status.[this].#(phase=="Succeeded")
        omitted-zero :: - :: status.replicaStatuses.Worker.active == 0
    "#);
}

#[test]
fn a_quantity_is_ordered_by_amount() {
    run(r#"
        quantity-as-text :: katib /Pod :: - :: spec.containers.#(resources.limits.memory>"1Gi")# :: as text
        quantity-as-text :: katib :: - :: spec.containers.#(resources.requests.cpu>1)#
        quantity-as-text :: - :: - :: spec.containers.#(resources.limits.memory>=1Gi)#
        quantity-as-text :: - :: - :: status.volumes.#(free<"500M")#
        quantity-as-text :: argo :: status.phase == Bound :: status.capacity.storage < 5 :: only integers
        quantity-as-text :: - :: - :: spec.resources.limits.memory > "1GB" :: no quantity
        - :: /Pod :: - :: any(spec.containers, resources.limits.memory > "1Gi" && resources.requests.cpu < 1)
        - :: - :: - :: spec.containers.#(quantity(resources.limits.memory) > "1Gi")#
        - :: - :: - :: spec.memory > "512Mi" && spec.memory < "1Gi"
        - :: katib :: - :: spec.containers.#(resources.limits.memory=="1Gi")#
        - :: katib :: - :: status.pods.#(version>"1.2")#|#(restarts>3)#|#(startTime>"2026-01-01")#|#(timeout>"5m")#
        type-mismatch :: - :: - :: quantity(spec.memory) == "1Gi"
        type-mismatch :: batch/Job :: - :: status.failed > "1Gi"
    "#);
    let argo = Linter::new().target(Target::Argo);
    let findings = argo.conditions(Some("status.memory > 1Gi"), Some("status.lost"));
    assert!(findings[0].help().contains("Argo can't compare amounts"));
}

#[test]
fn the_fix_for_a_quantity_compares_amounts() {
    let document =
        jobcond::Document::parse(br#"{"a": [{"cpu": "100m"}], "b": ["512Mi"], "c": [["512Mi"]]}"#)
            .unwrap();
    for written in [
        "a.#(cpu>1)#|#",
        "a.#( cpu > 2m )#|#",
        r#"b.#(>"1Gi")#|#"#,
        "c.#(0>1Gi)#|#",
    ] {
        let count = |text: &str| {
            let program = jobcond::Program::compile(text).unwrap();
            program.eval(&document).unwrap().to_string()
        };
        let findings = Linter::new().expression(written);
        let edit = &findings[0].fix()[0];
        let mut fixed = written.to_owned();
        fixed.replace_range(edit.span(), edit.replacement());
        assert_ne!(count(&fixed), count(written), "{fixed}");
        assert_eq!(Linter::new().expression(&fixed), []);
    }
}
