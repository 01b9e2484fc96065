//! `jobcond wait`

mod backlog;
mod causes;
mod deadline;
mod kubectl_for;
mod manifests;
mod pausing;
mod progress;
mod signals;
mod stream;
mod waiting;
mod watch;

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use jobcond::text::parse_duration;
use jobcond::{Error, ErrorKind, Options};

use super::cluster::{self, SelectionArgs, Target};
use super::judge::{self, Reviewer};
use super::output::{Console, Exit, Failure};
use super::report::{VerdictFormat, VerdictReport};
use super::why::logs::LogArgs;
use causes::CauseReporter;
use deadline::Deadline;
use kubectl_for::{KubectlTest, TypeSpelling};
use manifests::ManifestArgs;
pub(super) use signals::end_by_signal;
use waiting::{WaitEnd, Waiting};

/// Wait until objects have succeeded or one has failed, in a cluster or in a piped watch
#[derive(Debug, clap::Args)]
#[command(after_help = include_str!("../help/wait.txt"))]
pub(super) struct WaitArgs {
    /// `TYPE/NAME...`, `TYPE NAME...`, `TYPE` with `-l`, `--all` or `-A`, or a watch to follow: `-` or a file
    #[arg(value_name = "OBJECT", required_unless_present = "files")]
    objects: Vec<String>,

    #[command(flatten)]
    manifests: ManifestArgs,

    /// Wait for objects that don't exist yet, too
    #[arg(long)]
    create: bool,

    /// Give up after this long, as in `90s` or `1h30m`; 0 looks once [default: never]
    #[arg(long, value_name = "DURATION", value_parser = timeout, allow_hyphen_values = true)]
    timeout: Option<Duration>,

    /// Give up once an object has been stuck for this long [default: 5m, or at once if it is hopeless]
    #[arg(long, value_name = "DURATION", value_parser = timeout, num_args = 0..=1, require_equals = true)]
    fail_if_stuck: Option<Option<Duration>>,

    #[command(flatten)]
    logs: LogArgs,

    /// kubectl's test as the success: `condition=TYPE[=STATUS]` or `jsonpath={PATH}[=VALUE]`; may be repeated
    #[arg(long = "for", value_name = "TEST", value_parser = KubectlTest::parse, conflicts_with = "success")]
    kubectl_tests: Vec<KubectlTest>,

    #[command(flatten)]
    judge: judge::JudgeArgs,

    /// How to print the verdicts
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = VerdictFormat::Table)]
    output: VerdictFormat,

    #[command(flatten)]
    selection: SelectionArgs,
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    parse_duration(text).ok_or("expected a duration with its units, like 90s, 10m or 1h30m")
}

pub(super) fn run(
    args: &WaitArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let deadline = Deadline::start(args.timeout);
    let mut judge_args = args.judge.clone();
    judge_args.awaited = kubectl_for::success(&args.kubectl_tests);
    let reviewer = Reviewer::new(&judge_args, options, console)?;
    let spelling = TypeSpelling::new(&args.kubectl_tests);
    let mut waiting = Waiting::new(reviewer, spelling, deadline)?;
    let mut reporter = None;
    let end = follow(args, &mut waiting, &mut reporter, options, console);
    // Ctrl-C also ends the writer of a pipe, or a credential plugin, which may be noticed first.
    let end = waiting.signals.caught().map_or(end, Ok);
    console.set_progress(None);

    // Whatever ended the wait, the verdicts that were reached are results.
    let shows_running = end.is_ok();
    let mut report = VerdictReport::new(args.output, options);
    for tracked in waiting.tracker.objects() {
        if shows_running || tracked.verdict().is_finished() {
            report.add_tracked(tracked, console)?;
        }
    }
    report.flush(console)?;

    let end = match reporter {
        Some(reporter) => reporter.conclude(end?, &waiting, console),
        None => end?,
    };
    let (exit, mut why) = match end {
        WaitEnd::Decided => return Ok(report.exit()),
        WaitEnd::Stuck(why) => (Exit::Negative, why),
        WaitEnd::Undecided(why) => (Exit::Unfinished, why),
        WaitEnd::Stopped(exit, why) => (exit, why.to_owned()),
    };
    if let Some(running) = progress::still_running(&waiting.tracker) {
        why += &format!("; still running: {running}");
    }
    if let Some(absent) = progress::not_created(&waiting) {
        why += &format!("; not yet created: {absent}");
    }
    console.aside(why);
    Ok(exit)
}

/// A wait in a cluster leaves its `reporter` of causes, to conclude after the verdicts.
fn follow(
    args: &WaitArgs,
    waiting: &mut Waiting,
    reporter: &mut Option<CauseReporter>,
    options: &Options,
    console: &mut Console,
) -> Result<WaitEnd, Failure> {
    let limits = options.get_limits();
    if let [path] = &args.objects[..]
        && args.selection.flag().is_none()
        && (path == "-" || cluster::is_file(Path::new(path)))
    {
        args.selection.cluster.warn_if_given(console);
        if args.create {
            console.warn("`--create` has no effect on a file or a pipe");
        }
        if args.logs.lines.is_some() {
            console.warn("`--logs` has no effect on a file or a pipe");
        }
        if args.fail_if_stuck.is_some() {
            let message = "`--fail-if-stuck` needs the Pods and Events of a cluster";
            return Err(Error::new(ErrorKind::Cluster, message)
                .with_help("name the objects, as in `job/train`, or pass a manifest with `-f`")
                .into());
        }
        return stream::follow(path, waiting, limits, console);
    }
    let targets = if args.objects.is_empty() {
        match manifests::targets(&args.manifests, waiting, limits, console)? {
            ControlFlow::Continue(targets) => targets,
            ControlFlow::Break(end) => return Ok(end),
        }
    } else {
        named_targets(args)?
    };
    let (events, started) = CauseReporter::start(args, targets, options)?;
    let reporter = reporter.insert(started);
    waiting.reviewer.tells_hold_ups = false;
    Ok(watch::follow(&events, waiting, reporter, console)?)
}

/// A type alone is refused, as it may be what is left of `job $NAME` in a script.
fn named_targets(args: &WaitArgs) -> Result<Vec<Target>, Error> {
    let targets = match &args.objects[..] {
        [word] if !word.contains('/') && args.selection.flag().is_none() => Err(cluster::misuse(
            format!("`{word}` is no file, and as a type it needs a name or a selector"),
        )),
        words => Target::parse_all(words, &args.selection),
    };
    let duration = args.objects.iter().find(|word| timeout(word).is_ok());
    targets.map_err(|error| match args.objects.first() {
        _ if let (Some(None), Some(duration)) = (args.fail_if_stuck, duration) => {
            error.with_help(format!("write `--fail-if-stuck={duration}`"))
        }
        Some(first) if Path::new(first).exists() => error.with_help(format!(
            "to wait in the cluster for the objects of manifests, pass `-f {first}`"
        )),
        _ => error,
    })
}
