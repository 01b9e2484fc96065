//! `--list`: indexes one a line, for a script.

use jobcond::indexes::{IndexState, Report};

use crate::output::{Console, Failure};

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
}

pub(super) fn print(
    report: &Report,
    outcomes: &[Outcome],
    console: &mut Console,
) -> Result<(), Failure> {
    let mut ranges: Vec<_> = report
        .states()
        .filter(|&(state, _)| outcomes.contains(&Outcome::of(state)))
        .flat_map(|(_, indexes)| indexes.ranges())
        .collect();
    ranges.sort_unstable_by_key(|range| *range.start());
    console.lines(ranges.into_iter().flatten())?;

    // A rerun of the failed indexes alone would leave these undone.
    let stopped = report.indexes_in(IndexState::Stopped).len();
    let has_failed = report.bound_to_fail.is_some();
    if outcomes == [Outcome::Failed] && has_failed && stopped > 0 {
        console.warn(&format!(
            "the Job's end stopped {stopped} more; `--list failed,stopped` includes them"
        ));
    }
    Ok(())
}
