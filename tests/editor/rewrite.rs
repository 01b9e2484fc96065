use jobcond::{Error, ErrorKind};

use super::*;

fn rewritten(marked: &str) -> Option<Result<String, Error>> {
    let (mut text, cursor) = with_cursor(marked);
    let rewrite = workspace().open(&text).rewrite(cursor)?;
    Some(rewrite.map(|rewrite| {
        text.replace_range(rewrite.edit().span(), rewrite.edit().replacement());
        text
    }))
}

#[test]
fn a_readable_condition_becomes_clean_gjson_in_each_style() {
    let either = r#"condition("Failed") || ‸status.failed > 3"#;
    for value in [
        either.to_owned(),
        format!("'{either}'"),
        format!("{either:?}"),
        format!("|-\n      {either}"),
        format!("|\n      {either}"),
        format!("|+2\r\n      {either}\r\n"),
        format!("> # a | b\n      {}", either.replace("|| ", "||\n      ")),
    ] {
        let text = rewritten(&experiment(&format!("failureCondition: {value}")))
            .unwrap()
            .unwrap();
        assert!(text.contains("@flatten"), "{text}");
        let unmarked = experiment(&format!("failureCondition: {value}")).replace('‸', "");
        assert_eq!(Linter::new().fix(&unmarked).unwrap(), text);
        assert_eq!(found_in(&workspace(), &text), [""; 0], "{text}");
    }
}

#[test]
fn a_selector_has_the_commas_of_its_half() {
    let line = |key, condition| workflow(&format!("{key}Condition: {condition}"));
    let either = r#"status.phase == "Failed" ‸|| status.reason == "Evicted""#;
    assert_eq!(
        rewritten(&line("failure", either)),
        Some(Ok(line(
            "failure",
            "status.phase == Failed, status.reason == Evicted"
        )))
    );
    let refusal = rewritten(&line("success", either)).unwrap().unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Untranslatable);
}

#[test]
fn a_rule_in_another_dialect_gets_that_dialect() {
    let file = |condition| job_rules(&format!("dialect: gjson\n    failure: {condition}"));
    assert_eq!(
        rewritten(&file("status.failed ‸> 3")),
        Some(Ok(file("status.[@this].#(failed>3)#")))
    );
}

#[test]
fn a_condition_that_is_right_for_its_file_is_left_alone() {
    for file in [
        experiment(
            "successCondition: status.conditions.#(type==\"Com‸plete\")#|#(status==\"True\")#",
        ),
        workflow("failureCondition: status.failed ‸> 3"),
        workflow("failureCondition: status.phase ‸== \"{{inputs.parameters.phase}}\""),
        job_rules("failure: status.failed ‸> 3"),
    ] {
        assert_eq!(rewritten(&file), None, "{file}");
    }
}

#[test]
fn within_braces_it_is_quoted_also_before_a_comment() {
    let file = |value| {
        format!(
            "{{kind: Workflow, spec: {{templates: [{{resource: {{failureCondition: {value} # c\n}}}}]}}}}"
        )
    };
    assert_eq!(
        rewritten(&file("status.a > 3 ‸|| status.b > 4")),
        Some(Ok(file("'status.a > 3, status.b > 4'")))
    );
}

#[test]
fn an_anchored_condition_is_translated_only_if_that_suits_each_use() {
    let file = |condition: &str, key: &str| {
        workflow(&format!("successCondition: &both {condition}"))
            + &format!("    - resource: {{{key}: *both}}\n")
    };
    let both = "status.a > 1 ‸&& status.b > 4";
    assert_eq!(
        rewritten(&file(both, "successCondition")),
        Some(Ok(file("status.a > 1, status.b > 4", "successCondition")))
    );
    // There the comma would mean "or".
    let refusal = rewritten(&file(both, "failureCondition")).unwrap();
    assert!(refusal.unwrap_err().message().contains("alias"));
    assert_eq!(
        rewritten(&file("status.a ‸>= 1", "failureCondition")),
        Some(Ok(file("status.a > 0", "failureCondition")))
    );

    let mixed =
        job_rules("failure: {dialect: gjson, text: &a status.failed ‸> 3}\n    success: *a");
    assert!(rewritten(&mixed).unwrap().is_err());
}

#[test]
fn an_anchored_condition_is_not_fixed_for_one_use_alone() {
    let text = workflow("successCondition: &both status.a >= 1 && status.b >= 4")
        + "    - resource: {failureCondition: *both}\n";
    assert_eq!(workspace().open(&text).fix_all(), None);
    assert!(
        workspace()
            .open(&text.replace("*both", "a"))
            .fix_all()
            .is_some()
    );
}
