//! Messages to and from the editor, on standard output and input.

use std::io::{self, ErrorKind};
use std::sync::mpsc::SyncSender;

use gen_lsp_types::{LogMessageParams, MessageType};
use jobcond::unstable::text::printable;
use lsp_server::{Message, Notification};
use serde::Serialize;

use crate::output::Failure;

/// What the server waits for.
pub(super) enum Event {
    Message(Message),
    /// Something came that is no message, for this reason.
    Garbled(String),
    Closed,
    /// The project's files have been read.
    ProjectRead,
}

pub(super) fn read_in_background(events: SyncSender<Event>) {
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            let event = match Message::read(&mut input) {
                Ok(Some(message)) => Event::Message(message),
                // Half of a surrogate pair in a buffer is enough for this, and the next change mends it.
                Err(error) if error.kind() == ErrorKind::InvalidData => {
                    Event::Garbled(format!("{:.200}", error.to_string()))
                }
                Ok(None) | Err(_) => Event::Closed,
            };
            let is_last = matches!(event, Event::Closed);
            if events.send(event).is_err() || is_last {
                return;
            }
        }
    });
}

pub(super) fn send(message: impl Into<Message>) -> Result<(), Failure> {
    let message: Message = message.into();
    message
        .write(&mut io::stdout().lock())
        .map_err(Failure::Output)
}

pub(super) fn notify(method: &str, params: impl Serialize) -> Result<(), Failure> {
    send(Notification::new(method.to_owned(), params))
}

/// Writes to the editor's log, which disturbs nobody.
pub(super) fn log_warning(message: &str) -> Result<(), Failure> {
    let params = LogMessageParams {
        kind: MessageType::Warning,
        message: printable(message).into_owned(),
    };
    notify("window/logMessage", params)
}
