//! The options that pick a cluster and a namespace.

use std::path::{Path, PathBuf};

use crate::output::Console;

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Cluster options")]
pub(crate) struct ClusterArgs {
    /// The namespace, in place of the context's
    #[arg(short, long)]
    pub(super) namespace: Option<String>,

    /// The kubeconfig context, in place of the current one
    #[arg(long, value_name = "NAME")]
    pub(super) context: Option<String>,

    /// The kubeconfig, in place of $KUBECONFIG or ~/.kube/config
    #[arg(long, value_name = "FILE")]
    pub(super) kubeconfig: Option<PathBuf>,
}

impl ClusterArgs {
    /// For input from a file or a pipe, which someone might expect `-n` to filter.
    pub(crate) fn warn_if_given(&self, console: &mut Console) {
        if self.namespace.is_some() || self.context.is_some() || self.kubeconfig.is_some() {
            console.warn("`-n`, `--context` and `--kubeconfig` have no effect on a file or a pipe");
        }
    }
}

/// Whether an argument names something to read, such as a file or a pipe.
pub(crate) fn is_file(argument: &Path) -> bool {
    argument.metadata().is_ok_and(|metadata| !metadata.is_dir())
}
