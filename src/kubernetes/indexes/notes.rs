//! Says what a report can't know, and where the Job and its Pods disagree.

use super::{IndexSet, IndexState, Job, Pod, Report};
use crate::text::abridged;

pub(super) fn without_pods(job: &Job) -> Vec<String> {
    let note = match job.ending {
        Some(_) => "without the Pods, failure counts and exit codes are unknown",
        None => {
            "without the Pods, failure counts, exit codes and which indexes are running are unknown"
        }
    };
    vec![note.to_owned()]
}

pub(super) fn with_pods(job: &Job, report: &Report, own: &[&Pod], others: usize) -> Vec<String> {
    let mut notes = Vec::new();
    if others > 0 && own.is_empty() {
        notes.push(
            "none of the Pods is this Job's; an earlier Job of the same name has another uid"
                .to_owned(),
        );
    } else if others > 0 {
        notes.push(format!("Pods left out as another Job's: {others}"));
    } else if own.is_empty() && job.status.active > 0 {
        notes.push("the Job has active Pods, but the list of Pods is empty".to_owned());
    }
    let unindexed = own.iter().filter(|pod| pod.index().is_none()).count();
    if unindexed > 0 {
        notes.push(format!(
            "Pods left out for lack of a completion index: {unindexed}"
        ));
    }

    let is_listed = |index| job.completed.contains(index) || job.failed.contains(index);
    let finished = report
        .details
        .iter()
        .filter(|index| matches!(index.state, IndexState::Succeeded | IndexState::Failed));
    let ahead = finished
        .filter(|index| !is_listed(index.index))
        .map(|index| index.index..=index.index);
    let ahead = IndexSet::from_ranges(ahead);
    if !ahead.is_empty() {
        notes.push(format!(
            "the Pods show an end that the Job's status doesn't, for {}",
            named(&ahead)
        ));
    }

    let explained = report
        .details
        .iter()
        .filter(|index| index.last_failure.is_some());
    let explained = explained.map(|index| index.index..=index.index);
    let not_failed = job.failed.complement(job.completions);
    let unexplained =
        IndexSet::from_ranges(explained.chain(not_failed.ranges())).complement(job.completions);
    if !unexplained.is_empty() {
        notes.push(format!(
            "no failed Pod is left to explain {}",
            named(&unexplained)
        ));
    }

    if job.spec.backoff_limit_per_index.is_none()
        && job.recorded_failures() > report.counted_failures()
    {
        notes.push(format!(
            "the Job has counted {} failed Pods, and those that are gone or that it stopped are not shown",
            job.recorded_failures()
        ));
    }
    if job.spec.suspend && !job.has_ended() {
        notes.push("the Job is suspended, so no Pod starts until it is resumed".to_owned());
    }
    notes
}

fn named(set: &IndexSet) -> String {
    format!(
        "{} {}",
        if set.len() == 1 { "index" } else { "indexes" },
        abridged(&set.to_string(), 60)
    )
}
