//! SIGINT and SIGTERM, which end a wait only after it has said how far it got.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jobcond::{Error, ErrorKind};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::waiting::WaitEnd;
use crate::output::Exit;

pub(super) struct Signals {
    interrupt: Arc<AtomicBool>,
    terminate: Arc<AtomicBool>,
}

impl Signals {
    pub(super) fn catch() -> Result<Self, Error> {
        Ok(Self {
            interrupt: catch(SIGINT)?,
            terminate: catch(SIGTERM)?,
        })
    }

    /// The end of the wait, if one has come.
    pub(super) fn caught(&self) -> Option<WaitEnd> {
        if self.interrupt.load(Ordering::Relaxed) {
            Some(WaitEnd::Stopped(Exit::Interrupted, "interrupted"))
        } else if self.terminate.load(Ordering::Relaxed) {
            Some(WaitEnd::Stopped(Exit::Terminated, "terminated"))
        } else {
            None
        }
    }
}

/// A repeat is caught too, as `timeout` sends each signal twice.
fn catch(signal: i32) -> Result<Arc<AtomicBool>, Error> {
    let has_come = Arc::default();
    flag::register(signal, Arc::clone(&has_come))
        .map_err(|cause| Error::new(ErrorKind::Io, format!("can't catch signals: {cause}")))?;
    Ok(has_come)
}
