//! SIGINT and SIGTERM, which end `wait` and `watch` only after they have finished what they were writing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jobcond::{Error, ErrorKind};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::output::Exit;

#[derive(Clone)]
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

    /// The exit status that stands for one, if one has come.
    pub(super) fn caught(&self) -> Option<Exit> {
        if self.interrupt.load(Ordering::Relaxed) {
            Some(Exit::Interrupted)
        } else if self.terminate.load(Ordering::Relaxed) {
            Some(Exit::Terminated)
        } else {
            None
        }
    }

    /// Has a signal end the process some time after it came, even if that is stuck, as on a pipe that nobody reads.
    #[cfg(feature = "kube")]
    pub(super) fn enforce_after(&self, grace: std::time::Duration) {
        let signals = self.clone();
        std::thread::spawn(move || {
            loop {
                let caught = signals.caught();
                std::thread::sleep(grace);
                if let Some(exit) = caught {
                    low_level::exit(end_by_signal(exit).into());
                }
            }
        });
    }
}

/// Dies of the signal that `exit` stands for: a shell stops its script on Ctrl-C only if the command
/// did. A container's first process can't, and gets the status to exit with instead.
pub(crate) fn end_by_signal(exit: Exit) -> u8 {
    let signal = if exit == Exit::Interrupted {
        SIGINT
    } else {
        SIGTERM
    };
    if std::process::id() != 1 {
        let _ = low_level::emulate_default_handler(signal);
    }
    exit as u8
}

/// A repeat is caught too, as `timeout` sends each signal twice.
fn catch(signal: i32) -> Result<Arc<AtomicBool>, Error> {
    let has_come = Arc::default();
    flag::register(signal, Arc::clone(&has_come))
        .map_err(|cause| Error::new(ErrorKind::Io, format!("can't catch signals: {cause}")))?;
    Ok(has_come)
}
