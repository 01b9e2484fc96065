use proptest::prelude::*;

use super::*;

const WRONG: &str = "failureCondition: status.phase == FAILED";

#[test]
fn a_line_that_is_not_yaml_yet_hides_no_finding() {
    for half_typed in [
        "successCond",
        "successCondition: \"status.phase",
        "successCondition: 'status.phase == é",
        "flags: [a, b",
        "action: create",
        "{{- if .Values.wait }}",
    ] {
        for lines in [
            format!("{half_typed}\n        {WRONG}"),
            format!("{WRONG}\n        {half_typed}"),
        ] {
            let text = workflow(&lines);
            assert_eq!(
                found_in(&workspace(), &text),
                ["unknown-state FAILED"],
                "{lines}"
            );
            assert!(workspace().open(&text).yaml_error().is_some(), "{lines}");
        }
    }
}

#[test]
fn a_bad_line_that_starts_an_item_hides_no_finding() {
    for name in ["\"b", "{{ .Values.prefix }}-b"] {
        let text =
            workflow(WRONG).replace("- resource:", &format!("- name: {name}\n      resource:"));
        assert_eq!(
            found_in(&workspace(), &text),
            ["unknown-state FAILED"],
            "{name}"
        );
    }
}

#[test]
fn no_part_of_a_condition_is_taken_for_the_whole() {
    for value in [
        "status.fai‸led > 1\n      || status.message == \"error: oom\"\n      || status.active > 2",
        "status.fai‸led > 1 ||\n      status.message == \"error: oom\"",
        ">-\n        status.fai‸led > 1\n      || status.ready > 1\n        || status.active > 2",
        ">-\n      status.fai‸led > 1\n{{- if .Values.a }}\n      || status.active > 2\n{{- end }}",
    ] {
        let (text, cursor) = with_cursor(&experiment(&format!("failureCondition: {value}")));
        let workspace = workspace();
        let file = workspace.open(&text);
        assert!(file.yaml_error().is_some(), "{value}");
        assert_eq!(
            (file.findings(), file.rewrite(cursor), file.hover(cursor)),
            (Ok(vec![]), None, None),
            "{value}"
        );
    }
}

#[test]
fn what_helm_has_yet_to_fill_in_is_left_alone() {
    for value in [
        "'{{ default .Values.a .Values.b }}'",
        "status.conditions.#(type==\"{{ .Values.done }}\")#|#(status==\"True\")#",
        "{{ .Values.condition }}",
    ] {
        let text = experiment(&format!("successCondition: {value}"));
        assert_eq!(found_in(&workspace(), &text), [""; 0], "{value}");
        assert_eq!(workspace().open(&text).fix_all(), None, "{value}");
    }
}

#[test]
fn an_unquoted_expression_is_a_finding_and_hides_no_other() {
    let text = job_rules("success: [a].#(b)#\n    failure: condition(\"FAILED\")");
    let expected = ["unquoted-yaml [a].#(b)#", "unknown-state \"FAILED\""];
    assert_eq!(found_in(&workspace(), &text), expected);
    assert_eq!(workspace().open(&text).yaml_error(), None);
}

#[test]
fn a_half_written_rule_hides_no_other_rules_finding() {
    let text = job_rules(
        "failure: condition(\"Failed\")\n    sucess: a\n  - {group: '', kind: Pod, failure: status.phase == \"FAILED\"}",
    );
    assert_eq!(
        found_in(&workspace(), &text),
        ["invalid-rule-file sucess", "unknown-state \"FAILED\""]
    );
}

#[test]
fn a_rule_file_of_which_no_rule_can_be_read_still_gets_its_note() {
    for text in [
        "version: 1\nrules:\n\t- group: batch\n\t  kind: Job\n\t  success: a\n",
        "\u{feff}version: 1\r\nrules:\r\n\t-\tkind: Job\r\n\t\tsuccess: a\r\n",
        "version: 1\ncauses:\n\t- cause: A\n    outlook: ended\n    when: a\n",
    ] {
        assert!(workspace().open(text).yaml_error().is_some(), "{text}");
    }
}

#[test]
fn documents_before_a_hopeless_one_keep_their_findings() {
    let good = workflow(&format!(
        "successCondition: status.phase == Succeeded\n        {WRONG}"
    ));
    let text = format!("{good}---\n{}", "a: [\"\n] b: {\n".repeat(50));
    assert_eq!(found_in(&workspace(), &text), ["unknown-state FAILED"]);
}

#[test]
fn other_yaml_gives_nothing_even_when_it_is_broken() {
    for text in [
        "",
        "kind: Deployment\nspec: {",
        "kind: Role\nrules:\n- verbs: [get",
        "{{- if .Values.enabled }}\nkind: Workflow",
        "kind: AnalysisTemplate\nspec:\n  successCondition: {{ .Values.c }}\n  failureCond",
        "rules:\n  a:\n    success: {{ foo }}",
        "on: push\njobs:\n  a:\n    failure: !cancelled",
    ] {
        let workspace = workspace();
        let file = workspace.open(text);
        assert_eq!(
            (file.findings(), file.yaml_error()),
            (Ok(vec![]), None),
            "{text}"
        );
    }
}

#[test]
fn a_whole_file_has_the_linters_findings_and_fixes() {
    let mut text = experiment(
        "successCondition: condition(\"Complete\")\n    failureCondition: status.conditions.#(type=='Failed')",
    );
    let workspace = workspace();
    assert_eq!(workspace.open(&text).findings(), Linter::new().file(&text));
    let (edit, fixed) = (
        workspace.open(&text).fix_all().unwrap(),
        Linter::new().fix(&text).unwrap(),
    );
    text.replace_range(edit.span(), edit.replacement());
    assert_eq!(text, fixed);
    assert_eq!(workspace.open(&text).fix_all(), None);
}

fn ask_everything(text: &str, cursor: usize) {
    let workspace = workspace();
    let file = workspace.open(text);
    let completions = file.complete(cursor);
    assert_eq!(completions.range().end, text.floor_char_boundary(cursor));
    assert!(!text[completions.range()].contains('\n'), "{text}");

    let mut spans = vec![completions.range()];
    for finding in file.findings().unwrap() {
        spans.push(finding.span());
        spans.extend(finding.fix().iter().map(|edit| edit.span()));
    }
    spans.extend(file.hover(cursor).map(|hover| hover.span()));
    spans.extend(
        file.rewrite(cursor)
            .and_then(Result::ok)
            .map(|it| it.edit().span()),
    );
    assert!(
        spans.into_iter().all(|span| text.get(span).is_some()),
        "{text}"
    );
}

#[test]
fn each_keystroke_of_a_condition_is_answered() {
    for (file, typed) in [
        (
            experiment("‸"),
            "successCondition: \"status.conditions.#(type==\\\"é\\\")#|@flatten\"",
        ),
        (
            workflow("‸"),
            "failureCondition: |\r\n          status.phase in (Failed, {{é}})",
        ),
        (
            job_rules("‸"),
            "failure: '!any(status.conditions, condition_of(@, ''😀''))'",
        ),
    ] {
        let start = file.find('‸').unwrap();
        for (len, _) in typed.char_indices() {
            ask_everything(&file.replace('‸', &typed[..len]), start + len);
        }
    }
}

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "status", "conditions", "phase", ".", "#(", ")", "#", "|", ">", "==", " ", "\n", "\r\n", "\r", "\n          ", "\t",
    "\"", "'", "\\", "\\\"", "é", "\u{a0}", "😀", "condition(", "any(", ",", "[", "]", "{", "}", "{{", "}}", "@", "@dig:", "!",
    "&a ", "*a", ": ", "- ", "---", " in ", "(",
];

proptest! {
    #![proptest_config(crate::testing::seeded(1000))]

    #[test]
    fn any_text_and_cursor_give_places_in_the_text(
        fragments in prop::collection::vec(prop::sample::select(FRAGMENTS), 0..10),
        host in 0..3_usize,
        at in any::<prop::sample::Index>(),
    ) {
        let files = [experiment("successCondition: ‸"), workflow("successCondition: ‸"), job_rules("success: ‸")];
        let typed = fragments.concat();
        let cursor = files[host].find('‸').unwrap() + at.index(typed.len() + 3);
        ask_everything(&files[host].replace('‸', &typed), cursor);
    }
}
