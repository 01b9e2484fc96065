//! JSON text that is ready to be evaluated.

use std::fmt;

use super::grammar::{check_value, expected, malformed, not_utf8};
use super::validate::Validate;
use super::{JsonType, Key, Landmarks, Scanner, skip_space, trimmed};
use crate::error::Result;
use crate::options::Limits;

/// One JSON value, borrowed as raw bytes. Nothing is copied or decoded.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub(crate) json: &'a [u8],
    /// Whether keys are known not to repeat, so that an object may be searched from either end.
    pub(crate) unique_keys: bool,
    pub(crate) landmarks: Landmarks,
}

impl<'a> Document<'a> {
    /// Checks that `json` is one value by RFC 8259, in UTF-8. Of duplicate keys the first counts.
    ///
    /// # Errors
    /// [`ErrorKind::Document`](crate::ErrorKind::Document) with the place that is wrong, or
    /// [`ErrorKind::Limit`](crate::ErrorKind::Limit).
    ///
    /// ```
    /// let error = jobcond::Document::parse(b"{\"status\":\n  {\"phase\" \"Failed\"}}").unwrap_err();
    /// assert_eq!(error.position(), Some((2, 12)));
    /// ```
    pub fn parse(json: &'a [u8]) -> Result<Self> {
        Self::parse_with(json, &Limits::default())
    }

    /// As [`Document::parse`], with other limits on size and nesting.
    ///
    /// # Errors
    /// As [`Document::parse`].
    pub fn parse_with(json: &'a [u8], limits: &Limits) -> Result<Self> {
        limits.check_document_size(json.len())?;
        let mut landmarks = Landmarks::default();
        if !is_plainly_valid(Scanner::new(), json, limits.document_depth, &mut landmarks) {
            check_slowly(json, limits.document_depth).map_err(|error| error.in_source(json))?;
            landmarks = Landmarks::default();
        }
        Ok(Self {
            json,
            unique_keys: false,
            landmarks,
        })
    }

    /// The array or object that `text` starts with, if it is all there and plainly valid. One pass
    /// finds its end and checks it.
    #[inline]
    pub(crate) fn leading(text: &'a [u8], limits: &Limits) -> Option<Self> {
        let mut landmarks = Landmarks::default();
        let depth = limits.document_depth;
        let end = plainly_valid_end(Scanner::new(), text, 0, depth, &mut landmarks)?;
        limits.check_document_size(end).ok()?;
        Some(Self {
            json: &text[..end],
            unique_keys: false,
            landmarks,
        })
    }

    /// Checks nothing. The caller vouches for well-formed JSON without duplicate keys, as an API
    /// server writes it. Evaluation then reads only the parts that it needs, from either end.
    ///
    /// On any other input the result is unspecified, but evaluation never panics, hangs or reads
    /// out of bounds.
    #[inline]
    pub fn trusted(json: &'a [u8]) -> Self {
        Self {
            json,
            unique_keys: true,
            landmarks: Landmarks::default(),
        }
    }

    /// JSON that this crate checked or wrote earlier. It may have duplicate keys.
    #[inline]
    pub(crate) fn known_valid(json: &'a [u8]) -> Self {
        Self {
            unique_keys: false,
            ..Self::trusted(json)
        }
    }

    /// The text that the document was made from.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.json
    }
}

impl Document<'_> {
    /// The same, having noted where its large members end, for a few expressions that each look past them.
    pub(crate) fn with_landmarks(mut self) -> Self {
        Scanner::new().members(self.json, &[Key::new("")], &mut self.landmarks);
        self
    }
}

impl fmt::Debug for Document<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document")
            .field("bytes", &self.json.len())
            .finish_non_exhaustive()
    }
}

/// A copy of a [`Document`], to keep after its text is gone. It needs no second check.
///
/// ```
/// use jobcond::{Document, DocumentBuf};
///
/// let text = String::from(r#"{"kind": "Job"}"#);
/// let kept = DocumentBuf::from(Document::parse(text.as_bytes())?);
/// drop(text);
/// assert_eq!(kept.document().as_bytes(), br#"{"kind": "Job"}"#);
/// # Ok::<(), jobcond::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocumentBuf(Box<[u8]>);

impl DocumentBuf {
    /// The document, to evaluate.
    pub fn document(&self) -> Document<'_> {
        Document::known_valid(&self.0)
    }
}

impl From<Document<'_>> for DocumentBuf {
    fn from(document: Document<'_>) -> Self {
        Self(document.json.into())
    }
}

pub(super) fn is_plainly_valid(
    scanner: Scanner,
    json: &[u8],
    most_depth: usize,
    landmarks: &mut Landmarks,
) -> bool {
    let value = trimmed(json);
    plainly_valid_end(scanner, json, value.start, most_depth, landmarks) == Some(value.end)
}

/// The offset past the value at `start`, if the vector validator can tell that it is valid.
pub(super) fn plainly_valid_end(
    scanner: Scanner,
    json: &[u8],
    start: usize,
    most_depth: usize,
    landmarks: &mut Landmarks,
) -> Option<usize> {
    if !JsonType::at(json, start).is_container() {
        return None;
    }
    scanner.0.run(Validate {
        json,
        start,
        most_depth,
        landmarks,
    })
}

pub(super) fn check_slowly(json: &[u8], most_depth: usize) -> Result<()> {
    if trimmed(json).is_empty() {
        return Err(malformed("the document is empty").at(0..0));
    }
    let end = skip_space(json, check_value(json, 0, most_depth)?);
    if end < json.len() {
        return Err(expected(json, end, "the end of the document"));
    }
    std::str::from_utf8(json).map(drop).map_err(not_utf8)
}
