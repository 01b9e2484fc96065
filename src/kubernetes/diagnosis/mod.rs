//! All that can be said of a workload, in one call.

mod provenance;
mod secrets;

pub use provenance::Provenance;
pub use secrets::withhold_secrets;
