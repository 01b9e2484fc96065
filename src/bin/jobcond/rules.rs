//! `jobcond rules`

use jobcond::causes::CauseRules;
use jobcond::diagnosis::Basis;
use jobcond::export::{self, HealthChecks};
use jobcond::objects::qualified_kind;
use jobcond::text::{abridged, closest};
use jobcond::{Error, ErrorKind, Options, RuleSet};

use super::judge::RuleFilesArgs;
use super::output::{Console, Exit, Failure, LONGEST_NAME};
use super::table::Table;

/// Print the built-in rules as a rule file to copy and edit, or as health checks for Flux or Argo CD
#[derive(Debug, clap::Args)]
#[command(after_help = include_str!("help/rules.txt"))]
pub(super) struct RulesArgs {
    /// Only the rules for this `KIND` or `GROUP/KIND`, in any case
    kind: Option<String>,

    /// Print the rules for causes instead; the argument is then the name of a cause
    #[arg(long)]
    causes: bool,

    #[command(flatten)]
    files: RuleFilesArgs,

    /// What to print the rules as
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = RulesFormat::Yaml, conflicts_with = "causes")]
    output: RulesFormat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum RulesFormat {
    /// A rule file
    Yaml,
    /// A line for each kind, with what is worth knowing about its rule
    Table,
    /// Entries for `healthCheckExprs`, in a Flux Kustomization or HelmRelease
    Flux,
    /// Health scripts, in Argo CD's ConfigMap `argocd-cm`
    Argocd,
}

impl RulesFormat {
    fn is_export(self) -> bool {
        matches!(self, Self::Flux | Self::Argocd)
    }
}

pub(super) fn run(
    args: &RulesArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    // In another language, a mistake is past finding.
    let warnings = args.output.is_export().then_some(&mut *console);
    let mut chosen = args.files.load(options, warnings)?;
    if args.causes {
        if let Some(wanted) = &args.kind {
            keep_cause(chosen.causes_mut(), wanted)?;
        }
        console.lines(chosen.causes().to_yaml().trim_end().lines())?;
        return Ok(Exit::Success);
    }
    if let Some(wanted) = &args.kind {
        keep_kind(&mut chosen, wanted)?;
    } else if args.output.is_export() && args.files.names_any() {
        // The built-in ones would take the place of the tool's own checks, unasked.
        let all = chosen.clone();
        chosen.retain(|kind| all.basis(kind.group(), kind.name()) == Some(Basis::Yours));
    }
    let checks = match args.output {
        RulesFormat::Yaml => {
            console.lines(chosen.to_yaml().trim_end().lines())?;
            return Ok(Exit::Success);
        }
        RulesFormat::Table => return print_table(&chosen, console),
        _ if chosen.kinds().next().is_none() => {
            let message = "the files have only rules for causes, and those are no health checks";
            return Err(Error::new(ErrorKind::NoRule, message).into());
        }
        RulesFormat::Flux => export::flux(&chosen),
        RulesFormat::Argocd => export::argo_cd(&chosen),
    };
    let is_asked_for = args.kind.is_some() || args.files.names_any();
    print_checks(&checks, is_asked_for, console)
}

fn print_table(rules: &RuleSet, console: &mut Console) -> Result<Exit, Failure> {
    let mut table = Table::default();
    table.add(["KIND", "RULE", "NOTE"]);
    for kind in rules.kinds() {
        let name = qualified_kind(kind.group(), kind.name());
        let is_yours = rules.basis(kind.group(), kind.name()) == Some(Basis::Yours);
        let basis = if is_yours { "yours" } else { "built-in" };
        table.add([&abridged(&name, LONGEST_NAME), basis, kind.note()]);
    }
    console.lines(table.take_lines())?;
    Ok(Exit::Success)
}

/// A rule that is left out is an error if it `is_asked_for`, and otherwise a warning.
fn print_checks(
    checks: &HealthChecks,
    is_asked_for: bool,
    console: &mut Console,
) -> Result<Exit, Failure> {
    if !checks.yaml().is_empty() {
        console.lines(checks.yaml().trim_end().lines())?;
    }
    for note in checks.notes() {
        console.aside(format_args!("note: {note}"));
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

/// A kind that only a wildcard covers gets that rule.
fn keep_kind(rules: &mut RuleSet, wanted: &str) -> Result<(), Error> {
    let all = rules.clone();
    let is_wanted = |name: &str| name.to_lowercase() == wanted.to_lowercase();
    rules.retain(|kind| {
        is_wanted(kind.name()) || is_wanted(&qualified_kind(kind.group(), kind.name()))
    });
    if rules.kinds().next().is_some() {
        return Ok(());
    }
    if let Some((group, kind)) = wanted.split_once('/')
        && let Some(rule) = all.get(group, kind)
    {
        return rules.insert(group, kind, rule.clone());
    }
    let wanted_kind = wanted.rsplit_once('/').map_or(wanted, |(_, kind)| kind);
    let help = match closest(wanted_kind, all.kinds().map(|kind| kind.name())) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`jobcond rules` shows them all".to_owned(),
    };
    Err(Error::new(ErrorKind::NoRule, format!("there is no rule for {wanted}")).with_help(help))
}
