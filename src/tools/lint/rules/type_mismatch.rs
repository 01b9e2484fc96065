//! A field used as a type that it does not have.

use super::{Check, Facts, Problem, Rule, Severity, Test, Use, Visit, Written, shown};
use crate::syntax::functions::Types;
use crate::tools::lint::walk::{User, Value};

pub(super) static RULE: Rule = Rule {
    name: "type-mismatch",
    severity: Severity::Error,
    summary: "A field used as a type that it does not have",
    details: "A list or an object never equals a single value, a boolean is `true` or `false`, and a\n\
        string has no fields. In a query, a word compared with a number counts as 0. Types come\n\
        from `--schema`, from the kind, and from the steps of the path.",
    flagged: r#"--kind batch/Job -e 'spec.suspend == "yes"'"#,
    fixed: "--kind batch/Job -e 'spec.suspend == true'",
    checks: &[
        Check::Literal(compared),
        Check::Use(used),
        Check::Step(field),
    ],
};

fn compared(test: &Test<'_>, literal: &Written<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let (subject, types) = (&test.subject, test.subject.types);
    let may_be = |one| types.fits(one);
    let fits = if test.comparison.is_pattern() {
        may_be(Types::STRING)
    } else {
        (may_be(Types::STRING) && (literal.types == Types::STRING || holds_any_text(subject)))
            || (may_be(Types::NUMBER) && literal.number().is_some())
            || (may_be(Types::BOOLEAN) && matches!(literal.text, "true" | "false"))
    };
    if fits || !literal.is_value() || types == Types::INDEXES || is_guess(subject, facts) {
        return None;
    }
    let help = match types {
        Types::ARRAY => {
            "test its elements with a query or `any`, or count them with `|#`; `#(...)` without the second `#` gives one element"
        }
        Types::OBJECT => "compare one of its fields",
        Types::BOOLEAN => "compare it with `true` or `false`",
        Types::STRING => {
            "compare it with a string in quotes, or convert it with `time`, `age` or `number`"
        }
        _ if facts.cx.setting.wants_gjson() => "compare it with a number",
        _ => "compare it with a number; in a query, another field is `@.name` or `$.path`",
    };
    let message = format!(
        "{} is {types}, so it can't be compared with `{}`",
        subject.name(),
        shown(facts.text(literal.span))
    );
    Some(Problem::new(literal.span, message, help))
}

/// Whether a string may well spell a number or a boolean.
fn holds_any_text(value: &Value<'_>) -> bool {
    let key = value.path().and_then(<[_]>::last);
    value.is_in_map()
        || key.is_none_or(|key| {
            matches!(*key, "#" | "value" | "resourceVersion") || key.ends_with("Indexes")
        })
}

/// Outside Kubernetes, `status` and `spec` are ordinary words.
fn is_guess(value: &Value<'_>, facts: &Facts<'_>) -> bool {
    let setting = facts.cx.setting;
    setting.kind.is_none()
        && setting.schema.is_empty()
        && facts.cx.role.is_none()
        && value.path().is_some_and(|path| path.len() == 1)
}

fn used(used: &Use<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let (User::Operation(name, takes), value) = (used.by, &used.value) else {
        return None;
    };
    (!value.types.fits(takes) && !is_guess(value, facts)).then(|| {
        let error = crate::compiler::wrong_type(name, takes, value.types);
        let message = format!(
            "{} is {}, but `{name}` needs {takes} here",
            value.name(),
            value.types
        );
        Problem::new(
            used.span,
            message,
            error.help().unwrap_or("use a field of that type"),
        )
    })
}

fn field(visit: &Visit<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let on = &visit.on;
    // In a map, `unescaped-dot` has more to say.
    let key = visit
        .key()
        .filter(|_| on.is_scalar() && !on.is_in_map() && !is_guess(on, facts))?;
    let message = format!(
        "{} is {}, which has no field `{}`",
        on.name(),
        on.types,
        shown(key)
    );
    Some(Problem::new(
        visit.step.span,
        message,
        "compare the value itself; `@fromstr` opens JSON that is kept in a string",
    ))
}
