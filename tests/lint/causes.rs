//! The `causes` of a rule file.

use jobcond::Options;
use jobcond::causes::CauseRules;
use jobcond::lint::{Linter, mentions_conditions};

fn file(each: &str, lines: &str) -> String {
    format!("version: 1\ncauses:\n- cause: Mine\n  outlook: ended\n  each: {each}\n  {lines}\n")
}

/// Each finding as its rule and the text that it underlines.
fn findings(text: &str) -> Vec<String> {
    let found = Linter::new().found_file(text).unwrap().expect(text);
    let described = found
        .iter()
        .map(|finding| format!("{} {}", finding.rule(), &text[finding.span()]));
    described.collect()
}

fn with_message(message: &str) -> String {
    file("container", &format!("when: exit\n  message: {message}"))
}

#[test]
fn the_built_in_causes_are_clean() {
    assert_eq!(findings(&CauseRules::builtin().to_yaml()), [""; 0]);
}

/// `each`, `when`, and the one finding.
const FLAGGED: &str = r#"
container | exit.exitcode == 1 | unknown-field exitcode
container | exit.code == 1 | unknown-field code
container | state.wating.reason == "ErrImagePull" | unknown-field wating
container | event.#(reason == "Failed") | unknown-field event
container | events.#(reasn == "Failed") | unknown-field reasn
container | events.#(exit.exitCode == 1) | unknown-field exit
container | events.reason == "Failed" | field-on-list reason
container | events.#(type == "warning") | unknown-enum-value "warning"
container | pod.exit.exitCode == 1 | unknown-field exit
container | pod.metadata.nmae == "a" | unknown-field nmae
container | pod.metadata.labels.a.io/b == "c" | unescaped-dot a.io/b
container | pod.status.phase == "FAILED" | unknown-state "FAILED"
container | spec.resources.limit.memory == "1Gi" | unknown-field limit
container | status.phase == "FAILED" | wrong-subject status
container | status.restartCount > 1 | wrong-subject status
container | metadata.name == "a" | wrong-subject metadata
container | spec.nodeName == "a" | wrong-subject nodeName
container | condition("Ready") | wrong-subject condition("Ready")
container | exit.reason == "OOMkilled" | unknown-reason "OOMkilled"
container | exit.reason in ["Error", "OOMKill"] | unknown-reason "OOMKill"
container | exit.reason % "oom*" | unknown-reason "oom*"
container | exit.reason == "OutOfMemory" | unknown-reason "OutOfMemory"
container | state.waiting.reason == "CrashLoopBackoff" | unknown-reason "CrashLoopBackoff"
container | state.waiting.reason == "OOMKilled" | unknown-reason "OOMKilled"
container | events.#(reason == "FailedScheduling") | unknown-reason "FailedScheduling"
container | exit.exitCode == "OOMKilled" | type-mismatch "OOMKilled"
container | exit.reason == 137 | type-mismatch 137
container | state == "waiting" | type-mismatch "waiting"
container | exit.exitCode | scalar-result exit.exitCode
container | exit.exitCode == 1 && exit.exitCode == 2 | contradiction exit.exitCode == 2
pod | exit.exitCode == 1 | wrong-subject exit
pod | pod.status.phase == "Failed" | wrong-subject pod
pod | spec.image == "a" | wrong-subject image
pod | status.containerStatuses.#(state.terminated.exitcode == 1) | unknown-field exitcode
pod | condition("PodSheduled", "False") | unknown-state "PodSheduled"
pod | status.reason == "evicted" | unknown-reason "evicted"
pod | events.#(reason == "CrashLoopBackOff") | unknown-reason "CrashLoopBackOff"
pod | events.#(reason == "FailedSheduling") | unknown-reason "FailedSheduling"
object | exit.exitCode == 1 | wrong-subject exit
object | kind == "Pod" | wrong-subject "Pod"
object | status.containerStatuses.#(ready == false) | wrong-subject status
object | event.#(reason == "FailedCreate") | unknown-field event
object | events.#(reason == "FailedCraete") | unknown-reason "FailedCraete"
object | conditions.#(type == "A") | unknown-field conditions
object | labels.team == "a" | unknown-field labels
object | status.condtions.#(reason == "A") | unknown-field condtions
"#;

const CLEAN: &str = r#"
container | exit.exitCode == "137" && !init && restartCount > 0
container | exit.reason == "VendorFault" || state.waiting.reason % "Err*"
container | spec.restartPolicy == "Always" && pod.spec.restartPolicy == "Never"
container | spec.resources.limits."nvidia.com/gpu" > 0 && spec.env.#(name == "A").value == "1"
container | condition_of(pod, "DisruptionTarget").reason == "TerminationByKubelet"
container | events.#(count > 3 && container == $.name) && pod.metadata.labels.team == "a"
container | any(pod.status.containerStatuses, lastState.terminated.signal == 9)
container | contains(exit.message, name)
pod | events.#(reason in ["Evicted", "BackOff", "FailedScaleUp", "Nominated"])
pod | condition("example.com/Gate", "False") && spec.tolerations.#(key == "spot")
object | kind != "Pod" && data.state == "x" && spec.image == "a" && status.state == "Held"
object | events.#(reason in ["FailedCreateJob", "Unschedulable", "Failed"])
"#;

fn cases(table: &str) -> impl Iterator<Item = (String, Vec<&str>)> {
    table.trim().lines().map(|line| {
        let cells: Vec<_> = line.split(" | ").collect();
        let text = file(cells[0], &format!("when: {}", cells[1]));
        (text, cells[2..].to_vec())
    })
}

#[test]
fn a_mistake_is_reported_once_and_a_right_rule_is_clean() {
    let mut wrong = Vec::new();
    for (text, expected) in cases(FLAGGED).chain(cases(CLEAN)) {
        let found = findings(&text);
        if found != expected {
            wrong.push(format!("{text}gives {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn every_expression_is_checked_whatever_kind_the_linter_has() {
    let lines = "when: exit\n  message: exit.mesage\n  since: exit.finished\n  exitCode: exit.code\n  limit: spec.limits";
    let found = Linter::new()
        .kind("batch", "Job")
        .file(&file("container", lines))
        .unwrap();
    let fields: Vec<_> = found.iter().filter_map(|it| it.field()).collect();
    assert_eq!(fields, ["message", "since", "exitCode", "limit"]);
}

#[test]
fn fixes_leave_a_clean_file() {
    for (before, after) in [
        ("exit.exitcode == 1", "exit.exitCode == 1"),
        (
            r#"exit.reason == "OOMkilled""#,
            r#"exit.reason == "OOMKilled""#,
        ),
        (
            r#"status.phase == "FAILED""#,
            r#"pod.status.phase == "Failed""#,
        ),
        (r#"condition("Ready")"#, r#"condition_of(pod, "Ready")"#),
        ("!deleted && init", "'!deleted && init'"),
        ("[exit].#(signal == 9)", "'[exit].#(signal == 9)'"),
    ] {
        let text = |when| file("container", &format!("when: {when}"));
        assert_eq!(Linter::new().fix(&text(before)).unwrap(), text(after));
        assert_eq!(findings(&text(after)), [""; 0]);
    }
}

#[test]
fn a_message_in_prose_gets_its_quotes() {
    for (before, after) in [
        ("the disk is full", r#"'"the disk is full"'"#),
        (
            "exit code 65, bad input.",
            r#"'"exit code 65, bad input."'"#,
        ),
        ("disk in trouble", r#"'"disk in trouble"'"#),
        ("Timeout", r#"'"Timeout"'"#),
        ("'Ask #ml (or not)'", r#"'"Ask #ml (or not)"'"#),
        (r#""bad input""#, r#""\"bad input\"""#),
    ] {
        let (before, after) = (with_message(before), with_message(after));
        assert!(
            findings(&before)[0].starts_with("unquoted-message"),
            "{before}"
        );
        assert_eq!(Linter::new().fix(&before).unwrap(), after);
        assert_eq!(findings(&after), [""; 0]);
    }
    for expression in [
        "name",
        "exit.message",
        "exit.message ?? name",
        "lower(name)",
        "'!init'",
    ] {
        assert_eq!(findings(&with_message(expression)), [""; 0]);
    }
    let refusal = CauseRules::from_yaml(&with_message("bad input"), &Options::new()).unwrap_err();
    assert!(refusal.help().unwrap().contains("needs quotes"));
}

#[test]
fn a_name_is_a_built_in_one_or_clearly_another() {
    let named = |name| findings(&file("pod", "when: deleted").replace("Mine", name));
    for name in ["OutofMemory", "out-of-memory", "Unschedulabel", "Crashloop"] {
        assert_eq!(named(name), [format!("misspelt-cause {name}")]);
    }
    for name in ["OutOfMemory", "OutOfDisk", "GpuOutOfMemory", "Eviction"] {
        assert_eq!(named(name), [""; 0]);
    }
}

#[test]
fn what_would_be_refused_is_a_finding() {
    let good = file("pod", "when: deleted");
    for bad in [
        good.replace("ended", "over"),
        good.replace("when", "wehn"),
        good.replace("version: 1\n", ""),
        good.replace("  outlook: ended\n  each: pod\n", ""),
        format!("{good}---\n{good}"),
        format!("{good}rules: 3\n"),
    ] {
        assert!(CauseRules::from_yaml(&bad, &Options::new()).is_err());
        let found = findings(&bad);
        assert!(
            found.len() == 1 && found[0].starts_with("invalid-rule-file"),
            "{bad}{found:?}"
        );
    }
}

#[test]
fn the_yaml_of_other_tools_is_not_claimed() {
    for text in [
        "causes: [rain, wind]",
        "version: 1\ncauses:\n- {cause: rain, effect: mud}",
        "incident: 7\ncauses:\n- {cause: rain, when: Monday}",
    ] {
        assert_eq!(Linter::new().found_file(text).unwrap(), None, "{text}");
    }
    let playbook = "- name: list the causes\n  when: [a] | b\n";
    assert!(Linter::new().found_file(playbook).is_err() && !mentions_conditions(playbook));
    assert_eq!(findings("version: 1\nrules: []\ncauses: []"), [""; 0]);
}
