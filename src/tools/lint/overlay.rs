//! Conditions that are laid over a kind's rule, as on a command line: their findings.

use super::analysis::check_conditions;
use super::finding::Finding;
use super::halves::Half;
use super::linter::Linter;
use super::rule::Extent;
use super::rules::{is_about_outcome, jsonpath, label_selector};
use super::setting::{LintConfig, LintContext, Setting};
use super::target::Target;
use crate::error::Error;
use crate::kubernetes::diagnosis::Overlay;
use crate::kubernetes::verdict::Rule;
use crate::options::{Dialect, Options};
use crate::part::Part;

/// One condition of an overlay, or of the rule under it.
struct LaidCondition<'a> {
    half: Half,
    text: &'a str,
    setting: Setting<'a>,
    /// How a finding names it; `None` if it is the rule's.
    field: Option<&'static str>,
}

const AWAITED: &str = "for";

impl Overlay {
    /// Adds the linter's advice to an error of [`Overlay::rule`]. It knows text in kubectl's languages,
    /// which to the parser is just malformed.
    pub fn with_better_help(&self, error: Error, options: &Options) -> Error {
        let findings = self.lint(&Linter::new().options(options.clone()), None);
        let rules = [jsonpath::RULE.name, label_selector::RULE.name];
        error.map_each(|error| {
            let explains = |finding: &&Finding| {
                rules.contains(&finding.rule()) && finding.part() == error.part()
            };
            match findings.iter().find(explains) {
                Some(finding) => {
                    error.with_help(format!("{}; {}", finding.message(), finding.help()))
                }
                None => error,
            }
        })
    }

    /// Checks these conditions together with those of `base` that stay, and reports on these.
    pub fn lint(&self, linter: &Linter, base: Option<&Rule>) -> Vec<Finding> {
        let config = &linter.config;
        if config.target == Target::Argo && self.or_success.is_empty() && self.or_failure.is_empty()
        {
            return linter.conditions(self.success.as_deref(), self.failure.as_deref());
        }
        let conditions = self.conditions(config, base);
        let texts: Vec<_> = conditions
            .iter()
            .map(|it| LintContext::condition(&it.setting, it.half, it.text))
            .collect();
        let adds_to_unknown_rule = base.is_none()
            && ((!self.or_success.is_empty() && !self.replaces(Part::Success))
                || (!self.or_failure.is_empty() && !self.replaces(Part::Failure)));

        let extent = if adds_to_unknown_rule {
            Extent::Part
        } else {
            Extent::WholeHalves
        };

        let mut all = Vec::new();
        for (condition, findings) in conditions.iter().zip(check_conditions(&texts, extent)) {
            let Some(field) = condition.field else {
                continue;
            };
            for finding in findings {
                if field != AWAITED || !is_about_outcome(&finding) {
                    let finding = finding.in_field(field, Some(condition.half.part()));
                    all.push(finding.in_source(condition.text));
                }
            }
        }
        all
    }

    /// The overlay's own come first in each half, so that a finding about the half goes to them.
    fn conditions<'a>(
        &'a self,
        config: &'a LintConfig,
        base: Option<&'a Rule>,
    ) -> Vec<LaidCondition<'a>> {
        let in_dialect = |dialect| Setting::new(config, dialect, Target::Jobcond, None);
        let own = [
            (Half::Success, AWAITED, self.awaited.as_slice()),
            (Half::Success, Half::Success.name(), self.success.as_slice()),
            (Half::Success, "or-success", &self.or_success),
            (Half::Failure, Half::Failure.name(), self.failure.as_slice()),
            (Half::Failure, "or-failure", &self.or_failure),
        ];
        let mut conditions = Vec::new();
        for (half, field, texts) in own {
            conditions.extend(texts.iter().map(|text| LaidCondition {
                half,
                text,
                setting: match field {
                    AWAITED => in_dialect(Dialect::default()),
                    _ => config.default_setting(),
                },
                field: Some(field),
            }));
        }
        for half in Half::BOTH
            .into_iter()
            .filter(|&half| !self.replaces(half.part()))
        {
            let sources = base.into_iter().flat_map(|rule| rule.sources(half.part()));
            conditions.extend(sources.map(|source| LaidCondition {
                half,
                text: source.text(),
                setting: in_dialect(source.dialect()),
                field: None,
            }));
        }
        conditions
    }
}
