//! Waits on a file or a piped watch.

use std::cell::Cell;
use std::collections::HashMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use jobcond::objects::{EventType, Object};
use jobcond::{Error, Limits, State};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::backlog::Backlog;
use super::pausing;
use super::progress::Spinner;
use super::waiting::{WaitEnd, Waiting};
use crate::input::{Event, PlacedDocument, Source};
use crate::output::{Console, Failure};

/// An error in YAML that may be incomplete stands if no more comes for this long.
const TIME_TO_COMPLETE: Duration = Duration::from_secs(2);

pub(super) fn follow(
    path: &str,
    waiting: &mut Waiting,
    limits: &Limits,
    console: &mut Console,
) -> Result<WaitEnd, Failure> {
    let (name, reader) = pausing::open(Path::new(path));
    let mut stream = StreamWait {
        waiting,
        is_regular_file: is_regular_file(path),
        is_paused: reader.is_paused(),
        last_document: LastDocument::Taken,
        backlog: None,
        is_manifest: None,
        spinner: Spinner::default(),
    };
    let mut source = Source::from_reader(&name, reader);
    let mut end = None;
    let result = source.documents(limits, console, &mut |event, console| {
        end = match event {
            Event::Item(document) => stream.on_document(&document, console)?,
            Event::Idle => stream.on_idle(console)?.or(stream.waiting.signals.caught()),
        };
        match end {
            Some(_) => Ok(ControlFlow::Break(())),
            None => Ok(ControlFlow::Continue(())),
        }
    });
    if stream.is_manifest == Some(true) && waiting.tracker.state() == State::Running {
        console.warn(&format!(
            "{name} has no `status`, so it looks like a manifest; \
            `jobcond wait -f {path}` waits for its objects in the cluster"
        ));
    }
    result?;
    match end {
        Some(end) => Ok(end),
        None if waiting.tracker.is_empty() => Err(source.no_objects().into()),
        None if waiting.tracker.state() == State::Succeeded => Ok(WaitEnd::Decided),
        None => Ok(WaitEnd::Undecided("the input ended".to_owned())),
    }
}

fn is_regular_file(path: &str) -> bool {
    let path = if path == "-" { "/dev/stdin" } else { path };
    fs::metadata(path).is_ok_and(|metadata| metadata.is_file())
}

struct StreamWait<'a> {
    waiting: &'a mut Waiting,
    /// All of it has arrived, however slowly it is read.
    is_regular_file: bool,
    is_paused: Rc<Cell<bool>>,
    last_document: LastDocument,
    backlog: Option<Backlog>,
    /// Whether all the objects so far look like those of a manifest, if there were any.
    is_manifest: Option<bool>,
    spinner: Spinner,
}

enum LastDocument {
    Taken,
    /// It plainly has more to come: it is half a List so far, or a page that has a next one.
    Incomplete,
    /// It is provisional, and has an error that the rest of it may mend.
    Faulty {
        error: Error,
        since: Instant,
    },
}

impl StreamWait<'_> {
    /// A failure ends the wait at once. A success has to wait for what comes after it.
    fn on_document(
        &mut self,
        document: &PlacedDocument<'_>,
        console: &mut Console,
    ) -> Result<Option<WaitEnd>, Failure> {
        let is_provisional = document.place.is_provisional();
        if is_provisional && document.is_half_a_list() {
            self.last_document = LastDocument::Incomplete;
            return Ok(None);
        }
        if self.is_manifest != Some(false) {
            for object in document.opened.clone().flatten() {
                self.is_manifest = Some(self.is_manifest != Some(false) && is_unsent(&object));
            }
        }
        match observe(document, self.waiting, console) {
            Ok(()) if document.has_next_page() => self.last_document = LastDocument::Incomplete,
            Ok(()) => self.last_document = LastDocument::Taken,
            Err(Failure::Error(error)) if is_provisional => {
                let since = Instant::now();
                self.last_document = LastDocument::Faulty { error, since };
                return Ok(None);
            }
            Err(failure) => return Err(failure),
        }
        let has_failed = self.waiting.tracker.state() == State::Failed;
        Ok(has_failed.then_some(WaitEnd::Decided))
    }

    fn on_idle(&mut self, console: &mut Console) -> Result<Option<WaitEnd>, Error> {
        let has_objects = !self.waiting.tracker.is_empty();
        let timed_out = self.waiting.deadline.passed(has_objects);
        if let LastDocument::Faulty { error, since } = &self.last_document {
            if timed_out.is_some() || since.elapsed() >= TIME_TO_COMPLETE {
                return Err(error.clone());
            }
            return Ok(None);
        }
        self.waiting.tick()?;
        self.spinner.show(self.waiting, console);
        let is_late = timed_out.is_some() && !self.waiting.deadline.is_one_look();
        let end = match (self.waiting.tracker.state(), timed_out) {
            (State::Failed, _) => return Ok(Some(WaitEnd::Decided)),
            (State::Succeeded, _) => WaitEnd::Decided,
            (State::Running, None) => {
                self.backlog = None;
                return Ok(None);
            }
            (State::Running, Some(why)) if self.waiting.deadline.is_one_look() => {
                WaitEnd::Undecided(why)
            }
            (State::Running, Some(mut why)) => {
                if !has_objects {
                    why += ", before any object arrived";
                }
                return Ok(Some(WaitEnd::Undecided(why)));
            }
        };
        Ok(self.has_read_enough(is_late, console).then_some(end))
    }

    /// Whether all that has arrived is read, or there is no more time for that.
    fn has_read_enough(&mut self, is_late: bool, console: &mut Console) -> bool {
        if self.is_regular_file {
            return false;
        }
        if self.is_paused.get() && matches!(self.last_document, LastDocument::Taken) {
            return true;
        }
        let now = Instant::now();
        let backlog = self.backlog.get_or_insert_with(|| Backlog::start(now));
        if !is_late {
            backlog.count(self.waiting.tracker.objects().len(), now);
        }
        let is_overdue = backlog.is_overdue(now);
        if is_overdue {
            console.warn("more input is still coming; the result is for the objects read so far");
        }
        is_overdue
    }
}

/// Takes in all of a document before anything is decided, so that no item of a List is missed.
fn observe(
    document: &PlacedDocument<'_>,
    waiting: &mut Waiting,
    console: &mut Console,
) -> Result<(), Failure> {
    let place = document.place;
    waiting.start_document(place.is_provisional());
    // A watch that breaks off when all has succeeded has only ended.
    if waiting.tracker.state() == State::Succeeded && is_error_event(document) {
        return Ok(());
    }
    let mut first_error = None;
    let _ = document.objects(&mut |object| {
        let observed = object.and_then(|object| waiting.observe(object, "was deleted", console));
        if first_error.is_none() {
            first_error = observed.err();
        }
        Ok(ControlFlow::Continue(()))
    })?;
    place.warn_if_cut_off(place, console);
    match first_error {
        Some(error) => Err(error.into()),
        None => Ok(()),
    }
}

/// Whether it has nothing that a server would have added. kubectl's dry run writes `status: {}`.
fn is_unsent(object: &Object<'_>) -> bool {
    #[derive(Deserialize)]
    struct WithStatus {
        status: Option<HashMap<String, IgnoredAny>>,
    }

    object.uid().is_none()
        && serde_json::from_slice::<WithStatus>(object.document().as_bytes())
            .is_ok_and(|object| object.status.is_none_or(|status| status.is_empty()))
}

fn is_error_event(document: &PlacedDocument<'_>) -> bool {
    document
        .opened
        .event()
        .is_some_and(|object| object.event_type() == Some(EventType::Error))
}
