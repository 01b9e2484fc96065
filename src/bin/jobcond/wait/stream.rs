//! Waits on a piped watch.

use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::pausing::Pausing;
use super::progress::Progress;
use super::{Deadline, End, Tracker};
use crate::cli::input::{Event, Item, Source, member};
use crate::cli::{Console, Failure};
use crate::error::Error;
use crate::options::Limits;

/// An error in YAML that may be incomplete stands if no more comes for this long.
const TIME_TO_COMPLETE: Duration = Duration::from_secs(2);

pub(super) fn follow(
    path: &str,
    tracker: &mut Tracker,
    deadline: Deadline,
    limits: &Limits,
    console: &mut Console,
) -> Result<End, Failure> {
    let mut source = match path.to_owned() {
        dash if dash == "-" => Source::from_reader("<stdin>", Pausing::new(|| Ok(io::stdin()))),
        file => Source::from_reader(path, Pausing::new(|| File::open(file))),
    };
    let (mut end, mut progress) = (None, Progress::default());
    let mut doubt: Option<(Error, Instant)> = None;
    source.documents(limits, console, &mut |event, console| {
        match event {
            Event::Item(item) => {
                doubt = match observe(&item, tracker, console) {
                    Err(Failure::Error(error)) if item.place.is_provisional => {
                        Some((error, Instant::now()))
                    }
                    other => other.map(|()| None)?,
                };
            }
            Event::Idle => {
                let timed_out = deadline.passed(!tracker.is_empty());
                let is_due = |(_, since): &mut (_, Instant)| {
                    timed_out.is_some() || since.elapsed() >= TIME_TO_COMPLETE
                };
                if let Some((error, _)) = doubt.take_if(is_due) {
                    return Err(error.into());
                }
                tracker.tick(console)?;
                progress.show(tracker, console);
                let nothing = if tracker.is_empty() {
                    ", before any object arrived"
                } else {
                    ""
                };
                end = timed_out.map(|why| End::Undecided(why + nothing));
            }
        }
        if doubt.is_none() && tracker.is_decided() {
            end = Some(End::Decided);
        }
        Ok(if end.is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    })?;
    match end {
        Some(end) => Ok(end),
        None if tracker.is_empty() => Err(source.no_objects().into()),
        None => Ok(End::Undecided("the input ended".to_owned())),
    }
}

/// Takes in all of a document before anything is decided, so that no item of a List is missed.
fn observe(item: &Item<'_>, tracker: &mut Tracker, console: &mut Console) -> Result<(), Failure> {
    // kubectl writes a List's `kind` after its items, so half a List would pass for one object.
    let has = |key| member(item.document.json, key).is_some();
    if item.place.is_provisional && has("items") && !has("kind") {
        return Ok(());
    }
    tracker.start_batch(item.place.is_provisional);
    let mut first_error = None;
    let _ = item.objects(&mut |object| {
        let result = object.and_then(|object| tracker.observe(&object, "was deleted", console));
        first_error = first_error.take().or(result.err());
        Ok(ControlFlow::Continue(()))
    })?;
    item.place.warn_if_cut_off(item.place, console);
    first_error.map_or(Ok(()), |error| Err(error.into()))
}
