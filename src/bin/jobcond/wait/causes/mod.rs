//! Says why the objects of a wait in a cluster are held up or have failed.

mod announcer;
mod investigator;
mod stuck;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use jobcond::causes::CauseRules;
use jobcond::objects::Object;
use jobcond::track::Tracked;
use jobcond::{Document, Error, Options, State};

use super::waiting::{WaitEnd, Waiting};
use crate::cluster::{self, ClusterArgs, Target, Update, WatchOptions};
use crate::output::Console;
use crate::why::logs::LogArgs;
use crate::why::wording::Wording;
use crate::why::{Diagnosis, detail, triage};
use announcer::Announcer;
use investigator::{Answer, Investigator, Message, Question};
pub(super) use stuck::Patience;

const SHORTEST_PAUSE: Duration = Duration::from_millis(200);
/// The pause between two questions, as a multiple of the work that the last one took.
const PAUSE_PER_WORK: u32 = 10;

/// The end of a wait is delayed by less than a second: this long to gather, and then a little to answer.
const TIME_TO_GATHER: Duration = Duration::from_millis(800);
const TIME_TO_CONCLUDE: Duration = Duration::from_millis(950);

/// More workloads are grouped by cause.
const MOST_IN_DETAIL: usize = 10;

/// Group, kind, namespace and name.
type ObjectKey = [Option<String>; 4];

/// What the command line asks of causes.
#[derive(Clone, Copy)]
pub(super) struct CauseOptions {
    pub(super) patience: Option<Patience>,
    pub(super) logs: LogArgs,
}

pub(super) struct Inquiry {
    questions: Sender<Message>,
    answers: Receiver<Answer>,
    patience: Option<Patience>,
    options: Options,
    /// Compiled when they are first needed. `Some(None)` if they can't be.
    rules: Option<Option<CauseRules>>,
    /// The latest JSON of each object.
    objects: HashMap<ObjectKey, Arc<[u8]>>,
    /// Whether every object has been seen once.
    is_started: bool,
    /// `None` while an answer is awaited.
    next_question: Option<Instant>,
    latest: Vec<Diagnosis>,
    announcer: Announcer,
}

impl Inquiry {
    /// Starts the watch on the targets, and the inquiry that shares its connection.
    pub(super) fn start(
        args: &ClusterArgs,
        targets: Vec<Target>,
        watch_options: WatchOptions,
        cause_options: CauseOptions,
        options: &Options,
    ) -> Result<(Receiver<Update>, Self), Error> {
        let limits = options.get_limits();
        let (questions, messages) = mpsc::channel();
        let outcomes = questions.clone();
        let report = move |outcome| drop(outcomes.send(Message::Outcome(outcome)));
        let (updates, errands) = cluster::watch(args, targets, watch_options, limits, report)?;

        let investigator = Investigator::new(messages, errands, cause_options.logs, limits);
        let (answer_sender, answers) = mpsc::channel();
        std::thread::spawn(move || investigator.run(&answer_sender));
        let inquiry = Self {
            questions,
            answers,
            patience: cause_options.patience,
            options: options.clone(),
            rules: None,
            objects: HashMap::new(),
            is_started: false,
            next_question: Some(Instant::now()),
            latest: Vec::new(),
            announcer: Announcer::default(),
        };
        Ok((updates, inquiry))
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
        if self.next_question.is_some_and(|at| at <= Instant::now()) {
            self.next_question = None;
            self.ask(waiting, State::Running, None, console);
        }
        let mut answer = self.answers.try_recv().ok()?;
        let pause = SHORTEST_PAUSE.max(answer.work * PAUSE_PER_WORK);
        self.next_question = Some(Instant::now() + pause);
        for warning in &answer.warnings {
            console.warn(warning);
        }
        if !answer.is_current {
            return None;
        }

        // One may have finished since the question.
        let running: HashSet<_> = in_state(waiting, State::Running)
            .map(|it| [it.kind(), it.namespace(), it.name()])
            .collect();
        answer.diagnoses.retain(|it| {
            running.contains(&[&it.kind, &it.namespace, &it.name].map(Option::as_deref))
        });
        self.latest = answer.diagnoses;
        for line in self.announcer.news(&self.latest, Instant::now()) {
            console.aside(line);
        }
        self.reason_to_give_up(false).map(WaitEnd::Stuck)
    }

    /// Says why the wait ends as it does. The last look may find a timed-out wait to be stuck.
    pub(super) fn conclude(
        mut self,
        end: WaitEnd,
        waiting: &Waiting,
        console: &mut Console,
    ) -> WaitEnd {
        let state = waiting.tracker().state();
        if state == State::Succeeded {
            for line in self.announcer.all_cleared() {
                console.aside(line);
            }
            return end;
        }
        let is_sure = self.is_started && self.look_once_more(waiting, state, console);
        self.latest.retain(|it| !it.causes.is_empty());

        let wording = Wording::new(self.options.now(), console.colours_err());
        for line in final_lines(&self.latest, &wording) {
            console.aside(line);
        }
        match (end, self.reason_to_give_up(true)) {
            (WaitEnd::Undecided(_), Some(why)) if is_sure => WaitEnd::Stuck(why),
            (end, _) => end,
        }
    }

    /// Brings `latest` up to date for the objects in this state, and tells whether it is sure to be.
    fn look_once_more(&mut self, waiting: &Waiting, state: State, console: &mut Console) -> bool {
        let started = Instant::now();
        if !self.ask(waiting, state, Some(started + TIME_TO_GATHER), console) {
            return false;
        }
        let mut last = None;
        while last.is_none()
            && let Some(left) = TIME_TO_CONCLUDE.checked_sub(started.elapsed())
            && let Ok(answer) = self.answers.recv_timeout(left)
        {
            for warning in &answer.warnings {
                console.warn(warning);
            }
            last = answer.is_last.then_some(answer);
        }
        if last.as_ref().is_none_or(|answer| !answer.is_complete) {
            console.warn("not all the evidence came in time; `jobcond why` may find more causes");
        }
        let Some(answer) = last else {
            self.latest.retain(|it| it.verdict.state() == state);
            return false;
        };
        self.latest = answer.diagnoses;
        answer.is_complete && answer.is_current
    }

    /// Asks for the causes of the objects in this state, and tells whether it did.
    fn ask(
        &mut self,
        waiting: &Waiting,
        state: State,
        due: Option<Instant>,
        console: &mut Console,
    ) -> bool {
        let rules = self.rules.get_or_insert_with(|| {
            let rules = waiting.judge().cause_rules();
            let warn = |error: &Error| {
                console.warn(&format!("causes are not looked for: {}", error.message()));
            };
            rules.inspect_err(warn).ok()
        });
        let Some(rules) = rules.clone() else {
            return false;
        };
        let workloads = in_state(waiting, state).filter_map(|it| {
            let key = key_of([it.group(), it.kind(), it.namespace(), it.name()]);
            Some((self.objects.get(&key)?.clone(), it.verdict().clone()))
        });
        let question = Question {
            workloads: workloads.collect(),
            kinds: waiting.judge().rules().clone(),
            rules,
            due,
        };
        self.questions.send(Message::Question(question)).is_ok()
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
    let all = waiting.tracker().objects();
    all.filter(move |it| it.verdict().state() == state)
}

fn final_lines(diagnoses: &[Diagnosis], wording: &Wording) -> Vec<String> {
    if diagnoses.len() <= MOST_IN_DETAIL {
        let details = diagnoses.iter().flat_map(|it| detail::lines(it, wording));
        return details.collect();
    }
    let mut lines = triage::lines(&diagnoses.iter().collect::<Vec<_>>(), &[], wording);
    let logs = diagnoses.iter().filter_map(|it| it.log.as_ref());
    lines.extend(logs.flat_map(detail::log_lines));
    lines
}
