//! Every tool takes any text, within the fuzzer's caps on time and memory, and they agree on what they write.
#![no_main]

use jobcond::complete::Completer;
use jobcond::export::{self, Language};
use jobcond::lint::{Linter, Target};
use jobcond::{Dialect, Document, Options, Part, Program, Rule, explain};
use serde_json::json;

const DOCUMENT: &str = r#"{"a":[1,{"a":"x","b":[true,null]}],"status":{"conditions":[{"type":"a","status":"True"}],"b":"0-2"}}"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let document = Document::parse(DOCUMENT.as_bytes()).unwrap();
    for &dialect in Dialect::ALL {
        let options = Options::new().dialect(dialect);
        lint(text, &options);
        format(text, &options);
        export(text, &options);
        complete(text, &document, &options);
        if let Ok(program) = Program::compile_with(text, &options) {
            assert!(!explain::program(&program, &document).title().is_empty());
        }
    }
    translate(text);
    fix(text);
});

fn lint(text: &str, options: &Options) {
    let linter = Linter::new().options(options.clone()).kind("batch", "Job");
    for finding in linter.conditions(None, Some(text)) {
        assert!(
            text.get(finding.span()).is_some() && !finding.render().is_empty(),
            "{finding:?}"
        );
    }
}

fn format(text: &str, options: &Options) {
    if let Ok(formatted) = jobcond::format(text, options) {
        assert_eq!(jobcond::format(&formatted, options).unwrap(), formatted);
    }
}

fn complete(text: &str, document: &Document<'_>, options: &Options) {
    let completer = Completer::new()
        .options(options.clone())
        .kind("batch", "Job")
        .document(*document);
    for cursor in [text.len() / 2, text.len()] {
        assert!(text.get(completer.complete(text, cursor).range()).is_some());
    }
}

/// A translation into one of our own dialects compiles there.
fn export(text: &str, options: &Options) {
    for &language in Language::ALL {
        match export::condition(text, Some(Part::Failure), language, options) {
            Ok(translation) => {
                if let Ok(dialect) = language.name().parse() {
                    let rule = Rule::builder().options(Options::new().dialect(dialect));
                    rule.failure(translation.text()).build().unwrap();
                }
            }
            Err(error) => assert!(
                error.span().is_none_or(|span| text.get(span).is_some()),
                "{error:?}"
            ),
        }
    }
}

/// What is written for Katib is in a language that it runs.
fn translate(text: &str) {
    let gjson = match jobcond::translate(text, &Options::new()) {
        Ok(gjson) => gjson,
        Err(error) => {
            assert!(
                error.span().is_none_or(|span| text.get(span).is_some())
                    && !error.render().is_empty(),
                "{error:?}"
            );
            return;
        }
    };
    for finding in Linter::new()
        .target(Target::Katib)
        .conditions(None, Some(&gjson))
    {
        let is_about_language = matches!(
            finding.rule(),
            "invalid-expression" | "not-gjson" | "newer-gjson"
        );
        assert!(!is_about_language, "{gjson}: {finding}");
    }
}

/// A fixed Experiment or Workflow still reads, and stays as it is.
fn fix(text: &str) {
    let template =
        json!({"failureCondition": text, "trialSpec": {"apiVersion": "batch/v1", "kind": "Job"}});
    let experiment = json!({"apiVersion": "kubeflow.org/v1beta1", "kind": "Experiment", "spec": {"trialTemplate": template}});
    let resource = json!({"failureCondition": text, "manifest": "{apiVersion: batch/v1, kind: Job, spec: {}}"});
    let templates =
        json!([{"resource": resource}, {"resource": {"successCondition": "a", "manifest": text}}]);
    let workflow = json!({"kind": "Workflow", "spec": {"templates": templates}});
    let linter = Linter::new();
    for file in [experiment, workflow] {
        // YAML refuses a few characters that JSON leaves unescaped.
        if let Ok(fixed) = linter.fix(&file.to_string()) {
            assert_eq!(linter.fix(&fixed).unwrap(), fixed);
        }
    }
}
