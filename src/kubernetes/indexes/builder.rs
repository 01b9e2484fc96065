//! Gathers a Job and its Pods from objects that come one at a time.

use super::job::IndexedJob;
use super::pod::Pod;
use super::read::bad_input;
use super::report::Report;
use crate::error::Result;
use crate::kubernetes::objects::Object;

/// Keeps only the fields that a [`Report`] needs, so the objects' text can go as it is read.
#[derive(Debug, Default)]
pub struct IndexReportBuilder {
    job: Option<IndexedJob>,
    pods: Option<Vec<Pod>>,
}

impl IndexReportBuilder {
    /// Takes the Job or a Pod. Of objects that state no kind, those after the Job are its Pods.
    ///
    /// # Errors
    /// As [`Report::new`], and at a second Job.
    pub fn add(&mut self, object: &Object<'_>) -> Result<()> {
        let is_pod = match object.kind() {
            Some(kind) => kind == "Pod",
            None => self.has_job(),
        };
        if is_pod {
            let pod = Pod::read(object.document())?;
            self.pods.get_or_insert_default().push(pod);
            return Ok(());
        }
        let job = IndexedJob::read(object.document())?;
        // A recorded watch shows one Job many times, and the last is the newest.
        if let Some(known) = &self.job
            && known.metadata != job.metadata
        {
            return Err(bad_input("this is a second Job").with_help("pass one at a time"));
        }
        self.job = Some(job);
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
    pub fn build(self) -> Option<Report> {
        Some(Report::from_parts(&self.job?, self.pods.as_deref()))
    }
}
