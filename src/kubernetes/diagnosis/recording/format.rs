//! A recording as JSON.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Later, Recording, system_time};
use crate::document::json::{self, Document};
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::causes::Cause;
use crate::kubernetes::diagnosis::json::TimesJson;
use crate::kubernetes::diagnosis::warning::causes_missed;
use crate::kubernetes::diagnosis::{Basis, Diagnosis, Warning, withhold_secrets};
use crate::kubernetes::objects::Object;
use crate::kubernetes::objects::fields::{first_value, member, number_member};
use crate::kubernetes::times::Times;
use crate::kubernetes::typed;
use crate::kubernetes::verdict::{State, Verdict};

const VERSION: u64 = 1;

/// How much is kept of an answer that has no room: its first causes, the names of their first Pods, and the start of their messages.
const FEW_CAUSES: usize = 20;
const FEW_PODS: usize = 5;
const FEW_CHARACTERS: usize = 1024;

/// All but `objects`, which follow as they are.
#[derive(Serialize, Deserialize)]
struct Head<A> {
    kind: String,
    version: u64,
    time: Timestamp,
    later: Option<Later>,
    answer: A,
    schedule: Option<String>,
    /// The names of the causes that were given for want of a better one.
    fallbacks: BTreeSet<String>,
}

/// A [`Diagnosis`], as it serialises.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    group: Option<String>,
    kind: Option<String>,
    namespace: Option<String>,
    name: Option<String>,
    uid: Option<String>,
    labels: BTreeMap<String, String>,
    state: State,
    reason: Option<String>,
    message: Option<String>,
    created: Option<Timestamp>,
    started: Option<Timestamp>,
    finished: Option<Timestamp>,
    duration_seconds: Option<u64>,
    causes: Vec<Cause>,
    basis: Basis,
    warnings: Vec<String>,
}

impl Recording {
    /// One line, with secrets withheld. If that would pass `most_bytes`, it leaves out the evidence, and
    /// then most of the Pods' names, and then the later causes.
    ///
    /// # Errors
    /// [`ErrorKind::Limit`] if even that is too long.
    pub fn to_json(&self, most_bytes: usize) -> Result<String> {
        let fitting = |answer: &Diagnosis, objects: &[u8]| {
            let json = (objects.len() < most_bytes).then(|| self.json_of(answer, objects));
            json.flatten().filter(|json| json.len() <= most_bytes)
        };
        let whole = self.objects.as_ref();
        let whole = whole.and_then(|objects| fitting(&self.answer, objects));
        if let Some(json) = whole.or_else(|| fitting(&self.answer, b"null")) {
            return Ok(json);
        }
        let mut answer = self.answer.clone();
        answer.causes.truncate(FEW_CAUSES);
        for cause in &mut answer.causes {
            cause.abridge(FEW_PODS, FEW_CHARACTERS);
        }
        loop {
            if answer.causes.len() < self.answer.causes.len() {
                answer.note_missing_evidence("the record had no room for all the causes");
            }
            if let Some(json) = fitting(&answer, b"null") {
                return Ok(json);
            }
            if answer.causes.len() <= 1 {
                let message = format!("the record of {answer} is larger than {most_bytes} bytes");
                return Err(Error::new(ErrorKind::Limit, message));
            }
            answer.causes.pop();
        }
    }

    fn json_of(&self, answer: &Diagnosis, objects: &[u8]) -> Option<String> {
        let fallbacks = answer.causes.iter().filter(|it| it.is_fallback());
        let head = Head {
            kind: Self::KIND.to_owned(),
            version: VERSION,
            time: self.time,
            later: self.later,
            answer,
            schedule: answer.schedule.clone(),
            fallbacks: fallbacks.map(|it| it.name().to_owned()).collect(),
        };
        let head = serde_json::to_string(&head).ok()?;
        let (members, objects) = (head.strip_suffix('}')?, str::from_utf8(objects).ok()?);
        let json = format!("{members},\"objects\":{objects}}}\n");
        Some(withhold_secrets(&json).into_owned())
    }

    /// Reads what [`Recording::to_json`] wrote.
    ///
    /// # Errors
    /// [`ErrorKind::Document`] if it is malformed, or [`ErrorKind::Limit`] if it is of a later version.
    pub fn read(object: &Object<'_>) -> Result<Self> {
        if object.kind() != Some(Self::KIND) {
            return Err(typed::bad_input("this is no record"));
        }
        let json = object.document().as_bytes();
        match number_member::<u64>(json, "version") {
            Some(VERSION) => {}
            Some(version) if version > VERSION => {
                let message = format!(
                    "this record is of version {version}, and this jobcond reads version {VERSION}"
                );
                return Err(Error::new(ErrorKind::Limit, message).with_help("use a later jobcond"));
            }
            _ => return Err(typed::bad_input("this record states no valid `version`")),
        }
        let head: Head<Answer> = typed::read(json, "record")?;
        let objects = match member(json, "objects") {
            array @ [b'[', ..] => {
                let mut compact = Vec::new();
                json::compact(first_value(array), &mut compact);
                Some(compact)
            }
            [b'n', ..] => None,
            _ => return Err(typed::bad_input("this record has no list of `objects`")),
        };
        let mut answer = head.answer.into_diagnosis(&head.fallbacks, head.time);
        answer.schedule = head.schedule;
        Ok(Self {
            answer,
            time: head.time,
            later: head.later,
            objects,
        })
    }
}

impl Answer {
    fn into_diagnosis(mut self, fallbacks: &BTreeSet<String>, time: Timestamp) -> Diagnosis {
        let mut verdict = Verdict::new(self.state);
        if let Some(reason) = self.reason {
            verdict.set_reason(reason);
        }
        if let Some(message) = self.message {
            verdict.set_message(message);
        }
        for cause in &mut self.causes {
            cause.is_fallback = fallbacks.contains(cause.name());
        }
        let has_duration = self.duration_seconds.is_some();
        let times = [self.created, self.started, self.finished];
        let times = Times::stated(times, self.state, has_duration);
        let (blank, now) = (Object::new(Document::known_valid(b"{}")), system_time(time));
        Diagnosis {
            group: self.group,
            kind: self.kind,
            namespace: self.namespace,
            name: self.name,
            uid: self.uid,
            labels: self.labels,
            times,
            times_json: TimesJson::new(times, now),
            warnings: self.warnings.into_iter().map(warning).collect(),
            ..Diagnosis::of_verdict(&blank, None, verdict, self.basis, self.causes, now)
        }
    }
}

/// One that has this text.
fn warning(text: String) -> Warning {
    match text.strip_prefix(&causes_missed("")) {
        Some(reason) => Warning::MissingEvidence(reason.to_owned()),
        None => Warning::Doubt(text),
    }
}
