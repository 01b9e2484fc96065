//! `jobcond rules`

use std::path::PathBuf;

use jobcond::objects::qualified_kind;
use jobcond::unstable::text::closest;
use jobcond::{Error, ErrorKind, Options, RuleSet};

use super::judge;
use super::output::{Console, Exit, Failure};

/// Print the built-in rules as a rule file, to copy and edit
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  jobcond rules batch/Job > rules.yaml")]
pub(super) struct RulesArgs {
    /// Only the rules for this `KIND` or `GROUP/KIND`, in any case
    kind: Option<String>,

    /// A rule file or a Katib Experiment to lay over the built-in rules; may be repeated
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
}

pub(super) fn run(
    args: &RulesArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let all = judge::load_rules(&args.rules, options)?;
    let chosen = match &args.kind {
        Some(wanted) => of_kind(&all, wanted)?,
        None => all,
    };
    console.line(chosen.to_yaml().trim_end())?;
    Ok(Exit::Success)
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
