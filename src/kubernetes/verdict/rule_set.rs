//! Rules by API group and kind.

use std::sync::LazyLock;

use serde::Serialize;

use super::outcome::Verdict;
use super::rule::Rule;
use crate::document::json::{Document, JsonType, Key, Landmarks, Scanner};
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::kinds::{self, kind::BuiltinRule};
use crate::kubernetes::objects::{group_in, qualified_kind};
use crate::options::{Dialect, Options};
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
#[derive(Clone, Debug, Default)]
pub struct RuleSet {
    entries: Vec<KindRule>,
}

#[derive(Clone, Debug)]
struct KindRule {
    group: Box<str>,
    kind: Box<str>,
    rule: Rule,
}

impl RuleSet {
    /// A set with no rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// The built-in rules, one for each of the [`kinds`]. They are compiled on the first call.
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<RuleSet> = LazyLock::new(|| {
            RuleSet::builtin_with(&Options::new())
                .expect("the built-in rules compile, as a test shows")
        });
        BUILTIN.clone()
    }

    /// The built-in rules, compiled with other limits. The dialect of `options` is not used.
    ///
    /// # Errors
    /// If the limits are too low for the rules themselves.
    pub fn builtin_with(options: &Options) -> Result<Self> {
        let mut set = Self::new();
        let mut compiled: Vec<(BuiltinRule, Rule)> = Vec::new();
        for kind in kinds::all() {
            // Kinds that share a rule share its code, which shortens the start of every command.
            let rule = match compiled.iter().find(|(texts, _)| *texts == kind.rule) {
                Some((_, rule)) => rule.clone(),
                None => {
                    let rule = compile_builtin(&kind.rule, options)?;
                    compiled.push((kind.rule, rule.clone()));
                    rule
                }
            };
            set.insert(kind.group(), kind.name(), rule);
        }
        Ok(set)
    }

    /// Adds a rule, in place of any for the same group and kind. The core group is `""`.
    pub fn insert(&mut self, group: &str, kind: &str, rule: Rule) {
        match self
            .entries
            .iter_mut()
            .find(|entry| *entry.kind == *kind && *entry.group == *group)
        {
            Some(entry) => entry.rule = rule,
            None => self.entries.push(KindRule {
                group: group.into(),
                kind: kind.into(),
                rule,
            }),
        }
    }

    /// Adds all the rules of `other`, which override these.
    pub fn merge(&mut self, other: Self) {
        for entry in other.entries {
            self.insert(&entry.group, &entry.kind, entry.rule);
        }
    }

    /// The rule for a group and kind.
    #[inline]
    pub fn get(&self, group: &str, kind: &str) -> Option<&Rule> {
        self.find(group.as_bytes(), kind.as_bytes())
    }

    /// As [`RuleSet::get`], for an object that may not state its group and kind.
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
            .and_then(|(group, kind)| self.get(group, kind));
        found.ok_or_else(|| self.no_rule(group, kind))
    }

    #[inline]
    fn find(&self, group: &[u8], kind: &[u8]) -> Option<&Rule> {
        // Lengths tell nearly all entries apart, without a call to compare bytes.
        let fits =
            |entry: &&KindRule| entry.kind.len() == kind.len() && entry.group.len() == group.len();
        let found = self
            .entries
            .iter()
            .filter(fits)
            .find(|entry| entry.kind.as_bytes() == kind && entry.group.as_bytes() == group);
        found.map(|entry| &entry.rule)
    }

    /// Each group, kind and rule, in the order they were first added.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str, &Rule)> {
        self.entries
            .iter()
            .map(|entry| (&*entry.group, &*entry.kind, &entry.rule))
    }

    /// Gives the verdict of the rule for the document's `apiVersion` and `kind`.
    ///
    /// # Errors
    /// [`ErrorKind::NoRule`] if there is none, or else as [`Rule::verdict`].
    pub fn verdict<'d>(&self, document: &Document<'d>) -> Result<Verdict<'d>> {
        self.rule_for_json(document.json)?.verdict(document)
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
        self.rule_for_json(&project::serialize(object, &TYPE.chunk.demand)?)?
            .verdict_of_object(object)
    }

    #[inline]
    fn rule_for_json(&self, json: &[u8]) -> Result<&Rule> {
        static KEYS: LazyLock<[Key; 2]> = LazyLock::new(|| ["apiVersion", "kind"].map(Key::new));
        let scanner = Scanner::new();
        let [version, kind] = scanner.members(json, &KEYS, &mut Landmarks::default());
        let text =
            |json| (JsonType::at(json, 0) == JsonType::String).then(|| scanner.string(json, 0));
        self.rule_for_type(text(version).as_deref(), text(kind).as_deref())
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
        let namesakes: Vec<_> = self
            .entries
            .iter()
            .filter(|entry| {
                entry.kind.eq_ignore_ascii_case(kind)
                    || kinds::is_near_miss((&entry.group, &entry.kind), (group, kind))
                    || kinds::is_near_miss((group, kind), (&entry.group, &entry.kind))
            })
            .map(|entry| qualified_kind(&entry.group, &entry.kind))
            .collect();
        if !namesakes.is_empty() {
            message += &format!(", only for {}", namesakes.join(" and "));
        }
        message
    }
}

fn compile_builtin(texts: &BuiltinRule, options: &Options) -> Result<Rule> {
    let mut builder = Rule::builder()
        .options(options.clone().dialect(Dialect::Jobcond))
        .success(texts.success);
    if let Some(failure) = texts.failure {
        builder = builder.failure(failure);
    }
    if let Some(reason) = texts.reason {
        builder = builder.reason(reason);
    }
    if let Some(message) = texts.message {
        builder = builder.message(message);
    }
    builder.build()
}
