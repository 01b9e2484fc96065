//! Waits on a piped watch.

use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use jobcond::unstable::input::is_half_a_list;
use jobcond::{Error, Limits};

use super::deadline::Deadline;
use super::pausing::Pausing;
use super::progress::Spinner;
use super::waiting::{WaitEnd, Waiting};
use crate::input::{Event, PlacedDocument, STANDARD_INPUT, Source};
use crate::output::{Console, Failure};

/// An error in YAML that may be incomplete stands if no more comes for this long.
const TIME_TO_COMPLETE: Duration = Duration::from_secs(2);

/// An error in a provisional document, which the rest of the document may mend.
struct HeldError {
    error: Error,
    since: Instant,
}

pub(super) fn follow(
    path: &str,
    waiting: &mut Waiting,
    deadline: Deadline,
    limits: &Limits,
    console: &mut Console,
) -> Result<WaitEnd, Failure> {
    let mut source = open(path);
    let mut spinner = Spinner::default();
    let mut held: Option<HeldError> = None;
    let mut end = None;
    source.documents(limits, console, &mut |event, console| {
        match event {
            Event::Item(document) => match observe(&document, waiting, console) {
                Ok(()) => held = None,
                Err(Failure::Error(error)) if document.place.is_provisional => {
                    let since = Instant::now();
                    held = Some(HeldError { error, since });
                }
                Err(failure) => return Err(failure),
            },
            Event::Idle => {
                let has_objects = !waiting.tracker().is_empty();
                let timed_out = deadline.passed(has_objects);
                if let Some(held) = &held
                    && (timed_out.is_some() || held.since.elapsed() >= TIME_TO_COMPLETE)
                {
                    return Err(held.error.clone().into());
                }
                waiting.tick()?;
                spinner.show(waiting, console);
                if let Some(mut why) = timed_out {
                    if !has_objects {
                        why += ", before any object arrived";
                    }
                    end = Some(WaitEnd::Undecided(why));
                }
            }
        }
        if held.is_none() && waiting.is_decided() {
            end = Some(WaitEnd::Decided);
        }
        match end {
            Some(_) => Ok(ControlFlow::Break(())),
            None => Ok(ControlFlow::Continue(())),
        }
    })?;
    match end {
        Some(end) => Ok(end),
        None if waiting.tracker().is_empty() => Err(source.no_objects().into()),
        None => Ok(WaitEnd::Undecided("the input ended".to_owned())),
    }
}

fn open(path: &str) -> Source {
    if path == "-" {
        return Source::from_reader(STANDARD_INPUT, Pausing::new(|| Ok(io::stdin())));
    }
    let file = path.to_owned();
    Source::from_reader(path, Pausing::new(|| File::open(file)))
}

/// Takes in all of a document before anything is decided, so that no item of a List is missed.
fn observe(
    document: &PlacedDocument<'_>,
    waiting: &mut Waiting,
    console: &mut Console,
) -> Result<(), Failure> {
    let place = document.place;
    if place.is_provisional && is_half_a_list(&document.document) {
        return Ok(());
    }
    waiting.start_batch(place.is_provisional);
    let mut first_error = None;
    let _ = document.objects(&mut |object| {
        let observed = object.and_then(|object| waiting.observe(&object, "was deleted", console));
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
