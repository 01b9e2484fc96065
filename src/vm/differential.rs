//! Holds the VM to the model in `tests/model`, and `fmt` to the meaning of what it is given.
//!
//! These are unit tests because only the crate can switch a compiler pass off.

#[path = "../../tests/model/mod.rs"]
pub(crate) mod model;

use std::cell::RefCell;
use std::collections::BTreeMap;

use proptest::prelude::*;

use crate::options::{Options, Passes};
use crate::testing::seeded;

fn choices() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(any::<u8>(), 400)
}

#[test]
fn the_vm_agrees_with_the_model_with_each_pass_on_and_off() {
    // All, none, each alone, and all but each.
    let options = [0b1111, 0, 1, 2, 4, 8, 0b1110, 0b1101, 0b1011, 0b0111].map(|bits| {
        let [fuse, first_match, search, share] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
        Options {
            passes: Passes {
                fuse,
                first_match,
                search,
                share,
            },
            ..Options::new()
        }
    });
    let seen = RefCell::new(BTreeMap::<_, u32>::new());
    proptest!(seeded(500), |(choices in choices())| {
        if let Some((value, state)) = model::check(&choices, &options) {
            for outcome in [state, if value.is_some() { "a value" } else { "no value" }] {
                *seen.borrow_mut().entry(outcome).or_default() += 1;
            }
        }
    });
    let seen = seen.into_inner();
    assert!(
        seen.len() == 6 && seen.values().all(|&count| count >= 20),
        "the cases are too much alike: {seen:?}"
    );
}

/// A `status` whose conditions have their members in any order, case and number.
fn conditions() -> impl Strategy<Value = String> {
    let member = prop::sample::select(vec![
        r#""type":"Failed""#,
        r#""type":"Complete""#,
        r#""status":"True""#,
        r#""status":"True""#,
        r#""reason":"A""#,
        r#""reason":7"#,
        r#""Reason":"B""#,
        r#""re\u0061son":"C""#,
        r#""message":"a\nb""#,
        r#""MESSAGE" : "c""#,
        r#""inner":{"reason":"D"}"#,
    ]);
    let entry =
        prop::collection::vec(member, 0..8).prop_map(|all| format!("{{{}}}", all.join(",")));
    prop::collection::vec(entry, 0..4).prop_map(|entries| {
        let entries = entries.join(",");
        format!(r#"{{"status":{{"conditions":[{entries}],"message":"outer"}}}}"#)
    })
}

#[test]
fn a_search_notes_the_reason_and_message_that_a_second_look_would_find() {
    use crate::{Dialect, Document, Rule};

    let rules = [
        (Dialect::Jobcond, r#"condition("TYPE")"#),
        (
            Dialect::Gjson,
            r#"status.conditions.#(type=="TYPE")#|#(status=="True")#"#,
        ),
        (
            Dialect::Gjson,
            r#"status.conditions.#(type=="TYPE")#|#(reason=="A")#"#,
        ),
    ];
    let pairs = rules.map(|(dialect, text)| {
        [true, false].map(|search| {
            let mut options = Options::new().dialect(dialect);
            options.passes.search = search;
            let builder = Rule::builder().options(options);
            let builder = builder.success(text.replace("TYPE", "Complete"));
            builder
                .failure(text.replace("TYPE", "Failed"))
                .build()
                .unwrap()
        })
    });
    assert!(
        pairs
            .iter()
            .all(|[rule, _]| rule.chunk().searches[0].noted.is_some())
    );
    proptest!(seeded(1000), |(json in conditions())| {
        let document = Document::parse(json.as_bytes()).unwrap();
        for [searching, plain] in &pairs {
            prop_assert_eq!(searching.verdict(&document), plain.verdict(&document));
        }
    });
}

#[test]
fn an_outline_changes_no_result() {
    use crate::document::json::Outline;
    use crate::vm::{Vm, program};

    proptest!(seeded(1000), |(choices in choices())| {
        let mut choices = model::generate::Choices::new(&choices);
        let (json, text) = (choices.document().to_string(), choices.expr().to_string());
        if let Ok(compiled) = crate::Program::compile(&text) {
            let outline = Outline::new(json.as_bytes());
            let outlined = Vm::with_outline(&compiled.chunk, &outline, program::result);
            let plain = compiled.eval(&outline.document());
            prop_assert_eq!(format!("{outlined:?}"), format!("{plain:?}"), "{}", text);
        }
    });
}

#[test]
fn formatting_keeps_the_meaning_and_is_stable() {
    let format = |text: &str| crate::syntax::format(text, &Options::new()).expect(text);
    proptest!(seeded(1000), |(choices in choices())| {
        let mut choices = model::generate::Choices::new(&choices);
        let (document, text) = (choices.document(), choices.expr().to_string());
        let formatted = format(&text);
        prop_assert_eq!(&format(&formatted), &formatted, "{}", text);
        let [before, after] = [&text, &formatted].map(|text| {
            crate::Program::compile(text).and_then(|program| program.eval_object(&document)).map(|value| value.to_string()).ok()
        });
        prop_assert_eq!(before, after, "{}\n{}", text, formatted);
    });
}

#[test]
fn formatting_leaves_gjson_as_gjson() {
    use serde_json::Value;

    let documents: Value =
        serde_json::from_str(include_str!("../../tests/data/cases/gjson-documents.json")).unwrap();
    let gjson = Options::new().dialect(crate::Dialect::Gjson);
    for line in include_str!("../../tests/data/cases/gjson.jsonl")
        .lines()
        .step_by(4)
        .filter(|line| !line.contains("null)"))
    {
        let case: Value = serde_json::from_str(line).unwrap();
        let (path, json) = (
            case["path"].as_str().unwrap(),
            documents[case["doc"].as_str().unwrap()].as_str().unwrap(),
        );
        let eval = |text: &str| {
            crate::Program::compile_with(text, &gjson)
                .unwrap()
                .eval(&crate::Document::trusted(json.as_bytes()))
                .unwrap()
                .to_string()
        };
        for options in [&gjson, &Options::new()] {
            assert_eq!(
                eval(&crate::syntax::format(path, options).unwrap()),
                eval(path),
                "{path}"
            );
        }
    }
}
