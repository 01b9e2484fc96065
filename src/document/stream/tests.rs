//! Holds the quick reading of block YAML to the parser.

use std::cell::Cell;

use proptest::prelude::*;

use super::yaml_framing::{convert_any, convert_block};
use crate::options::Limits;
use crate::testing::seeded;

/// Says whether the quick reading took the text.
fn agrees(text: &str, limits: &Limits) -> bool {
    let Some(quick) = convert_block(text, limits) else {
        return false;
    };
    let parsed: Vec<_> = convert_any(text, limits).collect();
    assert_eq!(parsed, [Ok(quick)], "\n{text}");
    true
}

const AS_TOOLS_PRINT: &str = r#"---
apiVersion: v1
items:
- metadata:
    annotations:
      applied: |
        {"kind": "Job"}

          # indented: still text
      stripped: |-
        one
    fieldsV1:
      .: {}
      k:{"name":"trainer"}: []
    "quoted key": 'it''s'
  spec:
    args:
      - --lr=0.1
      - - 017
        - yes
    empty:
    note: réglage
  status:
    escaped: "a\tb \"c\" \u00e9\xe9\
      \ d"
    message: a message that is too long
      for one line, with a#sign and a:colon
    quoted: 'error: it is too long
      for one line'
kind: List
"#;

#[test]
fn what_tools_print_is_read_quickly() {
    assert!(agrees(AS_TOOLS_PRINT, &Limits::default()));
}

#[test]
fn the_depth_limit_is_the_parsers() {
    for text in ["a:\n- b: {}\n", "a:\n- b:\n  - 1\n"] {
        let taken = [3, 4].map(|document_depth| {
            let limits = Limits {
                document_depth,
                ..Limits::default()
            };
            agrees(text, &limits)
        });
        assert_eq!(taken, [false, true], "{text}");
    }
}

#[test]
fn damaged_yaml_is_left_to_the_parser_or_read_as_it_would() {
    let pieces = [
        " ",
        "  ",
        "\n",
        "\n\n",
        "\n  ",
        "\n      ",
        "- ",
        "-",
        ":",
        ": ",
        "#",
        " #",
        "'",
        "\"",
        "\\",
        "|",
        "|-",
        ">",
        "{",
        "[",
        ",",
        "&a ",
        "*a",
        "!t ",
        "? ",
        "<<",
        "%",
        "---",
        "1",
        "~",
        ".inf",
        "\t",
        "\r",
        "\u{a0}",
        "\u{85}",
        "…",
        "“",
        "kind",
        "kind: a\n",
        "",
    ];
    let edit = (
        any::<prop::sample::Index>(),
        0..4usize,
        prop::sample::select(pieces.to_vec()),
    );
    let taken = Cell::new(0);
    proptest!(seeded(4000), |(edits in prop::collection::vec(edit, 1..3))| {
        let mut text = AS_TOOLS_PRINT.to_owned();
        for (index, len, piece) in edits {
            let start = text.floor_char_boundary(index.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + len), piece);
        }
        taken.set(taken.get() + u32::from(agrees(&text, &Limits::default())));
    });
    assert!(taken.get() > 500, "only {} were taken", taken.get());
}

#[test]
fn lines_in_any_order_are_left_to_the_parser_or_read_as_it_would() {
    let starts = [
        "", "", "- ", "- - ", "a:", "b:", "c: ", "d: ", "- e: ", "'f': ", "-g: ", ".: ",
    ];
    let ends = [
        "", "", "x", "x y", "1", "-", "- x", "-x", "|", "|-", "{}", "'x", "x'", "''", "\"x", "x\"",
        "\"x\\", "\\ x\"", "x:", ":x", "x#", "#x", "=", "<<", "[x", "?x", "%x", " ", "---", "é",
    ];
    let line = (
        prop::sample::select(vec![0, 0, 0, 1, 2, 2, 4]),
        prop::sample::select(starts.to_vec()),
        prop::sample::select(ends.to_vec()),
    );
    let taken = Cell::new(0);
    proptest!(seeded(10_000), |(lines in prop::collection::vec(line, 1..5))| {
        let lines = lines.iter().map(|(spaces, start, end)| format!("{:spaces$}{start}{end}\n", ""));
        let text: String = lines.collect();
        taken.set(taken.get() + u32::from(agrees(&text, &Limits::default())));
    });
    assert!(taken.get() > 500, "only {} were taken", taken.get());
}
