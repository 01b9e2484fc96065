//! Runs kube's futures for callers that block.

use jobcond::{Error, ErrorKind};

/// It is `None` only while it is dropped.
pub(super) struct Runtime(Option<tokio::runtime::Runtime>);

impl Runtime {
    pub(super) fn start() -> Result<Self, Error> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(|cause| {
                let message = format!("can't start the network runtime: {cause}");
                Error::new(ErrorKind::Io, message)
            })?;
        Ok(Self(Some(runtime)))
    }

    pub(super) fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        let runtime = self.0.as_ref().expect("it is not being dropped");
        runtime.block_on(work)
    }
}

impl Drop for Runtime {
    /// tokio's own drop would wait for a name lookup that is stuck.
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}
