//! `jobcond wait`

mod deadline;
mod pausing;
mod progress;
mod stream;
mod tracker;
mod watch;

use std::path::Path;
use std::time::Duration;

use super::cluster::{self, Target};
use super::judge::{self, Judge};
use super::report::{Format, Report};
use super::{Console, Exit, Failure};
use crate::options::Options;
use crate::syntax::literals::time;
use crate::text::printable;
use deadline::Deadline;
use tracker::Tracker;

/// Wait until objects have succeeded or one has failed, in a cluster or in a piped watch
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Exit status: 0 succeeded; 1 failed; 2 an error, or deleted unfinished; 3 timed out, or the input ended first.\n\n\
    Examples:\n  jobcond wait job/train --timeout 2h\n  jobcond wait tfjobs -l sweep=lr -n research\n  \
    kubectl get job train -w -o json | jobcond wait -"
)]
pub(super) struct Args {
    /// `TYPE/NAME...`, `TYPE NAME...`, `TYPE` with `-l`, or a watch to follow: `-` or a file
    #[arg(value_name = "OBJECT", required = true)]
    objects: Vec<String>,

    /// Wait for the objects that have these labels now, as in `sweep=lr,tier!=test`
    #[arg(short = 'l', long)]
    selector: Option<String>,

    /// Give up after this long, as in `90s` or `1h30m`; 0 looks once [default: never]
    #[arg(long, value_name = "DURATION", value_parser = timeout, allow_hyphen_values = true)]
    timeout: Option<Duration>,

    #[command(flatten)]
    judge: judge::Args,

    /// How to print the verdicts
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = Format::Table)]
    output: Format,

    #[command(flatten)]
    cluster: cluster::Args,
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    let nanoseconds = time::duration(text)
        .ok()
        .and_then(|nanoseconds| u64::try_from(nanoseconds).ok());
    nanoseconds
        .map(Duration::from_nanos)
        .ok_or("expected a duration with its units, like 90s, 10m or 1h30m")
}

/// Why a wait ended, when it didn't stop at an error.
enum End {
    Decided,
    /// With what happened instead, such as "timed out after 10m".
    Undecided(String),
}

pub(super) fn run(args: &Args, options: &Options, console: &mut Console) -> Result<Exit, Failure> {
    let deadline = Deadline::start(args.timeout);
    let mut tracker = Tracker::new(Judge::new(&args.judge, options, console)?);
    let end = match &args.objects[..] {
        [path] if args.selector.is_none() && (path == "-" || cluster::is_file(Path::new(path))) => {
            args.cluster.warn_if_given(console);
            stream::follow(path, &mut tracker, deadline, &options.limits, console)
        }
        words => {
            let targets = Target::parse_all(words, args.selector.as_deref())?;
            let updates = cluster::watch(
                &args.cluster,
                targets,
                args.timeout.is_some(),
                &options.limits,
            )?;
            watch::follow(&updates, &mut tracker, deadline, console).map_err(Failure::from)
        }
    };
    console.set_progress(None);

    // Whatever ended the wait, the verdicts that were reached are results.
    let mut report = Report::new(args.output, options);
    for entry in tracker.entries().filter(|entry| match end {
        Ok(End::Decided) if tracker.awaits_all() => true,
        Ok(End::Undecided(_)) => true,
        _ => entry.verdict.is_finished(),
    }) {
        report.add_named(entry.identity(), &entry.verdict, console)?;
    }
    report.flush(console)?;
    match (end?, progress::still_running(&tracker)) {
        (End::Decided, running) => {
            if let Some(running) = running.filter(|_| !tracker.awaits_all()) {
                console.warn(&format!(
                    "the first verdict ended the wait; still running: {running}"
                ));
            }
            Ok(report.exit())
        }
        (End::Undecided(why), running) => {
            let running = running
                .map(|running| format!("; still running: {running}"))
                .unwrap_or_default();
            console.aside(printable(&format!("{why}{running}")));
            Ok(Exit::Unfinished)
        }
    }
}
