//! `jobcond why`, and what `wait` and the REPL share with it.

mod case;
mod cluster;
pub(crate) mod detail;
mod diagnosis;
pub(crate) mod logs;
pub(crate) mod scope;
pub(crate) mod triage;
pub(crate) mod unseen;
pub(crate) mod wording;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use jobcond::Options;

use crate::cluster::{Origin, SelectionArgs, Target};
use crate::input::{self, Source};
use crate::judge::{Judge, JudgeArgs};
use crate::output::{Console, Exit, Failure};
use crate::report::exit_after;
use case::Case;
pub(crate) use diagnosis::{Diagnosis, Standing, elapsed};
use logs::LogArgs;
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
    #[arg(long, value_enum, value_delimiter = ',', ignore_case = true)]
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
    /// A line per workload: the keys of `check`, and `causes`
    Json,
}

/// What was found out, before the filter by state.
struct Answer {
    diagnoses: Vec<Diagnosis>,
    /// Whether each workload was asked for by its name.
    is_by_name: bool,
    /// What to say if there is no workload, as in "there are no jobs in the namespace prod".
    absence: String,
}

impl WhyArgs {
    fn shows(&self, diagnosis: &Diagnosis) -> bool {
        let standing = diagnosis.standing();
        self.state.is_empty() || self.state.iter().any(|wanted| wanted.includes(standing))
    }
}

pub(super) fn run(
    args: &WhyArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let mut judge = Judge::new(&args.judge, options, console)?;
    // In CI, standard input is seldom a terminal, so a cluster option alone has to do.
    let is_survey =
        args.inputs.is_empty() && (args.selection.is_given() || io::stdin().is_terminal());
    let answer = if is_survey {
        cluster::survey(args, &mut judge, options, console)?
    } else {
        match Origin::of(&args.inputs, &args.selection, console)? {
            Origin::Files(files) => {
                of_sources(input::sources(files), args, &mut judge, options, console)?
            }
            Origin::Cluster {
                targets,
                possible_file,
            } => {
                let possible_file = possible_file.as_deref();
                cluster::ask(&targets, possible_file, args, &mut judge, options, console)?
            }
        }
    };
    if !is_survey && args.inputs.is_empty() && answer.diagnoses.is_empty() && console.had_errors() {
        console.aside("to ask a cluster instead of standard input, pass `-n NAMESPACE` or `-A`");
    }
    print(&answer, args, options, console)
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
    let mut judge = Judge::new(&args.judge, options, console)?;
    let answer = match subject {
        Subject::Source(source) => of_sources([source], &args, &mut judge, options, console)?,
        Subject::Cluster(targets, selection) => {
            args.selection = selection.clone();
            cluster::ask(targets, None, &args, &mut judge, options, console)?
        }
    };
    print(&answer, &args, options, console)
}

fn of_sources(
    sources: impl IntoIterator<Item = Source>,
    args: &WhyArgs,
    judge: &mut Judge,
    options: &Options,
    console: &mut Console,
) -> Result<Answer, Failure> {
    if args.logs.lines.is_some() {
        console.warn("`--logs` has no effect on a file or a pipe");
    }
    let mut case = Case::new(options);
    for mut source in sources {
        let result = case.read(&mut source, judge, console);
        console.recover(result)?;
    }
    let diagnoses = case.diagnose(judge, console)?;
    case.warn_of_gaps(judge, &diagnoses, console);
    Ok(Answer {
        diagnoses,
        is_by_name: false,
        absence: "there are no workloads in the input".to_owned(),
    })
}

fn print(
    answer: &Answer,
    args: &WhyArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let all = &answer.diagnoses;
    let shown: Vec<_> = all.iter().filter(|it| args.shows(it)).collect();
    let wording = Wording::new(options.now(), console.colours_out());
    let is_detailed = args.output == WhyFormat::Wide
        || args.logs.lines.is_some()
        || answer.is_by_name
        || all.len() == 1;

    if all.is_empty() {
        tell_of_absence(answer, args.output, console)?;
    } else if args.output == WhyFormat::Json {
        for diagnosis in &shown {
            console.json_text(&diagnosis.json(options.now()))?;
        }
    } else if is_detailed && !shown.is_empty() {
        for line in shown.iter().flat_map(|it| detail::lines(it, &wording)) {
            console.line(line)?;
        }
    } else {
        console.line(triage::tally(all))?;
        for line in triage::lines(&shown, &args.state, &wording) {
            console.line(line)?;
        }
    }

    let states = shown.iter().map(|it| it.verdict.state());
    Ok(states.fold(Exit::Success, exit_after))
}

fn tell_of_absence(
    answer: &Answer,
    format: WhyFormat,
    console: &mut Console,
) -> Result<(), Failure> {
    // After an error, nobody knows that there are none.
    if console.had_errors() {
        return Ok(());
    }
    if format == WhyFormat::Json {
        console.aside(&answer.absence);
        return Ok(());
    }
    console.line(&answer.absence)
}
