//! A `$name` that is read as a field.

use crate::tools::lint::finding::Severity;
use crate::tools::lint::rule::LintRule;

pub(crate) static RULE: LintRule = LintRule {
    name: "name-as-field",
    severity: Severity::Warning,
    summary: "A `$name` that is read as a field",
    details: "Names are defined under `let`, at the top of the same YAML document or in the rule, and only\n\
        the default dialect has them. Anywhere else `$name` is a key like any other.",
    flagged: "<<'EOF'
version: 1
rules:
  - {group: example.com, kind: Render, success: $done}
EOF",
    fixed: "<<'EOF'
version: 1
let:
  done: status.phase == \"Done\"
rules:
  - {group: example.com, kind: Render, success: $done}
EOF",
    hooks: &[],
};
