//! Holds a horizon to its promise: never late, and no sooner than need be.

use std::cell::Cell;
use std::time::{Duration, SystemTime};

use proptest::prelude::*;
use proptest::sample::select;

use crate::options::{at_time, with_horizon};
use crate::testing::seeded;
use crate::{Document, Program, Rule};

/// `a` is 100 s before noon, `b` 10 s before it, and `c` 50.25 s after it.
const DOCUMENT: &[u8] =
    br#"{"a": "2026-01-01T11:58:20Z", "b": "2026-01-01T11:59:50Z", "c": "2026-01-01T12:00:50.25Z",
    "n": 3, "digits": "130", "nothing": null,
    "times": ["2026-01-01T11:59:50Z", "2026-01-01T11:58:20Z", "2026-01-01T12:01:00Z"]}"#;

fn after_noon(milliseconds: u64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_millis(1_767_268_800_000 + milliseconds)
}

fn outcome(program: &Program) -> Result<String, String> {
    let value = program.eval(&Document::known_valid(DOCUMENT));
    value.map(|it| it.to_string()).map_err(|it| it.to_string())
}

#[test]
fn a_horizon_is_when_the_sides_of_a_comparison_meet() {
    let cases = [
        ("n > 2", None),
        ("age(a) > 90", None),
        ("age(a) < 90", None),
        ("age(b) > 90", Some(80_000)),
        ("90 >= age(b)", Some(80_000)),
        ("age(b) == 90", Some(80_000)),
        ("age(c) > 0", Some(50_250)),
        ("age(b) > 10", Some(1)),
        ("age(missing) > 90", None),
        ("age(a) > $.nothing || age(a) + nothing > 1", None),
        ("exists(age(a)) && age(a) != null", None),
        ("n > 5 && age(b) > 90", None),
        ("age(b) > 600 || age(b) > 90", Some(80_000)),
        ("now() - time(b) > n * 30", Some(80_000)),
        ("age(b) / n > 30", Some(80_000)),
        ("2 * age(b) > age(a)", Some(80_000)),
        ("age(a) > age(b)", None),
        ("(age(missing) ?? if(n > 2, age(b), 0)) > 90", Some(80_000)),
        ("max([age(a), age(b), nothing]) > 180", Some(80_000)),
        ("min([age(a), 50]) > 90", None),
        ("max([age(b), 50]) > 90", Some(40_000)),
        ("max_by(times, age(@))", None),
        ("count(times, age(@) > 90)", Some(80_000)),
        ("age(b)", Some(1000)),
        ("age(b) * age(b) > 8100", Some(1000)),
        ("age(b) in [1, 2]", Some(1000)),
        ("age(b) > $.digits", Some(1000)),
        ("[age(b)].0 > 90", Some(1000)),
        ("now() * 5000000000 > 1", Some(1000)),
        (r#"format("{}", age(b)) == "90""#, Some(1000)),
    ];
    for (text, expected) in cases {
        let program = Program::compile(text).unwrap();
        let (result, horizon) = with_horizon(after_noon(0), || outcome(&program));
        assert_eq!(result, at_time(after_noon(0), || outcome(&program)));
        assert!(result.is_ok(), "{text}: {result:?}");
        assert_eq!(horizon, expected.map(after_noon), "{text}");
    }
}

#[test]
fn a_message_may_follow_the_clock() {
    let rule = Rule::builder().success("age(a) > 90");
    let rule = rule
        .message(r#"format("{} s", age(a) + 1)"#)
        .build()
        .unwrap();
    let document = Document::known_valid(DOCUMENT);
    let (verdict, horizon) = with_horizon(after_noon(0), || rule.verdict(&document).unwrap());
    assert_eq!((verdict.message(), horizon), (Some("101 s"), None));
}

#[test]
fn a_horizon_passes_outwards_only() {
    let [soon, late] = ["age(b) > 20", "age(b) > 90"].map(|it| Program::compile(it).unwrap());
    let now = after_noon(0);
    let horizons = with_horizon(now, || {
        at_time(now, || outcome(&soon)).unwrap();
        with_horizon(now, || outcome(&late)).1
    });
    assert_eq!(
        horizons,
        (Some(after_noon(80_000)), Some(after_noon(10_000)))
    );
    let outer = with_horizon(now, || with_horizon(now, || outcome(&late))).1;
    assert_eq!(outer, Some(after_noon(80_000)));
    assert_eq!(with_horizon(now, || ()).1, None);
}

fn number() -> impl Strategy<Value = String> {
    let leaves = vec![
        "age($.a)",
        "age($.b)",
        "age($.c)",
        "age($.b)",
        "(now() - time($.b))",
        "now()",
        "time($.c)",
        "age($.missing)",
        "$.nothing",
        "$.n",
        "0",
        "0.1",
        "2",
        "7",
        "90",
        "130",
        "600",
    ];
    let leaf = select(leaves).prop_map(str::to_owned);
    leaf.prop_recursive(3, 8, 3, |number| {
        let forms = vec![
            "(A + B)",
            "(A - B)",
            "(A - B)",
            "(A * 3)",
            "(A * B)",
            "(A / 7)",
            "(A / B)",
            "(A ?? B)",
            "if(A > B, B, C)",
            "max([A, B])",
            "min([A, B, C])",
            "sum([A, B])",
            "number(A)",
            "count($.times, age(@) > A)",
            "age(max_by($.times, age(@) * A))",
            "time(min_by($.times, A - age(@) / 2))",
        ];
        (select(forms), [number.clone(), number.clone(), number]).prop_map(filled)
    })
}

fn test() -> impl Strategy<Value = String> {
    let forms = vec![
        "A > B",
        "A >= B",
        "A < B",
        "A <= B",
        "A == B",
        "A != B",
        "A > B && C < 200",
        "A < B || C > 200",
        "A in [B, C]",
        "A > $.digits",
        "$.times.#(age(@) + A > B)#",
        "all($.times, age(@) < A)",
    ];
    (select(forms), [number(), number(), number()]).prop_map(filled)
}

fn filled((form, parts): (&str, [String; 3])) -> String {
    let [a, b, c] = parts;
    form.replace('A', &a).replace('B', &b).replace('C', &c)
}

#[test]
fn nothing_changes_before_the_horizon() {
    const DAY: u64 = 86_400_000;
    let (distant, changed) = (Cell::new(0), Cell::new(0));
    let start = prop_oneof![0..200_000u64, (0..200u64).prop_map(|it| it * 1000)];
    proptest!(seeded(2000), |(text in test(), start in start, share in 0.0..1.0)| {
        let program = Program::compile(&text).unwrap();
        let outcome_at = |time| at_time(after_noon(time), || outcome(&program));
        let (first, horizon) = with_horizon(after_noon(start), || outcome(&program));
        prop_assert_eq!(&first, &outcome_at(start));
        let span = horizon.map(|it| it.duration_since(after_noon(start)).unwrap());
        let span = span.map_or(DAY, |it| it.as_millis() as u64);
        prop_assert!(span > 0);
        // Of a use that is too involved, only another look within a second is promised.
        if span > 1000 {
            let sample = |length: u64| (share * length.min(span) as f64) as u64;
            for ahead in [span - 1, sample(span), sample(300_000), sample(2000)] {
                prop_assert_eq!(&first, &outcome_at(start + ahead), "{} ms on", ahead);
            }
            distant.set(distant.get() + 1);
            changed.set(changed.get() + u32::from(outcome_at(start + span + 1) != first));
        }
    });
    assert!(
        distant.get() > 1000 && changed.get() > 50,
        "{distant:?} {changed:?}"
    );
}
