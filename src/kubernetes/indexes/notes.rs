//! Says what a report can't know, and where the Job and its Pods disagree.

use super::index::{Index, IndexState, counted_failures};
use super::job::IndexedJob;
use super::pods::JobPod;
use crate::document::index_set::IndexSet;
use crate::text::abridged;

pub(super) fn without_pods(job: &IndexedJob) -> Vec<String> {
    let note = match job.ending {
        Some(_) => "without the Pods, failure counts and exit codes are unknown",
        None => {
            "without the Pods, failure counts, exit codes and which indexes are running are unknown"
        }
    };
    vec![note.to_owned()]
}

/// `own` are the Job's Pods, and `others` is the number of Pods that aren't.
pub(super) fn with_pods(
    job: &IndexedJob,
    details: &[Index],
    own: &[JobPod<'_>],
    others: usize,
) -> Vec<String> {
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
    let unindexed = own.iter().filter(|it| it.pod.index().is_none()).count();
    if unindexed > 0 {
        notes.push(format!(
            "Pods left out for lack of a completion index: {unindexed}"
        ));
    }

    let ahead = finished_but_unlisted(job, details);
    if !ahead.is_empty() {
        notes.push(format!(
            "the Pods show an end that the Job's status doesn't, for {}",
            named(&ahead)
        ));
    }

    let unexplained = failed_without_a_pod(job, details);
    if !unexplained.is_empty() {
        notes.push(format!(
            "no failed Pod is left to explain {}",
            named(&unexplained)
        ));
    }

    if job.spec.backoff_limit_per_index.is_none()
        && job.recorded_failures() > counted_failures(details)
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

fn finished_but_unlisted(job: &IndexedJob, details: &[Index]) -> IndexSet {
    let unlisted = details.iter().filter(|index| {
        matches!(index.state, IndexState::Succeeded | IndexState::Failed) && !job.lists(index.index)
    });
    IndexSet::from_ranges(unlisted.map(|index| index.index..=index.index))
}

pub(super) fn failed_without_a_pod(job: &IndexedJob, details: &[Index]) -> IndexSet {
    let not_failed = job.failed.complement(job.completions);
    let explained = details
        .iter()
        .filter(|index| index.last_failure.is_some())
        .map(|index| index.index..=index.index);
    IndexSet::from_ranges(explained.chain(not_failed.ranges())).complement(job.completions)
}

fn named(set: &IndexSet) -> String {
    let noun = if set.len() == 1 { "index" } else { "indexes" };
    format!("{noun} {}", abridged(&set.to_string(), 60))
}
