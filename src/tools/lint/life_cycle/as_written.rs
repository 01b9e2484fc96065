//! Runs a condition on the stages of its own rule.
//!
//! Their writer chose them for this rule, so their counters and messages are meant as they stand. Only
//! the clock is open, and what a stage leaves out beside its `status`.

use super::footing::{Certainty, Footing};
use super::reading::fields_read;
use super::reads_clock;
use crate::syntax::ast::{Expr, ExprKind};
use crate::tools::lint::walk::Facts;

/// That of a test at each stage.
pub(super) fn footings<'a>(test: &Facts<'a>) -> Vec<Option<Footing<'a>>> {
    let certainty = if status_fields_shown(test).contains(&false) {
        Certainty::Example
    } else {
        Certainty::Sure
    };
    let footing = |(stage, _)| (!is_open_at(test, stage)).then(|| Footing::as_given(certainty));
    test.cx.setting.samples().stages().map(footing).collect()
}

/// Beside a field that the stages show, an alternative may ask for one that they all leave out.
pub(super) fn least_to_miss(alternative: &Facts<'_>) -> Certainty {
    if status_fields_shown(alternative).contains(&true) {
        Certainty::Sure
    } else {
        Certainty::Example
    }
}

/// Whether the expression's result rests on something that the stage leaves open.
pub(crate) fn is_open_at(facts: &Facts<'_>, stage: usize) -> bool {
    let samples = facts.cx.setting.samples();
    if samples.lacks_status(stage) && compares_status(facts.expr) {
        return false;
    }
    let is_open = |path: &Vec<&str>| match path[..] {
        ["status", ..] => false,
        ["kind"] => !samples.state_their_kind(),
        // Each stage is given examples of these.
        ["apiVersion"] | ["metadata", "name" | "namespace"] => true,
        _ => samples.at(stage, path).is_empty(),
    };
    reads_clock(facts.expr) || fields_read(facts).keys().any(is_open)
}

/// Whether it compares a field of `status`, and so has its answer where there is none.
fn compares_status(test: &Expr) -> bool {
    let ExprKind::Compare(_, sides) = &test.ungrouped().kind else {
        return false;
    };
    let mut paths = sides.iter().filter_map(|side| side.ungrouped().as_keys());
    paths.any(|keys| keys.first() == Some(&"status"))
}

/// For each member of `status` that is read, whether some stage has it.
fn status_fields_shown(facts: &Facts<'_>) -> Vec<bool> {
    let samples = facts.cx.setting.samples();
    let reads = fields_read(facts).into_keys();
    let members = reads.filter(|path| matches!(path[..], ["status", _]));
    members
        .map(|path| !samples.anywhere(&path).is_empty())
        .collect()
}
