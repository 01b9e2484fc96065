//! One document of a stream.

use crate::document::json::Document;

/// How a document was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// JSON by RFC 8259.
    Json,
    /// YAML as Kubernetes reads it.
    Yaml,
}

/// How much of a document a frame holds. Only a List comes in parts, and only to those who ask.
#[derive(Clone, Copy, Debug)]
pub enum Portion<'a> {
    /// All of it.
    Whole,
    /// One item of a List.
    Item {
        /// The JSON of the List's members before its items.
        head: &'a [u8],
    },
    /// The List whose items came last. Its own first item only stands for them.
    Rest,
}

/// A checked document, and where it stands in its stream.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub(super) document: Document<'a>,
    pub(crate) portion: Portion<'a>,
    pub(super) line: usize,
    pub(super) format: Format,
    pub(super) may_be_cut_off: bool,
    pub(super) left_out_line: Option<usize>,
    /// It is YAML that was taken as whole because the input paused, and will come again.
    pub(crate) is_provisional: bool,
}

impl<'a> Frame<'a> {
    /// The document; from YAML, its JSON.
    pub fn document(&self) -> &Document<'a> {
        &self.document
    }

    /// The line that it starts on, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// How it was written.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether it is YAML that ends in mid-line. YAML has no end marker, so that is the only sign
    /// that the rest is missing.
    pub fn may_be_cut_off(&self) -> bool {
        self.may_be_cut_off
    }

    /// The line of YAML where an ellipsis stands for a value that a verdict may rest on.
    pub fn left_out_line(&self) -> Option<usize> {
        self.left_out_line
    }
}
