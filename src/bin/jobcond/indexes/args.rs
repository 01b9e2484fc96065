//! The arguments of `jobcond indexes`.

use std::path::PathBuf;

use super::list::Outcome;
use crate::cluster::ClusterArgs;

/// Show where each index of an Indexed Job stands, and why those that failed did
#[derive(Debug, clap::Args)]
#[command(after_help = include_str!("../help/indexes.txt"))]
pub(crate) struct IndexesArgs {
    /// `job/NAME` in the cluster, or a file with the Job and perhaps its Pods and Events; `-` is standard input
    #[arg(value_name = "JOB")]
    pub(super) job: PathBuf,

    /// A file with the Job's Pods, which hold the failure counts and exit codes, and perhaps Events
    #[arg(long, value_name = "FILE")]
    pub(super) pods: Option<PathBuf>,

    /// How to print the report
    #[arg(short, long, value_enum, value_name = "FORMAT", default_value_t = IndexesFormat::Table)]
    pub(super) output: IndexesFormat,

    /// Print only the indexes with these outcomes, one a line
    #[arg(
        long,
        value_enum,
        value_name = "OUTCOME",
        value_delimiter = ',',
        conflicts_with = "output"
    )]
    pub(super) list: Vec<Outcome>,

    #[command(flatten)]
    pub(super) rules: crate::judge::RuleFilesArgs,

    #[command(flatten)]
    pub(super) cluster: ClusterArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(super) enum IndexesFormat {
    /// A map of the indexes, their causes, and a table of those in trouble
    Table,
    /// One line, with every index that has a Pod
    Json,
}
