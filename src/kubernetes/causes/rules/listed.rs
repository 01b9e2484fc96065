//! A cause in a set. Its name and its kinds are at hand before a built-in one is read or compiled.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::rule::{CauseRule, Field};
use super::rule_file::entry;
use crate::compiler;
use crate::document::json::Outline;
use crate::error::Error;
use crate::kubernetes::causes::finding::Finding;
use crate::kubernetes::kinds::pattern;
use crate::kubernetes::pack::{IS_TESTED, PackedCause};
use crate::kubernetes::rule_file::Names;
use crate::options::Options;

pub(super) struct ListedCause {
    /// No other cause in the process has had it.
    pub(super) serial: u64,
    pub(super) name: Arc<str>,
    /// `None` if it is for any kind.
    pub(super) kinds: Option<Kinds>,
    /// What a built-in one is compiled from, when it is first tried.
    packed: Option<(&'static PackedCause, Arc<Options>)>,
    compiled: OnceLock<Box<CauseRule>>,
    /// With only its `when`. Most rules never hold, and the rest takes as long to compile.
    condition: OnceLock<Box<CauseRule>>,
}

/// The `group` and `kind` of a cause. Either may be a wildcard.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Kinds {
    pub(super) group: String,
    pub(super) names: Vec<String>,
}

impl Kinds {
    pub(super) fn include(&self, group: &str, kind: &str) -> bool {
        let mut names = self.names.iter();
        pattern::matches(&self.group, group.as_bytes())
            && names.any(|name| pattern::matches(name, kind.as_bytes()))
    }
}

impl PackedCause {
    pub(super) fn is_by_convention(&self) -> bool {
        self.group == Some("*") && self.kinds == ["*"]
    }
}

impl ListedCause {
    pub(super) fn builtin(packed: &'static PackedCause, options: Arc<Options>) -> Self {
        let kinds = packed.group.map(|group| Kinds {
            group: group.to_owned(),
            names: packed.kinds.iter().map(|&name| name.to_owned()).collect(),
        });
        Self {
            serial: new_serial(),
            name: packed.name.into(),
            kinds,
            packed: Some((packed, options)),
            compiled: OnceLock::new(),
            condition: OnceLock::new(),
        }
    }

    #[cfg(feature = "yaml")]
    pub(super) fn yours(rule: CauseRule, kinds: Option<Kinds>) -> Self {
        Self {
            serial: new_serial(),
            name: rule.name.clone(),
            kinds,
            packed: None,
            compiled: Box::new(rule).into(),
            condition: OnceLock::new(),
        }
    }

    pub(super) fn is_builtin(&self) -> bool {
        self.packed.is_some()
    }

    /// Whether it is a built-in one for `'*'`/`'*'`, which reads what is usual in any status.
    pub(super) fn is_by_convention(&self) -> bool {
        self.packed
            .as_ref()
            .is_some_and(|it| it.0.is_by_convention())
    }

    pub(super) fn rule(&self) -> &CauseRule {
        self.compiled.get_or_init(|| self.compile(&Field::ALL))
    }

    /// Its rule, which may lack all its expressions but `when`.
    pub(super) fn outline(&self) -> &CauseRule {
        let condition = || self.condition.get_or_init(|| self.compile(&[Field::When]));
        self.compiled.get().unwrap_or_else(condition)
    }

    /// As [`CauseRule::find`].
    pub(super) fn find(
        &self,
        subject: &Outline<'_>,
        rank: usize,
        first_error: &mut Option<Error>,
    ) -> Option<Finding<'_>> {
        if self.compiled.get().is_none() {
            self.outline().find(subject, rank, first_error)?;
        }
        Some(Finding {
            is_by_convention: self.is_by_convention(),
            is_of_kind: self.kinds.is_some() && !self.is_by_convention(),
            ..self.rule().find(subject, rank, first_error)?
        })
    }

    #[cold]
    fn compile(&self, fields: &[Field]) -> Box<CauseRule> {
        let (packed, options) = self.packed.as_ref().expect("a user's comes compiled");
        let tree = packed.entry();
        let mut entry = entry(tree.root(), &Names::for_packed()).expect(IS_TESTED);
        entry
            .expressions
            .retain(|(field, _)| fields.contains(field));
        let expansions = entry.expansions().expect(IS_TESTED);
        let chunk = compiler::compile_trusted(entry.units(&expansions), options);
        Box::new(entry.rule(&expansions, chunk.expect(IS_TESTED)))
    }
}

fn new_serial() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl fmt::Debug for ListedCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple(&self.name).field(&self.kinds).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::causes::{Evidence, Inquiry};
    use crate::objects::Object;
    use crate::{Document, RuleSet};

    #[test]
    fn a_built_in_cause_compiles_only_when_it_is_tried() {
        let rules = RuleSet::builtin_with(&Options::new());
        let compiled = || {
            let is_compiled = |it: &&Arc<ListedCause>| it.condition.get().is_some();
            rules.causes().list.iter().filter(is_compiled)
        };
        let job = br#"{"apiVersion": "batch/v1", "kind": "Job"}"#;
        let job = Object::new(Document::parse(job).unwrap());
        let verdict = rules.verdict(job.document()).unwrap();

        Inquiry::new(&rules, None).own_causes(&job, &verdict);
        assert_eq!(compiled().count(), 0);
        rules.causes_of(&job, &verdict, &Evidence::new()).unwrap();
        assert!(compiled().count() > 0 && compiled().all(|it| it.kinds.is_none()));
        assert!(compiled().all(|it| it.compiled.get().is_none()));
    }
}
