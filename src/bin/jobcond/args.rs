//! The commands, and the options that all of them take.

use std::time::SystemTime;

use clap::{Parser, Subcommand, ValueEnum};

use super::{check, completions, eval, explain, indexes, lint, repl, rewrite, rules, wait};
use crate::options::{Dialect, Limits, Options};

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
    pub(super) common: Common,
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    Check(check::Args),
    Wait(wait::Args),
    Indexes(indexes::Args),
    Eval(eval::Args),
    Lint(lint::Args),
    Explain(explain::Args),
    Translate(rewrite::TranslateArgs),
    Fmt(rewrite::FormatArgs),
    Repl(repl::Args),
    Rules(rules::Args),
    Completions(completions::Args),
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Common options")]
pub(super) struct Common {
    /// The language of the expressions given as arguments
    #[arg(long, global = true, value_enum, default_value_t = DialectName::Jobcond)]
    dialect: DialectName,

    /// Stop the clock at this RFC 3339 time
    #[arg(long, global = true, value_name = "TIMESTAMP", value_parser = timestamp)]
    now: Option<SystemTime>,

    /// Change a limit that an error names, as in `document_depth=5000`
    #[arg(long, global = true, value_name = "NAME=NUMBER", value_parser = limit)]
    limit: Vec<(LimitField, usize)>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(super) enum DialectName {
    /// gjson paths with logic, comparisons and functions
    Jobcond,
    /// gjson alone, as Katib runs it
    Gjson,
}

impl From<DialectName> for Dialect {
    fn from(name: DialectName) -> Self {
        match name {
            DialectName::Jobcond => Self::Jobcond,
            DialectName::Gjson => Self::Gjson,
        }
    }
}

impl Common {
    pub(super) fn options(&self) -> Options {
        let mut limits = Limits::default();
        self.limit
            .iter()
            .for_each(|(field, value)| *field(&mut limits) = *value);
        let options = Options::new().dialect(self.dialect.into()).limits(limits);
        match self.now {
            Some(now) => options.clock(move || now),
            None => options,
        }
    }
}

fn timestamp(text: &str) -> Result<SystemTime, &'static str> {
    let time = text
        .parse::<jiff::Timestamp>()
        .ok()
        .and_then(|time| SystemTime::try_from(time).ok());
    time.ok_or("expected a time like 2026-01-01T12:00:00Z")
}

type LimitField = fn(&mut Limits) -> &mut usize;

const LIMITS: [(&str, LimitField); 7] = [
    ("expression_depth", |limits| &mut limits.expression_depth),
    ("expression_bytes", |limits| &mut limits.expression_bytes),
    ("document_bytes", |limits| &mut limits.document_bytes),
    ("document_depth", |limits| &mut limits.document_depth),
    ("work_per_byte", |limits| &mut limits.work_per_byte),
    ("built_per_byte", |limits| &mut limits.built_per_byte),
    ("yaml_alias_nodes", |limits| &mut limits.yaml_alias_nodes),
];

fn limit(text: &str) -> Result<(LimitField, usize), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=NUMBER")?;
    let field = LIMITS.iter().find(|limit| limit.0 == name);
    let field = field.ok_or_else(|| {
        format!(
            "the limits here are {}",
            crate::text::listed(&LIMITS.map(|limit| limit.0), "and")
        )
    })?;
    Ok((
        field.1,
        value
            .parse()
            .map_err(|_| format!("`{value}` is not a whole number"))?,
    ))
}
