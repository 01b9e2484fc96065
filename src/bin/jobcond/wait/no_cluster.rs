//! Stands in for a wait in a cluster, in a build without the `kube` feature.

use std::ops::ControlFlow;

use jobcond::{Error, Options};

use super::WaitArgs;
use super::waiting::{WaitEnd, Waiting};
use crate::cluster::{Target, refusal};
use crate::output::Console;

/// None can be made.
pub(super) enum ClusterWait {}

impl ClusterWait {
    pub(super) fn start(
        _: &WaitArgs,
        _: Vec<Target>,
        _: &Waiting,
        _: &Options,
    ) -> Result<ControlFlow<WaitEnd, Self>, Error> {
        Err(refusal())
    }

    pub(super) fn follow(&mut self, _: &mut Waiting, _: &mut Console) -> Result<WaitEnd, Error> {
        match *self {}
    }

    pub(super) fn conclude(
        &mut self,
        _: WaitEnd,
        _: bool,
        _: &mut Waiting,
        _: &mut Console,
    ) -> WaitEnd {
        match *self {}
    }

    pub(super) fn finish_records(self, _: &mut Console) {
        match self {}
    }
}
