//! Takes a Job's Pods from the evidence.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::document::json::{self, Document, JsonType, Scanner};
use crate::error::Result;
use crate::kubernetes::causes::Evidence;
use crate::kubernetes::causes::evidence::record::Record;
use crate::kubernetes::causes::pod::Pod;
use crate::kubernetes::objects::Object;
use crate::kubernetes::objects::fields::member;
use crate::kubernetes::typed::{bad_input, expect_kind};
use crate::text::abridged;

/// What evidence without a single Pod means to a [`Report`](super::Report).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PodListing {
    /// The Pods were listed, so the Job has none.
    Complete,
    /// They may not have been listed, so nothing is known of them.
    IfAny,
}

pub(super) struct JobPod<'e> {
    pub(super) record: &'e Record,
    pub(super) pod: Cow<'e, Pod>,
}

pub(super) fn of_job<'e>(job: &Record, evidence: &'e Evidence) -> Result<Vec<JobPod<'e>>> {
    evidence.check_spelling()?;
    evidence.check_matches(0)?;
    let ids: BTreeSet<_> = evidence.children_by_reference(job).collect();
    let children = ids.into_iter().map(|id| &evidence.records[id]);
    let mut pods = Vec::new();
    let mut job_uids = BTreeSet::new();
    for record in children.filter(|child| child.is_pod()) {
        let pod = Pod::latest(record);
        if let Some(flaw) = pod.flaw.clone() {
            let named = format!("Pod {}", abridged(&record.reference.name, 300));
            return Err(flaw.with_context(&named));
        }
        let jobs = record.owners.iter().filter(|it| *it.kind == *"Job");
        job_uids.extend(jobs.filter_map(|owner| owner.uid.as_deref()));
        pods.push(JobPod { record, pod });
    }
    // An index that succeeded in an earlier run would pass for done.
    if job.reference.uid.is_none() && job_uids.len() > 1 {
        let message =
            "the Pods are of several Jobs of this name, and the Job has no uid to tell its own";
        return Err(bad_input(message).with_help("pass the Job as `kubectl get -o yaml` prints it"));
    }
    Ok(pods)
}

/// `pods` is a List of them, an array, or one.
pub(super) fn evidence_of(pods: &Document<'_>) -> Result<Evidence> {
    let mut evidence = Evidence::new();
    let mut add = |pod: Document<'_>| {
        let pod = Object::new(pod);
        expect_kind(&pod, "Pod")?;
        evidence.add_briefly(&pod.with_default_type("v1", "Pod"));
        Ok(())
    };
    let whole = &pods.as_bytes()[json::trimmed(pods.as_bytes())];
    let items = match member(whole, "items") {
        [] if JsonType::at(whole, 0) == JsonType::Array => whole,
        [] => return add(*pods).map(|()| evidence),
        [b'n', ..] => &[],
        items @ [b'[', ..] => items,
        _ => return Err(bad_input("the `items` of the Pod list are not an array")),
    };
    for item in Scanner::new().items(items) {
        add(Document::known_valid(item.value))?;
    }
    Ok(evidence)
}
