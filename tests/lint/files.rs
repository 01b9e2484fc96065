//! Places within YAML, comments, and fixes.

use jobcond::Part;
use jobcond::lint::Linter;
use proptest::prelude::*;

/// A Trial of a Pod, whose failure condition is written as `scalar`.
fn trial(scalar: &str) -> String {
    format!(
        "apiVersion: kubeflow.org/v1beta1\nkind: Trial\nspec:\n  successCondition: status.[@this].#(phase==\"Succeeded\")#\n  \
         failureCondition: {scalar}\n  runSpec: {{apiVersion: v1, kind: Pod}}\n"
    )
}

fn pod_rule(scalar: &str) -> String {
    format!("version: 1\nrules:\n- group: ''\n  kind: Pod\n  failure: {scalar}\n")
}

/// Each finding's rule and underlined text. The conditions here don't try to be right at every stage.
fn flagged(text: &str) -> Vec<(&'static str, &str)> {
    Linter::new()
        .allow("uncovered-outcome")
        .and_then(|linter| linter.allow("wrong-outcome"))
        .unwrap()
        .file(text)
        .unwrap()
        .iter()
        .map(|finding| (finding.rule(), &text[finding.span()]))
        .collect()
}

#[track_caller]
fn assert_fixed(text: &str, expected: &str) {
    assert_eq!(Linter::new().fix(text).unwrap(), expected);
    assert_eq!(flagged(expected), []);
}

#[test]
fn findings_and_fixes_find_their_place_in_every_scalar_style() {
    let styles = [
        (
            r#"spec.a == "é" || status.phase == "FAILED""#,
            r#""FAILED""#,
        ),
        (
            "spec.a == \"é\" ||\n    status.phase ==\n\n    \"FAILED\" # why",
            r#""FAILED""#,
        ),
        (
            r#"'spec.a == ''é'' || status.phase == "FAILED"'"#,
            r#""FAILED""#,
        ),
        (
            r#""spec.a == \"\u00e9\x41\U0001F600\\\\\" ||\t\nstatus.phase == \"FAILED\"""#,
            r#"\"FAILED\""#,
        ),
        (
            "\"spec.a ||\\\n    \\ status.phase == \\\"FAILED\\\"\"",
            r#"\"FAILED\""#,
        ),
        (
            "|\n    spec.a ||\n    status.phase == \"FAILED\"",
            r#""FAILED""#,
        ),
        (
            ">- # why \"so\"\n    spec.a ||\n\n    status.phase == \"FAILED\"",
            r#""FAILED""#,
        ),
        (
            "|2+\n      spec.a || status.phase == \"FAILED\"\n",
            r#""FAILED""#,
        ),
        (r#"&name !!str status.phase == "FAILED""#, r#""FAILED""#),
        ("\n    status.phase == \"FAILED\"", r#""FAILED""#),
    ];
    for (scalar, underlined) in styles {
        let plain = pod_rule(scalar);
        for text in [
            plain.replace('\n', "\r\n"),
            format!("\u{feff}# é\n---\n---\n{plain}...\n"),
            plain.trim_end().to_owned(),
        ] {
            assert_eq!(flagged(&text), [("unknown-state", underlined)], "{text}");
            assert_fixed(&text, &text.replace("FAILED", "Failed"));
        }
    }
}

#[test]
fn a_position_counts_characters_from_the_start_of_the_line() {
    let findings = Linter::new()
        .file(&pod_rule(r#"'spec.é == "é" || status.phase == "X"'"#))
        .unwrap();
    assert_eq!(
        (findings[0].position(), findings[0].field()),
        ((5, 46), Some("failure"))
    );
}

#[test]
fn what_yaml_swallows_is_found_and_quoted() {
    let cases = [
        ("spec.pods | #(lost == true)", "#(lost == true)"),
        ("spec.pods. #(lost == true)", "#(lost == true)"),
        ("spec.pods | # > 3", "# > 3"),
        (
            "#(a == 1) && false || [@this].#(b)",
            "#(a == 1) && false || [@this].#(b)",
        ),
        ("!exists(spec.ok)", "!exists(spec.ok)"),
        ("! spec.ok", "!"),
        ("!spec.ok && spec.done", "!spec.ok"),
        ("!spec.ok || spec.done", "!spec.ok || spec.done"),
        (r#"!condition("Ready")"#, r#"!condition("Ready")"#),
        ("[spec.a, spec.b]", "[spec.a, spec.b]"),
        (
            "[spec.a.#(b)#,spec.c.#(d)#].@flatten",
            "[spec.a.#(b)#,spec.c.#(d)#].@flatten",
        ),
        (
            r#"status.message == "error: lost""#,
            r#"status.message == "error: lost""#,
        ),
        (r#"status.message == "lost pod #3""#, r#"#3""#),
    ];
    for (scalar, underlined) in cases {
        let text = pod_rule(scalar);
        assert_eq!(flagged(&text), [("unquoted-yaml", underlined)], "{scalar}");
        assert!(
            Linter::new().fix(&text).unwrap().contains("failure: '"),
            "{scalar}"
        );
    }
    assert_fixed(&pod_rule("!spec.ok # why"), &pod_rule("'!spec.ok' # why"));
    assert_eq!(flagged(&pod_rule("spec.lost # (see the manual)")), []);
    assert_eq!(flagged(&pod_rule("'spec.lost' #(see the manual)")), []);
}

#[test]
fn safe_fixes_give_what_was_meant() {
    let failed = r#"status.[@this].#(phase=="Failed")#"#;
    for wrong in [
        r#"status.phase == "FAILED""#,
        "status.[@this].#(phase=='Failed')#",
        r#"status.#(phase=="Failed")#"#,
        r#"status.[@thsi].#(phase=="failed")#"#,
    ] {
        assert_fixed(&trial(wrong), &trial(failed));
    }
    let evicted = r#"status.conditions.#(type=="DisruptionTarget")#|#(status=="True")#"#;
    assert_fixed(&trial(&evicted.replace('|', ".")), &trial(evicted));
    assert_fixed(
        &trial(&evicted.replace(")#|", ")|").replace("True", "true")),
        &trial(evicted),
    );
    assert_fixed(
        &trial(&evicted.replace('|', " | ")),
        &trial(&format!("'{evicted}'")),
    );
    assert_fixed(
        &trial("'[spec.a.#(b)#,spec.c.#(d)#]'"),
        &trial("'[spec.a.#(b)#,spec.c.#(d)#].@flatten'"),
    );
    let block = trial(&format!("|\n    [{failed}].@flatten"));
    assert_eq!(flagged(&block), [("not-gjson", "n")]);
    assert_eq!(flagged(&block.replace("|\n", "|-\n")), []);
    assert_fixed(
        &pod_rule(r#""metadata.labels.a.b/c == 'x'""#),
        &pod_rule(r#""metadata.labels.a\\.b/c == 'x'""#),
    );
    let either = format!(r#"'[{failed},status.[@this].#(reason=="Lost")#].@flatten'"#);
    assert_fixed(
        &trial(r#"status.phase == "Failed" || status.reason == "Lost""#),
        &trial(&either),
    );

    for guess in [
        r#"status.phase == "Faild""#,
        "len(spec.a.#.b.#(c == 1)#.#) > 0",
    ]
    .map(pod_rule)
    {
        assert_eq!(
            (flagged(&guess).len(), Linter::new().fix(&guess).unwrap()),
            (1, guess.clone())
        );
    }
}

/// A rule for Pods that also has these lines.
fn pod_rule_with(lines: &str) -> String {
    pod_rule(r#"status.phase == "Failed""#) + lines
}

#[test]
fn added_conditions_are_checked_and_fixed_in_their_own_dialects() {
    let text = pod_rule_with(concat!(
        "  orFailure:\n",
        "  - status.phase == \"UNKNOWN\"\n",
        "  - dialect: gjson\n",
        "    text: status.#(reason==\"Evicted\")#\n",
        "  orSuccess: ['status.phase == \"SUCCEEDED\"']\n",
    ));
    let findings = Linter::new().file(&text).unwrap();
    let found: Vec<_> = findings
        .iter()
        .map(|finding| (finding.rule(), finding.field(), finding.part()))
        .collect();
    assert_eq!(
        found,
        [
            ("unknown-state", Some("orFailure"), Some(Part::Failure)),
            ("query-on-object", Some("orFailure"), Some(Part::Failure)),
            ("unknown-state", Some("orSuccess"), Some(Part::Success)),
        ]
    );
    let fixed = text
        .replace("UNKNOWN", "Unknown")
        .replace("SUCCEEDED", "Succeeded")
        .replace("status.#", "status.[@this].#");
    assert_fixed(&text, &fixed);

    let allowed =
        "  orFailure:\n  # jobcond: allow(empty-list)\n  - spec.a in []\n  - spec.b in []\n";
    assert_eq!(
        flagged(&pod_rule_with(allowed)),
        [("empty-list", "spec.b in []")]
    );
}

#[test]
fn what_yaml_swallows_of_an_added_condition_is_found_and_quoted() {
    for expression in [
        "spec.pods | #(lost == true)",
        "!spec.ok",
        "!spec.ok || spec.lost",
        r#"status.message == "error: lost""#,
    ] {
        let text = pod_rule_with(&format!("  orFailure:\n  - {expression}\n"));
        assert_eq!(flagged(&text)[0].0, "unquoted-yaml", "{expression}");
        assert_fixed(&text, &text.replace(expression, &format!("'{expression}'")));
    }
}

#[test]
fn comments_turn_rules_off() {
    let wrong = r#"status.phase == "FAILED""#;
    for silenced in [
        pod_rule(&format!("{wrong} # jobcond: allow(unknown-state)")),
        pod_rule(&format!(
            "> # jobcond: allow(pod-counter, unknown-state)\n    {wrong}"
        )),
        pod_rule(wrong).replace(
            "  failure",
            "  # jobcond: allow(unknown-state)\n  # Our fork shouts.\n  failure",
        ),
        format!("# jobcond: allow-file(unknown-state)\n{}", pod_rule(wrong)),
    ] {
        assert_fixed(&silenced, &silenced);
    }
    for still_flagged in [
        pod_rule(&format!("{wrong} # jobcond: allow(pod-counter)")),
        pod_rule(wrong).replace("kind: Pod", "kind: Pod # jobcond: allow(unknown-state)"),
        pod_rule(&format!(
            "|\n    {wrong}\n  success: spec.ok # jobcond: allow(unknown-state)"
        )),
    ] {
        assert_eq!(flagged(&still_flagged).len(), 1, "{still_flagged}");
    }
}

#[test]
fn lists_anchors_json_and_other_objects() {
    let item = r#"{"apiVersion": "kubeflow.org/v1beta1", "kind": "Trial", "spec": {"failureCondition": "status.phase"}}"#;
    let scalar = ("scalar-result", "status.phase");
    assert_eq!(
        flagged(&format!(r#"{{"kind": "List", "items": [{item}, {item}]}}"#)),
        [scalar; 2]
    );
    assert_eq!(flagged(&format!("[\n\t{item}\n]")), [scalar]);
    assert_eq!(flagged(&format!("{item}\n{item}\n")), [scalar; 2]);
    assert_eq!(
        flagged(&format!(
            "items:\n- &first {item}\n- *first\n- <<: *first\n"
        )),
        [scalar]
    );
    assert_eq!(flagged(&item.replace("kubeflow.org", "argoproj.io")), []);
    assert_eq!(
        flagged("rules:\n- apiGroups: [batch]\n  verbs: [get]\n"),
        []
    );
    assert_eq!(
        flagged(&pod_rule("spec.ok").replace("version: 1\n", ""))[0].0,
        "invalid-rule-file"
    );
    assert_eq!(
        flagged(&format!("{0}---\n{0}", pod_rule("spec.ok")))[0].0,
        "invalid-rule-file"
    );
    assert_eq!(
        Linter::new()
            .file("a: [1\nb: 2")
            .unwrap_err()
            .position()
            .map(|(line, _)| line),
        Some(2)
    );
}

#[test]
fn findings_are_capped_but_fixes_are_not() {
    let condition = [r#"status.phase == "FAILED""#; 40].join(" || ");
    let rules = format!("{}---\n", pod_rule(&condition)).repeat(30)
        + "# jobcond: allow-file(invalid-rule-file)\n";
    let findings = Linter::new().file(&rules).unwrap();
    let is_cut = |finding: &jobcond::lint::Finding| finding.help().contains("more findings");
    assert_eq!(
        (findings.len(), findings.iter().position(is_cut)),
        (1000, Some(999))
    );
    assert_fixed(&rules, &rules.replace("FAILED", "Failed"));
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn a_fix_parses_settles_and_touches_only_the_condition(expression in crate::lint::limits::scraps(), style in 0..4, is_trial: bool) {
        let scalar = match style {
            0 => expression,
            1 => format!("'{}'", expression.replace('\'', "''").replace('\n', "\n    ")),
            2 => serde_json::to_string(&expression).unwrap(),
            _ => format!(">-\n    {}", expression.replace('\n', "\n    ")),
        };
        let write = if is_trial { trial } else { pod_rule };
        let Ok(fixed) = Linter::new().fix(&write(&scalar)) else { return Ok(()) };
        prop_assert_eq!(&Linter::new().fix(&fixed).unwrap(), &fixed);
        let frame = write("\0");
        let (before, after) = frame.split_once('\0').unwrap();
        prop_assert!(fixed.starts_with(before) && fixed.ends_with(after), "{}", fixed);
    }
}
