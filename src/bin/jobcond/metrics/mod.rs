//! `watch --metrics`: Prometheus' metrics, and the probes of a Deployment.
//!
//! ```text
//! main loop ─ Metrics ─→ State ←─ a copy of its rows ─ page ←─ server, on a thread of its own
//! ```
//!
//! The state is locked only to change or copy it, never while a page is written or sent.

mod address;
mod args;
mod labels;
mod page;
mod server;
mod state;
mod tally;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Instant;

use jobcond::causes::ObjectId;
use jobcond::{Diagnosis, Error, ErrorKind, Options};

use crate::output::Console;
pub(crate) use args::MetricsArgs;
use labels::ChosenLabels;
use state::Shared;

pub(crate) struct Metrics(Arc<Shared>);

impl Metrics {
    /// Serves until the process ends. Ages go by the clock of `options`.
    pub(crate) fn start(
        args: &MetricsArgs,
        options: &Options,
        console: &mut Console,
    ) -> Result<Option<Self>, Error> {
        let Some(address) = &args.metrics else {
            return Ok(None);
        };
        let labels = ChosenLabels::new(&args.metrics_label, args.metrics_label_values)?;
        let shared = Arc::new(Shared::new(labels, options.clone()));
        let bound = address
            .listen()
            .and_then(|listener| server::start(listener, shared.clone()))
            .map_err(|cause| {
                let message = format!("can't serve metrics on {address}: {cause}");
                Error::new(ErrorKind::Io, message)
            })?;
        console.aside(format_args!("serving metrics on http://{bound}/metrics"));
        Ok(Some(Self(shared)))
    }

    /// Counts a workload as it now stands, in place of how it stood.
    pub(crate) fn set(&mut self, diagnosis: &Diagnosis) {
        self.0.lock().tally.set(diagnosis, self.0.now());
    }

    /// Likewise, for an object on which its rule fails.
    pub(crate) fn set_unjudged(&mut self, id: ObjectId, group: &str, kind: &str, namespace: &str) {
        self.0.lock().tally.set_unjudged(id, group, kind, namespace);
    }

    pub(crate) fn remove(&mut self, id: ObjectId) {
        self.0.lock().tally.remove(id);
    }

    pub(crate) fn count_ending(&mut self, diagnosis: &Diagnosis) {
        self.0.lock().tally.count_ending(diagnosis, self.0.now());
    }

    /// Takes the group and kind of every List, and whether it is current. A type is if all its Lists are.
    pub(crate) fn set_types<'t>(&mut self, lists: impl Iterator<Item = (&'t str, &'t str, bool)>) {
        let mut types = state::Types::new();
        for (group, kind, is_current) in lists {
            let name = (labels::text(group), labels::text(kind));
            *types.entry(name).or_insert(true) &= is_current;
        }
        self.0.lock().types = types;
    }

    /// Shows that the main loop is alive. It is ready once the first Lists have been diagnosed.
    pub(crate) fn note_round(&mut self, is_ready: bool) {
        self.0.lock().note_round(is_ready, Instant::now());
    }
}
