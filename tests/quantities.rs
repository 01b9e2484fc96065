//! Quantities are ordered by amount, as Kubernetes does, and exported so or not at all.

use jobcond::export::{self, Language};
use jobcond::{Dialect, ErrorKind, Options, Program};
use serde_json::{Value, json};

use crate::model::generate::Choices;
use crate::oracle::Engines;
use crate::translate::sources::for_choices;

const ORDERS: [&str; 4] = ["<", "<=", ">", ">="];

fn eval(expression: &str, document: &Value) -> Result<String, jobcond::Error> {
    let program = Program::compile(expression)?;
    Ok(program.eval_object(document)?.to_string())
}

/// -1, 0 or 1, or `None` if the two have no order. The four operators must agree on it.
fn order(left: &Value, right: &Value) -> Option<i32> {
    let results = eval(
        "[a < $.b, a <= $.b, a > $.b, a >= $.b]",
        &json!({"a": left, "b": right}),
    );
    match &*results.unwrap() {
        "[true,true,false,false]" => Some(-1),
        "[false,true,false,true]" => Some(0),
        "[false,false,true,true]" => Some(1),
        "[false,false,false,false]" => None,
        other => panic!("{left} and {right} give {other}"),
    }
}

#[test]
fn amounts_rise_whatever_their_spelling() {
    let rising = json!([
        ["-1Gi", -1073741824],
        ["-100m", -0.1, "-.1"],
        ["0", "-0", "0Ki", "0e9", 0],
        ["1e-2000000000"],
        ["1e-12", 1e-12],
        ["1n", "0.1n", "0.9999n", "0.0000000000001Ki"],
        ["9m", 0.009],
        ["100m", 0.1, "1e-1", "+.1"],
        ["1", "1000m", "1.", "999999999.5n", 1],
        ["9"],
        ["10"],
        ["1k", "1E3", "001k"],
        ["1Ki"],
        ["512Mi", "0.5Gi", 536870912],
        ["1G"],
        ["1Gi", "1024Mi"],
        ["1.1Gi", "1181116006400m"],
        ["20Gi"],
        ["100Gi"],
        ["8Pi", 9007199254740992u64],
        ["9007199254740993", "9007199254740.993k"],
        ["1E", "1e18"],
        ["8Ei", "9Ei", i64::MAX],
        ["10E"],
        ["1e2000000000"],
    ]);
    let ranks = rising.as_array().unwrap().iter().enumerate();
    let all: Vec<_> = ranks
        .flat_map(|(rank, same)| same.as_array().unwrap().iter().map(move |it| (rank, it)))
        .collect();
    for (rank, left) in &all {
        for (other, right) in &all {
            let expected = Some(rank.cmp(other) as i32);
            assert_eq!(order(left, right), expected, "{left} and {right}");
        }
    }
}

#[test]
fn other_text_keeps_its_order_and_has_none_with_a_number() {
    for (less, more) in [
        ("G", "k"),
        ("k", "m"),
        ("10K", "9K"),
        ("10Gi ", "9Gi"),
        ("10gi", "9gi"),
        ("10Gi", "9GiB"),
        ("1.10.0", "1.9.0"),
        ("10e", "9e"),
        ("", "0"),
        ("2026-01-01T10:00:00Z", "2026-01-01T11:00:00Z"),
    ] {
        assert_eq!(order(&json!(less), &json!(more)), Some(-1), "{less}");
    }
    for text in ["", "M", "-", ".", "1 Gi", "1KB", "1e", "0x10", "NaN", "inf"] {
        assert_eq!(order(&json!(text), &json!(1)), None, "{text}");
        let error = eval("quantity(@)", &json!(text)).unwrap_err();
        assert!(error.message().contains("is not a quantity"), "{error}");
    }
}

#[test]
fn quantity_gives_the_amount() {
    for (value, amount) in [
        (json!("1.5Gi"), "1610612736"),
        (json!("100m"), "0.1"),
        (json!("-2k"), "-2000"),
        (json!("7Ei"), "8070450532247928832"),
        (json!("100E"), "100000000000000000000"),
        (json!("1e60"), "1e60"),
        (json!(2.5), "2.5"),
    ] {
        assert_eq!(eval("quantity(@)", &value).unwrap(), amount);
    }
    assert_eq!(eval("exists(quantity(@))", &json!(null)).unwrap(), "false");
    for (expression, words) in [
        (r#"quantity("1GB")"#, "`1GB` is not a quantity"),
        (r#"quantity("1e999")"#, "`1e999` is not a quantity"),
        ("quantity(1Gi)", "could be text or a field"),
        ("quantity(1.5Gi)", "could be text or a field"),
        ("limit > 1.5Gi", "could be text or a field"),
        ("quantity(true)", "needs a number or a string"),
    ] {
        let error = Program::compile(expression).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
}

#[test]
fn equality_and_gjsons_own_tests_still_go_by_the_text() {
    let document = json!([{"memory": "512Mi"}]);
    assert_eq!(eval(r#"0.memory == "0.5Gi""#, &document).unwrap(), "false");
    for dialect in [Dialect::Jobcond, Dialect::Gjson] {
        let options = Options::new().dialect(dialect);
        let program = Program::compile_with(r#"#(memory>"1Gi")#|#"#, &options).unwrap();
        assert_eq!(program.eval_object(&document).unwrap().to_string(), "1");
    }
    let by_amount = r#"count(@, memory > "1Gi")"#;
    assert_eq!(eval(by_amount, &document).unwrap(), "0");
}

#[test]
fn a_long_amount_is_read_exactly() {
    let digits = "7".repeat(1 << 20);
    let [less, more] = [1, 2].map(|last| json!(format!("{digits}{last}n")));
    assert_eq!(order(&less, &more), Some(-1));
    assert_eq!(
        order(&json!(format!("0.{digits}Ki")), &json!(797)),
        Some(-1)
    );
}

fn digits(c: &mut Choices<'_>, most: usize) -> String {
    String::from_iter(c.many(most, |c| c.pick(&['0', '0', '1', '2', '5', '7', '9', '9'])))
}

/// Mostly a quantity, and otherwise near one.
fn random_text(c: &mut Choices<'_>) -> String {
    const SUFFIXES: [&str; 28] = [
        "", "", "n", "u", "m", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi",
        "Ei", "e3", "E-2", "e+21", "e-07", "K", "mi", "e", "Gi1", "e1.5", "m ",
    ];
    let most = c.pick(&[1, 3, 3, 24]);
    let whole = digits(c, most);
    let fraction = match c.below(3) {
        0 => format!(".{}", digits(c, most)),
        _ => String::new(),
    };
    let sign = c.pick(&["", "", "", "", "-", "+"]);
    let mut text = format!("{sign}{whole}{fraction}{}", c.pick(&SUFFIXES));
    if c.below(12) == 0 {
        text.insert(c.below(text.len() + 1), c.pick(&['.', '-', ' ', 'i', '_']));
    }
    text
}

/// Kubernetes takes one with no digit for 0, and rounds one with no unit too.
fn is_read_otherwise(text: &str) -> bool {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let places = mantissa.split_once('.').map_or(0, |it| it.1.len() as i32);
    let is_fine = text.parse::<f64>().is_ok() && places - exponent.parse().unwrap_or(0) > 9;
    is_fine || !mantissa.contains(|c: char| c.is_ascii_digit())
}

#[test]
#[ignore = "needs Go"]
fn texts_are_read_and_ordered_as_in_apimachinery() {
    let mut engines = Engines::start();
    let (mut compared, mut equal, mut refused) = (0, 0, 0);
    for_choices(1500, |c| {
        let mut texts: Vec<_> = (0..24).map(|_| random_text(c)).collect();
        texts.retain(|text| !is_read_otherwise(text));
        let Some(bound) = texts.first() else { return };
        let Ok(outcomes) = engines.run("quantity", bound, &texts) else {
            assert!(eval("quantity(@)", &json!(bound)).is_err(), "{bound}");
            return;
        };
        for (text, outcome) in texts.iter().zip(outcomes).skip(1) {
            let amount = eval("quantity(@)", &json!(text));
            if outcome.result == "error" {
                assert!(amount.is_err(), "{text}");
                refused += 1;
                continue;
            }
            let (text, theirs) = (json!(text), &outcome.message);
            assert_eq!(
                order(&text, &json!(bound)),
                outcome.result.parse().ok(),
                "{text} and {bound}"
            );
            assert_eq!(order(&text, &json!(theirs)), Some(0), "{text} is {theirs}");
            assert_eq!(amount.unwrap().parse::<f64>(), theirs.parse(), "{text}");
            compared += 1;
            equal += usize::from(outcome.result == "0");
        }
    });
    println!("{compared} pairs, {equal} of them equal, and {refused} texts that are no quantity");
    assert!(compared > 10_000 && equal > 100 && refused > 1000);
}

#[test]
fn a_target_that_cannot_order_amounts_refuses() {
    let both = [Language::Gjson, Language::Argo];
    let computing = [Language::Cel, Language::Lua];
    let from_argo = [
        Language::Jobcond,
        Language::Gjson,
        Language::Cel,
        Language::Lua,
    ];
    for (dialect, condition, languages, words) in [
        (Dialect::Jobcond, r#"limit > "1Gi""#, &both[..], "quantity"),
        (Dialect::Jobcond, r#""1Gi" <= $.limit"#, &both, "quantity"),
        (Dialect::Jobcond, r#"!(epoch >= "10")"#, &both, "quantity"),
        (
            Dialect::Jobcond,
            "resources.limits.cpu < 1",
            &both,
            "quantity",
        ),
        (
            Dialect::Jobcond,
            "(status.used.pods ?? 0) > 9",
            &both,
            "quantity",
        ),
        (
            Dialect::Jobcond,
            r#"(size ?? "1Gi") > 9"#,
            &both,
            "quantity",
        ),
        (
            Dialect::Jobcond,
            "quantity(size) > 9",
            &both[..1],
            "quantity",
        ),
        (
            Dialect::Jobcond,
            r#"any(a, size > "1G")"#,
            &both[..1],
            "quantity",
        ),
        (
            Dialect::Gjson,
            r#"a.#(size>"1Gi")#"#,
            &computing,
            "gjson's own",
        ),
        (
            Dialect::Gjson,
            "a.#(requests.cpu>1)#",
            &computing,
            "gjson's own",
        ),
        (
            Dialect::Argo,
            "status.capacity.cpu < 1",
            &from_argo,
            "quantity",
        ),
    ] {
        for &language in languages {
            let options = Options::new().dialect(dialect);
            let error =
                export::condition(condition, None, language, &options).expect_err(condition);
            assert_eq!(error.kind(), ErrorKind::Untranslatable, "{condition}");
            assert!(error.message().contains(words), "{condition}: {error}");
        }
    }
}

#[test]
fn a_test_of_text_does_not_become_one_of_amounts() {
    let options = Options::new().dialect(Dialect::Gjson);
    let plain = export::condition(r#"a.#(size>"1Gi")#"#, None, Language::Jobcond, &options);
    assert_eq!(plain.unwrap().text(), r#"a.#(size > "1Gi")#"#);
}

#[test]
#[ignore = "needs Go"]
fn cel_and_lua_order_amounts_as_here() {
    let amounts = json!([
        "512Mi",
        "0.5Gi",
        "1Gi",
        "1.1Gi",
        "1181116006400m",
        "1G",
        "100m",
        "9m",
        ".009",
        "1",
        "1000m",
        "9",
        "010",
        "1e3",
        "1k",
        "1E3",
        "2P",
        "3Pi",
        "1Ti",
        "7Ki",
        "5M",
        "4T",
        "3u",
        "2n",
        "-1Ki",
        "+1.",
        "1e-1",
        1,
        0.1,
        536870912,
        null
    ]);
    let amounts = amounts.as_array().unwrap();
    let words = [
        json!("2026-01-01T10:00:00Z"),
        json!("M"),
        json!("10GB"),
        json!("0x10"),
    ];
    let texts: Vec<_> = amounts
        .iter()
        .filter(|it| it.is_string())
        .chain(&words)
        .collect();
    let mut engines = Engines::start();
    for_choices(300, |c| {
        let bound = c.pick(&texts[..texts.len() - words.len()]);
        let operator = c.pick(&ORDERS);
        let condition = match c.below(8) {
            0 => format!("spec.has {operator} {bound}"),
            1 => format!("{bound} {operator} (spec.has ?? \"1Gi\")"),
            2 => format!("spec.cpu {operator} {}", c.pick(&["1", "0.1", "0.009"])),
            3 => format!("spec.cpu {operator} spec.wants"),
            4 => format!("spec.has {operator} spec.wants"),
            5 => format!("spec.text {operator} spec.other"),
            6 => format!("spec.labels.size {operator} 1"),
            _ => format!("quantity(spec.has) / quantity({bound}) {operator} 0.5"),
        };
        let documents: Vec<_> = (0..24)
            .map(|_| {
                let has = c.pick(amounts);
                json!({"spec": {
                    "has": has, "cpu": has, "wants": c.pick(amounts), "text": c.pick(&texts),
                    "other": c.pick(&texts), "labels": {"size": c.pick(&texts)},
                }})
            })
            .collect();
        let spelt: Vec<_> = documents.iter().map(Value::to_string).collect();
        for language in [Language::Cel, Language::Lua] {
            let code = export::condition(&condition, None, language, &Options::new()).unwrap();
            let outcomes = engines.run(language.name(), code.text(), &spelt).unwrap();
            for (document, outcome) in documents.iter().zip(outcomes) {
                let expected = eval(&condition, document).unwrap();
                assert_eq!(
                    outcome.result, expected,
                    "{language}: {condition} on {document}: {outcome:?}"
                );
            }
        }
    });
}
