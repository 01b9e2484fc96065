//! Conditions that can be translated, and documents for them.

use serde_json::{Value, json};

use crate::model::generate::Choices;

const TEXTS: [&str; 7] = ["A", "B", "a*b", "x|y.z", "", "é\"\\", "at [0]"];

pub fn condition(choices: &mut Choices<'_>) -> String {
    logic(choices, 2, of_document)
}

/// Every field has the type that [`schema`] gives it, but may be null or absent.
pub fn document(c: &mut Choices<'_>) -> Value {
    let replicas = Value::from_iter(["a", "b"].into_iter().zip(c.many(2, entry)));
    let status = json!({
        "phase": c.pick(&TEXTS), "n": c.below(4), "ok": c.below(2) == 0, "end": "t",
        "conditions": c.many(3, entry), "tags": c.many(3, |c| c.pick(&TEXTS)),
        "codes": c.many(3, |c| c.pick(&[json!(0), json!(1), json!(3), Value::Null])),
        "replicas": with_gaps(c, replicas), "reason": "Outer", "message": "outer",
    });
    let spec = json!({"a.b/c": c.pick(&TEXTS), "n": c.below(4)});
    let object = json!({"status": with_gaps(c, status), "spec": with_gaps(c, spec)});
    with_gaps(c, object)
}

/// It always has a reason of its own, which shows that it was the one to be found.
fn entry(c: &mut Choices<'_>) -> Value {
    let entry = json!({
        "type": c.pick(&TEXTS[..2]), "status": c.pick(&["True", "True", "False"]), "n": c.below(3),
        "ok": c.below(2) == 0, "message": format!("M{}", c.below(99)),
    });
    let mut entry = with_gaps(c, entry);
    entry["reason"] = json!(format!("R{}", c.below(99)));
    entry
}

fn with_gaps(c: &mut Choices<'_>, mut object: Value) -> Value {
    object.as_object_mut().unwrap().retain(|_, value| {
        let fate = c.below(8);
        if fate == 1 {
            *value = Value::Null;
        }
        fate != 0
    });
    object
}

/// The CRD of the documents, with which the linter knows every type.
#[cfg(feature = "yaml")]
pub fn schema() -> Value {
    let of = |name: &str| json!({"type": name});
    let object = |properties| json!({"type": "object", "properties": properties});
    let array = |items| json!({"type": "array", "items": items});
    let (text, number) = (of("string"), of("integer"));
    let entry = object(json!({
        "type": text, "status": text, "reason": text, "message": text, "n": number, "ok": of("boolean"),
    }));
    let root = object(json!({
        "spec": object(json!({"a.b/c": text, "n": number})),
        "status": object(json!({
            "phase": text, "n": number, "ok": of("boolean"), "end": text, "tags": array(&text), "codes": array(&number),
            "conditions": array(&entry), "replicas": {"type": "object", "additionalProperties": entry},
        })),
    }));
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "spec": {"group": "example.com", "names": {"kind": "Run"}, "versions": [
            {"name": "v1", "served": true, "schema": {"openAPIV3Schema": root}},
        ]},
    })
}

pub fn logic(c: &mut Choices<'_>, depth: usize, atom: fn(&mut Choices<'_>) -> String) -> String {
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
    match c.below(4) {
        0 => format!("type {} {}", c.pick(&["==", "!="]), text(c)),
        1 => format!("n {}", order(c)),
        2 => c
            .pick(&[
                "n == null",
                "n != null",
                "(n ?? 0) == 0",
                "type not in [\"A\"]",
                "len(type) > 0",
                "contains(message, \"M\")",
            ])
            .to_owned(),
        _ => c
            .pick(&["exists(n)", "type in [\"A\", \"C\"]", "status == \"True\""])
            .to_owned(),
    }
}

fn of_document(c: &mut Choices<'_>) -> String {
    let string = c.pick(&["status.phase", "spec.\"a.b/c\"", "condition(\"A\").reason"]);
    let items = c.pick(&["status.conditions", "status.replicas"]);
    match c.below(23) {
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
                "status.replicas.b",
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
        16 => format!(
            "({string} ?? {}) {} {}",
            text(c),
            c.pick(&["==", "!=", "!%"]),
            text(c)
        ),
        17 => format!(
            "contains({}, {})",
            c.pick(&["status.tags", "status.conditions.#.type"]),
            text(c)
        ),
        18 => c
            .pick(&[
                "condition(\"B\") ?? true",
                "condition(\"B\") || true",
                "status.ok != true",
                "status.conditions",
                "status.replicas.a",
                "any(status.replicas, ok)",
                "status != null",
                "len(status) > 1",
                "spec.n not in [1, 2]",
                "exists(condition(\"A\"))",
            ])
            .to_owned(),
        19 => format!(
            "if({}, {}, {})",
            logic(c, 0, of_document),
            logic(c, 0, of_document),
            logic(c, 0, of_document)
        ),
        20 => format!(
            "condition_of({}, {})",
            c.pick(&["@", "$", "[@this].0"]),
            text(c)
        ),
        21 => c
            .pick(&[
                "all([@this], condition_of(@, \"A\"))",
                "count([@this], condition_of(@, \"B\", \"False\")) == 1",
                "condition_of(@, \"A\").n != 1",
                "(status.replicas.*).n == 1",
                "status.replicas.*.n != 1",
            ])
            .to_owned(),
        _ => format!("if(status.n {}, condition(\"A\"), status.ok)", order(c)),
    }
}
