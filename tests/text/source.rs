//! An expression or a rule file that the program writes is inert, and means what its source did.

use jobcond::export::{self, Language};
use jobcond::lint::Linter;
use jobcond::{Dialect, Document, ErrorKind, Options, Program, Rule};
use serde_json::json;

use super::{HOSTILE, assert_inert, quoted};
use crate::oracle::{Engines, GjsonVersion, Oracle};

/// `STRING` stands for a text in quotes, and `KEY` for it with a backslash before each character.
/// Each holds on [`document`], and one that ends in `?` may be refused.
const EXPRESSIONS: [(Dialect, &str); 20] = [
    (Dialect::Jobcond, "a == STRING"),
    (Dialect::Jobcond, "a in [1, STRING]"),
    (Dialect::Jobcond, "a % STRING"),
    (Dialect::Jobcond, "matches(a, REGEX)"),
    (Dialect::Jobcond, "b.STRING == 1"),
    (Dialect::Jobcond, "KEY.n == 1"),
    (Dialect::Jobcond, "KEY.[@this]"),
    (Dialect::Jobcond, "l.#(KEY == 1)"),
    (Dialect::Jobcond, "l.#(a == STRING)#"),
    (
        Dialect::Jobcond,
        "{STRING: n, \"m\": {KEY}}.m.STRING.n == 1",
    ),
    (Dialect::Jobcond, "[!{STRING:\n1}].0.STRING == 1"),
    (Dialect::Jobcond, "l.@flatten:{STRING:\t1}"),
    (Dialect::Jobcond, "@dig:l.#(a==STRING)"),
    (Dialect::Jobcond, "b.KEY* == 1?"),
    (Dialect::Gjson, "l.#(a==STRING)#"),
    (Dialect::Gjson, "l.#(a%STRING)#"),
    (Dialect::Gjson, "[{STRING:n}].#(@values.0==1)"),
    (Dialect::Gjson, "l.@flatten:{STRING:1}"),
    (Dialect::Gjson, "l.#(KEY==1)#?"),
    (Dialect::Gjson, "KEY?"),
];

fn document(text: &str) -> String {
    json!({"a": text, "n": 1, "b": {text: 1}, text: {"n": 1}, "l": [{"a": text, text: 1}]})
        .to_string()
}

fn filled(template: &str, text: &str) -> String {
    let key: String = text.chars().flat_map(|c| ['\\', c]).collect();
    let regex = text.replace('[', r"\[");
    let template = template.trim_end_matches('?').replace("KEY", &key);
    let template = template.replace("REGEX", &quoted(&regex));
    template.replace("STRING", &quoted(text))
}

fn holds(condition: &str, dialect: Dialect, json: &str) -> bool {
    let options = Options::new().dialect(dialect);
    let rule = Rule::builder().success(condition).options(options).build();
    let document = Document::parse(json.as_bytes()).unwrap();
    let verdict = rule.as_ref().expect(condition).verdict(&document);
    verdict.unwrap().is_finished()
}

#[test]
fn formatting_and_translating_keep_the_meaning_or_refuse() {
    let mut translations = 0;
    for text in HOSTILE {
        let (json, other) = (document(text), document("other"));
        for (dialect, template) in EXPRESSIONS {
            let source = filled(template, text);
            let options = Options::new().dialect(dialect);
            let check = |written: &str, as_dialect| {
                assert_inert(written, &source);
                assert!(holds(written, as_dialect, &json), "{source:?}: {written}");
                let on_other = holds(&source, dialect, &other);
                assert_eq!(holds(written, as_dialect, &other), on_other, "{written}");
            };
            match jobcond::format(&source, &options) {
                Ok(written) => {
                    check(&written, dialect);
                    assert_eq!(jobcond::format(&written, &options).unwrap(), written);
                }
                Err(error) => assert!(
                    template.ends_with('?') && error.message().contains("has no escape"),
                    "{source:?}: {error}"
                ),
            }
            for &language in Language::ALL {
                match export::condition(&source, None, language, &options) {
                    Ok(written) => {
                        translations += 1;
                        match language {
                            Language::Jobcond => check(written.text(), Dialect::Jobcond),
                            Language::Gjson => check(written.text(), Dialect::Gjson),
                            Language::Argo => check(written.text(), Dialect::Argo),
                            _ => assert_inert(written.text(), &source),
                        }
                    }
                    Err(error) => assert_eq!(error.kind(), ErrorKind::Untranslatable, "{error}"),
                }
            }
        }
    }
    assert!(translations > 300, "{translations}");
}

#[test]
#[ignore = "needs Go"]
fn each_engine_reads_the_escapes_as_they_are_meant() {
    let (mut katib, mut engines) = (Oracle::start(GjsonVersion::Katib), Engines::start());
    for text in HOSTILE {
        let documents = [document(text), document("other")];
        for (dialect, template) in EXPRESSIONS {
            let source = filled(template, text);
            let options = Options::new().dialect(dialect);
            let written = |language| export::condition(&source, None, language, &options);
            let expected = documents.each_ref().map(|it| holds(&source, dialect, it));
            if let Ok(gjson) = written(Language::Gjson) {
                let answers = documents
                    .each_ref()
                    .map(|it| katib.get(it, gjson.text()).holds);
                assert_eq!(answers, expected, "{}", gjson.text());
            }
            for language in [Language::Cel, Language::Lua] {
                if let Ok(code) = written(language) {
                    let outcomes = engines.run(language.name(), code.text(), &documents[..1]);
                    assert_eq!(outcomes.unwrap()[0].result, "true", "{}", code.text());
                }
            }
        }
    }
}

#[test]
fn each_place_has_its_escape_or_its_reason() {
    for (dialect, source, expected) in [
        (
            Dialect::Jobcond,
            "a=='\u{9b}##[b]'",
            r#"a == "\u009b#\u0023[b]""#,
        ),
        (Dialect::Jobcond, r#"a."\u202e""#, r#"a."\u202e""#),
        (Dialect::Jobcond, "a\\\u{1b}.b", r#"@."a\u001b".b"#),
        (Dialect::Jobcond, "::error::a", "@this.::error::a"),
        (Dialect::Gjson, "a.#(b==\u{9b})", r#"a.#(b=="\u009b")"#),
        (Dialect::Gjson, "a##[b].c", r"a#\#[b].c"),
    ] {
        let written = jobcond::format(source, &Options::new().dialect(dialect));
        assert_eq!(written.unwrap(), expected);
    }
    let own = Options::new().modifier("own", |_, _| None);
    for (dialect, source, place, at_fault) in [
        (Dialect::Gjson, "a.b\u{9b}.c", "a gjson key", "b\u{9b}"),
        (Dialect::Gjson, "a##[b].@this", "this key", "a##[b]"),
        (Dialect::Gjson, "{a##[b]*}", "this key", "a##[b]*"),
        (
            Dialect::Jobcond,
            "a.@own:\"##[\"",
            "argument",
            "@own:\"##[\"",
        ),
        (Dialect::Jobcond, "!\"##[\".@tostr", "`@tostr`", "!\"##[\""),
    ] {
        let options = own.clone().dialect(dialect);
        Program::compile_with(source, &options).unwrap();
        let error = jobcond::format(source, &options).unwrap_err();
        assert!(error.message().contains(place), "{error}");
        assert_eq!(&source[error.span().unwrap()], at_fault);
    }
}

#[test]
fn a_fix_keeps_the_escapes() {
    for (typed, fix) in [
        (r#"lower(a) == "A\u202e""#, r#""a\u202e""#),
        (r#"a["\u009b"]"#, r#"a."\u009b""#),
    ] {
        assert_eq!(
            Linter::new().expression(typed)[0].fix()[0].replacement(),
            fix
        );
    }
}

#[cfg(feature = "yaml")]
#[test]
fn a_rule_file_reads_back_the_same() {
    use jobcond::{Part, RuleSet};

    for text in HOSTILE {
        for success in [format!("a == '{text}'"), format!("a ||\nb == '{text}'")] {
            let mut rules = RuleSet::new();
            let rule = Rule::builder().success(&success).build().unwrap();
            rules.insert("a.io", "A", rule).unwrap();
            let yaml = rules.to_yaml();
            assert_inert(&yaml, &success);
            let read = RuleSet::from_yaml(&yaml, &Options::new()).unwrap();
            let mut sources = read.get("a.io", "A").unwrap().sources(Part::Success);
            assert_eq!(sources.next().unwrap().text(), success);
        }
    }
}
