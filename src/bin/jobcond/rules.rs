//! `jobcond rules`

use std::path::PathBuf;

use jobcond::causes::CauseRules;
use jobcond::export::{self, HealthChecks};
use jobcond::objects::qualified_kind;
use jobcond::text::{closest, printable};
use jobcond::{Error, ErrorKind, Options, RuleSet};

use super::judge;
use super::lint::Warnings;
use super::output::{Console, Exit, Failure};

/// Print the built-in rules as a rule file to copy and edit, or as health checks for Flux or Argo CD
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Exit status: 0, or 1 if a rule that was named or is in a file can't be exported, or 2 on an error.\n\n\
    Examples:\n  jobcond rules batch/Job > rules.yaml\n  jobcond rules -o flux TFJob\n  jobcond rules --causes OutOfMemory"
)]
pub(super) struct RulesArgs {
    /// Only the rules for this `KIND` or `GROUP/KIND`, in any case
    kind: Option<String>,

    /// Print the rules for causes instead; the argument is then the name of a cause
    #[arg(long)]
    causes: bool,

    /// A rule file, a Katib Experiment or an Argo workflow to lay over the built-in rules, or to export by itself; may be repeated
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,

    /// What to print the rules as
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = RulesFormat::Yaml, conflicts_with = "causes")]
    output: RulesFormat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum RulesFormat {
    /// A rule file
    Yaml,
    /// Entries for `healthCheckExprs`, in a Flux Kustomization or HelmRelease
    Flux,
    /// Health scripts, in Argo CD's ConfigMap `argocd-cm`
    Argocd,
}

pub(super) fn run(
    args: &RulesArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let from_files = judge::load_each(&args.rules, options, |name, text| {
        // In another language, a mistake is past finding.
        if args.output != RulesFormat::Yaml {
            Warnings::rule_file(name, text, options, console);
        }
    })?;
    if args.causes {
        let mut all = judge::over_builtin(from_files.causes, options)?;
        if let Some(wanted) = &args.kind {
            keep_cause(&mut all, wanted)?;
        }
        console.line(all.to_yaml().trim_end())?;
        return Ok(Exit::Success);
    }
    let mut all = RuleSet::builtin_with(options)?;
    all.merge(from_files.rules.clone());
    let chosen = match &args.kind {
        Some(wanted) => of_kind(&all, wanted)?,
        // The built-in ones would take the place of the tool's own checks, unasked.
        None if args.output != RulesFormat::Yaml && !args.rules.is_empty() => from_files.rules,
        None => all,
    };
    let checks = match args.output {
        RulesFormat::Yaml => {
            console.line(chosen.to_yaml().trim_end())?;
            return Ok(Exit::Success);
        }
        _ if chosen.iter().next().is_none() => {
            let message = "the files have only rules for causes, and those are no health checks";
            return Err(Error::new(ErrorKind::NoRule, message).into());
        }
        RulesFormat::Flux => export::flux(&chosen),
        RulesFormat::Argocd => export::argo_cd(&chosen),
    };
    let is_asked_for = args.kind.is_some() || !args.rules.is_empty();
    print_checks(&checks, is_asked_for, console)
}

/// A rule that is left out is an error if it `is_asked_for`, and otherwise a warning.
fn print_checks(
    checks: &HealthChecks,
    is_asked_for: bool,
    console: &mut Console,
) -> Result<Exit, Failure> {
    if !checks.yaml().is_empty() {
        console.line(checks.yaml().trim_end())?;
    }
    for note in checks.notes() {
        console.aside(format_args!("note: {}", printable(note)));
    }
    let mut exit = Exit::Success;
    for rule in checks.left_out() {
        let context = format!("{} is left out", qualified_kind(rule.group(), rule.kind()));
        if is_asked_for {
            console.show_error(&rule.reason().clone().with_context(&context));
            exit = Exit::Negative;
        } else {
            console.warn(&format!("{context}: {}", rule.reason().message()));
        }
    }
    Ok(exit)
}

fn keep_cause(all: &mut CauseRules, wanted: &str) -> Result<(), Error> {
    let is_wanted = |name: &str| name.eq_ignore_ascii_case(wanted);
    if all.names().any(is_wanted) {
        all.retain(is_wanted);
        return Ok(());
    }
    let help = match closest(wanted, all.names()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`jobcond rules --causes` shows them all".to_owned(),
    };
    Err(Error::new(ErrorKind::NoRule, format!("there is no cause {wanted}")).with_help(help))
}

fn of_kind(all: &RuleSet, wanted: &str) -> Result<RuleSet, Error> {
    let is_wanted = |name: &str| name.to_lowercase() == wanted.to_lowercase();
    let mut chosen = RuleSet::new();
    for (group, kind, rule) in all.iter() {
        if is_wanted(kind) || is_wanted(&qualified_kind(group, kind)) {
            chosen.insert(group, kind, rule.clone());
        }
    }
    if chosen.iter().next().is_some() {
        return Ok(chosen);
    }
    let wanted_kind = wanted.rsplit_once('/').map_or(wanted, |(_, kind)| kind);
    let help = match closest(wanted_kind, all.iter().map(|(_, kind, _)| kind)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`jobcond rules` shows them all".to_owned(),
    };
    Err(Error::new(ErrorKind::NoRule, format!("there is no rule for {wanted}")).with_help(help))
}
