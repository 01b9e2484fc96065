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
mod logs;
pub(crate) mod mistakes;
pub(crate) mod near_miss;
mod options;
pub(crate) mod paste;
mod pause;
mod pending;
mod splitter;
mod yaml_framing;
mod yaml_items;

use std::io::Read;
use std::ops::ControlFlow;

pub use frame::{Event, Format, Frame};
pub use options::ReadOptions;

use crate::document::json;
use crate::error::{Error, ErrorKind, Result};
use crate::options::Limits;

/// Visits each document of UTF-8 text, until the visitor breaks or fails. Memory follows the largest
/// document, and each is visited as soon as its end has been read.
///
/// Text that starts with `{` or `[` is JSON until a `---` line. YAML needs the feature `yaml`.
/// The logs in the output of `kubectl cluster-info dump` are passed over.
///
/// # Errors
/// The visitor's error, or the first fault in the input, after the documents before it:
/// [`ErrorKind::Io`], [`ErrorKind::Limit`], or
/// [`ErrorKind::Document`] with its line and column. Input with no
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
    reader: impl Read,
    limits: &Limits,
    mut visit: impl FnMut(Frame<'_>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut visited = Ok(());
    read_with(reader, &ReadOptions::new(limits), |event| {
        let Event::Frame(frame) = event else {
            return ControlFlow::Continue(());
        };
        visit(*frame).unwrap_or_else(|error| {
            visited = Err(error);
            ControlFlow::Break(())
        })
    })?;
    visited
}

/// As [`read`], for a long List or a live pipe. The visitor also hears when all that has arrived
/// is handed over.
///
/// ```
/// use std::ops::ControlFlow;
/// use jobcond::stream::{self, Event, ReadOptions};
///
/// let cut_off = r#"{"apiVersion": "v1", "kind": "PodList", "items": [{"metadata": {"name": "a"}}, {"meta"#;
/// let options = ReadOptions::new(&jobcond::Limits::default()).split_lists();
/// let mut names = Vec::new();
/// let end = stream::read_with(cut_off.as_bytes(), &options, |event| {
///     if let Event::Frame(frame) = event {
///         names.extend(frame.objects().flatten().filter_map(|pod| pod.name().map(String::from)));
///     }
///     ControlFlow::Continue(())
/// });
/// assert_eq!(names, ["a"]);
/// assert!(end.is_err());
/// ```
///
/// # Errors
/// The first fault in the input, as for [`read`].
pub fn read_with(
    mut reader: impl Read,
    options: &ReadOptions,
    mut visit: impl FnMut(Event<'_>) -> ControlFlow<()>,
) -> Result<()> {
    splitter::split(&mut reader, options, &mut visit)
}

/// All of a UTF-8 text that is wanted as it is, such as a rule file or a manifest to lint.
///
/// # Errors
/// [`ErrorKind::Io`], [`ErrorKind::Limit`] if it is larger than a document may be, or
/// [`ErrorKind::Document`] with the place where it is not text in UTF-8.
pub fn read_text(reader: impl Read, limits: &Limits) -> Result<String> {
    let mut bytes = Vec::new();
    reader
        .take((limits.document_bytes as u64).saturating_add(1))
        .read_to_end(&mut bytes)
        .map_err(|error| Error::new(ErrorKind::Io, error.to_string()))?;
    limits.check_document_size(bytes.len())?;
    if let Some(at) = memchr::memchr(0, &bytes) {
        return Err(mistakes::mistake("zero-byte")
            .at(at..at + 1)
            .in_source(&bytes));
    }
    String::from_utf8(bytes)
        .map_err(|error| json::not_utf8(error.utf8_error()).in_source(error.as_bytes()))
}
