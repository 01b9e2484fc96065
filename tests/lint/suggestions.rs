//! Guesses at misspelt words, which a user may accept.

use jobcond::lint::{Finding, Linter, Schema, Target};
use jobcond::{Dialect, Options};

/// The text once its first finding's suggestion is accepted. Nothing may be left to find.
fn accepted(text: &str, lint: impl Fn(&str) -> Vec<Finding>) -> Option<String> {
    let finding = lint(text).remove(0);
    assert_eq!(finding.fix(), [], "{text}");
    let edit = finding.suggestion().first()?;
    let mut mended = text.to_owned();
    mended.replace_range(edit.span(), edit.replacement());
    assert_eq!(lint(&mended), [], "{mended}");
    Some(mended)
}

fn in_expression(linter: &Linter, text: &str) -> Option<String> {
    accepted(text, |text| linter.expression(text))
}

fn in_selectors(linter: &Linter) -> Linter {
    linter
        .clone()
        .options(Options::new().dialect(Dialect::Argo))
}

#[test]
fn the_likely_word_takes_the_place_of_a_misspelt_one() {
    let any = Linter::new();
    let pod = Linter::new().kind("", "Pod");
    let job = Linter::new().kind("batch", "Job");
    let tf_job = Linter::new().kind("kubeflow.org", "TFJob");
    let (katib, argo) = (pod.clone().target(Target::Katib), in_selectors(&pod));
    for (linter, template, typed, meant) in [
        (&pod, "status.phase == _", "'Faild'", r#""Failed""#),
        (&any, "status.phase == _", "'Succeded'", r#""Succeeded""#),
        (&job, "condition(_)", "'Succeeded'", r#""Complete""#),
        (&job, "condition('Failed', _)", "'Tru'", r#""True""#),
        (&any, "metadata._ == 'é'", "nmae", "name"),
        (&any, "metadata._ == 'a'", r#""nmae""#, "name"),
        (&pod, "_ == 'Failed'", "phase", "status.phase"),
        (&tf_job, "status.replicaStatuses._", "Workr", "Worker"),
        (&katib, "status.[_]", "this", "@this"),
        (&argo, "status.phase in (Failed, _)", "Unknwon", "Unknown"),
    ] {
        let mended = in_expression(linter, &template.replace('_', typed));
        assert_eq!(mended, Some(template.replace('_', meant)), "{typed}");
    }
}

#[test]
fn nothing_is_offered_that_would_be_read_as_something_else() {
    let crd = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  names: {kind: Render}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status:
              type: object
              properties:
                frames.done: {type: integer}
                code: {type: integer, enum: [10000]}
                stage: {type: string, enum: [All done]}
";
    let linter = Linter::new().schema(Schema::from_yaml(crd).unwrap());
    for text in [
        "status.framesdone",
        r"status.Frames\.done",
        "status.code == 10001",
    ] {
        assert_eq!(in_expression(&linter, text), None, "{text}");
    }
    let selector = "status.stage == Alldone";
    assert_eq!(in_expression(&in_selectors(&linter), selector), None);
    assert_eq!(
        in_expression(&linter, "status.stage == 'Alldone'").unwrap(),
        r#"status.stage == "All done""#
    );
}

#[test]
fn in_a_file_it_is_quoted_for_its_place_and_never_made_by_fix() {
    let linter = Linter::new();
    let file = |condition: &str| {
        format!(
            "\u{feff}# é\r\nversion: 1\r\nrules:\r\n  - group: batch\r\n    kind: Job\r\n    success: condition('Complete')\r\n    failure: {condition}\r\n"
        )
    };
    for template in [
        r#"condition("_")"#,
        r#""condition(\"_\")""#,
        "|\r\n      condition(\"_\")",
    ] {
        let typed = file(&template.replace('_', "Faild"));
        assert_eq!(
            accepted(&typed, |text| linter.file(text).unwrap()),
            Some(file(&template.replace('_', "Failed")))
        );
        assert_eq!(linter.fix(&typed).unwrap(), typed);
    }
}
