//! The commands, and the options that all of them take.

use std::time::SystemTime;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};
use jobcond::text::listed;
use jobcond::{Dialect, Limits, Options};

use super::{
    check, cluster, completions, eval, explain, format, indexes, lint, lsp, repl, rules, translate,
    wait, why,
};

/// Is this Kubernetes job still running, did it succeed, or did it fail, and why?
#[derive(Debug, Parser)]
#[command(
    name = "jobcond",
    version,
    after_help = "Example:\n  kubectl get jobs -o json | jobcond check"
)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub(super) command: Command,
    #[command(flatten)]
    pub(super) common: CommonArgs,
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    Check(check::CheckArgs),
    Why(why::WhyArgs),
    Wait(wait::WaitArgs),
    #[cfg(feature = "kube")]
    Watch(super::watch::WatchArgs),
    Indexes(indexes::IndexesArgs),
    Eval(eval::EvalArgs),
    Lint(lint::LintArgs),
    Explain(explain::ExplainArgs),
    Translate(translate::TranslateArgs),
    Fmt(format::FormatArgs),
    Repl(repl::ReplArgs),
    Lsp(lsp::LspArgs),
    Rules(rules::RulesArgs),
    Completions(completions::CompletionsArgs),
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Common options")]
pub(super) struct CommonArgs {
    /// The language of the expressions given as arguments
    #[arg(long, global = true, value_parser = dialects(), default_value = Dialect::default().name())]
    dialect: Dialect,

    /// Stop the clock at this RFC 3339 time
    #[arg(long, global = true, value_name = "TIMESTAMP", value_parser = timestamp)]
    now: Option<SystemTime>,

    /// Change a limit that an error names, as in `document_depth=5000`
    #[arg(long, global = true, value_name = "NAME=NUMBER", value_parser = limit)]
    limit: Vec<LimitChange>,
}

impl CommonArgs {
    pub(super) fn options(&self) -> Options {
        let mut limits = Limits::default();
        for change in &self.limit {
            *(change.field)(&mut limits) = change.value;
        }
        let options = Options::new().dialect(self.dialect).limits(limits);
        match self.now {
            Some(now) => options.clock(move || now),
            None => options.clock(cluster::clock::now),
        }
    }
}

fn dialects() -> impl TypedValueParser<Value = Dialect> {
    let values = Dialect::ALL
        .iter()
        .map(|dialect| PossibleValue::new(dialect.name()).help(dialect.summary()));
    PossibleValuesParser::new(values).try_map(|name| name.parse::<Dialect>())
}

fn timestamp(text: &str) -> Result<SystemTime, &'static str> {
    let time = text
        .parse::<jiff::Timestamp>()
        .ok()
        .and_then(|time| SystemTime::try_from(time).ok());
    time.ok_or("expected a time like 2026-01-01T12:00:00Z")
}

type LimitField = fn(&mut Limits) -> &mut usize;

#[derive(Clone, Copy, Debug)]
struct LimitChange {
    field: LimitField,
    value: usize,
}

const LIMITS: [(&str, LimitField); 7] = [
    ("expression_depth", |limits| &mut limits.expression_depth),
    ("expression_bytes", |limits| &mut limits.expression_bytes),
    ("document_bytes", |limits| &mut limits.document_bytes),
    ("document_depth", |limits| &mut limits.document_depth),
    ("work_per_byte", |limits| &mut limits.work_per_byte),
    ("built_per_byte", |limits| &mut limits.built_per_byte),
    ("yaml_alias_nodes", |limits| &mut limits.yaml_alias_nodes),
];

fn limit(text: &str) -> Result<LimitChange, String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=NUMBER")?;
    let Some(&(_, field)) = LIMITS.iter().find(|(known, _)| *known == name) else {
        let names = LIMITS.map(|(known, _)| known);
        return Err(format!("the limits here are {}", listed(&names, "and")));
    };
    let value = value
        .parse()
        .map_err(|_| format!("`{value}` is not a whole number"))?;
    Ok(LimitChange { field, value })
}
