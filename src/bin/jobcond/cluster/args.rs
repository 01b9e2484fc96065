//! The options that pick a cluster, a namespace and the objects in it.

use std::path::PathBuf;

use jobcond::Error;

use super::error::cluster_error;
use super::target::{Namespace, ObjectSelection};
use crate::output::Console;

#[derive(Clone, Debug, Default, clap::Args)]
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
    pub(super) fn is_given(&self) -> bool {
        self.namespace.is_some() || self.context.is_some() || self.kubeconfig.is_some()
    }

    /// For input from a file or a pipe, which someone might expect `-n` to filter.
    pub(crate) fn warn_if_given(&self, console: &mut Console) {
        if self.is_given() {
            console.warn("`-n`, `--context` and `--kubeconfig` have no effect on a file or a pipe");
        }
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Cluster options")]
pub(crate) struct SelectionArgs {
    /// The objects of the type that have these labels, as in `sweep=lr,tier!=test`
    #[arg(short = 'l', long)]
    selector: Option<String>,

    /// All objects of the type
    #[arg(long, conflicts_with = "selector")]
    all: bool,

    /// The objects of the type in all namespaces
    #[arg(short = 'A', long)]
    all_namespaces: bool,

    #[command(flatten)]
    pub(crate) cluster: ClusterArgs,
}

impl SelectionArgs {
    /// The first of `-l`, `--all` and `-A` that is given, each of which needs a type.
    pub(crate) fn flag(&self) -> Option<&'static str> {
        if self.selector.is_some() {
            Some("-l")
        } else if self.all {
            Some("--all")
        } else if self.all_namespaces {
            Some("-A")
        } else {
            None
        }
    }

    /// Whether any option says that a cluster is meant.
    pub(crate) fn is_given(&self) -> bool {
        self.flag().is_some() || self.cluster.is_given()
    }

    pub(crate) fn namespace(&self) -> Namespace {
        if self.all_namespaces {
            Namespace::All
        } else {
            Namespace::Default
        }
    }

    /// Which objects a type without names stands for.
    pub(crate) fn selection(&self) -> ObjectSelection {
        match &self.selector {
            Some(selector) => ObjectSelection::Labels(selector.clone()),
            None => ObjectSelection::All,
        }
    }

    /// For input from a file or a pipe. To ignore a selector would give verdicts on other objects.
    pub(crate) fn check_for_files(&self, console: &mut Console) -> Result<(), Error> {
        if let Some(flag) = self.flag() {
            let message = format!("`{flag}` picks objects in a cluster, not in a file or a pipe");
            return Err(cluster_error(message).with_help("name a type, such as `jobs`"));
        }
        self.cluster.warn_if_given(console);
        Ok(())
    }
}
