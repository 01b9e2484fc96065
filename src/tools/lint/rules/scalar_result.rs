//! A condition whose result does not count.

use super::{Check, Facts, Problem, Rule, Severity, Use};
use crate::syntax::functions::Types;
use crate::tools::lint::walk::User;

pub(super) static RULE: Rule = Rule {
    name: "scalar-result",
    severity: Severity::Error,
    summary: "A condition whose result does not count",
    details: "Katib counts only an object, or an array whose first element is an object. A string, a\n\
        number and even `true` never hold there. The default dialect also takes booleans, and\n\
        stops with an error at a string or a number.",
    flagged: r#"--target katib --success 'status.conditions.#(type=="Complete").status'"#,
    fixed: r#"--target katib --success 'status.conditions.#(type=="Complete")#|#(status=="True")#'"#,
    checks: &[Check::Use(check)],
};

fn check(used: &Use<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let (User::Condition, value) = (used.by, &used.value) else {
        return None;
    };
    let element = value.element.as_deref();
    if !facts.cx.is_gjson {
        let found = match element {
            Some(element) if element.types == Types::BOOLEAN => Types::ARRAY,
            _ if value.types.fits(Types::CONDITION) => return None,
            _ => value.types,
        };
        let error = crate::compiler::not_a_condition(found);
        return Some(Problem::new(used.span, error.message(), error.help()?));
    }
    let message = if value.is_scalar() {
        format!(
            "this gives {}, but only an object or a non-empty array holds in Katib",
            value.types
        )
    } else {
        let element = element.filter(|element| element.is_scalar() && facts.cx.setting.is_katib)?;
        format!(
            "each element of this is {}, but Katib fails on an array that doesn't start with an object",
            element.types
        )
    };
    let help = if value.is_at("status.conditions.#.status")
        || element.is_some_and(|element| element.is_at("status.conditions.#.status"))
    {
        r#"end on a filter, which keeps the object: `#(type=="...")#|#(status=="True")#`"#
    } else {
        r#"end on a filter, which keeps the object: `status.[@this].#(phase=="Failed")#`"#
    };
    Some(Problem::new(used.span, message, help))
}
