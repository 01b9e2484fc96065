//! For the commands that read from a cluster, and for `indexes`.

use crate::document::json;
use crate::error::Error;
pub use crate::kubernetes::indexes::builder::IndexReportBuilder;
use crate::options::Limits;

/// Refuses a document that is still arriving, once `len` bytes of it are more than the limit.
pub fn check_size(len: usize, limits: &Limits) -> Result<(), Error> {
    json::check_size(len, limits)
}
