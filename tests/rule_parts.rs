//! What a host can do with the parts of a rule: read them, replace them, add to them, and tell which
//! one an error is in.

use std::cell::Cell;

use jobcond::{
    Dialect, Document, Error, ErrorKind, Options, Part, PathStep, Program, ReadPath, Rule, RuleSet,
    State,
};
use proptest::prelude::*;
use serde_json::{Value, json};

fn job_rule() -> Rule {
    RuleSet::builtin().get("batch", "Job").unwrap().clone()
}

fn gjson() -> Options {
    Options::new().dialect(Dialect::Gjson)
}

/// The state, reason and message, with `-` for no text.
fn verdict(rule: &Rule, status: Value) -> String {
    let object = json!({"status": status});
    let verdict = rule.verdict_of_value(&object).unwrap();
    format!(
        "{} {} {}",
        verdict.state(),
        verdict.reason().unwrap_or("-"),
        verdict.message().unwrap_or("-")
    )
}

fn texts(rule: &Rule, part: Part) -> Vec<&str> {
    rule.sources(part).map(|source| source.text()).collect()
}

/// The text that each error underlines.
fn underlined<'s>(error: &Error, source: &'s str) -> Vec<&'s str> {
    error
        .iter()
        .map(|error| &source[error.span().unwrap()])
        .collect()
}

#[test]
fn an_added_condition_is_tested_after_the_half_that_it_joins() {
    let rule = job_rule()
        .to_builder()
        .or_failure("status.failed > 3")
        .or_success("status.succeeded > 0")
        .build()
        .unwrap();
    let failed = json!({"type": "Failed", "status": "True", "reason": "Own"});
    let complete = json!({"type": "Complete", "status": "True"});
    assert_eq!(verdict(&rule, json!({"failed": 3})), "Running - -");
    assert_eq!(
        verdict(&rule, json!({"failed": 4, "conditions": [failed]})),
        "Failed Own -"
    );
    assert_eq!(
        verdict(&rule, json!({"failed": 4, "conditions": [complete]})),
        "Failed - `status.failed > 3` holds"
    );
    assert_eq!(
        verdict(&rule, json!({"failed": 4, "message": "own"})),
        "Failed - own"
    );
    assert_eq!(
        verdict(&rule, json!({"succeeded": 1})),
        "Succeeded - `status.succeeded > 0` holds"
    );
}

#[test]
fn replacing_a_half_drops_what_it_inherited_and_keeps_what_is_added_with_it() {
    let first = job_rule().to_builder().or_failure("a > 1").build().unwrap();
    assert_eq!(
        texts(&first, Part::Failure),
        [r#"condition("Failed")"#, "a > 1"]
    );
    let second = first
        .to_builder()
        .or_failure("b > 1")
        .failure("c > 1")
        .build()
        .unwrap();
    assert_eq!(texts(&second, Part::Failure), ["c > 1", "b > 1"]);
    assert_eq!(texts(&second, Part::Success), [r#"condition("Complete")"#]);
}

#[test]
fn each_condition_holds_and_finds_its_reason_by_its_own_dialect() {
    let rule = job_rule()
        .to_builder()
        .options(gjson())
        .or_failure("status.crash")
        .build()
        .unwrap();
    assert_eq!(verdict(&rule, json!({"crash": "a string"})), "Running - -");
    assert_eq!(
        verdict(
            &rule,
            json!({"crash": {"REASON": "Oom"}, "message": "unread"})
        ),
        "Failed Oom `status.crash` holds"
    );
    let failed = json!({"type": "Failed", "status": "True", "REASON": "unread"});
    assert_eq!(
        verdict(&rule, json!({"conditions": [failed], "message": "read"})),
        "Failed - read"
    );
}

#[test]
fn only_now_and_age_use_the_clock() {
    for (expression, uses_clock) in [
        ("now()", true),
        ("items.#(age(start) > 1)", true),
        (r#"time(start) + duration("1h")"#, false),
        ("now", false),
    ] {
        assert_eq!(
            Program::compile(expression).unwrap().uses_clock(),
            uses_clock,
            "{expression}"
        );
    }
    assert!(
        RuleSet::builtin()
            .iter()
            .all(|(_, _, rule)| !rule.uses_clock())
    );
}

#[test]
fn compiling_reports_every_error_once() {
    let source =
        r#"exsits(len(1)) && a == Failed && len() > 1 && matches(b, "(") && age("x") > 1 + "y""#;
    let error = Program::compile(source).unwrap_err();
    assert_eq!(
        underlined(&error, source),
        [
            "Failed", "exsits", "1", "len()", r#""(""#, r#""x""#, r#""y""#
        ]
    );
    assert!(error.iter().all(|error| error.position().is_some()));

    for source in [
        "exsits(a) > 1",
        "exsits(a)",
        "!true && a",
        "~true && a",
        "exsits(a) && (b",
    ] {
        let error = Program::compile(source).unwrap_err();
        assert_eq!(error.iter().count(), 1, "{source}");
    }
}

#[test]
fn the_errors_of_one_compilation_are_bounded() {
    let many = vec!["nope()"; 5000].join(" || ");
    assert_eq!(Rule::new(&many, &many).unwrap_err().iter().count(), 50);

    let huge = vec![r#"matches(a, "(\\w{100}){100}")"#; 20].join(" || ");
    let error = Rule::new(&huge, &huge).unwrap_err();
    assert_eq!(
        error.iter().map(Error::kind).collect::<Vec<_>>(),
        [ErrorKind::Limit]
    );
}

#[test]
fn an_error_names_its_condition() {
    let places = |error: &Error| -> Vec<_> {
        error
            .iter()
            .map(|error| (error.part().unwrap(), error.index_in_part()))
            .collect()
    };
    let error = job_rule()
        .to_builder()
        .success("nope()")
        .or_failure("nope()")
        .message("nope()")
        .build()
        .unwrap_err();
    assert_eq!(
        places(&error),
        [(Part::Success, 0), (Part::Failure, 1), (Part::Message, 0)]
    );

    let rule = job_rule()
        .to_builder()
        .or_success("1 / a > 0")
        .build()
        .unwrap();
    let error = rule
        .verdict(&Document::trusted(br#"{"a": 0}"#))
        .unwrap_err();
    assert_eq!(places(&error), [(Part::Success, 1)]);
}

#[cfg(feature = "yaml")]
mod rule_files {
    use super::*;

    const HEAD: &str = "version: 1\nrules:\n  - group: batch\n    kind: Job\n";

    fn read(rest: &str) -> Result<RuleSet, Error> {
        RuleSet::from_yaml(&format!("{HEAD}{rest}"), &Options::new())
    }

    #[test]
    fn keep_added_conditions_and_each_expression_s_dialect() {
        let added = job_rule()
            .to_builder()
            .or_failure("a > 1")
            .or_success("!(b < 1)")
            .build()
            .unwrap();
        let mixed = added
            .to_builder()
            .options(gjson())
            .success("x.#(a==1)")
            .or_failure("[y]")
            .build()
            .unwrap();
        let only_added = Rule::builder()
            .options(gjson())
            .or_failure("a")
            .build()
            .unwrap();
        for rule in [added, mixed, only_added] {
            let mut set = RuleSet::new();
            set.insert("batch", "Job", rule.clone()).unwrap();
            let read = RuleSet::from_yaml(&set.to_yaml(), &Options::new()).unwrap();
            for part in [Part::Success, Part::Failure] {
                assert!(
                    read.get("batch", "Job")
                        .unwrap()
                        .sources(part)
                        .eq(rule.sources(part)),
                    "{}",
                    set.to_yaml()
                );
            }
        }
    }

    #[test]
    fn may_have_only_added_conditions() {
        let rules = read("    orFailure:\n      - a > 1\n      - b > 1\n").unwrap();
        let verdict = rules
            .get("batch", "Job")
            .unwrap()
            .verdict(&Document::trusted(br#"{"b": 2}"#))
            .unwrap();
        assert_eq!(verdict.state(), State::Failed);
    }

    #[test]
    fn have_each_error_at_its_place() {
        let rest = "    orFailure:\n      - a > 1\n      - {dialect: jobcond, text: 'two()'}\n    failure: one()\n";
        let error = read(rest).unwrap_err();
        assert_eq!(underlined(&error, &format!("{HEAD}{rest}")), ["one", "two"]);
    }

    #[test]
    fn refuse_malformed_additions() {
        for (rest, message) in [
            (
                "    orFailure: a > 1\n",
                "`orFailure` must be a list of conditions",
            ),
            ("    orFailure:\n      - [a]\n", "`orFailure` must be text"),
            (
                "    orFailure:\n      - a #(b)\n",
                "YAML doesn't take this as part of `orFailure`",
            ),
            ("    failure: {a, b}\n", "`failure` must be text"),
            (
                "    failure: {dialect: gjson}\n",
                "this expression has a `dialect` but no `text`",
            ),
            (
                "    failure: {dialect: cel, text: a}\n",
                "`dialect` must be `jobcond`, `gjson` or `argo`",
            ),
        ] {
            assert_eq!(read(rest).unwrap_err().message(), message);
        }
    }
}

/// What is left of a path, and whether all is needed at its end.
type Rest<'p> = (&'p [PathStep], bool);

/// The least of `value` that the documentation of `ReadPath` lets a host pass.
fn pruned(value: &Value, paths: &[Rest<'_>]) -> Value {
    if paths
        .iter()
        .any(|(steps, is_whole)| steps.is_empty() && *is_whole)
    {
        return value.clone();
    }
    let beyond = |leads_there: &dyn Fn(&PathStep) -> bool| -> Vec<Rest<'_>> {
        let going_on = paths
            .iter()
            .filter(|(steps, _)| steps.first().is_some_and(leads_there));
        going_on
            .map(|(steps, is_whole)| (&steps[1..], *is_whole))
            .collect()
    };
    match value {
        Value::Object(members) => {
            let mut kept = serde_json::Map::new();
            for (name, member) in members {
                let paths = beyond(&|step| match step {
                    PathStep::Key(key) => key.eq_ignore_ascii_case(name),
                    PathStep::EachMember => true,
                    PathStep::EachElement => false,
                });
                if !paths.is_empty() {
                    kept.insert(name.clone(), pruned(member, &paths));
                }
            }
            Value::Object(kept)
        }
        Value::Array(elements) => {
            let paths = beyond(&|step| *step == PathStep::EachElement);
            elements
                .iter()
                .map(|element| {
                    if paths.is_empty() {
                        Value::Null
                    } else {
                        pruned(element, &paths)
                    }
                })
                .collect()
        }
        scalar => scalar.clone(),
    }
}

fn only_what_is_read(value: &Value, paths: &[ReadPath]) -> String {
    let paths: Vec<_> = paths
        .iter()
        .map(|path| (path.steps(), path.is_whole()))
        .collect();
    pruned(value, &paths).to_string()
}

#[test]
fn the_paths_read_are_enough_for_the_same_result() {
    let smaller = Cell::new(0);
    proptest!(crate::testing::seeded(1500), |(choices in prop::collection::vec(any::<u8>(), 400))| {
        let mut choices = crate::model::generate::Choices::new(&choices);
        let document = choices.document();
        let whole = document.to_string();
        let success = choices.expr().to_string();
        let failure = choices.condition().to_string();
        if let Ok(program) = Program::compile(&success) {
            let part = only_what_is_read(&document, &program.paths_read());
            let eval = |json: &str| program.eval(&Document::trusted(json.as_bytes())).map(|value| value.to_string()).ok();
            prop_assert_eq!(eval(&part), eval(&whole), "{}\n{}", success, whole);
        }
        if let Ok(rule) = Rule::new(&success, &failure) {
            let part = only_what_is_read(&document, &rule.paths_read());
            let verdict = |json: &str| rule.verdict(&Document::trusted(json.as_bytes())).map(|verdict| verdict.into_owned()).ok();
            prop_assert_eq!(verdict(&part), verdict(&whole), "{}\n{}\n{}", success, failure, whole);
            smaller.set(smaller.get() + u32::from(part.len() < whole.len()));
        }
    });
    assert!(
        smaller.get() > 100,
        "too few cases leave anything out: {}",
        smaller.get()
    );
}

#[test]
fn a_rule_is_put_together_again_from_its_stored_sources() {
    let argo = jobcond::Options::new().dialect(jobcond::Dialect::Argo);
    let base = Rule::builder().success("a").failure("b").reason("c");
    let rule = base.build().unwrap().to_builder().options(argo);
    let rule = rule.or_failure("d > 1, e > 2").build().unwrap();
    let sources = |rule: &Rule| -> Vec<jobcond::RuleSource> {
        [Part::Success, Part::Failure, Part::Reason, Part::Message]
            .into_iter()
            .flat_map(|part| rule.sources(part).cloned())
            .collect()
    };

    let stored = serde_json::to_string(&sources(&rule)).unwrap();
    let mut builder = Rule::builder().failure("replaced");
    for source in serde_json::from_str::<Vec<jobcond::RuleSource>>(&stored).unwrap() {
        builder = builder.source(source);
    }
    assert_eq!(sources(&builder.build().unwrap()), sources(&rule));
}
