//! `--list`: indexes one a line, for a script.

use std::ops::RangeInclusive;

use jobcond::causes::CauseRules;
use jobcond::indexes::{Effect, IndexState, Report};
use jobcond::{Error, ErrorKind};

use super::args::IndexesArgs;
use crate::output::{Console, Failure};
use crate::rules::check_cause;

/// For `--cause`: the failures that the report gives as `cause unknown`.
pub(super) const UNKNOWN: &str = "unknown";

/// The Job alone tells these apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Outcome {
    /// Out of retries, or failed by a `FailIndex` rule
    Failed,
    /// Not finished when the Job ended
    Stopped,
    /// Still to finish
    Unfinished,
    /// Done
    Succeeded,
}

impl Outcome {
    fn of(state: IndexState) -> Self {
        match state {
            IndexState::Failed => Self::Failed,
            IndexState::Stopped => Self::Stopped,
            IndexState::Succeeded => Self::Succeeded,
            _ => Self::Unfinished,
        }
    }

    fn of_effect(effect: Effect) -> Self {
        match effect {
            Effect::Failed => Self::Failed,
            Effect::Stopped => Self::Stopped,
            _ => Self::Unfinished,
        }
    }
}

/// Refuses a `--cause` that no Job could have an index for.
pub(super) fn check(args: &IndexesArgs, rules: &CauseRules) -> Result<(), Error> {
    for name in &args.cause {
        if !name.eq_ignore_ascii_case(UNKNOWN) {
            check_cause(rules, name)?;
        }
    }
    if !args.cause.is_empty() && args.list.contains(&Outcome::Succeeded) {
        let error = Error::new(ErrorKind::Rules, "an index that succeeded has no cause");
        return Err(error.with_help("with `--cause`, list `failed`, `stopped` or `unfinished`"));
    }
    Ok(())
}

pub(super) fn print(
    report: &Report,
    args: &IndexesArgs,
    console: &mut Console,
) -> Result<(), Failure> {
    let listed = |outcomes: &[Outcome]| match &args.cause[..] {
        [] => in_states(report, outcomes),
        names => with_causes(report, outcomes, |it| is_among(names, it)),
    };
    console.lines(listed(&args.list).into_iter().flatten())?;

    // A rerun of the failed indexes alone would leave these undone.
    let stopped = count(&listed(&[Outcome::Stopped]));
    let has_failed = report.bound_to_fail.is_some();
    if args.list == [Outcome::Failed] && has_failed && stopped > 0 {
        console.warn(&format!(
            "the Job's end stopped {stopped} more; `--list failed,stopped` includes them"
        ));
    }
    if !args.cause.is_empty() {
        tell_of_unexplained(report, args, console)?;
    }
    Ok(())
}

/// An index that is left out for lack of evidence must not pass for one with another cause.
fn tell_of_unexplained(
    report: &Report,
    args: &IndexesArgs,
    console: &mut Console,
) -> Result<(), Error> {
    let explained = with_causes(report, &args.list, |cause| cause.is_some());
    if count(&explained) == count(&in_states(report, &args.list)) {
        return Ok(());
    }
    if !report.has_pods() {
        let error = Error::new(
            ErrorKind::Document,
            "without the Pods, the causes are unknown",
        );
        return Err(error.with_help("pass them with `--pods`"));
    }
    if report.may_lack_causes()
        && let Some(note) = report.notes.last()
    {
        let message = format!("the list may be incomplete, as {note}");
        return Err(Error::new(ErrorKind::Document, message));
    }
    let unknown = count(&with_causes(report, &args.list, |cause| cause.is_none()));
    if unknown > 0 && !is_among(&args.cause, None) {
        console.warn(&format!(
            "the cause of {unknown} more is unknown; `--cause {UNKNOWN}` lists them"
        ));
    }
    Ok(())
}

fn is_among(names: &[String], cause: Option<&str>) -> bool {
    let cause = cause.unwrap_or(UNKNOWN);
    names.iter().any(|name| name.eq_ignore_ascii_case(cause))
}

/// Ascending.
fn in_states(report: &Report, outcomes: &[Outcome]) -> Vec<RangeInclusive<u32>> {
    let mut ranges: Vec<_> = report
        .states()
        .filter(|&(state, _)| outcomes.contains(&Outcome::of(state)))
        .flat_map(|(_, indexes)| indexes.ranges())
        .collect();
    ranges.sort_unstable_by_key(|range| *range.start());
    ranges
}

/// Ascending.
fn with_causes(
    report: &Report,
    outcomes: &[Outcome],
    is_wanted: impl Fn(Option<&str>) -> bool,
) -> Vec<RangeInclusive<u32>> {
    let indexes = report.indexes_with(|it| {
        outcomes.contains(&Outcome::of_effect(it.effect)) && is_wanted(it.cause.as_deref())
    });
    indexes.ranges().collect()
}

fn count(ranges: &[RangeInclusive<u32>]) -> u64 {
    let len = |range: &RangeInclusive<u32>| u64::from(range.end() - range.start()) + 1;
    ranges.iter().map(len).sum()
}
