//! Reads files and standard input: any encoding, JSON or YAML, one document or a stream.
//!
//! Memory follows the largest document, and each is handed over as soon as its last byte is in.

pub(super) mod encoding;
pub(super) mod near_miss;
mod objects;
mod split;

use std::fmt;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};

pub(super) use objects::{Object, member, text_member};

use super::{Console, Failure};
use crate::document::json::{self, Document};
use crate::error::{Error, ErrorKind, Result};
use crate::options::Limits;

/// Smaller files are read before a progress bar could be seen.
const LARGE_FILE: u64 = 32 << 20;

pub(super) enum Event<T> {
    Item(T),
    /// The next read may block, so what is held back should be shown now.
    Idle,
}

pub(super) type Flow = Result<ControlFlow<()>, Failure>;

/// A checked document; from YAML, its JSON.
pub(super) struct Item<'a> {
    pub(super) document: Document<'a>,
    pub(super) place: Place<'a>,
}

impl<'a> Item<'a> {
    /// Visits the objects of this one document, as [`Source::objects`] does.
    pub(super) fn objects(&self, visit: &mut dyn FnMut(Result<Object<'a>>) -> Flow) -> Flow {
        objects::open(self, visit)
    }
}

/// Where a document starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place<'a> {
    pub(super) source: &'a str,
    /// From 1, or 0 in a source that has no lines.
    pub(super) line: usize,
    pub(super) is_yaml: bool,
    /// YAML has no end marker, so a last line without its line break is the only sign.
    may_be_cut_off: bool,
    /// It is YAML that was taken as whole because the input paused, and will come again.
    pub(super) is_provisional: bool,
}

impl<'a> Place<'a> {
    /// The place of a JSON document.
    pub(super) fn new(source: &'a str, line: usize) -> Self {
        Self {
            source,
            line,
            is_yaml: false,
            may_be_cut_off: false,
            is_provisional: false,
        }
    }

    /// The place of a whole document that came from no file.
    pub(super) fn named(source: &'a str) -> Self {
        Self::new(source, 0)
    }

    /// Warns if the verdict on `subject`, which stands here, may rest on part of a document.
    pub(super) fn warn_if_cut_off(&self, subject: impl fmt::Display, console: &mut Console) {
        if self.may_be_cut_off {
            console.warn(&format!(
                "{subject}: the YAML ends in mid-line; if it was cut off, the verdict may be wrong"
            ));
        }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(self.source),
            line => write!(f, "{}:{line}", self.source),
        }
    }
}

pub(super) struct Source {
    name: String,
    /// Taken when it is read.
    reader: Option<io::Result<Box<dyn Read>>>,
    /// The length of a regular file.
    len: Option<u64>,
}

/// The files, each opened only when its turn comes, or standard input if there are none.
pub(super) fn sources(files: &[PathBuf]) -> impl Iterator<Item = Source> {
    files
        .iter()
        .map(PathBuf::as_path)
        .chain(files.is_empty().then_some(Path::new("-")))
        .map(Source::open)
}

/// A whole file as text, such as a rule file.
pub(super) fn read_text(path: &Path, limits: &Limits) -> Result<String> {
    let Source { name, reader, .. } = Source::open(path);
    let mut bytes = Vec::new();
    let most = limits.document_bytes as u64;
    let read = |reader| {
        encoding::Decoder::new(reader)
            .take(most.saturating_add(1))
            .read_to_end(&mut bytes)
    };
    reader
        .transpose()
        .and_then(|reader| reader.map(read).transpose())
        .map_err(|error| unreadable(&name, &error))?;
    json::check_size(bytes.len(), limits).map_err(|error| error.with_origin(&name))?;
    into_text(bytes, &name)
}

/// The decoded bytes of the file `name` as text.
pub(super) fn into_text(bytes: Vec<u8>, name: &str) -> Result<String> {
    String::from_utf8(bytes).map_err(|error| {
        json::not_utf8(error.utf8_error())
            .in_source(error.as_bytes())
            .with_origin(name)
    })
}

pub(super) fn unreadable(name: &str, error: &io::Error) -> Error {
    Error::new(ErrorKind::Document, format!("can't read {name}: {error}"))
}

impl Source {
    /// `-` is standard input. A file that can't be opened gives its error when it is read.
    pub(super) fn open(path: &Path) -> Self {
        if path == Path::new("-") {
            return Self::from_reader("<stdin>", io::stdin());
        }
        let file = File::open(path);
        let metadata = file.as_ref().ok().and_then(|file| file.metadata().ok());
        let len = metadata
            .filter(|metadata| metadata.is_file())
            .map(|metadata| metadata.len());
        Self {
            name: path.display().to_string(),
            reader: Some(file.map(|file| Box::new(file) as _)),
            len,
        }
    }

    /// A reader may fail with `WouldBlock` to say that the input has paused, and be read again.
    pub(super) fn from_reader(name: &str, reader: impl Read + 'static) -> Self {
        Self {
            name: name.to_owned(),
            reader: Some(Ok(Box::new(reader))),
            len: None,
        }
    }

    /// Visits each document, until the visitor breaks. Malformed or empty input ends it with an error.
    pub(super) fn documents(
        &mut self,
        limits: &Limits,
        console: &mut Console,
        visit: &mut dyn FnMut(Event<Item<'_>>, &mut Console) -> Flow,
    ) -> Result<(), Failure> {
        let Some(reader) = self.reader.take() else {
            return Ok(());
        };
        let mut reader = reader.map_err(|error| self.unopened(&error))?;
        if self.name == "<stdin>" && io::stdin().is_terminal() {
            console.aside(
                "reading from the terminal: paste JSON or YAML and press Ctrl-D, or name a file",
            );
        }
        if let Some(len) = self
            .len
            .filter(|&len| len >= LARGE_FILE && io::stderr().is_terminal())
        {
            let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes} {eta}");
            let bar = ProgressBar::new(len)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            reader = Box::new(bar.wrap_read(reader));
            console.set_progress(Some(bar));
        }
        let splitter = split::Splitter::new(&self.name, limits, self.len.is_none());
        let result = splitter.run(encoding::Decoder::new(reader), &mut |event| {
            visit(event, console)
        });
        if self.len.is_some_and(|len| len >= LARGE_FILE) {
            console.set_progress(None);
        }
        result
    }

    /// Visits each Kubernetes object, opening Lists, arrays and watch events. What should be an
    /// object and isn't is visited as an error, so that it hides no other.
    pub(super) fn objects(
        &mut self,
        limits: &Limits,
        console: &mut Console,
        visit: &mut dyn FnMut(Event<Result<Object<'_>>>, &mut Console) -> Flow,
    ) -> Result<(), Failure> {
        let mut is_empty = true;
        self.documents(limits, console, &mut |event, console| match event {
            Event::Idle => visit(Event::Idle, console),
            Event::Item(item) => item.objects(&mut |object| {
                is_empty = false;
                visit(Event::Item(object), console)
            }),
        })?;
        if is_empty {
            Err(self.no_objects().into())
        } else {
            Ok(())
        }
    }

    fn unopened(&self, error: &io::Error) -> Error {
        let (name, unopened) = (&self.name, unreadable(&self.name, error));
        let is_like_object = name.split_once('/').is_some_and(|(kind, rest)| {
            kind.starts_with(char::is_alphabetic)
                && !rest.contains(['/', '.'])
                && !Path::new(kind).exists()
        });
        if is_like_object {
            unopened.with_help(format!(
                "for an object in a cluster, pipe in `kubectl get {name} -o json`"
            ))
        } else {
            unopened
        }
    }

    pub(super) fn no_objects(&self) -> Error {
        Error::new(
            ErrorKind::Document,
            "there is no object in it, only an empty list",
        )
        .with_origin(&self.name)
        .with_help("check the namespace and the selector")
    }
}
