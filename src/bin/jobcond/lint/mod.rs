//! `jobcond lint`

mod config_maps;
mod files;
mod github;
mod linter_args;
mod pages;
mod printer;
mod rewrite;
mod sarif;
mod schemas;
mod source_file;
mod warnings;

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use jobcond::Overlay;
use jobcond::lint::{Linter, Target, kind_meant, resolve_kind, sole_kind};
use jobcond::{Error, Options, Rule};

use crate::input::folder::Exclusions;
use crate::output::{Console, Exit, Failure};
use files::FileLinter;
pub(super) use linter_args::LinterArgs;
pub(super) use printer::drawn;
use printer::{FindingFormat, FindingPrinter};
pub(super) use warnings::{Warnings, misreadings_of, warn, warn_of_misreadings};

/// Find conditions that never hold or hold too early, in Katib Experiments, Argo workflows, rule files and arguments
#[derive(Debug, clap::Args)]
#[command(after_help = include_str!("../help/lint.txt"))]
pub(super) struct LintArgs {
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

    /// A further way to succeed, as `check` takes it; may be repeated
    #[arg(long, value_name = "EXPR")]
    or_success: Vec<String>,

    /// A further way to fail, as `check` takes it; may be repeated
    #[arg(long, value_name = "EXPR")]
    or_failure: Vec<String>,

    /// The kind that is judged, where no file says: `batch/Job`, or a kind alone if it is in one group
    #[arg(long, value_name = "GROUP/KIND")]
    kind: Option<String>,

    #[command(flatten)]
    linter: LinterArgs,

    /// Leave out the files and folders that match this pattern, written as in .gitignore; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// What will run the conditions
    #[arg(long, value_enum, default_value_t = TargetName::Jobcond)]
    target: TargetName,

    /// Apply the safe fixes to the files, and report what is left. Fixed standard input goes to standard output
    #[arg(long, conflicts_with_all = ["expressions", "success", "failure", "or_success", "or_failure"])]
    fix: bool,

    /// Show the page of a rule, or list the rules
    #[arg(long, value_name = "NAME")]
    explain: Option<Option<String>>,

    /// List the rules
    #[arg(long, conflicts_with = "explain")]
    list: bool,

    /// How to print the findings
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = FindingFormat::Text)]
    output: FindingFormat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum TargetName {
    /// This program or its library, in the dialect of `--dialect`
    Jobcond,
    /// Katib, with gjson 1.14.1; implied for Experiments and Trials
    Katib,
    /// A resource template of Argo Workflows; implied for workflows
    Argo,
}

pub(super) fn run(
    args: &LintArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    if let Some(Some(name)) = &args.explain {
        return pages::explain(name, console);
    }
    if args.list || args.explain.is_some() {
        return pages::list(console);
    }
    let exclusions = Exclusions::new(&args.exclude)?;
    let (mut linter, base) = args.linter(options, console)?;
    let mut printer = FindingPrinter::new(args.output);
    for expression in &args.expressions {
        printer.print(None, linter.expression(expression), console)?;
    }
    let findings = args.overlay().lint(&linter, base.as_ref());
    printer.print(None, findings, console)?;

    let mut paths: Vec<_> = args.files.iter().map(PathBuf::as_path).collect();
    if paths.is_empty() && !args.has_expressions() {
        paths.push(Path::new("-"));
    }
    config_maps::gather(&mut linter, &paths, &exclusions, options.get_limits());
    let mut files = FileLinter {
        linter: &linter,
        limits: *options.get_limits(),
        fix: args.fix,
        exclusions: &exclusions,
        printer: &mut printer,
    };
    for path in paths {
        let result = files.lint(path, console);
        console.recover(result)?;
    }
    printer.finish(args.fix, console)
}

impl LintArgs {
    fn has_expressions(&self) -> bool {
        !self.expressions.is_empty() || !self.overlay().is_empty()
    }

    fn overlay(&self) -> Overlay {
        Overlay {
            success: self.success.clone(),
            failure: self.failure.clone(),
            or_success: self.or_success.clone(),
            or_failure: self.or_failure.clone(),
            awaited: None,
        }
    }

    /// The linter, and the kind's rule that `--or-success` and `--or-failure` add to.
    fn linter(
        &self,
        options: &Options,
        console: &mut Console,
    ) -> Result<(Linter, Option<Rule>), Error> {
        let target = match self.target {
            TargetName::Jobcond => Target::Jobcond,
            TargetName::Katib => Target::Katib,
            TargetName::Argo => Target::Argo,
        };
        let (linter, schemas) = self.linter.load(options, console)?;
        let rules = self.linter.rules(options)?;
        let mut linter = linter.target(target).rules(rules.clone());
        let kind = match &self.kind {
            Some(name) => Some(resolve_kind(name, &rules, &schemas)?),
            None if self.has_expressions() => sole_kind(&schemas)?,
            // Files name their own kinds.
            None => None,
        };
        let mut base = None;
        if let Some((group, kind)) = kind {
            linter = linter.kind(group, kind);
            if !self.or_success.is_empty() || !self.or_failure.is_empty() {
                base = rules.get(group, kind).cloned();
            }
            if schemas.is_empty()
                && let Some(meant) = kind_meant(group, kind, &rules)
            {
                console.warn(&format!(
                    "`--kind` names no known kind; did you mean `{meant}`?"
                ));
            }
        }
        for schema in schemas {
            linter = linter.schema(schema);
        }
        Ok((linter, base))
    }
}
