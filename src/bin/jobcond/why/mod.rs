//! `jobcond why`, and what `wait` and the REPL share with it.

mod cluster;
pub(crate) mod detail;
mod folding;
pub(crate) mod gather;
#[cfg(feature = "kube")]
pub(crate) mod identity;
pub(crate) mod logs;
mod records;
mod states;
pub(crate) mod triage;
pub(crate) mod unseen;
pub(crate) mod wording;

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::SystemTime;

use jobcond::causes::Evidence;
use jobcond::diagnosis::Later;
use jobcond::{Diagnosis, Error, Options};
use serde::Serialize;

use crate::cluster::{Origin, SelectionArgs, Target};
use crate::input::{self, Event, Source};
use crate::judge::{JudgeArgs, Reviewer};
use crate::output::{Console, Exit, Failure};
use crate::report::exit_after;
#[cfg(feature = "kube")]
pub(crate) use cluster::kinds_to_survey;
use logs::{Log, LogArgs, Logs};
use records::{Records, Rejudging};
pub(crate) use states::StateArgs;
use wording::Wording;

/// Why a cause may be missed, after an error in a file or a pipe.
pub(crate) const PARTLY_READ: &str = "not all of the input could be read";

/// Say why each workload is stuck or has failed, from its Pods and Events
#[derive(Debug, Default, clap::Args)]
#[command(after_help = include_str!("../help/why.txt"))]
pub(super) struct WhyArgs {
    /// Files or folders with workloads, their Pods and Events, or with the records of `--record`,
    /// or in a cluster `TYPE/NAME...`, `TYPE NAME...` or `TYPE`.
    /// If none: a pipe, or else all the jobs in the namespace, and what else has failed or is stuck there
    #[arg(value_name = "FILE|FOLDER|OBJECT")]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    states: StateArgs,

    #[command(flatten)]
    logs: LogArgs,

    /// How to print the causes
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = WhyFormat::Text)]
    output: WhyFormat,

    #[command(flatten)]
    judge: JudgeArgs,

    #[command(flatten)]
    selection: SelectionArgs,

    /// Without it, each record has its own time.
    #[arg(from_global)]
    now: Option<SystemTime>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
enum WhyFormat {
    /// All about one workload; for many, a summary by cause, in which those that are alike share a line
    #[default]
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

#[derive(Serialize)]
struct JsonLine<'a> {
    #[serde(flatten)]
    diagnosis: &'a Diagnosis,
    #[serde(skip_serializing_if = "Option::is_none")]
    log: Option<&'a Log>,
    #[serde(skip_serializing_if = "Option::is_none")]
    later: Option<Later>,
}

pub(super) fn run(
    args: &WhyArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let mut inquiry = Inquiry::new(args, options, console)?;
    // In CI, standard input is seldom a terminal, so a cluster option alone has to do.
    if args.inputs.is_empty() && (args.selection.is_given() || io::stdin().is_terminal()) {
        let diagnosed = inquiry.survey()?;
        return inquiry.print(&diagnosed);
    }
    let diagnosed = match Origin::of(&args.inputs, &args.selection, inquiry.console)? {
        Origin::Files(files) => inquiry.of_sources(input::sources(files))?,
        Origin::Cluster {
            targets,
            possible_file,
        } => inquiry.ask(&targets, possible_file.as_deref())?,
    };
    if args.inputs.is_empty() && diagnosed.diagnoses.is_empty() && inquiry.console.had_errors() {
        let hint = "to ask a cluster instead of standard input, pass `-n NAMESPACE` or `-A`";
        inquiry.console.aside(hint);
    }
    inquiry.print(&diagnosed)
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
        judge: conditions.clone(),
        ..WhyArgs::default()
    };
    if let Subject::Cluster(_, selection) = subject {
        args.selection = selection.clone();
    }
    let mut inquiry = Inquiry::new(&args, options, console)?;
    let diagnosed = match subject {
        Subject::Source(source) => inquiry.of_sources([source])?,
        Subject::Cluster(targets, _) => inquiry.ask(targets, None)?,
    };
    inquiry.print(&diagnosed)
}

/// One run of the command.
struct Inquiry<'a> {
    args: &'a WhyArgs,
    options: &'a Options,
    reviewer: Reviewer,
    evidence: Evidence,
    records: Records,
    console: &'a mut Console,
}

impl<'a> Inquiry<'a> {
    fn new(
        args: &'a WhyArgs,
        options: &'a Options,
        console: &'a mut Console,
    ) -> Result<Self, Error> {
        Ok(Self {
            args,
            options,
            reviewer: Reviewer::new(&args.judge, options, console)?,
            evidence: Evidence::with_limits(options.get_limits()),
            records: Records::default(),
            console,
        })
    }

    fn of_sources(
        &mut self,
        sources: impl IntoIterator<Item = Source>,
    ) -> Result<Diagnosed, Failure> {
        if self.args.logs.lines.is_some() {
            self.console.warn(logs::NO_LOGS_IN_FILES);
        }
        for source in sources {
            let result = self.read(source.with_records());
            self.console.recover(result)?;
        }
        let (reviewer, evidence) = (&mut self.reviewer, &self.evidence);
        let mut found = reviewer.judge().diagnose(evidence, self.options.now());
        if self.console.had_errors() {
            for diagnosis in &mut found.workloads {
                diagnosis.note_missing_evidence(PARTLY_READ);
            }
        }
        let mut diagnoses = reviewer.workloads_of(found, evidence, self.console);
        diagnoses.extend(std::mem::take(&mut self.records).into_answers(self.console));
        Ok(Diagnosed {
            diagnoses,
            logs: Logs::default(),
            is_by_name: false,
            absence: "there are no workloads in the input".to_owned(),
        })
    }

    /// Takes in every object of a source. An empty List is no error.
    fn read(&mut self, mut source: Source) -> Result<(), Failure> {
        let (limits, evidence) = (self.options.get_limits(), &mut self.evidence);
        let (now, judged_by) = (self.args.now, &self.args.judge);
        let rejudges =
            now.is_some() || judged_by.rules.names_any() || !judged_by.overlay().is_empty();
        source.portions(limits, self.console, &mut |event, console| match event {
            Event::Idle => Ok(ControlFlow::Continue(())),
            Event::Item(document) => document.objects(&mut |object| {
                match object.map(|object| self.reviewer.with_default_kind(object)) {
                    Ok(record) if input::is_record(&record) => {
                        let judge = self.reviewer.judge();
                        let rejudging = rejudges.then_some(Rejudging { judge, now });
                        if let Err(error) = self.records.add(&record, rejudging) {
                            console.error(&error);
                        }
                    }
                    Ok(object) => drop(evidence.add_from(&object, object.place.provenance())?),
                    Err(error) => console.error(&error),
                }
                Ok(ControlFlow::Continue(()))
            }),
        })
    }

    fn print(self, diagnosed: &Diagnosed) -> Result<Exit, Failure> {
        let (args, console) = (self.args, self.console);
        let (all, logs) = (&diagnosed.diagnoses, &diagnosed.logs);
        let shown: Vec<_> = all.iter().filter(|it| args.states.shows(it)).collect();
        let wording = Wording::new(self.options.now());
        let is_detailed = args.output == WhyFormat::Wide
            || args.logs.lines.is_some()
            || diagnosed.is_by_name
            || all.len() == 1;

        match args.output {
            // After an error, nobody knows that there are none.
            _ if all.is_empty() && console.had_errors() => {}
            WhyFormat::Json if all.is_empty() => console.aside(&diagnosed.absence),
            _ if all.is_empty() => console.line(&diagnosed.absence)?,
            WhyFormat::Json => {
                for diagnosis in &shown {
                    let log = logs.of(diagnosis);
                    let later = diagnosis.recorded.and_then(|it| it.later);
                    console.json(&JsonLine {
                        diagnosis,
                        log,
                        later,
                    })?;
                }
            }
            _ if is_detailed && !shown.is_empty() => {
                console.lines(
                    shown
                        .iter()
                        .flat_map(|it| detail::lines(it, logs, &wording)),
                )?;
            }
            _ => {
                console.line(triage::tally(all))?;
                console.lines(triage::lines(&shown, &args.states.state, &wording))?;
            }
        }
        let states = shown.iter().map(|it| it.verdict.state());
        Ok(states.fold(Exit::Success, exit_after))
    }
}
