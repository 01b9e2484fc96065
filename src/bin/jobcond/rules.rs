//! `jobcond rules`

use std::path::PathBuf;

use jobcond::causes::CauseRules;
use jobcond::objects::qualified_kind;
use jobcond::unstable::text::closest;
use jobcond::{Error, ErrorKind, Options, RuleSet};

use super::judge;
use super::output::{Console, Exit, Failure};

/// Print the built-in rules as a rule file, to copy and edit
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  jobcond rules batch/Job > rules.yaml\n  jobcond rules --causes OutOfMemory"
)]
pub(super) struct RulesArgs {
    /// Only the rules for this `KIND` or `GROUP/KIND`, in any case
    kind: Option<String>,

    /// Print the rules for causes instead; the argument is then the name of a cause
    #[arg(long)]
    causes: bool,

    /// A rule file or a Katib Experiment to lay over the built-in rules; may be repeated
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
}

pub(super) fn run(
    args: &RulesArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let from_files = judge::load_each(&args.rules, options, |_, _| {})?;
    if args.causes {
        let mut all = judge::over_builtin(from_files.causes, options)?;
        if let Some(wanted) = &args.kind {
            keep_cause(&mut all, wanted)?;
        }
        console.line(all.to_yaml().trim_end())?;
        return Ok(Exit::Success);
    }
    let mut all = RuleSet::builtin_with(options)?;
    all.merge(from_files.rules);
    let chosen = match &args.kind {
        Some(wanted) => of_kind(&all, wanted)?,
        None => all,
    };
    console.line(chosen.to_yaml().trim_end())?;
    Ok(Exit::Success)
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
