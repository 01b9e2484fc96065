//! What a build without the `kube` feature answers when it is asked to reach a cluster.

use jobcond::objects::Object;
use jobcond::{Error, Limits};

use super::args::ClusterArgs;
use super::error::cluster_error;
use super::fetched::Fetched;
use super::log_request::LogRequest;
use super::target::{ObjectType, Target};

/// None can be made.
pub(crate) enum Fetcher {}

impl Fetcher {
    pub(crate) fn open(_: &ClusterArgs, _: &Limits) -> Result<Self, Error> {
        Err(refusal())
    }

    pub(crate) fn connect(_: &ClusterArgs, _: &Limits) -> Result<Self, Error> {
        Err(refusal())
    }

    pub(crate) fn job(
        &self,
        _: &str,
        _: bool,
        _: &mut dyn FnMut(Object<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match *self {}
    }

    pub(crate) fn is_cluster_scoped(&mut self, _: &ObjectType) -> bool {
        match *self {}
    }

    pub(crate) fn fetch(&mut self, _: &[Target]) -> Fetched {
        match *self {}
    }

    pub(crate) fn fetch_each(&mut self, _: &[Target]) -> Vec<Fetched> {
        match *self {}
    }

    pub(crate) fn logs(&self, _: &[LogRequest]) -> Vec<Result<String, Error>> {
        match *self {}
    }

    pub(crate) fn namespace(&self) -> &str {
        match *self {}
    }
}

pub(crate) fn refusal() -> Error {
    cluster_error("this jobcond was built without the `kube` feature, so it can't reach a cluster")
        .with_help("pipe in the output of `kubectl get -o json` and pass `-`")
}
