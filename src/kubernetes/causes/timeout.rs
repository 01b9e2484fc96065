//! Whether time ran out, so that what held a workload or a Pod up is why it failed.

use super::finding::Finding;
use super::search::Located;
use crate::kubernetes::verdict::Verdict;

/// In a reason, or the name of a cause.
const WORDS: &[&str] = &["deadline", "timeout"];
/// In a controller's message. That may quote a name, so it takes more than a word.
const PHRASES_OF_CONTROLLERS: &[&str] = &["specified deadline", "exceeded its deadline"];
/// An application says these too, and its controller may quote it.
const COMMON_PHRASES: &[&str] = &["deadline exceeded", "timed out"];

pub(super) fn is_reason(reason: Option<&str>) -> bool {
    says(reason, WORDS)
}

pub(super) fn is_ending(finding: &Finding<'_>) -> bool {
    finding.is_ending() && is_reason(Some(&finding.rule.name))
}

pub(super) fn has_ended_workload(verdict: &Verdict<'_>, found: &[Located<'_>]) -> bool {
    let has_exited_by_itself = |it: &Located<'_>| {
        let container = it.finding.container.as_ref();
        it.finding.is_ending() && container.is_some_and(|it| !it.was_stopped)
    };
    is_reason(verdict.reason())
        || says(verdict.message(), PHRASES_OF_CONTROLLERS)
        || (says(verdict.message(), COMMON_PHRASES) && !found.iter().any(has_exited_by_itself))
}

fn says(text: Option<&str>, words: &[&str]) -> bool {
    let text = text.unwrap_or_default().to_lowercase();
    words.iter().any(|word| text.contains(word))
}
