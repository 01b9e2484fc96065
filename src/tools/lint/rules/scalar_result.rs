//! A condition whose result does not count.

use crate::compiler::not_a_condition;
use crate::kubernetes::kinds::state_field::CONDITION_STATUS;
use crate::syntax::dialect::Holds;
use crate::syntax::types::Types;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::target::Target;
use crate::tools::lint::walk::{Facts, Inferred, Usage, UsedAs};

pub(super) static RULE: LintRule = LintRule {
    name: "scalar-result",
    severity: Severity::Error,
    hooks: &[Hook::Usage(check)],
};

fn check(usage: &Usage<'_>, facts: &Facts<'_>) -> Option<Problem> {
    if usage.used_as != UsedAs::Condition {
        return None;
    }
    match facts.cx.read_as.holds() {
        Holds::WhenTrueOrFound => stops_with_error(usage),
        Holds::WhenContainer => never_counts(usage, facts),
    }
}

fn stops_with_error(usage: &Usage<'_>) -> Option<Problem> {
    let value = &usage.value;
    let is_list_of_booleans = value
        .element
        .as_ref()
        .is_some_and(|element| element.types == Types::BOOLEAN);
    let found = if is_list_of_booleans {
        Types::ARRAY
    } else if value.types.fits(usage.takes) {
        return None;
    } else {
        value.types
    };
    let error = not_a_condition(found);
    Some(Problem::new(usage.span, error.message(), error.help()?))
}

fn never_counts(usage: &Usage<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let value = &usage.value;
    let element = value.element.as_deref();
    let decodes_first_element = match facts.cx.setting.target {
        Target::Katib => true,
        Target::Jobcond | Target::Argo => false,
    };
    let message = if value.is_scalar() {
        format!(
            "this gives {}, but only an object or a non-empty array holds in Katib",
            value.types
        )
    } else if let Some(element) = element
        && element.is_scalar()
        && decodes_first_element
    {
        format!(
            "each element of this is {}, but Katib fails on an array that doesn't start with an object",
            element.types
        )
    } else {
        return None;
    };
    let is_status = |value: &Inferred<'_>| value.is_at(CONDITION_STATUS);
    let help = if is_status(value) || element.is_some_and(is_status) {
        r#"end on a filter, which keeps the object: `#(type=="...")#|#(status=="True")#`"#
    } else {
        r#"end on a filter, which keeps the object: `status.[@this].#(phase=="Failed")#`"#
    };
    Some(Problem::new(usage.span, message, help))
}
