//! Reads a stream, and hands over each document that its framing finds.

use std::io::{self, Read};
use std::ops::ControlFlow;

use super::frame::{Format, Frame};
use super::json_framing::{JsonFramer, JsonStart};
use super::pause::{InputState, OnWouldBlock, ProvisionalOffers, StreamEvent};
use super::pending::PendingText;
use super::yaml_framing::{self, YamlFramer};
use super::{detect, near_miss};
use crate::document::json::{self, Document};
use crate::error::{Error, ErrorKind, Result};
use crate::options::Limits;
use crate::text::line_and_column;

/// Visits the events of a stream, until the visitor breaks.
pub(crate) fn split(
    reader: &mut dyn Read,
    limits: &Limits,
    on_would_block: OnWouldBlock,
    visit: &mut dyn FnMut(StreamEvent<'_>) -> ControlFlow<()>,
) -> Result<()> {
    let mut splitter = Splitter {
        limits,
        visit,
        pending: PendingText::new(),
        format: None,
        json: JsonFramer::new(),
        yaml: YamlFramer::default(),
        offers: ProvisionalOffers::default(),
        has_documents: false,
    };
    loop {
        let input = match splitter.pending.read_from(reader) {
            Ok(0) => InputState::Ended,
            Ok(_) => InputState::Flowing,
            Err(error) => match error.kind() {
                io::ErrorKind::Interrupted => continue,
                io::ErrorKind::WouldBlock if on_would_block == OnWouldBlock::Pause => {
                    InputState::Paused
                }
                _ => return Err(Error::new(ErrorKind::Io, error.to_string())),
            },
        };
        if splitter.after_read(input)?.is_break() {
            return Ok(());
        }
    }
}

struct Splitter<'a> {
    limits: &'a Limits,
    visit: &'a mut dyn FnMut(StreamEvent<'_>) -> ControlFlow<()>,
    pending: PendingText,
    /// `None` until enough has arrived to tell.
    format: Option<Format>,
    json: JsonFramer,
    yaml: YamlFramer,
    offers: ProvisionalOffers,
    has_documents: bool,
}

impl Splitter<'_> {
    fn after_read(&mut self, input: InputState) -> Result<ControlFlow<()>> {
        if self.format.is_none() {
            self.format = detect::format(&mut self.pending, input)?;
        }
        if self.format == Some(Format::Json) && self.json_documents(input)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        // The JSON may have turned out to be YAML.
        if self.format == Some(Format::Yaml) && self.yaml_documents(input)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        if input == InputState::Ended {
            if !self.has_documents {
                return Err(Error::new(ErrorKind::Document, "the input is empty")
                    .with_help("if it comes from a command, that may have failed"));
            }
            return Ok(ControlFlow::Break(()));
        }
        json::check_size(self.pending.bytes().len(), self.limits)?;
        Ok((self.visit)(StreamEvent::Idle))
    }

    fn json_documents(&mut self, input: InputState) -> Result<ControlFlow<()>> {
        loop {
            let start = self.json.next(&mut self.pending, input, self.limits);
            let len = match start.map_err(|error| self.pending.locate(error))? {
                JsonStart::Value(len) => len,
                JsonStart::Incomplete => return Ok(ControlFlow::Continue(())),
                JsonStart::YamlMarker => {
                    self.format = Some(Format::Yaml);
                    return Ok(ControlFlow::Continue(()));
                }
            };
            let document = Document::parse_with(&self.pending.bytes()[..len], self.limits)
                .map_err(|error| self.pending.locate(error))?;
            let frame = Frame {
                document,
                line: self.pending.line(),
                format: Format::Json,
                may_be_cut_off: false,
                is_provisional: false,
            };
            self.has_documents = true;
            if (self.visit)(StreamEvent::Frame(frame)).is_break() {
                return Ok(ControlFlow::Break(()));
            }
            self.pending.consume(len);
            self.json = JsonFramer::new();
        }
    }

    fn yaml_documents(&mut self, input: InputState) -> Result<ControlFlow<()>> {
        while let Some(len) = self.yaml.next(self.pending.bytes(), input) {
            if self.visit_yaml(len, false)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            self.pending.consume(len);
            self.yaml = YamlFramer::default();
            self.offers = ProvisionalOffers::default();
        }
        if self.offers.take(self.pending.bytes(), input) {
            return self.visit_yaml(self.pending.bytes().len(), true);
        }
        Ok(ControlFlow::Continue(()))
    }

    fn visit_yaml(&mut self, len: usize, is_provisional: bool) -> Result<ControlFlow<()>> {
        let bytes = &self.pending.bytes()[..len];
        let text =
            str::from_utf8(bytes).map_err(|error| self.pending.locate(json::not_utf8(error)))?;
        for converted in yaml_framing::convert(text, self.limits) {
            let converted = match converted {
                Ok(converted) => converted,
                // The rest of it may mend it.
                Err(_) if is_provisional => break,
                Err(error) => return Err(self.pending.locate(likely_cause(error, text))),
            };
            let (line, _) = line_and_column(bytes, converted.start);
            let frame = Frame {
                document: Document::known_valid(&converted.json),
                line: self.pending.line() + line - 1,
                format: Format::Yaml,
                may_be_cut_off: !text.ends_with(['\n', '\r']),
                is_provisional,
            };
            self.has_documents = true;
            if (self.visit)(StreamEvent::Frame(frame)).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// An error message from kubectl in malformed YAML says more than the parser can.
fn likely_cause(error: Error, yaml: &str) -> Error {
    let cause = yaml
        .lines()
        .find_map(|line| near_miss::kubectl_error(line.as_bytes()));
    match cause {
        Some(cause) => cause.at(error.span().unwrap_or_default()),
        None => error,
    }
}
