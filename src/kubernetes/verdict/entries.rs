//! What a rule set has for each group and kind, and how the one for an object is found.

use std::cmp::{Ordering, Reverse};
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::guards::GuardKeys;
use super::rule::Rule;
use super::rule_file;
use crate::kubernetes::kinds::facts::{FactsJson, REPORTS};
use crate::kubernetes::kinds::{self, Kind, pattern};
use crate::kubernetes::pack::{self, IS_TESTED, PackedRule};
use crate::kubernetes::rule_file::Names;
use crate::options::Options;

/// Whose rule a verdict rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Basis {
    /// A built-in rule alone.
    BuiltIn,
    /// A user's rule, at least in part.
    Yours,
    /// The conventions, as no rule names its kind.
    Convention,
}

/// What an entry's key `reports` says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reports {
    Never,
    /// Its kind's record has the condition.
    Sometimes,
}

impl Reports {
    fn of(text: &str) -> Self {
        match text.trim_matches('"').trim() {
            "false" => Self::Never,
            _ => Self::Sometimes,
        }
    }
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) kind: Arc<Kind>,
    /// `None` if it only describes the kind.
    rule: Option<EntryRule>,
    pub(super) reports: Option<Reports>,
}

#[derive(Clone)]
enum EntryRule {
    BuiltIn(Arc<LazyRule>),
    Yours(Rule),
}

struct LazyRule {
    packed: &'static PackedRule,
    options: Arc<Options>,
    compiled: OnceLock<Rule>,
}

impl LazyRule {
    #[cold]
    fn compile(&self) -> Rule {
        let tree = self.packed.entry();
        let entry = rule_file::entry(tree.root(), &Names::for_packed()).expect(IS_TESTED);
        let sources = entry.sources(&entry.expansions().expect(IS_TESTED));
        Rule::compile_trusted(sources, entry.guard_keys(), &self.options)
    }
}

impl Entry {
    /// A user's. kubectl takes `job` for `Job`, and a rule that was passed over could hide a failure.
    pub(super) fn given(group: &str, kind: &str, rule: Option<Rule>, facts: FactsJson) -> Self {
        let meant = kinds::in_any_case(group, kind);
        let (group, kind) = meant.map_or((group, kind), |it| (it.group(), it.name()));
        Self {
            reports: facts.get(REPORTS).map(|json| Reports::of(json.get())),
            kind: Arc::new(Kind::with_facts(group, kind, facts)),
            rule: rule.map(EntryRule::Yours),
        }
    }

    #[inline]
    pub(super) fn rule(&self) -> Option<&Rule> {
        Some(match self.rule.as_ref()? {
            EntryRule::BuiltIn(lazy) => lazy.compiled.get_or_init(|| lazy.compile()),
            EntryRule::Yours(rule) => rule,
        })
    }

    /// Whether it settles how its objects are judged, so that no less exact entry does.
    #[inline]
    fn decides(&self) -> bool {
        self.rule.is_some() || self.reports == Some(Reports::Never)
    }

    pub(super) fn basis(&self) -> Option<Basis> {
        Some(match self.rule.as_ref()? {
            EntryRule::BuiltIn(_) if self.kind.is_conventions() => Basis::Convention,
            EntryRule::BuiltIn(_) => Basis::BuiltIn,
            EntryRule::Yours(_) => Basis::Yours,
        })
    }

    /// Lengths tell nearly all names apart, without a call to compare bytes.
    #[inline]
    fn compare(&self, group: &[u8], kind: &[u8]) -> Ordering {
        let (own_group, own_kind) = (self.kind.group().as_bytes(), self.kind.name().as_bytes());
        (own_kind.len(), own_group.len())
            .cmp(&(kind.len(), group.len()))
            .then_with(|| own_kind.cmp(kind))
            // An empty text points nowhere, which is very slow in glibc's `memcmp` for AVX-512.
            .then_with(|| match group {
                [] => Ordering::Equal,
                _ => own_group.cmp(group),
            })
    }
}

#[derive(Clone, Default)]
pub(super) struct Entries {
    /// In the order that they were first added.
    list: Vec<Entry>,
    /// Every position in `list`, in the order of [`Entry::compare`].
    sorted: Vec<usize>,
    /// The positions of the wildcards, the most exact first.
    wildcards: Vec<usize>,
    /// For what none of `list` decides.
    pub(super) conventions: Option<Entry>,
}

impl Entries {
    pub(super) fn builtin(options: &Options) -> Self {
        let options = Arc::new(options.clone());
        let entries = kinds::PACKED
            .iter()
            .zip(pack::RULES)
            .map(|(kind, packed)| Entry {
                kind: kind.clone(),
                reports: packed.reports.map(Reports::of),
                rule: packed.has_conditions.then(|| {
                    EntryRule::BuiltIn(Arc::new(LazyRule {
                        packed,
                        options: options.clone(),
                        compiled: OnceLock::new(),
                    }))
                }),
            });
        entries.collect()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.list.iter()
    }

    /// Those for an object of this group and kind, the most exact first.
    #[inline]
    pub(super) fn matching(&self, group: &[u8], kind: &[u8]) -> impl Iterator<Item = &Entry> {
        let exact = self.search(group, kind).ok().map(|at| self.sorted[at]);
        let wildcards = self.wildcards.iter().copied().filter(move |&position| {
            let record = &self.list[position].kind;
            pattern::matches(record.name(), kind) && pattern::matches(record.group(), group)
        });
        let positions = exact.into_iter().chain(wildcards);
        positions.map(|position| &self.list[position])
    }

    /// The most exact of [`Self::matching`] that has a rule, or says that the kind needs none.
    #[inline]
    pub(super) fn deciding(&self, group: &[u8], kind: &[u8]) -> Option<&Entry> {
        self.matching(group, kind).find(|entry| entry.decides())
    }

    /// Puts `entry` in the place of any of the same group and kind. What it leaves out stays as that one
    /// has it, or else as the built-in rule has it.
    pub(super) fn lay(&mut self, mut entry: Entry) {
        if entry.kind.is_conventions() {
            self.conventions = Some(entry);
            return;
        }
        let kind = entry.kind.clone();
        let keys = GuardKeys::read(|key| Some(kind.given().get(key)?.get() == "true"));
        let (group, name) = (kind.group().as_bytes(), kind.name().as_bytes());
        let place = self.search(group, name);
        let replaced = place.ok().map(|at| &self.list[self.sorted[at]]);

        match &mut entry.rule {
            Some(EntryRule::Yours(rule)) => {
                let mut matching = self.matching(group, name);
                let builtin = matching.find(|it| it.basis() == Some(Basis::BuiltIn));
                if let Some(beneath) = replaced.into_iter().chain(builtin).find_map(Entry::rule) {
                    *rule = rule.over(beneath);
                }
            }
            Some(EntryRule::BuiltIn(_)) => {}
            None if entry.reports == Some(Reports::Never) => {}
            None if keys == GuardKeys::default() => {
                entry.rule = replaced.and_then(|it| it.rule.clone());
            }
            None => {
                let beneath = self.deciding(group, name).and_then(Entry::rule);
                entry.rule = beneath.map(|rule| EntryRule::Yours(rule.with_guard_keys(keys)));
            }
        }
        // A rule for a kind that never reports shows that the user knows better.
        let is_overruled = |it: &Reports| *it == Reports::Never && entry.rule.is_some();
        let reports_beneath = replaced.and_then(|it| it.reports);
        entry.reports = entry
            .reports
            .or(reports_beneath.filter(|it| !is_overruled(it)));
        if let Some(replaced) = replaced.filter(|it| !it.kind.given().is_empty()) {
            let mut facts = replaced.kind.given().clone();
            facts.extend(kind.given().clone());
            entry.kind = Arc::new(Kind::with_facts(kind.group(), kind.name(), facts));
        }
        self.put(entry, place);
    }

    /// `place` is what [`Self::search`] gives for it.
    fn put(&mut self, entry: Entry, place: Result<usize, usize>) {
        match place {
            Ok(at) => self.list[self.sorted[at]] = entry,
            Err(at) => {
                self.sorted.insert(at, self.list.len());
                if entry.kind.is_wildcard() {
                    let rank = |it: &Entry| Reverse(it.kind.exactness());
                    let is_before = |&other: &usize| rank(&self.list[other]) <= rank(&entry);
                    let at = self.wildcards.partition_point(is_before);
                    self.wildcards.insert(at, self.list.len());
                }
                self.list.push(entry);
            }
        }
    }

    #[inline]
    fn search(&self, group: &[u8], kind: &[u8]) -> Result<usize, usize> {
        self.sorted
            .binary_search_by(|&position| self.list[position].compare(group, kind))
    }
}

impl FromIterator<Entry> for Entries {
    fn from_iter<I: IntoIterator<Item = Entry>>(all: I) -> Self {
        let mut entries = Self::default();
        for entry in all {
            if entry.kind.is_conventions() {
                entries.conventions = Some(entry);
                continue;
            }
            let place = entries.search(entry.kind.group().as_bytes(), entry.kind.name().as_bytes());
            entries.put(entry, place);
        }
        entries
    }
}

impl fmt::Debug for Entries {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = self.iter().map(|entry| &entry.kind);
        f.debug_list().entries(kinds).finish()
    }
}
