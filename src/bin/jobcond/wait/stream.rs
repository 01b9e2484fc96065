//! Waits on a file or a piped watch.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use jobcond::objects::{EventType, Object};
use jobcond::track::Tracker;
use jobcond::{Error, Limits, State};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::backlog::{Backlog, LONGEST_WITHOUT_NEW_OBJECT};
use super::pausing;
use super::progress::Spinner;
use super::waiting::{WaitEnd, Waiting};
use crate::input::{Event, PlacedDocument, Source, Unread};
use crate::output::{Console, Failure};
use crate::why::wording::counted;

/// An error in YAML that may be incomplete stands if no more comes for this long.
const TIME_TO_COMPLETE: Duration = Duration::from_secs(2);

pub(super) fn follow(
    path: &str,
    waiting: &mut Waiting,
    limits: &Limits,
    console: &mut Console,
) -> Result<WaitEnd, Failure> {
    let (name, reader) = pausing::open(Path::new(path));
    let is_paused = reader.is_paused();
    let mut source = Source::from_reader(&name, reader);
    let mut stream = StreamWait {
        waiting,
        is_regular_file: is_regular_file(path),
        is_paused,
        unread: source.unread(),
        last_document: LastDocument::Taken,
        is_inside_list: false,
        item_error: None,
        before_provisional: None,
        has_seen_change: false,
        has_told_of_rest: false,
        backlog: None,
        is_manifest: None,
        spinner: Spinner::default(),
    };
    let mut end = None;
    let result = source.portions(limits, console, &mut |event, console| {
        end = match event {
            Event::Item(document) => stream.on_document(&document, console)?,
            Event::Idle => stream.on_idle(console)?.or(stream.waiting.signalled()),
        };
        match end {
            Some(_) => Ok(ControlFlow::Break(())),
            None => Ok(ControlFlow::Continue(())),
        }
    });
    let is_cut_off = stream.is_inside_list && end.is_none();
    if stream.is_manifest == Some(true) && waiting.tracker.state() == State::Running {
        console.warn(&format!(
            "{name} has no `status`, so it looks like a manifest; \
            `jobcond wait -f {path}` waits for its objects in the cluster"
        ));
    }
    // The items before the cut keep their verdicts, also those that are Running.
    if is_cut_off && !waiting.tracker.is_empty() {
        console.recover(result)?;
    } else {
        result?;
    }
    match end {
        Some(end) => Ok(end),
        None if waiting.tracker.is_empty() => Err(source.no_objects().into()),
        None if waiting.is_decided() => Ok(WaitEnd::Decided),
        None => {
            waiting.check_all_judged()?;
            Ok(WaitEnd::Undecided("the input ended".to_owned()))
        }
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
    unread: Rc<RefCell<Unread>>,
    last_document: LastDocument,
    /// Whether some items of a List have come, and not yet its end.
    is_inside_list: bool,
    /// The first in those items. It waits for the rest, so that no verdict is lost.
    item_error: Option<Error>,
    /// As it was before a provisional document, which may have shown half an object.
    before_provisional: Option<Tracker>,
    /// Only a watch shows that, and a watch has by then shown all the objects that it began with.
    has_seen_change: bool,
    has_told_of_rest: bool,
    backlog: Option<Backlog>,
    /// Whether all the objects so far look like those of a manifest, if there were any.
    is_manifest: Option<bool>,
    spinner: Spinner,
}

enum LastDocument {
    Taken,
    /// It plainly has more to come: it is half a List so far.
    Incomplete,
    /// It is provisional, and has an error that the rest of it may mend.
    Faulty {
        error: Error,
        since: Instant,
    },
}

impl StreamWait<'_> {
    /// A failure ends the wait with its document. A success has to wait for what comes after it.
    fn on_document(
        &mut self,
        document: &PlacedDocument<'_>,
        console: &mut Console,
    ) -> Result<Option<WaitEnd>, Failure> {
        let is_provisional = document.place.is_provisional();
        self.last_document = LastDocument::Incomplete;
        if is_provisional && document.is_half_a_list() {
            return Ok(None);
        }
        if self.is_manifest != Some(false) {
            for object in document.opened.clone().flatten() {
                self.is_manifest = Some(self.is_manifest != Some(false) && is_unsent(&object));
            }
        }
        self.start(document);
        let error = self.observe(document, console)?;
        let error = self.item_error.clone().or(error);
        match error {
            _ if document.is_item() => self.item_error = error,
            Some(error) if is_provisional => {
                let since = Instant::now();
                self.last_document = LastDocument::Faulty { error, since };
            }
            Some(error) => return Err(error.into()),
            None => {
                self.last_document = LastDocument::Taken;
                return Ok(self.waiting.is_cut_short().then_some(WaitEnd::Decided));
            }
        }
        Ok(None)
    }

    /// A provisional document will come again, so the next one undoes it.
    fn start(&mut self, document: &PlacedDocument<'_>) {
        let tracker = &mut self.waiting.tracker;
        if let Some(before) = self.before_provisional.take() {
            *tracker = before;
        }
        let is_provisional = document.place.is_provisional();
        if is_provisional {
            self.before_provisional = Some(tracker.clone());
        }
        if !self.is_inside_list {
            self.waiting.start_document();
        }
        if !is_provisional {
            self.is_inside_list = document.is_item();
        }
    }

    /// Takes in all of a document, so that no item of a List is missed. Gives the first error.
    fn observe(
        &mut self,
        document: &PlacedDocument<'_>,
        console: &mut Console,
    ) -> Result<Option<Error>, Failure> {
        let waiting = &mut *self.waiting;
        let event_type = document.opened.event().and_then(|it| it.event_type());
        // A watch that breaks off when all has succeeded has only ended.
        if waiting.have_all_ended() && event_type == Some(EventType::Error) {
            return Ok(None);
        }
        let were_running = waiting.tracker.count(State::Running);
        let mut first_error = None;
        let _ = document.objects(&mut |object| {
            let observed = object.and_then(|it| waiting.observe(it, "was deleted", console));
            if first_error.is_none() {
                first_error = observed.err();
            }
            Ok(ControlFlow::Continue(()))
        })?;
        document.place.warn_if_cut_off(document.place, console);
        self.has_seen_change |= waiting.tracker.count(State::Running) < were_running
            || matches!(event_type, Some(EventType::Modified | EventType::Deleted));
        Ok(first_error)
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
        let is_taken = matches!(self.last_document, LastDocument::Taken);
        if self.waiting.is_cut_short()
            && (is_taken || (timed_out.is_some() && !self.is_regular_file))
        {
            return Ok(Some(WaitEnd::Decided));
        }
        if self.waiting.is_decided() || (has_objects && self.waiting.deadline.is_one_look()) {
            return Ok(self.read_on(timed_out, console));
        }
        self.backlog = None;
        Ok(timed_out.map(|why| match has_objects {
            true => WaitEnd::Undecided(why),
            false => WaitEnd::Undecided(why + ", before any object arrived"),
        }))
    }

    /// The wait could end, but for the objects that may yet come. `None` while they may.
    fn read_on(&mut self, timed_out: Option<String>, console: &mut Console) -> Option<WaitEnd> {
        if self.is_regular_file {
            return None;
        }
        let (objects, now) = (self.waiting.tracker.objects().len(), Instant::now());
        let backlog = self.backlog.get_or_insert(Backlog::start(objects, now));
        let has_grown = backlog.count(objects, now);
        let has_dried_up = backlog.has_dried_up(now);
        let is_whole = self.is_whole();
        let is_at_rest = is_whole && self.is_paused.get();
        let seen = counted(objects, "object");

        if !self.waiting.is_decided() {
            return timed_out
                .filter(|_| is_at_rest || has_dried_up)
                .map(WaitEnd::Undecided);
        }
        if is_at_rest && self.has_seen_change {
            return Some(self.decide());
        }
        if is_whole && has_dried_up {
            console.warn(&format!(
                "the input is still open, but no new object came for {}s; \
                the result is for the {seen} seen",
                LONGEST_WITHOUT_NEW_OBJECT.as_secs()
            ));
            return Some(self.decide());
        }
        if has_dried_up && !std::mem::replace(&mut self.has_told_of_rest, true) {
            console.warn(
                "the input has stopped in the middle of a document or a List; waiting for the rest",
            );
        }
        let is_late = has_dried_up || (has_grown && !self.waiting.deadline.is_one_look());
        let why = timed_out.filter(|_| is_late)?;
        Some(WaitEnd::Undecided(format!(
            "{why}, with more input to come after {seen}"
        )))
    }

    /// Whether nothing that has begun is known to have more to come.
    fn is_whole(&self) -> bool {
        let unread = self.unread.borrow();
        // A busy pipe is always in the middle of something.
        let has_stalled = unread.is_mid_document && self.is_paused.get();
        matches!(self.last_document, LastDocument::Taken) && !has_stalled && !unread.awaits_page()
    }

    fn decide(&self) -> WaitEnd {
        if self.unread.borrow().has_partial_list() {
            return WaitEnd::Undecided("a List was cut off".to_owned());
        }
        WaitEnd::Decided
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
