//! Gathers the findings of one text: moves each to its place there, and drops those that are turned off.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::{comments, scalar_edit, swallowed};
use crate::document::yaml::Node;
use crate::error::{Error, Result};
use crate::kubernetes::rule_file::{Expansion, YamlField};
use crate::options::{Dialect, Options};
use crate::syntax;
use crate::tools::lint::finding::Finding;
use crate::tools::lint::problem::{Edit, Problem};
use crate::tools::lint::raw_text::is_helm_template;
use crate::tools::lint::rules::{
    invalid_expression, invalid_rule_file, is_about_use, unquoted_yaml,
};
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
    /// How often each definition under a `let` is used, by where it starts.
    uses: HashMap<usize, usize>,
    /// By the place in `findings`.
    fixes_of_definitions: HashMap<usize, DefinitionFix>,
}

/// A fix in a definition is safe only if each use of that calls for it.
struct DefinitionFix {
    definition: usize,
    times_found: usize,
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
            uses: HashMap::new(),
            fixes_of_definitions: HashMap::new(),
        }
    }

    pub(super) fn finish(mut self) -> Vec<Finding> {
        for (place, fix) in self.fixes_of_definitions {
            let problem = &mut self.findings[place].problem;
            if self.uses.get(&fix.definition) != Some(&fix.times_found) && problem.fix.is_some() {
                problem.suggestion = problem.fix.take();
            }
        }
        self.findings
    }

    pub(super) fn count_uses(&mut self, expansion: &Expansion<'_>) {
        for used in &expansion.uses {
            *self
                .uses
                .entry(used.definition.scalar.span().start)
                .or_default() += 1;
            self.count_uses(&used.definition);
        }
    }

    pub(super) fn is_used(&self, definition: Node<'_>) -> bool {
        self.uses.contains_key(&definition.span().start)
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

    /// Reports an error as [`FindingCollector::report_invalid`] does.
    pub(super) fn unless_invalid<T>(&mut self, result: Result<T>) -> Option<T> {
        result.inspect_err(|error| self.report_invalid(error)).ok()
    }

    /// As [`FindingCollector::add_within`], unless Helm has yet to fill the text in.
    pub(super) fn add_unless_templated(
        &mut self,
        field: YamlField<'_>,
        text: &Expansion<'_>,
        finding: Finding,
    ) {
        if !is_helm_template(text.text()) {
            self.add_within(field, text, finding);
        }
    }

    /// Adds a finding whose spans count within the text of `field` with its names written out.
    pub(super) fn add_within(
        &mut self,
        field: YamlField<'_>,
        expansion: &Expansion<'_>,
        mut finding: Finding,
    ) {
        if finding.rule() == invalid_expression::RULE.name
            && let Some((definition, error)) = malformed_definition(expansion, &self.config.options)
        {
            let located = definition.locate(error);
            let help = located.help().unwrap_or(finding.help()).to_owned();
            finding.problem =
                Problem::new(located.span().unwrap_or_default(), located.message(), help);
            return self.add(Some(field), finding);
        }
        let mut span = finding.span();
        if is_about_use(&finding) {
            let mut uses = expansion.uses.iter().map(|it| it.expanded.clone());
            span = uses
                .find(|it| it.start <= span.start && span.end <= it.end)
                .unwrap_or(span);
        }
        let (scalar, span) = expansion.place(span);
        finding.problem.span = scalar.source_span(span);
        let mut fixed_scalar = None;
        for slot in finding.problem.edits_mut() {
            *slot = slot.take().and_then(|edit| {
                let (scalar, span) = expansion.place(edit.span());
                // An edit over a name would put its definition in its place, or lose a parenthesis.
                if scalar.text()?.get(span.clone()) != expansion.text().get(edit.span()) {
                    return None;
                }
                fixed_scalar = Some(scalar.span().start);
                scalar_edit::in_file(self.text, scalar, &Edit { span, ..edit })
            });
        }

        let is_in_definition = scalar.span() != field.value.span();
        if is_in_definition && comments::allows(self.text, scalar.span(), finding.rule()) {
            return;
        }
        let key = (finding.span().start, finding.message().to_owned());
        let is_counted = !self.is_allowed(Some(field), &finding);
        self.add(Some(field), finding);
        if let Some(definition) = fixed_scalar.filter(|&start| start != field.value.span().start)
            && let Some(&place) = self.reported.get(&key)
        {
            let first = DefinitionFix {
                definition,
                times_found: 0,
            };
            self.fixes_of_definitions
                .entry(place)
                .or_insert(first)
                .times_found += usize::from(is_counted);
        }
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

    pub(super) fn is_allowed(&self, field: Option<YamlField<'_>>, finding: &Finding) -> bool {
        let span = field.map_or(finding.span(), YamlField::span);
        self.allowed_in_file.contains(finding.rule())
            || comments::allows(self.text, span, finding.rule())
    }
}

/// The innermost definition that doesn't parse by itself. At a use, its fault may show only in the text after it.
fn malformed_definition<'e, 'y>(
    expansion: &'e Expansion<'y>,
    options: &Options,
) -> Option<(&'e Expansion<'y>, Error)> {
    let options = options.clone().dialect(Dialect::Jobcond);
    expansion.uses.iter().find_map(|used| {
        let error = syntax::parse(used.definition.text(), &options).err()?;
        Some(malformed_definition(&used.definition, &options).unwrap_or((&used.definition, error)))
    })
}
