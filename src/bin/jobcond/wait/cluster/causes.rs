//! Says why the objects of a wait in a cluster are held up or have failed.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::convert::Infallible;
use std::time::{Duration, Instant};

use jobcond::causes::ObjectId;
use jobcond::diagnosis::{Handle, Interest, Judge, Monitor, Update, Warning};
use jobcond::objects::Object;
use jobcond::track::{Goal, Ground, Tracked};
use jobcond::{Diagnosis, Error, ErrorKind, Options, State};

use super::announcer::Announcer;
use super::logs::EarlyLogs;
use super::stuck::{Occasion, StuckCheck};
use crate::cluster::{Mirror, Round};
use crate::output::{Console, Line};
use crate::record::Recorder;
use crate::wait::WaitArgs;
use crate::wait::waiting::{ObjectKey, WaitEnd, Waiting};
use crate::why::logs::Logs;
use crate::why::wording::Wording;
use crate::why::{detail, triage};

/// A Pod's last change comes before the verdict that it leads to, but through another watch.
const TIME_FOR_LAST_CHANGES: Duration = Duration::from_millis(100);

/// The end of a wait is delayed by less than a second: this long to gather, and then a little to diagnose.
const TIME_TO_GATHER: Duration = Duration::from_millis(800);
const TIME_TO_DIAGNOSE: Duration = Duration::from_millis(150);
/// A record is all that will be left of the evidence, so it is worth longer, unless a signal has come.
const TIME_TO_GATHER_FOR_RECORD: Duration = Duration::from_secs(15);

/// More workloads are grouped by cause.
const MOST_IN_DETAIL: usize = 10;

pub(super) struct CauseReporter {
    options: Options,
    ids: HashMap<ObjectKey, ObjectId>,
    findings: Findings,
    announcer: Announcer,
    stuck: Option<StuckCheck>,
    logs: EarlyLogs,
}

/// What is done with each diagnosis as it comes.
struct Findings {
    options: Options,
    /// Those that have a cause, or may lack one.
    latest: BTreeMap<ObjectId, Diagnosis>,
    recorder: Option<Recorder>,
    has_told_of_rule_error: bool,
}

impl CauseReporter {
    pub(super) fn new(args: &WaitArgs, options: &Options) -> Result<Self, Error> {
        Ok(Self {
            options: options.clone(),
            ids: HashMap::new(),
            findings: Findings {
                options: options.clone(),
                latest: BTreeMap::new(),
                recorder: Recorder::open(&args.record)?,
                has_told_of_rule_error: false,
            },
            announcer: Announcer::default(),
            stuck: args.fail_if_stuck.map(StuckCheck::new),
            logs: EarlyLogs::new(args.logs),
        })
    }

    /// Has an object that is waited for diagnosed.
    pub(super) fn follow(
        &mut self,
        object: &Object<'_>,
        handle: Handle,
        judge: &Judge,
        mirror: &Mirror,
    ) {
        mirror.monitor().follow(handle, Interest::Always, judge);
        let key = ObjectKey::of_object(object);
        self.ids.extend(handle.object().map(|id| (key, id)));
    }

    /// Tells the news. It ends the wait if `--fail-if-stuck` says so.
    pub(super) fn tick(
        &mut self,
        mirror: &mut Mirror,
        waiting: &Waiting,
        console: &mut Console,
    ) -> Option<WaitEnd> {
        let findings = &mut self.findings;
        let Ok(round) = mirror.round(console, &mut |it, monitor, console| {
            findings.take_in(it, monitor, console)
        });
        if round != Round::Ended {
            return None;
        }
        if let Some(recorder) = &mut findings.recorder {
            recorder.catch_up(mirror.monitor().evidence(), console);
        }
        let running = findings.in_states(&[State::Running], waiting);
        self.logs.fetch(findings.latest.values(), false, mirror);
        console.asides(self.announcer.news(&running, Instant::now()));
        // With `--keep-going`, the wait goes on while anything else may yet end.
        let awaited = || waiting.tracker.objects().filter(|it| it.is_awaited());
        let occasion = Occasion {
            announcer: &self.announcer,
            now: self.options.now(),
            quorum: match waiting.tracker.goal() {
                Goal::Ending if !running.is_empty() => awaited().count() + waiting.expected.len(),
                _ => 1,
            },
            last_look: None,
        };
        let why = self
            .stuck
            .as_mut()?
            .advance(&running, &occasion, mirror, console);
        why.map(WaitEnd::Stuck)
    }

    /// As [`ClusterWait::conclude`](super::ClusterWait::conclude).
    pub(super) fn conclude(
        &mut self,
        mut end: WaitEnd,
        wants_all: bool,
        mirror: &mut Mirror,
        waiting: &mut Waiting,
        console: &mut Console,
    ) -> WaitEnd {
        if waiting.tracker.state() == State::Succeeded {
            console.asides(self.announcer.all_cleared());
            return end;
        }
        let started = Instant::now();
        let is_cut_short = waiting.is_cut_short();
        let states: &[State] = match is_cut_short && !wants_all {
            true => &[State::Failed],
            false => &[State::Failed, State::Running],
        };
        let time_to_gather = match (&self.findings.recorder, &end) {
            (None, _) | (_, WaitEnd::Stopped(_)) => TIME_TO_GATHER,
            (Some(_), _) => TIME_TO_GATHER_FOR_RECORD,
        };
        let due = started + time_to_gather;
        let is_whole = self.look_once_more(states, due, mirror, waiting, console);
        let latest = self.findings.in_states(states, waiting);
        let logs = self.logs.conclude(&latest, due, mirror);

        let mut shown = latest.clone();
        shown.retain(|it| !it.causes.is_empty() && (!is_cut_short || it.verdict.is_finished()));
        let wording = Wording::new(self.options.now());
        console.asides(final_lines(&shown, &logs, &wording));

        if let (WaitEnd::Undecided(_), Some(stuck), true) = (&end, &mut self.stuck, is_whole) {
            let occasion = Occasion {
                announcer: &self.announcer,
                now: self.options.now(),
                quorum: 1,
                last_look: Some(started),
            };
            let why = stuck.settle(&latest, &occasion, mirror, console);
            end = why.map_or(end, WaitEnd::Stuck);
        }
        let keyed = latest
            .into_iter()
            .map(|it| (ObjectKey::of_diagnosis(it), it.clone()));
        waiting.diagnoses = keyed.collect();
        end
    }

    /// Brings the diagnoses of the objects in these states up to date, and tells whether there was time for all.
    fn look_once_more(
        &mut self,
        states: &[State],
        due: Instant,
        mirror: &mut Mirror,
        waiting: &Waiting,
        console: &mut Console,
    ) -> bool {
        let settled = Instant::now() + TIME_FOR_LAST_CHANGES;
        for tracked in judged(waiting, &[State::Failed, State::Running]) {
            match self.ids.get(&ObjectKey::of_tracked(tracked)) {
                Some(&id) if states.contains(&tracked.verdict().state()) => {
                    mirror.monitor().review(id);
                }
                Some(&id) => mirror.monitor().unfollow(id),
                None => {}
            }
        }
        mirror.start_round();
        mirror.run_while(settled, |_| true);
        loop {
            mirror.run_while(due, Mirror::is_gathering);
            if !mirror.start_round() || Instant::now() >= due {
                break;
            }
        }
        mirror.tell_troubles(true, console);
        let end = Instant::now().max(due) + TIME_TO_DIAGNOSE;
        let findings = &mut self.findings;
        let Ok(round) = mirror.diagnose_until(end, console, &mut |it, monitor, console| {
            findings.take_in(it, monitor, console)
        });
        let is_whole = round == Round::Ended && !mirror.is_gathering();
        if !is_whole {
            let late = Mirror::LATE;
            console.warn(&format!("{late}; `jobcond why` may find more causes"));
            for diagnosis in findings.latest.values_mut() {
                diagnosis.note_missing_evidence(late);
            }
        }
        is_whole
    }

    pub(super) fn finish_records(self, mirror: &Mirror, console: &mut Console) {
        if let Some(mut recorder) = self.findings.recorder {
            recorder.finish(mirror.monitor().evidence(), console);
        }
    }
}

impl Findings {
    fn take_in(
        &mut self,
        update: Update,
        monitor: &Monitor,
        console: &mut Console,
    ) -> Result<(), Infallible> {
        let (id, diagnosis) = match update {
            Update::Diagnosed(id, diagnosis) => (id, diagnosis),
            Update::Unjudged(id, error) => {
                if error.kind() != ErrorKind::NoRule {
                    let warning = format!("can't find the causes of {}", error.message());
                    self.tell_of_rule_error(&warning, console);
                }
                self.latest.remove(&id);
                return Ok(());
            }
            Update::Dropped(id) => {
                self.latest.remove(&id);
                return Ok(());
            }
        };
        let mut warnings = diagnosis.warnings.iter();
        if let Some(warning) = warnings.find(|it| matches!(it, Warning::CauseFailed(_))) {
            self.tell_of_rule_error(&format!("{diagnosis}: {warning}"), console);
        }
        if let Some(recorder) = &mut self.recorder {
            let (evidence, judge) = (monitor.evidence(), monitor.judge_of(id));
            recorder.keep(&diagnosis, evidence, judge, self.options.now(), console);
        }
        match diagnosis.causes.is_empty() && !diagnosis.may_lack_causes() {
            true => self.latest.remove(&id),
            false => self.latest.insert(id, diagnosis),
        };
        Ok(())
    }

    fn tell_of_rule_error(&mut self, warning: &str, console: &mut Console) {
        if !std::mem::replace(&mut self.has_told_of_rule_error, true) {
            console.warn(warning);
        }
    }

    /// Those of the objects that the wait has in these states. It keeps a job's first ending, and may be ahead.
    fn in_states(&self, states: &[State], waiting: &Waiting) -> Vec<&Diagnosis> {
        if self.latest.is_empty() {
            return Vec::new();
        }
        let key_of = |it: &Tracked| (ObjectKey::of_tracked(it), it.verdict().state());
        let wanted: HashSet<_> = judged(waiting, states).map(key_of).collect();
        let is_wanted =
            |it: &&Diagnosis| wanted.contains(&(ObjectKey::of_diagnosis(it), it.verdict.state()));
        let mut found: Vec<_> = self.latest.values().filter(is_wanted).collect();
        found.sort_by_key(|it| !it.verdict.is_finished());
        found
    }
}

/// The objects that a rule has found to be in one of these states.
fn judged<'w>(waiting: &'w Waiting, states: &[State]) -> impl Iterator<Item = &'w Tracked> {
    let all = waiting.tracker.objects();
    all.filter(|it| states.contains(&it.verdict().state()) && *it.ground() == Ground::Rule)
}

fn final_lines(diagnoses: &[&Diagnosis], logs: &Logs, wording: &Wording) -> Vec<Line> {
    if diagnoses.len() <= MOST_IN_DETAIL {
        let details = diagnoses
            .iter()
            .flat_map(|it| detail::lines(it, logs, wording));
        return details.collect();
    }
    let mut lines = triage::lines(diagnoses, &[], wording);
    let logs = diagnoses.iter().filter_map(|it| logs.of(it));
    lines.extend(logs.flat_map(detail::log_lines).map(Line::from));
    lines
}
