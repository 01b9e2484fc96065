//! Says what is being waited for: on a terminal while waiting, and anywhere when giving up.

use std::io::{self, IsTerminal};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};
use jobcond::State;
use jobcond::text::{abridged, printable};
use jobcond::track::{Tracked, Tracker};

use super::waiting::{TICK, Waiting};
use crate::output::Console;

const MOST_NAMED: usize = 5;

/// It appears with the first object, so that it can't cover a login prompt.
#[derive(Default)]
pub(super) struct Spinner {
    bar: Option<ProgressBar>,
    drawn_at: Option<Instant>,
}

impl Spinner {
    pub(super) fn show(&mut self, waiting: &Waiting, console: &mut Console) {
        let is_fresh = self.drawn_at.is_some_and(|at| at.elapsed() < TICK);
        if is_fresh || !io::stderr().is_terminal() {
            return;
        }
        let tracker = &waiting.tracker;
        let absent = || Some(format!("{} to be created", not_created(waiting)?));
        let Some(running) = still_running(tracker).or_else(absent) else {
            return;
        };
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}")
                .unwrap_or_else(|_| ProgressStyle::default_spinner());
            let bar = ProgressBar::new_spinner().with_style(style);
            console.set_progress(Some(bar.clone()));
            bar
        });
        let total = tracker.objects().len() + waiting.expected.len();
        let tally = if total > 1 {
            let done = tracker.objects().len() - tracker.count(State::Running);
            format!("{done} of {total} done, ")
        } else {
            String::new()
        };
        // The bar draws itself, past the console.
        bar.set_message(printable(&format!("{tally}waiting for {running}")).into_owned());
        bar.tick();
        self.drawn_at = Some(Instant::now());
    }
}

/// Names the first few objects that are running, if any is.
pub(super) fn still_running(tracker: &Tracker) -> Option<String> {
    let running = tracker.objects().filter(|it| !it.verdict().is_finished());
    let first = tracker.objects().next()?.namespace();
    let spans_namespaces = tracker.objects().any(|it| it.namespace() != first);
    let described = running.map(|it| describe(it, spans_namespaces));
    first_few(described, tracker.count(State::Running))
}

/// Names the first few objects that are yet to be created, if any is.
pub(super) fn not_created(waiting: &Waiting) -> Option<String> {
    let expected = &waiting.expected;
    first_few(expected.iter().cloned(), expected.len())
}

/// Says what doesn't exist at the start of a wait in a cluster, if anything.
pub(super) fn tell_of_absent(waiting: &Waiting, console: &mut Console) {
    if let Some(absent) = not_created(waiting) {
        console.aside(format_args!("waiting for {absent} to be created"));
    } else if waiting.tracker.is_empty() {
        console.aside("waiting for a matching object to be created");
    }
}

fn first_few(names: impl Iterator<Item = String>, count: usize) -> Option<String> {
    let named = names.take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    match count {
        0 => None,
        1..=MOST_NAMED => Some(named),
        count => Some(format!("{named} and {} more", count - MOST_NAMED)),
    }
}

/// As in `Job train (2 active, 1 failed)`.
fn describe(tracked: &Tracked, with_namespace: bool) -> String {
    let mut described = tracked.to_string();
    if let Some(namespace) = tracked.namespace().filter(|_| with_namespace) {
        described += &format!(" in {}", abridged(namespace, 63));
    }
    if let Some(details) = tracked.progress() {
        described += &format!(" ({details})");
    }
    described
}
