use super::*;

/// The text that it is about, and what it says.
fn hovered(marked: &str) -> Option<(String, String)> {
    let (text, cursor) = with_cursor(marked);
    let hover = workspace().open(&text).hover(cursor)?;
    Some((text[hover.span()].to_owned(), hover.markdown().to_owned()))
}

/// The stages that are listed under a title.
fn stages(marked: &str, title: &str) -> Option<String> {
    let (_, markdown) = hovered(marked).unwrap();
    let (_, rest) = markdown.split_once(&format!("**{title}:** "))?;
    Some(rest.lines().next().unwrap().to_owned())
}

#[test]
fn a_function_or_a_modifier_shows_its_help() {
    for (file, name, usage) in [
        (
            job_rules("success: \"\\\"é\\\" == ‸lower(kind)\""),
            "lower",
            "`lower(text)`",
        ),
        (
            job_rules("success: a && le‸n(b) > 0"),
            "len",
            "`len(value)`",
        ),
        (
            experiment("successCondition: a.@flat‸ten"),
            "@flatten",
            "`@flatten",
        ),
        (
            experiment("successCondition: cond‸ition(\"Complete\")"),
            "condition",
            "`condition(type",
        ),
    ] {
        let (about, markdown) = hovered(&file).unwrap();
        assert_eq!(about, name);
        assert!(markdown.starts_with(usage), "{markdown}");
    }
}

#[test]
fn a_condition_shows_the_stages_where_it_holds() {
    let early = job_rules("failure: status.fai‸led > 0");
    assert_eq!(hovered(&early).unwrap().0, "status.failed > 0");
    assert_eq!(
        stages(&early, "Holds, though the job is unfinished").unwrap(),
        "retrying, waiting to retry, on its last retry"
    );
    assert_eq!(
        stages(&early, "Holds, though the job has succeeded").unwrap(),
        "succeeded after a retry"
    );
    assert_eq!(stages(&early, "Misses").unwrap(), "past its deadline");

    let right = workflow("successCondition: status.phase == Succ‸eeded");
    assert!(stages(&right, "Holds").unwrap().starts_with("succeeded"));
    assert_eq!(stages(&right, "Misses"), None);
}

#[test]
fn a_limit_is_named() {
    let long = job_rules(&format!("failure: tr‸ue{}", " && true".repeat(64)));
    let unrun = stages(&long, "Not run, as it has more than the limit of 64 tests");
    assert!(unrun.unwrap().starts_with("just created"));
}

#[test]
fn nothing_is_claimed_where_the_samples_leave_it_open() {
    let label = job_rules("failure: metadata.la‸bels.done == \"yes\"");
    assert!(
        stages(&label, "Depends on more than the samples show")
            .unwrap()
            .starts_with("just created")
    );
    assert_eq!(stages(&label, "Misses"), None);

    let unfilled = workflow("successCondition: status.ph‸ase == {{inputs.parameters.phase}}");
    assert_eq!(stages(&unfilled, "Holds"), None);
}

#[test]
fn any_kind_has_a_new_object_and_its_name_stays_text() {
    let file = rules("example.com", "'[Render](x)'", "success: status.do‸ne");
    assert_eq!(stages(&file, "Doesn't hold").unwrap(), "just created");
    assert!(
        hovered(&file)
            .unwrap()
            .1
            .contains(r"example.com/\[Render\]\(x\)")
    );
}

#[test]
fn a_condition_that_katib_would_misread_is_not_said_to_hold_as_it_is() {
    let (_, markdown) = hovered(&experiment("successCondition: status.succ‸eeded > 0")).unwrap();
    assert!(
        markdown
            .lines()
            .next()
            .unwrap()
            .contains("once it is translated")
    );
}

#[test]
fn a_readable_condition_in_a_workflow_is_shown_as_it_is_meant() {
    let file = workflow("failureCondition: status.ph‸ase == \"Failed\"");
    assert!(hovered(&file).unwrap().1.contains("once it is translated"));
    assert!(stages(&file, "Holds").unwrap().contains("evicted"));
}

#[test]
fn a_count_is_not_said_to_miss_a_stage_for_the_samples_size() {
    assert_eq!(
        stages(&job_rules("failure: status.fai‸led == 1"), "Misses").unwrap(),
        "past its deadline"
    );
}

#[test]
fn other_places_show_nothing() {
    for lines in [
        "succ‸ess: a",
        "success: a\n    reason: status.rea‸son",
        "success: sta‸tus.(",
    ] {
        assert_eq!(hovered(&job_rules(lines)), None, "{lines}");
    }
}
