//! `jobcond lint`

mod files;
mod kind;
mod pages;
mod report;
mod sarif;
mod warnings;

use std::path::PathBuf;

use annotate_snippets::Renderer;
use clap::ValueEnum;

use super::{Console, Exit, Failure, input};
use crate::error::Result;
use crate::options::Options;
use crate::tools::lint::rules::wrong_outcome;
use crate::tools::lint::{Linter, Schema, Target};
use report::{Format, Report};
pub(super) use warnings::Warnings;

/// Find conditions that never hold or hold too early, in Katib Experiments, rule files and arguments
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Exit status: 2 on bad usage or an unreadable file, else 1 if there is any finding, else 0.\n\n\
    Examples:\n  jobcond lint --fix experiments/\n  \
    jobcond lint --target katib --kind batch/Job --success 'status.conditions.#(type==\"Complete\")'"
)]
pub(super) struct Args {
    /// YAML or JSON files, or folders of them; standard input for `-`, or if nothing else is given
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// An expression to check, which need not be a condition; may be repeated
    #[arg(short, long = "expr", value_name = "EXPR", allow_hyphen_values = true)]
    expressions: Vec<String>,

    /// A success condition to check
    #[arg(long, value_name = "EXPR")]
    success: Option<String>,

    /// A failure condition to check
    #[arg(long, value_name = "EXPR")]
    failure: Option<String>,

    /// The kind that is judged, where no file says: `batch/Job`, or a kind alone if it is in one group
    #[arg(long, value_name = "GROUP/KIND")]
    kind: Option<String>,

    /// A CRD or an OpenAPI v3 document to check fields against; may be repeated
    #[arg(long, value_name = "FILE")]
    schema: Vec<PathBuf>,

    /// What will run the conditions
    #[arg(long, value_enum, default_value_t = TargetName::Jobcond)]
    target: TargetName,

    /// Turn a rule off; may be repeated, or list several with commas
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    allow: Vec<String>,

    /// Apply the safe fixes to the files, and report what is left. Fixed standard input goes to standard output
    #[arg(long, conflicts_with_all = ["expressions", "success", "failure"])]
    fix: bool,

    /// Show the page of a rule, or list the rules
    #[arg(long, value_name = "NAME")]
    explain: Option<Option<String>>,

    /// List the rules
    #[arg(long, conflicts_with = "explain")]
    list: bool,

    /// How to print the findings
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = Format::Text)]
    output: Format,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum TargetName {
    /// This program or its library, in the dialect of `--dialect`
    Jobcond,
    /// Katib, with gjson 1.14.1; implied for Experiments and Trials
    Katib,
}

pub(super) fn run(args: &Args, options: &Options, console: &mut Console) -> Result<Exit, Failure> {
    match &args.explain {
        Some(Some(name)) => return pages::explain(name, console),
        None if !args.list => {}
        _ => return pages::list(console),
    }
    let linter = args.linter(options)?;
    let mut report = Report::new(args.output);
    for expression in &args.expressions {
        report.add(None, &linter.expression(expression), console)?;
    }
    report.add(
        None,
        &linter.conditions(args.success.as_deref(), args.failure.as_deref()),
        console,
    )?;

    let standard_input =
        (args.files.is_empty() && !args.has_expressions()).then(|| PathBuf::from("-"));
    let mut files = files::Files {
        linter: &linter,
        limits: options.limits,
        fix: args.fix,
        report: &mut report,
    };
    for path in args.files.iter().chain(&standard_input) {
        let result = files.lint(path, console);
        console.recover(result)?;
    }
    report.finish(args.fix, console)
}

impl Args {
    fn has_expressions(&self) -> bool {
        !self.expressions.is_empty() || self.success.is_some() || self.failure.is_some()
    }

    fn linter(&self, options: &Options) -> Result<Linter> {
        let target = if self.target == TargetName::Katib {
            Target::Katib
        } else {
            Target::Jobcond
        };
        let linter = Linter::new().options(options.clone()).target(target);
        let mut linter = self
            .allow
            .iter()
            .try_fold(linter, |linter, name| linter.allow(name))?;
        let read = |path: &PathBuf| {
            let schema = Schema::from_yaml(&input::read_text(path, &options.limits)?);
            schema.map_err(|error| error.with_origin(path.display().to_string()))
        };
        let schemas = self.schema.iter().map(read).collect::<Result<Vec<_>>>()?;
        match &self.kind {
            Some(name) => {
                let (group, kind) = kind::resolve(name, &schemas)?;
                linter = linter.kind(group, kind);
            }
            None if self.has_expressions() => kind::require_one(&schemas)?,
            None => {}
        }
        Ok(schemas.into_iter().fold(linter, Linter::schema))
    }
}

/// The findings of one expression, each drawn for a terminal. `kind` is a group and a kind.
pub(super) fn hints(
    text: &str,
    is_condition: bool,
    kind: Option<(&str, &str)>,
    options: &Options,
    renderer: &Renderer,
) -> Vec<String> {
    let linter = Linter::new().options(options.clone());
    let linter = kind
        .into_iter()
        .fold(linter, |linter, (group, kind)| linter.kind(group, kind));
    let findings = if is_condition {
        linter.conditions(Some(text), None)
    } else {
        linter.expression(text)
    };
    // A lone condition may be meant for either outcome.
    let findings = findings
        .iter()
        .filter(|finding| finding.rule() != wrong_outcome::RULE.name);
    findings
        .map(|finding| finding.render_with(renderer, None))
        .collect()
}
