//! What a resource template of an Argo workflow says beside its conditions.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct StepFacts {
    /// Whether its action is `get`, so that the object is not new and one look may be all it wants.
    pub(crate) only_reads: bool,
    /// Whether the template or the workflow limits how long it may wait.
    pub(crate) has_deadline: bool,
    /// If its manifest is of a Job.
    pub(crate) job: Option<JobCounts>,
}

/// What a Job's counters of Pods come to. Each is `None` where the manifest leaves it open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct JobCounts {
    /// `status.succeeded` once it is complete.
    pub(crate) completions: Option<i64>,
    /// It has failed once `status.failed` is above this.
    pub(crate) backoff_limit: Option<i64>,
    /// Whether the manifest gives that limit itself.
    pub(crate) states_backoff_limit: bool,
    /// Whether a container is restarted in its Pod, which `status.failed` doesn't count.
    pub(crate) restarts_in_place: bool,
}

impl JobCounts {
    /// The highest `status.failed` at which it is still sure to retry.
    pub(crate) fn most_failed_pods(self) -> Option<i64> {
        if self.restarts_in_place {
            // Its Pods count as failed when it gives up and deletes them.
            return Some(0);
        }
        self.backoff_limit
    }
}
