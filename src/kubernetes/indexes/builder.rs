//! Gathers a Job, its Pods and their Events from objects that come one at a time.

use std::collections::HashSet;

use super::evidence::JobEvidence;
use super::job::IndexedJob;
use super::pod::Pod;
use super::read::bad_input;
use super::report::Report;
use crate::error::Result;
use crate::kubernetes::causes::CauseRules;
use crate::kubernetes::objects::Object;
use crate::kubernetes::objects::fields::{member, text_member};
use crate::options::Limits;

/// Keeps only what a [`Report`] needs: of a Pod that has succeeded, just a few fields.
#[derive(Debug)]
pub struct IndexReportBuilder {
    job: Option<IndexedJob>,
    pods: Option<Vec<Pod>>,
    evidence: JobEvidence,
    /// Of the Job, and of the Pods that are kept as evidence.
    names: HashSet<String>,
}

impl IndexReportBuilder {
    /// Past [`Limits::document_bytes`] of Pods or of Events, the report notes that causes may be missed.
    pub fn new(limits: &Limits) -> Self {
        Self {
            job: None,
            pods: None,
            evidence: JobEvidence::new(limits),
            names: HashSet::new(),
        }
    }

    /// Takes the Job, a Pod or an Event. Of objects that state no kind, those after the Job are its Pods.
    ///
    /// # Errors
    /// As [`Report::new`], and at a second Job.
    pub fn add(&mut self, object: &Object<'_>) -> Result<()> {
        match object.kind() {
            Some("Event") => {
                self.evidence.add_event(object);
                Ok(())
            }
            Some("Pod") => self.add_pod(object),
            None if self.has_job() => self.add_pod(object),
            _ => self.add_job(object),
        }
    }

    /// Whether it is a core Event that is about none of the objects that are kept so far.
    pub fn is_unrelated_event(&self, object: &Object<'_>) -> bool {
        let about = member(object.document().as_bytes(), "involvedObject");
        object.kind() == Some("Event")
            && text_member(about, "name").is_some_and(|name| !self.names.contains(&*name))
    }

    pub(super) fn add_job(&mut self, object: &Object<'_>) -> Result<()> {
        let job = IndexedJob::read(object.document())?;
        // A recorded watch shows one Job many times, and the last is the newest.
        if let Some(known) = &self.job
            && known.metadata != job.metadata
        {
            return Err(bad_input("this is a second Job").with_help("pass one at a time"));
        }
        self.evidence.set_job(object);
        self.names.extend(job.metadata.name.clone());
        self.job = Some(job);
        Ok(())
    }

    pub(super) fn add_pod(&mut self, object: &Object<'_>) -> Result<()> {
        let mut pod = Pod::read(object.document())?;
        if self.job.as_ref().is_none_or(|job| job.owns(&pod)) {
            self.evidence.add_pod(&mut pod, object);
        }
        if pod.position_in_evidence.is_some() {
            self.names.insert(pod.metadata.name.clone());
        }
        self.pods.get_or_insert_default().push(pod);
        Ok(())
    }

    /// Says that the Pods are listed, so that if none comes the Job is known to have none.
    pub fn expect_pods(&mut self) {
        self.pods.get_or_insert_default();
    }

    /// Whether the Job has come.
    pub fn has_job(&self) -> bool {
        self.job.is_some()
    }

    /// How many Pods have come.
    pub fn pod_count(&self) -> usize {
        self.pods.as_ref().map_or(0, Vec::len)
    }

    /// `None` if no Job has come.
    pub fn build(mut self, rules: &CauseRules) -> Option<Report> {
        self.evidence.finish();
        let (job, pods) = (self.job?, self.pods.as_deref());
        Some(Report::from_parts(&job, pods, &self.evidence, rules))
    }
}
