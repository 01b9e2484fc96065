//! `jobcond lint`

use super::{Console, Exit, Failure};
use crate::error::{Error, ErrorKind};
use crate::options::Options;

/// Not available yet
#[derive(Debug, clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: &Args, _: &Options, _: &mut Console) -> Result<Exit, Failure> {
    Err(Error::new(ErrorKind::Rules, "`lint` is not available yet").into())
}
