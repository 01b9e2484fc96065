//! The requests that are written as JSON.

use jobcond::{Error, ErrorKind, ReadPath, RuleSource};
use jobcond_bindings::{
    LintRequest, ProgramDefinition, RuleDefinition, RuleSetDefinition, from_json, mistaken,
    sources_of, to_json,
};
use serde::{Deserialize, Serialize};

use crate::editor;
use crate::handles::{Compiled, Handles};
use crate::playground::{self, Paste, Trial};
use crate::session::{self, Trust, split};

#[derive(Deserialize)]
struct Envelope {
    request: Request,
    /// The lengths of the documents that follow.
    #[serde(default)]
    documents: Vec<usize>,
    /// What the request is put to.
    #[serde(default)]
    handle: usize,
}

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
    Causes,
    KueueCondition,
    Lint(LintRequest),
    Explain,
    Format(editor::Expression),
    Highlight(editor::Expression),
    Complete(editor::Complete),
    Translate(editor::Translate),
    Kinds,
    Paste,
    Try(Trial),
}

/// Answers the request in the first `length` bytes of `input`.
pub(crate) fn answer(input: &[u8], length: usize, handles: &mut Handles) -> Result<String, Error> {
    let (json, mut rest) = split(input, length)?;
    let Envelope {
        request,
        documents: lengths,
        handle,
    } = from_json(json)?;
    let mut documents = Vec::new();
    for length in lengths {
        let (document, after) = split(rest, length)?;
        documents.push(document);
        rest = after;
    }
    let no_document = || Error::new(ErrorKind::Value, "the request needs a document");
    let first = documents.first().copied().ok_or_else(no_document);

    match request {
        Request::CompileRule(rule) => Ok(keep(Compiled::Rule(rule.compile()?), handles)),
        Request::CompileRuleSet(set) => Ok(keep(Compiled::RuleSet(set.compile()?), handles)),
        Request::CompileProgram(program) => {
            Ok(keep(Compiled::Program(program.compile()?.into()), handles))
        }
        Request::RuleFor { group, kind } => {
            let rules = &handles.rule_set(handle)?.rules;
            let rule = rules.rule_for(group.as_deref(), kind.as_deref())?;
            Ok(to_json(&sources_of(rule)))
        }
        Request::Causes => {
            let set = handles.rule_set(handle)?;
            Ok(to_json(&set.causes(first?, &documents[1..])?))
        }
        Request::KueueCondition => {
            let verdict = session::verdict(handles, handle, first?, Trust::Checked)?;
            Ok(to_json(&verdict.kueue_condition()))
        }
        Request::Lint(lint) => lint.run(),
        Request::Explain => editor::explain(handles, handle, first?),
        Request::Format(expression) => expression.format(),
        Request::Highlight(expression) => Ok(expression.highlight()),
        Request::Complete(complete) => complete.run(first.ok(), handles, handle),
        Request::Translate(translate) => translate.run(),
        Request::Kinds => Ok(playground::kinds()),
        Request::Paste => {
            let (paste, mut reading) = Paste::read(first?);
            reading.handle = handles.insert(Compiled::Paste(paste));
            Ok(to_json(&reading))
        }
        Request::Try(trial) => Ok(trial.run(handles.paste(handle)?)),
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
    rules: Vec<KindRule<'c>>,
}

#[derive(Serialize)]
struct KindRule<'c> {
    group: &'c str,
    kind: &'c str,
    sources: Vec<&'c RuleSource>,
}

fn keep(compiled: Compiled, handles: &mut Handles) -> String {
    let handle = handles.insert(compiled);
    let mut description = Description {
        handle,
        uses_clock: false,
        paths: Vec::new(),
        guard_paths: Vec::new(),
        needs_spec_or_status: false,
        rules: Vec::new(),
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
        Compiled::Paste(_) => {}
        Compiled::RuleSet(compiled) => {
            description.guard_paths = mistaken::paths_read();
            for (group, kind, rule) in compiled.rules.iter() {
                description.uses_clock |= rule.uses_clock();
                description.rules.push(KindRule {
                    group,
                    kind,
                    sources: sources_of(rule),
                });
            }
        }
    }
    to_json(&description)
}
