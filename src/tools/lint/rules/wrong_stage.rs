//! A rule that disagrees with one of its own stages.

use crate::tools::lint::finding::Severity;
use crate::tools::lint::rule::LintRule;

pub(crate) static RULE: LintRule = LintRule {
    name: "wrong-stage",
    severity: Severity::Error,
    summary: "A rule that disagrees with one of its own stages",
    details: "A rule, with the parts that it inherits, must give each of its `stages` the `state` that is\n\
        stated there, and the `reason` and `message` if they are. Every kind also has the stage of a\n\
        new object with no `status`. Nothing is reported where the answer rests on the clock, or on\n\
        `metadata` or `spec` that the stage leaves out.",
    flagged: "<<'EOF'
version: 1
rules:
  - group: example.com
    kind: Render
    success: status.phase != \"Broken\"
    stages:
      - {name: queued, state: Running, object: {status: {phase: Queued}}}
      - {name: done, state: Succeeded, object: {status: {phase: Done}}}
EOF",
    fixed: "<<'EOF'
version: 1
rules:
  - group: example.com
    kind: Render
    success: status.phase == \"Done\"
    stages:
      - {name: queued, state: Running, object: {status: {phase: Queued}}}
      - {name: done, state: Succeeded, object: {status: {phase: Done}}}
EOF",
    hooks: &[],
};
