//! The `argo` dialect reads a selector as Argo does.

use jobcond::{Dialect, Document, Options, Rule, State};
use serde_json::json;

use crate::model::generate::Choices;
use crate::oracle::Engines;
use crate::translate::sources::for_choices;

pub fn options() -> Options {
    Options::new().dialect(Dialect::Argo)
}

pub fn step(success: &str, failure: &str) -> Result<Rule, jobcond::Error> {
    Rule::builder()
        .options(options())
        .success(success)
        .failure(failure)
        .build()
}

fn state(rule: &Rule, json: &str) -> State {
    rule.verdict(&Document::parse(json.as_bytes()).unwrap())
        .unwrap()
        .state()
}

const KEYS: [&str; 12] = [
    "a", "b", "s.a", "s.b", "s", "l.0", "l.01", "l.2", "l.a", "s..a", "s.x/y", "in",
];
const VALUES: [&str; 18] = [
    "",
    "A",
    "a",
    "0",
    "1",
    "2",
    "07",
    "7",
    "1.5",
    "2.0",
    "1000",
    "1e3",
    "true",
    "null",
    "notin",
    "inf",
    "0.0000001",
    "9007199254740993",
];
const FIELDS: [&str; 28] = [
    "null",
    "true",
    "false",
    "0",
    "-0",
    "-0.0",
    "1",
    "2",
    "-2",
    "7",
    "2.0",
    "1.5",
    "1e3",
    "1E-7",
    "1e999",
    "9007199254740993",
    "9223372036854775808",
    "1e21",
    "\"\"",
    "\"A\"",
    "\"\\u0041\"",
    "\"07\"",
    "\"+7\"",
    "\" 7\"",
    "\"2.0\"",
    "\"true\"",
    "[]",
    "{}",
];
const STRAY: [&str; 24] = [
    ",",
    "(",
    ")",
    "=",
    "!",
    "<",
    ">",
    " ",
    "\n",
    "in",
    " notin ",
    "-",
    "_",
    ".",
    "/",
    "\"",
    "#",
    "&&",
    "é",
    "A",
    "\u{a0}",
    "\u{c}",
    "9999999999999999999",
    "kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk",
];

fn requirement(c: &mut Choices<'_>) -> String {
    let (key, space) = (c.pick(&KEYS), c.pick(&["", " "]));
    match c.below(6) {
        0 => format!("{}{key}", c.pick(&["", "!", "! "])),
        1 | 2 => format!(
            "{key}{space}{}{space}{}",
            c.pick(&["=", "==", "!="]),
            c.pick(&VALUES)
        ),
        3 => format!(
            "{key}{space}{}{}",
            c.pick(&["<", ">"]),
            c.pick(&["0", "1", "07", "999", "9007199254740992"])
        ),
        _ => {
            let values = c.many(4, |c| c.pick(&VALUES)).join(&format!(",{space}"));
            format!("{key} {}{space}({values})", c.pick(&["in", "notin"]))
        }
    }
}

/// One in three has some stray text in it.
fn selector(c: &mut Choices<'_>) -> String {
    let mut text = c.many(3, requirement).join(c.pick(&[",", ", "]));
    if c.below(3) == 0 {
        let at = c.below(text.len() + 1);
        text.insert_str(at, c.pick(&STRAY));
    }
    text
}

/// Its numbers keep their spelling.
fn document(c: &mut Choices<'_>) -> String {
    let members = |c: &mut Choices<'_>, keys: &[&str]| {
        let mut members = Vec::new();
        for key in keys {
            if c.below(4) > 0 {
                members.push(format!("{}:{}", json!(key), c.pick(&FIELDS)));
            }
        }
        members
    };
    let mut inner = members(c, &["a", "b", "x/y"]);
    inner.push(format!(r#""":{{{}}}"#, members(c, &["a"]).join(",")));
    let mut outer = members(c, &["a", "b", "in"]);
    outer.push(format!(r#""s":{{{}}}"#, inner.join(",")));
    outer.push(format!(
        r#""l":[{}]"#,
        c.many(3, |c| c.pick(&FIELDS)).join(",")
    ));
    format!("{{{}}}", outer.join(","))
}

#[test]
#[ignore = "needs Go"]
fn argo_accepts_the_same_selectors_and_gives_the_same_states() {
    let mut engines = Engines::start();
    let (mut accepted, mut refused) = (0, 0);
    for_choices(6000, |c| {
        let (success, failure) = (
            selector(c),
            if c.below(2) == 0 {
                selector(c)
            } else {
                String::new()
            },
        );
        let documents: Vec<_> = (0..8).map(|_| document(c)).collect();
        match (
            step(&success, &failure),
            engines.argo(&success, &failure, &documents),
        ) {
            (Ok(rule), Ok(outcomes)) => {
                accepted += 1;
                for (json, outcome) in documents.iter().zip(outcomes) {
                    assert_eq!(
                        state(&rule, json).to_string(),
                        outcome.result,
                        "{success:?} {failure:?} {json}"
                    );
                }
            }
            (Err(_), Err(_)) => refused += 1,
            (ours, theirs) => panic!("{success:?} {failure:?}\n{ours:?}\n{theirs:?}"),
        }
    });
    assert!(accepted > 2000 && refused > 1000, "{accepted} {refused}");
}

#[test]
fn formatting_settles_and_keeps_the_meaning() {
    for_choices(500, |c| {
        let source = selector(c);
        let rule = match step(&source, "") {
            Ok(rule) => rule,
            Err(error) => {
                assert!(source.get(error.span().unwrap()).is_some(), "{source:?}");
                return;
            }
        };
        let tidy = jobcond::format(&source, &options()).unwrap();
        assert_eq!(jobcond::format(&tidy, &options()).unwrap(), tidy);
        let json = document(c);
        assert_eq!(
            state(&step(&tidy, "").unwrap(), &json),
            state(&rule, &json),
            "{source:?} {json}"
        );
    });
}
