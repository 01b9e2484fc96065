//! A rule for a kind that is nearly a known one.

use std::ops::Range;

use crate::kubernetes::kinds::{self, pattern::is_wildcard};
use crate::tools::lint::finding::Severity;
use crate::tools::lint::kind_choice::nearly_named;
use crate::tools::lint::kind_name::KindName;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::LintRule;
use crate::tools::lint::setting::LintConfig;
use crate::tools::lint::wording::shown;

pub(crate) static RULE: LintRule = LintRule {
    name: "misspelt-kind",
    severity: Severity::Warning,
    hooks: &[],
};

/// `group_span` and `kind_span` are where the two halves of `named` are written, and `taken_as` is the
/// kind that the rule applies to.
#[cfg_attr(
    not(feature = "yaml"),
    allow(dead_code, reason = "rule files are YAML")
)]
pub(crate) fn problem(
    named: KindName<'_>,
    taken_as: KindName<'_>,
    group_span: Range<usize>,
    kind_span: Range<usize>,
    config: &LintConfig,
) -> Option<Problem> {
    if is_wildcard(named.group) || is_wildcard(named.kind) {
        return None;
    }
    let builtin: Vec<KindName<'_>> = kinds::all().map(KindName::of).collect();
    let meant = if taken_as == named {
        nearly_named(named, builtin.into_iter().chain(config.described_kinds()))?
    } else {
        taken_as
    };
    let (written, known) = (shown(&named.to_string()), shown(&meant.to_string()));
    let message = if meant == taken_as {
        format!("{written} is taken as {known}, whose objects don't spell it so")
    } else {
        format!("this rule is for {written}, so it doesn't apply to {known}")
    };
    let group = if meant.group.is_empty() {
        "''"
    } else {
        meant.group
    };
    let help = shown(&format!(
        "write `group: {group}` and `kind: {}`",
        meant.kind
    ));
    let (span, spelling) = if meant.kind == named.kind {
        (group_span, group)
    } else {
        (kind_span, meant.kind)
    };
    let problem = Problem::new(span.clone(), message, help);
    Some(problem.with_fix_if(meant == taken_as, span, spelling))
}
