//! The arguments of `jobcond indexes`.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::LazyLock;

use clap::builder::{NonEmptyStringValueParser, PossibleValue, TypedValueParser};
use jobcond::causes::CauseRules;

use super::list::{Outcome, UNKNOWN};
use crate::cluster::ClusterArgs;
use crate::why::logs::LogArgs;

/// Show where each index of an Indexed Job stands, and why those that failed did
#[derive(Debug, clap::Args)]
#[command(after_help = include_str!("../help/indexes.txt"))]
pub(crate) struct IndexesArgs {
    /// `job/NAME` in the cluster, or a file with the Job and perhaps its Pods and Events; `-` is standard input
    #[arg(value_name = "JOB")]
    pub(super) job: PathBuf,

    /// A file with the Job's Pods, which hold the failure counts and exit codes, and perhaps Events, claims and Nodes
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
        conflicts_with_all = ["output", "lines"]
    )]
    pub(super) list: Vec<Outcome>,

    /// With --list, only the indexes that failed of these causes or are held up by them, such as `OutOfMemory`
    #[arg(
        long,
        value_name = "CAUSE",
        value_parser = CauseName,
        value_delimiter = ',',
        hide_possible_values = true,
        requires = "list"
    )]
    pub(super) cause: Vec<String>,

    #[command(flatten)]
    pub(super) logs: LogArgs,

    #[command(flatten)]
    pub(super) rules: crate::judge::RuleFilesArgs,

    #[command(flatten)]
    pub(super) cluster: ClusterArgs,
}

/// Takes any name, as a rule file may add one, and offers the built-in ones to a shell's completion.
#[derive(Clone)]
struct CauseName;

impl TypedValueParser for CauseName {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        NonEmptyStringValueParser::new().parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        static BUILTIN: LazyLock<CauseRules> = LazyLock::new(CauseRules::builtin);
        let names = BUILTIN.names().chain([UNKNOWN]);
        Some(Box::new(names.map(PossibleValue::new)))
    }
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(super) enum IndexesFormat {
    /// A map of the indexes, their causes, and a table of those in trouble
    Table,
    /// One line, with every index that has a Pod
    Json,
}
