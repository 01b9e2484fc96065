//! The bytes of a reply: a tag, and what the tag says follows.

use jobcond::{Error, State, Verdict};
use jobcond_bindings::error_json;

/// The first three are followed by the reason's length in four bytes, the reason and the message.
#[derive(Clone, Copy)]
enum Tag {
    Running = 0,
    Succeeded = 1,
    Failed = 2,
    Json = 3,
    Missing = 4,
    Error = 5,
}

#[derive(Default)]
pub(crate) struct Reply(Vec<u8>);

impl Reply {
    #[inline]
    pub(crate) fn verdict(&mut self, verdict: &Verdict<'_>) -> &[u8] {
        let tag = match verdict.state() {
            State::Running => Tag::Running,
            State::Succeeded => Tag::Succeeded,
            State::Failed => Tag::Failed,
        };
        let reason = verdict.reason().unwrap_or_default().as_bytes();
        let message = verdict.message().unwrap_or_default().as_bytes();
        self.write(
            tag,
            &[&(reason.len() as u32).to_le_bytes(), reason, message],
        )
    }

    pub(crate) fn json(&mut self, json: Option<&str>) -> &[u8] {
        match json {
            Some(json) => self.write(Tag::Json, &[json.as_bytes()]),
            None => self.write(Tag::Missing, &[]),
        }
    }

    #[cold]
    pub(crate) fn error(&mut self, error: &Error) -> &[u8] {
        self.write(Tag::Error, &[error_json(error).as_bytes()])
    }

    #[inline(always)]
    fn write(&mut self, tag: Tag, pieces: &[&[u8]]) -> &[u8] {
        self.0.clear();
        self.0.push(tag as u8);
        for piece in pieces {
            self.0.extend_from_slice(piece);
        }
        &self.0
    }
}
