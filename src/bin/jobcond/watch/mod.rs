//! `jobcond watch`

mod changes;
mod lines;
mod recoveries;

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use jobcond::diagnosis::{Interest, Judge};
use jobcond::{Error, Options};

use crate::cluster::{self, Mirror, ObjectType, Round, SelectionArgs, Target, WorkloadEvent};
use crate::judge::{JudgeArgs, Reviewer};
use crate::metrics::{Metrics, MetricsArgs};
use crate::output::{Console, Exit, Failure};
use crate::record::{RecordArgs, Recorder};
use crate::signals::Signals;
use crate::why::{StateArgs, kinds_to_survey};
use changes::Changes;
use lines::{Printer, WatchFormat};

/// After a signal.
const TIME_TO_FINISH: Duration = Duration::from_secs(4);

/// Print each workload's standing and causes whenever they change, and serve them as metrics
#[derive(Debug, clap::Args)]
#[command(after_help = include_str!("../help/watch.txt"))]
pub(super) struct WatchArgs {
    /// `TYPE/NAME...`, `TYPE NAME...` or `TYPE`. If none: all the jobs in the namespace, and what else fails or is stuck there
    #[arg(value_name = "OBJECT")]
    objects: Vec<String>,

    #[command(flatten)]
    states: StateArgs,

    /// How to print the changes
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = WatchFormat::Text)]
    output: WatchFormat,

    #[command(flatten)]
    record: RecordArgs,

    #[command(flatten)]
    judge: JudgeArgs,

    #[command(flatten)]
    metrics: MetricsArgs,

    #[command(flatten)]
    selection: SelectionArgs,
}

pub(super) fn run(
    args: &WatchArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let signals = Signals::catch()?;
    signals.enforce_after(TIME_TO_FINISH);
    let judge = Reviewer::new(&args.judge, options, console)?
        .judge()
        .clone();
    let targets = targets(args, &judge, console)?;
    let opened = Mirror::open(&args.selection.cluster, &judge, options, || {
        signals.caught()
    })?;
    let ControlFlow::Continue(mut mirror) = opened else {
        return Ok(Exit::Success);
    };
    let mut changes = Changes::new(
        Printer::new(args.output, &args.states, options),
        Recorder::open(&args.record)?,
        Metrics::start(&args.metrics, options, console)?,
        options,
    );
    mirror.watch(targets);

    let mut outcome = Ok(());
    while outcome.is_ok() && signals.caught().is_none() {
        outcome = step(&mut mirror, &mut changes, &judge, console);
    }
    let finished = changes.finish(&mirror, &judge, console);
    outcome.and(finished).map(|()| Exit::Success)
}

fn step(
    mirror: &mut Mirror,
    changes: &mut Changes<'_>,
    judge: &Judge,
    console: &mut Console,
) -> Result<(), Failure> {
    mirror.run_for(mirror.time_to_round());
    while let Some(event) = mirror.next_event() {
        match event {
            WorkloadEvent::Failed(error) => return Err(error.into()),
            WorkloadEvent::Warning(warning) => console.warn(&warning),
            _ => {}
        }
    }
    // A refusal at the start is likely a mistake. Later ones are sat out.
    if !changes.is_ready()
        && !mirror.is_listing()
        && let Some(error) = mirror.refusal()
    {
        return Err(error.into());
    }
    mirror.tell_troubles(false, console);
    let round = mirror.round(console, &mut |update, monitor, console| {
        changes.take_in(update, monitor, console)
    })?;
    if round == Round::Ended {
        changes.end_round(mirror, judge, console)?;
    }
    changes.note_life(mirror);
    console.flush()
}

/// The same selection as that of `why`.
fn targets(
    args: &WatchArgs,
    judge: &Judge,
    console: &mut Console,
) -> Result<Vec<(Target, Interest, Judge)>, Error> {
    let is_input = |word: &&String| *word == "-" || cluster::is_file(Path::new(word));
    if let Some(input) = args.objects.iter().find(is_input) {
        let error = cluster::misuse(format!(
            "`watch` follows a cluster, and can't read `{input}`"
        ));
        return Err(
            error.with_help("`jobcond why` reads files, and `jobcond wait -` a piped watch")
        );
    }
    if !args.objects.is_empty() {
        let named = Target::parse_all(&args.objects, &args.selection)?.into_iter();
        return Ok(named
            .map(|it| (it, Interest::Topmost, judge.clone()))
            .collect());
    }
    let mut targets = Vec::new();
    for kind in kinds_to_survey(judge.rules(), console) {
        let target = Target {
            type_: ObjectType::of_kind(kind.group(), kind.name()),
            namespace: args.selection.namespace(),
            selection: args.selection.selection(),
        };
        targets.push(match kind.is_ongoing() {
            // The conditions on the command line are about the jobs.
            true => (
                target,
                Interest::InTrouble,
                Judge::new(judge.rules().clone()),
            ),
            false => (target, Interest::Topmost, judge.clone()),
        });
    }
    Ok(targets)
}
