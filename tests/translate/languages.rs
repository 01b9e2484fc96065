//! A condition in any dialect holds exactly when its translation does, in the engine of that language.

use jobcond::export::{self, Language};
use jobcond::{Dialect, ErrorKind, Options, Part};
use serde_json::{Value, json};

use crate::oracle::{Engines, GjsonVersion, Oracle};
use crate::translate::generate;
use crate::translate::sources::{Source, any_source, for_choices};

/// Runs `check` on random conditions with their translations, each with a few documents. At least
/// `percent` of them must be translated.
fn for_translations(
    language: Language,
    cases: u32,
    percent: u32,
    mut check: impl FnMut(&Source, &str, Vec<Value>),
) {
    let (mut tried, mut translated) = (0, 0);
    for_choices(cases, |c| {
        let source = any_source(c);
        let options = Options::new().dialect(source.dialect);
        tried += 1;
        match export::condition(&source.text, Some(source.half), language, &options) {
            Ok(translation) => {
                translated += 1;
                check(
                    &source,
                    translation.text(),
                    (0..8).map(|_| generate::document(c)).collect(),
                );
            }
            Err(error) => assert_eq!(
                error.kind(),
                ErrorKind::Untranslatable,
                "{source:?}: {error}"
            ),
        }
    });
    println!("{language}: {translated} of {tried} were translated");
    assert!(translated * 100 >= tried * percent);
}

#[track_caller]
fn assert_same(source: &Source, translation: &str, document: &Value, answer: Option<bool>) {
    if let Some(expected) = source.holds(document) {
        assert_eq!(
            answer,
            Some(expected),
            "\n{source:?}\n{translation}\n{document}"
        );
    }
}

fn check_in_dialect(language: Language, dialect: Dialect, percent: u32) {
    for_translations(language, 600, percent, |source, text, documents| {
        let translation = Source::new(text.to_owned(), dialect, source.half);
        for document in &documents {
            assert_same(source, text, document, translation.holds(document));
        }
    });
}

#[test]
fn the_plain_form_holds_when_its_source_does() {
    check_in_dialect(Language::Jobcond, Dialect::Jobcond, 99);
}

#[test]
fn a_selector_holds_when_its_source_does() {
    check_in_dialect(Language::Argo, Dialect::Argo, 15);
}

fn texts(documents: &[Value]) -> Vec<String> {
    documents.iter().map(Value::to_string).collect()
}

#[test]
#[ignore = "needs Go"]
fn a_selector_holds_in_argo_when_its_source_does() {
    let mut engines = Engines::start();
    for_translations(Language::Argo, 4000, 15, |source, selector, documents| {
        let (success, failure, state) = match source.half {
            Part::Failure => ("", selector, "Failed"),
            _ => (selector, "", "Succeeded"),
        };
        let outcomes = engines
            .argo(success, failure, &texts(&documents))
            .expect(selector);
        for (document, outcome) in documents.iter().zip(outcomes) {
            assert_same(source, selector, document, Some(outcome.result == state));
        }
    });
}

#[test]
#[ignore = "needs Go"]
fn gjson_holds_in_go_when_a_selector_does() {
    let mut oracle = Oracle::start(GjsonVersion::Reference);
    for_translations(Language::Gjson, 4000, 60, |source, gjson, documents| {
        for document in documents.iter().filter(|_| source.dialect == Dialect::Argo) {
            assert_same(
                source,
                gjson,
                document,
                Some(oracle.get(&document.to_string(), gjson).holds),
            );
        }
    });
}

#[test]
#[ignore = "needs Go"]
fn cel_holds_when_its_source_does() {
    let mut engines = Engines::start();
    for_translations(Language::Cel, 4000, 70, |source, cel, documents| {
        let outcomes = engines.run("cel", cel, &texts(&documents)).expect(cel);
        for (document, outcome) in documents.iter().zip(outcomes) {
            // CEL can't guard against that.
            let lacks_variable = ["status", "spec"]
                .iter()
                .any(|key| document.get(key).is_none());
            if outcome.result != "error" || !lacks_variable {
                assert_same(
                    source,
                    &format!("{cel}\n{outcome:?}"),
                    document,
                    outcome.result.parse().ok(),
                );
            }
        }
    });
}

/// The same without what Lua can't be shown: nulls and empty objects.
fn as_lua_sees(value: &mut Value) {
    match value {
        Value::Array(elements) => {
            elements.retain(|element| !element.is_null());
            elements.iter_mut().for_each(as_lua_sees);
        }
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(as_lua_sees);
            if members.is_empty() {
                members.insert("z".to_owned(), json!({"z": 0}));
            }
        }
        _ => {}
    }
}

#[test]
#[ignore = "needs Go"]
fn lua_holds_when_its_source_does() {
    let mut engines = Engines::start();
    for_translations(Language::Lua, 4000, 65, |source, lua, mut documents| {
        documents.iter_mut().for_each(as_lua_sees);
        // Lua counts bytes.
        documents.retain(|document| {
            !source.text.contains("len(") || document["status"]["phase"].to_string().is_ascii()
        });
        let outcomes = engines.run("lua", lua, &texts(&documents)).expect(lua);
        for (document, outcome) in documents.iter().zip(outcomes) {
            assert_same(
                source,
                &format!("{lua}\n{outcome:?}"),
                document,
                outcome.result.parse().ok(),
            );
        }
    });
}

#[test]
#[ignore = "needs Go"]
fn numerals_times_and_odd_names_are_read_as_here() {
    let document = json!({
        "metadata": {"namespace": "ml", "annotations": {"loss": "1e-3", "epoch": "010", "gone": "NaN", "big": "inf", "none": "n/a", "a.b/c": "true"}},
        "status": {"in": {"for": 1}, "count": "3", "version": "1.10", "from": "2026-01-01T10:00:00Z", "to": "2026-01-01T12:00:00+01:00"},
    });
    let mut engines = Engines::start();
    for (condition, expected, languages) in [
        (
            "metadata.annotations.loss < 0.01",
            true,
            &["cel", "lua"][..],
        ),
        (
            "metadata.annotations.gone > 1 || metadata.annotations.big > 1 || metadata.annotations.none < 1",
            false,
            &["cel", "lua"],
        ),
        (
            "metadata.annotations.loss == 0.001 && metadata.annotations.none != 1 && status.version == 1.10",
            true,
            &["cel", "lua"],
        ),
        ("metadata.annotations.epoch > 9", true, &["cel", "lua"]),
        ("metadata.annotations.absent < 1", false, &["cel", "lua"]),
        (
            r#"metadata.annotations."a.b/c" == true"#,
            true,
            &["cel", "lua"],
        ),
        (
            r#"status.count == 3 && status.in.for == 1 && metadata.namespace == "ml""#,
            true,
            &["cel", "lua"],
        ),
        (
            "status.in.for - -1 == 2 && number(status.count) / 2 == 1.5",
            true,
            &["cel", "lua"],
        ),
        (
            r#"time(status.to) - time(status.from) == duration("1h")"#,
            true,
            &["cel"],
        ),
        (
            r#"time(status.from) > time("2026-01-01T10:00:01Z")"#,
            false,
            &["cel"],
        ),
    ] {
        for language in languages {
            let code =
                export::condition(condition, None, language.parse().unwrap(), &Options::new())
                    .unwrap();
            let outcomes = engines
                .run(language, code.text(), &[document.to_string()])
                .unwrap();
            assert_eq!(
                outcomes[0].result,
                expected.to_string(),
                "{}\n{outcomes:?}",
                code.text()
            );
        }
    }
}

#[test]
#[ignore = "needs Go"]
fn the_deepest_and_longest_translations_are_within_each_engines_limits() {
    let shapes: [fn(usize) -> String; 7] = [
        |n| format!("status{} == 1", ".a".repeat(n)),
        |n| format!("status.n{} > 1", " + status.n".repeat(n)),
        |n| format!("(status.a{}) == true", " ?? status.b".repeat(n)),
        |n| {
            format!(
                "{}@ == 1{}",
                "any($.status.conditions, ".repeat(n),
                ")".repeat(n)
            )
        },
        |n| {
            format!(
                "{}1{} == 1",
                "if(status.a == 1, 2, ".repeat(n),
                ")".repeat(n)
            )
        },
        |n| {
            format!(
                "status.a == 0{}",
                (0..n * 20)
                    .map(|i| format!(" || status.b > {i}"))
                    .collect::<String>()
            )
        },
        |n| {
            format!(
                "status.a in [{}]",
                (0..n * 50).map(|i| format!("{i},")).collect::<String>()
            )
        },
    ];
    let mut engines = Engines::start();
    for language in [Language::Cel, Language::Lua] {
        for shape in shapes {
            let translate = |n| export::condition(&shape(n), None, language, &Options::new()).ok();
            let largest = (1..=48).rev().find_map(translate).unwrap();
            let outcomes = engines.run(
                language.name(),
                largest.text(),
                &[r#"{"status":{}}"#.to_owned()],
            );
            let result = outcomes.map(|mut outcomes| outcomes.remove(0).result);
            assert!(
                matches!(result.as_deref(), Ok("true" | "false")),
                "{language}: {}: {result:?}",
                shape(1)
            );
        }
    }
}
