//! Applies the safe fixes to a file's text, and leaves every other byte alone.

use super::scan::{scan, split_byte_order_mark};
use crate::error::Result;
use crate::sort;
use crate::tools::lint::finding::Finding;
use crate::tools::lint::rule::LintRule;
use crate::tools::lint::rules::{invalid_expression, unquoted_yaml};
use crate::tools::lint::setting::LintConfig;

/// One fix can bring another to light. Fixes that still come after this many rounds undo each other.
const ROUNDS: usize = 32;

pub(crate) fn fix(config: &LintConfig, text: &str) -> Result<String> {
    let all_findings = |text: &str| scan(config, text, usize::MAX).map(Option::unwrap_or_default);
    let (mark, body) = split_byte_order_mark(text);
    let mut current = body.to_owned();
    let mut findings = all_findings(body)?;
    for _ in 0..ROUNDS {
        let next = apply(&current, &findings);
        if next != current
            && let Ok(next_findings) = all_findings(&next)
            && !is_worse(&next_findings, &findings)
        {
            current = next;
            findings = next_findings;
        } else {
            current.insert_str(0, mark);
            return Ok(current);
        }
    }
    Ok(text.to_owned())
}

fn is_worse(after: &[Finding], before: &[Finding]) -> bool {
    let has_more = |rule| count(after, rule) > count(before, rule);
    // Quoting an expression may bring its own errors to light.
    let was_quoted = count(before, &unquoted_yaml::RULE) > 0;
    has_more(&unquoted_yaml::RULE) || (has_more(&invalid_expression::RULE) && !was_quoted)
}

fn count(findings: &[Finding], rule: &LintRule) -> usize {
    findings
        .iter()
        .filter(|finding| finding.rule() == rule.name)
        .count()
}

/// Of edits that overlap, the first is made, and the next round sees to the others.
fn apply(text: &str, findings: &[Finding]) -> String {
    let mut edits: Vec<_> = findings.iter().flat_map(Finding::fix).collect();
    sort::by_key(&mut edits, |edit| edit.span.start);
    let mut fixed = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        if edit.span.start >= copied {
            fixed += &text[copied..edit.span.start];
            fixed += &edit.replacement;
            copied = edit.span.end;
        }
    }
    fixed + &text[copied..]
}
