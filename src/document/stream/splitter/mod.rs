//! Reads a stream, and hands over each document that its framing finds.

mod portions;

use std::io::{self, Read};
use std::ops::ControlFlow;

use super::detect::FormatDetector;
use super::frame::{Event, Format, Frame, Portion};
use super::json_framing::{JsonFramer, JsonStart, skip_separators};
use super::logs::{LogSkipper, may_be_marker, skip_end_of_dump, starts_log};
use super::mistakes::mistake;
use super::near_miss;
use super::options::ReadOptions;
use super::paste::cause;
use super::paste::marker::EndedDocument;
use super::pause::InputState;
use super::pending::{CHUNK, LineCounter, PendingText};
use super::yaml_framing::{self, YamlFramer};
use crate::document::json::{self, Document};
use crate::error::{Error, ErrorKind, Result};
use portions::ListState;

/// Visits the events of a stream, until the visitor breaks.
pub(super) fn split(
    reader: &mut dyn Read,
    options: &ReadOptions,
    visit: &mut dyn FnMut(Event<'_>) -> ControlFlow<()>,
) -> Result<()> {
    let mut splitter = Splitter {
        options,
        visit,
        pending: PendingText::new(),
        detector: FormatDetector::default(),
        format: None,
        json: JsonFramer::new(),
        yaml: YamlFramer::default(),
        offered_len: 0,
        ended: None,
        list: ListState::Unknown,
        dropped_len: 0,
        log: None,
        has_logs: false,
        has_documents: false,
    };
    loop {
        let input = match splitter.pending.read_from(reader) {
            Ok(0) => InputState::Ended,
            Ok(CHUNK) => InputState::Backlogged,
            Ok(_) => InputState::Flowing,
            Err(error) => match error.kind() {
                io::ErrorKind::Interrupted => continue,
                io::ErrorKind::WouldBlock if options.allows_pauses => InputState::Paused,
                _ => return Err(Error::new(ErrorKind::Io, error.to_string())),
            },
        };
        match splitter.after_read(input) {
            Ok(()) => {}
            Err(Stop::Done) => return Ok(()),
            Err(Stop::Fault(error)) => return Err(error),
        }
    }
}

/// Why no more is read.
enum Stop {
    /// The input has ended, or the visitor has broken.
    Done,
    Fault(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

fn go_on(answer: ControlFlow<()>) -> Result<(), Stop> {
    answer.continue_value().ok_or(Stop::Done)
}

struct Splitter<'a> {
    options: &'a ReadOptions,
    visit: &'a mut dyn FnMut(Event<'_>) -> ControlFlow<()>,
    pending: PendingText,
    detector: FormatDetector,
    /// `None` until enough has arrived to tell.
    format: Option<Format>,
    json: JsonFramer,
    yaml: YamlFramer,
    /// An unfinished document is offered once for each length that it pauses at.
    offered_len: usize,
    /// The last YAML document, if it ended in `...`.
    ended: Option<EndedDocument>,
    list: ListState,
    /// The length of the List's text that has gone with its items.
    dropped_len: usize,
    /// `Some` while the pending text is a log.
    log: Option<LogSkipper>,
    has_logs: bool,
    has_documents: bool,
}

impl Splitter<'_> {
    fn after_read(&mut self, input: InputState) -> Result<(), Stop> {
        loop {
            if let Some(log) = &mut self.log
                && !log.skip(&mut self.pending, input)?
            {
                let is_mid_document = true;
                return go_on((self.visit)(Event::Idle { is_mid_document }));
            }
            if self.log.take().is_some() {
                skip_end_of_dump(&mut self.pending);
            }
            self.documents(input)?;
            if self.log.is_none() {
                break;
            }
        }
        if input == InputState::Ended {
            if !self.has_documents && !self.options.allows_empty {
                let name = if self.has_logs {
                    "only-logs"
                } else {
                    "empty-input"
                };
                return Err(mistake(name).into());
            }
            return Err(Stop::Done);
        }
        self.check_size(self.pending.bytes().len())?;
        let text = self.pending.bytes();
        let is_offered = text.len() == self.offered_len;
        let is_mid_document = matches!(self.list, ListState::Open(_))
            || (!is_offered && json::skip_space(text, 0) < text.len());
        go_on((self.visit)(Event::Idle { is_mid_document }))
    }

    /// Up to the next log.
    fn documents(&mut self, input: InputState) -> Result<(), Stop> {
        if self.format.is_none() {
            self.format = self.detector.format(&mut self.pending, input)?;
        }
        if self.format == Some(Format::Json) {
            self.json_documents(input)?;
        }
        // The JSON may have turned out to be YAML.
        if self.format == Some(Format::Yaml) {
            self.yaml_documents(input)?;
        }
        Ok(())
    }

    /// What follows the log is read as if the input started there.
    fn start_log(&mut self) {
        self.log = Some(LogSkipper::new(&self.pending));
        self.has_logs = true;
        (self.format, self.detector) = (None, FormatDetector::default());
        (self.yaml, self.ended) = (YamlFramer::default(), None);
    }

    fn json_documents(&mut self, input: InputState) -> Result<(), Stop> {
        loop {
            self.items(Format::Json, input)?;
            if self.awaits_items() {
                return Ok(());
            }
            skip_separators(&mut self.pending);
            let text = self.pending.bytes();
            if let [b'=' | b'C', ..] = text {
                if starts_log(text) {
                    self.start_log();
                    return Ok(());
                }
                if skip_end_of_dump(&mut self.pending) {
                    continue;
                }
                if input != InputState::Ended && may_be_marker(self.pending.bytes()) {
                    return Ok(());
                }
            }
            let text = self.pending.bytes();
            let document = match self.json.next(text, input, &self.options.limits) {
                Ok(JsonStart::Value(document)) => document,
                Ok(JsonStart::YamlMarker) => {
                    self.format = Some(Format::Yaml);
                    return Ok(());
                }
                Ok(JsonStart::Incomplete) => {
                    if !self.open_list(Format::Json) {
                        return Ok(());
                    }
                    continue;
                }
                Err(error) if input == InputState::Flowing && cause::needs_more(&error, text) => {
                    self.json = JsonFramer::new();
                    return Ok(());
                }
                Err(error) => {
                    // The items before the fault come first, and then it is found again.
                    if !self.open_list(Format::Json) {
                        return Err(self
                            .pending
                            .locate(cause::in_json(error, self.pending.bytes()))
                            .into());
                    }
                    self.json = JsonFramer::new();
                    continue;
                }
            };
            self.check_size(document.json.len())?;
            let (portion, line) = self.portion();
            let frame = Frame {
                document,
                portion,
                line: line.unwrap_or(self.pending.line()),
                format: Format::Json,
                may_be_cut_off: false,
                left_out_line: None,
                is_provisional: false,
            };
            self.has_documents = true;
            go_on((self.visit)(Event::Frame(&frame)))?;
            // With its line feed, there are no columns to count.
            let len = json::skip_space(text, document.json.len());
            self.pending.consume(len);
            (self.list, self.dropped_len) = (ListState::Unknown, 0);
        }
    }

    fn yaml_documents(&mut self, input: InputState) -> Result<(), Stop> {
        loop {
            if self.has_documents && skip_end_of_dump(&mut self.pending) {
                self.yaml = YamlFramer::default();
            }
            if starts_log(self.pending.bytes()) {
                self.start_log();
                return Ok(());
            }
            // After a `...`, a document must be seen whole to tell what that was.
            if self.ended.is_none() {
                self.open_list(Format::Yaml);
            }
            self.items(Format::Yaml, input)?;
            if self.awaits_items() {
                return Ok(());
            }
            let Some(len) = self.yaml.next(self.pending.bytes(), input) else {
                break;
            };
            self.check_size(len)?;
            self.visit_yaml(len, false)?;
            self.pending.consume(len);
            self.yaml = YamlFramer::default();
            self.offered_len = 0;
            (self.list, self.dropped_len) = (ListState::Unknown, 0);
        }
        let text = self.pending.bytes();
        if input == InputState::Paused && text.ends_with(b"\n") && text.len() != self.offered_len {
            self.offered_len = text.len();
            return self.visit_yaml(text.len(), true);
        }
        Ok(())
    }

    fn visit_yaml(&mut self, len: usize, is_provisional: bool) -> Result<(), Stop> {
        let bytes = &self.pending.bytes()[..len];
        let text =
            str::from_utf8(bytes).map_err(|error| self.pending.locate(json::not_utf8(error)))?;
        let mut before = if is_provisional {
            self.ended.clone()
        } else {
            self.ended.take()
        };
        let mut lines = LineCounter::new(&self.pending);
        let (mut portion, mut list_line) = self.portion();
        let mut last_json = None;
        for converted in yaml_framing::convert(text, &self.options.limits) {
            if let Some(before) = before.take() {
                let json = converted.as_ref().ok().map(|converted| &converted.json[..]);
                match before.check_next(text, json) {
                    Err(_) if is_provisional => break,
                    checked => checked?,
                }
            }
            let converted = match converted {
                Ok(converted) => converted,
                // The rest of it may mend it.
                Err(_) if is_provisional => break,
                Err(error) => return Err(self.pending.locate(likely_cause(error, text)).into()),
            };
            let frame = Frame {
                document: Document::known_valid(&converted.json),
                // Lines that end in a lone CR may hold more documents after the List.
                portion: std::mem::replace(&mut portion, Portion::Whole),
                line: list_line
                    .take()
                    .unwrap_or_else(|| lines.line_at(converted.start)),
                format: Format::Yaml,
                may_be_cut_off: !text.ends_with(['\n', '\r']),
                left_out_line: converted.left_out.map(|at| lines.line_at(at)),
                is_provisional,
            };
            self.has_documents = true;
            go_on((self.visit)(Event::Frame(&frame)))?;
            last_json = Some(converted.json);
        }
        if !is_provisional {
            let json = last_json.as_deref().unwrap_or_default();
            let ended = EndedDocument::new(text, json, |error| self.pending.locate(error));
            // A second `...` with nothing before it says no more than the first.
            self.ended = ended.map(|ended| before.unwrap_or(ended));
        }
        Ok(())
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
