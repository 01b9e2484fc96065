//! `jobcond check`

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use jobcond::diagnosis::withhold_secrets;
use jobcond::{Document, Error, ErrorKind, Options, Rule, State};

use crate::cluster::SelectionArgs;
use crate::explain;
use crate::input::{self, Event, PlacedObject};
use crate::judge::{self, Reviewer};
use crate::output::{Console, Exit, Failure};
use crate::report::{VerdictFormat, VerdictReport};

/// Say whether each object is running, has succeeded or has failed, and why
#[derive(Debug, clap::Args)]
#[command(after_help = include_str!("help/check.txt"))]
pub(super) struct CheckArgs {
    /// JSON or YAML files or folders of them, or in a cluster `TYPE/NAME...`, `TYPE NAME...` or `TYPE`; standard input if none, or for `-`
    #[arg(value_name = "FILE|FOLDER|OBJECT")]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    judge: judge::JudgeArgs,

    /// How to print the verdicts
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = VerdictFormat::Table)]
    output: VerdictFormat,

    /// Exit with 0 if every object has this state, and else with 1
    #[arg(long, value_name = "STATE", value_parser = states(), ignore_case = true)]
    expect: Option<State>,

    /// Show what the conditions saw, after each row; on standard error for other formats
    #[arg(long)]
    explain: bool,

    #[command(flatten)]
    selection: SelectionArgs,
}

fn states() -> impl TypedValueParser<Value = State> {
    PossibleValuesParser::new(["Running", "Succeeded", "Failed"]).map(|name| {
        match name.to_ascii_lowercase().as_str() {
            "succeeded" => State::Succeeded,
            "failed" => State::Failed,
            _ => State::Running,
        }
    })
}

pub(super) fn run(
    args: &CheckArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let mut reviewer = Reviewer::new(&args.judge, options, console)?;
    let mut report = VerdictReport::new(args.output, options);
    let (mut is_as_expected, mut has_verdicts) = (true, false);
    let limits = options.get_limits();
    for mut source in input::files_or_cluster(&args.inputs, &args.selection, limits, console)? {
        let result = source.objects(limits, console, &mut |event, console| {
            match event {
                Event::Idle => report.flush(console)?,
                Event::Item(Ok(object)) => {
                    let object = reviewer.with_default_kind(object);
                    let state = check(&object, args, &mut reviewer, &mut report, console)?;
                    has_verdicts |= state.is_some();
                    if let (Some(state), Some(expected)) = (state, args.expect)
                        && state != expected
                    {
                        is_as_expected = false;
                        let message =
                            format!("{object} is {state}, and was expected to be {expected}");
                        report.flush(console)?;
                        console.aside(message);
                    }
                }
                Event::Item(Err(error)) => console.error(&error),
            }
            Ok(ControlFlow::Continue(()))
        });
        if result.is_err() {
            report.flush(console)?;
        }
        console.recover(result)?;
    }
    report.flush(console)?;
    if !has_verdicts && !console.had_errors() {
        let message =
            "nothing in the input has a verdict: it has only such kinds as Events and ConfigMaps";
        return Err(Error::new(ErrorKind::NoRule, message).into());
    }
    Ok(match args.expect {
        None => report.exit(),
        Some(_) if is_as_expected => Exit::Success,
        Some(_) => Exit::Negative,
    })
}

/// Gives the object's state. An error about one object is reported, and hides no other.
fn check(
    object: &PlacedObject<'_>,
    args: &CheckArgs,
    reviewer: &mut Reviewer,
    report: &mut VerdictReport,
    console: &mut Console,
) -> Result<Option<State>, Failure> {
    let (rule, verdict) = match reviewer.rule_and_verdict(object, console) {
        Ok(judged) => judged,
        Err(error) if error.kind() == ErrorKind::NoRule && is_filler(object, reviewer) => {
            return Ok(None);
        }
        Err(error) => {
            console.error(&error);
            return Ok(None);
        }
    };
    report.add(object, &verdict, reviewer.judge(), console)?;
    if args.explain {
        explain_verdict(&rule, object.document(), report, args.output, console)?;
    }
    if !verdict.is_finished() {
        object.place.warn_if_cut_off(object, console);
    }
    Ok(Some(verdict.state()))
}

/// Whether it only happened to be in a dump, and needs no verdict, as an Event doesn't.
fn is_filler(object: &PlacedObject<'_>, reviewer: &Reviewer) -> bool {
    let kind = object.group().zip(object.kind());
    let rules = reviewer.judge().rules();
    object.place.is_in_dump && kind.is_some_and(|(group, kind)| rules.is_inert(group, kind))
}

/// Explains the verdict that was just added to `report`.
pub(super) fn explain_verdict(
    rule: &Rule,
    document: &Document<'_>,
    report: &mut VerdictReport,
    format: VerdictFormat,
    console: &mut Console,
) -> Result<(), Failure> {
    report.flush(console)?;
    // An explanation quotes what it saw, perhaps only a part of a secret, which couldn't be told for one.
    let json = String::from_utf8_lossy(document.as_bytes());
    let without_secrets = withhold_secrets(&json);
    let document = &match &without_secrets {
        Cow::Borrowed(_) => *document,
        Cow::Owned(json) => Document::parse(json.as_bytes())?,
    };
    for explanation in jobcond::explain::rule(rule, document) {
        if format.is_table() {
            explain::print(&explanation, 1, console)?;
        } else {
            console.asides(explain::draw(&explanation, 1));
        }
    }
    Ok(())
}
