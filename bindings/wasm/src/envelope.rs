//! A request that is written as JSON, and what comes with it.

use jobcond::{Error, ErrorKind};
use jobcond_bindings::from_json;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::session::split;

#[derive(Deserialize)]
struct Envelope<R> {
    request: R,
    /// The lengths of the documents that follow.
    #[serde(default)]
    documents: Vec<usize>,
    handle: Option<usize>,
    evidence: Option<usize>,
}

pub(crate) struct Attached<'i> {
    pub(crate) documents: Vec<&'i [u8]>,
    /// What the request is put to.
    pub(crate) handle: Option<usize>,
    /// The handle of kept evidence, in place of documents with the objects.
    pub(crate) evidence: Option<usize>,
}

/// Reads the request in the first `length` bytes of `input`.
pub(crate) fn open<R: DeserializeOwned>(
    input: &[u8],
    length: usize,
) -> Result<(R, Attached<'_>), Error> {
    let (json, mut rest) = split(input, length)?;
    let envelope: Envelope<R> = from_json(json)?;
    let mut documents = Vec::new();
    for length in envelope.documents {
        let (document, after) = split(rest, length)?;
        documents.push(document);
        rest = after;
    }
    let attached = Attached {
        documents,
        handle: envelope.handle,
        evidence: envelope.evidence,
    };
    Ok((envelope.request, attached))
}

impl<'i> Attached<'i> {
    pub(crate) fn handle(&self) -> Result<usize, Error> {
        needed(self.handle, "a `handle`")
    }

    pub(crate) fn first_document(&self) -> Result<&'i [u8], Error> {
        needed(self.documents.first().copied(), "a document")
    }
}

pub(crate) fn needed<T>(given: Option<T>, what: &str) -> Result<T, Error> {
    given.ok_or_else(|| Error::new(ErrorKind::Value, format!("the request needs {what}")))
}
