//! All about one workload, as lines of text.

use anstyle::Style;
use jobcond::causes::Cause;
use jobcond::diagnosis::Basis;
use jobcond::text::{abridged, short_duration};
use jobcond::{Diagnosis, Standing, State};

use super::logs::{Log, Logs};
use super::wording::{self, Wording};
use crate::output::{LONGEST_MESSAGE, Line};
use crate::report::style_of;

/// A job whose Pods each exit with another code has as many causes. JSON output has them all.
const MOST_CAUSES: usize = 20;

pub(crate) fn lines(diagnosis: &Diagnosis, logs: &Logs, wording: &Wording) -> Vec<Line> {
    let wording = &wording.about(diagnosis);
    let mut lines = vec![headline(diagnosis, wording)];
    if let Some(recorded) = diagnosis.recorded {
        let later = wording::later(diagnosis).map(|it| format!("; {it}"));
        let later = later.unwrap_or_default();
        lines.push(format!("  as recorded at {:.0}{later}", recorded.time).into());
    }
    let state = diagnosis.verdict.state();
    lines.extend(diagnosis.schedule.iter().map(|it| format!("  {it}").into()));
    if state != State::Succeeded
        && let Some(message) = diagnosis.verdict.message()
        && !diagnosis
            .causes
            .iter()
            .filter_map(Cause::message)
            .any(|said| is_repeated(message, said))
    {
        lines.extend(quoted(message, "  "));
    }
    for cause in diagnosis.causes.iter().take(MOST_CAUSES) {
        lines.push(line_of(cause, state, wording));
        lines.extend(quoted(cause.message().unwrap_or_default(), "    "));
    }
    match diagnosis.causes.len() {
        0 if state == State::Failed && !diagnosis.may_lack_causes() => {
            lines.push("  no cause found in its Pods or Events".into());
        }
        ..=MOST_CAUSES => {}
        all => lines.push(format!("  and {} more", all - MOST_CAUSES).into()),
    }
    if wording::is_unexplained(diagnosis) {
        lines.extend(wording::what_hid_causes(diagnosis).map(|it| format!("  {it}").into()));
    }
    if let Some(log) = logs.of(diagnosis) {
        lines.extend(log_lines(log).into_iter().map(Line::from));
    }
    lines
}

/// The message of what is running may have a reason before the words that a cause quotes.
fn is_repeated(message: &str, said: &str) -> bool {
    let before = message.strip_suffix(said);
    before.is_some_and(|it| it.is_empty() || it.ends_with(": "))
}

/// As in `Job prod/train: Running for 41m, stuck for 40m`.
fn headline(diagnosis: &Diagnosis, wording: &Wording) -> Line {
    let state = diagnosis.verdict.state();
    let mut rest = String::new();
    if let Some(duration) = diagnosis.times.duration(wording.now) {
        let word = if state == State::Running {
            "for"
        } else {
            "after"
        };
        rest += &format!(" {word} {}", short_duration(duration));
    }
    match diagnosis.standing {
        standing @ (Standing::Stuck | Standing::Waiting) => {
            rest += &format!(", {standing}");
            if let Some(duration) = wording.held_up_for(diagnosis) {
                rest += &format!(" for {}", short_duration(duration));
            }
        }
        Standing::Running if diagnosis.may_lack_causes() => rest += ", hold-up unknown",
        Standing::Running => rest += ", no hold-up found",
        Standing::Failed => {
            if let Some(reason) = diagnosis.verdict.reason() {
                rest += &format!(" ({})", wording::name(reason));
            }
        }
        Standing::Succeeded => {}
    }
    if diagnosis.basis == Basis::Convention {
        rest += ", by convention";
    }
    let title = Line::from(diagnosis).plain(": ");
    title.styled(style_of(state), state).plain(rest)
}

/// As in `OutOfMemory  3 Pods, container main, exit 137, first 4m ago  (etl-7xk2p and 2 more)`.
fn line_of(cause: &Cause, state: State, wording: &Wording) -> Line {
    let mut facts = wording::facts(cause);
    facts.extend(wording.when(cause, state));
    let mut rest = format!("  {}", facts.join(", "));
    if let Some(pods) = wording::pods(cause) {
        rest += &format!("  ({pods})");
    }
    let name = Line::from("  ").styled(Style::new().bold(), cause.name());
    name.plain(rest.trim_end())
}

pub(crate) fn log_lines(log: &Log) -> Vec<String> {
    let (pod, container) = (wording::name(&log.pod), wording::name(&log.container));
    let of = format!("container {container} in {pod}");
    if let Some(error) = &log.error {
        return vec![format!("  no log of {of}: {}", wording::one_line(error))];
    }
    if log.lines.is_empty() {
        return vec![format!("  the log of {of} is empty")];
    }
    let mut lines = vec![format!("  log of {of}:")];
    lines.extend(log.lines.iter().map(|line| quoted_line(line, "    ")));
    lines
}

fn quoted(message: &str, indent: &str) -> Vec<Line> {
    let message = abridged(message, LONGEST_MESSAGE);
    message
        .lines()
        .map(|line| quoted_line(line, indent).into())
        .collect()
}

/// The bar shows whose words they are, and keeps them from the start of a line, where CI looks for commands.
fn quoted_line(line: &str, indent: &str) -> String {
    let line = line.replace('\t', "    ");
    let quoted = format!("{indent}| {}", abridged(&line, LONGEST_MESSAGE));
    quoted.trim_end().to_owned()
}
