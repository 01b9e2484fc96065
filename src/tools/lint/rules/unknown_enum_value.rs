//! A value that the schema does not allow in that field.

use super::{
    Check, Facts, Problem, Rule, Severity, Test, Written, closest, fix_case, names, shown,
};

pub(super) static RULE: Rule = Rule {
    name: "unknown-enum-value",
    severity: Severity::Error,
    summary: "A value that the schema does not allow in that field",
    details: "The API server refuses an object with a value outside the field's `enum`, so a test for\n\
        one can't pass.",
    flagged: r#"--schema - -e 'status.state == "Dome"' <<'EOF'
properties:
  status:
    properties:
      state: {type: string, enum: [Pending, Done]}
EOF"#,
    fixed: r#"--schema - -e 'status.state == "Done"' <<'EOF'
properties:
  status:
    properties:
      state: {type: string, enum: [Pending, Done]}
EOF"#,
    checks: &[Check::Literal(check)],
};

fn check(test: &Test<'_>, literal: &Written<'_>, _: &Facts<'_>) -> Option<Problem> {
    let (text, schema) = (test.expects(literal)?, &test.subject.place.as_ref()?.schema);
    let is_written = |value: &serde_json::Value| match value.as_f64() {
        Some(number) => literal.number() == Some(number),
        None => value == text || value.as_bool().is_some_and(|flag| text.parse() == Ok(flag)),
    };
    if schema.allowed()?.any(is_written) {
        return None;
    }
    let allowed: Vec<_> = schema
        .allowed()?
        .map(|value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        })
        .collect();
    let (meant, all) = (
        closest(text, allowed.iter().map(String::as_str)),
        names(allowed.iter().map(String::as_str), "or"),
    );
    let help = meant.map_or_else(String::new, |meant| {
        format!("did you mean `{}`? ", shown(meant))
    }) + "the schema allows "
        + &all;
    let problem = Problem::new(
        literal.span,
        format!("{} is never `{}`", test.subject.name(), shown(text)),
        help,
    );
    Some(match meant {
        Some(meant) => fix_case(problem, literal, meant),
        None => problem,
    })
}
