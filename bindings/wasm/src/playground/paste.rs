//! The objects in pasted JSON or YAML, read once for all the conditions that are tried on them.

use std::ops::ControlFlow;

use jobcond::causes::{Cause, Evidence};
use jobcond::objects::Object;
use jobcond::stream::{self, Format, Frame};
use jobcond::{Document, Error, Limits, State, Verdict};
use serde::Serialize;

use super::{CAUSE_RULES, KindName, RULES};

/// Of the workloads with something wrong. docs/playground.md states this limit.
const MOST_DIAGNOSES: usize = 100;

#[derive(Default)]
pub(crate) struct Paste {
    objects: Vec<PastedObject>,
}

#[derive(Serialize)]
pub(crate) struct PastedObject {
    title: String,
    kind: Option<KindName>,
    #[serde(skip)]
    json: Vec<u8>,
    #[serde(skip)]
    pub(super) format: Format,
    #[serde(skip)]
    pub(super) warning: Option<stream::Warning>,
}

/// What a host is told of a paste.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Reading {
    pub(crate) handle: usize,
    objects: serde_json::Value,
    /// The place in `objects` of the one to start with.
    first: usize,
    workload_count: usize,
    troubled_count: usize,
    diagnoses: Vec<Diagnosis>,
    /// The first fault. What came before it is kept.
    error: Option<Error>,
}

#[derive(Serialize)]
struct Diagnosis {
    title: String,
    verdict: Verdict<'static>,
    causes: Vec<Cause>,
}

impl PastedObject {
    pub(crate) fn document(&self) -> Document<'_> {
        // Not `trusted`, which leaves it open which of two duplicate keys counts.
        Document::parse(&self.json).expect("it is a copy of a checked document")
    }
}

impl Paste {
    pub(crate) fn get(&self, index: usize) -> Option<&PastedObject> {
        self.objects.get(index)
    }

    pub(crate) fn read(text: &[u8]) -> (Self, Reading) {
        let mut paste = Self::default();
        let mut evidence = Evidence::new();
        let mut faults = Vec::new();
        let outcome = stream::read(text, &Limits::default(), |frame| {
            for object in frame.objects() {
                let added = object.and_then(|object| paste.add(&object, &frame, &mut evidence));
                if faults.is_empty() {
                    faults.extend(added.err());
                }
            }
            Ok(ControlFlow::Continue(()))
        });
        faults.extend(outcome.err());

        let mut reading = Reading {
            handle: 0,
            objects: serde_json::json!(paste.objects),
            first: 0,
            workload_count: 0,
            troubled_count: 0,
            diagnoses: Vec::new(),
            error: None,
        };
        faults.extend(paste.diagnose(&evidence, &mut reading).err());
        reading.error = faults.into_iter().next();
        (paste, reading)
    }

    fn add(
        &mut self,
        object: &Object<'_>,
        frame: &Frame<'_>,
        evidence: &mut Evidence,
    ) -> Result<(), Error> {
        let kind = object.group().zip(object.kind());
        self.objects.push(PastedObject {
            title: title(object),
            kind: kind.map(|(group, name)| KindName {
                group: group.to_owned(),
                name: name.to_owned(),
            }),
            json: object.document().as_bytes().to_vec(),
            format: frame.format(),
            warning: frame.warning(),
        });
        evidence.add(object).map(drop)
    }

    /// As `jobcond why`, by the built-in rules.
    fn diagnose(&self, evidence: &Evidence, reading: &mut Reading) -> Result<(), Error> {
        let rule_of = |object: &Object<'_>| RULES.get(object.group()?, object.kind()?);
        let ruled = evidence.objects().filter(|(_, it)| rule_of(it).is_some());
        let ruled: Vec<_> = ruled.map(|(id, _)| id).collect();
        let top_level = evidence.top_level(&RULES, &ruled)?.into_iter();
        let workloads: Vec<_> = top_level.flat_map(|id| evidence.get(id)).collect();
        reading.workload_count = workloads.len();
        if let Some(title) = workloads.first().map(title) {
            // Of the versions in a watch, the last.
            reading.first = self
                .objects
                .iter()
                .rposition(|it| it.title == title)
                .unwrap_or(0);
        }
        let mut outcome = Ok(());
        for workload in &workloads {
            match Diagnosis::of(workload, evidence) {
                Ok(it) if it.causes.is_empty() && it.verdict.state() != State::Failed => {}
                Ok(it) => {
                    reading.troubled_count += 1;
                    if reading.diagnoses.len() < MOST_DIAGNOSES {
                        reading.diagnoses.push(it);
                    }
                }
                Err(error) => outcome = outcome.and(Err(error.with_context(&title(workload)))),
            }
        }
        outcome
    }
}

/// As in `Job prod/train`.
fn title(object: &Object<'_>) -> String {
    let kind = object.kind().unwrap_or("Object");
    match (object.namespace(), object.name()) {
        (Some(namespace), Some(name)) => format!("{kind:.100} {namespace:.100}/{name:.253}"),
        (None, Some(name)) => format!("{kind:.100} {name:.253}"),
        (_, None) => format!("{kind:.100} with no name"),
    }
}

impl Diagnosis {
    fn of(workload: &Object<'_>, evidence: &Evidence) -> Result<Self, Error> {
        let rule = RULES.rule_for(workload.group(), workload.kind())?;
        let verdict = rule.verdict(workload.document())?;
        Ok(Self {
            title: title(workload),
            causes: CAUSE_RULES.causes(workload, &verdict, evidence)?,
            verdict: verdict.into_owned(),
        })
    }
}
