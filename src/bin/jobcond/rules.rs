//! `jobcond rules`

use std::collections::BTreeMap;

use jobcond::causes::CauseRules;
use jobcond::diagnosis::Basis;
use jobcond::export::{self, HealthChecks, LeftOut};
use jobcond::kinds::Kind;
use jobcond::objects::{Object, qualified_kind};
use jobcond::text::{abridged, closest};
use jobcond::{Document, Error, ErrorKind, Options, Rule, RuleSet};
use serde_json::json;

use super::judge::RuleFilesArgs;
use super::output::{Console, Exit, Failure, LONGEST_NAME};
use super::table::Table;

/// Print the built-in rules as a rule file to copy and edit, or as health checks for Flux or Argo CD
#[derive(Debug, clap::Args)]
#[command(after_help = include_str!("help/rules.txt"))]
pub(super) struct RulesArgs {
    /// Only the rules for each `KIND` or `GROUP/KIND`, in any case
    #[arg(value_name = "KIND")]
    kinds: Vec<String>,

    /// Print the rules for causes instead; each argument is then the name of a cause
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
    let mut rules = args.files.load(options, warnings)?;
    if args.causes {
        keep_causes(rules.causes_mut(), &args.kinds)?;
        console.lines(rules.causes().to_yaml().trim_end().lines())?;
        return Ok(Exit::Success);
    }
    let mut named = Vec::new();
    for wanted in &args.kinds {
        named.extend(kinds_called(wanted, &rules)?);
    }
    match args.output {
        RulesFormat::Yaml => print_yaml(&rules, &named, console),
        RulesFormat::Table => print_table(&rules, &named, console),
        RulesFormat::Flux | RulesFormat::Argocd => {
            if named.is_empty() && args.files.names_any() {
                named = kinds_of_files(&rules)?;
            }
            let checks = export(&rules, &named, args.output);
            print_checks(&checks, !named.is_empty(), console)
        }
    }
}

/// Either may be a wildcard.
#[derive(PartialEq)]
struct KindName {
    group: String,
    kind: String,
}

impl KindName {
    fn of(record: &Kind) -> Self {
        Self {
            group: record.group().to_owned(),
            kind: record.name().to_owned(),
        }
    }

    fn qualified(&self) -> String {
        qualified_kind(&self.group, &self.kind).into_owned()
    }

    fn basis(&self, rules: &RuleSet) -> Basis {
        let basis = rules.basis(&self.group, &self.kind);
        basis.unwrap_or(Basis::Convention)
    }

    /// Whether none of its objects reports. The `reports` of a wildcard may say so by the kind's name.
    fn is_silent(&self, rules: &RuleSet) -> bool {
        let reports = |kind: &str| {
            let json =
                json!({"apiVersion": format!("{}/v1", self.group), "kind": kind}).to_string();
            Document::parse(json.as_bytes()).is_ok_and(|it| rules.reports(&Object::new(it)))
        };
        let record = rules.kind(&self.group, &self.kind);
        let is_excepted =
            record.is_some_and(|it| it.is_wildcard()) && reports("*") && !reports(&self.kind);
        is_excepted || rules.never_reports(&self.group, &self.kind)
    }

    fn rule<'r>(&self, rules: &'r RuleSet) -> Result<&'r Rule, Error> {
        rules.rule_for(Some(&self.group), Some(&self.kind))
    }
}

/// Those that a rule names so, or else the `GROUP/KIND` that a wildcard or the conventions judge.
fn kinds_called(wanted: &str, rules: &RuleSet) -> Result<Vec<KindName>, Error> {
    let is_wanted = |name: &str| name.to_lowercase() == wanted.to_lowercase();
    let is_called = |it: &KindName| is_wanted(&it.kind) || is_wanted(&it.qualified());
    let with_rules = rules.kinds().map(|record| KindName::of(record));
    let found: Vec<_> = with_rules.filter(is_called).collect();
    if !found.is_empty() {
        return Ok(found);
    }
    let mut silent = rules.silent_kinds().map(KindName::of);
    let name = match (silent.find(is_called), wanted.split_once('/')) {
        (Some(name), _) => name,
        (None, Some((group, kind))) if !kind.is_empty() && !kind.contains('/') => KindName {
            group: group.to_owned(),
            kind: kind.to_owned(),
        },
        (None, _) => {
            let error = Error::new(ErrorKind::NoRule, format!("there is no rule for {wanted}"));
            let kind = wanted.rsplit('/').next().unwrap_or_default();
            return Err(
                error.with_help(match closest(kind, rules.kinds().map(|it| it.name())) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => {
                        "name another kind as `GROUP/KIND`; `jobcond rules -o table` shows them all"
                            .to_owned()
                    }
                }),
            );
        }
    };
    if name.is_silent(rules) {
        let name = abridged(&name.qualified(), LONGEST_NAME).into_owned();
        let message = format!("there is no rule for {name}, as it never says how it stands");
        let help = "it has no verdict, and under `wait -f` it only has to exist";
        return Err(Error::new(ErrorKind::NoRule, message).with_help(help));
    }
    if rules.is_inert(&name.group, &name.kind) {
        let error = Error::new(ErrorKind::NoRule, format!("there is no rule for {wanted}"));
        return Err(error.with_help("a kind of Kubernetes' own that has none is passed over"));
    }
    name.rule(rules)?;
    Ok(vec![name])
}

/// The built-in ones would take the place of the tool's own checks, unasked.
fn kinds_of_files(rules: &RuleSet) -> Result<Vec<KindName>, Error> {
    let all = rules.kinds().map(|record| KindName::of(record));
    let own: Vec<_> = all.filter(|it| it.basis(rules) == Basis::Yours).collect();
    if own.is_empty() {
        let message = "the files have only rules for causes, and those are no health checks";
        return Err(Error::new(ErrorKind::NoRule, message));
    }
    Ok(own)
}

fn print_yaml(all: &RuleSet, named: &[KindName], console: &mut Console) -> Result<Exit, Failure> {
    let mut chosen = all.clone();
    if !named.is_empty() {
        chosen.retain(|record| named.contains(&KindName::of(record)));
    }
    for name in named {
        if name.basis(all) == Basis::Convention {
            console.aside(format_args!(
                "note: {} has no rule of its own, so the conventions judge it. They are printed as a starting point",
                name.qualified()
            ));
        }
        if chosen.get(&name.group, &name.kind).is_none() {
            chosen.insert(&name.group, &name.kind, name.rule(all)?.clone())?;
        }
    }
    console.lines(chosen.to_yaml().trim_end().lines())?;
    Ok(Exit::Success)
}

fn print_table(
    rules: &RuleSet,
    named: &[KindName],
    console: &mut Console,
) -> Result<Exit, Failure> {
    let mut table = Table::default();
    table.add(["KIND", "RULE", "NOTE"]);
    let mut add = |name: &KindName, basis: &str, note: &str| {
        table.add([&abridged(&name.qualified(), LONGEST_NAME), basis, note]);
    };
    let all: Vec<_> = rules.kinds().map(|record| KindName::of(record)).collect();
    for name in if named.is_empty() { &all } else { named } {
        let note = rules
            .kind(&name.group, &name.kind)
            .map_or("", |it| it.note());
        match name.basis(rules) {
            Basis::Yours => add(name, "yours", note),
            Basis::Convention => add(name, "convention", "It has no rule of its own"),
            _ => add(name, "built-in", note),
        }
    }
    for record in rules.silent_kinds().filter(|_| named.is_empty()) {
        add(&KindName::of(record), "none", "It never says how it stands");
    }
    console.lines(table.take_lines())?;
    Ok(Exit::Success)
}

fn export(rules: &RuleSet, named: &[KindName], format: RulesFormat) -> HealthChecks {
    let kinds: Vec<_> = named.iter().map(|it| (&*it.group, &*it.kind)).collect();
    match (format, &kinds[..]) {
        (RulesFormat::Flux, []) => export::flux(rules),
        (RulesFormat::Flux, kinds) => export::flux_for(rules, kinds),
        (_, []) => export::argo_cd(rules),
        (_, kinds) => export::argo_cd_for(rules, kinds),
    }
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
    for warning in checks.warnings() {
        console.warn(warning);
    }
    if !is_asked_for {
        warn_of_left_out(checks.left_out(), console);
        return Ok(Exit::Success);
    }
    for rule in checks.left_out() {
        let context = format!("{} is left out", qualified_kind(rule.group(), rule.kind()));
        console.show_error(&rule.reason().clone().with_context(&context));
    }
    Ok(match checks.left_out() {
        [] => Exit::Success,
        _ => Exit::Negative,
    })
}

/// A line for each reason.
fn warn_of_left_out(left_out: &[LeftOut], console: &mut Console) {
    let mut kinds_by_reason = BTreeMap::<_, Vec<_>>::new();
    for rule in left_out {
        let kinds = kinds_by_reason.entry(rule.reason().message()).or_default();
        kinds.push(qualified_kind(rule.group(), rule.kind()));
    }
    for (reason, kinds) in kinds_by_reason {
        let verb = if kinds.len() == 1 { "is" } else { "are" };
        console.warn(&format!("{} {verb} left out: {reason}", kinds.join(", ")));
    }
}

/// Refuses a name that no cause has, in any case.
pub(crate) fn check_cause(all: &CauseRules, name: &str) -> Result<(), Error> {
    if all.names().any(|known| known.eq_ignore_ascii_case(name)) {
        return Ok(());
    }
    let help = match closest(name, all.names()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`jobcond rules --causes` shows them all".to_owned(),
    };
    let message = format!("there is no cause {}", abridged(name, LONGEST_NAME));
    Err(Error::new(ErrorKind::NoRule, message).with_help(help))
}

/// With none `wanted`, it keeps all.
fn keep_causes(all: &mut CauseRules, wanted: &[String]) -> Result<(), Error> {
    for name in wanted {
        check_cause(all, name)?;
    }
    if !wanted.is_empty() {
        all.retain(|known| wanted.iter().any(|name| known.eq_ignore_ascii_case(name)));
    }
    Ok(())
}
