//! `--logs` in a wait. A log is fetched as soon as its container fails, as the Pod may be gone when the wait ends.

use std::collections::HashMap;
use std::time::Instant;

use jobcond::{Diagnosis, Error, ErrorKind};

use crate::cluster::{LogRequest, Lookup, Mirror};
use crate::why::logs::{Log, LogArgs, Logs, MOST_LOGS};

const LATE: &str = "it didn't come in time; `jobcond why --logs` waits longer";

pub(super) struct EarlyLogs {
    args: LogArgs,
    /// By the workload's name.
    wanted: HashMap<String, WantedLog>,
}

struct WantedLog {
    request: LogRequest,
    under_way: Option<Lookup<Result<String, Error>>>,
    latest: Option<Log>,
}

impl WantedLog {
    fn take_answer(&mut self) {
        let Some(answer) = self.under_way.as_ref().and_then(|it| it.get()) else {
            return;
        };
        let log = Log::new(&self.request, answer.clone());
        // The log of an earlier run is better than none.
        if log.error.is_none() || self.latest.is_none() {
            self.latest = Some(log);
        }
        self.under_way = None;
    }
}

impl EarlyLogs {
    pub(super) fn new(args: LogArgs) -> Self {
        let wanted = HashMap::new();
        Self { args, wanted }
    }

    pub(super) fn fetch<'d>(
        &mut self,
        diagnoses: impl Iterator<Item = &'d Diagnosis>,
        is_last: bool,
        mirror: &Mirror,
    ) {
        let requests = diagnoses.filter_map(|it| self.args.request(it).zip(Some(it)));
        let requests = requests.map(|(request, it)| (it.to_string(), request));
        let requests: Vec<_> = requests.take(MOST_LOGS).collect();
        // A cause may be absent between its Pod's deletion and the verdict, so a log is kept while there is room.
        if self.wanted.len() > MOST_LOGS {
            self.wanted
                .retain(|name, _| requests.iter().any(|(wanted, _)| wanted == name));
        }
        self.wanted.values_mut().for_each(WantedLog::take_answer);
        for (name, request) in requests {
            let wanted = match self.wanted.remove(&name) {
                Some(it) if it.request == request || (it.under_way.is_some() && !is_last) => it,
                earlier => WantedLog {
                    under_way: Some(mirror.read_log(request.clone())),
                    request,
                    latest: earlier.and_then(|it| it.latest),
                },
            };
            self.wanted.insert(name, wanted);
        }
    }

    /// The logs of these diagnoses, as far as they come by `due`.
    pub(super) fn conclude(
        &mut self,
        diagnoses: &[&Diagnosis],
        due: Instant,
        mirror: &Mirror,
    ) -> Logs {
        self.fetch(diagnoses.iter().copied(), true, mirror);
        let under_way = || self.wanted.values().flat_map(|it| &it.under_way);
        mirror.run_while(due, |_| under_way().any(|it| it.get().is_none()));
        let mut logs = Logs::default();
        for diagnosis in diagnoses {
            if let Some(request) = self.args.request(diagnosis)
                && let Some(mut wanted) = self.wanted.remove(&diagnosis.to_string())
            {
                wanted.take_answer();
                let late = || Log::new(&wanted.request, Err(Error::new(ErrorKind::Cluster, LATE)));
                logs.add(request, wanted.latest.unwrap_or_else(late));
            }
        }
        logs
    }
}
