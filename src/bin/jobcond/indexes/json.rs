//! The report as JSON.

use std::collections::BTreeMap;
use std::time::SystemTime;

use serde::{Serialize, Serializer};

use super::seconds_until;
use crate::cli::report::rfc3339;
use crate::kubernetes::indexes::{Index, IndexSet, IndexState, Job, PodFailure, Report};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Output<'a> {
    namespace: Option<&'a str>,
    name: Option<&'a str>,
    completions: u32,
    completed: &'a IndexSet,
    failed: &'a IndexSet,
    /// Null without Pods, where an empty map would claim that nothing failed.
    failures: Option<BTreeMap<u32, u32>>,
    backoff_limit_per_index: Option<u32>,
    max_failed_indexes: Option<u32>,
    bound_to_fail: Option<&'a str>,
    #[serde(serialize_with = "states")]
    states: &'a Report,
    indexes: Vec<Detail<'a>>,
    notes: &'a [String],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Detail<'a> {
    index: u32,
    state: IndexState,
    failures: u32,
    ignored_failures: u32,
    restarts: u32,
    retries_left: Option<u32>,
    retry_at: Option<String>,
    retry_in_seconds: Option<u64>,
    pod: &'a str,
    last_failure: Option<&'a PodFailure>,
}

impl<'a> Output<'a> {
    pub(super) fn new(job: &'a Job, report: &'a Report, has_pods: bool, now: SystemTime) -> Self {
        let with_failures = report.details.iter().filter(|index| index.failures > 0);
        Self {
            namespace: job.metadata.namespace.as_deref(),
            name: job.metadata.name.as_deref(),
            completions: report.completions,
            completed: &report.completed,
            failed: &report.failed,
            failures: has_pods.then(|| {
                with_failures
                    .map(|index| (index.index, index.failures))
                    .collect()
            }),
            backoff_limit_per_index: report.backoff_limit_per_index,
            max_failed_indexes: report.max_failed_indexes,
            bound_to_fail: report.bound_to_fail.as_deref(),
            states: report,
            indexes: report
                .details
                .iter()
                .map(|index| Detail::new(index, now))
                .collect(),
            notes: &report.notes,
        }
    }
}

impl<'a> Detail<'a> {
    fn new(index: &'a Index, now: SystemTime) -> Self {
        Self {
            index: index.index,
            state: index.state,
            failures: index.failures,
            ignored_failures: index.ignored_failures,
            restarts: index.restarts,
            retries_left: index.retries_left,
            retry_at: index.retry_at.map(rfc3339),
            retry_in_seconds: index.retry_at.map(|at| seconds_until(at, now)),
            pod: &index.pod,
            last_failure: index.last_failure.as_ref(),
        }
    }
}

fn states<S: Serializer>(report: &&Report, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(IndexState::ALL.map(|state| (state, report.indexes_in(state))))
}
