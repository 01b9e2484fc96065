//! The `{{...}}` that Argo fills in when a workflow runs, which may stand for any text.

use std::ops::Range;

use crate::tools::lint::finding::Finding;
use crate::tools::lint::rules::is_about_several_tests;

/// Each of them in `text`, in order.
pub(super) fn placeholders(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find("{{")?;
        at = start + text[start..].find("}}")? + "}}".len();
        Some(start..at)
    })
}

/// A condition in which each word with a placeholder is replaced, so that all else keeps its place.
pub(super) struct Masked {
    text: String,
    words: Vec<Range<usize>>,
}

impl Masked {
    /// `None` if it has no placeholder.
    pub(super) fn of(condition: &str) -> Option<Self> {
        let mut text = condition.to_owned();
        for placeholder in placeholders(condition) {
            text.replace_range(placeholder.clone(), &"{".repeat(placeholder.len()));
        }
        let mut words: Vec<Range<usize>> = Vec::new();
        for placeholder in placeholders(condition) {
            let done = words.last().map_or(0, |word| word.end);
            if placeholder.start >= done {
                words.push(word_around(&text, done, placeholder));
            }
        }
        for word in &words {
            let is_bound = text[..word.start].trim_end().ends_with(['<', '>']);
            let stand_in = if is_bound { "1" } else { "x" };
            text.replace_range(
                word.clone(),
                &(stand_in.to_owned() + &" ".repeat(word.len() - 1)),
            );
        }
        (!words.is_empty()).then_some(Self { text, words })
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// Whether a finding in [`Masked::text`] stands whatever the placeholders become.
    pub(super) fn is_sure(&self, finding: &Finding) -> bool {
        let span = finding.span();
        // What follows a placeholder may fit what that becomes.
        let start = self.text[..span.start].trim_end().len().saturating_sub(1);
        let touches = |word: &Range<usize>| start < word.end && word.start < span.end;
        !is_about_several_tests(finding) && !self.words.iter().any(touches)
    }
}

/// The word that has `placeholder` in it, which starts no earlier than `earliest`.
fn word_around(text: &str, earliest: usize, placeholder: Range<usize>) -> Range<usize> {
    let is_in_word = |c: char| !c.is_ascii_whitespace() && !"=!(),<>".contains(c);
    let start = earliest
        + text[earliest..placeholder.start]
            .trim_end_matches(is_in_word)
            .len();
    let end = text.len() - text[placeholder.end..].trim_start_matches(is_in_word).len();
    start..end
}
