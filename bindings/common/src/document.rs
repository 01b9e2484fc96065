//! Checks the text that a host passes for a document.

use jobcond::{Document, Error, Limits};

/// As [`Document::parse_with`].
///
/// # Errors
/// The same, with a help for text that is no JSON from its start.
#[inline]
pub fn parse<'d>(json: &'d [u8], limits: &Limits) -> Result<Document<'d>, Error> {
    Document::parse_with(json, limits).map_err(|error| {
        let first_word = json.trim_ascii_start().first();
        if error.help().is_some() || matches!(first_word, None | Some(b'{' | b'[')) {
            return error;
        }
        error.with_help("pass the object's JSON in UTF-8, not YAML, a name or a path")
    })
}
