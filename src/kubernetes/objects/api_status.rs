//! What an API server answers with when it has no object to give.

use std::borrow::Cow;

use super::fields::{number_member, text_member};
use super::object::Object;
use crate::document::json::Document;

/// An API server's `Status`: the body of a refusal, or the object of an `ERROR` event.
///
/// ```
/// use jobcond::Document;
/// use jobcond::objects::ApiStatus;
///
/// let body = br#"{"kind": "Status", "code": 410, "reason": "Expired", "message": "too old"}"#;
/// let status = ApiStatus::new(&Document::parse(body)?);
/// assert_eq!((status.code(), status.reason()), (Some(410), Some("Expired")));
/// # Ok::<(), jobcond::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ApiStatus<'a> {
    code: Option<u16>,
    reason: Option<Cow<'a, str>>,
    message: Option<Cow<'a, str>>,
}

impl<'a> ApiStatus<'a> {
    /// Reads a document that should be a `Status`. What it lacks is `None`.
    pub fn new(document: &Document<'a>) -> Self {
        Self {
            code: number_member(document.json, "code"),
            reason: text_member(document.json, "reason"),
            message: text_member(document.json, "message"),
        }
    }

    /// The HTTP status code.
    pub fn code(&self) -> Option<u16> {
        self.code
    }

    /// The short name of the cause, such as `NotFound`.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// The server's sentence about it.
    pub fn message(&self) -> Option<&str> {
        self.message.as_deref()
    }
}

/// Whether an object that could be anything is a `Status`. A custom kind may have that name too.
pub(super) fn is_api_status(object: &Object<'_>) -> bool {
    object.kind() == Some("Status") && matches!(object.group(), None | Some("" | "meta.k8s.io"))
}
