//! What a wait prints at its end: the verdicts, and a count of how they were reached.

use jobcond::causes::Cause;
use jobcond::diagnosis::{Basis, Warning};
use jobcond::track::{Goal, Ground, Tracked};
use jobcond::{Options, Standing, State, Verdict};
use serde::Serialize;

use super::progress;
use super::waiting::{ObjectKey, Waiting};
use crate::output::{Console, Failure};
use crate::report::{VerdictFormat, VerdictReport};
use crate::why::wording::counted;

/// A line of `check`'s JSON, with the keys of a diagnosis that say why.
#[derive(Serialize)]
struct JsonLine<'a, T> {
    kind: Option<&'a str>,
    namespace: Option<&'a str>,
    name: Option<&'a str>,
    #[serde(flatten)]
    verdict: Verdict<'a>,
    #[serde(flatten)]
    times: T,
    causes: &'a [Cause],
    group: Option<&'a str>,
    standing: Standing,
    basis: Option<JsonBasis>,
    warnings: &'a [Warning],
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum JsonBasis {
    Existence,
    #[serde(untagged)]
    Rule(Basis),
}

pub(super) fn print_verdicts(
    waiting: &Waiting,
    shows_running: bool,
    format: VerdictFormat,
    options: &Options,
    console: &mut Console,
) -> Result<(), Failure> {
    let mut report = VerdictReport::new(format, options);
    let objects = waiting.tracker.objects();
    for tracked in objects.filter(|it| shows_running || it.verdict().is_finished()) {
        if format == VerdictFormat::Json {
            console.json(&json_line(tracked, waiting, options))?;
        } else if format.is_table() || *tracked.ground() != Ground::Existence {
            report.add_tracked(tracked, console)?;
        }
    }
    report.flush(console)
}

fn json_line<'a>(
    tracked: &'a Tracked,
    waiting: &'a Waiting,
    options: &Options,
) -> impl Serialize + use<'a> {
    let state = tracked.verdict().state();
    let diagnosis = waiting.diagnoses.get(&ObjectKey::of_tracked(tracked));
    let diagnosis = diagnosis.filter(|it| {
        *tracked.ground() == Ground::Rule
            && it.verdict.state() == state
            && it.uid.as_deref() == tracked.uid()
    });
    let with_no_cause = match state {
        State::Running => Standing::Running,
        State::Succeeded => Standing::Succeeded,
        State::Failed => Standing::Failed,
    };
    JsonLine {
        kind: tracked.kind(),
        namespace: tracked.namespace(),
        name: tracked.name(),
        // One that the clock decided came straight from its rule.
        verdict: tracked.verdict().clone().without_secrets(),
        times: tracked.times().json(options.now()),
        causes: diagnosis.map_or(&[], |it| &it.causes),
        group: tracked.group(),
        standing: diagnosis.map_or(with_no_cause, |it| it.standing),
        basis: match tracked.ground() {
            Ground::Existence => Some(JsonBasis::Existence),
            _ => tracked.basis().map(JsonBasis::Rule),
        },
        warnings: diagnosis.map_or(&[], |it| &it.warnings),
    }
}

/// As in `13 objects: 5 judged by a built-in rule, 3 by convention, 5 need only exist; 1 left out: Ingress web`.
///
/// There is none for a wait on jobs that the user has named, where it would tell nothing new.
pub(super) fn count(waiting: &Waiting) -> Option<String> {
    let tracker = &waiting.tracker;
    let count_of =
        |test: &dyn Fn(&Tracked) -> bool| tracker.objects().filter(|it| test(it)).count();
    let by = |basis| count_of(&|it| it.basis() == Some(basis));
    let is_news = waiting.release.is_some()
        || !waiting.left_out.is_empty()
        || tracker.goal() != Goal::Success
        || by(Basis::Convention) > 0;
    if !is_news {
        return None;
    }

    let states = match tracker.goal() {
        Goal::Deletion => vec![
            (tracker.count(State::Succeeded), "gone"),
            (tracker.count(State::Running), "still there"),
        ],
        _ => vec![
            (tracker.count(State::Succeeded), "succeeded"),
            (tracker.count(State::Failed), "failed"),
            (count_of(&Tracked::is_awaited), "running"),
            (
                count_of(&|it| matches!(it.ground(), Ground::Lost(_))),
                "deleted",
            ),
        ],
    };
    let grounds = [
        (by(Basis::BuiltIn), "by a built-in rule"),
        (by(Basis::Yours), "by your rule"),
        (by(Basis::Convention), "by convention"),
        (
            count_of(&|it| *it.ground() == Ground::Existence),
            "by existence alone",
        ),
        (
            count_of(&|it| matches!(it.ground(), Ground::Unjudged(_))),
            "not at all",
        ),
    ];
    let mut line = counted(tracker.objects().len(), "object");
    if !tracker.is_empty() {
        line += &format!(": {}", tally(&states));
    }
    if tracker.goal() != Goal::Deletion && grounds.iter().any(|it| it.0 > 0) {
        line += &format!("; judged {}", tally(&grounds));
    }
    let left_out = &waiting.left_out;
    match progress::first_few(left_out.iter().cloned(), left_out.len()) {
        Some(names) => line += &format!("; {} left out: {names}", left_out.len()),
        None if waiting.release.is_some() => line += "; none left out",
        None => {}
    }
    Some(line)
}

fn tally(counts: &[(usize, &str)]) -> String {
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    Vec::from_iter(counts.map(|(count, what)| format!("{count} {what}"))).join(", ")
}
