//! `jobcond indexes`

mod json;
mod load;
mod map;
mod summary;
mod table;

use std::path::PathBuf;

use super::{Console, Exit, Failure, cluster};
use crate::kubernetes::indexes::Report;
use crate::options::Options;

/// Show where each index of an Indexed Job stands, and why those that failed did
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Exit status: 0 whatever the Job's state, or 2 on an error.\n\n\
    Examples:\n  jobcond indexes job/train -n research\n  jobcond indexes job.yaml --pods pods.yaml"
)]
pub(super) struct Args {
    /// `job/NAME` in the cluster, or a file with the Job and perhaps its Pods; `-` is standard input
    #[arg(value_name = "JOB")]
    job: PathBuf,

    /// A file with the Job's Pods, which hold the failure counts and exit codes
    #[arg(long, value_name = "FILE")]
    pods: Option<PathBuf>,

    /// How to print the report
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = Format::Table)]
    output: Format,

    #[command(flatten)]
    cluster: cluster::Args,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    /// A map of the indexes, then a table of those in trouble
    Table,
    /// One line, with every index that has a Pod
    Json,
}

pub(super) fn run(args: &Args, options: &Options, console: &mut Console) -> Result<Exit, Failure> {
    let (job, pods) = load::job_and_pods(args, &options.limits, console)?;
    let report = Report::of(&job, pods.as_deref());
    match args.output {
        Format::Json => console.json(&json::Output::new(
            &job,
            &report,
            pods.is_some(),
            options.now(),
        ))?,
        Format::Table => {
            summary::print(&job, &report, console)?;
            map::print(&report, console)?;
            table::print(&report, options.now(), console)?;
            summary::print_notes(&report, pods.is_some(), console)?;
        }
    }
    Ok(Exit::Success)
}

/// Rounded up, so that 0 means that the time has come.
fn seconds_until(time: std::time::SystemTime, now: std::time::SystemTime) -> u64 {
    time.duration_since(now).map_or(0, |left| {
        left.as_secs() + u64::from(left.subsec_nanos() > 0)
    })
}
