//! The selectors that advice in Argo's dialect offers.

use super::halves::Half;
use super::kind_name::KindName;
use super::knowledge::final_states;
use super::setting::{LintContext, Setting};
use crate::compiler::{Purpose, Unit};
use crate::options::Dialect;
use crate::syntax::ast::{Expr, ExprKind, SelectorOperator};
use crate::syntax::selector::requirement_text;
use crate::tools::export::{self, Language};

impl Setting<'_> {
    /// A selector that tells this outcome of the kind: its rule's condition, or the nearest that Argo can say.
    pub(crate) fn selector_for(&self, half: Half) -> Option<String> {
        self.model(half)
            .or_else(|| self.selector_of_counts(half))
            .or_else(|| self.selector_of_states(half))
    }

    /// A number that the manifest leaves open is named in angle brackets.
    fn selector_of_counts(&self, half: Half) -> Option<String> {
        if self.kind != Some(KindName::JOB) {
            return None;
        }
        let job = self.step.and_then(|step| step.job).unwrap_or_default();
        Some(match (half, job.completions, job.most_failed_pods()) {
            (Half::Success, Some(completions @ 1..), _) => {
                format!("status.succeeded > {}", completions - 1)
            }
            (Half::Success, ..) => "status.succeeded == <completions>".to_owned(),
            (Half::Failure, _, Some(most)) => format!("status.failed > {most}"),
            (Half::Failure, _, None) => "status.failed > <backoffLimit>".to_owned(),
        })
    }

    /// One for the words that mean this outcome, in a state field that is in no list and tells it by itself.
    pub(crate) fn selector_of_states(&self, half: Half) -> Option<String> {
        let samples = self.samples();
        for field in self
            .states()
            .iter()
            .filter(|field| !field.path.contains('#'))
        {
            let words = final_states(field, half);
            let operator = match words {
                [] => continue,
                [_] => SelectorOperator::Equal,
                _ => SelectorOperator::In,
            };
            if samples.shows_only_for(half.state(), &field.path, words) {
                let words: Vec<_> = words.iter().map(String::as_str).collect();
                return Some(requirement_text(&field.path, operator, &words));
            }
        }
        None
    }

    /// The selector for text that Argo refuses, if the default dialect reads it and each of its
    /// comparisons becomes one requirement.
    pub(crate) fn selector_meant_by(&self, source: &str, half: Option<Half>) -> Option<String> {
        let options = self.config.options.clone().dialect(Dialect::Jobcond);
        let meant = Unit::new(source, Dialect::Jobcond, Purpose::Condition)
            .parse(&options)
            .ok()?;
        let selector =
            export::condition(source, half.map(Half::part), Language::Argo, &options).ok()?;
        let parsed = Unit::new(selector.text(), Dialect::Argo, Purpose::Condition)
            .parse(&options)
            .ok()?;
        let is_comparison = |expr: &&Expr| matches!(expr.kind, ExprKind::Compare(..));
        let comparisons = meant.descendants().filter(is_comparison).count();
        (1..=comparisons)
            .contains(&parsed.requirements().count())
            .then(|| selector.text().to_owned())
    }
}

impl LintContext<'_> {
    /// What to test in place of a list's items.
    pub(crate) fn list_help(&self) -> String {
        let instead = match self
            .setting
            .selector_for(self.half.unwrap_or(Half::Success))
        {
            Some(selector) => format!("write `{selector}`"),
            None => "test a phase or a counter, if the kind has one".to_owned(),
        };
        format!("Argo can't search a list, and reaches an item only by its position; {instead}")
    }
}
