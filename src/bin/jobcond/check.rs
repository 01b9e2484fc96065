//! `jobcond check`

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::input::{self, Event, Object};
use super::judge::{self, Judge};
use super::report::{Format, Report};
use super::{Console, Exit, Failure, explain};
use crate::options::Options;
use crate::tools::explain::explain_rule;

/// Say whether each object is running, has succeeded or has failed, and why
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Exit status: 2 on an error, else 1 if any object failed, else 3 if any is running, else 0.\n\n\
    Examples:\n  kubectl get jobs,tfjobs,workflows -o json | jobcond check\n  \
    jobcond check --failure 'status.phase in [\"Failed\", \"Error\"]' workflow.yaml"
)]
pub(super) struct Args {
    /// JSON or YAML files of objects, Lists or watch events; standard input if none, or for `-`
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    judge: judge::Args,

    /// How to print the verdicts
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = Format::Table)]
    output: Format,

    /// Show what the conditions saw, after each row; on standard error for other formats
    #[arg(long)]
    explain: bool,
}

pub(super) fn run(args: &Args, options: &Options, console: &mut Console) -> Result<Exit, Failure> {
    let mut judge = Judge::new(&args.judge, options, console)?;
    let mut report = Report::new(args.output, options);
    for mut source in input::sources(&args.files) {
        let result = source.objects(&options.limits, console, &mut |event, console| {
            let Event::Item(object) = event else {
                return report.flush(console).map(ControlFlow::Continue);
            };
            match object.and_then(|object| Ok((judge.verdict(&object, console)?, object))) {
                Ok((verdict, object)) => {
                    report.add(&object, &verdict, console)?;
                    if args.explain {
                        show_why(&mut judge, &object, &mut report, args.output, console)?;
                    }
                    if !verdict.is_finished() {
                        object.place.warn_if_cut_off(&object, console);
                    }
                }
                Err(error) => console.error(&error),
            }
            Ok(ControlFlow::Continue(()))
        });
        if result.is_err() {
            report.flush(console)?;
        }
        console.recover(result)?;
    }
    report.flush(console)?;
    Ok(report.exit())
}

/// Explains the verdict that was just added to `report`.
pub(super) fn show_why(
    judge: &mut Judge,
    object: &Object<'_>,
    report: &mut Report,
    format: Format,
    console: &mut Console,
) -> Result<(), Failure> {
    report.flush(console)?;
    let mut lines = explain_rule(
        &judge.rule(object.group(), object.kind.as_deref())?,
        &object.document,
    );
    lines.iter_mut().for_each(|line| line.depth += 1);
    if format == Format::Table {
        return explain::print(&lines, console);
    }
    lines
        .iter()
        .for_each(|line| console.aside(explain::plain(line)));
    Ok(())
}
