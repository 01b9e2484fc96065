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
use jobcond::track::Tracked;
use jobcond::{Diagnosis, Document, Error, Options, State};

use super::WaitArgs;
use super::waiting::{WaitEnd, Waiting};
use crate::cluster::{self, Target, WatchOptions, WorkloadEvent};
use crate::output::{Console, Line};
use crate::why::logs::Logs;
use crate::why::wording::Wording;
use crate::why::{detail, triage};
use announcer::Announcer;
use investigator::{DiagnosisRequest, DiagnosisResponse, Investigator, Message};
use stuck::Patience;

const SHORTEST_PAUSE: Duration = Duration::from_millis(200);
/// The pause between two requests, as a multiple of the work that the last one took.
const PAUSE_PER_WORK: u32 = 10;

/// The end of a wait is delayed by less than a second: this long to gather, and then a little to respond.
const TIME_TO_GATHER: Duration = Duration::from_millis(800);
const TIME_TO_CONCLUDE: Duration = Duration::from_millis(950);

/// More workloads are grouped by cause.
const MOST_IN_DETAIL: usize = 10;

/// Group, kind, namespace and name.
type ObjectKey = [Option<String>; 4];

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
        targets: Vec<Target>,
        options: &Options,
    ) -> Result<(Receiver<WorkloadEvent>, Self), Error> {
        let limits = options.get_limits();
        let (requests, messages) = mpsc::channel();
        let events = requests.clone();
        let report = move |event| drop(events.send(Message::Evidence(event)));
        let watch_options = WatchOptions {
            is_patient: args.timeout.is_some(),
            awaits_creation: args.create,
        };
        let (workload_events, requester) = cluster::watch(
            &args.selection.cluster,
            targets,
            watch_options,
            limits,
            report,
        )?;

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
        Ok((workload_events, reporter))
    }

    /// Notes the latest version of an object that is waited for.
    pub(super) fn observe(&mut self, json: &[u8]) {
        let it = Object::new(Document::trusted(json));
        let key = key_of([it.group(), it.kind(), it.namespace(), it.name()]);
        self.objects.insert(key, json.into());
    }

    pub(super) fn all_are_seen(&mut self) {
        self.is_started = true;
    }

    /// Tells the news, without blocking. It ends the wait if `--fail-if-stuck` says so.
    pub(super) fn tick(&mut self, waiting: &Waiting, console: &mut Console) -> Option<WaitEnd> {
        if self.next_request.is_some_and(|at| at <= Instant::now()) {
            self.next_request = None;
            self.ask(waiting, State::Running, None);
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
        let running: HashSet<_> = in_state(waiting, State::Running)
            .map(|it| [it.group(), it.kind(), it.namespace(), it.name()])
            .collect();
        response.diagnoses.retain(|it| {
            running.contains(&[&it.group, &it.kind, &it.namespace, &it.name].map(Option::as_deref))
        });
        self.latest = response.diagnoses;
        console.asides(self.announcer.news(&self.latest, Instant::now()));
        self.reason_to_give_up(false).map(WaitEnd::Stuck)
    }

    /// Says why the wait ends as it does. The last look may find a timed-out wait to be stuck.
    pub(super) fn conclude(
        mut self,
        end: WaitEnd,
        waiting: &Waiting,
        console: &mut Console,
    ) -> WaitEnd {
        let state = waiting.tracker.state();
        if state == State::Succeeded {
            console.asides(self.announcer.all_cleared());
            return end;
        }
        let is_sure = self.is_started && self.look_once_more(waiting, state, console);
        self.latest.retain(|it| !it.causes.is_empty());

        let wording = Wording::new(self.options.now());
        console.asides(final_lines(&self.latest, &self.logs, &wording));
        match (end, self.reason_to_give_up(true)) {
            (WaitEnd::Undecided(_), Some(why)) if is_sure => WaitEnd::Stuck(why),
            (end, _) => end,
        }
    }

    /// Brings `latest` up to date for the objects in this state, and tells whether it is sure to be.
    fn look_once_more(&mut self, waiting: &Waiting, state: State, console: &mut Console) -> bool {
        let started = Instant::now();
        if !self.ask(waiting, state, Some(started + TIME_TO_GATHER)) {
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
            console.warn("not all the evidence came in time; `jobcond why` may find more causes");
        }
        let Some(response) = last else {
            self.latest.retain(|it| it.verdict.state() == state);
            return false;
        };
        self.latest = response.diagnoses;
        self.logs = response.logs;
        response.is_complete && response.is_current
    }

    /// Asks for the diagnoses of the objects in this state, and tells whether it did.
    fn ask(&self, waiting: &Waiting, state: State, due: Option<Instant>) -> bool {
        let workloads = in_state(waiting, state).filter_map(|it| {
            let key = key_of([it.group(), it.kind(), it.namespace(), it.name()]);
            self.objects.get(&key).cloned()
        });
        let request = DiagnosisRequest {
            workloads: workloads.collect(),
            state,
            judge: waiting.reviewer.judge().clone(),
            now: self.options.now(),
            due,
        };
        self.requests.send(Message::Request(request)).is_ok()
    }

    fn reason_to_give_up(&self, is_last_look: bool) -> Option<String> {
        self.patience?.is_spent(
            &self.latest,
            &self.announcer,
            self.options.now(),
            is_last_look,
        )
    }
}

fn key_of(parts: [Option<&str>; 4]) -> ObjectKey {
    parts.map(|part| part.map(String::from))
}

fn in_state(waiting: &Waiting, state: State) -> impl Iterator<Item = &Tracked> {
    let all = waiting.tracker.objects();
    all.filter(move |it| it.verdict().state() == state)
}

fn final_lines(diagnoses: &[Diagnosis], logs: &Logs, wording: &Wording) -> Vec<Line> {
    if diagnoses.len() <= MOST_IN_DETAIL {
        let details = diagnoses
            .iter()
            .flat_map(|it| detail::lines(it, logs, wording));
        return details.collect();
    }
    let mut lines = triage::lines(&diagnoses.iter().collect::<Vec<_>>(), &[], wording);
    let logs = diagnoses.iter().filter_map(|it| logs.of(it));
    lines.extend(logs.flat_map(detail::log_lines).map(Line::from));
    lines
}
