//! The lines about the Job as a whole.

use jobcond::State;
use jobcond::indexes::{IndexState, Report};
use jobcond::text::abridged;

use crate::output::{Console, Failure, Line};
use crate::report::style_of;

pub(super) fn print_outlook(report: &Report, console: &mut Console) -> Result<(), Failure> {
    let name = match (report.namespace.as_deref(), report.name.as_deref()) {
        (Some(namespace), Some(name)) => format!("{namespace}/{name}"),
        (namespace, name) => namespace.or(name).unwrap_or_default().to_owned(),
    };
    let title = format!("Job {}", abridged(&name, 320));
    let (state, outlook) = match (&report.bound_to_fail, report.has_ended) {
        (Some(reason), true) => (State::Failed, format!("failed ({})", abridged(reason, 100))),
        (Some(reason), false) => (State::Failed, format!("bound to fail ({reason})")),
        (None, true) => (State::Succeeded, "succeeded".to_owned()),
        (None, false) => (State::Running, "can still succeed".to_owned()),
    };
    let line = Line::from(title.trim_end()).plain(": ");
    console.line(line.styled(style_of(state), outlook))
}

pub(super) fn print_failed_indexes(report: &Report, console: &mut Console) -> Result<(), Failure> {
    let failed = report.indexes_in(IndexState::Failed);
    let Some(limit) = report.backoff_limit_per_index else {
        return console.line("No backoffLimitPerIndex: failures count against the whole Job");
    };
    let most = report
        .max_failed_indexes
        .map(|most| format!(", maxFailedIndexes {most}"))
        .unwrap_or_default();
    let (count, completions) = (failed.len(), report.completions);
    console.line(format_args!(
        "{count} of {completions} indexes failed{most}, backoffLimitPerIndex {limit}"
    ))?;
    if !failed.is_empty() {
        console.line(format_args!(
            "Failed: {}",
            abridged(&failed.to_string(), 200)
        ))?;
    }
    Ok(())
}

pub(super) fn print_notes(report: &Report, console: &mut Console) -> Result<(), Failure> {
    if !report.notes.is_empty() {
        console.line("")?;
    }
    for (position, note) in report.notes.iter().enumerate() {
        // Without Pods, the first note says what they would show.
        let hint = if position == 0 && !report.has_pods() {
            "; pass them with `--pods`"
        } else {
            ""
        };
        console.line(format_args!("Note: {note}{hint}"))?;
    }
    Ok(())
}
