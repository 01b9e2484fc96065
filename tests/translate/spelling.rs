//! What translations look like, and what each language refuses.

use jobcond::export::{self, Language, Translation};
use jobcond::{Dialect, Error, ErrorKind, Options, Part};

/// `from` is a dialect, and perhaps ` failure`.
fn translate(from: &str, to: &str, condition: &str) -> Result<Translation, Error> {
    let (dialect, half) = match from.strip_suffix(" failure") {
        Some(dialect) => (dialect, Some(Part::Failure)),
        None => (from, None),
    };
    let options = Options::new().dialect(dialect.parse().unwrap());
    export::condition(condition, half, to.parse().unwrap(), &options)
}

#[test]
fn common_conditions_read_as_a_person_would_write_them() {
    for (from, to, condition, expected) in [
        (
            "gjson",
            "jobcond",
            r#"status.conditions.#(status=="False")#|#(type=="Ready")"#,
            r#"condition("Ready", "False")"#,
        ),
        (
            "gjson",
            "jobcond",
            r#"status.[@this].#(phase==Failed)#|#(n>2)#"#,
            r#"status.phase == "Failed" && status.n > 2"#,
        ),
        (
            "gjson",
            "jobcond",
            "[a.#(b)#,c.@values.#(d<1)#].@flatten",
            "any(a, exists(b)) || any(c, d < 1)",
        ),
        (
            "gjson",
            "jobcond",
            r#"[@this].#([[@this].#(a.b=="x")#].@flatten.#==0)#.[status].@join"#,
            r#"!(a.b == "x")"#,
        ),
        ("gjson", "jobcond", "a.#(b==~true)#", "a.#(b == ~true)#"),
        (
            "gjson",
            "jobcond",
            "[@this].#(metadata.labels.n>10)#",
            "[@this].#(metadata.labels.n > 10)#",
        ),
        (
            "argo",
            "jobcond",
            "metadata.labels.v == 1.1",
            r#"metadata.labels.v == "1.1""#,
        ),
        (
            "gjson",
            "jobcond",
            "[a.#(b==1),c]",
            "any(a, b == 1) || exists(c)",
        ),
        (
            "gjson",
            "argo",
            r#"status.[@this].#(phase=="Done")#"#,
            "status.phase == Done",
        ),
        (
            "argo",
            "jobcond",
            "a != x, b in (1, true), !c",
            r#"!(a == "x") && b in [1, true] && !exists(c)"#,
        ),
        (
            "argo failure",
            "jobcond",
            "a > 1, b == 007",
            r#"a > 1 || b % "007""#,
        ),
        (
            "argo",
            "gjson",
            "status.phase == Done",
            r#"status.[@this].#(phase=="Done")#"#,
        ),
        ("jobcond", "argo", r#"a == "x" || a == "y""#, "a in (x, y)"),
        (
            "jobcond",
            "argo",
            r#"!(a == "x") && b <= 2 && exists(c.0)"#,
            "a != x, b < 3, c.0",
        ),
        ("jobcond", "argo", "true", ""),
        (
            "jobcond failure",
            "argo",
            r#"(a ?? "") != "x" || (b ?? 0) >= 1e3"#,
            "a != x, b > 999",
        ),
        (
            "jobcond",
            "cel",
            r#"status.a != "x""#,
            r#"has(status.a) && status.a != "x""#,
        ),
        (
            "jobcond",
            "cel",
            r#"metadata.labels."a/b" in ["x", "y"]"#,
            r#"metadata.?labels[?"a/b"].orValue("") in ["x", "y"]"#,
        ),
    ] {
        assert_eq!(translate(from, to, condition).unwrap().text(), expected);
    }
    let lua = translate("jobcond", "lua", r#"status.list.0 == "x""#).unwrap();
    assert!(
        lua.text()
            .ends_with("end\n\nreturn get(obj, \"status\", \"list\", 1) == \"x\"")
    );
}

#[test]
fn what_a_language_cannot_say_is_refused_at_its_place() {
    for (from, to, condition, place, words) in [
        (
            "jobcond",
            "argo",
            "a == 1 || b == 1",
            "a == 1 || b == 1",
            "`translate --failure`",
        ),
        (
            "jobcond failure",
            "argo",
            "a == 1 && b == 1",
            "a == 1 && b == 1",
            "means \"or\"",
        ),
        (
            "jobcond failure",
            "argo",
            "a > 1 && a < 5",
            "a > 1 && a < 5",
            "`translate --success`",
        ),
        (
            "jobcond failure",
            "argo",
            r#"a != "x""#,
            r#"a != "x""#,
            "hold on a missing field",
        ),
        (
            "jobcond",
            "argo",
            r#"a == 1 && condition("X")"#,
            r#"condition("X")"#,
            "can't search",
        ),
        (
            "jobcond",
            "argo",
            r#"a == "two words""#,
            r#""two words""#,
            "a space",
        ),
        ("jobcond", "argo", r#"a."b.c" == 1"#, r#"a."b.c""#, "a dot"),
        ("jobcond", "argo", "a > 0.5", "0.5", "whole numbers"),
        ("jobcond", "argo", "a >= 0", "a >= 0", "negative"),
        ("jobcond", "argo", "a > $.b", "a > $.b", "another field"),
        ("jobcond", "argo", r#"a == """#, r#"a == """#, "null"),
        ("gjson", "argo", "a.#(b==1)#", "a.#(b==1)#", "can't search"),
        (
            "jobcond",
            "cel",
            "age(status.t) > 1",
            "age(status.t)",
            "clock",
        ),
        (
            "jobcond",
            "cel",
            "sum(status.a) > 1",
            "sum(status.a)",
            "sum",
        ),
        ("jobcond", "cel", "a-b.c == 1", "a-b.c", "variable"),
        (
            "jobcond",
            "cel",
            r#"lower(a.b) == "é""#,
            "lower(a.b)",
            "ASCII",
        ),
        (
            "jobcond",
            "cel",
            "matches(a.b, '[a&&b]')",
            "matches(a.b, '[a&&b]')",
            "in a class",
        ),
        (
            "jobcond",
            "cel",
            "matches(a.b, '(a{40}){40}')",
            "matches(a.b, '(a{40}){40}')",
            "1,000",
        ),
        (
            "gjson",
            "lua",
            "a.[@this].#(b==~true)#",
            "b==~true",
            "gjson's own",
        ),
        ("gjson", "cel", "a.#(b)#.#(c)#", "#(c)#", "`|`"),
        ("gjson", "cel", "a.#(b==~true)#", "b==~true", "gjson's own"),
        (
            "jobcond",
            "lua",
            r#"contains(a.b, "x")"#,
            r#"contains(a.b, "x")"#,
            "string library",
        ),
        ("jobcond", "lua", "a.*.b == 1", "*", "search for a key"),
        (
            "jobcond",
            "lua",
            "a.b > 9007199254740993",
            "9007199254740993",
            "2^53",
        ),
    ] {
        let error = translate(from, to, condition).unwrap_err();
        assert_eq!(
            (error.kind(), &condition[error.span().unwrap()]),
            (ErrorKind::Untranslatable, place)
        );
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_note_tells_what_was_taken_for_granted() {
    for (from, to, condition, words) in [
        (
            "argo",
            "cel",
            "status.a, status.b",
            Some("success condition"),
        ),
        ("argo failure", "cel", "status.a, status.b", None),
        ("jobcond", "argo", r#"a in ["x", "y"]"#, None),
        ("jobcond", "gjson", "metadata.labels.n > 9", Some("as text")),
        ("jobcond", "lua", "exists(status.finishedAt)", Some("nulls")),
        ("jobcond", "argo", "a >= 2", Some("whole number")),
        ("jobcond", "cel", "!exists(status.error)", Some("top-level")),
        ("jobcond", "cel", "data.done == 1", Some("top-level")),
        ("jobcond", "lua", "len(status.name) > 3", Some("bytes")),
        (
            "jobcond",
            "lua",
            "count(status.pods, ready == true) > 3",
            None,
        ),
    ] {
        let translation = translate(from, to, condition).unwrap();
        match (translation.notes(), words) {
            ([], None) => {}
            ([note], Some(words)) => assert!(note.contains(words), "{note}"),
            (notes, _) => panic!("{condition}: {notes:?}"),
        }
    }
}

#[test]
fn what_would_multiply_is_refused_or_kept_as_it_is() {
    let doubling = format!(
        "{}status.a{} > 1",
        "(".repeat(12),
        " ?? status.b).x".repeat(12)
    );
    let long = format!("status{} == 1", ".a".repeat(30_000));
    for condition in [doubling, long] {
        let error = translate("jobcond", "cel", &condition).unwrap_err();
        assert!(error.message().contains("too large"), "{error}");
    }
    let union = format!(
        "[{}].@flatten{}",
        ["a.#(b)#"; 3000].join(","),
        "|#(c)#".repeat(3000)
    );
    let options = Options::new().dialect(Dialect::Gjson);
    let kept = export::condition(&union, None, Language::Jobcond, &options).unwrap();
    assert_eq!(kept.text().replace(' ', ""), union);
}
