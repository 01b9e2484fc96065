//! Says what is being waited for: on a terminal while waiting, and anywhere when giving up.

use std::io::{self, IsTerminal};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};

use super::tracker::{Entry, TICK, Tracker};
use crate::cli::Console;
use crate::cli::input::{member, text_member};
use crate::text::{abridged, printable};

const MOST_NAMED: usize = 5;

/// A spinner. It appears with the first object, so that it can't cover a login prompt.
#[derive(Default)]
pub(super) struct Progress(Option<(ProgressBar, Instant)>);

impl Progress {
    pub(super) fn show(&mut self, tracker: &Tracker, console: &mut Console) {
        if self
            .0
            .as_ref()
            .is_some_and(|(_, drawn)| drawn.elapsed() < TICK)
            || !io::stderr().is_terminal()
        {
            return;
        }
        let Some(running) = still_running(tracker) else {
            return;
        };
        let (bar, drawn) = self.0.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
            let bar = ProgressBar::new_spinner()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
            console.set_progress(Some(bar.clone()));
            (bar, Instant::now())
        });
        let total = tracker.entries().len();
        let tally = if tracker.awaits_all() {
            format!("{} of {total} done, ", total - tracker.running())
        } else {
            "".into()
        };
        bar.set_message(format!("{tally}waiting for {}", printable(&running)));
        bar.tick();
        *drawn = Instant::now();
    }
}

/// Names the first few objects that are running, if any is.
pub(super) fn still_running(tracker: &Tracker) -> Option<String> {
    let describe = |entry: &Entry| match &*entry.activity {
        "" => entry.to_string(),
        activity => format!("{entry} ({activity})"),
    };
    let running = tracker
        .entries()
        .filter(|entry| !entry.verdict.is_finished());
    let named = running
        .take(MOST_NAMED)
        .map(describe)
        .collect::<Vec<_>>()
        .join(", ");
    match tracker.running() {
        0 => None,
        1..=MOST_NAMED => Some(named),
        count => Some(format!("{named} and {} more", count - MOST_NAMED)),
    }
}

/// A few words from the fields that most kinds keep in `status`.
pub(super) fn activity(status: &[u8]) -> String {
    let texts = ["phase", "progress"]
        .into_iter()
        .filter_map(|key| text_member(status, key));
    let counts = ["active", "succeeded", "failed"]
        .into_iter()
        .filter_map(|key| {
            let mut values =
                serde_json::Deserializer::from_slice(member(status, key)?).into_iter::<u32>();
            Some(format!(
                "{} {key}",
                values.next()?.ok().filter(|&count| count > 0)?
            ))
        });
    texts
        .map(|text| abridged(&text, 40).into_owned())
        .chain(counts)
        .collect::<Vec<_>>()
        .join(", ")
}
