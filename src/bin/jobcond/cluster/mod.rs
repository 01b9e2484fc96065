//! Reaches a cluster with kubectl's habits. The commands see only blocking calls and raw JSON.
#![cfg_attr(
    not(feature = "kube"),
    allow(dead_code, reason = "the commands keep their arguments")
)]

#[cfg(feature = "kube")]
mod live;
mod target;

use std::path::{Path, PathBuf};

#[cfg(feature = "kube")]
pub(super) use live::{fetch_job, watch};
pub(super) use target::Target;
#[cfg(not(feature = "kube"))]
pub(super) use unavailable::{fetch_job, watch};

use super::Console;
use crate::error::{Error, ErrorKind};

/// Stands where a file's name would in a message about an object.
pub(super) const SOURCE: &str = "cluster";

#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Cluster options")]
pub(super) struct Args {
    /// The namespace, in place of the context's
    #[arg(short, long)]
    namespace: Option<String>,

    /// The kubeconfig context, in place of the current one
    #[arg(long, value_name = "NAME")]
    context: Option<String>,

    /// The kubeconfig, in place of $KUBECONFIG or ~/.kube/config
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
}

impl Args {
    /// For input from a file or a pipe, which someone might expect `-n` to filter.
    pub(super) fn warn_if_given(&self, console: &mut Console) {
        if self.namespace.is_some() || self.context.is_some() || self.kubeconfig.is_some() {
            console.warn("`-n`, `--context` and `--kubeconfig` have no effect on a file or a pipe");
        }
    }
}

/// News of the watched objects.
pub(super) enum Update {
    /// The checked JSON of an object, with its `apiVersion` and `kind`.
    Seen(Vec<u8>),
    /// The last that was seen of an object that is gone.
    Gone { json: Vec<u8>, had_selector: bool },
    /// Every object has been seen once.
    Listed,
    /// The server can't be reached, for this reason. The watch goes on trying.
    Lost(String),
    /// A watch that was lost works again.
    Restored,
    /// The watch has ended.
    Failed(Error),
}

/// Whether an argument names something to read, such as a file or a pipe.
pub(super) fn is_file(argument: &Path) -> bool {
    argument.metadata().is_ok_and(|metadata| !metadata.is_dir())
}

fn error(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Document, message)
}

#[cfg(not(feature = "kube"))]
mod unavailable {
    use std::sync::mpsc::Receiver;

    use super::{Args, Target, Update};
    use crate::error::Result;
    use crate::options::Limits;

    fn refuse<T>() -> Result<T> {
        Err(super::error(
            "this jobcond was built without the `kube` feature, so it can't reach a cluster",
        )
        .with_help("pipe in the output of `kubectl get -o json` and pass `-`"))
    }

    pub(in crate::cli) fn watch(
        _: &Args,
        _: Vec<Target>,
        _: bool,
        _: &Limits,
    ) -> Result<Receiver<Update>> {
        refuse()
    }

    pub(in crate::cli) fn fetch_job(
        _: &Args,
        _: &str,
        _: bool,
        _: &Limits,
        _: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        refuse()
    }
}
