//! A file, a pipe or what a cluster gave, read as documents, as objects or as text.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use indicatif::{ProgressBar, ProgressStyle};
use jobcond::unstable::input::{self, Lists, StreamEvent};
use jobcond::{Error, ErrorKind, Limits};

use super::encoding::Decoder;
use super::lists::OpenLists;
use super::placed::{Flow, PlacedDocument, PlacedObject};
use crate::cluster;
use crate::output::{Console, Failure};

/// What messages call standard input.
pub(crate) const STANDARD_INPUT: &str = "<stdin>";

/// Smaller files are read before a progress bar could be seen.
const LARGE_FILE: u64 = 32 << 20;

pub(crate) enum Event<T> {
    Item(T),
    /// The next read may block, so what is held back should be shown now.
    Idle,
}

type ObjectEvent<'a> = Event<Result<PlacedObject<'a>, Error>>;

enum Content {
    Text(io::Result<Box<dyn Read>>),
    /// The checked JSON of each.
    Objects(Vec<Vec<u8>>),
}

pub(crate) struct Source {
    name: String,
    content: Content,
    /// The length of a regular file.
    len: Option<u64>,
    /// Shared by the sources that are read in turn.
    lists: Rc<RefCell<OpenLists>>,
    is_last: bool,
}

/// The files, each opened only when its turn comes, or standard input if there are none.
pub(crate) fn sources(mut paths: Vec<PathBuf>) -> impl Iterator<Item = Source> {
    if paths.is_empty() {
        paths.push("-".into());
    }
    let last = paths.len() - 1;
    let lists = Rc::default();
    paths
        .into_iter()
        .enumerate()
        .map(move |(position, path)| Source {
            lists: Rc::clone(&lists),
            is_last: position == last,
            ..Source::open(&path)
        })
}

pub(crate) fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call a file.
pub(crate) fn name_of(path: &Path) -> String {
    if is_standard_input(path) {
        STANDARD_INPUT.to_owned()
    } else {
        path.display().to_string()
    }
}

/// A whole file as text, such as a rule file.
pub(crate) fn read_text(path: &Path, limits: &Limits) -> Result<String, Error> {
    let name = name_of(path);
    let reader: Box<dyn Read> = if is_standard_input(path) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(|error| unreadable(&name, &error))?)
    };
    let mut bytes = Vec::new();
    Decoder::new(reader)
        .take((limits.document_bytes as u64).saturating_add(1))
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(&name, &error))?;
    input::check_size(bytes.len(), limits).map_err(|error| error.with_origin(&name))?;
    into_text(bytes, &name)
}

/// The decoded bytes of the file `name` as text.
pub(crate) fn into_text(bytes: Vec<u8>, name: &str) -> Result<String, Error> {
    input::into_text(bytes).map_err(|error| error.with_origin(name))
}

pub(crate) fn unreadable(name: &str, cause: &impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, format!("can't read {name}: {cause}"))
}

impl Source {
    /// `-` is standard input. A file that can't be opened gives its error when it is read.
    pub(crate) fn open(path: &Path) -> Self {
        if is_standard_input(path) {
            return Self::from_reader(STANDARD_INPUT, io::stdin());
        }
        let name = path.display().to_string();
        match File::open(path) {
            Ok(file) => Self {
                len: regular_len(&file),
                ..Self::new(name, Content::Text(Ok(Box::new(file))))
            },
            Err(error) => Self::new(name, Content::Text(Err(error))),
        }
    }

    /// A reader may fail with `WouldBlock` to say that the input has paused, and be read again.
    pub(crate) fn from_reader(name: &str, reader: impl Read + 'static) -> Self {
        Self::new(name.to_owned(), Content::Text(Ok(Box::new(reader))))
    }

    /// Each object is a document.
    pub(crate) fn of_cluster(objects: Vec<Vec<u8>>) -> Self {
        Self::new(cluster::SOURCE.to_owned(), Content::Objects(objects))
    }

    fn new(name: String, content: Content) -> Self {
        Self {
            name,
            content,
            len: None,
            lists: Rc::default(),
            is_last: true,
        }
    }

    /// Visits each document, until the visitor breaks. Malformed or empty input ends it with an error.
    /// A List that is incomplete gets a warning.
    pub(crate) fn documents(
        &mut self,
        limits: &Limits,
        console: &mut Console,
        visit: &mut dyn FnMut(Event<PlacedDocument<'_>>, &mut Console) -> Flow,
    ) -> Result<(), Failure> {
        self.portions(limits, Lists::Whole, console, visit)
    }

    fn portions(
        &mut self,
        limits: &Limits,
        form: Lists,
        console: &mut Console,
        visit: &mut dyn FnMut(Event<PlacedDocument<'_>>, &mut Console) -> Flow,
    ) -> Result<(), Failure> {
        let lists = Rc::clone(&self.lists);
        let result = self.read(limits, form, console, &mut |event, console| {
            if let Event::Item(document) = &event {
                lists.borrow_mut().observe(document, console);
            }
            visit(event, console)
        });
        // Once the results have nowhere to go, nobody has asked for the rest.
        if self.is_last && !matches!(result, Err(Failure::Output(_))) {
            lists.borrow_mut().finish(console);
        }
        result
    }

    fn read(
        &mut self,
        limits: &Limits,
        form: Lists,
        console: &mut Console,
        visit: &mut dyn FnMut(Event<PlacedDocument<'_>>, &mut Console) -> Flow,
    ) -> Result<(), Failure> {
        let name = &self.name;
        let reader = match &mut self.content {
            Content::Text(reader) => reader
                .as_mut()
                .map_err(|error| with_cluster_help(unreadable(name, error), name))?,
            Content::Objects(objects) => {
                for json in objects {
                    if visit(Event::Item(PlacedDocument::of_cluster(json)), console)?.is_break() {
                        break;
                    }
                }
                return Ok(());
            }
        };
        if name == STANDARD_INPUT && io::stdin().is_terminal() {
            console.aside(
                "reading from the terminal: paste JSON or YAML and press Ctrl-D, or name a file",
            );
        }
        let bar = self.len.and_then(progress_bar);
        let mut decoder = match &bar {
            Some(bar) => {
                console.set_progress(Some(bar.clone()));
                Decoder::new(bar.wrap_read(reader))
            }
            None => Decoder::new(reader),
        };
        let may_block = self.len.is_none();
        let mut visited = Ok(());
        let read = input::read_with_pauses(&mut decoder, limits, form, &mut |event| {
            let event = match event {
                StreamEvent::Frame(frame) => Event::Item(PlacedDocument::new(frame, name)),
                StreamEvent::Idle if may_block => Event::Idle,
                StreamEvent::Idle => return ControlFlow::Continue(()),
            };
            visit(event, console).unwrap_or_else(|failure| {
                visited = Err(failure);
                ControlFlow::Break(())
            })
        });
        if bar.is_some() {
            console.set_progress(None);
        }
        match read {
            Ok(()) => visited,
            Err(error) if error.kind() == ErrorKind::Io => {
                Err(with_cluster_help(unreadable(name, &error.message()), name).into())
            }
            Err(error) => Err(error.with_origin(name).into()),
        }
    }

    /// Visits each Kubernetes object, opening Lists, arrays and watch events. What should be an
    /// object and isn't is visited as an error, so that it hides no other. A List's items are visited as
    /// they arrive.
    pub(crate) fn objects(
        &mut self,
        limits: &Limits,
        console: &mut Console,
        visit: &mut dyn FnMut(ObjectEvent<'_>, &mut Console) -> Flow,
    ) -> Result<(), Failure> {
        let (mut is_empty, mut is_inside_list) = (true, false);
        let mut visit_portion =
            |event: Event<PlacedDocument<'_>>, console: &mut Console| match event {
                // The rest of a List is on its way, so a table's rows can wait for it, and line up.
                Event::Idle if is_inside_list => console.flush().map(ControlFlow::Continue),
                Event::Idle => visit(Event::Idle, console),
                Event::Item(document) => {
                    is_inside_list = document.is_item();
                    document.objects(&mut |object| {
                        is_empty = false;
                        visit(Event::Item(object), console)
                    })
                }
            };
        self.portions(limits, Lists::InPortions, console, &mut visit_portion)?;
        if is_empty {
            return Err(self.no_objects().into());
        }
        Ok(())
    }

    pub(crate) fn no_objects(&self) -> Error {
        let message = "there is no object in it, only an empty list";
        Error::new(ErrorKind::Document, message)
            .with_origin(&self.name)
            .with_help("check the namespace and the selector")
    }
}

fn regular_len(file: &File) -> Option<u64> {
    let metadata = file.metadata().ok()?;
    metadata.is_file().then_some(metadata.len())
}

fn progress_bar(len: u64) -> Option<ProgressBar> {
    if len < LARGE_FILE || !io::stderr().is_terminal() {
        return None;
    }
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes} {eta}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    Some(ProgressBar::new(len).with_style(style))
}

/// For a name that is no file, but could be a type or an object.
fn with_cluster_help(error: Error, name: &str) -> Error {
    if !cluster::may_name_objects(name) {
        return error;
    }
    error.with_help("for objects in a cluster, name no file beside them, and add `-n NAMESPACE`")
}
