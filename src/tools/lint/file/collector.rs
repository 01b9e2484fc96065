//! Gathers the findings of one text: moves each to its place there, and drops those that are turned off.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::field::YamlField;
use super::{comments, scalar_edit, swallowed};
use crate::error::Error;
use crate::tools::lint::finding::Finding;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::raw_text::is_helm_template;
use crate::tools::lint::rules::{invalid_rule_file, unquoted_yaml};
use crate::tools::lint::setting::LintConfig;

pub(super) struct FindingCollector<'a> {
    pub(super) config: &'a LintConfig,
    pub(super) text: &'a str,
    pub(super) findings: Vec<Finding>,
    /// How many findings are wanted.
    most: usize,
    allowed_in_file: HashSet<&'a str>,
    /// The place in `findings`, by start and message. An anchored condition is checked at each alias,
    /// and reported once.
    reported: HashMap<(usize, String), usize>,
}

impl<'a> FindingCollector<'a> {
    pub(super) fn new(config: &'a LintConfig, text: &'a str, most: usize) -> Self {
        let mut allowed_in_file: HashSet<_> = comments::allowed_in_file(text).collect();
        allowed_in_file.extend(&config.allowed);
        Self {
            config,
            text,
            findings: Vec::new(),
            most,
            allowed_in_file,
            reported: HashMap::new(),
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.findings.len() >= self.most
    }

    /// Reports the expressions that YAML didn't leave as they were written, and tells whether there were any.
    pub(super) fn report_swallowed<'y>(
        &mut self,
        fields: impl Iterator<Item = YamlField<'y>>,
    ) -> bool {
        let mut has_reported = false;
        for field in fields {
            if let Some(problem) = swallowed::in_field(self.text, field, &self.config.options) {
                let finding = unquoted_yaml::RULE.finding(problem);
                has_reported |= self.is_full() || !self.is_allowed(Some(field), &finding);
                self.add(Some(field), finding);
            }
        }
        has_reported
    }

    /// Reports what `--rules` would refuse.
    pub(super) fn report_invalid(&mut self, error: &Error) {
        let help = error
            .help()
            .unwrap_or("`jobcond rules` prints a rule file to go by");
        let problem = Problem::new(error.span().unwrap_or_default(), error.message(), help);
        self.add(None, invalid_rule_file::RULE.finding(problem));
    }

    /// As [`FindingCollector::add_within`], unless Helm has yet to fill the text in.
    pub(super) fn add_unless_templated(&mut self, field: YamlField<'_>, finding: Finding) {
        if !field.value.text().is_some_and(is_helm_template) {
            self.add_within(field, finding);
        }
    }

    /// Adds a finding whose spans count within the text of `field`.
    pub(super) fn add_within(&mut self, field: YamlField<'_>, mut finding: Finding) {
        let problem = &mut finding.problem;
        problem.span = field.value.source_span(problem.span.clone());
        for slot in problem.edits_mut() {
            if let Some(edit) = slot {
                *slot = scalar_edit::in_file(self.text, field.value, edit);
            }
        }
        self.add(Some(field), finding);
    }

    /// Adds a finding whose spans count within the whole text.
    pub(super) fn add(&mut self, field: Option<YamlField<'_>>, finding: Finding) {
        if self.is_full() || self.is_allowed(field, &finding) {
            return;
        }
        match self
            .reported
            .entry((finding.span().start, finding.message().to_owned()))
        {
            Entry::Vacant(entry) => {
                entry.insert(self.findings.len());
                self.findings.push(match field {
                    Some(field) => finding.in_field(field.name, field.part),
                    None => finding,
                });
            }
            // An edit must suit each use.
            Entry::Occupied(entry) => {
                let reported = &mut self.findings[*entry.get()].problem;
                if reported.fix != finding.problem.fix {
                    reported.fix = None;
                }
                if reported.suggestion != finding.problem.suggestion {
                    reported.suggestion = None;
                }
            }
        }
    }

    fn is_allowed(&self, field: Option<YamlField<'_>>, finding: &Finding) -> bool {
        let span = field.map_or(finding.span(), YamlField::span);
        self.allowed_in_file.contains(finding.rule())
            || comments::allows(self.text, span, finding.rule())
    }
}
