//! A name under `let` that nothing uses.

use crate::tools::lint::finding::Severity;
use crate::tools::lint::rule::LintRule;

pub(crate) static RULE: LintRule = LintRule {
    name: "unused-name",
    severity: Severity::Warning,
    summary: "A name under `let` that nothing uses",
    details: "A name is used as `$name`. Without the `$` it reads a field, and its definition is neither\n\
        run nor checked.",
    flagged: "<<'EOF'
version: 1
let:
  done: status.phase == \"Done\"
rules:
  - {group: example.com, kind: Render, success: done}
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
