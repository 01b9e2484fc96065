//! Rules by API group and kind.

use std::sync::{Arc, LazyLock};

use serde::Serialize;

use super::entries::{Basis, Entries, Entry};
use super::outcome::Verdict;
use super::rule::Rule;
use crate::document::json::{Document, JsonType, Key, Landmarks, Scanner};
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::causes::CauseRules;
use crate::kubernetes::kinds::expression::Expression;
use crate::kubernetes::kinds::facts::FactsJson;
use crate::kubernetes::kinds::{self, Kind, pattern};
use crate::kubernetes::objects::{Object, group_in, qualified_kind};
use crate::options::Options;
use crate::text::abridged;
use crate::vm::program::Program;
use crate::vm::project;

/// Picks the rule for an object by its API group and kind, in any version.
///
/// ```
/// use jobcond::{Document, RuleSet, State};
///
/// let pod = br#"{"apiVersion": "v1", "kind": "Pod", "status": {"phase": "Failed", "reason": "Evicted"}}"#;
/// let verdict = RuleSet::builtin().verdict(&Document::parse(pod)?)?;
/// assert_eq!((verdict.state(), verdict.reason()), (State::Failed, Some("Evicted")));
/// # Ok::<(), jobcond::Error>(())
/// ```
///
/// Of the rules whose wildcards match an object, the most exact counts. With none, the built-in set judges
/// by convention. A set holds the rules for causes too, and is cheap to clone and to share.
#[derive(Clone, Debug, Default)]
pub struct RuleSet {
    pub(super) entries: Arc<Entries>,
    causes: CauseRules,
}

impl RuleSet {
    /// A set with no rules and no causes.
    pub fn new() -> Self {
        Self::default()
    }

    /// The built-in rules, one for each of the [`kinds`], and the built-in causes. Each compiles on first use.
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<RuleSet> =
            LazyLock::new(|| RuleSet::builtin_with(&Options::new()));
        BUILTIN.clone()
    }

    /// The same, with another clock or other limits on evaluations. The dialect of `options` is not used.
    pub fn builtin_with(options: &Options) -> Self {
        Self {
            entries: Arc::new(Entries::builtin(options)),
            causes: CauseRules::builtin_with(options),
        }
    }

    /// Adds a rule, over any for the same group and kind. The core group is `""`, and either may be a wildcard.
    ///
    /// A half, a reason or a message that it leaves out stays as it was. A built-in kind is known in any case.
    ///
    /// # Errors
    /// If no object could have the group or the kind.
    ///
    /// ```
    /// use jobcond::{Document, Rule, RuleSet, State};
    ///
    /// let mut rules = RuleSet::builtin();
    /// rules.insert("", "Pod", Rule::builder().success(r#"condition("Ready")"#).build()?)?;
    /// let pod = br#"{"apiVersion": "v1", "kind": "Pod", "status": {"phase": "Failed"}}"#;
    /// assert_eq!(rules.verdict(&Document::parse(pod)?)?.state(), State::Failed);
    /// # Ok::<(), jobcond::Error>(())
    /// ```
    pub fn insert(&mut self, group: &str, kind: &str, rule: Rule) -> Result<()> {
        pattern::check_group(group)?;
        pattern::check_kind(kind)?;
        self.lay(Entry::given(group, kind, Some(rule), FactsJson::new()));
        Ok(())
    }

    /// Lays all the rules and causes of `other` over these, each as [`RuleSet::insert`] does.
    pub fn merge(&mut self, other: Self) {
        for entry in other.entries.iter().chain(&other.entries.conventions) {
            self.lay(entry.clone());
        }
        self.causes.merge(other.causes);
    }

    pub(super) fn lay(&mut self, entry: Entry) {
        Arc::make_mut(&mut self.entries).lay(entry);
    }

    /// Keeps only the kinds that pass the test, with their rules. The causes stay, and the conventions go.
    pub fn retain(&mut self, mut is_kept: impl FnMut(&Kind) -> bool) {
        let kept = self.entries.iter().filter(|entry| is_kept(&entry.kind));
        self.entries = Arc::new(kept.cloned().collect());
    }

    /// The rule that names a group and kind, if only by a wildcard. [`RuleSet::rule_for`] has the conventions too.
    #[inline]
    pub fn get(&self, group: &str, kind: &str) -> Option<&Rule> {
        self.entries
            .deciding(group.as_bytes(), kind.as_bytes())?
            .rule()
    }

    /// Whose the rule is that [`RuleSet::get`] gives.
    pub fn basis(&self, group: &str, kind: &str) -> Option<Basis> {
        self.entries
            .deciding(group.as_bytes(), kind.as_bytes())?
            .basis()
    }

    /// Whether an object says how it stands. Not if the key `reports` of its kind says otherwise, as for a CronJob.
    pub fn reports(&self, object: &Object<'_>) -> bool {
        let (Some(group), Some(kind)) = (object.group(), object.kind()) else {
            return true;
        };
        // What can't be read is no reason to pass an object over.
        let condition = self.reports_condition(group, kind);
        condition.is_none_or(|it| it.test(object.document()).unwrap_or(true))
    }

    /// The key `reports` that counts for a group and kind.
    pub(crate) fn reports_condition(&self, group: &str, kind: &str) -> Option<&Expression> {
        let mut matching = self.entries.matching(group.as_bytes(), kind.as_bytes());
        let entry = matching.find(|it| it.reports.is_some() || it.basis().is_some())?;
        entry.reports?;
        entry.kind.facts().reports.as_ref()
    }

    /// Whether no object of a group and kind [reports](RuleSet::reports).
    pub fn never_reports(&self, group: &str, kind: &str) -> bool {
        let entry = self.entries.deciding(group.as_bytes(), kind.as_bytes());
        entry.is_some_and(|it| it.basis().is_none())
    }

    /// The record of each kind that [never reports](RuleSet::never_reports), wildcards included.
    pub fn silent_kinds(&self) -> impl Iterator<Item = &Kind> {
        self.records()
            .filter(|kind| self.never_reports(kind.group(), kind.name()))
    }

    /// The record of the conventions, if they judge this group and kind.
    pub(crate) fn conventions_for(&self, group: &str, kind: &str) -> Option<&Arc<Kind>> {
        let entry = self.judging(group.as_bytes(), kind.as_bytes())?;
        Some(&entry.kind).filter(|record| record.is_conventions())
    }

    /// The most exact record for a group and kind. The built-in files have one for any kind, with no rule.
    pub fn kind(&self, group: &str, kind: &str) -> Option<&Arc<Kind>> {
        let mut matching = self.entries.matching(group.as_bytes(), kind.as_bytes());
        matching.next().map(|entry| &entry.kind)
    }

    /// The record of each of [`RuleSet::iter`], wildcards included. Nothing is compiled for it.
    pub fn kinds(&self) -> impl Iterator<Item = &Arc<Kind>> {
        let with_rules = self.entries.iter().filter(|entry| entry.basis().is_some());
        with_rules.map(|entry| &entry.kind)
    }

    /// As [`RuleSet::kinds`], with those that have no rule.
    pub(crate) fn records(&self) -> impl Iterator<Item = &Kind> {
        self.entries.iter().map(|entry| &*entry.kind)
    }

    /// The rules for causes.
    pub fn causes(&self) -> &CauseRules {
        &self.causes
    }

    /// The same, to change or replace them.
    pub fn causes_mut(&mut self) -> &mut CauseRules {
        &mut self.causes
    }

    /// As [`RuleSet::get`], or else the conventions, for an object that may not state its group and kind.
    ///
    /// # Errors
    /// [`ErrorKind::NoRule`], saying what is missing.
    ///
    /// ```
    /// let error = jobcond::RuleSet::builtin().rule_for(Some("batch"), Some("job")).unwrap_err();
    /// assert!(error.message().starts_with("there is no rule for batch/job, only for batch/Job"));
    /// ```
    pub fn rule_for(&self, group: Option<&str>, kind: Option<&str>) -> Result<&Rule> {
        let found = group
            .zip(kind)
            .and_then(|(group, kind)| self.find(group.as_bytes(), kind.as_bytes()));
        found.ok_or_else(|| self.no_rule(group, kind))
    }

    #[inline]
    fn find(&self, group: &[u8], kind: &[u8]) -> Option<&Rule> {
        self.judging(group, kind)?.rule()
    }

    #[inline]
    fn judging(&self, group: &[u8], kind: &[u8]) -> Option<&Entry> {
        self.entries.deciding(group, kind).or_else(|| {
            let conventions = self.entries.conventions.as_ref()?;
            // They might pass what the rule that was meant would not.
            let (group, kind) = (str::from_utf8(group).ok()?, str::from_utf8(kind).ok()?);
            (!self.is_misspelt(group, kind)).then_some(conventions)
        })
    }

    /// Each group, kind and rule, in the order they were first added.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str, &Rule)> {
        let entries = self.entries.iter();
        entries.filter_map(|entry| Some((entry.kind.group(), entry.kind.name(), entry.rule()?)))
    }

    /// Gives the verdict of the rule for the document's `apiVersion` and `kind`.
    ///
    /// # Errors
    /// [`ErrorKind::NoRule`] if there is none and the conventions have no answer, or else as [`Rule::verdict`].
    pub fn verdict<'d>(&self, document: &Document<'d>) -> Result<Verdict<'d>> {
        self.rule_for_document(document)?.verdict(document)
    }

    /// As [`RuleSet::verdict`] and [`Rule::verdict_of_value`].
    ///
    /// # Errors
    /// As [`RuleSet::verdict`].
    pub fn verdict_of_value<'v>(&self, value: &'v serde_json::Value) -> Result<Verdict<'v>> {
        let version = value["apiVersion"].as_str().map(str::as_bytes);
        let kind = value["kind"].as_str().map(str::as_bytes);
        self.rule_for_type(version, kind)?.verdict_of_value(value)
    }

    /// As [`RuleSet::verdict`] and [`Rule::verdict_of_object`].
    ///
    /// # Errors
    /// As [`RuleSet::verdict`].
    pub fn verdict_of_object<T: Serialize + ?Sized>(&self, object: &T) -> Result<Verdict<'static>> {
        static TYPE: LazyLock<Program> =
            LazyLock::new(|| Program::compile("[apiVersion,kind]").expect("this is valid"));
        let json = project::serialize(object, &TYPE.chunk.demand)?;
        let rule = self.rule_for_document(&Document::known_valid(&json))?;
        rule.verdict_of_object(object)
    }

    /// As [`RuleSet::rule_for`], by the document's `apiVersion` and `kind`, and with the same errors.
    #[inline]
    pub fn rule_for_document(&self, document: &Document<'_>) -> Result<&Rule> {
        static KEYS: LazyLock<[Key; 2]> = LazyLock::new(|| ["apiVersion", "kind"].map(Key::new));
        let scanner = Scanner::new();
        let [version, kind] = scanner.members(document.json, &KEYS, &mut Landmarks::default());
        let text =
            |json| (JsonType::at(json, 0) == JsonType::String).then(|| scanner.string(json, 0));
        self.rule_for_type(text(version).as_deref(), text(kind).as_deref())
            .or_else(|no_rule| Object::new(*document).check_spelling().and(Err(no_rule)))
    }

    #[inline]
    fn rule_for_type(&self, version: Option<&[u8]>, kind: Option<&[u8]>) -> Result<&Rule> {
        let group = version.map(group_in);
        if let (Some(group), Some(kind)) = (group, kind)
            && let Some(rule) = self.find(group, kind)
        {
            return Ok(rule);
        }
        let group = group.map(String::from_utf8_lossy);
        let kind = kind.map(String::from_utf8_lossy);
        Err(self.no_rule(group.as_deref(), kind.as_deref()))
    }

    /// The error for an object of a group and kind that this set lacks, or that doesn't state them.
    #[cold]
    fn no_rule(&self, group: Option<&str>, kind: Option<&str>) -> Error {
        let message = match (group, kind) {
            (Some(group), Some(kind)) => self.no_rule_for_kind(group, kind),
            (_, None) => "the object has no `kind`, so no rule can be picked for it".to_owned(),
            (None, _) => {
                "the object has no `apiVersion`, so no rule can be picked for it".to_owned()
            }
        };
        Error::new(ErrorKind::NoRule, message)
    }

    fn no_rule_for_kind(&self, group: &str, kind: &str) -> String {
        let mut message = format!(
            "there is no rule for {}",
            abridged(&qualified_kind(group, kind), 100)
        );
        if self.never_reports(group, kind) {
            return message + ", as it never says how it stands";
        }
        let namesakes: Vec<_> = self
            .kinds()
            .map(|known| (known.group(), known.name()))
            .filter(|&known| {
                known.1.eq_ignore_ascii_case(kind)
                    || kinds::is_near_miss(known, (group, kind))
                    || kinds::is_near_miss((group, kind), known)
            })
            .map(|(group, kind)| qualified_kind(group, kind))
            .collect();
        if !namesakes.is_empty() {
            message += &format!(", only for {}", namesakes.join(" and "));
        }
        message
    }
}
