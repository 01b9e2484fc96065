//! A diagnosis and its evidence, kept for when the Pods and Events are gone. docs/record.md describes the format.

mod format;
mod succession;

use std::time::SystemTime;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Diagnosis, Judge, Standing, Warning};
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::causes::Evidence;
use crate::kubernetes::verdict::RuleSet;

/// What was said of a workload at one time, with all the evidence for it. `jobcond watch --record` stores these.
///
/// ```
/// use std::time::SystemTime;
///
/// use jobcond::causes::Evidence;
/// use jobcond::diagnosis::{Judge, Recording};
/// use jobcond::objects::Object;
/// use jobcond::{Document, RuleSet};
///
/// let mut evidence = Evidence::new();
/// for line in std::fs::read_to_string("examples/oom-job.jsonl")?.lines() {
///     evidence.add(&Object::new(Document::parse(line.as_bytes())?))?;
/// }
/// let (rules, now) = (RuleSet::builtin(), SystemTime::now());
/// let job = &rules.diagnose(&evidence, now).workloads[0];
/// let json = Recording::new(job, &evidence, &rules, now).to_json(1 << 20)?;
///
/// let recording = Recording::read(&Object::new(Document::parse(json.as_bytes())?))?;
/// assert_eq!(recording.answer().causes[0].name(), "OutOfMemory");
/// assert_eq!(recording.judge_again(&Judge::new(rules), None).causes, job.causes);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recording {
    answer: Diagnosis,
    time: Timestamp,
    later: Option<Later>,
    /// An extract of the evidence. `None` if there was no room for it.
    objects: Option<Vec<u8>>,
}

/// Says of a [`Diagnosis`] that it comes from a [`Recording`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recorded {
    /// When the evidence was as the recording has it.
    pub time: Timestamp,
    /// The time that the diagnosis is for. It is `time`, unless another was asked for.
    pub judged_at: Timestamp,
    /// How the workload stood after it had got over this, if that was seen.
    pub later: Option<Later>,
}

/// How a workload stood once it was no longer as it was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Later {
    /// Its new standing.
    pub standing: Standing,
    /// When that was seen.
    pub time: Timestamp,
}

impl Recording {
    /// The `kind` that its JSON states.
    pub const KIND: &str = "JobcondRecord";

    /// Takes from `evidence` what a diagnosis of one of its objects rests on. `now` is the time of that diagnosis.
    ///
    /// The time it takes grows with what the workload owns, and not with the rest of the evidence.
    pub fn new(
        diagnosis: &Diagnosis,
        evidence: &Evidence,
        rules: &RuleSet,
        now: SystemTime,
    ) -> Self {
        Self {
            answer: diagnosis.clone(),
            time: timestamp(now),
            later: None,
            objects: diagnosis.id.and_then(|id| evidence.extract(id, rules)),
        }
    }

    /// What was said then, whatever rules and conditions there are now.
    pub fn answer(&self) -> Diagnosis {
        self.marked(self.answer.clone(), self.time)
    }

    /// What `judge` makes of the evidence, at the recorded time or else at `now`.
    ///
    /// The rules that gave the recorded answer may be absent. So that answer stands if `judge` has none for
    /// its time, or one with a less pressing standing. Any difference gets a [`Warning::Doubt`].
    pub fn judge_again(&self, judge: &Judge, now: Option<SystemTime>) -> Diagnosis {
        let standing = |doubt: String| {
            let mut answer = self.answer();
            let doubt = format!("this is the recorded answer, as {doubt}");
            answer.warnings.push(Warning::Doubt(doubt));
            answer
        };
        let diagnose = || {
            let evidence = self.evidence()?;
            let then = self.diagnose(judge, &evidence, self.time)?;
            let time = now.map_or(self.time, timestamp);
            let asked_for = match time == self.time {
                true => then.clone(),
                false => self.diagnose(judge, &evidence, time)?,
            };
            Ok::<_, Error>((then, self.marked(asked_for, time)))
        };
        match diagnose() {
            Err(error) => standing(format!("it can't be judged again: {}", error.message())),
            Ok((then, _)) if then.standing > self.answer.standing => standing(format!(
                "it rests on other rules or conditions: by these it was {}",
                outline(&then)
            )),
            Ok((then, mut diagnosis)) => {
                if !agree(&then, &self.answer) {
                    diagnosis.warnings.push(Warning::Doubt(format!(
                        "the answer differs from the recorded one, which rests on other rules or conditions: {}",
                        outline(&self.answer)
                    )));
                }
                diagnosis
            }
        }
    }

    fn objects(&self) -> Result<&[u8]> {
        let lack = || Error::new(ErrorKind::Limit, "there was no room for its evidence");
        self.objects.as_deref().ok_or_else(lack)
    }

    fn evidence(&self) -> Result<Evidence> {
        let mut evidence = Evidence::new();
        evidence.add_extract(self.objects()?)?;
        Ok(evidence)
    }

    /// Diagnoses its workload in `evidence`, which lacks what was hidden from the recording.
    fn diagnose(&self, judge: &Judge, evidence: &Evidence, time: Timestamp) -> Result<Diagnosis> {
        let answer = &self.answer;
        let workload = evidence.objects().find(|(id, it)| {
            it.name() == answer.name.as_deref()
                && it.kind() == answer.kind.as_deref()
                && it.group() == answer.group.as_deref()
                && it.namespace() == answer.namespace.as_deref()
                && it.uid().as_deref() == answer.uid.as_deref()
                && evidence.records[*id].created == answer.times.created
        });
        let ids = Vec::from_iter(workload.map(|(id, _)| id));
        let mut found = judge.diagnose_each(&ids, evidence, system_time(time));
        let Some(mut diagnosis) = found.workloads.pop() else {
            let absent = || Error::new(ErrorKind::Document, "its workload is not in the record");
            return Err(found.errors.pop().unwrap_or_else(absent));
        };
        for warning in &answer.warnings {
            if let Warning::MissingEvidence(reason) = warning
                && !diagnosis
                    .warnings
                    .contains(&Warning::CauseFailed(reason.clone()))
            {
                diagnosis.note_missing_evidence(reason);
            }
        }
        Ok(diagnosis)
    }

    fn marked(&self, mut diagnosis: Diagnosis, judged_at: Timestamp) -> Diagnosis {
        diagnosis.id = None;
        diagnosis.recorded = Some(Recorded {
            time: self.time,
            judged_at,
            later: self.later,
        });
        diagnosis
    }
}

fn agree(one: &Diagnosis, other: &Diagnosis) -> bool {
    // A stored cause doesn't say where its log is.
    let causes = |it: &Diagnosis| serde_json::to_string(&it.causes).ok();
    one.standing == other.standing
        && one.verdict.reason() == other.verdict.reason()
        && causes(one) == causes(other)
}

/// As in `failed (OutOfMemory)`.
fn outline(diagnosis: &Diagnosis) -> String {
    match diagnosis.causes.first() {
        Some(cause) => format!("{} ({})", diagnosis.standing, cause.name()),
        None => diagnosis.standing.to_string(),
    }
}

fn timestamp(time: SystemTime) -> Timestamp {
    time.try_into().unwrap_or(Timestamp::UNIX_EPOCH)
}

fn system_time(time: Timestamp) -> SystemTime {
    time.try_into().unwrap_or(SystemTime::UNIX_EPOCH)
}
