//! Warns of a condition type that an object's kind never has.
//!
//! The linter doesn't look into `lower(type)`, so it is shown the type as a plain `condition` call.

use std::collections::HashSet;

use jobcond::kinds;
use jobcond::lint::Linter;
use jobcond::objects::Object;
use serde_json::json;

use super::KubectlTest;
use crate::output::Console;

const LINT_RULE: &str = "unknown-state";

pub(crate) struct TypeSpelling {
    types: Vec<String>,
    /// By group and kind.
    checked: HashSet<(&'static str, &'static str)>,
}

impl TypeSpelling {
    pub(crate) fn new(tests: &[KubectlTest]) -> Self {
        let types = tests.iter().filter_map(|it| it.condition_type.clone());
        Self {
            types: types.collect(),
            checked: HashSet::new(),
        }
    }

    /// Checks the types against a built-in kind, the first time that it is met.
    pub(crate) fn meet(&mut self, object: &Object<'_>, console: &mut Console) {
        if self.types.is_empty() {
            return;
        }
        let kind = object.group().zip(object.kind());
        let Some(kind) = kind.and_then(|(group, name)| kinds::get(group, name)) else {
            return;
        };
        if !self.checked.insert((kind.group(), kind.name())) {
            return;
        }
        let linter = Linter::new().kind(kind.group(), kind.name());
        for type_ in &self.types {
            let call = format!("condition({})", json!(type_));
            for finding in linter.conditions(Some(&call), None) {
                // The linter's only fix for a type is to its case, which doesn't count here.
                if finding.rule() == LINT_RULE && finding.fix().is_empty() {
                    let (message, help) = (finding.message(), finding.help());
                    console.warn(&format!("`--for`: {message}; {help}"));
                }
            }
        }
    }
}
