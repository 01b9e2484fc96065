//! The objects in pasted JSON or YAML, read once for all the conditions that are tried on them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::ControlFlow;

use jobcond::causes::{Evidence, ObjectId};
use jobcond::diagnosis::{Provenance, withhold_secrets};
use jobcond::lint::looks_like_rule_file;
use jobcond::objects::Object;
use jobcond::stream::{self, Format, Frame};
use jobcond::{Diagnosis, Document, DocumentBuf, Error, Limits, RuleSet};
use jobcond_bindings::{clock, to_json};
use serde::Serialize;

use super::KindName;
use crate::handles::{Compiled, Handles};

/// docs/playground.md states this limit.
const MOST_ERRORS: usize = 20;

pub(crate) struct Paste {
    /// The set that it was read with.
    pub(crate) rules: RuleSet,
    objects: Vec<PastedObject>,
}

#[derive(Serialize)]
pub(crate) struct PastedObject {
    title: String,
    kind: Option<KindName>,
    #[serde(skip)]
    json: DocumentBuf,
    /// If it has secrets.
    #[serde(skip)]
    without_secrets: Option<DocumentBuf>,
    #[serde(skip)]
    pub(super) provenance: Provenance,
}

/// What a host is told of a paste.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Reading<'a> {
    handle: usize,
    objects: &'a [PastedObject],
    /// The first fault in the text. What came before it is kept.
    error: Option<Error>,
    is_rule_file: bool,
    workloads: Vec<Workload<'a>>,
    /// The first of those that the diagnosis gave.
    workload_errors: &'a [Error],
    workload_error_count: usize,
    gaps: Vec<String>,
}

#[derive(Serialize)]
struct Workload<'a> {
    /// Its place in `objects`: of the versions in a watch, the last.
    object: Option<usize>,
    diagnosis: &'a Diagnosis,
}

/// All that is gathered as the text is read.
#[derive(Default)]
struct Contents {
    objects: Vec<PastedObject>,
    evidence: Evidence,
    places: HashMap<ObjectId, usize>,
    first_fault: Option<Error>,
}

impl Paste {
    pub(crate) fn get(&self, index: usize) -> Option<&PastedObject> {
        self.objects.get(index)
    }

    /// Keeps the objects of `text`, and answers with them and their diagnoses.
    pub(crate) fn read(text: &[u8], rules: RuleSet, handles: &mut Handles) -> String {
        let contents = Contents::of(text);
        let mut found = rules.diagnose(&contents.evidence, clock::now());
        if contents.first_fault.is_some() {
            for diagnosis in &mut found.workloads {
                diagnosis.note_missing_evidence("not all of the document could be read");
            }
        }
        // The test parses the text again, which a large dump is spared.
        let is_rule_file = contents.objects.iter().all(|it| it.kind.is_none())
            && looks_like_rule_file(&String::from_utf8_lossy(text), &Limits::default());
        let workloads = found.workloads.iter().map(|diagnosis| Workload {
            object: diagnosis.id.map(|id| contents.places[&id]),
            diagnosis,
        });

        let objects = contents.objects;
        let handle = handles.insert(Compiled::Paste(Self { rules, objects }));
        let reading = Reading {
            handle,
            objects: &handles.paste(handle).expect("it was just kept").objects,
            error: contents.first_fault,
            is_rule_file,
            workloads: workloads.collect(),
            workload_errors: &found.errors[..found.errors.len().min(MOST_ERRORS)],
            workload_error_count: found.errors.len(),
            gaps: found.gaps.iter().map(ToString::to_string).collect(),
        };
        // A fault may quote the text.
        withhold_secrets(&to_json(&reading)).into_owned()
    }
}

impl Contents {
    fn of(text: &[u8]) -> Self {
        let mut contents = Self::default();
        let outcome = stream::read(text, &Limits::default(), |frame| {
            let objects = frame.objects();
            let place = format_args!("line {}", frame.line());
            contents.evidence.note_lists(&objects, &place);
            for object in objects {
                if let Err(fault) = object.and_then(|object| contents.add(&object, &frame)) {
                    contents.first_fault.get_or_insert(fault);
                }
            }
            Ok(ControlFlow::Continue(()))
        });
        contents.first_fault = contents.first_fault.or(outcome.err());
        contents
    }

    fn add(&mut self, object: &Object<'_>, frame: &Frame<'_>) -> Result<(), Error> {
        let pasted = PastedObject::new(object, frame)?;
        if let Some(id) = self.evidence.add_from(object, pasted.provenance.clone())? {
            self.places.insert(id, self.objects.len());
        }
        self.objects.push(pasted);
        Ok(())
    }
}

impl PastedObject {
    fn new(object: &Object<'_>, frame: &Frame<'_>) -> Result<Self, Error> {
        let json = String::from_utf8_lossy(object.document().as_bytes());
        let without_secrets = match withhold_secrets(&json) {
            Cow::Borrowed(_) => None,
            Cow::Owned(json) => Some(Document::parse(json.as_bytes())?.into()),
        };
        let kind = object.group().zip(object.kind());
        Ok(Self {
            title: object.to_string(),
            kind: kind.map(|(group, name)| KindName {
                group: group.to_owned(),
                name: name.to_owned(),
            }),
            json: DocumentBuf::from(*object.document()),
            without_secrets,
            provenance: Provenance {
                place: None,
                is_yaml: frame.format() == Format::Yaml,
                doubts: frame.warning().into_iter().collect(),
            },
        })
    }

    /// As it was pasted, to judge.
    pub(super) fn document(&self) -> Document<'_> {
        self.json.document()
    }

    /// For the tools that quote its values.
    pub(crate) fn document_without_secrets(&self) -> Document<'_> {
        self.without_secrets
            .as_ref()
            .unwrap_or(&self.json)
            .document()
    }
}
