//! A translation holds under Katib's rule exactly when its source does, here and in Go gjson.

mod model;
mod oracle;
#[path = "../src/testing.rs"]
mod testing;

use jobcond::lint::{Linter, Target};
use jobcond::{Dialect, ErrorKind, Options, Rule, State, translate};
use model::generate::Choices;
use oracle::{GjsonVersion, Oracle};
use proptest::prelude::*;
use serde_json::{Value, json};

const TEXTS: [&str; 6] = ["A", "B", "a*b", "x|y.z", "", "é\"\\"];

/// Every field has one type, and any may be absent.
fn document(choices: &mut Choices<'_>) -> Value {
    fn some(choices: &mut Choices<'_>, mut object: Value) -> Value {
        object
            .as_object_mut()
            .unwrap()
            .retain(|_, _| choices.below(5) > 0);
        object
    }
    let entry = |c: &mut Choices<'_>| {
        let entry = json!({"type": c.pick(&TEXTS[..2]), "status": c.pick(&["True", "True", "False"]), "n": c.below(3)});
        let mut entry = some(c, entry);
        entry["reason"] = json!(format!("R{}", c.below(99)));
        entry
    };
    let c = choices;
    let status = json!({
        "phase": c.pick(&TEXTS), "n": c.below(4), "ok": c.below(2) == 0, "end": c.pick(&[json!("t"), Value::Null]),
        "conditions": c.many(3, entry), "tags": c.many(3, |c| c.pick(&TEXTS)), "codes": c.many(3, |c| c.below(4)),
        "replicas": Value::from_iter(["a", "b"].into_iter().zip(c.many(2, entry))),
    });
    let spec = json!({"a.b/c": c.pick(&TEXTS), "n": c.below(4)});
    let object = json!({"status": some(c, status), "spec": some(c, spec)});
    some(c, object)
}

fn logic(c: &mut Choices<'_>, depth: usize, atom: fn(&mut Choices<'_>) -> String) -> String {
    match c.below(if depth == 0 { 1 } else { 7 }) {
        0..=2 => atom(c),
        3 => format!("!({})", logic(c, depth - 1, atom)),
        kind => format!(
            "({} {} {})",
            logic(c, depth - 1, atom),
            if kind == 4 { "||" } else { "&&" },
            logic(c, depth - 1, atom)
        ),
    }
}

fn order(c: &mut Choices<'_>) -> String {
    format!(
        "{} {}",
        c.pick(&["==", "!=", "<", "<=", ">", ">="]),
        c.below(4)
    )
}

fn text(c: &mut Choices<'_>) -> Value {
    json!(c.pick(&TEXTS))
}

fn of_entry(c: &mut Choices<'_>) -> String {
    match c.below(3) {
        0 => format!("type {} {}", c.pick(&["==", "!="]), text(c)),
        1 => format!("n {}", order(c)),
        _ => c
            .pick(&["exists(n)", "type in [\"A\", \"C\"]", "status == \"True\""])
            .to_owned(),
    }
}

fn of_document(c: &mut Choices<'_>) -> String {
    let string = c.pick(&["status.phase", "spec.\"a.b/c\"", "condition(\"A\").reason"]);
    let items = c.pick(&["status.conditions", "status.replicas"]);
    match c.below(17) {
        0 => format!("{string} {} {}", c.pick(&["==", "!=", "<", "%"]), text(c)),
        1 => format!(
            "{string} {} {}",
            c.pick(&["in", "not in"]),
            Value::from(c.many(3, text))
        ),
        2 => format!(
            "{}({string}, {})",
            c.pick(&["contains", "starts_with", "ends_with"]),
            text(c)
        ),
        3 => format!(
            "{} {}",
            c.pick(&["status.n", "spec.n", "(status.n ?? 0)", "status.tags.#"]),
            order(c)
        ),
        4 => format!("{} < $.status.n", c.below(3)),
        5 | 6 => format!(
            "condition({}{})",
            json!(c.pick(&TEXTS[..2])),
            c.pick(&["", "", ", \"False\""])
        ),
        7 => c
            .pick(&[
                "status.ok",
                "status.ok == false",
                "status.tags",
                "status.replicas",
                "status.ok ?? true",
            ])
            .to_owned(),
        8 => c
            .pick(&[
                "status.end == null",
                "status.end != null",
                "exists(status.end)",
                "exists(spec.\"a.b/c\")",
            ])
            .to_owned(),
        9 | 10 => format!(
            "{}({items}, {})",
            c.pick(&["any", "all"]),
            logic(c, 2, of_entry)
        ),
        11 => format!("count({items}, {}) {}", logic(c, 1, of_entry), order(c)),
        12 => format!(
            "status.conditions.#({}){}",
            logic(c, 2, of_entry),
            c.pick(&["", "#"])
        ),
        13 => format!(
            "{}(status.codes, {})",
            c.pick(&["any", "all"]),
            logic(c, 2, |c| format!("@ {}", order(c)))
        ),
        14 => format!("{} {} status.tags", text(c), c.pick(&["in", "not in"])),
        15 => format!(
            "len({}) {}",
            c.pick(&["status.tags", "status.phase", "status.replicas"]),
            order(c)
        ),
        _ => format!("if(status.n {}, condition(\"A\"), status.ok)", order(c)),
    }
}

fn rule(condition: &str, dialect: Dialect) -> Rule {
    Rule::builder()
        .success(condition)
        .options(Options::new().dialect(dialect))
        .build()
        .expect(condition)
}

/// `katib` says whether a gjson condition holds for a document.
fn check_translations(cases: u32, katib: impl FnMut(&str, &Value) -> bool) {
    let katib = std::cell::RefCell::new(katib);
    proptest!(testing::seeded(cases), |(choices in prop::collection::vec(any::<u8>(), 600))| {
        let mut choices = Choices::new(&choices);
        let condition = logic(&mut choices, 2, of_document);
        let (source, gjson) = (rule(&condition, Dialect::Jobcond), translate(&condition, &Options::new()).expect(&condition));
        for document in (0..8).map(|_| document(&mut choices)) {
            let holds = source.verdict_of_value(&document).unwrap().is_finished();
            prop_assert_eq!(katib.borrow_mut()(&gjson, &document), holds, "\n{}\n{}\n{}", condition, gjson, document);
        }
    });
}

#[test]
fn a_translation_has_the_same_outcome() {
    check_translations(400, |gjson, document| {
        rule(gjson, Dialect::Gjson)
            .verdict_of_value(document)
            .unwrap()
            .is_finished()
    });
}

#[test]
#[ignore = "needs Go"]
fn a_translation_has_the_same_outcome_in_go_gjson() {
    for version in [GjsonVersion::Katib, GjsonVersion::Reference] {
        let mut oracle = Oracle::start(version);
        check_translations(2000, |gjson, document| {
            oracle.get(&document.to_string(), gjson).holds
        });
    }
}

#[test]
fn the_reason_and_the_message_survive_and_the_result_lints_clean() {
    let job = json!({"spec": {"n": 1}, "status": {"phase": "Error", "reason": "Outer", "message": "outer", "conditions": [
        {"type": "Other", "status": "True", "reason": "No"}, {"type": "Failed", "status": "True", "reason": "Inner", "message": "inner"},
    ]}});
    for (condition, reason) in [
        (r#"condition("Failed")"#, "Inner"),
        (
            r#"condition("Gone") || condition("Failed") || status.phase == "Error""#,
            "Inner",
        ),
        (
            r#"spec.n > 0 && !condition("Gone") && condition("Failed")"#,
            "Inner",
        ),
        (
            r#"status.conditions.#(type in ["Gone", "Failed"] && status == "True")"#,
            "Inner",
        ),
        (
            r#"any(status.conditions, type == "Failed" && status == "True")"#,
            "Inner",
        ),
        (
            r#"spec.suspend || status.conditions.#(type == "Failed" && status == "True")#"#,
            "Inner",
        ),
        (r#"status.phase in ["Failed", "Error"]"#, "Outer"),
        (
            r#"status.phase != "Running" && status.reason != null"#,
            "Outer",
        ),
    ] {
        let gjson = translate(condition, &Options::new()).unwrap();
        let verdict = rule(&gjson, Dialect::Gjson).verdict_of_value(&job).unwrap();
        assert_eq!(
            (verdict.state(), verdict.reason()),
            (State::Succeeded, Some(reason)),
            "{gjson}"
        );
        assert_eq!(
            verdict,
            rule(condition, Dialect::Jobcond)
                .verdict_of_value(&job)
                .unwrap()
        );
        let findings = Linter::new()
            .target(Target::Katib)
            .conditions(Some(&gjson), None);
        assert!(findings.is_empty(), "{gjson}: {findings:?}");
    }
}

#[test]
fn what_gjson_cannot_say_is_refused_at_its_place() {
    for (condition, place, reason) in [
        (
            "a == 1 && status.failed > spec.limit",
            "status.failed > spec.limit",
            "never with another field",
        ),
        (r#"age(t) > duration("1h")"#, "age(t)", "nothing of time"),
        (r#"matches(a, "x+")"#, r#"matches(a, "x+")"#, "no regexes"),
        ("a + 1 > 2", "a + 1", "no arithmetic"),
        ("any(xs, $.a == 1)", "$.a", "can't look back"),
        (
            "len(indexes(a)) > 0",
            "indexes(a)",
            "nothing like `indexes`",
        ),
        ("a == 9007199254740993", "9007199254740993", "only roughly"),
        ("exists(@dig:a)", "@dig:a", "1.14.1 doesn't have this"),
    ] {
        let error = translate(condition, &Options::new()).unwrap_err();
        assert_eq!(
            (error.kind(), &condition[error.span().unwrap()]),
            (ErrorKind::Untranslatable, place)
        );
        assert!(error.message().contains(reason), "{error}");
    }
}
