//! Inputs that once went wrong.

use jobcond::{Dialect, Document, ErrorKind, Options, Program};

fn eval(expression: &str, json: &str) -> Result<String, ErrorKind> {
    let value = Program::compile(expression)
        .and_then(|program| program.eval(&Document::parse(json.as_bytes())?));
    value
        .map(|value| value.to_string())
        .map_err(|error| error.kind())
}

#[test]
fn only_rfc_3339_is_a_timestamp() {
    for text in [
        "20260101T000000Z",
        "2026-01-01T00:00Z",
        "2026-01-01 00+01",
        "2026-01-01T00:00:00Z[UTC]",
        "2026-01-01T00:00:00",
    ] {
        assert_eq!(
            eval("time(@)", &format!("\"{text}\"")),
            Err(ErrorKind::Value),
            "{text}"
        );
    }
    assert_eq!(
        eval("time(@)", "\"1970-01-01T01:00:01.5+01:00\"").unwrap(),
        "1.5"
    );
}

#[test]
fn a_state_without_its_quotes_is_not_a_field() {
    for expression in ["phase in Failed", "condition(Failed)", "duration(1h)"] {
        assert_eq!(
            eval(expression, "{}"),
            Err(ErrorKind::Syntax),
            "{expression}"
        );
    }
    assert_eq!(
        eval("phase in phases", r#"{"phase": "A", "phases": ["A"]}"#).unwrap(),
        "true"
    );
}

#[test]
fn what_go_gjson_takes_for_a_literal_is_never_a_key() {
    let compile = |path| Program::compile_with(path, &Options::new().dialect(Dialect::Gjson));
    for path in [
        "!inf", "!NaN", "!TRUE", "!+1", "!1x", "!{a}", "a|!inf", "a.#.!nan", "[!01]",
    ] {
        assert_eq!(
            compile(path).unwrap_err().kind(),
            ErrorKind::Syntax,
            "{path}"
        );
    }
    let document = Document::parse(br#"{"!inf": 1, "!info": 1, "a": {"!inf": 1}}"#).unwrap();
    for path in [r"\!inf", "!info", "a.!inf", "!1"] {
        assert_eq!(
            compile(path).unwrap().eval(&document).unwrap().to_string(),
            "1",
            "{path}"
        );
    }
}

#[cfg(feature = "cli")]
#[test]
fn yaml_that_only_resembles_a_number_or_a_merge_is_text() {
    let yaml =
        "- [-.nan, --.inf, ._5, -0x8000000000000001, -0x8000000000000000]\n- {!!str <<: {a: 1}}\n";
    assert_eq!(
        crate::common::jobcond(&["eval", "@this"], yaml)
            .stdout
            .trim(),
        r#"[["-.nan","--.inf","._5","-0x8000000000000001",-9223372036854775808],{"<<":{"a":1}}]"#
    );
}

#[cfg(feature = "cli")]
#[test]
fn sarif_has_what_github_requires() {
    let arguments = [
        "lint",
        "-o",
        "sarif",
        "-e",
        "metadata.nmae",
        "--failure",
        "a in []",
        "-",
    ];
    let stdin = std::fs::read("tests/data/lint/experiment.yaml").unwrap();
    let log = &crate::common::jobcond(&arguments, stdin).json_lines()[0];
    let run = &log["runs"][0];
    for rule in run["tool"]["driver"]["rules"].as_array().unwrap() {
        let length = |key: &str| rule[key]["text"].as_str().unwrap().chars().count();
        assert!((1..=1024).contains(&length("shortDescription")), "{rule}");
        assert!((1..=1024).contains(&length("fullDescription")), "{rule}");
        assert!(length("help") > length("fullDescription"), "{rule}");
    }
    let mut uris = Vec::new();
    for result in run["results"].as_array().unwrap() {
        let location = &result["locations"][0]["physicalLocation"];
        for key in ["startLine", "startColumn", "endLine", "endColumn"] {
            assert!(location["region"][key].as_u64() >= Some(1), "{result}");
        }
        uris.push(location["artifactLocation"]["uri"].as_str().unwrap());
    }
    uris.dedup();
    assert_eq!(uris, ["%3Cexpr%3E", "%3Cfailure%3E", "%3Cstdin%3E"]);
}

#[test]
fn formatting_keeps_a_backslash_away_from_the_operator() {
    let options = Options::new().dialect(Dialect::Gjson);
    assert_eq!(
        jobcond::format(r"#(a\ != 1)", &options).unwrap(),
        r"#(a\ !=1)"
    );
}
