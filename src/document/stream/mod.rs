//! Cuts text into checked documents: one JSON value, JSON Lines, values back to back, or YAML.
//!
//! ```
//! use std::ops::ControlFlow;
//! use jobcond::{Limits, Program, stream};
//!
//! let phase = Program::compile("status.phase")?;
//! let pasted = r#"{"status": {"phase": "Running"}}
//!                 {"status": {"phase": "Failed"}}"#;
//! let mut seen = Vec::new();
//! stream::read(pasted.as_bytes(), &Limits::default(), |frame| {
//!     seen.push(format!("line {}: {}", frame.line(), phase.eval(frame.document())?));
//!     Ok(ControlFlow::Continue(()))
//! })?;
//! assert_eq!(seen, [r#"line 1: "Running""#, r#"line 2: "Failed""#]);
//! # Ok::<(), jobcond::Error>(())
//! ```

mod detect;
pub(crate) mod frame;
mod json_framing;
mod json_items;
pub(crate) mod list;
pub(crate) mod near_miss;
pub(crate) mod paste;
pub(crate) mod pause;
mod pending;
pub(crate) mod splitter;
mod yaml_framing;
mod yaml_items;

use std::io::Read;
use std::ops::ControlFlow;

pub use frame::{Format, Frame};

use crate::error::Result;
use crate::options::Limits;
use pause::{OnWouldBlock, StreamEvent};

/// Visits each document of UTF-8 text, until the visitor breaks or fails. Memory follows the largest
/// document, and each is visited as soon as its end has been read.
///
/// Text that starts with `{` or `[` is JSON until a `---` line. YAML needs the feature `yaml`.
///
/// # Errors
/// The visitor's error, or the first fault in the input, after the documents before it:
/// [`ErrorKind::Io`](crate::ErrorKind::Io), [`ErrorKind::Limit`](crate::ErrorKind::Limit), or
/// [`ErrorKind::Document`](crate::ErrorKind::Document) with its line and column. Input with no
/// document is an error. So is what people pass by mistake, which is named:
///
/// ```
/// use std::ops::ControlFlow;
///
/// let table = "NAME    STATUS\ntrain   Running\n";
/// let limits = jobcond::Limits::default();
/// let result = jobcond::stream::read(table.as_bytes(), &limits, |_| Ok(ControlFlow::Continue(())));
/// assert_eq!(result.unwrap_err().help(), Some("add `-o json` to the kubectl command"));
/// ```
pub fn read(
    mut reader: impl Read,
    limits: &Limits,
    mut visit: impl FnMut(Frame<'_>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut visited = Ok(());
    splitter::split(
        &mut reader,
        limits,
        OnWouldBlock::Fail,
        None,
        &mut |event| {
            let StreamEvent::Frame(frame) = event else {
                return ControlFlow::Continue(());
            };
            visit(*frame).unwrap_or_else(|error| {
                visited = Err(error);
                ControlFlow::Break(())
            })
        },
    )?;
    visited
}
