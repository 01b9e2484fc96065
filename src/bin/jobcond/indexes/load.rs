//! Gets a Job, its Pods, what they wait on and the Events, from files or from the cluster.

use std::ops::ControlFlow;
use std::path::Path;

use jobcond::causes::Evidence;
use jobcond::indexes::{PodListing, Report};
use jobcond::objects::Object;
use jobcond::{DocumentBuf, Error, ErrorKind, Limits, Options, RuleSet};

use super::args::IndexesArgs;
use super::list;
use super::logs::CauseLogs;
use crate::cluster::{self, Fetcher};
use crate::input::{Event, Place, PlacedObject, Source};
use crate::output::{Console, Failure};
use crate::why::logs::NO_LOGS_IN_FILES;
use crate::why::{PARTLY_READ, gather};

/// What has been read so far.
struct Input {
    rules: RuleSet,
    /// Its clock is the server's only once that has answered.
    options: Options,
    job: Option<DocumentBuf>,
    evidence: Evidence,
    pod_count: usize,
    /// Why evidence is missing.
    lack: Option<String>,
    /// The error about the first object of another kind, for when it was meant as the Job.
    not_a_job: Option<Error>,
}

impl Input {
    /// Of objects that state no kind, the first is the Job and the rest are its Pods.
    fn add(&mut self, object: &PlacedObject<'_>) -> Result<(), Error> {
        let in_object = |error: Error| error.with_context(&object.to_string());
        match (object.kind(), &self.job) {
            (Some("Event"), _) => self.evidence.add_briefly(object),
            (Some("Pod"), _) | (None, Some(_)) => {
                let pod = Object::clone(object).with_default_type("v1", "Pod");
                self.evidence.add_briefly(&pod);
                self.pod_count += 1;
            }
            (Some("Job") | None, _) => self.set_job(object).map_err(in_object)?,
            // A claim, a Node or a queue's object may say why an index waits.
            (Some(_), _) => {
                if self.not_a_job.is_none() {
                    self.not_a_job = self.check(object).map_err(in_object).err();
                }
                self.evidence.add_briefly(object);
            }
        }
        Ok(())
    }

    /// What is wrong with the Job is told with its place, and before its Pods are fetched.
    fn check(&self, job: &Object<'_>) -> Result<(), Error> {
        let none = Evidence::new();
        let now = self.options.now();
        Report::from_evidence(job, &none, PodListing::IfAny, &self.rules, now).map(drop)
    }

    /// A recorded watch shows one Job many times, and the last is the newest.
    fn set_job(&mut self, job: &Object<'_>) -> Result<(), Error> {
        self.check(job)?;
        if let Some(known) = self.job()
            && (known.namespace(), known.name(), known.uid())
                != (job.namespace(), job.name(), job.uid())
        {
            let error = Error::new(ErrorKind::Document, "this is a second Job");
            return Err(error.with_help("pass one at a time"));
        }
        self.job = Some(DocumentBuf::from(*job.document()));
        Ok(())
    }

    fn job(&self) -> Option<Object<'_>> {
        Some(Object::new(self.job.as_ref()?.document()))
    }
}

pub(super) fn report(
    args: &IndexesArgs,
    options: &Options,
    console: &mut Console,
) -> Result<(Report, CauseLogs), Failure> {
    let limits = options.get_limits();
    let stdin = Path::new("-");
    if args.job == stdin && args.pods.as_deref() == Some(stdin) {
        let error = Error::new(ErrorKind::Io, "standard input can be read only once")
            .with_help("leave out `--pods`: the Job's input may hold its Pods too");
        return Err(error.into());
    }
    let rules = args.rules.load(options, Some(console))?;
    list::check(args, rules.causes())?;
    let mut input = Input {
        rules,
        options: options.clone(),
        job: None,
        evidence: Evidence::with_limits(limits),
        pod_count: 0,
        lack: None,
        not_a_job: None,
    };
    let mut fetcher = None;
    if let Some(name) = name_in_cluster(&args.job) {
        fetcher = Some(fetch_job(&mut input, name, args, limits, console)?);
    } else if args.job != stdin && matches!(args.job.try_exists(), Ok(false)) {
        let message = format!("there is no file {}", args.job.display());
        let error = Error::new(ErrorKind::Io, message)
            .with_help("a Job in the cluster is named as `job/NAME`");
        return Err(error.into());
    } else {
        args.cluster.warn_if_given(console);
        read_job(&mut input, &args.job, limits, console)?;
    }
    if input.job.is_some()
        && let Some(path) = &args.pods
    {
        read_pods(&mut input, path, limits, console)?;
    }

    let Some(job) = input.job() else {
        let error = Error::new(ErrorKind::Document, "there are Pods in it, but no Job")
            .with_origin(args.job.display().to_string())
            .with_help("name the Job first, and its Pods with `--pods`");
        return Err(input.not_a_job.clone().unwrap_or(error).into());
    };
    let listing = if fetcher.is_some() || args.pods.is_some() {
        PodListing::Complete
    } else {
        PodListing::IfAny
    };
    let source_of_pods = args.pods.as_ref().unwrap_or(&args.job).display();
    let now = options.now();
    let mut report = Report::from_evidence(&job, &input.evidence, listing, &input.rules, now)
        .map_err(|error| error.with_origin(source_of_pods.to_string()))?;
    let partly_read = console.had_errors().then_some(PARTLY_READ);
    if let Some(reason) = input.lack.as_deref().or(partly_read) {
        report.note_missing_evidence(reason);
    }

    let mut logs = CauseLogs::default();
    if args.logs.lines.is_some() {
        match &fetcher {
            Some(fetcher) => logs = CauseLogs::fetch(&report, args.logs, fetcher, console),
            None => console.warn(NO_LOGS_IN_FILES),
        }
    }
    Ok((report, logs))
}

/// Gets its Pods and the rest of the evidence too, unless `--pods` names them.
fn fetch_job(
    input: &mut Input,
    name: &str,
    args: &IndexesArgs,
    limits: &Limits,
    console: &mut Console,
) -> Result<Fetcher, Error> {
    let mut fetcher = Fetcher::connect(&args.cluster, limits)?;
    fetcher.job(name, args.pods.is_none(), &mut |object| {
        input.add(&PlacedObject::new(object, Place::named(cluster::SOURCE)))
    })?;
    let wants_causes = args.list.is_empty() || !args.cause.is_empty();
    if let Some(job) = input
        .job
        .as_ref()
        .filter(|_| args.pods.is_none() && wants_causes)
    {
        let (job, evidence) = (Object::new(job.document()), &mut input.evidence);
        input.lack = gather::for_report(
            &job,
            &input.rules,
            evidence,
            &mut fetcher,
            input.options.now(),
            console,
        );
    }
    Ok(fetcher)
}

/// The file may hold its Pods too.
fn read_job(
    input: &mut Input,
    path: &Path,
    limits: &Limits,
    console: &mut Console,
) -> Result<(), Failure> {
    Source::open(path).objects(limits, console, &mut |event, _| {
        if let Event::Item(object) = event {
            input.add(&object?)?;
        }
        Ok(ControlFlow::Continue(()))
    })
}

/// An empty list is no mistake here: a Job may have no Pods left.
fn read_pods(
    input: &mut Input,
    path: &Path,
    limits: &Limits,
    console: &mut Console,
) -> Result<(), Failure> {
    let pods_before = input.pod_count;
    let (mut has_job, mut has_events, mut has_others) = (false, false, false);
    Source::open(path).documents(limits, console, &mut |event, _| match event {
        Event::Idle => Ok(ControlFlow::Continue(())),
        Event::Item(item) => item.objects(&mut |object| {
            let object = object?;
            match object.kind() {
                Some("Job") => has_job = true,
                Some("Event") => has_events = true,
                _ => has_others = true,
            }
            input.add(&object)?;
            Ok(ControlFlow::Continue(()))
        }),
    })?;
    let message = match input.pod_count - pods_before {
        0 if has_job => "there is a Job in it, but no Pod",
        0 if has_others && !has_events => "there are objects in it, but no Pod",
        _ => return Ok(()),
    };
    let error = Error::new(ErrorKind::Document, message);
    Err(error.with_origin(path.display().to_string()).into())
}

/// The name in `job/NAME`, unless a file is called that.
fn name_in_cluster(argument: &Path) -> Option<&str> {
    let (type_, name) = argument.to_str()?.split_once('/')?;
    let is_job = [
        "job",
        "jobs",
        "job.batch",
        "jobs.batch",
        "job.v1.batch",
        "jobs.v1.batch",
    ]
    .iter()
    .any(|known| known.eq_ignore_ascii_case(type_));
    (is_job && !cluster::is_file(argument)).then_some(name)
}
