//! The text that is written.

use std::cell::Cell;

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::compiler::Demand;
use crate::testing::seeded;
use crate::vm::differential::model::generate::Choices;
use crate::vm::project::text;
use crate::{Program, Rule};

fn copy(json: &str, demand: &Demand) -> String {
    // The trimmer has always added it to another.
    let mut sum = Demand::default();
    sum.add(demand);
    let mut part = vec![b'{'];
    let document = Document::parse(json.as_bytes()).unwrap();
    text::copy_members(&document, &sum, &[], &mut part);
    text::close(&mut part, b'}');
    String::from_utf8(part).unwrap()
}

fn eval(program: &Program, json: &str) -> Result<Value, String> {
    let result = program.eval(&Document::parse(json.as_bytes()).expect(json));
    let result = result.map_err(|error| error.to_string())?;
    Ok(result
        .as_json()
        .map(serde_json::from_str::<Value>)
        .map_or(json!("missing"), Result::unwrap))
}

#[test]
fn an_expression_keeps_just_what_it_reads() {
    let whole = r#"{"a": {"x": 1, "team-a": "A", "y": {"p": 2, "q": 3}}, "args": ["one", "two", "three"],
        "env": [{"name": "A", "value": "1"}, {"value": "2", "name": "B"}, {"name": "C", "value": "3"}]}"#;
    let only_b = r#"{"env":[{"name":"A"},{"value":"2","name":"B"},{"name":"C"}]}"#;
    for (expression, expected) in [
        ("exists(a)", r#"{"a":{}}"#),
        ("a.y", r#"{"a":{"y":{"p":2,"q":3}}}"#),
        (r#"a.y == "text" || a.y in [1, 2]"#, r#"{"a":{"y":{}}}"#),
        ("a.y == a.x", r#"{"a":{"x":1,"y":{"p":2,"q":3}}}"#),
        (r#"a.[x, y].#(@ % "*")"#, r#"{"a":{"x":1,"y":{}}}"#),
        ("len(a)", r#"{"a":{"x":null,"team-a":null,"y":null}}"#),
        ("a.@keys", r#"{"a":{"x":null,"team-a":null,"y":null}}"#),
        ("a.team*", r#"{"a":{"team-a":"A"}}"#),
        ("[a.y].0.p", r#"{"a":{"y":{"p":2}}}"#),
        (r#"{"z": a.y}.z.p"#, r#"{"a":{"y":{"p":2}}}"#),
        (
            "entries(a).#.value.p",
            r#"{"a":{"x":1,"team-a":"A","y":{"p":2}}}"#,
        ),
        ("len(args)", r#"{"args":[null,null,null]}"#),
        ("args.1", r#"{"args":[null,"two",null]}"#),
        ("args.@reverse.0", r#"{"args":["one","two","three"]}"#),
        (r#"env.#(name == "B").value"#, only_b),
        (r#"env.#(name == "B")"#, only_b),
        (r#"any(env, name == "B" && value == "2")"#, only_b),
        (r#"any(env, name in ["B", "D"] && value == "2")"#, only_b),
        (r#"env.#(name == "D" || name == "B")#.value"#, only_b),
        (r#"[env, $.none].@flatten.#(name == "B").value"#, only_b),
        (
            r#"env.#(name == "B" || value == "3").value"#,
            r#"{"env":[{"name":"A","value":"1"},{"value":"2","name":"B"},{"name":"C","value":"3"}]}"#,
        ),
    ] {
        let program = Program::compile(expression).unwrap();
        let part = copy(whole, &program.chunk.demand);
        assert_eq!(part, expected, "{expression}");
        assert_eq!(eval(&program, &part), eval(&program, whole), "{expression}");
    }
}

#[test]
fn an_expression_beyond_the_limits_of_the_analysis_keeps_enough() {
    let each = |count: usize, text: &str, separator: &str| {
        let texts = (0..count).map(|number| text.replace('N', &number.to_string()));
        texts.collect::<Vec<_>>().join(separator)
    };
    let whole = format!(
        r#"{{"map":{{{}}},"list":[{}],"deep":{}1{}}}"#,
        each(300, r#""kN":{"v":N}"#, ","),
        each(100, r#"{"name":"nN","v":N}"#, ","),
        r#"{"a":"#.repeat(40),
        "}".repeat(40),
    );
    for (expression, expected) in [
        (format!("sum([{}])", each(300, "map.kN.v", ",")), 44_850),
        (format!("sum([{}].#.v)", each(100, "map.kN", ",")), 4950),
        (format!("sum([{}])", each(100, "list.N.v", ",")), 4950),
        (
            format!("sum([{}])", each(100, r#"list.#(name == "nN").v"#, ",")),
            4950,
        ),
        (
            format!("sum(list.#({})#.v)", each(100, r#"name == "nN""#, "||")),
            4950,
        ),
        (format!("deep{}", ".a".repeat(40)), 1),
        (
            format!("map.k7{}{}.v", ".[@]".repeat(12), ".0".repeat(12)),
            7,
        ),
    ] {
        let program = Program::compile(&expression).unwrap();
        let part = copy(&whole, &program.chunk.demand);
        assert_eq!(eval(&program, &part), Ok(expected.into()), "{expression}");
    }
}

#[test]
fn random_expressions_give_the_same_on_what_they_keep() {
    let smaller = Cell::new(0);
    proptest!(seeded(1500), |(choices in prop::collection::vec(any::<u8>(), 400))| {
        let mut choices = Choices::new(&choices);
        let document = choices.document();
        // So that the tests of `type` pick items out.
        let key = choices.pick(&["type", "name"]);
        let [whole, value, condition] = [
            choices.spelling(&document),
            choices.expr().to_string(),
            choices.condition().to_string(),
        ]
        .map(|text| text.replace("type", key));

        if let Ok(program) = Program::compile(&value) {
            let part = copy(&whole, &program.chunk.demand);
            prop_assert_eq!(eval(&program, &part), eval(&program, &whole), "{}\n{}\n{}", value, whole, part);
            smaller.set(smaller.get() + u32::from(2 * part.len() < whole.len()));
        }
        if let Ok(rule) = Rule::new(&value, &condition) {
            let part = copy(&whole, &rule.chunk().demand);
            let verdict = |json: &str| {
                let verdict = rule.verdict(&Document::parse(json.as_bytes()).unwrap());
                verdict.map(|it| it.into_owned()).map_err(|error| error.to_string())
            };
            prop_assert_eq!(verdict(&part), verdict(&whole), "{}\n{}\n{}\n{}", value, condition, whole, part);
        }
    });
    assert!(
        smaller.get() > 300,
        "only {} are much smaller",
        smaller.get()
    );
}

#[test]
fn the_text_changes_only_with_what_is_read() {
    let mut trimmer = Trimmer::new(&builtin());
    let listed =
        br#"{"metadata": {"name": "a", "resourceVersion": "1"}, "status": {"phase": "Running"}}"#;
    let listed = trimmer.trim(&object(listed).with_default_type("v1", "Pod"));
    let expected =
        r#"{"apiVersion":"v1","kind":"Pod","metadata":{"name":"a"},"status":{"phase":"Running"}}"#;
    assert_eq!(String::from_utf8(listed).unwrap(), expected);

    let watched = json!({"kind": "Pod", "apiVersion": "v1",
        "metadata": {"name": "a", "resourceVersion": "2"}, "status": {"phase": "Running", "podIP": "10.0.0.1"}});
    assert_eq!(trimmed(&mut trimmer, &watched), expected);
}

#[test]
fn any_depth_is_skipped_or_copied_without_recursion() {
    let deep = format!("{}{}", r#"{"a":["#.repeat(100_000), "]}".repeat(100_000));
    let typed = |rest: &str| format!(r#"{{"apiVersion":"v1","kind":"Pod",{rest}}}"#);
    let read = format!(r#""status":{{"message":{deep}}}"#);
    let whole = typed(&format!(r#""data":{deep},{read}"#));
    let part = Trimmer::new(&builtin()).trim(&Object::new(Document::trusted(whole.as_bytes())));
    assert!(part == typed(&read).as_bytes());
}

#[test]
fn malformed_text_that_was_trusted_gives_no_panic() {
    let trimmer = std::cell::RefCell::new(Trimmer::new(&builtin()));
    let pieces =
        r#"(\{"status":(\{"containerStatuses":\[)?)?([]\[{},:"\\ ]|1|"name":|"state":\{){0,24}"#;
    proptest!(seeded(1000), |(text in proptest::string::string_regex(pieces).unwrap())| {
        let pod = Object::new(Document::trusted(text.as_bytes())).with_default_type("v1", "Pod");
        prop_assert!(trimmer.borrow_mut().trim(&pod).len() <= 40 + 6 * text.len());
    });
}
