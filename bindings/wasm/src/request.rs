//! The requests of a host, such as the Go module.

use jobcond::{Error, ErrorKind, ReadPath};
use jobcond_bindings::{
    EvidenceDefinition, Given, LintRequest, ProgramDefinition, RuleDefinition, RuleSetDefinition,
    mistaken, sources_of, to_json,
};
use serde::{Deserialize, Serialize};

use crate::envelope::{self, needed};
use crate::handles::{Compiled, Handles};
use crate::session::{self, Trust};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    CompileRule(RuleDefinition),
    CompileRuleSet(RuleSetDefinition),
    CompileProgram(ProgramDefinition),
    RuleFor {
        group: Option<String>,
        kind: Option<String>,
    },
    NewEvidence(EvidenceDefinition),
    Add,
    Remove,
    Diagnose,
    DiagnoseOne,
    Indexes,
    KueueCondition,
    Lint(LintRequest),
}

/// Answers the request in the first `length` bytes of `input`.
pub(crate) fn answer(input: &[u8], length: usize, handles: &mut Handles) -> Result<String, Error> {
    let (request, attached) = envelope::open(input, length)?;
    let (documents, evidence) = (&attached.documents, attached.evidence);
    let (first, handle) = (attached.first_document(), || attached.handle());
    let after_first = documents.get(1..).unwrap_or_default();

    match request {
        Request::CompileRule(rule) => Ok(keep(Compiled::Rule(rule.compile()?), handles)),
        Request::CompileRuleSet(set) => Ok(keep(Compiled::RuleSet(set.compile()?), handles)),
        Request::CompileProgram(program) => {
            Ok(keep(Compiled::Program(program.compile()?.into()), handles))
        }
        Request::RuleFor { group, kind } => {
            let rules = &handles.rule_set(handle()?)?.rules;
            let rule = rules.rule_for(group.as_deref(), kind.as_deref())?;
            Ok(to_json(&sources_of(rule)))
        }
        Request::NewEvidence(definition) => {
            Ok(keep(Compiled::Evidence(definition.start().into()), handles))
        }
        Request::Add => {
            let kept = handles.evidence_mut(needed(evidence, "`evidence`")?)?;
            Ok(to_json(&kept.add(documents)?))
        }
        Request::Remove => {
            let kept = handles.evidence_mut(needed(evidence, "`evidence`")?)?;
            Ok(to_json(&kept.remove(documents)?))
        }
        Request::Diagnose => {
            let objects = given(handles, evidence, documents)?;
            handles.rule_set(handle()?)?.diagnose(objects)
        }
        Request::DiagnoseOne => {
            let related = given(handles, evidence, after_first)?;
            handles.rule_set(handle()?)?.diagnose_one(first?, related)
        }
        Request::Indexes => {
            let pods = given(handles, evidence, after_first)?;
            handles.rule_set(handle()?)?.indexes(first?, pods)
        }
        Request::KueueCondition => {
            let verdict = session::verdict(handles, handle()?, first?, Trust::Checked)?;
            Ok(to_json(&verdict.kueue_condition()))
        }
        Request::Lint(lint) => {
            let set = attached.handle.map(|handle| handles.rule_set(handle));
            lint.run(set.transpose()?)
        }
    }
}

fn given<'a>(
    handles: &'a Handles,
    evidence: Option<usize>,
    documents: &'a [&'a [u8]],
) -> Result<Given<'a>, Error> {
    match evidence {
        None => Ok(Given::Documents(documents)),
        Some(handle) if documents.is_empty() => handles.evidence(handle).map(Given::Kept),
        Some(_) => Err(Error::new(
            ErrorKind::Value,
            "the request has both `evidence` and documents in its place",
        )),
    }
}

/// What a host is told of what it has compiled.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Description<'c> {
    handle: usize,
    uses_clock: bool,
    /// Of a rule or a program.
    paths: Vec<ReadPath>,
    /// What a checked verdict may read besides.
    guard_paths: Vec<ReadPath>,
    /// Of a rule.
    needs_spec_or_status: bool,
    /// Of a set.
    kinds: Vec<GroupKind<'c>>,
}

#[derive(Serialize)]
struct GroupKind<'c> {
    group: &'c str,
    kind: &'c str,
}

fn keep(compiled: Compiled, handles: &mut Handles) -> String {
    let handle = handles.insert(compiled);
    let mut description = Description {
        handle,
        uses_clock: false,
        paths: Vec::new(),
        guard_paths: Vec::new(),
        needs_spec_or_status: false,
        kinds: Vec::new(),
    };
    match handles.get(handle).expect("it was just inserted") {
        Compiled::Rule(compiled) => {
            description.uses_clock = compiled.rule.uses_clock();
            description.paths = compiled.rule.paths_read();
            description.needs_spec_or_status = mistaken::needs_spec_or_status(&compiled.rule);
            description.guard_paths = mistaken::paths_read();
        }
        Compiled::Program(compiled) => {
            description.uses_clock = compiled.program.uses_clock();
            description.paths = compiled.program.paths_read();
        }
        Compiled::Evidence(_) | Compiled::Paste(_) => {}
        Compiled::RuleSet(compiled) => {
            description.guard_paths = mistaken::paths_read();
            // To be sure that it doesn't, all its rules would have to be compiled.
            description.uses_clock = true;
            let kinds = compiled
                .kinds()
                .map(|(group, kind)| GroupKind { group, kind });
            description.kinds = kinds.collect();
        }
    }
    to_json(&description)
}
