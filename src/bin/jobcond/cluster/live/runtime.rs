//! Runs kube's futures for callers that block.

use jobcond::{Error, ErrorKind};

pub(super) fn block_on(work: impl Future<Output = Result<(), Error>>) -> Result<(), Error> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|cause| {
            let message = format!("can't start the network runtime: {cause}");
            Error::new(ErrorKind::Io, message)
        })?;
    let result = runtime.block_on(work);
    // Dropping it would wait for a name lookup that is stuck.
    runtime.shutdown_background();
    result
}
