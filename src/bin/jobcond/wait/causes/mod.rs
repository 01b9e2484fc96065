//! Says why the objects of a wait in a cluster are held up or have failed.
//!
//! Three threads take part, so that neither the network nor the search for causes delays a verdict:
//!
//! ```text
//!         ┌────────────────────────────── WorkloadEvent ───────────────────────────────┐
//!         ▼                                                                            │
//!   CauseReporter ── DiagnosisRequest ───▶ Investigator ── EvidenceRequest ──▶ cluster::watch
//!   (main thread) ◀─ DiagnosisResponse ─── (has Evidence) ◀── EvidenceEvent ── (the connection)
//! ```

mod announcer;
mod investigator;
mod stuck;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use jobcond::objects::Object;
use jobcond::track::{Goal, Ground, Tracked};
use jobcond::{Diagnosis, Document, Error, Options, State};

use super::WaitArgs;
use super::waiting::{ObjectKey, WaitEnd, Waiting};
use crate::cluster::{self, Watch, WatchRequest};
use crate::output::{Console, Line};
use crate::why::logs::Logs;
use crate::why::wording::Wording;
use crate::why::{detail, triage};
use announcer::Announcer;
use investigator::{DiagnosisRequest, DiagnosisResponse, Investigator, LATE, Message, Workload};
use stuck::Patience;

const SHORTEST_PAUSE: Duration = Duration::from_millis(200);
/// The pause between two requests, as a multiple of the work that the last one took.
const PAUSE_PER_WORK: u32 = 10;

/// The end of a wait is delayed by less than a second: this long to gather, and then a little to respond.
const TIME_TO_GATHER: Duration = Duration::from_millis(800);
const TIME_TO_CONCLUDE: Duration = Duration::from_millis(950);

/// More workloads are grouped by cause.
const MOST_IN_DETAIL: usize = 10;

pub(super) struct CauseReporter {
    requests: Sender<Message>,
    responses: Receiver<DiagnosisResponse>,
    patience: Option<Patience>,
    options: Options,
    /// The latest JSON of each object.
    objects: HashMap<ObjectKey, Arc<[u8]>>,
    /// Whether every object has been seen once.
    is_started: bool,
    /// `None` while a response is awaited.
    next_request: Option<Instant>,
    latest: Vec<Diagnosis>,
    logs: Logs,
    announcer: Announcer,
}

impl CauseReporter {
    /// Starts the watch on the targets, and the reporter that shares its connection.
    pub(super) fn start(
        args: &WaitArgs,
        request: WatchRequest,
        options: &Options,
    ) -> Result<(Watch, Self), Error> {
        let limits = options.get_limits();
        let (requests, messages) = mpsc::channel();
        let events = requests.clone();
        let report = move |event| drop(events.send(Message::Evidence(event)));
        let (watch, requester) = cluster::watch(&args.selection.cluster, request, limits, report)?;

        let investigator = Investigator::new(messages, requester, args.logs, limits);
        let (response_sender, responses) = mpsc::channel();
        std::thread::spawn(move || investigator.run(&response_sender));
        let reporter = Self {
            requests,
            responses,
            patience: args.fail_if_stuck.map(Patience),
            options: options.clone(),
            objects: HashMap::new(),
            is_started: false,
            next_request: Some(Instant::now()),
            latest: Vec::new(),
            logs: Logs::default(),
            announcer: Announcer::default(),
        };
        Ok((watch, reporter))
    }

    /// Notes the latest version of an object that is waited for.
    pub(super) fn observe(&mut self, json: &[u8]) {
        let key = ObjectKey::of_object(&Object::new(Document::trusted(json)));
        self.objects.insert(key, json.into());
    }

    pub(super) fn all_are_seen(&mut self) {
        self.is_started = true;
    }

    /// Tells the news, without blocking. It ends the wait if `--fail-if-stuck` says so.
    pub(super) fn tick(&mut self, waiting: &Waiting, console: &mut Console) -> Option<WaitEnd> {
        if self.next_request.is_some_and(|at| at <= Instant::now()) {
            self.next_request = None;
            self.ask(waiting, &[State::Running], None);
        }
        let mut response = self.responses.try_recv().ok()?;
        let pause = SHORTEST_PAUSE.max(response.work * PAUSE_PER_WORK);
        self.next_request = Some(Instant::now() + pause);
        for warning in &response.warnings {
            console.warn(warning);
        }
        if !response.is_current {
            return None;
        }

        // One may have finished since the request.
        let running: HashSet<_> = judged(waiting, State::Running)
            .map(ObjectKey::of_tracked)
            .collect();
        response
            .diagnoses
            .retain(|it| running.contains(&ObjectKey::of_diagnosis(it)));
        self.latest = response.diagnoses;
        console.asides(self.announcer.news(&self.latest, Instant::now()));
        self.reason_to_give_up(waiting, false).map(WaitEnd::Stuck)
    }

    /// Says why the wait ends as it does, and leaves the diagnoses with `waiting`. The last look may
    /// find a timed-out wait to be stuck. After a failure it is at the running objects only if `wants_all`.
    pub(super) fn conclude(
        mut self,
        end: WaitEnd,
        wants_all: bool,
        waiting: &mut Waiting,
        console: &mut Console,
    ) -> WaitEnd {
        if waiting.tracker.state() == State::Succeeded {
            console.asides(self.announcer.all_cleared());
            return end;
        }
        let is_cut_short = waiting.is_cut_short();
        let states: &[State] = match is_cut_short && !wants_all {
            true => &[State::Failed],
            false => &[State::Failed, State::Running],
        };
        let is_sure = self.is_started && self.look_once_more(waiting, states, console);
        self.latest
            .retain(|it| !it.causes.is_empty() || it.may_lack_causes());

        let shown = self
            .latest
            .iter()
            .filter(|it| !it.causes.is_empty() && (!is_cut_short || it.verdict.is_finished()));
        let wording = Wording::new(self.options.now());
        console.asides(final_lines(
            &shown.collect::<Vec<_>>(),
            &self.logs,
            &wording,
        ));
        let end = match (end, self.reason_to_give_up(waiting, true)) {
            (WaitEnd::Undecided(_), Some(why)) if is_sure => WaitEnd::Stuck(why),
            (end, _) => end,
        };
        let diagnoses = self.latest.into_iter();
        waiting.diagnoses = diagnoses
            .map(|it| (ObjectKey::of_diagnosis(&it), it))
            .collect();
        end
    }

    /// Brings `latest` up to date for the objects in these states, and tells whether it is sure to be.
    fn look_once_more(
        &mut self,
        waiting: &Waiting,
        states: &[State],
        console: &mut Console,
    ) -> bool {
        let started = Instant::now();
        if !self.ask(waiting, states, Some(started + TIME_TO_GATHER)) {
            return false;
        }
        let mut last = None;
        while last.is_none()
            && let Some(left) = TIME_TO_CONCLUDE.checked_sub(started.elapsed())
            && let Ok(response) = self.responses.recv_timeout(left)
        {
            for warning in &response.warnings {
                console.warn(warning);
            }
            last = response.is_last.then_some(response);
        }
        if last.as_ref().is_none_or(|response| !response.is_complete) {
            console.warn(&format!("{LATE}; `jobcond why` may find more causes"));
        }
        let Some(response) = last else {
            for diagnosis in &mut self.latest {
                diagnosis.note_missing_evidence(LATE);
            }
            return false;
        };
        self.latest = response.diagnoses;
        self.logs = response.logs;
        response.is_complete && response.is_current
    }

    /// Asks for the diagnoses of the objects in these states, and tells whether it did.
    fn ask(&self, waiting: &Waiting, states: &[State], due: Option<Instant>) -> bool {
        let objects = states.iter().flat_map(|&state| judged(waiting, state));
        let workloads = objects.filter_map(|it| {
            Some(Workload {
                json: self.objects.get(&ObjectKey::of_tracked(it))?.clone(),
                state: it.verdict().state(),
                judge: waiting.judge_of(it).clone(),
            })
        });
        let request = DiagnosisRequest {
            workloads: workloads.collect(),
            rules: waiting.reviewer.judge().rules().clone(),
            now: self.options.now(),
            due,
        };
        self.requests.send(Message::Request(request)).is_ok()
    }

    /// With `--keep-going`, there is none while anything else may yet end.
    fn reason_to_give_up(&self, waiting: &Waiting, is_last_look: bool) -> Option<String> {
        let (patience, now) = (self.patience?, self.options.now());
        let running = self.latest.iter().filter(|it| !it.verdict.is_finished());
        let mut reasons =
            running.filter_map(|it| patience.is_spent(it, &self.announcer, now, is_last_look));
        let first = reasons.next()?;
        let awaited = waiting.tracker.objects().filter(|it| it.is_awaited());
        let are_all_stuck = || 1 + reasons.count() == awaited.count() + waiting.expected.len();
        (waiting.tracker.goal() != Goal::Ending || is_last_look || are_all_stuck()).then_some(first)
    }
}

/// The objects that a rule has found to be in this state.
fn judged(waiting: &Waiting, state: State) -> impl Iterator<Item = &Tracked> {
    let all = waiting.tracker.objects();
    all.filter(move |it| it.verdict().state() == state && *it.ground() == Ground::Rule)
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
