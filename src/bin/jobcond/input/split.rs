//! Cuts a stream of bytes into checked documents.

use std::io::{self, Read};
use std::ops::ControlFlow;

use super::{Event, Flow, Item, Place, near_miss, unreadable};
use crate::cli::Failure;
use crate::document::json::{self, Document, JsonType, Resumable};
use crate::document::yaml;
use crate::error::{Error, ErrorKind, Result};
use crate::options::Limits;
use crate::text::line_and_column;

const CHUNK: usize = 256 << 10;
const MARK: &[u8] = "\u{feff}".as_bytes();

type Visit<'v> = &'v mut dyn FnMut(Event<Item<'_>>) -> Flow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Input {
    Flowing,
    Paused,
    Ended,
}

#[derive(Clone, Copy, Debug)]
enum Format {
    Unknown,
    Json(Resumable),
    Yaml { has_content: bool },
}

pub(super) struct Splitter<'a> {
    name: &'a str,
    limits: &'a Limits,
    may_block: bool,
    /// `start..end` has been read and not yet handed over.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    format: Format,
    /// How much of the pending text has been searched, for YAML's marker or for a fault in JSON.
    searched: usize,
    /// How much of the pending YAML there was at the last pause.
    offered: usize,
    /// The line and column of `start`.
    position: (usize, usize),
    documents: usize,
}

impl<'a> Splitter<'a> {
    pub(super) fn new(name: &'a str, limits: &'a Limits, may_block: bool) -> Self {
        let (buffer, format) = (Vec::new(), Format::Unknown);
        Self {
            name,
            limits,
            may_block,
            buffer,
            start: 0,
            end: 0,
            format,
            searched: 0,
            offered: 0,
            position: (1, 1),
            documents: 0,
        }
    }

    pub(super) fn run(mut self, mut reader: impl Read, visit: Visit<'_>) -> Result<(), Failure> {
        loop {
            let input = match self.read(&mut reader) {
                Ok(0) => Input::Ended,
                Ok(_) => Input::Flowing,
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => Input::Paused,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(unreadable(self.name, &error).into()),
            };
            if matches!(self.format, Format::Unknown) {
                self.detect(input)?;
            }
            // Each does nothing in the other's format.
            if self.json_documents(input, visit)?.is_break()
                || self.yaml_documents(input, visit)?.is_break()
                || (input == Input::Ended && self.documents > 0)
            {
                return Ok(());
            } else if input == Input::Ended {
                let error =
                    Error::new(ErrorKind::Document, "the input is empty").with_origin(self.name);
                return Err(error
                    .with_help("if it comes from a command, that may have failed")
                    .into());
            }
            json::check_size(self.pending().len(), self.limits)
                .map_err(|error| self.locate(error))?;
            if self.may_block && visit(Event::Idle)?.is_break() {
                return Ok(());
            }
        }
    }

    fn read(&mut self, reader: &mut impl Read) -> io::Result<usize> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        // Only what is about to be filled is zeroed, so spare capacity takes no memory.
        self.buffer
            .resize(self.buffer.len().max(self.end + CHUNK), 0);
        reader
            .read(&mut self.buffer[self.end..self.end + CHUNK])
            .inspect(|len| self.end += len)
    }

    fn pending(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    fn consume(&mut self, len: usize) {
        self.position = match line_and_column(self.pending(), len) {
            (1, column) => (self.position.0, self.position.1 + column - 1),
            (line, column) => (self.position.0 + line - 1, column),
        };
        self.start += len;
    }

    /// Places an error whose span is in the pending text.
    fn locate(&self, error: Error) -> Error {
        error
            .in_source(self.pending())
            .starting_at(self.position)
            .with_origin(self.name)
    }

    fn place(&self, lines_on: usize) -> Place<'a> {
        Place {
            line: self.position.0 + lines_on,
            ..Place::named(self.name)
        }
    }

    /// Tells JSON from YAML by the first line that isn't blank.
    fn detect(&mut self, input: Input) -> Result<()> {
        let blank = json::skip_space(self.pending(), 0);
        self.consume(
            memchr::memrchr(b'\n', &self.pending()[..blank]).map_or(0, |newline| newline + 1),
        );
        let text = self.pending().trim_ascii_start();
        let line = memchr::memchr(b'\n', text).map(|end| &text[..end]);
        let is_json = match line.or((input == Input::Ended || text.len() >= CHUNK).then_some(text))
        {
            _ if text.is_empty() => return Ok(()),
            _ if JsonType::at(text, 0).is_container() => true,
            None => return Ok(()),
            Some(line) => {
                if let Some(error) = near_miss::recognise(line) {
                    return Err(error.with_origin(self.name));
                }
                // In YAML a scalar on the first line would be a key.
                json::check_value(line, 0, 0).is_ok_and(|end| match &line[end..] {
                    [] => true,
                    rest @ [next, ..] => {
                        next.is_ascii_whitespace()
                            && !matches!(rest.trim_ascii_start(), [b':' | b'#', ..])
                    }
                })
            }
        };
        self.format = if is_json {
            Format::Json(Resumable::new())
        } else {
            Format::Yaml { has_content: false }
        };
        Ok(())
    }

    fn json_documents(&mut self, input: Input, visit: Visit<'_>) -> Flow {
        while let Some(len) = self.next_json(input).map_err(|error| self.locate(error))? {
            let document = Document::parse_with(&self.pending()[..len], self.limits)
                .map_err(|error| self.locate(error))?;
            if visit(Event::Item(Item {
                document,
                place: self.place(0),
            }))?
            .is_break()
            {
                return Ok(ControlFlow::Break(()));
            }
            self.consume(len);
            (self.format, self.searched, self.documents) =
                (Format::Json(Resumable::new()), 0, self.documents + 1);
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Moves to the next JSON value and gives its length, once all of it is here.
    fn next_json(&mut self, input: Input) -> Result<Option<usize>> {
        while let Format::Json(_) = self.format {
            self.consume(json::skip_space(self.pending(), 0));
            // Files that were joined with `cat` have a mark each.
            if !self.pending().starts_with(MARK) {
                break;
            }
            self.start += MARK.len();
        }
        let (Format::Json(container), text) =
            (&mut self.format, &self.buffer[self.start..self.end])
        else {
            return Ok(None);
        };
        if text.is_empty()
            || (input != Input::Ended && (MARK.starts_with(text) || b"---".starts_with(text)))
        {
            return Ok(None);
        } else if text.starts_with(b"---") {
            // YAML whose first document happened to be JSON.
            (self.format, self.searched) = (Format::Yaml { has_content: false }, 0);
            return Ok(None);
        }
        if JsonType::at(text, 0).is_container()
            && let Some(len) = container.end(text)
        {
            return Ok(Some(len));
        }
        // A bracket that is never closed must not make this wait for, or hold, the rest of the input.
        // Looking again only when the text has grown by a factor keeps that cheap.
        let is_due = match input {
            Input::Flowing => text.len() > 8 * self.searched || text.len() < 64,
            Input::Paused => text.len() > self.searched,
            Input::Ended => true,
        };
        if !is_due {
            return Ok(None);
        }
        self.searched = text.len();
        match json::check_value(text, 0, self.limits.document_depth) {
            Ok(len) if len == text.len() => Ok((input == Input::Ended).then_some(len)),
            // `1x` is one malformed value, not two.
            Ok(len) => Ok(Some(
                len + usize::from(text[len - 1] != b'"' && !text[len].is_ascii_whitespace()),
            )),
            Err(error)
                if input != Input::Ended
                    && error.span().is_some_and(|span| span.start == text.len()) =>
            {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    fn yaml_documents(&mut self, input: Input, visit: Visit<'_>) -> Flow {
        while let Some(len) = self.next_yaml(input) {
            if self.visit_yaml(len, false, visit)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            self.consume(len);
            (self.format, self.searched, self.offered) =
                (Format::Yaml { has_content: false }, 0, 0);
        }
        let len = self.pending().len();
        let is_yaml = matches!(self.format, Format::Yaml { .. });
        if is_yaml
            && input == Input::Paused
            && self.pending().ends_with(b"\n")
            && std::mem::replace(&mut self.offered, len) != len
        {
            return self.visit_yaml(len, true, visit);
        }
        Ok(ControlFlow::Continue(()))
    }

    /// The length of the text up to the next document marker, which no scalar can span.
    fn next_yaml(&mut self, input: Input) -> Option<usize> {
        let (Format::Yaml { has_content }, text) =
            (&mut self.format, &self.buffer[self.start..self.end])
        else {
            return None;
        };
        while let Some(len) = memchr::memchr(b'\n', &text[self.searched..]) {
            let (start, line) = (self.searched, &text[self.searched..=self.searched + len]);
            self.searched += line.len();
            let is_marker = |marker| line.starts_with(marker) && line[3].is_ascii_whitespace();
            if is_marker(b"...") {
                return Some(self.searched);
            } else if *has_content && is_marker(b"---") {
                return Some(start);
            }
            *has_content |= !matches!(line.trim_ascii_start(), [] | [b'#' | b'%', ..]);
        }
        (input == Input::Ended && !text.is_empty()).then_some(text.len())
    }

    fn visit_yaml(&mut self, len: usize, is_provisional: bool, visit: Visit<'_>) -> Flow {
        let bytes = &self.buffer[self.start..self.start + len];
        let text = str::from_utf8(bytes).map_err(|error| self.locate(json::not_utf8(error)))?;
        for tree in yaml::documents(text, self.limits) {
            let (json, start) =
                match tree.and_then(|tree| Ok((to_json(tree.root())?, tree.root().span().start))) {
                    Ok(document) => document,
                    Err(_) if is_provisional => break,
                    Err(error) => {
                        let cause = text
                            .lines()
                            .find_map(|line| near_miss::kubectl_error(line.as_bytes()));
                        return Err(self
                            .locate(
                                cause
                                    .map(|cause| cause.at(error.span().unwrap_or_default()))
                                    .unwrap_or(error),
                            )
                            .into());
                    }
                };
            self.documents += 1;
            let place = self.place(line_and_column(bytes, start).0 - 1);
            let place = Place {
                is_yaml: true,
                may_be_cut_off: !text.ends_with(['\n', '\r']),
                is_provisional,
                ..place
            };
            if visit(Event::Item(Item {
                document: Document::known_valid(&json),
                place,
            }))?
            .is_break()
            {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// Nearly any prose is one plain YAML string, so a document that is only that is taken for a mistake.
fn to_json(root: yaml::Node<'_>) -> Result<Vec<u8>> {
    let json = root.to_json()?;
    if root.style() == Some(yaml::Style::Plain) && json.starts_with(b"\"") {
        let error = Error::new(
            ErrorKind::Document,
            "this is plain text, not a JSON or YAML object",
        )
        .at(root.span());
        return Err(error.with_help("with kubectl, use `get ... -o json`"));
    }
    Ok(json)
}
