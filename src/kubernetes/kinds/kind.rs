//! The record of a kind: a user's keys, over those of the built-in files.

use std::fmt;
use std::sync::{LazyLock, OnceLock};

use super::expression::Expression;
use super::facts::{EVIDENCE_FOR, Facts, FactsJson, STAGES};
use super::facts_file;
use super::pattern::{self, Exactness};
use super::stage::{self, Stage};
use super::upstream::Upstream;
use crate::document::json::Document;
use crate::kubernetes::pack::{self, IS_TESTED, PackedRule};
use crate::kubernetes::rule_file::Names;
use crate::kubernetes::typed;
use crate::sort;

/// What the rule files say of a kind, beside its rule. It is read on first use.
pub struct Kind {
    group: Box<str>,
    name: Box<str>,
    /// What users' rules say of it.
    given: FactsJson,
    is_conventions: bool,
    facts: OnceLock<Box<Facts>>,
    stages: OnceLock<Vec<Stage>>,
}

impl Kind {
    pub(super) fn packed(rule: &PackedRule) -> Self {
        Self {
            is_conventions: rule.is_conventions(),
            ..Self::with_facts(rule.group, rule.kind, FactsJson::new())
        }
    }

    /// `given` must have passed [`facts_file::check`].
    pub(crate) fn with_facts(group: &str, name: &str, given: FactsJson) -> Self {
        Self {
            group: group.into(),
            name: name.into(),
            given,
            is_conventions: false,
            facts: OnceLock::new(),
            stages: OnceLock::new(),
        }
    }

    /// The API group, such as `batch`. The core group is `""`. It may be a wildcard.
    pub fn group(&self) -> &str {
        &self.group
    }

    /// The `kind` of its objects, such as `Job`, or `*` for any.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether its group or its name stands for many.
    pub fn is_wildcard(&self) -> bool {
        pattern::is_wildcard(&self.group) || pattern::is_wildcard(&self.name)
    }

    /// Whether it is for objects of this API group and kind.
    pub fn matches(&self, group: &str, kind: &str) -> bool {
        pattern::matches(&self.name, kind.as_bytes())
            && pattern::matches(&self.group, group.as_bytes())
    }

    /// The `apiVersion` that the stages show, such as `batch/v1`. The rule applies to any version.
    pub fn api_version(&self) -> String {
        let version = self.facts().version.as_deref().unwrap_or("v1");
        match self.group() {
            "" => version.to_owned(),
            "*" => format!("example.com/{version}"),
            group => format!("{}/{version}", group.replace('*', "example")),
        }
    }

    /// The `kind` that the stages show.
    pub(super) fn shown_name(&self) -> &str {
        if pattern::is_wildcard(&self.name) {
            "Example"
        } else {
            &self.name
        }
    }

    /// What kubectl takes for it, beside its name and its plural.
    pub fn short_names(&self) -> &[String] {
        &self.facts().short_names
    }

    /// What is worth knowing about its rule, in a line.
    pub fn note(&self) -> &str {
        &self.facts().note
    }

    /// The source code that the record was read from.
    pub fn source(&self) -> Option<&Upstream> {
        self.facts().source.as_ref()
    }

    /// Whether it is no job but keeps running, as a Deployment does. Its verdict may then change again.
    pub fn is_ongoing(&self) -> bool {
        self.facts().ongoing
    }

    /// Whether its objects are nearly always part of another workload, as a Pod is.
    pub fn is_part(&self) -> bool {
        self.facts().part
    }

    /// Sample objects: a new one, and then those of the rule's `stages`.
    ///
    /// The built-in ones are written by a model from the [source](Self::source), not recorded on a cluster.
    /// Every outcome has its stages, but where a controller has many reasons for one, only some do.
    pub fn life_cycle(&self) -> &[Stage] {
        self.stages.get_or_init(|| {
            let given = self.given.get(STAGES).map(|json| json.get());
            let builtin = || {
                self.builtin_entries()
                    .iter()
                    .rev()
                    .find_map(|it| it.stages())
            };
            let json = given.or_else(builtin).unwrap_or("[]");
            stage::life_cycle(self, typed::parse(json.as_bytes()).expect(IS_TESTED))
        })
    }

    /// How far an object has got, if the kind has words for that, as in `2 of 3 are ready`.
    pub(crate) fn progress(&self, document: &Document<'_>) -> Option<String> {
        self.progress_expression()?.text(document)
    }

    pub(crate) fn progress_expression(&self) -> Option<&Expression> {
        let by_convention = || {
            let conventions = super::conventions().facts().progress.as_ref();
            conventions.filter(|_| self.is_ongoing())
        };
        self.facts().progress.as_ref().or_else(by_convention)
    }

    /// Its `evidenceFor`. This is asked of every kind, so it reads the facts only of the few that have one.
    pub(crate) fn evidence_for(&self) -> Option<&Expression> {
        static HAVING: LazyLock<Vec<&PackedRule>> = LazyLock::new(|| {
            pack::RULES
                .iter()
                .filter(|it| it.evidence_for.is_some())
                .collect()
        });
        let has_one = self.given.contains_key(EVIDENCE_FOR)
            || HAVING
                .iter()
                .any(|rule| self.matches(rule.group, rule.kind));
        has_one.then(|| self.facts())?.evidence_for.as_ref()
    }

    pub(crate) fn is_conventions(&self) -> bool {
        self.is_conventions
    }

    pub(crate) fn exactness(&self) -> Exactness {
        Exactness::of(&self.group, &self.name)
    }

    pub(crate) fn given(&self) -> &FactsJson {
        &self.given
    }

    pub(crate) fn facts(&self) -> &Facts {
        self.facts.get_or_init(|| {
            let json = serde_json::to_string(&self.facts_json()).expect("its keys are text");
            typed::parse(json.as_bytes()).expect(IS_TESTED)
        })
    }

    pub(crate) fn facts_json(&self) -> FactsJson {
        let mut all = FactsJson::new();
        for packed in self.builtin_entries() {
            let tree = packed.entry();
            let names = Names::of_packed(tree.root());
            all.extend(facts_file::read(tree.root(), &names).expect(IS_TESTED));
        }
        all.extend(self.given.clone());
        all
    }

    /// Those that are for this kind, the most exact last.
    fn builtin_entries(&self) -> Vec<&'static PackedRule> {
        let is_for_this = |rule: &&PackedRule| {
            pattern::matches(rule.kind, self.name.as_bytes())
                && pattern::matches(rule.group, self.group.as_bytes())
                && (self.is_conventions || !rule.is_conventions())
        };
        let mut entries: Vec<_> = pack::RULES.iter().filter(is_for_this).collect();
        sort::by_key(&mut entries, |rule| {
            (Exactness::of(rule.group, rule.kind), rule.is_conventions())
        });
        // What a wildcard says beside its rule is for the kinds that it judges.
        let decides = |rule: &PackedRule| rule.has_conditions || rule.reports == Some("false");
        if let Some(&deciding) = entries.iter().rfind(|rule| decides(rule)) {
            entries.retain(|&rule| !decides(rule) || std::ptr::eq(rule, deciding));
        }
        entries
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kind")
            .field("group", &self.group)
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}
