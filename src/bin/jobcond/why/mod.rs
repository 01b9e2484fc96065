//! `jobcond why`, and what `wait` and the REPL share with it.

mod cluster;
pub(crate) mod detail;
pub(crate) mod logs;
pub(crate) mod scope;
pub(crate) mod triage;
pub(crate) mod unseen;
pub(crate) mod wording;

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use jobcond::causes::Evidence;
use jobcond::{Diagnosis, Options, Standing, State};
use serde::Serialize;

use crate::cluster::{Origin, SelectionArgs, Target};
use crate::input::{self, Event, Source};
use crate::judge::{JudgeArgs, Reviewer};
use crate::output::{Console, Exit, Failure};
use crate::report::exit_after;
use logs::{Log, LogArgs, Logs};
use wording::Wording;

/// Say why each workload is stuck or has failed, from its Pods and Events
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Exit status: 2 on an error, else 1 if any workload failed, else 3 if any is running, else 0.\n\
    With --state, only the workloads that are shown count.\n\n\
    Examples:\n  jobcond why job/migrate --logs 20\n  jobcond why -n research --state failed,stuck\n  \
    kubectl get jobs,pods,events -o json | jobcond why"
)]
pub(super) struct WhyArgs {
    /// Files with workloads, their Pods and Events, or in a cluster `TYPE/NAME...`, `TYPE NAME...` or `TYPE`.
    /// If none: a pipe, or else all the jobs in the namespace
    #[arg(value_name = "FILE|OBJECT")]
    inputs: Vec<PathBuf>,

    /// Only the workloads in these states
    #[arg(long, value_parser = standings(), value_delimiter = ',', ignore_case = true)]
    state: Vec<Standing>,

    #[command(flatten)]
    logs: LogArgs,

    /// How to print the causes
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = WhyFormat::Text)]
    output: WhyFormat,

    #[command(flatten)]
    judge: JudgeArgs,

    #[command(flatten)]
    selection: SelectionArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum WhyFormat {
    /// All about one workload; for many, a summary by cause
    Text,
    /// All about each workload
    Wide,
    /// A line per workload: the keys of `check`, `causes`, `standing`, `labels` and more
    Json,
}

/// What was found out, before the filter by state.
struct Diagnosed {
    diagnoses: Vec<Diagnosis>,
    logs: Logs,
    /// Whether each workload was asked for by its name.
    is_by_name: bool,
    /// What to say if there is no workload, as in "there are no jobs in the namespace prod".
    absence: String,
}

impl WhyArgs {
    fn shows(&self, diagnosis: &Diagnosis) -> bool {
        let standing = diagnosis.standing();
        let is_running = diagnosis.verdict().state() == State::Running;
        self.state.is_empty()
            || self.state.contains(&standing)
            || (is_running && self.state.contains(&Standing::Running))
    }
}

fn standings() -> impl TypedValueParser<Value = Standing> {
    const STANDINGS: [(Standing, Option<&str>); 5] = [
        (Standing::Failed, None),
        (
            Standing::Stuck,
            Some("Running, and held up by something that needs a person"),
        ),
        (Standing::Waiting, Some("Running, and held up by design")),
        (Standing::Running, Some("Running, whether held up or not")),
        (Standing::Succeeded, None),
    ];
    let values = STANDINGS.map(|(standing, help)| match help {
        Some(help) => PossibleValue::new(standing.name()).help(help),
        None => PossibleValue::new(standing.name()),
    });
    PossibleValuesParser::new(values).map(|name| {
        let mut standings = STANDINGS.into_iter().map(|(standing, _)| standing);
        let named = standings.find(|it| it.name().eq_ignore_ascii_case(&name));
        named.expect("clap lets only these names through")
    })
}

#[derive(Serialize)]
struct JsonLine<'a> {
    #[serde(flatten)]
    diagnosis: &'a Diagnosis,
    #[serde(skip_serializing_if = "Option::is_none")]
    log: Option<&'a Log>,
}

pub(super) fn run(
    args: &WhyArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let mut reviewer = Reviewer::new(&args.judge, options, console)?;
    // In CI, standard input is seldom a terminal, so a cluster option alone has to do.
    let is_survey =
        args.inputs.is_empty() && (args.selection.is_given() || io::stdin().is_terminal());
    let diagnosed = if is_survey {
        cluster::survey(args, &mut reviewer, options, console)?
    } else {
        match Origin::of(&args.inputs, &args.selection, console)? {
            Origin::Files(files) => {
                of_sources(input::sources(files), args, &mut reviewer, options, console)?
            }
            Origin::Cluster {
                targets,
                possible_file,
            } => {
                let possible_file = possible_file.as_deref();
                cluster::ask(
                    &targets,
                    possible_file,
                    args,
                    &mut reviewer,
                    options,
                    console,
                )?
            }
        }
    };
    if !is_survey
        && args.inputs.is_empty()
        && diagnosed.diagnoses.is_empty()
        && console.had_errors()
    {
        console.aside("to ask a cluster instead of standard input, pass `-n NAMESPACE` or `-A`");
    }
    print(&diagnosed, args, options, console)
}

/// What the REPL asks about.
pub(crate) enum Subject<'a> {
    Source(Source),
    Cluster(&'a [Target], &'a SelectionArgs),
}

/// Prints what the command would, with no option but the conditions.
pub(crate) fn tell(
    subject: Subject<'_>,
    conditions: &JudgeArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let mut args = WhyArgs {
        inputs: Vec::new(),
        state: Vec::new(),
        logs: LogArgs { lines: None },
        output: WhyFormat::Text,
        judge: conditions.clone(),
        selection: SelectionArgs::default(),
    };
    let mut reviewer = Reviewer::new(&args.judge, options, console)?;
    let diagnosed = match subject {
        Subject::Source(source) => of_sources([source], &args, &mut reviewer, options, console)?,
        Subject::Cluster(targets, selection) => {
            args.selection = selection.clone();
            cluster::ask(targets, None, &args, &mut reviewer, options, console)?
        }
    };
    print(&diagnosed, &args, options, console)
}

fn of_sources(
    sources: impl IntoIterator<Item = Source>,
    args: &WhyArgs,
    reviewer: &mut Reviewer,
    options: &Options,
    console: &mut Console,
) -> Result<Diagnosed, Failure> {
    if args.logs.lines.is_some() {
        console.warn("`--logs` has no effect on a file or a pipe");
    }
    let mut evidence = Evidence::with_limits(options.get_limits());
    for source in sources {
        let result = read(source, &mut evidence, reviewer, options, console);
        console.recover(result)?;
    }
    let found = reviewer.judge().diagnose(&evidence, options.now());
    Ok(Diagnosed {
        diagnoses: reviewer.workloads_of(found, &evidence, console),
        logs: Logs::default(),
        is_by_name: false,
        absence: "there are no workloads in the input".to_owned(),
    })
}

/// Takes in every object of a source. An empty List is no error.
fn read(
    mut source: Source,
    evidence: &mut Evidence,
    reviewer: &Reviewer,
    options: &Options,
    console: &mut Console,
) -> Result<(), Failure> {
    source.documents(
        options.get_limits(),
        console,
        &mut |event, console| match event {
            Event::Idle => Ok(ControlFlow::Continue(())),
            Event::Item(document) => document.objects(&mut |object| {
                match object.map(|object| reviewer.with_default_kind(object)) {
                    Ok(object) => drop(evidence.add_from(&object, object.place.provenance())?),
                    Err(error) => console.error(&error),
                }
                Ok(ControlFlow::Continue(()))
            }),
        },
    )
}

fn print(
    diagnosed: &Diagnosed,
    args: &WhyArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let all = &diagnosed.diagnoses;
    let shown: Vec<_> = all.iter().filter(|it| args.shows(it)).collect();
    let wording = Wording::new(options.now(), console.colours_out());
    let is_detailed = args.output == WhyFormat::Wide
        || args.logs.lines.is_some()
        || diagnosed.is_by_name
        || all.len() == 1;

    if all.is_empty() {
        tell_of_absence(diagnosed, args.output, console)?;
    } else if args.output == WhyFormat::Json {
        for diagnosis in &shown {
            let log = diagnosed.logs.of(diagnosis);
            console.json(&JsonLine { diagnosis, log })?;
        }
    } else if is_detailed && !shown.is_empty() {
        for line in shown
            .iter()
            .flat_map(|it| detail::lines(it, &diagnosed.logs, &wording))
        {
            console.line(line)?;
        }
    } else {
        console.line(triage::tally(all))?;
        for line in triage::lines(&shown, &args.state, &wording) {
            console.line(line)?;
        }
    }

    let states = shown.iter().map(|it| it.verdict().state());
    Ok(states.fold(Exit::Success, exit_after))
}

fn tell_of_absence(
    diagnosed: &Diagnosed,
    format: WhyFormat,
    console: &mut Console,
) -> Result<(), Failure> {
    // After an error, nobody knows that there are none.
    if console.had_errors() {
        return Ok(());
    }
    if format == WhyFormat::Json {
        console.aside(&diagnosed.absence);
        return Ok(());
    }
    console.line(&diagnosed.absence)
}
