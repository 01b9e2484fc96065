//! A rule file that `--rules` would refuse.

use crate::tools::lint::finding::Severity;
use crate::tools::lint::rule::LintRule;

pub(crate) static RULE: LintRule = LintRule {
    name: "invalid-rule-file",
    severity: Severity::Error,
    summary: "A rule file that `--rules` would refuse",
    details: "A rule file has `version: 1` and a list `rules`. Each rule has a `group`, a `kind` and\n\
        a condition or some fact of its kind, and no kind has two rules. Each item of\n\
        the list `causes` has `cause`, `outlook`, `each` and `when`, and no two have one name.",
    flagged: "<<'EOF'
version: 1
rules:
  - group: example.com
    kind: Render
    sucess: status.done
EOF",
    fixed: "<<'EOF'
version: 1
rules:
  - group: example.com
    kind: Render
    success: status.done
EOF",
    hooks: &[],
};
