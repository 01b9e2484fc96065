//! The options of `--metrics`.

use std::num::NonZeroUsize;

use super::address::Address;
use super::labels::ChosenLabel;

#[derive(Debug, clap::Args)]
pub(crate) struct MetricsArgs {
    /// Serve /metrics, /healthz and /readyz at PORT on loopback, :PORT on every interface, or HOST:PORT
    #[arg(long, value_name = "ADDRESS")]
    pub(super) metrics: Option<Address>,

    /// Add this label of each workload to the metrics, as in `team` or `team=example.com/owner`; may be repeated
    #[arg(
        long,
        value_name = "[NAME=]KEY",
        value_delimiter = ',',
        requires = "metrics"
    )]
    pub(super) metrics_label: Vec<ChosenLabel>,

    /// How many values each such label may have at once; the rest count as `(other)`
    #[arg(
        long,
        value_name = "NUMBER",
        default_value = "200",
        requires = "metrics_label"
    )]
    pub(super) metrics_label_values: NonZeroUsize,
}
