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
    summary: "A rule for a kind that is nearly a known one",
    details: "A rule applies only to objects of its group and kind. kubectl takes `jobs`, but a rule for\n\
        that is never used, and a Job gets the built-in one. The known kinds are the built-in ones,\n\
        in any case, and those of `--schema`.",
    flagged: "<<'EOF'
version: 1
rules:
  - group: batch
    kind: jobs
    success: condition(\"Complete\")
    failure: condition(\"Failed\")
EOF",
    fixed: "<<'EOF'
version: 1
rules:
  - group: batch
    kind: Job
    success: condition(\"Complete\")
    failure: condition(\"Failed\")
EOF",
    hooks: &[],
};

/// `group_span` and `kind_span` are where the two halves of `named` are written.
#[cfg_attr(
    not(feature = "yaml"),
    allow(dead_code, reason = "rule files are YAML")
)]
pub(crate) fn problem(
    named: KindName<'_>,
    group_span: Range<usize>,
    kind_span: Range<usize>,
    config: &LintConfig,
) -> Option<Problem> {
    if is_wildcard(named.group) || is_wildcard(named.kind) {
        return None;
    }
    let builtin: Vec<KindName<'_>> = kinds::all().map(KindName::of).collect();
    let meant = nearly_named(named, builtin.into_iter().chain(config.described_kinds()))?;
    let message = format!(
        "this rule is for {}, so it doesn't apply to {}",
        shown(&named.to_string()),
        shown(&meant.to_string())
    );
    let group = if meant.group.is_empty() {
        "''"
    } else {
        meant.group
    };
    let help = shown(&format!(
        "write `group: {group}` and `kind: {}`",
        meant.kind
    ));
    let span = if meant.kind == named.kind {
        group_span
    } else {
        kind_span
    };
    Some(Problem::new(span, message, help))
}
