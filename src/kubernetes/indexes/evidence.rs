//! Keeps the text of the objects in which the causes of a Job's indexes are looked for.

use jiff::Timestamp;

use super::pod::{Pod, PodPhase};
use crate::error::{Error, Result};
use crate::kubernetes::causes::Evidence;
use crate::kubernetes::causes::evidence::record::Record;
use crate::kubernetes::objects::Object;
use crate::options::Limits;

#[derive(Debug)]
pub(super) struct JobEvidence {
    job: Option<Record>,
    /// Those that have not succeeded. Each is asked about by itself, so they are not in `related`.
    pods: Evidence,
    /// Events, and in the end the newest Pod.
    related: Evidence,
    /// It shows that the Job has got over an earlier failure to create Pods.
    newest_pod: Option<Record>,
    overflow: Option<Error>,
}

impl JobEvidence {
    pub(super) fn new(limits: &Limits) -> Self {
        Self {
            job: None,
            pods: Evidence::with_limits(limits),
            related: Evidence::with_limits(limits),
            newest_pod: None,
            overflow: None,
        }
    }

    pub(super) fn set_job(&mut self, job: &Object<'_>) {
        let job = job.clone().with_default_type("batch/v1", "Job");
        self.job = Some(Record::read(&job));
    }

    /// `object` is what `pod` was read from.
    pub(super) fn add_pod(&mut self, pod: &mut Pod, object: &Object<'_>) {
        let object = object.clone().with_default_type("v1", "Pod");
        if pod.metadata.creation_timestamp > self.newest_creation() {
            self.newest_pod = Some(Record::read(&object));
        }
        if pod.status.phase != PodPhase::Succeeded {
            let position = self.pods.add(&object);
            pod.position_in_evidence = self.unless_overflown(position).flatten();
        }
    }

    pub(super) fn add_event(&mut self, event: &Object<'_>) {
        let added = self.related.add(event);
        self.unless_overflown(added);
    }

    /// To be called once all the objects have come.
    pub(super) fn finish(&mut self) {
        if let Some(pod) = self.newest_pod.take() {
            let added = self.related.add(&pod.object());
            self.unless_overflown(added);
        }
    }

    pub(super) fn job(&self) -> Option<Object<'_>> {
        self.job.as_ref().map(Record::object)
    }

    pub(super) fn pod(&self, pod: &Pod) -> Option<Object<'_>> {
        self.pods.get(pod.position_in_evidence?)
    }

    pub(super) fn related(&self) -> &Evidence {
        &self.related
    }

    /// Why some objects were not kept.
    pub(super) fn overflow(&self) -> Option<&Error> {
        self.overflow.as_ref()
    }

    fn newest_creation(&self) -> Option<Timestamp> {
        self.newest_pod.as_ref()?.created
    }

    fn unless_overflown<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.overflow.get_or_insert(error);
                None
            }
        }
    }
}
