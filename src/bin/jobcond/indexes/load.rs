//! Gets a Job, its Pods and their Events from files or from the cluster.

use std::ops::ControlFlow;
use std::path::Path;

use jobcond::causes::CauseRules;
use jobcond::indexes::Report;
use jobcond::unstable::IndexReportBuilder;
use jobcond::{Error, ErrorKind, Limits, Options};

use super::args::IndexesArgs;
use crate::cluster::{self, JobParts};
use crate::input::{Event, Place, PlacedObject, Source};
use crate::judge::{load_each, over_builtin};
use crate::lint::Warnings;
use crate::output::{Console, Failure};
use crate::why::unseen::{Unseen, cant_see};

pub(super) fn report(
    args: &IndexesArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Report, Failure> {
    let limits = options.get_limits();
    let stdin = Path::new("-");
    if args.job == stdin && args.pods.as_deref() == Some(stdin) {
        let error = Error::new(ErrorKind::Io, "standard input can be read only once")
            .with_help("leave out `--pods`: the Job's input may hold its Pods too");
        return Err(error.into());
    }
    let rules = cause_rules(args, options, console)?;
    let mut builder = IndexReportBuilder::new(limits);
    if let Some(name) = name_in_cluster(&args.job) {
        fetch_job(&mut builder, name, args, limits, console)?;
    } else if args.job != stdin && matches!(args.job.try_exists(), Ok(false)) {
        let message = format!("there is no file {}", args.job.display());
        let error = Error::new(ErrorKind::Io, message)
            .with_help("a Job in the cluster is named as `job/NAME`");
        return Err(error.into());
    } else {
        args.cluster.warn_if_given(console);
        read_job(&mut builder, &args.job, limits, console)?;
    }
    if builder.has_job()
        && let Some(path) = &args.pods
    {
        read_pods(&mut builder, path, limits, console)?;
    }
    builder.build(&rules).ok_or_else(|| {
        Error::new(ErrorKind::Document, "there are Pods in it, but no Job")
            .with_origin(args.job.display().to_string())
            .with_help("name the Job first, and its Pods with `--pods`")
            .into()
    })
}

fn cause_rules(
    args: &IndexesArgs,
    options: &Options,
    console: &mut Console,
) -> Result<CauseRules, Error> {
    let from_files = load_each(&args.rules, options, |name, text| {
        Warnings::rule_file(name, text, options, console);
    })?;
    over_builtin(from_files.causes, options)
}

/// Gets its Pods and Events too, unless `--pods` names them.
fn fetch_job(
    builder: &mut IndexReportBuilder,
    name: &str,
    args: &IndexesArgs,
    limits: &Limits,
    console: &mut Console,
) -> Result<(), Error> {
    let parts = JobParts {
        pods: args.pods.is_none(),
        events: args.pods.is_none() && args.list.is_empty(),
    };
    if parts.pods {
        builder.expect_pods();
    }
    let events_error = cluster::fetch_job(&args.cluster, name, parts, limits, &mut |object| {
        // Events come last, and are those of the whole namespace.
        if builder.is_unrelated_event(&object) {
            return Ok(());
        }
        add(
            builder,
            &PlacedObject::new(object, Place::named(cluster::SOURCE)),
        )
    })?;
    if let Some(error) = events_error {
        console.warn(&cant_see("Events", Unseen::CAUSES_MISSED, &error));
    }
    Ok(())
}

/// The file may hold its Pods too.
fn read_job(
    builder: &mut IndexReportBuilder,
    path: &Path,
    limits: &Limits,
    console: &mut Console,
) -> Result<(), Failure> {
    Source::open(path).objects(limits, console, &mut |event, _| {
        if let Event::Item(object) = event {
            add(builder, &object?)?;
        }
        Ok(ControlFlow::Continue(()))
    })
}

/// An empty list is no mistake here: a Job may have no Pods left.
fn read_pods(
    builder: &mut IndexReportBuilder,
    path: &Path,
    limits: &Limits,
    console: &mut Console,
) -> Result<(), Failure> {
    builder.expect_pods();
    let pods_before = builder.pod_count();
    let mut has_objects = false;
    Source::open(path).documents(limits, console, &mut |event, _| match event {
        Event::Idle => Ok(ControlFlow::Continue(())),
        Event::Item(item) => item.objects(&mut |object| {
            let object = object?;
            has_objects |= object.kind() != Some("Event");
            add(builder, &object)?;
            Ok(ControlFlow::Continue(()))
        }),
    })?;
    if has_objects && builder.pod_count() == pods_before {
        let error = Error::new(ErrorKind::Document, "there is a Job in it, but no Pod");
        return Err(error.with_origin(path.display().to_string()).into());
    }
    Ok(())
}

fn add(builder: &mut IndexReportBuilder, object: &PlacedObject<'_>) -> Result<(), Error> {
    builder
        .add(object)
        .map_err(|error| error.with_context(&object.to_string()))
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
