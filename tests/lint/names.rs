//! Named sub-expressions: `let` and `$name`.

use jobcond::lint::Linter;

/// Each finding's rule, line and underlined text.
fn found(text: &str) -> Vec<String> {
    let findings = Linter::new().file(text).unwrap().into_iter();
    findings
        .map(|it| format!("{} {} {}", it.rule(), it.position().0, &text[it.span()]))
        .collect()
}

fn fixed(text: &str) -> String {
    Linter::new().fix(text).unwrap()
}

const SHARED: &str = r#"version: 1
let:
  phase: status.phase
  bad: $phase == "FAILED"
rules:
  - group: ''
    kind: Pod
    failure: $bad
    reason: if($bad, "Bad", "Good")
"#;

#[test]
fn a_mistake_in_a_definition_is_reported_and_fixed_there_once() {
    assert_eq!(found(SHARED), [r#"unknown-state 4 "FAILED""#]);
    assert_eq!(fixed(SHARED), SHARED.replace("FAILED", "Failed"));
}

#[test]
fn a_definition_that_is_right_for_another_use_is_not_fixed() {
    let text = format!("{SHARED}  - {{group: example.com, kind: Render, failure: $bad}}\n");
    assert_eq!(found(&text), [r#"unknown-state 4 "FAILED""#]);
    assert_eq!(fixed(&text), text);
}

#[test]
fn a_condition_for_the_wrong_outcome_is_reported_at_its_use() {
    let text = SHARED
        .replace(r#"== "FAILED""#, r#"!= "Succeeded""#)
        .replace(
            "failure: $bad",
            "failure: status.reason == \"Evicted\" || $bad",
        );
    assert_eq!(found(&text), ["wrong-outcome 8 $bad"]);
}

#[test]
fn a_fix_beside_a_name_leaves_the_name() {
    let text = r#"version: 1
rules:
  - group: ''
    kind: Pod
    let: {phase: status.phase, exit: status.containerStatuses.0.state}
    success: $phase == "SUCCEEDED"
    reason: $exit.terminated.exitcode
"#;
    let expected = text
        .replace("SUCCEEDED", "Succeeded")
        .replace("exitcode", "exitCode");
    assert_eq!(fixed(text), expected);
}

#[test]
fn a_name_that_is_unknown_or_unused_is_reported() {
    let unknown = SHARED.replace("failure: $bad", "failure: $bda");
    assert_eq!(found(&unknown), ["invalid-rule-file 8 $bda"]);

    let clean = fixed(SHARED);
    let unused = clean.replace("let:\n", "let:\n  spare: status.reason\n");
    assert_eq!(found(&unused), ["unused-name 3 spare"]);
    let in_rule = format!("{clean}    let: {{spare: status.reason}}\n");
    assert_eq!(found(&in_rule), ["unused-name 10 spare"]);
}

#[test]
fn a_cause_has_names_too() {
    let text = "version: 1
let: {code: exit.exitcode}
causes:
  - {cause: BadData, outlook: ended, each: container, when: $code == 65}
";
    assert_eq!(found(text), ["unknown-field 2 exitcode"]);
    assert_eq!(found(&fixed(text)), [""; 0]);
}

#[test]
fn a_definition_that_yaml_swallows_is_quoted() {
    let text = "version: 1
let:
  lost: !status.found && exists(status.since)
rules:
  - {group: example.com, kind: Render, failure: $lost}
";
    assert!(found(text)[0].starts_with("unquoted-yaml 3"));
    assert!(fixed(text).contains("lost: '!status.found && exists(status.since)'"));
}

#[test]
fn a_definition_that_breaks_the_yaml_is_quoted() {
    let text = SHARED.replace("phase: status.phase", "phase: [status].0.phase");
    assert_eq!(found(&text), ["unquoted-yaml 3 [status].0.phase"]);
    assert!(fixed(&text).contains("phase: '[status].0.phase'"));
}

#[test]
fn a_malformed_definition_is_reported_there_once() {
    let text = SHARED.replace(r#" "FAILED""#, "");
    assert_eq!(found(&text), ["invalid-expression 4 "]);
}

#[test]
fn a_definition_in_a_block_is_fixed_in_place() {
    let text = SHARED.replace("bad: $phase ==", "bad: |\n    $phase\n    ==");
    assert_eq!(fixed(&text), text.replace("FAILED", "Failed"));
}

#[test]
fn a_name_in_another_dialect_is_not_translated_as_a_field() {
    let text = fixed(SHARED).replace(
        "failure: $bad",
        "dialect: gjson\n    failure: $bad && status.a == 1",
    );
    assert_eq!(found(&text)[0], "name-as-field 9 $bad");
    assert_eq!(fixed(&text), text);
}
