//! The stages and the named sub-expressions of the file that is being typed.

use super::*;

const RENDER: &str = r#"version: 1
let:
  step: status.step
rules:
  - group: example.com
    kind: Render
    let:
      done: $step == "Done"
    success: $done
    failure: $step == "Broken"
    stages:
      - {name: queued, state: Running, object: {status: {step: Queued}}}
      - {name: '[done](x)', state: Succeeded, object: {status: {step: Done}}}
      - {name: broken, state: Failed, object: {status: {step: Broken}}}
"#;

fn hovered(from: &str, to: &str) -> String {
    let (text, cursor) = with_cursor(&RENDER.replace(from, to));
    let hover = workspace().open(&text).hover(cursor).unwrap();
    hover.markdown().to_owned()
}

fn offered(from: &str, to: &str) -> Vec<String> {
    offered_in(&workspace(), &RENDER.replace(from, to))
}

#[test]
fn the_hover_has_the_files_own_stages_as_text() {
    let markdown = hovered(r#"== "Broken""#, r#"!‸= "Broken""#);
    for line in [
        "**Holds, though the job is unfinished:** queued",
        r"**Holds, though the job has succeeded:** \[done\]\(x\)",
        "**Misses:** broken",
        "**Doesn't hold:** just created",
    ] {
        assert!(markdown.contains(line), "{markdown}");
    }
}

#[test]
fn a_name_shows_what_it_stands_for() {
    let markdown = hovered("success: $done", "success: $do‸ne");
    assert!(
        markdown.contains(r#"    (status.step) == "Done""#),
        "{markdown}"
    );
    assert!(markdown.contains("**Holds:**"), "{markdown}");
}

#[test]
fn names_complete_and_so_does_what_follows_them() {
    assert_eq!(offered("success: $done", "success: $‸"), ["$done", "$step"]);
    assert_eq!(offered("success: $done", "success: a && $d‸"), ["$done"]);
    assert_eq!(offered(r#"== "Broken""#, r#"== "Q‸"#), ["Queued"]);
}

#[test]
fn a_definition_completes_for_the_kind_that_uses_it() {
    assert_eq!(offered(r#"== "Done""#, r#"== "D‸"#), ["Done"]);
    assert!(offered("step: status.step", "step: status.s‸").contains(&"step".to_owned()));
}

#[test]
fn a_change_to_a_stage_or_a_definition_is_noticed() {
    let workspace = workspace();
    assert_eq!(found_in(&workspace, RENDER), [""; 0]);
    for (from, to) in [("step: Done", "step: Over"), ("\"Done\"", "\"Over\"")] {
        let found = found_in(&workspace, &RENDER.replace(from, to));
        assert_eq!(found, ["wrong-stage '[done](x)'"], "{to}");
    }
}

#[test]
fn the_linters_rules_serve_other_files() {
    let mut rules = jobcond::RuleSet::builtin();
    rules.merge(jobcond::RuleSet::from_yaml(RENDER, &jobcond::Options::new()).unwrap());
    let workspace = Workspace::new(Linter::new().rules(rules));
    let step = workflow("successCondition: status.step == Q‸")
        .replace("apiVersion: v1", "apiVersion: example.com/v1")
        .replace("kind: Pod", "kind: Render");
    assert_eq!(offered_in(&workspace, &step), ["Queued"]);
}

#[test]
fn a_name_is_one_token() {
    let tokens = jobcond::editor::highlight("$done.a && $.b", &jobcond::Options::new());
    let spans: Vec<_> = tokens.iter().map(|it| it.span()).collect();
    assert_eq!(spans, [0..5, 5..6, 6..7, 8..10, 11..12, 12..13, 13..14]);
}

#[test]
fn a_translation_writes_the_names_out() {
    let marked = RENDER.replace("success: $done", "success: {dialect: argo, text: $do‸ne}");
    let (text, cursor) = with_cursor(&marked);
    let rewrite = workspace().open(&text).rewrite(cursor).unwrap().unwrap();
    assert_eq!(&text[rewrite.edit().span()], "$done");
    assert_eq!(rewrite.edit().replacement(), "status.step == Done");
}

#[test]
fn any_start_of_the_file_is_served_at_any_cursor() {
    let workspace = workspace();
    let whole = RENDER.replace("Broken", "Brisé");
    for (end, _) in whole.char_indices() {
        let file = workspace.open(&whole[..end]);
        let in_bounds = |span: std::ops::Range<usize>| whole[..end].get(span).is_some();
        assert!(
            file.findings()
                .unwrap()
                .iter()
                .all(|it| in_bounds(it.span()))
        );
        assert!(in_bounds(file.complete(end).range()));

        let file = workspace.open(&whole);
        let hovered = file.hover(end).map(|it| it.span());
        assert!(hovered.is_none_or(|span| whole.get(span).is_some()));
        assert_eq!(file.complete(end).range().end, end);
    }
}
