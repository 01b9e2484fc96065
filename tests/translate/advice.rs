//! What the linter advises for Katib does what it says, and is itself clean.

use jobcond::Dialect;
use jobcond::lint::{Linter, Target};
use serde_json::{Value, json};

use crate::oracle::{GjsonVersion, Oracle};
use crate::translate::{assert_same_verdicts, for_conditions, rule, texts_of};

fn linter() -> Linter {
    Linter::new().target(Target::Katib)
}

/// The values of the field for which a test is said to pass. `None` is a missing field.
type Promise = fn(Option<&Value>) -> bool;

fn is_null(field: Option<&Value>) -> bool {
    field.is_some_and(Value::is_null)
}

/// A mistaken test, a test that its help advises, and what the help says of that.
const ADVICE: [(&str, &str, Promise); 10] = [
    ("field==null", "#(field)", |field| field.is_some()),
    ("field==null", "#([field].#==0)", |field| field.is_none()),
    ("field==null", r#"#(field.@tostr=="null")"#, is_null),
    ("field!=null", "#(field)", |field| field.is_some()),
    ("field==~null", "#([field].#==0)", |field| field.is_none()),
    ("field==~null", r#"#(field.@tostr=="null")"#, is_null),
    ("field==~*", "#(field)", |field| field.is_some()),
    ("field==~false", "field!=~true", |field| {
        field.is_none_or(|field| field != true && field != 2)
    }),
    ("field=~\"ex\"", r#"%"*text*""#, |field| {
        field.is_some_and(|field| field == "a text")
    }),
    ("field==~yes", "==~true", |field| {
        field.is_some_and(|field| field == true || field == 2)
    }),
];

fn check_advice(mut holds: impl FnMut(&str, &Value) -> bool) {
    let values = json!([
        null,
        true,
        false,
        0,
        2,
        "",
        "a text",
        "null",
        "2026-01-01T00:00:00Z",
        [],
        {}
    ]);
    for (mistake, advised, promise) in ADVICE {
        let findings = linter().conditions(None, Some(&format!("status.[@this].#({mistake})#")));
        let help = findings[0].help();
        assert!(help.contains(&format!("`{advised}`")), "{mistake}: {help}");

        let query = match advised.as_bytes()[0] {
            b'#' => advised.to_owned(),
            b'%' | b'=' => format!("#(field{advised})"),
            _ => format!("#({advised})"),
        };
        let condition = format!("status.[@this].{query}#");
        assert_eq!(linter().conditions(None, Some(&condition)), []);
        for field in values.as_array().unwrap().iter().map(Some).chain([None]) {
            let status = field.map_or(json!({}), |field| json!({"field": field}));
            assert_eq!(
                holds(&condition, &json!({"status": status})),
                promise(field),
                "{condition} on {status}"
            );
        }
    }
}

#[test]
fn an_advised_test_passes_what_the_help_says() {
    check_advice(|gjson, document| texts_of(&rule(gjson, Dialect::Gjson), document).is_some());
}

#[test]
#[ignore = "needs Go"]
fn an_advised_test_passes_what_the_help_says_in_katibs_gjson() {
    let mut oracle = Oracle::start(GjsonVersion::Katib);
    check_advice(|gjson, document| oracle.get(&document.to_string(), gjson).holds);
}

#[test]
fn a_condition_advised_in_full_means_what_was_written() {
    let mut advised = 0;
    for_conditions(150, |condition, documents| {
        for finding in linter().conditions(None, Some(condition)) {
            let Some((_, rest)) = finding.help().split_once("in full: `") else {
                continue;
            };
            advised += 1;
            assert_same_verdicts(condition, rest.strip_suffix('`').unwrap(), documents);
        }
    });
    assert!(advised >= 50, "only {advised} were advised");
}
