//! A quantity, such as `512Mi`, that is not ordered by its amount.

use crate::document::json::string::quoted;
use crate::document::quantity::{BINARY_UNITS, DECIMAL_UNITS, Quantity};
use crate::kubernetes::amounts::is_no_amount;
use crate::options::Dialect;
use crate::syntax::types::Types;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::setting::LintContext;
use crate::tools::lint::walk::{Facts, LiteralTest, WrittenLiteral};
use crate::tools::lint::wording::shown;

pub(super) static RULE: LintRule = LintRule {
    name: "quantity-as-text",
    severity: Severity::Warning,
    hooks: &[Hook::Literal(check)],
};

const ARGO_HELP: &str =
    "Argo can't compare amounts; list the values with `in (a, b)`, or test another field";

/// In the names of fields where `5m` is five minutes.
const DURATIONS: [&str; 7] = [
    "after", "deadline", "delay", "duration", "interval", "period", "timeout",
];

fn check(
    test: &LiteralTest<'_>,
    literal: &WrittenLiteral<'_>,
    facts: &Facts<'_>,
) -> Option<Problem> {
    if !test.comparison.is_order() || !literal.is_value() {
        return None;
    }
    let is_amount = test.subject.is_quantity();
    if literal.is_in_selector {
        is_amount.then(|| in_selector(test, literal))
    } else if literal.is_in_gjson_test {
        (is_amount || has_unit(test, literal)).then(|| in_gjson_test(test, literal, facts))
    } else {
        (is_amount && !literal.is_quantity()).then(|| no_quantity(test, literal))
    }
}

/// Whether the literal alone shows that a quantity is meant.
fn has_unit(test: &LiteralTest<'_>, literal: &WrittenLiteral<'_>) -> bool {
    let path = test.subject.path().unwrap_or_default();
    let name = test.subject.key().unwrap_or_default().to_lowercase();
    let is_duration = literal.text.ends_with('m') && DURATIONS.iter().any(|it| name.contains(it));
    literal.is_quantity()
        && literal.number().is_none()
        && test.subject.types.fits(Types::STRING)
        && !is_no_amount(path)
        && !is_duration
}

fn in_selector(test: &LiteralTest<'_>, literal: &WrittenLiteral<'_>) -> Problem {
    let message = format!(
        "{} is a quantity, and Argo's `{}` reads only integers, so this is false for `512Mi` or `100m`",
        test.subject.name(),
        test.comparison.symbol()
    );
    Problem::new(literal.span, message, ARGO_HELP)
}

/// Adds the reason to the error for a selector such as `memory > 1Gi`.
pub(crate) fn with_advice(mut error: Problem, cx: &LintContext<'_>) -> Problem {
    let (before, value) = (
        cx.source.get(..error.span.start),
        cx.source.get(error.span.clone()),
    );
    if cx.read_as == Dialect::Argo
        && before.is_some_and(|it| it.trim_end().ends_with(['<', '>']))
        && value.is_some_and(|it| {
            it.parse::<f64>().is_err() && Quantity::parse(it.as_bytes()).is_some()
        })
    {
        error.help = format!("this is a quantity, and {ARGO_HELP}");
    }
    error
}

fn in_gjson_test(
    test: &LiteralTest<'_>,
    literal: &WrittenLiteral<'_>,
    facts: &Facts<'_>,
) -> Problem {
    let message = "gjson's test orders a quantity as text and not by amount, so `512Mi` is more than `1Gi`, and `100m` more than `1`";
    if facts.dialect() != Dialect::Jobcond {
        let help = "gjson can't compare amounts; test for the exact values with `==`, or test another field";
        return Problem::new(literal.span, message, help);
    }
    let subject = match test.subject_text {
        "" => "@".to_owned(),
        // As an argument, an index would be a number.
        path if path.starts_with(|c: char| c.is_ascii_digit()) => format!("@.{path}"),
        path => path.to_owned(),
    };
    let amount = match literal.types {
        Types::NUMBER => literal.text.to_owned(),
        _ if literal.is_quantity() => quoted(literal.text),
        _ => quoted(&near_quantity(literal.text).unwrap_or_else(|| "1Gi".to_owned())),
    };
    let mended = format!("quantity({subject}) {} {amount}", test.comparison.symbol());
    let problem = Problem::new(literal.span, message, format!("write `{}`", shown(&mended)));
    if literal.is_quantity() && !facts.cx.is_misread() {
        problem.with_fix(test.span, mended)
    } else {
        problem
    }
}

fn no_quantity(test: &LiteralTest<'_>, literal: &WrittenLiteral<'_>) -> Problem {
    let message = format!(
        "`{}` is no quantity, so {} is not compared with it by amount",
        shown(literal.text),
        test.subject.name()
    );
    match near_quantity(literal.text) {
        // Not even a change of case is safe: `1m` is a thousandth, and `1M` a million.
        Some(meant) => Problem::new(
            literal.span,
            message,
            format!("did you mean `{}`?", shown(&meant)),
        )
        .with_suggestion(literal.span, quoted(&meant)),
        None => Problem::new(
            literal.span,
            message,
            "write a number and a unit, as in `512Mi`, `2G` or `100m`",
        ),
    }
}

/// `1Gi` for `1gi`, `1 Gi` and `1GiB`.
fn near_quantity(text: &str) -> Option<String> {
    let (number, unit) = text.split_at(text.find(|c: char| c.is_alphabetic() || c == ' ')?);
    number.parse::<f64>().ok()?;
    let unit = unit.trim().trim_end_matches(['B', 'b']);
    let binary = BINARY_UNITS.iter().map(|(name, _)| name);
    // From the largest, as `mb` is no thousandth.
    let decimal = DECIMAL_UNITS.iter().rev().map(|(name, _)| name);
    let meant = binary
        .chain(decimal)
        .find(|it| it.eq_ignore_ascii_case(unit))?;
    Some(format!("{number}{meant}"))
}
