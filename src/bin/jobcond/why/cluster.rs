//! Asks a cluster why: a List for each type of workload, and a few for the evidence of all of them.

use jobcond::causes::{ObjectId, Scope};
use jobcond::objects::Object;
use jobcond::unstable::is_rollout;
use jobcond::{Document, Error, ErrorKind, Options, State, kinds};

use super::case::Case;
use super::diagnosis::Diagnosis;
use super::logs::{Log, MOST_LOGS};
use super::scope::{new_targets, type_of};
use super::unseen::Unseen;
use super::{Answer, WhyArgs};
use crate::cluster::{Gap, Namespace, ObjectSelection, Reader, Target};
use crate::input::{self, Source};
use crate::judge::Judge;
use crate::output::{Console, Failure};

/// Each round lists the owners of what the last one found. A TrainJob takes three.
const MOST_ROUNDS: usize = 6;

/// The workloads that the arguments name.
pub(super) fn ask(
    targets: &[Target],
    possible_file: Option<&str>,
    args: &WhyArgs,
    judge: &mut Judge,
    options: &Options,
    console: &mut Console,
) -> Result<Answer, Failure> {
    let in_doubt = |error| input::in_doubt(error, possible_file);
    let mut reader =
        Reader::open(&args.selection.cluster, options.get_limits()).map_err(in_doubt)?;
    let fetched = reader.fetch(targets);
    for warning in &fetched.warnings {
        console.warn(warning);
    }
    let mut absence = String::new();
    for gap in fetched.gaps {
        match gap {
            // A selector that matches nothing is more often a slip than an answer.
            Gap::NoMatch(error) if args.selection.selection() == ObjectSelection::All => {
                absence = error.message().to_owned();
            }
            Gap::NoSuchType(error) => console.error(&in_doubt(error)),
            gap => console.error(&gap.into_error()),
        }
    }
    Ok(Answer {
        diagnoses: diagnose(fetched.objects, &mut reader, args, judge, options, console)?,
        is_by_name: targets
            .iter()
            .all(|target| matches!(target.selection, ObjectSelection::Name(_))),
        absence,
    })
}

/// The workloads of every job-like kind that the cluster has.
pub(super) fn survey(
    args: &WhyArgs,
    judge: &mut Judge,
    options: &Options,
    console: &mut Console,
) -> Result<Answer, Failure> {
    let selection = &args.selection;
    let job_like = judge
        .rules()
        .iter()
        .filter(|(group, kind, _)| is_job_like(group, kind));
    let targets: Vec<_> = job_like
        .map(|(group, kind, _)| Target {
            type_: type_of(group, kind),
            namespace: selection.namespace(),
            selection: selection.selection(),
        })
        .collect();
    let mut reader = Reader::open(&selection.cluster, options.get_limits())?;

    let mut objects = Vec::new();
    let mut unseen = Unseen::default();
    let mut has_seen_any = false;
    for (target, fetched) in targets.iter().zip(reader.fetch_each(&targets)) {
        objects.extend(fetched.objects);
        match fetched.gaps.into_iter().next() {
            None | Some(Gap::NoMatch(_)) => has_seen_any = true,
            Some(Gap::NoSuchType(_)) => {}
            Some(Gap::Forbidden(error)) => unseen.add(target, error),
            Some(gap) => console.error(&gap.into_error()),
        }
    }
    if let Some(error) = unseen.first_error.take_if(|_| !has_seen_any) {
        return Err(error.into());
    }
    unseen.warn("so they are left out", console);

    let place = match selection.namespace() {
        Namespace::All => "any namespace".to_owned(),
        _ => format!("the namespace {}", reader.namespace()),
    };
    if let ObjectSelection::Labels(selector) = selection.selection()
        && objects.is_empty()
    {
        let message = format!("no job matches `{selector}` in {place}");
        return Err(Error::new(ErrorKind::Cluster, message).into());
    }
    Ok(Answer {
        diagnoses: diagnose(objects, &mut reader, args, judge, options, console)?,
        is_by_name: false,
        absence: format!("there are no jobs in {place}"),
    })
}

/// A Pod or one of Kueue's Workloads is nearly always part of something else.
fn is_job_like(group: &str, kind: &str) -> bool {
    let is_part = matches!((group, kind), ("", "Pod") | ("kueue.x-k8s.io", "Workload"));
    !is_part && !kinds::get(group, kind).is_some_and(is_rollout)
}

fn diagnose(
    workloads: Vec<Vec<u8>>,
    reader: &mut Reader,
    args: &WhyArgs,
    judge: &mut Judge,
    options: &Options,
    console: &mut Console,
) -> Result<Vec<Diagnosis>, Failure> {
    let mut case = Case::new(options);
    case.read(&mut Source::of_cluster(workloads), judge, console)?;
    case.insist_on_all();
    let judged = case.judge(judge, console)?;

    let unfinished = judged
        .iter()
        .filter(|(_, it)| it.verdict.state() != State::Succeeded);
    let unfinished: Vec<_> = unfinished.map(|(id, _)| *id).collect();
    if let Err(error) = gather(&mut case, &unfinished, judge, reader, console) {
        console.error(&error);
    }
    let mut diagnoses = case.explain(judged, judge, console)?;
    add_logs(&mut diagnoses, reader, args, console);
    Ok(diagnoses)
}

fn gather(
    case: &mut Case,
    workloads: &[ObjectId],
    judge: &Judge,
    reader: &mut Reader,
    console: &mut Console,
) -> Result<(), Error> {
    let mut scope = Scope::default();
    let mut unseen = Unseen::default();
    for _ in 0..MOST_ROUNDS {
        let evidence = &case.evidence;
        let workloads: Vec<_> = workloads.iter().flat_map(|&id| evidence.get(id)).collect();
        let targets = new_targets(&mut scope, judge.rules(), &workloads, evidence);
        if targets.is_empty() {
            break;
        }
        for (target, fetched) in targets.iter().zip(reader.fetch_each(&targets)) {
            for json in fetched.objects {
                case.evidence.add(&Object::new(Document::trusted(&json)))?;
            }
            for gap in fetched.gaps {
                if let Gap::Forbidden(error) | Gap::Failed(error) = gap {
                    unseen.add(target, error);
                }
            }
        }
    }
    unseen.warn(Unseen::CAUSES_MISSED, console);
    Ok(())
}

fn add_logs(diagnoses: &mut [Diagnosis], reader: &Reader, args: &WhyArgs, console: &mut Console) {
    let mut wanted: Vec<_> = diagnoses
        .iter_mut()
        .filter(|diagnosis| args.shows(diagnosis))
        .filter_map(|diagnosis| Some((args.logs.request(diagnosis)?, diagnosis)))
        .collect();
    if wanted.len() > MOST_LOGS {
        console.warn(&format!("only the first {MOST_LOGS} logs are fetched"));
        wanted.truncate(MOST_LOGS);
    }
    let requests: Vec<_> = wanted.iter().map(|(request, _)| request.clone()).collect();
    for ((request, diagnosis), answer) in wanted.into_iter().zip(reader.logs(&requests)) {
        diagnosis.log = Some(Log::new(&request, answer));
    }
}
