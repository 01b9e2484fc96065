//! Holds each vector scanner to a byte-at-a-time twin, on every instruction set, at shifting offsets.

use std::ops::ControlFlow;

use proptest::prelude::*;

use super::document::{check_slowly, is_plainly_valid, plainly_valid_end};
use super::simd::Engine;
use super::*;
use crate::testing::seeded;

fn scanners() -> [Scanner; 3] {
    Engine::all().map(Scanner)
}

fn twin_string_end(json: &[u8], open: usize) -> usize {
    let mut at = open + 1;
    while json[at] != b'"' {
        at += if json[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}

fn twin_value_end(json: &[u8], start: usize) -> usize {
    check_value(json, start, usize::MAX).unwrap()
}

/// The decoded name and the value's offset, for each member of the object at `open`.
fn twin_members(json: &[u8], open: usize) -> Vec<(String, usize)> {
    let mut members = Vec::new();
    let mut after = open + 1;
    while let Some(key) = next_item(json, after) {
        let key_end = twin_string_end(json, key);
        let value = skip_space(json, skip_space(json, key_end) + 1);
        members.push((serde_json::from_slice(&json[key..key_end]).unwrap(), value));
        after = twin_value_end(json, value);
    }
    members
}

/// Strings full of what could mislead a scanner: brackets, colons, and backslash runs of any length.
fn tricky_string() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        prop::sample::select(vec![
            "{", "}", "[", "]", ":", ",", " ", "\\\"", "\\n", "é", "status", "\\u003c"
        ])
        .prop_map(String::from),
        (1..80usize).prop_map(|pairs| "\\\\".repeat(pairs)),
        (1..200usize).prop_map(|len| "x".repeat(len)),
    ];
    prop::collection::vec(piece, 0..5).prop_map(|pieces| format!("\"{}\"", pieces.concat()))
}

const NAMES: [&str; 11] = [
    "",
    "a",
    "status",
    "xstatus",
    "conditions",
    "preconditions",
    "postconditions",
    "lastTransitionTime",
    "pastTransitionTime",
    "\"status",
    "a\\",
];

fn name() -> impl Strategy<Value = String> {
    prop_oneof![
        4 => prop::sample::select(&NAMES[..]).prop_map(string::quoted),
        1 => Just(r#""st\u0061tus""#.to_owned()),
        1 => tricky_string(),
    ]
}

fn space() -> impl Strategy<Value = String> {
    prop_oneof![6 => Just(String::new()), 1 => "[ \n\t\r]{1,3}", 1 => " {60,70}"]
}

fn object_of(value: impl Strategy<Value = String>, most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec((name(), space(), value), 0..most).prop_map(|members| {
        let members: Vec<_> = members
            .iter()
            .map(|(key, s, value)| format!("{s}{key}{s}:{s}{value}{s}"))
            .collect();
        format!("{{{}}}", members.join(","))
    })
}

fn value() -> impl Strategy<Value = String> {
    let scalar = prop::sample::select(vec!["0", "-12.5e+3", "true", "false", "null", "{}", "[]"]);
    prop_oneof![scalar.prop_map(String::from), tricky_string()].prop_recursive(4, 40, 5, |inner| {
        let array = (prop::collection::vec(inner.clone(), 0..5), space());
        prop_oneof![
            array.prop_map(|(items, s)| format!("[{s}{}]", items.join(","))),
            object_of(inner, 5)
        ]
    })
}

fn shifted(json: &str) -> impl Iterator<Item = (usize, Vec<u8>)> {
    [0, 1, 7, 31, 62, 63, 64]
        .into_iter()
        .map(move |shift| (shift, format!("{:shift$}{json}", "").into_bytes()))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn strings_end_where_the_twin_says(text in tricky_string(), lead in 0..70usize) {
        let json = format!("\"{:lead$}{}, \"\\\\\"", "", &text[1..]).into_bytes();
        for scanner in scanners() {
            prop_assert_eq!(scanner.string_end(&json, 0), (twin_string_end(&json, 0), text.contains('\\')));
        }
    }

    #[test]
    fn values_end_where_the_twin_says(value in value()) {
        for (start, json) in shifted(&format!("{value},{{}}]}}")) {
            for scanner in scanners() {
                prop_assert_eq!(scanner.value_end(&json, start), twin_value_end(&json, start));
            }
        }
    }

    #[test]
    fn members_are_found_where_the_twin_says(object in object_of(value(), 7)) {
        let keys = NAMES.map(Key::new);
        for (open, json) in shifted(&object) {
            let members = twin_members(&json, open);
            let first = NAMES.map(|name| members.iter().find(|member| member.0 == name).map_or(0, |member| member.1));
            for scanner in scanners() {
                // The second walk jumps by the landmarks that the first one left.
                let mut landmarks = Landmarks::default();
                for _ in 0..2 {
                    prop_assert_eq!(scanner.find_members(&json, open, &keys, &mut landmarks).starts, first);
                }
            }
            for (key, start) in keys.iter().zip(first) {
                let is_plainly_first = json[open + 1..].starts_with(format!("\"{}\":", key.name()).as_bytes())
                    && !string::needs_escapes(key.name().as_bytes());
                prop_assert_eq!(Scanner::first_member(&json, open, key), is_plainly_first.then_some(start));
            }
        }
    }

    #[test]
    fn elements_are_visited_where_the_twin_says(
        elements in prop::collection::vec((space(), prop_oneof![value(), object_of(value(), 7)]), 0..5),
    ) {
        let names = ["a", "status"];
        let texts: Vec<_> = elements.iter().map(|(s, element)| format!("{s}{element}{s}")).collect();
        for (open, json) in shifted(&format!("[{}]", texts.join(","))).take(3) {
            let (mut expected, mut after) = (Vec::new(), open + 1);
            while let Some(start) = next_item(&json, after) {
                let members = if json[start] == b'{' { twin_members(&json, start) } else { Vec::new() };
                if JsonType::at(&json, start).is_container() {
                    expected.push((start, names.map(|name| members.iter().find(|m| m.0 == name).map_or(0, |m| m.1))));
                }
                after = twin_value_end(&json, start);
            }
            for scanner in scanners() {
                let mut visited = Vec::new();
                let flow = scanner.visit_elements(&json, open + 1, &names.map(Key::new), |element| {
                    visited.push((element.start, element.members));
                    ControlFlow::<()>::Continue(())
                });
                prop_assert_eq!((&visited, flow), (&expected, ControlFlow::Continue(json.len() - 1)));
            }
        }
    }

    #[test]
    fn short_numbers_are_read_as_the_standard_library_reads_them(text in "[0-9]{0,18}(\\.[0-9]{0,18})?|[-+.eE0-9]{1,6}") {
        let debug = |number: Option<Number>| format!("{number:?}");
        prop_assert_eq!(debug(Number::parse(text.as_bytes())), debug(Number::parse_in_full(text.as_bytes())));
    }

    #[test]
    fn the_validator_finds_the_end_and_ignores_what_follows(
        object in object_of(value(), 7),
        rest in prop::collection::vec(prop::sample::select(&b"{}[]:,\"\\ 0tx\n\x01\xff\xc3"[..]), 0..70),
    ) {
        for (open, mut json) in shifted(&object).take(3) {
            let (end, members) = (json.len(), twin_members(&json, open));
            json.extend(&rest);
            for scanner in scanners() {
                let mut landmarks = Landmarks::default();
                prop_assert_eq!(plainly_valid_end(scanner, &json, open, 1000, &mut landmarks), Some(end));
                for &(_, start) in &members {
                    prop_assert!(landmarks.end_of(start).is_none_or(|end| end == twin_value_end(&json, start)));
                }
                prop_assert_eq!(plainly_valid_end(scanner, &json[..end - 1], open, 1000, &mut landmarks), None);
            }
        }
    }

    #[test]
    fn members_are_found_from_the_end(object in object_of(value(), 7), pad in 0..70usize) {
        // Blocks are laid out from the end, so it is padding there that shifts them.
        let object = format!("{}{:pad$}}}", &object[..object.len() - 1], "");
        for (open, json) in shifted(&object).take(2) {
            let members = twin_members(&json, open);
            for scanner in scanners() {
                let mut landmarks = Landmarks::default();
                for name in NAMES {
                    let starts: Vec<_> = members.iter().filter(|m| m.0 == name).map(|m| m.1).collect();
                    let (found, _) = scanner.find_unique_member(&json, open..json.len(), &Key::new(name), &mut landmarks);
                    prop_assert!(found.map_or(starts.is_empty(), |found| starts.contains(&found)), "{name:?}");
                }
                for (_, start) in &members {
                    prop_assert!(landmarks.end_of(*start).is_none_or(|end| end == twin_value_end(&json, *start)));
                }
            }
        }
    }

    #[test]
    fn the_validators_agree_with_serde_json(
        value in value(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&b"{}[]:,\"\\ 0-e.tx\n\x01\xff"[..]), 0..3u8), 0..3),
    ) {
        let mut json = format!("[{value}]").into_bytes();
        for (index, byte, action) in edits {
            let at = index.index(json.len());
            match action {
                0 => json[at] = byte,
                1 => json.insert(at, byte),
                _ => drop(json.remove(at)),
            }
        }
        let valid = str::from_utf8(&json).is_ok_and(|text| serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok());
        prop_assert_eq!(check_slowly(&json, 1000).is_ok(), valid);
        let is_container = JsonType::at(&json, skip_space(&json, 0)).is_container();
        for scanner in scanners() {
            prop_assert_eq!(is_plainly_valid(scanner, &json, 1000, &mut Landmarks::default()), valid && is_container);
        }
    }
}

#[test]
fn the_validators_agree_on_every_short_run_of_tokens() {
    let tokens = ["{", "}", "[", "]", ":", ",", "\"k\"", "1", " "];
    let scanner = Scanner::new();
    for mut code in 0..tokens.len().pow(5) {
        let mut body = String::new();
        for _ in 0..5 {
            body += tokens[code % tokens.len()];
            code /= tokens.len();
        }
        // In the middle of the run are the edge of a block, of a vector of them and of a batch. The
        // last is deep enough for braces to be only counted.
        let deep = r#"{"a":{"b":{"c":{"d":{"e":{"f":"#;
        for json in [
            format!("[{body}]"),
            format!("{{{:60}{body}}}", ""),
            format!("[{:253}{body}]", ""),
            format!("{{{:1021}{body}}}", ""),
            format!("{deep}{:40}{body}{:64}}}}}}}}}}}}}", "", ""),
        ] {
            let quick = is_plainly_valid(scanner, json.as_bytes(), 1000, &mut Landmarks::default());
            assert_eq!(quick, check_slowly(json.as_bytes(), 1000).is_ok(), "{json}");
        }
    }
}

#[test]
fn the_validators_agree_on_long_keys_and_scalars_at_every_offset() {
    let long = "k".repeat(1100);
    let members = [
        format!(r#""{long}":1"#),
        format!(r#""{long}",1"#),
        format!(r#""k"{:300}:1"#, ""),
        format!(r#""k":"v"{:300}"w""#, ""),
        format!(r#""k":[{:300}]"#, ""),
        format!(r#""k":[{:300}}}"#, ""),
        format!(r#""k":{}"#, "1".repeat(300)),
        format!(r#""k":{}x"#, "1".repeat(300)),
        format!(r#""k":"{long}\x{long}""#),
        format!("\"k\":\"{long}\t{long}\""),
        format!(r#""é":"{long}😀""#),
    ];
    for member in members {
        for shift in (0..70).chain(250..260).chain(1018..1028) {
            let json = format!("{{{:shift$}{member}}}", "").into_bytes();
            let is_valid = check_slowly(&json, 1000).is_ok();
            for scanner in scanners() {
                let quick = is_plainly_valid(scanner, &json, 1000, &mut Landmarks::default());
                assert_eq!(quick, is_valid, "{shift}: {member}");
            }
        }
    }
}

#[test]
fn the_vector_validator_never_passes_the_depth_limit() {
    for (open, close) in [("[", "]"), (r#"{"a":"#, "}")] {
        for depth in 1..80 {
            let json = format!("{}1{}", open.repeat(depth), close.repeat(depth));
            for most in [depth - 1, depth] {
                let limits = crate::Limits {
                    document_depth: most,
                    ..Default::default()
                };
                let parsed = Document::parse_with(json.as_bytes(), &limits);
                assert_eq!(parsed.is_ok(), most == depth, "{json}");
            }
        }
    }
}

#[test]
fn errors_name_the_cause_and_the_place() {
    let cases: [(&[u8], &str, (usize, usize)); 8] = [
        (b"", "the document is empty", (1, 1)),
        (
            b"{\"a\": [1,\n 2",
            "the JSON is cut off: expected `,` or `]`",
            (2, 3),
        ),
        (
            b"{\"a\": \"\\u00",
            "the JSON is cut off: expected the string's closing `\"`",
            (1, 12),
        ),
        (
            b"{\"a\": 1,}",
            "invalid JSON: expected a key in double quotes, found `}`",
            (1, 9),
        ),
        (
            b"[True]",
            "invalid JSON: expected a value, found `T`",
            (1, 2),
        ),
        (b"[\"\\x\"]", "invalid escape in a string", (1, 3)),
        (b"[\"\xff\"]", "the text is not valid UTF-8", (1, 3)),
        (
            b"{} {}",
            "invalid JSON: expected the end of the document, found `{`",
            (1, 4),
        ),
    ];
    for (json, message, position) in cases {
        let error = Document::parse(json).unwrap_err();
        assert_eq!(
            (error.message(), error.position()),
            (message, Some(position))
        );
    }
}

#[test]
fn integers_and_floats_compare_exactly() {
    let number = |text: &str| Number::parse(text.as_bytes()).unwrap();
    assert!(number("9007199254740993") > number("9007199254740992.0"));
    assert!(number("18446744073709551615") > number("18446744073709551614"));
    assert_eq!(number("1e2"), number("100"));
    assert!(Number::parse(b"inf").is_none());
}

#[test]
fn surrogates_decode_in_pairs() {
    assert_eq!(
        string::unescape(br"\ud83d\ude00\ud83d\u0041"),
        "😀\u{fffd}A".as_bytes()
    );
}
