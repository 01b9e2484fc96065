//! `format`, `join` and `split`.

use jobcond::export::{self, Language};
use jobcond::{Document, ErrorKind, Options, Program};

use crate::oracle::Engines;

const DOCUMENT: &str = r#"{"status": {"n": 2, "big": 12345678, "half": 0.50, "ok": true, "none": null,
    "name": "é\"\\\n%s{}", "tags": ["a", "", "b"], "mixed": [1, null, "x", false], "empty": [],
    "nested": [ { "a b": [ 1 ] }, [] ], "progress": "3/4", "template": "<{}>"}}"#;

fn eval(expression: &str, json: &str) -> Result<Option<String>, jobcond::Error> {
    let value = Program::compile(expression)?.eval(&Document::parse(json.as_bytes())?)?;
    Ok(value.as_json().map(str::to_owned))
}

/// Each with its value, and the languages that can say it.
const CASES: &[(&str, Option<&str>, &[Language])] = {
    const BOTH: &[Language] = &[Language::Cel, Language::Lua];
    const CEL: &[Language] = &[Language::Cel];
    &[
        (
            r#"format("{} of {}", status.n, 3)"#,
            Some(r#""2 of 3""#),
            BOTH,
        ),
        (
            r#"format("{}{}", status.half, status.ok)"#,
            Some(r#""0.5true""#),
            BOTH,
        ),
        (
            r#"format("{}%", status.big * 100 / 4)"#,
            Some(r#""308641950%""#),
            BOTH,
        ),
        (
            r#"format("{{{}}}", status.name)"#,
            Some(r#""{é\"\\\n%s{}}""#),
            BOTH,
        ),
        (
            r#"format("%d {} {}", "%s", "{}")"#,
            Some(r#""%d %s {}""#),
            BOTH,
        ),
        (r#"format("")"#, Some(r#""""#), BOTH),
        (r#"format("{}", status.none)"#, None, BOTH),
        (r#"format("{} {}", status.absent, 1)"#, None, BOTH),
        (r#"format("{}", status.absent ?? 0)"#, Some(r#""0""#), BOTH),
        (r#"format(status.template, 1)"#, Some(r#""<1>""#), &[]),
        (r#"format("{}", indexes("3,1,2"))"#, Some(r#""1-3""#), &[]),
        (r#"format("{}", [1, "a"])"#, Some(r#""[1,\"a\"]""#), &[]),
        (r#"join(status.tags, ", ")"#, Some(r#""a, , b""#), BOTH),
        (r#"join(status.mixed, "")"#, Some(r#""1xfalse""#), BOTH),
        (
            r#"join([status.absent, status.n, "x"], "/")"#,
            Some(r#""2/x""#),
            BOTH,
        ),
        (r#"join(status.empty, ",")"#, Some(r#""""#), BOTH),
        (r#"join(status.absent, ",")"#, None, BOTH),
        (r#"join(status.tags, status.none)"#, None, BOTH),
        (r#"split(status.progress, "/").1"#, Some(r#""4""#), CEL),
        (
            r#"join(split("--a--é--", "--"), "|")"#,
            Some(r#""|a|é|""#),
            CEL,
        ),
        (r#"join(split("aé", ""), "|")"#, Some(r#""a|é""#), CEL),
        (r#"len(split("", "/"))"#, Some("1"), CEL),
        (r#"split(status.absent, "/")"#, None, CEL),
    ]
};

#[test]
fn each_gives_its_text() {
    for &(expression, expected, _) in CASES {
        let value = eval(expression, DOCUMENT).unwrap();
        assert_eq!(value.as_deref(), expected, "{expression}");
    }
    let nested = eval(r#"join(status.nested, " ")"#, DOCUMENT).unwrap();
    assert_eq!(nested.unwrap(), r#""{\"a b\":[1]} []""#);
}

#[test]
#[ignore = "needs Go"]
fn an_export_gives_the_same_text_or_is_refused() {
    let mut engines = Engines::start();
    for &(expression, expected, languages) in CASES {
        let condition = format!("{expression} == {}", expected.unwrap_or("null"));
        for language in [
            Language::Gjson,
            Language::Argo,
            Language::Cel,
            Language::Lua,
        ] {
            let translated = export::condition(&condition, None, language, &Options::new());
            if !languages.contains(&language) {
                let error = translated.expect_err(&condition);
                assert_eq!(error.kind(), ErrorKind::Untranslatable, "{error}");
                continue;
            }
            let code = translated.expect(&condition);
            let outcomes = engines.run(language.name(), code.text(), &[DOCUMENT.to_owned()]);
            assert_eq!(outcomes.unwrap()[0].result, "true", "{}", code.text());
        }
    }
}

#[test]
fn a_mistake_is_found_at_its_place_before_any_document() {
    for (expression, place, words) in [
        (
            r#"format("{} of {}", a)"#,
            r#""{} of {}""#,
            "2 places, but 1 value",
        ),
        (r#"format("%d", a, b)"#, r#""%d""#, "0 places, but 2 values"),
        (r#"format("{name}", a)"#, r#""{name}""#, "has a `{` that"),
        (r#"format("{}}", a)"#, r#""{}}""#, "has a `}` that"),
        ("format()", "format()", "1 or more arguments"),
        ("format(1)", "1", "needs a string"),
        (r#"join("a", ",")"#, r#""a""#, "needs an array"),
        ("split(a, 1)", "1", "needs a string"),
    ] {
        let error = Program::compile(expression).unwrap_err();
        assert_eq!(&expression[error.span().unwrap()], place);
        assert!(error.message().contains(words), "{error}");
    }
}

#[test]
fn a_mistake_in_the_document_is_an_error() {
    for (expression, words) in [
        (
            "format(status.template, status.absent, 2)",
            "1 place, but 2 values",
        ),
        (r#"join(status, ",")"#, "needs an array here, not an object"),
        (
            r#"split(status.n, ",")"#,
            "needs a string here, not a number",
        ),
    ] {
        let error = eval(expression, DOCUMENT).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
}

#[test]
fn text_that_grows_faster_than_the_document_is_refused() {
    let document = format!(
        r#"{{"text": "{}", "items": [{}0]}}"#,
        "a".repeat(200_000),
        "0,".repeat(100_000)
    );
    let many = format!(
        r#"format("{}"{})"#,
        "{}".repeat(5000),
        ", text".repeat(5000)
    );
    for expression in [
        "join(items, text)",
        r#"join(split(text, ""), text)"#,
        &many,
        r#"count(items, exists(format("{}{}{}", $.text, @, $.absent)))"#,
        r#"count(items, exists(split($.text, format("{}", @))))"#,
    ] {
        let error = eval(expression, &document).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    }
    let round_trip = r#"join(split(text, "a"), "a") == $.text && len(split(text, "")) == 200000"#;
    assert_eq!(eval(round_trip, &document).unwrap().unwrap(), "true");
}
