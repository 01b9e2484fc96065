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
#[non_exhaustive]
pub struct Diagnosis {
    /// As [`Object::kind`].
    pub kind: Option<String>,
    /// As [`Object::namespace`].
    pub namespace: Option<String>,
    /// As [`Object::name`].
    pub name: Option<String>,
    /// Its state, with the reason and message of a final one, or else its kind's `progress` for a message.
    #[serde(flatten)]
    pub verdict: Verdict<'static>,
    /// When it was created, started and finished.
    #[serde(skip)]
    pub times: Times,
    #[serde(flatten)]
    pub(super) times_json: TimesJson,
    /// Why it is held up or has failed, the most telling cause first. A Succeeded workload has none.
    pub causes: Vec<Cause>,
    /// As [`Object::group`].
    pub group: Option<String>,
    /// As [`Object::uid`].
    pub uid: Option<String>,
    /// Those of `metadata.labels` whose values are strings.
    pub labels: BTreeMap<String, String>,
    /// Its state, with Running told apart by the first cause.
    pub standing: Standing,
    /// Whose rule gave the verdict.
    pub basis: Basis,
    /// Reasons to doubt the verdict, or [that the causes are all there are](Self::may_lack_causes).
    pub warnings: Vec<Warning>,
    /// What a schedule in the evidence says of it, for people: `the last run of CronJob prod/nightly`.
    #[serde(skip)]
    pub schedule: Option<String>,
    /// The workload's id in the evidence, if it was taken from there.
    #[serde(skip)]
    pub id: Option<ObjectId>,
    /// The [place](super::Provenance::place) that the workload was added from.
    #[serde(skip)]
    pub place: Option<String>,
    /// Whether it comes from a [`Recording`](super::Recording), and of when.
    #[serde(skip)]
    pub recorded: Option<super::Recorded>,
}

impl Diagnosis {
    /// Whether an error hid evidence, so that no cause doesn't mean that nothing is wrong. A warning says which.
    pub fn may_lack_causes(&self) -> bool {
        self.warnings.iter().any(Warning::is_about_causes)
    }

    /// Warns of evidence that could not be had, as in `can't see Events`. A Succeeded workload needs none.
    pub fn note_missing_evidence(&mut self, reason: &str) {
        let warning = Warning::MissingEvidence(withhold_secrets(reason).into_owned());
        if self.standing != Standing::Succeeded && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub(super) fn new(
        workload: &Object<'_>,
        kind: Option<&Kind>,
        judgement: Judgement<'_>,
        now: SystemTime,
    ) -> Self {
        let (verdict, basis) = (judgement.verdict, judgement.basis);
        Self {
            warnings: judgement.warnings,
            ..Self::of_verdict(workload, kind, verdict, basis, judgement.causes, now)
        }
    }

    pub(super) fn of_verdict(
        workload: &Object<'_>,
        kind: Option<&Kind>,
        verdict: Verdict<'_>,
        basis: Basis,
        causes: Vec<Cause>,
        now: SystemTime,
    ) -> Self {
        let state = verdict.state();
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
            verdict: verdict.into_owned(),
            basis,
            warnings: Vec::new(),
            standing: Standing::of(state, &causes),
            causes,
            schedule: None,
            id: None,
            place: None,
            recorded: None,
        }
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
        write_title(
            f,
            self.kind.as_deref(),
            self.namespace.as_deref(),
            self.name.as_deref(),
        )
    }
}
