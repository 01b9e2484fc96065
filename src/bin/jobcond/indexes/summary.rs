//! The lines about the Job as a whole.

use crate::cli::report::style_of;
use crate::cli::{Console, Failure};
use crate::kubernetes::indexes::{IndexState, Job, Report};
use crate::kubernetes::verdict::State;
use crate::text::{abridged, printable};

pub(super) fn print(job: &Job, report: &Report, console: &mut Console) -> Result<(), Failure> {
    let name: Vec<_> = [&job.metadata.namespace, &job.metadata.name]
        .into_iter()
        .flatten()
        .cloned()
        .collect();
    let title = format!("Job {}", printable(&abridged(&name.join("/"), 320)));
    let (state, outlook) = match (&report.bound_to_fail, job.has_ended()) {
        (Some(reason), true) => (
            State::Failed,
            format!("failed ({})", printable(&abridged(reason, 100))),
        ),
        (Some(reason), false) => (State::Failed, format!("bound to fail ({reason})")),
        (None, true) => (State::Succeeded, "succeeded".to_owned()),
        (None, false) => (State::Running, "can still succeed".to_owned()),
    };
    let style = console.style(style_of(state));
    console.line(format_args!(
        "{}: {style}{outlook}{style:#}",
        title.trim_end()
    ))?;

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

pub(super) fn print_notes(
    report: &Report,
    has_pods: bool,
    console: &mut Console,
) -> Result<(), Failure> {
    if !report.notes.is_empty() {
        console.line("")?;
    }
    let hint = if has_pods {
        ""
    } else {
        "; pass them with `--pods`"
    };
    report
        .notes
        .iter()
        .try_for_each(|note| console.line(format_args!("Note: {note}{hint}")))
}
