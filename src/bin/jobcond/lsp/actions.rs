//! Fixes, suggestions and translations as code actions.

use std::collections::HashMap;
use std::ops::Range;

use gen_lsp_types::{
    CodeAction, CodeActionDisabled, CodeActionKind, CodeActionParams, WorkspaceEdit,
};
use jobcond::editor::Rewrite;
use jobcond::lint::{Edit, Finding};
use jobcond::text::{abridged, printable};

use super::server::FileView;

const QUICK_FIX: CodeActionKind = CodeActionKind::QuickFix;
const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.jobcond");
pub(super) const ACTION_KINDS: [CodeActionKind; 2] = [QUICK_FIX, FIX_ALL];

const LONGEST_IN_TITLE: usize = 80;

impl FileView<'_> {
    pub(super) fn actions(&self, params: &CodeActionParams) -> Vec<CodeAction> {
        let mut actions = Vec::new();
        if is_asked_for(&QUICK_FIX, params).unwrap_or(true) {
            actions = self.quick_fixes(params.range);
        }
        // Editors ask for this by its kind, as on saving.
        if is_asked_for(&FIX_ALL, params).unwrap_or(false)
            && let Some(edit) = self.file.fix_all()
        {
            actions.push(self.action("Make all of jobcond's fixes".to_owned(), FIX_ALL, &[edit]));
        }
        actions
    }

    fn quick_fixes(&self, range: gen_lsp_types::Range) -> Vec<CodeAction> {
        let selected = self.document.span(range);
        let mut findings = self.file.findings().unwrap_or_default();
        // A terminal editor's cursor is seldom right on a finding, so anywhere on its line will do.
        let is_on_one = findings
            .iter()
            .any(|it| has_edits(it) && touches(it, &selected));
        let wanted = if is_on_one {
            selected.clone()
        } else {
            self.document.lines(range)
        };
        findings.retain(|finding| touches(finding, &wanted));

        // The cursor may be on the key, or the selection may start before the condition.
        let places = [selected.start]
            .into_iter()
            .chain(findings.first().map(|it| it.span().start));
        let rewrite = places
            .into_iter()
            .find_map(|place| self.file.rewrite(place));

        let mut actions = Vec::new();
        let mut is_rewrite_offered = false;
        for finding in findings.iter().filter(|it| !it.fix().is_empty()) {
            let title = match &rewrite {
                Some(Ok(rewrite)) if finding.fix() == [rewrite.edit().clone()] => {
                    is_rewrite_offered = true;
                    rewrite_title(rewrite)
                }
                _ => fix_title(finding),
            };
            actions.push(CodeAction {
                diagnostics: Some(vec![self.diagnostic(finding)]),
                is_preferred: Some(true),
                ..self.action(title, QUICK_FIX, finding.fix())
            });
        }
        actions.extend(findings.iter().filter_map(|it| self.suggestion(it)));
        match rewrite {
            Some(Ok(rewrite)) if !is_rewrite_offered => {
                let edits = [rewrite.edit().clone()];
                actions.push(self.action(rewrite_title(&rewrite), QUICK_FIX, &edits));
            }
            Some(Err(refusal)) if self.client.shows_disabled_actions => actions.push(CodeAction {
                title: "Translate the condition".to_owned(),
                kind: Some(QUICK_FIX),
                disabled: Some(CodeActionDisabled::new(
                    printable(refusal.message()).into_owned(),
                )),
                ..CodeAction::default()
            }),
            Some(_) | None => {}
        }
        actions
    }

    /// It is never the preferred action, which an editor may make without asking.
    fn suggestion(&self, finding: &Finding) -> Option<CodeAction> {
        let edits = finding.suggestion();
        let title = format!("Change to {}", in_title(edits.first()?.replacement()));
        Some(CodeAction {
            diagnostics: Some(vec![self.diagnostic(finding)]),
            ..self.action(title, QUICK_FIX, edits)
        })
    }

    fn action(&self, title: String, kind: CodeActionKind, edits: &[Edit]) -> CodeAction {
        let edits = edits
            .iter()
            .map(|edit| self.document.text_edit(edit))
            .collect();
        let uri = self.uri.clone();
        CodeAction {
            title,
            kind: Some(kind),
            edit: Some(WorkspaceEdit {
                changes: Some(HashMap::from([(uri, edits)])),
                ..WorkspaceEdit::default()
            }),
            ..CodeAction::default()
        }
    }
}

/// `None` if the editor names no kinds. `source` asks for `source.fixAll` too.
fn is_asked_for(kind: &CodeActionKind, params: &CodeActionParams) -> Option<bool> {
    let covers = |asked: &CodeActionKind| format!("{kind}.").starts_with(&format!("{asked}."));
    Some(params.context.only.as_ref()?.iter().any(covers))
}

fn has_edits(finding: &Finding) -> bool {
    !finding.fix().is_empty() || !finding.suggestion().is_empty()
}

fn touches(finding: &Finding, span: &Range<usize>) -> bool {
    finding.span().start <= span.end && span.start <= finding.span().end
}

fn fix_title(finding: &Finding) -> String {
    match finding.fix() {
        [edit] if !edit.replacement().is_empty() => {
            format!(
                "Fix {}: write {}",
                finding.rule(),
                in_title(edit.replacement())
            )
        }
        _ => format!("Fix {}", finding.rule()),
    }
}

fn rewrite_title(rewrite: &Rewrite) -> String {
    let mut title = format!("Translate to {}", rewrite.language().summary());
    for note in rewrite.notes() {
        title += &format!(" ({})", printable(note));
    }
    title
}

fn in_title(text: &str) -> String {
    printable(&abridged(text, LONGEST_IN_TITLE)).into_owned()
}
