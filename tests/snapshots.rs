//! Pins the AST, the bytecode, diagnostics, explanations and canonical spellings.
#![cfg(feature = "cli")]

use crate::common::jobcond;

/// Each expression, then all that the command prints for it. A leading `gjson:` picks that dialect.
fn transcript(command: &[&str], expressions: &[&str], stdin: &str) -> String {
    let entry = |expression: &&str| {
        let (dialect, text) = expression
            .strip_prefix("gjson:")
            .map_or(("jobcond", *expression), |text| ("gjson", text));
        let run = jobcond(
            &[command, &["--dialect", dialect, "--", text]].concat(),
            stdin,
        );
        format!("> {expression}\n{}{}\n", run.stdout, run.stderr)
    };
    expressions.iter().map(entry).collect()
}

const PROGRAMS: [&str; 7] = [
    r#"gjson:status.conditions.#(type=="Succeeded")#|#(status=="True")#"#,
    r#"gjson:status.replicaStatuses.master.[@this].#(failed=="3")"#,
    r#"gjson:..#.{a\.b,"k":!1,c*.0.@dig:d}|@flatten:{"deep":true}"#,
    r#"condition("Failed") || (status.failed ?? 0) > spec.backoffLimit"#,
    r#"xs.#(0.1 == x && !(n + 1 in [2, 3]))#.name|#"#,
    r#"count(status.replicaStatuses, failed >= max($.limits)) > 0"#,
    r#"1 + 2 * 3 - 4"#,
];

#[test]
fn ast() {
    insta::assert_snapshot!(transcript(&["explain", "--ast"], &PROGRAMS, ""));
}

#[test]
fn bytecode() {
    insta::assert_snapshot!(transcript(&["explain", "--bytecode"], &PROGRAMS, ""));
}

#[test]
fn diagnostics() {
    let expressions = [
        r#"gjson:status.conditions.#(type=="Complete""#,
        r#"gjson:status.conditions.#(type=="Complete)#"#,
        r#"gjson:[a,b}"#,
        r#"gjson:a.#(b==1)# && c"#,
        "a ==",
        "a.",
        "a && || b",
        "len(a,)",
        "a)",
        "a === 1",
        "1 < $.b < 3",
        "a+b",
        "a b",
        "a and b",
        "status.conditions[0].type",
        "{.status.phase}",
        "tier in (a, b)",
        "status.phase == Failed",
        "status.phase == “Failed”",
        "#(phase=='X')",
        "#(succeeded==spec.completions)",
        "a && !false",
        r#"matches(a, "\d+")"#,
        r#"matches(a, "(")"#,
        "exsits(a)",
        "max(a, b)",
        r#"duration("10 minutes")"#,
        r#""a" + 1"#,
        "len(xs) && a",
        "n % 2",
        "n == 0\n  && s + 1 > 2",
        "s || a",
        "1 / n",
        "9223372036854775807 + 1",
        "age(s)",
    ];
    insta::assert_snapshot!(transcript(
        &["eval"],
        &expressions,
        r#"{"s": "a\u001b[31m", "n": 0}"#
    ));
}

#[test]
fn explanations() {
    let document = r#"{"status": {"phase": "Run\u001bning", "replicaStatuses": {"Master": {"failed": 3}, "PS": {}, "Worker": {}},
        "conditions": [{"type": "Created", "status": "True"}, {"type": "Failed", "status": "False"}]}}"#;
    let expressions = [
        r#"status.replicaStatuses.master.[@this].#(failed=="3")"#,
        r#"status.conditions.#(type=="Failed")#|#(status=="True")#"#,
        r#"status.conditions.#(type=="Failed").reson"#,
        r#"gjson:status.#(phase=="Failed")"#,
        r#"gjson:status.phase"#,
        r#"status.conditions.type == "Failed" || condition("Failed") || status.phase.x"#,
        r#"any(status.replicaStatuses, failed > 3)"#,
        r#"status.phase + 1 > 2"#,
        r#"!condition("Complete") && status.replicaStatuses.Master.failed > len(status.conditions) * 2"#,
        r#"if(spec.suspend, condition("Suspended"), !condition("Created"))"#,
    ];
    insta::assert_snapshot!(transcript(&["explain"], &expressions, document));
}

#[test]
fn spellings() {
    let expressions = [
        r#"status.conditions.#[ type = Failed ]# | #(status == "True")#"#,
        r#"gjson:a b.#[n=3].{k:x,y}|#(c==null)"#,
        "status.phase='Failed'||a&&(b)||((c.d ?? 0)>1)",
        r#"metadata.labels.app\.kubernetes\.io/name=="x""#,
        "xs.#(a==1&&b>@.c)#.{id,\n  n:len(tags)}",
        "! (a) && ! true && (1 + 2) * 3 == (4 * 5) + 6",
    ];
    insta::assert_snapshot!(transcript(&["fmt"], &expressions, ""));
}
