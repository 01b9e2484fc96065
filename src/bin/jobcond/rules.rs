//! `jobcond rules`

use std::path::PathBuf;

use super::{Console, Exit, Failure, judge};
use crate::error::{Error, ErrorKind};
use crate::kubernetes::verdict::{RuleSet, qualified_kind};
use crate::options::Options;
use crate::text::closest;

/// Print the built-in rules as a rule file, to copy and edit
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  jobcond rules batch/Job > rules.yaml")]
pub(super) struct Args {
    /// Only the rules for this `KIND` or `GROUP/KIND`, in any case
    kind: Option<String>,

    /// A rule file to lay over the built-in rules; may be repeated
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
}

pub(super) fn run(args: &Args, options: &Options, console: &mut Console) -> Result<Exit, Failure> {
    let all = judge::load_rules(&args.rules, options)?;
    let mut chosen = RuleSet::new();
    for (group, kind, rule) in all.iter() {
        let names = [kind, &qualified_kind(group, kind)].map(str::to_lowercase);
        if args
            .kind
            .as_ref()
            .is_none_or(|wanted| names.contains(&wanted.to_lowercase()))
        {
            chosen.insert(group, kind, rule.clone());
        }
    }
    if let Some(wanted) = args
        .kind
        .as_ref()
        .filter(|_| chosen.iter().next().is_none())
    {
        let meant = closest(
            wanted.rsplit('/').next().unwrap_or(wanted),
            all.iter().map(|(_, kind, _)| kind),
        );
        let help = meant.map_or_else(
            || "`jobcond rules` shows them all".to_owned(),
            |meant| format!("did you mean `{meant}`?"),
        );
        return Err(
            Error::new(ErrorKind::NoRule, format!("there is no rule for {wanted}"))
                .with_help(help)
                .into(),
        );
    }
    console.line(chosen.to_yaml().trim_end())?;
    Ok(Exit::Success)
}
