//! Asks a cluster why: a List for each type of workload, and a few for the evidence of all of them.

use jobcond::causes::{Evidence, ObjectId, Scope};
use jobcond::diagnosis::Provenance;
use jobcond::objects::{Object, qualified_kind};
use jobcond::{Diagnosis, Document, Error, ErrorKind, Options, RuleSet, State};

use super::logs::{Log, Logs, MOST_LOGS};
use super::scope::{new_targets, type_of};
use super::unseen::Unseen;
use super::{Diagnosed, WhyArgs, read};
use crate::cluster::{FetchError, Fetcher, Namespace, ObjectSelection, SOURCE, Target};
use crate::input::{self, Place, Source};
use crate::judge::Reviewer;
use crate::output::{Console, Failure};

/// Each round lists the owners of what the last one found. A TrainJob takes three.
const MOST_ROUNDS: usize = 6;

/// The workloads that the arguments name.
pub(super) fn ask(
    targets: &[Target],
    possible_file: Option<&str>,
    args: &WhyArgs,
    reviewer: &mut Reviewer,
    options: &Options,
    console: &mut Console,
) -> Result<Diagnosed, Failure> {
    let in_doubt = |error| input::in_doubt(error, possible_file);
    let mut fetcher =
        Fetcher::open(&args.selection.cluster, options.get_limits()).map_err(in_doubt)?;
    let fetched = fetcher.fetch(targets);
    for warning in &fetched.warnings {
        console.warn(warning);
    }
    let mut absence = String::new();
    for error in fetched.errors {
        match error {
            // A selector that matches nothing is more often a slip than an answer.
            FetchError::NoMatch(error) if args.selection.selection() == ObjectSelection::All => {
                absence = error.message().to_owned();
            }
            FetchError::NoSuchType(error) => console.error(&in_doubt(error)),
            error => console.error(&error.into_error()),
        }
    }
    let diagnoses = diagnose(fetched.objects, &mut fetcher, reviewer, options, console)?;
    Ok(Diagnosed {
        logs: logs(&diagnoses, &fetcher, args, console),
        diagnoses,
        is_by_name: targets
            .iter()
            .all(|target| matches!(target.selection, ObjectSelection::Name(_))),
        absence,
    })
}

/// The workloads of every job-like kind that the cluster has.
pub(super) fn survey(
    args: &WhyArgs,
    reviewer: &mut Reviewer,
    options: &Options,
    console: &mut Console,
) -> Result<Diagnosed, Failure> {
    let selection = &args.selection;
    let kinds = reviewer.judge().rules().kinds();
    let job_like = kinds.filter(|kind| !kind.is_part() && !kind.is_ongoing());
    let (wildcards, kinds): (Vec<_>, Vec<_>) = job_like.partition(|kind| kind.is_wildcard());
    if let Some(wildcard) = wildcards.first() {
        console.warn(&format!(
            "the kinds that only a wildcard such as {} matches are left out; name their types",
            qualified_kind(wildcard.group(), wildcard.name())
        ));
    }
    let targets: Vec<_> = kinds
        .into_iter()
        .map(|kind| Target {
            type_: type_of(kind.group(), kind.name()),
            namespace: selection.namespace(),
            selection: selection.selection(),
        })
        .collect();
    let mut fetcher = Fetcher::open(&selection.cluster, options.get_limits())?;

    let mut objects = Vec::new();
    let mut unseen = Unseen::default();
    let mut has_seen_any = false;
    for (target, fetched) in targets.iter().zip(fetcher.fetch_each(&targets)) {
        objects.extend(fetched.objects);
        match fetched.errors.into_iter().next() {
            None | Some(FetchError::NoMatch(_)) => has_seen_any = true,
            Some(FetchError::NoSuchType(_)) => {}
            Some(FetchError::Forbidden(error)) => unseen.add(target, error),
            Some(error) => console.error(&error.into_error()),
        }
    }
    if let Some(error) = unseen.first_error.take_if(|_| !has_seen_any) {
        return Err(error.into());
    }
    unseen.warn("so they are left out", console);

    let place = match selection.namespace() {
        Namespace::All => "any namespace".to_owned(),
        _ => format!("the namespace {}", fetcher.namespace()),
    };
    if let ObjectSelection::Labels(selector) = selection.selection()
        && objects.is_empty()
    {
        let message = format!("no job matches `{selector}` in {place}");
        return Err(Error::new(ErrorKind::Cluster, message).into());
    }
    let diagnoses = diagnose(objects, &mut fetcher, reviewer, options, console)?;
    Ok(Diagnosed {
        logs: logs(&diagnoses, &fetcher, args, console),
        diagnoses,
        is_by_name: false,
        absence: format!("there are no jobs in {place}"),
    })
}

fn diagnose(
    workloads: Vec<Vec<u8>>,
    fetcher: &mut Fetcher,
    reviewer: &mut Reviewer,
    options: &Options,
    console: &mut Console,
) -> Result<Vec<Diagnosis>, Failure> {
    let mut evidence = Evidence::with_limits(options.get_limits());
    read(
        Source::of_cluster(workloads),
        &mut evidence,
        reviewer,
        options,
        console,
    )?;
    let judge = reviewer.judge();
    let asked_for: Vec<_> = evidence.objects().map(|(id, _)| id).collect();
    let workloads = evidence.top_level(judge.rules(), &asked_for)?;

    let has_causes = |id: &ObjectId| {
        let judged = evidence
            .get(*id)
            .map(|it| judge.judge(&it, &Provenance::default()));
        matches!(judged, Some(Ok(it)) if it.verdict.state() != State::Succeeded)
    };
    let with_causes: Vec<_> = workloads.iter().copied().filter(has_causes).collect();
    if let Err(error) = gather(&mut evidence, &with_causes, judge.rules(), fetcher, console) {
        console.error(&error);
    }
    let found = judge.diagnose_each(&workloads, &evidence, options.now());
    Ok(reviewer.workloads_of(found, &evidence, console))
}

fn gather(
    evidence: &mut Evidence,
    workloads: &[ObjectId],
    rules: &RuleSet,
    fetcher: &mut Fetcher,
    console: &mut Console,
) -> Result<(), Error> {
    let mut scope = Scope::default();
    let mut unseen = Unseen::default();
    for _ in 0..MOST_ROUNDS {
        let workloads: Vec<_> = workloads.iter().flat_map(|&id| evidence.get(id)).collect();
        let targets = new_targets(&mut scope, rules, &workloads, evidence);
        if targets.is_empty() {
            break;
        }
        for (target, fetched) in targets.iter().zip(fetcher.fetch_each(&targets)) {
            for json in fetched.objects {
                evidence.add_from(
                    &Object::new(Document::trusted(&json)),
                    Place::named(SOURCE).provenance(),
                )?;
            }
            for error in fetched.errors {
                if let FetchError::Forbidden(error) | FetchError::Failed(error) = error {
                    unseen.add(target, error);
                }
            }
        }
    }
    unseen.warn(Unseen::CAUSES_MISSED, console);
    Ok(())
}

fn logs(diagnoses: &[Diagnosis], fetcher: &Fetcher, args: &WhyArgs, console: &mut Console) -> Logs {
    let shown = diagnoses.iter().filter(|diagnosis| args.shows(diagnosis));
    let mut requests: Vec<_> = shown.filter_map(|it| args.logs.request(it)).collect();
    if requests.len() > MOST_LOGS {
        console.warn(&format!("only the first {MOST_LOGS} logs are fetched"));
        requests.truncate(MOST_LOGS);
    }
    let mut logs = Logs::default();
    for (request, answer) in requests.iter().zip(fetcher.logs(&requests)) {
        logs.add(request.clone(), Log::new(request, answer));
    }
    logs
}
