//! Keeps the evidence and finds the causes, on a thread of its own, so that no verdict waits for that.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant, SystemTime};

use jobcond::causes::{Evidence, Scope};
use jobcond::diagnosis::{Judge, Warning};
use jobcond::objects::{EventType, Object};
use jobcond::{Diagnosis, Document, Limits, RuleSet, State};

use crate::cluster::{
    EvidenceEvent, EvidenceRequest, EvidenceRequester, FetchError, LogRequest, WorkloadEvent,
};
use crate::why::logs::{Log, LogArgs, Logs, MOST_LOGS};
use crate::why::unseen::Unseen;

/// A Pod's last change comes before the verdict that it leads to, but through another watch.
const TIME_FOR_LAST_CHANGES: Duration = Duration::from_millis(100);

/// The deleted objects of other workloads are forgotten after this many deletions.
const DELETIONS_BETWEEN_SWEEPS: usize = 1000;

/// Further ones are mostly of the same kinds.
const WORKLOADS_TO_COMPILE_FOR: usize = 20;

pub(super) const LATE: &str = "not all the evidence came in time";

pub(super) enum Message {
    Evidence(EvidenceEvent),
    Request(DiagnosisRequest),
}

pub(super) struct Workload {
    pub(super) json: Arc<[u8]>,
    pub(super) state: State,
    pub(super) judge: Judge,
}

pub(super) struct DiagnosisRequest {
    pub(super) workloads: Vec<Workload>,
    pub(super) rules: RuleSet,
    pub(super) now: SystemTime,
    /// For the last request: when to respond with what there is.
    pub(super) due: Option<Instant>,
}

impl DiagnosisRequest {
    fn objects(&self) -> Vec<Object<'_>> {
        self.workloads.iter().map(|it| object(&it.json)).collect()
    }
}

pub(super) struct DiagnosisResponse {
    pub(super) diagnoses: Vec<Diagnosis>,
    /// Only in the last response.
    pub(super) logs: Logs,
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
    requester: EvidenceRequester,
    log_args: LogArgs,
    next_request: Option<DiagnosisRequest>,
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
        requester: EvidenceRequester,
        log_args: LogArgs,
        limits: &Limits,
    ) -> Self {
        Self {
            messages,
            requester,
            log_args,
            next_request: None,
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

    /// Answers requests until nobody asks or listens.
    pub(super) fn run(mut self, responses: &Sender<DiagnosisResponse>) {
        loop {
            self.receive_while(|_| true, None);
            let Some(request) = self.next_request.take() else {
                return;
            };
            if let Some(response) = self.respond(&request)
                && responses.send(response).is_err()
            {
                return;
            }
        }
    }

    /// `None` if a later request has come in the meantime.
    fn respond(&mut self, request: &DiagnosisRequest) -> Option<DiagnosisResponse> {
        let is_last = request.due.is_some();
        if is_last {
            let settled = Instant::now() + TIME_FOR_LAST_CHANGES;
            self.start_watches(request);
            if self.lists_under_way > 0 {
                compile_causes(request);
            }
            self.receive_while(|_| true, Some(settled));
        }
        let mut work = self.gather(request);
        if self.next_request.is_some() {
            return None;
        }

        let started = Instant::now();
        let mut diagnoses = self.diagnose(request);
        self.note_what_is_missing(&mut diagnoses);
        work += started.elapsed();
        self.request_logs(&diagnoses, is_last);
        let mut logs = Logs::default();
        if is_last {
            self.receive_while(Self::awaits_logs, request.due);
            logs = self.take_logs(&diagnoses);
        }
        Some(DiagnosisResponse {
            diagnoses,
            logs,
            warnings: std::mem::take(&mut self.warnings),
            is_complete: self.lists_under_way == 0,
            is_current: self.lost_watches == 0 && self.evidence.is_some(),
            is_last,
            work,
        })
    }

    /// Starts the watches that the workloads need, and waits for their Lists. Gives the time spent working.
    fn gather(&mut self, request: &DiagnosisRequest) -> Duration {
        let mut work = Duration::ZERO;
        while self.evidence.is_some() {
            let started = Instant::now();
            self.start_watches(request);
            work += started.elapsed();
            if self.lists_under_way == 0 {
                break;
            }
            self.receive_while(|it| it.lists_under_way > 0, request.due);
            if self.lists_under_way > 0 {
                break;
            }
        }
        work
    }

    fn start_watches(&mut self, request: &DiagnosisRequest) {
        let Some(evidence) = &self.evidence else {
            return;
        };
        // Apart, as one that is in no namespace takes Lists of the whole cluster, which a role may refuse.
        let workloads = request.objects().into_iter();
        let (namespaced, others): (Vec<_>, Vec<_>) =
            workloads.partition(|it| it.namespace().is_some());
        let (rules, now) = (&request.rules, request.now);
        for workloads in [namespaced, others] {
            for listing in self.scope.new_listings(rules, &workloads, evidence, now) {
                self.lists_under_way += 1;
                (self.requester)(EvidenceRequest::Watch(listing));
            }
        }
    }

    fn diagnose(&mut self, request: &DiagnosisRequest) -> Vec<Diagnosis> {
        let mut none = Evidence::new();
        let evidence = self.evidence.as_mut().unwrap_or(&mut none);
        if self.deletions >= DELETIONS_BETWEEN_SWEEPS {
            self.deletions = 0;
            evidence.forget_unrelated(&request.rules, &request.objects());
        }
        let mut diagnoses = Vec::new();
        let mut rule_error = None;
        for Workload { json, state, judge } in &request.workloads {
            match judge.diagnose_workload(&object(json), evidence, request.now) {
                // The clock may have decided it since.
                Ok(diagnosis) if diagnosis.verdict.state() == *state => diagnoses.push(diagnosis),
                Ok(_) => {}
                Err(error) => {
                    rule_error
                        .get_or_insert(format!("can't find the causes of {}", error.message()));
                }
            }
        }
        if !self.has_told_of_rule_error
            && let Some(warning) = rule_error.or_else(|| diagnoses.iter().find_map(failed_cause))
        {
            self.has_told_of_rule_error = true;
            self.warnings.push(warning);
        }
        diagnoses
    }

    fn note_what_is_missing(&mut self, diagnoses: &mut [Diagnosis]) {
        let warning = self.unseen.note_on(diagnoses, &self.scope);
        self.warnings.extend(warning);
        let reason = if self.evidence.is_none() {
            "the evidence could not be kept up to date"
        } else if self.lists_under_way > 0 {
            LATE
        } else {
            return;
        };
        for diagnosis in diagnoses {
            diagnosis.note_missing_evidence(reason);
        }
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
                    (self.requester)(EvidenceRequest::Log(request.clone()));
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

    fn take_logs(&mut self, diagnoses: &[Diagnosis]) -> Logs {
        let mut logs = Logs::default();
        for diagnosis in diagnoses {
            if let Some(request) = self.log_args.request(diagnosis)
                && let Some(wanted) = self.logs.remove(&diagnosis.to_string())
            {
                let late = || Log::late(&wanted.request);
                logs.add(request, wanted.latest.unwrap_or_else(late));
            }
        }
        logs
    }

    /// Takes in messages while the test holds, up to a time, or until a request comes.
    fn receive_while(&mut self, goes_on: impl Fn(&Self) -> bool, until: Option<Instant>) {
        while goes_on(self) && self.next_request.is_none() {
            let message = match until {
                None => self.messages.recv().ok(),
                Some(end) => end
                    .checked_duration_since(Instant::now())
                    .and_then(|left| self.messages.recv_timeout(left).ok()),
            };
            match message {
                Some(Message::Evidence(event)) => self.take_in(event),
                Some(Message::Request(request)) => self.next_request = Some(request),
                None => return,
            }
        }
    }

    fn take_in(&mut self, event: EvidenceEvent) {
        match event {
            EvidenceEvent::Watched(WorkloadEvent::Seen(json)) => self.add(&object(&json)),
            EvidenceEvent::Watched(WorkloadEvent::Gone { json, .. }) => {
                self.deletions += 1;
                self.add(&object(&json).with_event_type(EventType::Deleted));
            }
            EvidenceEvent::Listed => self.lists_under_way -= 1,
            EvidenceEvent::Unseen(listing, error) => self.unseen.add(listing, error),
            EvidenceEvent::Recovered(listing) => self.unseen.remove(&listing),
            EvidenceEvent::Watched(WorkloadEvent::Lost(_)) => self.lost_watches += 1,
            EvidenceEvent::Watched(WorkloadEvent::Restored) => self.lost_watches -= 1,
            EvidenceEvent::Watched(_) => {}
            EvidenceEvent::Ended(listing, error) => {
                self.unseen.add(listing, FetchError::Failed(error));
                self.evidence = None;
            }
            EvidenceEvent::Log(request, text) => {
                let log = Log::new(&request, text);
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

/// A rule is compiled when it is first used. That is better done while the Lists are under way
/// than in the moment that is left after them.
fn compile_causes(request: &DiagnosisRequest) {
    for Workload { json, judge, .. } in request.workloads.iter().take(WORKLOADS_TO_COMPILE_FOR) {
        let _ = judge.diagnose_workload(&object(json), &Evidence::new(), request.now);
    }
}

fn failed_cause(diagnosis: &Diagnosis) -> Option<String> {
    let mut warnings = diagnosis.warnings.iter();
    let warning = warnings.find(|it| matches!(it, Warning::CauseFailed(_)))?;
    Some(format!("{diagnosis}: {warning}"))
}

fn object(json: &[u8]) -> Object<'_> {
    Object::new(Document::trusted(json))
}
