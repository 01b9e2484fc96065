//! The `editor` module, on files as they are typed. `‸` marks the cursor.
#![cfg(feature = "yaml")]

mod completion;
mod half_typed;
mod hover;
mod own_kinds;
mod rewrite;
mod workspace;

use jobcond::editor::Workspace;
use jobcond::lint::Linter;

fn workspace() -> Workspace {
    Workspace::new(Linter::new())
}

/// An Experiment on Jobs, with these lines in its `trialTemplate`.
fn experiment(lines: &str) -> String {
    format!(
        "apiVersion: kubeflow.org/v1beta1
kind: Experiment
spec:
  trialTemplate:
    {lines}
    trialSpec:
      apiVersion: batch/v1
      kind: Job
"
    )
}

/// A Workflow that makes a Pod, with these lines in its `resource`.
fn workflow(lines: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1
kind: Workflow
spec:
  templates:
    - resource:
        action: create
        {lines}
        manifest: |
          apiVersion: v1
          kind: Pod
"
    )
}

fn rules(group: &str, kind: &str, lines: &str) -> String {
    format!("version: 1\nrules:\n  - group: '{group}'\n    kind: {kind}\n    {lines}\n")
}

fn job_rules(lines: &str) -> String {
    rules("batch", "Job", lines)
}

fn with_cursor(marked: &str) -> (String, usize) {
    (marked.replace('‸', ""), marked.find('‸').unwrap())
}

fn offered_in(workspace: &Workspace, marked: &str) -> Vec<String> {
    let (text, cursor) = with_cursor(marked);
    let completions = workspace.open(&text).complete(cursor);
    let candidates = completions.candidates().iter();
    candidates.map(|it| it.text().to_owned()).collect()
}

/// Each finding's rule and the text that it underlines.
fn found_in(workspace: &Workspace, text: &str) -> Vec<String> {
    let findings = workspace.open(text).findings().unwrap().into_iter();
    findings
        .map(|it| format!("{} {}", it.rule(), &text[it.span()]))
        .collect()
}
