//! Gets a Job and its Pods from files or from the cluster.

use std::ops::ControlFlow;
use std::path::Path;

use super::Args;
use crate::cli::input::{Event, Object, Place, Source};
use crate::cli::{Console, Failure, cluster};
use crate::document::json::Document;
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::indexes::{Job, Pod};
use crate::options::Limits;

#[derive(Default)]
struct Found {
    job: Option<Job>,
    pods: Option<Vec<Pod>>,
}

pub(super) fn job_and_pods(
    args: &Args,
    limits: &Limits,
    console: &mut Console,
) -> Result<(Job, Option<Vec<Pod>>), Failure> {
    if args.job == Path::new("-") && args.pods.as_deref() == Some(Path::new("-")) {
        let error = Error::new(ErrorKind::Document, "standard input can be read only once");
        return Err(error
            .with_help("leave out `--pods`: the Job's input may hold its Pods too")
            .into());
    }
    let mut found = Found::default();
    if let Some(name) = name_in_cluster(&args.job) {
        let wants_pods = args.pods.is_none();
        found.pods = wants_pods.then(Vec::new);
        cluster::fetch_job(&args.cluster, name, wants_pods, limits, &mut |json| {
            found.add(&Object::new(
                Document::known_valid(json),
                Place::named(cluster::SOURCE),
            ))
        })?;
    } else if args.job != Path::new("-") && matches!(args.job.try_exists(), Ok(false)) {
        let error = Error::new(
            ErrorKind::Document,
            format!("there is no file {}", args.job.display()),
        );
        return Err(error
            .with_help("a Job in the cluster is named as `job/NAME`")
            .into());
    } else {
        args.cluster.warn_if_given(console);
        Source::open(&args.job).objects(limits, console, &mut |event, _| {
            if let Event::Item(object) = event {
                found.add(&object?)?;
            }
            Ok(ControlFlow::Continue(()))
        })?;
    }
    if let Some(path) = &args.pods.as_ref().filter(|_| found.job.is_some()) {
        // An empty list is no mistake here: a Job may have no Pods left.
        let (known, mut objects) = (found.pods.get_or_insert_default().len(), 0);
        Source::open(path).documents(limits, console, &mut |event, _| match event {
            Event::Idle => Ok(ControlFlow::Continue(())),
            Event::Item(item) => item.objects(&mut |object| {
                objects += 1;
                Ok(ControlFlow::Continue(found.add(&object?)?))
            }),
        })?;
        if objects > 0 && found.pods.as_ref().is_some_and(|pods| pods.len() == known) {
            let error = Error::new(ErrorKind::Document, "there is a Job in it, but no Pod");
            return Err(error.with_origin(path.display().to_string()).into());
        }
    }
    let job = found.job.ok_or_else(|| {
        Error::new(ErrorKind::Document, "there are Pods in it, but no Job")
            .with_origin(args.job.display().to_string())
            .with_help("name the Job first, and its Pods with `--pods`")
    })?;
    Ok((job, found.pods))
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

impl Found {
    fn add(&mut self, object: &Object<'_>) -> Result<()> {
        self.read(object)
            .map_err(|error| error.with_context(&object.to_string()))
    }

    fn read(&mut self, object: &Object<'_>) -> Result<()> {
        let is_pod = object
            .kind
            .as_deref()
            .map_or(self.job.is_some(), |kind| kind == "Pod");
        if is_pod {
            self.pods
                .get_or_insert_default()
                .push(Pod::read(&object.document)?);
            return Ok(());
        }
        let job = Job::read(&object.document)?;
        // A recorded watch shows one Job many times, and the last is the newest.
        if self
            .job
            .as_ref()
            .is_some_and(|known| known.metadata != job.metadata)
        {
            return Err(Error::new(ErrorKind::Document, "this is a second Job")
                .with_help("pass one at a time"));
        }
        self.job = Some(job);
        Ok(())
    }
}
