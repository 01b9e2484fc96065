//! YAML that swallows part of an unquoted expression.

use crate::tools::lint::finding::Severity;
use crate::tools::lint::rule::LintRule;

pub(crate) static RULE: LintRule = LintRule {
    name: "unquoted-yaml",
    severity: Severity::Error,
    summary: "YAML that swallows part of an unquoted expression",
    details: "In an unquoted YAML value, a space and `#` start a comment, a leading `!` starts a tag,\n\
        and a leading `[` or `{` starts a collection. What is left may still be a valid\n\
        condition, with another meaning. Single quotes keep all of it.",
    flagged: "<<'EOF'
version: 1
rules:
  - group: example.com
    kind: Render
    success: status.frames | #(done == true)
EOF",
    fixed: "<<'EOF'
version: 1
rules:
  - group: example.com
    kind: Render
    success: 'status.frames | #(done == true)'
EOF",
    hooks: &[],
};
