//! Messages to and from the editor, on standard output and input.

use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::sync::mpsc::SyncSender;

use gen_lsp_types::{LogMessageParams, MessageType};
use jobcond::text::{printable, printable_json};
use lsp_server::{Message, Notification};
use serde::Serialize;

use crate::output::Failure;

/// Of one message. docs/editor.md states this limit.
const MOST_BYTES: u64 = 64 << 20;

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
        // An error means that the editor or the server has gone.
        let _ = forward_messages(&mut io::stdin().lock(), &events);
        let _ = events.send(Event::Closed);
    });
}

/// `Message::read` would allocate whatever length a header states.
fn forward_messages(input: &mut impl BufRead, events: &SyncSender<Event>) -> io::Result<()> {
    loop {
        let length = content_length(input)?;
        let mut body = input.take(length.unwrap_or(0));
        let event = match length {
            None => Event::Garbled("its header has no `Content-Length`".to_owned()),
            Some(length) if length > MOST_BYTES => {
                Event::Garbled(format!("it has more than {} MiB", MOST_BYTES >> 20))
            }
            Some(_) => message_in(&mut body)?,
        };
        events.send(event).map_err(io::Error::other)?;
        io::copy(&mut body, &mut io::sink())?;
    }
}

/// Reads a header, up to the empty line that ends it.
fn content_length(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.take(MOST_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        let line = String::from_utf8_lossy(line.trim_ascii());
        if line.is_empty() {
            return Ok(length);
        }
        if let Some((name, value)) = line.split_once(':')
            && name.eq_ignore_ascii_case("Content-Length")
        {
            length = value.trim().parse().ok();
        }
    }
}

fn message_in(body: &mut impl Read) -> io::Result<Event> {
    let mut json = Vec::new();
    body.read_to_end(&mut json)?;
    Ok(match serde_json::from_slice(&json) {
        Ok(message) => Event::Message(message),
        // Half of a surrogate pair in a buffer is enough for this, and the next change mends it.
        Err(error) => Event::Garbled(format!("{:.200}", error.to_string())),
    })
}

#[derive(Serialize)]
struct Envelope {
    jsonrpc: &'static str,
    #[serde(flatten)]
    message: Message,
}

/// `Message::write` would leave raw what acts on a terminal, and editors log the messages.
pub(super) fn send(message: impl Into<Message>) -> Result<(), Failure> {
    let (jsonrpc, message) = ("2.0", message.into());
    let write = || {
        let json = serde_json::to_string(&Envelope { jsonrpc, message })?;
        let json = printable_json(&json);
        let mut out = io::stdout().lock();
        write!(out, "Content-Length: {}\r\n\r\n{json}", json.len())?;
        out.flush()
    };
    write().map_err(Failure::Output)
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
