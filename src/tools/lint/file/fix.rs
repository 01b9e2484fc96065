//! Applies the safe fixes to a file's text, and leaves every other byte alone.

use crate::document::json::string::quoted;
use crate::document::yaml::{self, Node, Style};
use crate::error::Result;
use crate::options::Limits;
use crate::tools::lint::Linter;
use crate::tools::lint::finding::{Edit, Finding};

/// One fix can bring another to light. Fixes that still come after this many rounds undo each other.
const ROUNDS: usize = 32;

impl Linter {
    /// `text` with the safe fixes for the findings of [`Linter::file`] applied, and nothing else changed.
    ///
    /// The result is valid YAML if `text` is, and fixing it again changes nothing.
    ///
    /// # Errors
    /// As [`Linter::file`].
    ///
    /// ```
    /// let rules = "version: 1\nrules:\n- {group: '', kind: Pod, failure: status.phase == \"FAILED\"} # ours\n";
    /// assert_eq!(jobcond::lint::Linter::new().fix(rules)?, rules.replace("FAILED", "Failed"));
    /// # Ok::<(), jobcond::Error>(())
    /// ```
    pub fn fix(&self, text: &str) -> Result<String> {
        let all = |text: &str| self.scan(text, usize::MAX).map(|checked| checked.findings);
        let (mut current, mut findings) = (text.to_owned(), all(text)?);
        for _ in 0..ROUNDS {
            let next = apply(&current, &findings);
            let rechecked = (next != current).then(|| all(&next).ok()).flatten();
            let is_no_worse = |after: &Vec<Finding>| {
                count(after, "unquoted-yaml") <= count(&findings, "unquoted-yaml")
                    && (count(after, "invalid-expression")
                        <= count(&findings, "invalid-expression")
                        || count(&findings, "unquoted-yaml") > 0)
            };
            match rechecked.filter(is_no_worse) {
                Some(after) => (current, findings) = (next, after),
                None => return Ok(current),
            }
        }
        Ok(text.to_owned())
    }
}

fn count(findings: &[Finding], rule: &str) -> usize {
    findings
        .iter()
        .filter(|finding| finding.rule() == rule)
        .count()
}

/// Of edits that overlap, the first is made, and the next round sees to the others.
fn apply(text: &str, findings: &[Finding]) -> String {
    let mut edits: Vec<_> = findings
        .iter()
        .filter_map(|finding| finding.problem.fix.as_ref())
        .collect();
    edits.sort_by_key(|edit| edit.span.start);
    let (mut fixed, mut done) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        if edit.span.start >= done {
            fixed.extend([&text[done..edit.span.start], &edit.text]);
            done = edit.span.end;
        }
    }
    fixed + &text[done..]
}

/// An edit of a scalar's text, as an edit of the file in the scalar's own style.
pub(super) fn in_scalar(source: &str, scalar: Node<'_>, edit: &Edit) -> Option<Edit> {
    let (old, span) = (scalar.text()?, scalar.source_span(edit.span.clone()));
    let text = match scalar.style()? {
        Style::SingleQuoted => edit.text.replace('\'', "''"),
        Style::DoubleQuoted => {
            let quoted = quoted(&edit.text);
            quoted[1..quoted.len() - 1].to_owned()
        }
        Style::Block => edit.text.clone(),
        Style::Plain => {
            let new = [
                old.get(..edit.span.start)?,
                &edit.text,
                old.get(edit.span.end..)?,
            ]
            .concat();
            let is_in_flow = source[scalar.span().end..]
                .trim_start()
                .starts_with([',', '}', ']']);
            if !stays_plain(&new.replace('\n', " "), is_in_flow) {
                return Some(Edit {
                    span: scalar.span(),
                    text: yaml::scalar(&new).into_owned(),
                });
            }
            edit.text.clone()
        }
    };
    (!text.contains(char::is_control)).then_some(Edit { span, text })
}

/// Whether YAML reads `text` back without quotes.
fn stays_plain(text: &str, is_in_flow: bool) -> bool {
    let trial = if is_in_flow {
        format!("{{key: {text}}}")
    } else {
        format!("key: {text}")
    };
    let tree = yaml::documents(&trial, &Limits::default())
        .next()
        .and_then(Result::ok);
    tree.is_some_and(|tree| tree.root().get("key").and_then(Node::text) == Some(text))
}
