//! A file, a folder, a pipe or what a cluster gave, read as documents, as objects or as text.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use indicatif::{ProgressBar, ProgressStyle};
use jobcond::stream::{self, ReadOptions};
use jobcond::{Error, ErrorKind, Limits};

use super::bundle::{self, Entry, FoundFile};
use super::encoding::{decoded, open_text};
use super::lists::Unread;
use super::placed::{Flow, PlacedDocument, PlacedObject};
use crate::output::{Console, Failure};
use crate::{cluster, record};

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
    Folder(PathBuf),
}

pub(crate) struct Source {
    name: String,
    content: Content,
    /// It is no regular file.
    may_block: bool,
    /// How much of a large file has been read.
    bar: Option<ProgressBar>,
    allows_empty: bool,
    allows_partial_lists: bool,
    gives_records: bool,
    /// Shared by the sources that are read in turn.
    unread: Rc<RefCell<Unread>>,
    is_last: bool,
    /// `Some` if it was found in a folder.
    found: Option<FoundFile>,
}

/// The files, each opened only when its turn comes, or standard input if there are none.
pub(crate) fn sources(mut paths: Vec<PathBuf>) -> impl Iterator<Item = Source> {
    if paths.is_empty() {
        paths.push("-".into());
    }
    let last = paths.len() - 1;
    let unread = Rc::default();
    paths
        .into_iter()
        .enumerate()
        .map(move |(position, path)| Source {
            unread: Rc::clone(&unread),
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
    let reader = open_text(path).map_err(|error| unreadable(&name, &error))?;
    stream::read_text(reader, limits).map_err(|error| in_file(error, &name))
}

/// An error of reading the file `name`, which now names it.
pub(crate) fn in_file(error: Error, name: &str) -> Error {
    match error.kind() {
        ErrorKind::Io => unreadable(name, &error.message()),
        _ => error.with_origin(name),
    }
}

pub(crate) fn unreadable(name: &str, cause: &impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, format!("can't read {name}: {cause}"))
}

impl Source {
    /// `-` is standard input. A file that can't be opened gives its error when it is read.
    pub(crate) fn open(path: &Path) -> Self {
        if path.is_dir() && !is_standard_input(path) {
            return Self::new(name_of(path), Content::Folder(path.to_owned()));
        }
        let len = regular_len(path);
        let bar = len.and_then(progress_bar);
        let reader = match &bar {
            Some(bar) => {
                File::open(path).map(|file| Box::new(decoded(bar.wrap_read(file))) as Box<dyn Read>)
            }
            None => open_text(path),
        };
        Self {
            may_block: len.is_none(),
            bar,
            ..Self::new(name_of(path), Content::Text(reader))
        }
    }

    /// The reader gives UTF-8. It may fail with `WouldBlock` to say that the input has paused, and be read again.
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
            may_block: true,
            bar: None,
            allows_empty: false,
            allows_partial_lists: false,
            gives_records: false,
            unread: Rc::default(),
            is_last: true,
            found: None,
        }
    }

    /// Makes it no error for [`Self::documents`] that there are none.
    pub(crate) fn allow_empty(&mut self) {
        self.allows_empty = true;
    }

    /// Makes an incomplete List only a warning, for a command whose status says nothing of the objects' health.
    pub(crate) fn allow_partial_lists(mut self) -> Self {
        self.allows_partial_lists = true;
        self
    }

    /// Lets the records of `--record` through as objects, and makes it no error that their folder is empty.
    pub(crate) fn with_records(mut self) -> Self {
        self.gives_records = true;
        self
    }

    /// What is yet to come, for a visitor that may stop before the end.
    pub(crate) fn unread(&self) -> Rc<RefCell<Unread>> {
        Rc::clone(&self.unread)
    }

    /// Visits each document, until the visitor breaks. Malformed or empty input ends it with an error.
    /// An incomplete List is an error on the console, or a warning if the visitor broke.
    pub(crate) fn documents(
        &mut self,
        limits: &Limits,
        console: &mut Console,
        visit: &mut dyn FnMut(Event<PlacedDocument<'_>>, &mut Console) -> Flow,
    ) -> Result<(), Failure> {
        self.frames(ReadOptions::new(limits), console, visit)
    }

    /// As [`Self::documents`], but a List's items come one by one, so that those before a fault count.
    pub(crate) fn portions(
        &mut self,
        limits: &Limits,
        console: &mut Console,
        visit: &mut dyn FnMut(Event<PlacedDocument<'_>>, &mut Console) -> Flow,
    ) -> Result<(), Failure> {
        self.frames(ReadOptions::new(limits).split_lists(), console, visit)
    }

    fn frames(
        &mut self,
        options: ReadOptions,
        console: &mut Console,
        visit: &mut dyn FnMut(Event<PlacedDocument<'_>>, &mut Console) -> Flow,
    ) -> Result<(), Failure> {
        let unread = self.unread();
        let mut has_stopped = false;
        let result = self.read(options, console, &mut |event, console| {
            if let Event::Item(document) = &event {
                unread.borrow_mut().observe(document);
            }
            visit(event, console).inspect(|flow| has_stopped = flow.is_break())
        });
        // Once the results have nowhere to go, nobody has asked for the rest.
        if self.is_last && !matches!(result, Err(Failure::Output(_))) {
            let is_error = !self.allows_partial_lists && !has_stopped;
            unread.borrow_mut().finish(is_error, console);
        }
        result
    }

    fn read(
        &mut self,
        options: ReadOptions,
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
            Content::Folder(root) => {
                return read_folder(root, self.gives_records, options, console, visit);
            }
        };
        if name == STANDARD_INPUT && io::stdin().is_terminal() {
            console.aside(
                "reading from the terminal: paste JSON or YAML and press Ctrl-D, or name a file",
            );
        }
        if self.bar.is_some() {
            console.set_progress(self.bar.clone());
        }
        let mut options = options.allow_pauses();
        if self.allows_empty {
            options = options.allow_empty();
        }
        let mut visited = Ok(());
        let (mut is_first, mut is_in_dump) = (true, self.found.is_some());
        let read = stream::read_with(reader, &options, |event| {
            let event = match event {
                stream::Event::Frame(frame) => {
                    let mut document = PlacedDocument::new(frame, name);
                    document.found_in = self.found.as_ref();
                    document.gives_records = self.gives_records;
                    document.place.is_in_dump = is_in_dump;
                    if is_first && !document.is_item() {
                        is_in_dump |= document.starts_dump();
                        is_first = false;
                    }
                    Event::Item(document)
                }
                stream::Event::Idle { is_mid_document } if self.may_block => {
                    self.unread.borrow_mut().is_mid_document = is_mid_document;
                    Event::Idle
                }
                stream::Event::Idle { .. } => return ControlFlow::Continue(()),
            };
            visit(event, console).unwrap_or_else(|failure| {
                visited = Err(failure);
                ControlFlow::Break(())
            })
        });
        if self.bar.is_some() {
            console.set_progress(None);
        }
        match (read, &self.found) {
            (Ok(()), _) => visited,
            (Err(error), Some(file)) if !file.may_have_held_objects(&error) => {
                console.warn(&format!("{name} is passed over: {}", error.message()));
                Ok(())
            }
            (Err(error), None) if error.kind() == ErrorKind::Io => {
                Err(with_cluster_help(in_file(error, name), name).into())
            }
            (Err(error), _) => Err(in_file(error, name).into()),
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
        let mut visit_frame = |event: Event<PlacedDocument<'_>>, console: &mut Console| match event
        {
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
        self.portions(limits, console, &mut visit_frame)?;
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

/// Visits the documents of its files as one stream. An error in a file ends only that file.
fn read_folder(
    root: &Path,
    gives_records: bool,
    options: ReadOptions,
    console: &mut Console,
    visit: &mut dyn FnMut(Event<PlacedDocument<'_>>, &mut Console) -> Flow,
) -> Result<(), Failure> {
    let (mut has_objects, mut has_stopped) = (false, false);
    for entry in bundle::entries(root) {
        let path = match entry {
            Entry::File(path) => path,
            Entry::Records => {
                has_objects |= gives_records;
                continue;
            }
            Entry::LeftOut(warning) => {
                console.warn(&warning);
                continue;
            }
            Entry::Unreadable(error) => {
                console.error(&error);
                continue;
            }
        };
        let is_record = bundle::is_named_as_record(&path);
        let Some((mut file, path)) = open_found(path, is_record) else {
            continue;
        };
        file.found = Some(FoundFile { path });
        file.gives_records = gives_records;
        let mut has_own = false;
        let result = file.read(options, console, &mut |event, console| {
            if let Event::Item(document) = &event {
                has_own = has_own || document.own_objects().next().is_some();
            }
            visit(event, console).inspect(|flow| has_stopped = flow.is_break())
        });
        has_objects |= has_own;
        if is_record && gives_records && !has_own && result.is_ok() {
            let message = "it has the name of a record, but holds none";
            console.error(&Error::new(ErrorKind::Document, message).with_origin(&file.name));
        }
        console.recover(result)?;
        if has_stopped {
            return Ok(());
        }
    }
    if !has_objects {
        return Err(bundle::no_objects(root).into());
    }
    Ok(())
}

/// Since the folder was listed, a writer may have removed a record, or replaced it by that of a failure.
fn open_found(path: PathBuf, is_record: bool) -> Option<(Source, PathBuf)> {
    let file = Source::open(&path);
    match &file.content {
        Content::Text(Err(error)) if is_record && error.kind() == io::ErrorKind::NotFound => {
            open_found(record::name::of_failure(&path)?, true)
        }
        _ => Some((file, path)),
    }
}

fn regular_len(path: &Path) -> Option<u64> {
    let metadata = fs::metadata(path).ok()?;
    (metadata.is_file() && !is_standard_input(path)).then_some(metadata.len())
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
