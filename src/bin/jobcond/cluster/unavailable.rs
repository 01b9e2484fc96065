//! What a build without the `kube` feature answers when it is asked to reach a cluster.

use std::sync::mpsc::Receiver;

use jobcond::objects::Object;
use jobcond::{Error, Limits};

use super::args::ClusterArgs;
use super::error::cluster_error;
use super::target::WatchTarget;
use super::update::Update;

pub(crate) fn watch(
    _: &ClusterArgs,
    _: Vec<WatchTarget>,
    _: bool,
    _: &Limits,
) -> Result<Receiver<Update>, Error> {
    Err(refusal())
}

pub(crate) fn fetch_job(
    _: &ClusterArgs,
    _: &str,
    _: bool,
    _: &Limits,
    _: &mut dyn FnMut(Object<'_>) -> Result<(), Error>,
) -> Result<(), Error> {
    Err(refusal())
}

fn refusal() -> Error {
    cluster_error("this jobcond was built without the `kube` feature, so it can't reach a cluster")
        .with_help("pipe in the output of `kubectl get -o json` and pass `-`")
}
