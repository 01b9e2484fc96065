//! `jobcond wait`

mod backlog;
mod deadline;
mod kubectl_for;
mod pausing;
mod progress;
mod signals;
mod stream;
mod waiting;
mod watch;

use std::path::Path;
use std::time::Duration;

use jobcond::unstable::parse_duration;
use jobcond::unstable::text::printable;
use jobcond::{Limits, Options};

use super::cluster::{self, WatchTarget};
use super::judge::{self, Judge};
use super::output::{Console, Exit, Failure};
use super::report::{VerdictFormat, VerdictReport};
use deadline::Deadline;
use kubectl_for::{KubectlTest, TypeSpelling};
use signals::Signals;
pub(super) use signals::end_by_signal;
use waiting::{WaitEnd, Waiting};

/// Wait until objects have succeeded or one has failed, in a cluster or in a piped watch
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Exit status: 0 succeeded; 1 failed; 2 an error, or deleted unfinished; 3 timed out, or the input ended first; \
    130 or 143 stopped by a signal.\n\n\
    Examples:\n  jobcond wait job/train --timeout 2h\n  jobcond wait tfjobs -l sweep=lr -n research\n  \
    kubectl get job train -w -o json | jobcond wait -"
)]
pub(super) struct WaitArgs {
    /// `TYPE/NAME...`, `TYPE NAME...`, `TYPE` with `-l`, or a watch to follow: `-` or a file
    #[arg(value_name = "OBJECT", required = true)]
    objects: Vec<String>,

    /// Wait for the objects that have these labels now, as in `sweep=lr,tier!=test`
    #[arg(short = 'l', long)]
    selector: Option<String>,

    /// Give up after this long, as in `90s` or `1h30m`; 0 looks once [default: never]
    #[arg(long, value_name = "DURATION", value_parser = timeout, allow_hyphen_values = true)]
    timeout: Option<Duration>,

    /// kubectl's test as the success: `condition=TYPE[=STATUS]` or `jsonpath={PATH}[=VALUE]`; may be repeated
    #[arg(long = "for", value_name = "TEST", value_parser = KubectlTest::parse, conflicts_with = "success")]
    kubectl_tests: Vec<KubectlTest>,

    #[command(flatten)]
    judge: judge::JudgeArgs,

    /// How to print the verdicts
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = VerdictFormat::Table)]
    output: VerdictFormat,

    #[command(flatten)]
    cluster: cluster::ClusterArgs,
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    let nanoseconds = parse_duration(text)
        .ok()
        .and_then(|nanoseconds| u64::try_from(nanoseconds).ok());
    nanoseconds
        .map(Duration::from_nanos)
        .ok_or("expected a duration with its units, like 90s, 10m or 1h30m")
}

pub(super) fn run(
    args: &WaitArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let deadline = Deadline::start(args.timeout);
    let mut judge_args = args.judge.clone();
    judge_args.awaited = kubectl_for::success(&args.kubectl_tests);
    let judge = Judge::new(&judge_args, options, console)?;
    let mut waiting = Waiting::new(judge, TypeSpelling::new(&args.kubectl_tests));
    let signals = Signals::catch()?;
    let limits = options.get_limits();
    let end = follow(args, &mut waiting, deadline, &signals, limits, console);
    // Ctrl-C also ends the writer of a pipe, or a credential plugin, which may be noticed first.
    let end = signals.caught().map_or(end, Ok);
    console.set_progress(None);

    // Whatever ended the wait, the verdicts that were reached are results.
    let shows_running = end.is_ok();
    let mut report = VerdictReport::new(args.output, options);
    for tracked in waiting.tracker().objects() {
        if shows_running || tracked.verdict().is_finished() {
            report.add_tracked(tracked, console)?;
        }
    }
    report.flush(console)?;

    let (exit, mut why) = match end? {
        WaitEnd::Decided => return Ok(report.exit()),
        WaitEnd::Undecided(why) => (Exit::Unfinished, why),
        WaitEnd::Stopped(exit, why) => (exit, why.to_owned()),
    };
    if let Some(running) = progress::still_running(waiting.tracker()) {
        why += &format!("; still running: {running}");
    }
    console.aside(printable(&why));
    Ok(exit)
}

fn follow(
    args: &WaitArgs,
    waiting: &mut Waiting,
    deadline: Deadline,
    signals: &Signals,
    limits: &Limits,
    console: &mut Console,
) -> Result<WaitEnd, Failure> {
    if let [path] = &args.objects[..]
        && args.selector.is_none()
        && (path == "-" || cluster::is_file(Path::new(path)))
    {
        args.cluster.warn_if_given(console);
        return stream::follow(path, waiting, deadline, signals, limits, console);
    }
    let targets = WatchTarget::parse_all(&args.objects, args.selector.as_deref())?;
    let updates = cluster::watch(&args.cluster, targets, args.timeout.is_some(), limits)?;
    Ok(watch::follow(
        &updates, waiting, deadline, signals, console,
    )?)
}
