//! The report as JSON.

use std::collections::BTreeMap;
use std::time::SystemTime;

use serde::{Serialize, Serializer};

use super::cause::IndexCause;
use super::index::{Index, IndexState, PodFailure};
use super::report::Report;
use crate::document::index_set::IndexSet;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct IndexReportJson<'a> {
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
    indexes: &'a [Index],
    notes: &'a [String],
    causes: &'a [IndexCause],
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = IndexReportJson {
            namespace: self.namespace(),
            name: self.name(),
            completions: self.completions,
            completed: &self.completed,
            failed: &self.failed,
            failures: self.has_pods().then(|| failures_by_index(&self.details)),
            backoff_limit_per_index: self.backoff_limit_per_index,
            max_failed_indexes: self.max_failed_indexes,
            bound_to_fail: self.bound_to_fail.as_deref(),
            states: self,
            indexes: &self.details,
            notes: &self.notes,
            causes: self.causes(),
        };
        json.serialize(serializer)
    }
}

fn failures_by_index(details: &[Index]) -> BTreeMap<u32, u32> {
    details
        .iter()
        .filter(|index| index.failures > 0)
        .map(|index| (index.index, index.failures))
        .collect()
}

fn states<S: Serializer>(report: &Report, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(report.states())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct IndexJson<'a> {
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

impl Serialize for Index {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = IndexJson {
            index: self.index,
            state: self.state,
            failures: self.failures,
            ignored_failures: self.ignored_failures,
            restarts: self.restarts,
            retries_left: self.retries_left,
            retry_at: self.retry_at.map(rfc3339),
            retry_in_seconds: self.retry_in_seconds,
            pod: &self.pod,
            last_failure: self.last_failure.as_ref(),
        };
        json.serialize(serializer)
    }
}

/// To the second, as Kubernetes writes times.
fn rfc3339(time: SystemTime) -> String {
    format!("{:.0}", jiff::Timestamp::try_from(time).unwrap_or_default())
}
