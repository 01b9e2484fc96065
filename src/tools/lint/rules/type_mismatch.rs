//! A field used as a type that it does not have.

use super::bare_word;
use crate::kubernetes::amounts::is_no_amount;
use crate::options::Dialect;
use crate::syntax::types::{Types, wrong_type};
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{
    AppliedStep, Derivation, Facts, Inferred, LiteralTest, Usage, WrittenLiteral,
};
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "type-mismatch",
    severity: Severity::Error,
    hooks: &[
        Hook::Literal(compared),
        Hook::Usage(used),
        Hook::Step(field),
    ],
};

fn compared(
    test: &LiteralTest<'_>,
    literal: &WrittenLiteral<'_>,
    facts: &Facts<'_>,
) -> Option<Problem> {
    let subject = &test.subject;
    if !literal.is_value() || is_comparable(test, literal) || is_guess(subject, facts) {
        return None;
    }
    let help = match subject.types {
        Types::INDEXES => return None,
        Types::ARRAY if literal.is_in_selector => {
            "Argo reaches an item only by its position, as in `list.0`"
        }
        Types::STRING if literal.is_in_selector => {
            "Argo orders only whole numbers; use `==` or `in`"
        }
        Types::ARRAY => {
            "test its elements with a query or `any`, or count them with `|#`; `#(...)` without the second `#` gives one element"
        }
        _ if subject.derivation == Derivation::Measured && literal.is_quantity() => {
            &format!("write `quantity({})`", shown(facts.text(literal.span)))
        }
        _ if subject.derivation == Derivation::Measured => {
            "compare it with a number, or with a quantity such as `\"512Mi\"` or `\"2G\"`"
        }
        Types::OBJECT => "compare one of its fields",
        Types::BOOLEAN => "compare it with `true` or `false`",
        Types::STRING => {
            "compare it with a string in quotes, or convert it with `time`, `age` or `number`"
        }
        _ if let Some(word) = bare_word::word_of(test, facts) => {
            &bare_word::help(&shown(word), facts)
        }
        _ => match facts.dialect() {
            Dialect::Jobcond => {
                "compare it with a number; in a query, another field is `@.name` or `$.path`"
            }
            Dialect::Gjson | Dialect::Argo => "compare it with a number",
        },
    };
    let message = format!(
        "{} is {}, so it can't be compared with `{}`",
        subject.name(),
        subject.types,
        shown(facts.text(literal.span))
    );
    Some(Problem::new(literal.span, message, help))
}

fn is_comparable(test: &LiteralTest<'_>, literal: &WrittenLiteral<'_>) -> bool {
    let may_be = |types| test.subject.types.fits(types);
    if test.comparison.is_pattern() {
        return may_be(Types::STRING);
    }
    // To Argo every scalar is text, and null is the empty one.
    let is_text_test = literal.is_in_selector && !test.comparison.is_order();
    if is_text_test && (may_be(Types::STRING) || literal.text.is_empty()) {
        return true;
    }
    if test.comparison.is_order() && orders_amounts(&test.subject, literal) {
        return true;
    }
    (may_be(Types::STRING) && (literal.types == Types::STRING || holds_any_text(&test.subject)))
        || (may_be(Types::NUMBER) && literal.number().is_some())
        || (may_be(Types::BOOLEAN) && matches!(literal.text, "true" | "false"))
}

/// Where a host can't order them, `quantity-as-text` says so.
fn orders_amounts(subject: &Inferred<'_>, literal: &WrittenLiteral<'_>) -> bool {
    let is_counter = subject.derivation == Derivation::Counted
        || is_no_amount(subject.path().unwrap_or_default());
    let is_amount_as_number =
        subject.types.fits(Types::NUMBER) && !is_counter && !literal.is_in_gjson_test;
    literal.is_quantity() && (subject.is_quantity() || is_amount_as_number)
}

/// Whether a string may well spell a number or a boolean.
fn holds_any_text(value: &Inferred<'_>) -> bool {
    match value.key() {
        None | Some("#" | "value" | "resourceVersion") => true,
        Some(key) => key.ends_with("Indexes") || value.is_in_map(),
    }
}

/// Outside Kubernetes, `status` and `spec` are ordinary words.
fn is_guess(value: &Inferred<'_>, facts: &Facts<'_>) -> bool {
    let is_top_level = matches!(value.path(), Some([_]));
    is_top_level && !facts.cx.is_kubernetes() && facts.cx.setting.schema.is_empty()
}

fn used(usage: &Usage<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let Usage { value, takes, .. } = usage;
    let operation = usage.used_as.operation()?;
    if value.types.fits(*takes) || is_guess(value, facts) {
        return None;
    }
    let message = format!(
        "{} is {}, but `{operation}` needs {takes} here",
        value.name(),
        value.types
    );
    let error = wrong_type(operation, *takes, value.types);
    let help = error.help().unwrap_or("use a field of that type");
    Some(Problem::new(usage.span, message, help))
}

fn field(applied: &AppliedStep<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let key = applied.key()?;
    let on = &applied.on;
    // In a map, `unescaped-dot` has more to say.
    if !on.is_scalar() || on.is_in_map() || is_guess(on, facts) {
        return None;
    }
    let message = format!(
        "{} is {}, which has no field `{}`",
        on.name(),
        on.types,
        shown(key)
    );
    let help = match facts.dialect() {
        Dialect::Jobcond | Dialect::Gjson => {
            "compare the value itself; `@fromstr` opens JSON that is kept in a string"
        }
        Dialect::Argo => "compare the value itself",
    };
    Some(Problem::new(applied.step.span, message, help))
}
