//! All that is known of one workload.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::time::SystemTime;

use super::Basis;
use super::json::TimesJson;
use super::judge::Judgement;
use super::secrets::withhold_secrets;
use super::standing::Standing;
use super::warning::Warning;
use crate::document::json::{Scanner, string};
use crate::kubernetes::causes::{Cause, ObjectId};
use crate::kubernetes::kinds::Kind;
use crate::kubernetes::objects::fields::{member, text};
use crate::kubernetes::objects::{Object, write_title};
use crate::kubernetes::times::Times;
use crate::kubernetes::verdict::Verdict;

/// A workload's identity, verdict, times and causes, with secrets withheld.
///
/// It serialises as a line of `jobcond why -o json`. `Display` names the workload, as in `Job prod/migrate`.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Diagnosis {
    kind: Option<String>,
    namespace: Option<String>,
    name: Option<String>,
    #[serde(flatten)]
    verdict: Verdict<'static>,
    #[serde(flatten)]
    times_json: TimesJson,
    causes: Vec<Cause>,
    group: Option<String>,
    uid: Option<String>,
    labels: BTreeMap<String, String>,
    standing: Standing,
    basis: Basis,
    warnings: Vec<Warning>,
    #[serde(skip)]
    times: Times,
    #[serde(skip)]
    pub(super) id: Option<ObjectId>,
    #[serde(skip)]
    pub(super) place: Option<String>,
}

impl Diagnosis {
    pub(super) fn new(
        workload: &Object<'_>,
        kind: Option<&Kind>,
        judgement: Judgement<'_>,
        now: SystemTime,
    ) -> Self {
        let state = judgement.verdict.state();
        let times = Times::of(workload, kind, state);
        Self {
            group: workload.group().map(String::from),
            kind: workload.kind().map(String::from),
            namespace: workload.namespace().map(String::from),
            name: workload.name().map(String::from),
            uid: workload.uid().map(Cow::into_owned),
            labels: labels_of(workload),
            times,
            times_json: TimesJson::new(times, now),
            verdict: judgement.verdict.into_owned(),
            basis: judgement.basis,
            warnings: judgement.warnings,
            standing: Standing::of(state, &judgement.causes),
            causes: judgement.causes,
            id: None,
            place: None,
        }
    }

    /// As [`Object::group`].
    pub fn group(&self) -> Option<&str> {
        self.group.as_deref()
    }

    /// As [`Object::kind`].
    pub fn kind(&self) -> Option<&str> {
        self.kind.as_deref()
    }

    /// As [`Object::namespace`].
    pub fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref()
    }

    /// As [`Object::name`].
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// As [`Object::uid`].
    pub fn uid(&self) -> Option<&str> {
        self.uid.as_deref()
    }

    /// Those of `metadata.labels` whose values are strings.
    pub fn labels(&self) -> &BTreeMap<String, String> {
        &self.labels
    }

    /// Its state, with the reason and message of a final one.
    pub fn verdict(&self) -> &Verdict<'static> {
        &self.verdict
    }

    /// Whose rule gave the verdict.
    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// When it was created, started and finished.
    pub fn times(&self) -> Times {
        self.times
    }

    /// Its state, with Running told apart by the first cause.
    pub fn standing(&self) -> Standing {
        self.standing
    }

    /// Why it is held up or has failed, the most telling cause first. A Succeeded workload has none.
    pub fn causes(&self) -> &[Cause] {
        &self.causes
    }

    /// Reasons to doubt the verdict.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The workload's id in the evidence, if it was taken from there.
    pub fn id(&self) -> Option<ObjectId> {
        self.id
    }

    /// The [place](super::Provenance::place) that the workload was added from.
    pub fn place(&self) -> Option<&str> {
        self.place.as_deref()
    }
}

fn labels_of(object: &Object<'_>) -> BTreeMap<String, String> {
    let mut labels = BTreeMap::new();
    let json = member(object.metadata, "labels");
    if !json.starts_with(b"{") {
        return labels;
    }
    for label in Scanner::new().items(json) {
        if let Some(value) = text(label.value) {
            let key = string::into_str(label.name()).into_owned();
            // The first of two equal keys counts, as in a rule.
            labels
                .entry(key)
                .or_insert_with(|| withhold_secrets(&value).into_owned());
        }
    }
    labels
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_title(f, self.kind(), self.namespace(), self.name())
    }
}
