//! What `indexes` needs.

pub use crate::kubernetes::indexes::builder::IndexReportBuilder;
