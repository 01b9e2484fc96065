use super::*;

fn offered(marked: &str) -> Vec<String> {
    offered_in(&workspace(), marked)
}

/// The file after the first candidate is taken.
fn completed(marked: &str) -> String {
    let (mut text, cursor) = with_cursor(marked);
    let completions = workspace().open(&text).complete(cursor);
    let candidate = completions.candidates().first().expect(marked);
    text.replace_range(completions.range(), candidate.text());
    text
}

#[test]
fn a_word_is_completed_in_each_style_of_scalar() {
    for (typed, result) in [
        ("status.cond‸", "status.conditions"),
        ("status.cond‸ # é", "status.conditions # é"),
        ("status.cond‸.#", "status.conditions.#"),
        ("'status.cond‸'", "'status.conditions'"),
        ("\"status.\\x63ond‸\"", "\"status.conditions\""),
        ("|-\n      status.cond‸", "|-\n      status.conditions"),
        (
            ">\n      a ||\n      status.cond‸",
            ">\n      a ||\n      status.conditions",
        ),
        ("a ||\n      status.cond‸", "a ||\n      status.conditions"),
        (
            "'\"é😀\" == kind || status.cond‸'",
            "'\"é😀\" == kind || status.conditions'",
        ),
        ("condition(\"Com‸\")", "condition(\"Complete\")"),
        ("condition(Com‸", "condition(\"Complete\""),
        ("\"condition(Com‸)\"", "\"condition(\\\"Complete\\\")\""),
        (
            "\"condition(\\\"Com‸\\\")\"",
            "\"condition(\\\"Complete\\\")\"",
        ),
        ("'condition(''Com‸'')'", "'condition(''Complete'')'"),
    ] {
        for line_end in ["\n", "\r\n"] {
            let file = |value| job_rules(&format!("success: {value}")).replace('\n', line_end);
            assert_eq!(completed(&file(typed)), file(result));
            let marked = |text: String| format!("\u{feff}{text}");
            assert_eq!(completed(&marked(file(typed))), marked(file(result)));
        }
    }
}

#[test]
fn there_are_candidates_before_anything_is_typed() {
    for lines in [
        "success: ‸",
        "success: ‸\n    failure: a",
        "success: '‸'",
        "success: \"‸",
        "success: a && ‸",
        "success: a &&\n      ‸",
        "success: a &&\r\n      b &&\r\n      ‸\r\n    failure: a",
        "success:\n      ‸\n    failure: a",
        "success:\n      a &&\n      ‸",
        "success: a\n    orFailure:\n      - a &&\n        ‸",
        "success: |\n      ‸",
        "success: |\n      ‸\n    failure: a",
        "success: |\n      a &&\n      ‸\n    failure: a",
        "success: a\n    orFailure:\n      - ‸",
        "success: {dialect: gjson, text: '‸'}",
    ] {
        assert!(
            offered(&job_rules(lines)).contains(&"status".into()),
            "{lines}"
        );
    }
}

#[test]
fn there_are_none_outside_an_expression() {
    for lines in [
        "succ‸ess: a",
        "success:‸",
        "success: ‸'a'",
        "success: 'a'‸",
        "success: a # st‸",
        "success: a\n    ‸",
        "success:\n    ‸",
        "success:\n      a\n    ‸",
        "success: a # b\n      ‸",
        "success: a\n    orFailure:\n      - a\n      ‸",
        "success: |‸\n      a",
        "success: |\n      a\n    ‸",
        "success: |\n    ‸",
        "dialect: ‸\n    success: a",
    ] {
        assert_eq!(offered(&job_rules(lines)), [""; 0], "{lines}");
    }
    assert_eq!(
        offered("kind: ConfigMap\ndata:\n  successCondition: st‸"),
        [""; 0]
    );
}

#[test]
fn katib_is_offered_gjson_for_its_jobs_kind() {
    let after = |typed: &str| offered(&experiment(&format!("successCondition: {typed}‸")));
    assert_eq!(after("status.fa"), ["failed", "failedIndexes"]);
    assert_eq!(after("status.ph"), [""; 0]);
    assert_eq!(after("status.conditions.#(ty"), ["type"]);
    assert_eq!(
        after("status.conditions.#(type==\"Fail"),
        ["Failed", "FailureTarget"]
    );
    assert_eq!(
        after("status.conditions.#(type==\"Complete\")#|#(status=="),
        ["\"False\"", "\"True\"", "\"Unknown\""]
    );
    assert_eq!(after("status.[@this].#(succ"), ["succeeded"]);
    assert_eq!(after("status.@fl"), ["@flatten"]);
    assert!(!after("status.@").contains(&"@dig".into()));
    assert!(!after("").contains(&"condition(".into()));
    // What is typed in the default dialect can be translated afterwards.
    assert_eq!(after("cond"), ["condition(", "condition_of("]);
    assert_eq!(after("condition(\"Su"), ["SuccessCriteriaMet", "Suspended"]);
}

#[test]
fn argo_is_offered_selectors_for_its_manifests_kind() {
    let after = |typed: &str| offered(&workflow(&format!("failureCondition: {typed}‸")));
    assert_eq!(after("status.ph"), ["phase"]);
    assert_eq!(
        after("status.phase == "),
        ["Failed", "Pending", "Running", "Succeeded", "Unknown"]
    );
    assert_eq!(after("status.phase in (Failed, Unk"), ["Unknown"]);
    assert_eq!(after("status.phase == Failed, status.rea"), ["reason"]);
}

#[test]
fn a_cause_is_offered_its_subject() {
    let after = |typed: &str| {
        offered(&format!(
            "version: 1\ncauses:\n- cause: A\n  outlook: ended\n  each: container\n  when: {typed}‸"
        ))
    };
    assert_eq!(after("exit.exitC"), ["exitCode"]);
    assert_eq!(after("exit.reason == \"OOM"), ["OOMKilled"]);
    assert_eq!(after("pod.status.ph"), ["phase"]);
    assert_eq!(after("apiV"), [""; 0]);
}

#[test]
fn a_quote_need_not_be_closed_yet() {
    for lines in [
        "successCondition: 'status.cond‸",
        "\"successCondition\": 'status.cond‸",
        "successCondition: \"status.cond‸\n    failureCondition: \"a\"",
        "successCondition: status.cond‸\n    failureCond",
    ] {
        assert_eq!(offered(&experiment(lines)), ["conditions"], "{lines}");
    }
}

#[test]
fn each_document_has_its_own_kind() {
    let pod = rules("", "Pod", "success: status.ph‸");
    assert_eq!(
        offered(&format!(
            "{}---\n{pod}---\n{}",
            experiment(""),
            experiment("")
        )),
        ["phase"]
    );
    let json = r#"{"a": 1} {"version": 1, "rules": [{"group": "", "kind": "Pod", "success": "status.ph‸"}]}"#;
    assert_eq!(completed(json), json.replace("ph‸", "phase"));
}
