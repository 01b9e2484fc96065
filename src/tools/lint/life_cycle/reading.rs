//! What a test does with the fields that it reads.

use std::collections::HashMap;

use super::reads_clock;
use crate::syntax::ast::{Comparison, Expr, Head, StepKind};
use crate::syntax::functions::Function;
use crate::syntax::modifiers::Modifier;
use crate::tools::lint::walk::{AppliedStep, Derivation, Facts, LiteralTest, Usage, UsedAs};

/// gjson has no test of a type, so its users hold a value's JSON against these.
const TYPE_PROBES: [&str; 4] = ["null", "true", "{*", "[?*]"];

/// How often each field is read. An element that is tested counts as read.
pub(super) fn fields_read<'a>(test: &Facts<'a>) -> HashMap<Vec<&'a str>, usize> {
    let mut reads = test.reads.clone();
    for path in test.tests.iter().filter_map(|test| test.subject.path()) {
        if !path.is_empty() {
            reads.entry(path.to_vec()).or_insert(1);
        }
    }
    reads
}

/// Whether the walk has seen all that its answer rests on.
pub(super) fn is_traceable(test: &Facts<'_>) -> bool {
    let mut paths = test.expr.descendants().filter_map(Expr::as_path);
    let is_to_str = |it: &&AppliedStep<'_>| it.step.kind.as_modifier() == Some(&Modifier::ToStr);
    let probes = test.tests.iter().filter(|it| probes_type(it));
    !reads_clock(test.expr)
        && paths.all(|path| !matches!(path.head, Head::Lines))
        && test.steps.iter().all(is_traceable_step)
        && test.steps.iter().filter(is_to_str).count() <= probes.count()
}

fn is_traceable_step(applied: &AppliedStep<'_>) -> bool {
    match &applied.step.kind {
        // The order of conditions is open, and the other lists in the samples have one item.
        StepKind::Key(key) if applied.is_index() => {
            let is_as_read = matches!(
                applied.on.derivation,
                Derivation::Read | Derivation::Reversed
            );
            !is_as_read || (key == "0" && !applied.on.is_at("status.conditions"))
        }
        StepKind::Key(_) => applied.on.path().is_some(),
        StepKind::Modifier { modifier, .. } => match modifier {
            Modifier::This
            | Modifier::Flatten { .. }
            | Modifier::Values
            | Modifier::Reverse
            | Modifier::Valid
            | Modifier::Ugly
            | Modifier::ToStr => true,
            Modifier::Keys => applied.on.path().is_some_and(|path| path.len() > 1),
            // It only shapes the result, if nothing reads that.
            Modifier::Join { .. } => applied.is_mapped && applied.after.is_empty(),
            _ => false,
        },
        StepKind::Hash
        | StepKind::Query { .. }
        | StepKind::Array(_)
        | StepKind::Object(_)
        | StepKind::Literal(_) => true,
        StepKind::Wildcard(_) | StepKind::Dig(_) => false,
    }
}

/// Whether it only holds fields against literals, so that a few values of each bring out all its answers.
pub(super) fn is_plain(test: &Facts<'_>) -> bool {
    test.tests.iter().all(is_plain_test) && test.usages.iter().all(is_plain_usage)
}

fn is_plain_test(test: &LiteralTest<'_>) -> bool {
    let mut literals = test.literals.iter();
    if test.presence().is_some() || probes_type(test) {
        true
    } else if test.comparison.is_pattern() {
        literals.all(|literal| matches!(literal.text, "*" | "?*"))
    } else if test.subject.path().is_none() {
        test.subject.derivation == Derivation::Counted && !asks_size(test)
    } else if test.comparison.is_order() {
        literals.all(|literal| literal.number().is_some())
    } else {
        !literals.any(|literal| literal.is_tilde())
    }
}

fn probes_type(test: &LiteralTest<'_>) -> bool {
    let mut literals = test.literals.iter();
    test.subject.derivation == Derivation::Serialized
        && literals.all(|literal| TYPE_PROBES.contains(&literal.text))
}

fn is_plain_usage(usage: &Usage<'_>) -> bool {
    match usage.used_as {
        UsedAs::Condition => true,
        UsedAs::Argument(function) => matches!(
            function,
            Function::All | Function::Any | Function::ConditionOf | Function::Count | Function::Len
        ),
        UsedAs::Term(_) | UsedAs::Side(_) => false,
    }
}

/// Whether it does more than tell none from some.
fn asks_size(test: &LiteralTest<'_>) -> bool {
    let stops_at_one = matches!(
        test.comparison,
        Comparison::GreaterOrEqual | Comparison::Less
    );
    let mut numbers = test.literals.iter().map(|literal| literal.number());
    numbers.any(|number| number != Some(0.0) && !(number == Some(1.0) && stops_at_one))
}

/// Whether it matters how many items a list has, and not just whether it has any.
pub(super) fn counts_items(test: &Facts<'_>) -> bool {
    let asks_count = |it: &LiteralTest<'_>| {
        it.subject.derivation == Derivation::Counted && it.presence().is_none() && asks_size(it)
    };
    let mut usages = test.usages.iter();
    test.tests.iter().any(asks_count)
        || usages.any(|usage| usage.value.derivation == Derivation::Counted)
}

pub(super) fn compares_fields(test: &Facts<'_>) -> bool {
    let mut uses = test.usages.iter().map(|usage| usage.used_as);
    uses.any(|it| matches!(it, UsedAs::Side(comparison) if !comparison.is_membership()))
}

pub(super) fn computes(test: &Facts<'_>) -> bool {
    let mut usages = test.usages.iter();
    usages.any(|usage| matches!(usage.used_as, UsedAs::Term(_)))
}
