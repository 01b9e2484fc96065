//! `jobcond wait`
#![cfg_attr(
    not(feature = "kube"),
    allow(dead_code, reason = "much of it serves only a wait in a cluster")
)]

mod backlog;
#[cfg_attr(not(feature = "kube"), path = "no_cluster.rs")]
mod cluster;
mod deadline;
mod kubectl_for;
mod manifests;
mod pausing;
mod progress;
mod results;
mod stream;
mod waiting;

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use jobcond::text::parse_duration;
use jobcond::track::{Goal, Ground};
use jobcond::{Error, ErrorKind, Options, State};

use super::cluster::{SelectionArgs, Skip, Target, is_file, misuse};
use super::judge::{self, Reviewer};
use super::output::{Console, Exit, Failure};
use super::record::RecordArgs;
use super::report::VerdictFormat;
use super::why::logs::LogArgs;
use cluster::ClusterWait;
use deadline::Deadline;
use kubectl_for::{KubectlTest, TypeSpelling};
use manifests::ManifestArgs;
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

    /// Leave out the objects of this type, or the one of this name; may be repeated
    #[arg(long = "skip", value_name = "TYPE[/NAME]", value_parser = Skip::parse)]
    skips: Vec<Skip>,

    /// Go on after a failure, until all have ended
    #[arg(long)]
    keep_going: bool,

    /// Give up after this long, as in `90s` or `1h30m`; 0 looks once [default: never]
    #[arg(long, value_name = "DURATION", value_parser = timeout, allow_hyphen_values = true)]
    timeout: Option<Duration>,

    /// Give up once an object has been stuck for this long [default: 5m, or at once if it is hopeless]
    #[arg(long, value_name = "DURATION", value_parser = timeout, num_args = 0..=1, require_equals = true)]
    fail_if_stuck: Option<Option<Duration>>,

    #[command(flatten)]
    logs: LogArgs,

    #[command(flatten)]
    record: RecordArgs,

    /// kubectl's test as the success: `condition=TYPE[=STATUS]`, `jsonpath={PATH}[=VALUE]` or `delete`; may be repeated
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

impl WaitArgs {
    /// An option that a wait for deletion would ignore is refused.
    fn goal(&self) -> Result<Goal, Error> {
        if !self.kubectl_tests.iter().any(KubectlTest::is_deletion) {
            return Ok(if self.keep_going {
                Goal::Ending
            } else {
                Goal::Success
            });
        }
        let clashes = [
            (
                "another `--for`",
                !self.kubectl_tests.iter().all(KubectlTest::is_deletion),
            ),
            ("`--create`", self.create),
            ("`--fail-if-stuck`", self.fail_if_stuck.is_some()),
            ("`--logs`", self.logs.lines.is_some()),
            ("`--record`", self.record.is_given()),
            ("a condition", !self.judge.overlay().is_empty()),
        ];
        match clashes.iter().find(|(_, is_given)| *is_given) {
            Some((option, _)) => {
                let message = format!("`--for=delete` can't be used with {option}");
                Err(Error::new(ErrorKind::Cluster, message))
            }
            None => Ok(Goal::Deletion),
        }
    }
}

pub(super) fn run(
    args: &WaitArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let deadline = Deadline::start(args.timeout);
    let goal = args.goal()?;
    let mut judge_args = args.judge.clone();
    judge_args.awaited = kubectl_for::success(&args.kubectl_tests);
    let reviewer = Reviewer::new(&judge_args, options, console)?;
    let spelling = TypeSpelling::new(&args.kubectl_tests);
    let mut waiting = Waiting::new(reviewer, goal, spelling, deadline, options)?;
    waiting.skips.clone_from(&args.skips);
    let mut in_cluster = None;
    let end = follow(args, &mut waiting, &mut in_cluster, options, console);
    // Ctrl-C also ends the writer of a pipe, or a credential plugin, which may be noticed first.
    let mut end = waiting.signalled().map_or(end, Ok);
    console.set_progress(None);

    // Whatever ended the wait, the verdicts that were reached are results. Only JSON has the causes
    // in it, and so has to wait for the last look.
    let is_json = args.output == VerdictFormat::Json;
    let shows_running = end.is_ok();
    if !is_json {
        results::print_verdicts(&waiting, shows_running, args.output, options, console)?;
    }
    if let Some(mut in_cluster) = in_cluster {
        end = end.map(|end| in_cluster.conclude(end, is_json, &mut waiting, console));
        in_cluster.finish_records(console);
    }
    if is_json {
        results::print_verdicts(&waiting, shows_running, args.output, options, console)?;
    }

    let exit = match end {
        Ok(end) => tell_end(end, &waiting, console),
        Err(Failure::Error(error))
            if error.kind() == ErrorKind::NoRule && !waiting.tracker.is_empty() =>
        {
            console.show_error(&error);
            exit_unless_failed(Exit::Trouble, &waiting)
        }
        Err(failure) => return Err(failure),
    };
    console.asides(results::count(&waiting));
    Ok(exit)
}

/// Says what is left undone, and gives the exit status.
fn tell_end(end: WaitEnd, waiting: &Waiting, console: &mut Console) -> Exit {
    let mut exit = Exit::Success;
    for tracked in waiting.tracker.objects() {
        if let Ground::Lost(error) = tracked.ground() {
            console.show_error(error);
            exit = Exit::Trouble;
        }
    }
    match end {
        // A release's table is long, and the object that matters may be anywhere in it.
        WaitEnd::Decided if waiting.release.is_some() => {
            if let Some(why) = progress::first_failure(&waiting.tracker) {
                console.asides(progress::left_behind(why, waiting));
            }
        }
        WaitEnd::Decided => {}
        WaitEnd::Stuck(why) => {
            console.asides(progress::left_behind(why, waiting));
            exit = Exit::Negative;
        }
        WaitEnd::Undecided(why) => {
            console.asides(progress::left_behind(why, waiting));
            console.asides(progress::way_out(waiting));
            exit = Exit::Unfinished;
        }
        WaitEnd::Stopped(exit) => {
            let why = match exit {
                Exit::Interrupted => "interrupted",
                _ => "terminated",
            };
            console.asides(progress::left_behind(why.to_owned(), waiting));
            return exit;
        }
    }
    exit_unless_failed(exit, waiting)
}

/// With `--keep-going`, a failure outlasts whatever ends the wait.
fn exit_unless_failed(exit: Exit, waiting: &Waiting) -> Exit {
    match waiting.tracker.state() {
        State::Failed => Exit::Negative,
        State::Running | State::Succeeded => exit,
    }
}

/// A wait in a cluster is left `in_cluster`, to conclude after the verdicts.
fn follow(
    args: &WaitArgs,
    waiting: &mut Waiting,
    in_cluster: &mut Option<ClusterWait>,
    options: &Options,
    console: &mut Console,
) -> Result<WaitEnd, Failure> {
    let limits = options.get_limits();
    if let [path] = &args.objects[..]
        && args.selection.flag().is_none()
        && (path == "-" || is_file(Path::new(path)))
    {
        args.selection.cluster.warn_if_given(console);
        if args.create {
            console.warn("`--create` has no effect on a file or a pipe");
        }
        if args.logs.lines.is_some() {
            console.warn("`--logs` has no effect on a file or a pipe");
        }
        let needs_cluster = [
            ("--fail-if-stuck", args.fail_if_stuck.is_some()),
            ("--record", args.record.is_given()),
        ];
        if let Some((option, _)) = needs_cluster.iter().find(|(_, is_given)| *is_given) {
            let message = format!("`{option}` needs the Pods and Events of a cluster");
            return Err(Error::new(ErrorKind::Cluster, message)
                .with_help("name the objects, as in `job/train`, or pass a manifest with `-f`")
                .into());
        }
        waiting.diagnoses_alone = args.output == VerdictFormat::Json;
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
    let in_cluster = match ClusterWait::start(args, targets, waiting, options)? {
        ControlFlow::Continue(started) => in_cluster.insert(started),
        ControlFlow::Break(end) => return Ok(end),
    };
    waiting.reviewer.tells_hold_ups = false;
    Ok(in_cluster.follow(waiting, console)?)
}

/// A type alone is refused, as it may be what is left of `job $NAME` in a script.
fn named_targets(args: &WaitArgs) -> Result<Vec<Target>, Error> {
    let targets = match &args.objects[..] {
        [word] if !word.contains('/') && args.selection.flag().is_none() => Err(misuse(format!(
            "`{word}` is no file, and as a type it needs a name or a selector"
        ))),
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
