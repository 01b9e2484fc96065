//! Keeps the evidence and finds the causes, on a thread of its own, so that no verdict waits for that.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use jobcond::causes::{CauseRules, Evidence, Scope};
use jobcond::objects::{EventType, Object};
use jobcond::{Document, Limits, RuleSet, Verdict};

use crate::cluster::{Errand, Errands, LogRequest, Outcome};
use crate::why::Diagnosis;
use crate::why::logs::{Log, LogArgs, MOST_LOGS};
use crate::why::scope::new_targets;
use crate::why::unseen::Unseen;

/// A Pod's last change comes before the verdict that it leads to, but through another watch.
const TIME_FOR_LAST_CHANGES: Duration = Duration::from_millis(100);

/// The deleted objects of other workloads are forgotten after this many deletions.
const DELETIONS_BETWEEN_SWEEPS: usize = 1000;

pub(super) enum Message {
    Outcome(Outcome),
    Question(Question),
}

pub(super) struct Question {
    pub(super) workloads: Vec<(Arc<[u8]>, Verdict<'static>)>,
    pub(super) kinds: RuleSet,
    pub(super) rules: CauseRules,
    /// For the last question: when to answer with what there is.
    pub(super) due: Option<Instant>,
}

impl Question {
    fn objects(&self) -> Vec<Object<'_>> {
        self.workloads.iter().map(|it| object(&it.0)).collect()
    }
}

pub(super) struct Answer {
    pub(super) diagnoses: Vec<Diagnosis>,
    pub(super) warnings: Vec<String>,
    /// Whether every List has come in.
    pub(super) is_complete: bool,
    /// Whether no change to the evidence is being missed.
    pub(super) is_current: bool,
    pub(super) is_last: bool,
    /// The time that finding the causes took.
    pub(super) work: Duration,
}

/// The log for one workload. It is fetched at once, as the Pod may be gone when the wait ends.
struct WantedLog {
    request: LogRequest,
    is_under_way: bool,
    latest: Option<Log>,
}

pub(super) struct Investigator {
    messages: Receiver<Message>,
    errands: Errands,
    log_args: LogArgs,
    next_question: Option<Question>,
    /// `None` once it can't be kept up to date.
    evidence: Option<Evidence>,
    scope: Scope,
    lists_under_way: usize,
    lost_watches: usize,
    deletions: usize,
    /// By the workload's name.
    logs: HashMap<String, WantedLog>,
    unseen: Unseen,
    warnings: Vec<String>,
    has_told_of_rule_error: bool,
}

impl Investigator {
    pub(super) fn new(
        messages: Receiver<Message>,
        errands: Errands,
        log_args: LogArgs,
        limits: &Limits,
    ) -> Self {
        Self {
            messages,
            errands,
            log_args,
            next_question: None,
            evidence: Some(Evidence::with_limits(limits)),
            scope: Scope::default(),
            lists_under_way: 0,
            lost_watches: 0,
            deletions: 0,
            logs: HashMap::new(),
            unseen: Unseen::default(),
            warnings: Vec::new(),
            has_told_of_rule_error: false,
        }
    }

    /// Answers questions until nobody asks or listens.
    pub(super) fn run(mut self, answers: &Sender<Answer>) {
        loop {
            self.receive_while(|_| true, None);
            let Some(question) = self.next_question.take() else {
                return;
            };
            if let Some(answer) = self.answer(&question)
                && answers.send(answer).is_err()
            {
                return;
            }
        }
    }

    /// `None` if a later question has come in the meantime.
    fn answer(&mut self, question: &Question) -> Option<Answer> {
        let is_last = question.due.is_some();
        if is_last {
            self.receive_while(|_| true, Some(Instant::now() + TIME_FOR_LAST_CHANGES));
        }
        let mut work = self.gather(question);
        if self.next_question.is_some() {
            return None;
        }

        let started = Instant::now();
        let mut diagnoses = self.diagnose(question);
        work += started.elapsed();
        self.request_logs(&diagnoses, is_last);
        if is_last {
            self.receive_while(Self::awaits_logs, question.due);
            self.attach_logs(&mut diagnoses);
        }
        self.warnings
            .extend(self.unseen.warning(Unseen::CAUSES_MISSED));
        Some(Answer {
            diagnoses,
            warnings: std::mem::take(&mut self.warnings),
            is_complete: self.lists_under_way == 0,
            is_current: self.lost_watches == 0,
            is_last,
            work,
        })
    }

    /// Starts the watches that the workloads need, and waits for their Lists. Gives the time spent working.
    fn gather(&mut self, question: &Question) -> Duration {
        let started = Instant::now();
        let workloads = question.objects();
        let mut work = started.elapsed();
        while let Some(evidence) = &self.evidence {
            let started = Instant::now();
            for target in new_targets(&mut self.scope, &question.kinds, &workloads, evidence) {
                self.lists_under_way += 1;
                (self.errands)(Errand::Watch(target));
            }
            work += started.elapsed();
            if self.lists_under_way == 0 {
                break;
            }
            self.receive_while(|it| it.lists_under_way > 0, question.due);
            if self.lists_under_way > 0 {
                break;
            }
        }
        work
    }

    fn diagnose(&mut self, question: &Question) -> Vec<Diagnosis> {
        let Some(evidence) = &mut self.evidence else {
            return Vec::new();
        };
        if self.deletions >= DELETIONS_BETWEEN_SWEEPS {
            self.deletions = 0;
            evidence.forget_unrelated(&question.kinds, &question.objects());
        }
        let mut diagnoses = Vec::new();
        for (json, verdict) in &question.workloads {
            let workload = object(json);
            let mut diagnosis = Diagnosis::new(&workload, verdict.clone());
            match question.rules.causes(&workload, verdict, evidence) {
                Ok(causes) => diagnosis.causes = causes,
                Err(error) if !self.has_told_of_rule_error => {
                    self.has_told_of_rule_error = true;
                    let cause = error.message();
                    self.warnings
                        .push(format!("can't find the causes of {diagnosis}: {cause}"));
                }
                Err(_) => {}
            }
            diagnoses.push(diagnosis);
        }
        diagnoses
    }

    fn request_logs(&mut self, diagnoses: &[Diagnosis], is_last: bool) {
        let requests = diagnoses
            .iter()
            .filter_map(|it| Some((it.to_string(), self.log_args.request(it)?)));
        let requests: Vec<_> = requests.take(MOST_LOGS).collect();
        // A cause may be absent between its Pod's deletion and the verdict, so a log is kept while there is room.
        if self.logs.len() > MOST_LOGS {
            self.logs
                .retain(|name, _| requests.iter().any(|(wanted, _)| wanted == name));
        }
        for (name, request) in requests {
            let earlier = self.logs.remove(&name);
            let wanted = match earlier {
                Some(it) if it.request == request || (it.is_under_way && !is_last) => it,
                earlier => {
                    (self.errands)(Errand::Log(request.clone()));
                    WantedLog {
                        request,
                        is_under_way: true,
                        latest: earlier.and_then(|it| it.latest),
                    }
                }
            };
            self.logs.insert(name, wanted);
        }
    }

    fn awaits_logs(&self) -> bool {
        self.logs.values().any(|wanted| wanted.is_under_way)
    }

    fn attach_logs(&mut self, diagnoses: &mut [Diagnosis]) {
        for diagnosis in diagnoses {
            if self.log_args.request(diagnosis).is_some()
                && let Some(wanted) = self.logs.remove(&diagnosis.to_string())
            {
                let late = || Log::late(&wanted.request);
                diagnosis.log = Some(wanted.latest.unwrap_or_else(late));
            }
        }
    }

    /// Takes in messages while the test holds, up to a time, or until a question comes.
    fn receive_while(&mut self, goes_on: impl Fn(&Self) -> bool, until: Option<Instant>) {
        while goes_on(self) && self.next_question.is_none() {
            let message = match until {
                None => self.messages.recv().ok(),
                Some(end) => end
                    .checked_duration_since(Instant::now())
                    .and_then(|left| self.messages.recv_timeout(left).ok()),
            };
            match message {
                Some(Message::Outcome(outcome)) => self.take_in(outcome),
                Some(Message::Question(question)) => self.next_question = Some(question),
                None => return,
            }
        }
    }

    fn take_in(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Seen(json) => self.add(&object(&json)),
            Outcome::Gone(json) => {
                self.deletions += 1;
                self.add(&object(&json).with_event_type(EventType::Deleted));
            }
            Outcome::Listed => self.lists_under_way -= 1,
            Outcome::Unseen(target, error) => self.unseen.add(&target, error),
            Outcome::Lost => self.lost_watches += 1,
            Outcome::Restored => self.lost_watches -= 1,
            Outcome::Ended(target, error) => {
                self.unseen.add(&target, error);
                self.evidence = None;
            }
            Outcome::Log(request, answer) => {
                let log = Log::new(&request, answer);
                for wanted in self.logs.values_mut().filter(|it| it.request == request) {
                    wanted.is_under_way = false;
                    // The log of an earlier run is better than none.
                    if log.error.is_none() || wanted.latest.is_none() {
                        wanted.latest = Some(log.clone());
                    }
                }
            }
        }
    }

    fn add(&mut self, object: &Object<'_>) {
        if let Some(Err(error)) = self.evidence.as_mut().map(|it| it.add(object)) {
            let cause = error.message();
            self.warnings
                .push(format!("causes are no longer looked for: {cause}"));
            self.evidence = None;
        }
    }
}

fn object(json: &[u8]) -> Object<'_> {
    Object::new(Document::trusted(json))
}
