//! A linter's settings, and what it is to check.

use std::sync::LazyLock;

use jobcond::lint::{Finding, Linter, Schema, Target, resolve_kind};
use jobcond::{Dialect, Error, ErrorKind, Limits, RuleSet};
use serde::Deserialize;

use crate::{CompiledRuleSet, Shown, clock, to_json};

/// With the host's clock, as WebAssembly has none of its own.
static BUILTIN: LazyLock<RuleSet> =
    LazyLock::new(|| RuleSet::builtin_with(&clock::options(Limits::default())));

/// One run of the linter.
#[derive(Deserialize)]
pub struct LintRequest {
    subject: Subject,
    #[serde(default)]
    dialect: Dialect,
    #[serde(default)]
    target: Target,
    /// As `--kind` takes it.
    kind: Option<String>,
    /// The texts of CRDs and OpenAPI documents.
    #[serde(default)]
    schemas: Vec<String>,
    #[serde(default)]
    allow: Vec<String>,
    #[serde(default)]
    limits: Limits,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Subject {
    Expression(String),
    Conditions {
        success: Option<String>,
        failure: Option<String>,
    },
    Manifest(String),
}

impl LintRequest {
    /// The findings, as a JSON array. It knows the kinds of `set`, or else the built-in ones.
    ///
    /// # Errors
    /// If a setting is wrong, or a manifest is not YAML. A malformed expression is a finding.
    pub fn run(&self, set: Option<&CompiledRuleSet>) -> Result<String, Error> {
        let linter = self.linter(set.map_or(&BUILTIN, |set| &set.rules))?;
        let findings = match &self.subject {
            Subject::Expression(expression) => linter.expression(expression),
            Subject::Conditions { success, failure } => {
                linter.conditions(success.as_deref(), failure.as_deref())
            }
            Subject::Manifest(text) if is_one_word(text) => {
                let message = "expected a manifest, found a path or a name";
                return Err(
                    Error::new(ErrorKind::Document, message).with_help("pass the file's text")
                );
            }
            Subject::Manifest(text) => linter.file(text)?,
        };
        let shown = |finding: Finding| Shown {
            display: finding.to_string(),
            rendered: finding.render(),
            inner: finding,
        };
        Ok(to_json(
            &findings.into_iter().map(shown).collect::<Vec<_>>(),
        ))
    }

    fn linter(&self, rules: &RuleSet) -> Result<Linter, Error> {
        let options = clock::options(self.limits).dialect(self.dialect);
        let mut linter = Linter::new()
            .options(options)
            .target(self.target)
            .rules(rules.clone());
        let mut schemas = Vec::new();
        for (position, text) in self.schemas.iter().enumerate() {
            let named = |error: Error| error.with_origin(format!("schemas[{position}]"));
            schemas.push(Schema::from_yaml(text).map_err(named)?);
        }
        if let Some(name) = &self.kind {
            let (group, kind) = resolve_kind(name, rules, &schemas)?;
            linter = linter.kind(group, kind);
        }
        for schema in schemas {
            linter = linter.schema(schema);
        }
        for rule in &self.allow {
            linter = linter.allow(rule)?;
        }
        Ok(linter)
    }
}

/// Such text is YAML with nothing to check, and would pass for clean.
fn is_one_word(text: &str) -> bool {
    let has_structure = text.contains(['\n', '{', '#']) || text.contains(": ");
    !text.is_empty() && !has_structure
}
