//! An edit to an object's JSON that gives what was probably meant.

/// A piece of the document, and the JSON that it was probably meant to be.
pub(super) struct Correction<'a> {
    /// The name of the [mistake](crate::document::stream::mistakes).
    pub(super) kind: &'static str,
    pub(super) written: &'a [u8],
    pub(super) meant: String,
}

/// `json` with corrections to pieces of it, which are in order.
pub(super) fn apply(corrections: &[Correction<'_>], json: &[u8]) -> Vec<u8> {
    let mut mended = Vec::with_capacity(json.len());
    let mut copied = 0;
    for correction in corrections {
        let start = correction.written.as_ptr().addr() - json.as_ptr().addr();
        // Only a trusted document that broke its promise has corrections that overlap.
        let Some(before) = json.get(copied..start) else {
            continue;
        };
        mended.extend_from_slice(before);
        mended.extend_from_slice(correction.meant.as_bytes());
        copied = start + correction.written.len();
    }
    mended.extend_from_slice(&json[copied..]);
    mended
}
