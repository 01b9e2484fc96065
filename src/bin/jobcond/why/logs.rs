//! `--logs`: the last lines of the container that failed.

use jobcond::causes::FailedRun;
use jobcond::diagnosis::withhold_secrets;
use jobcond::{Diagnosis, Error};
use serde::Serialize;

use crate::cluster::LogRequest;
use crate::output::Console;

/// Each log takes a request to a node.
pub(crate) const MOST_LOGS: usize = 20;

pub(crate) const NO_LOGS_IN_FILES: &str = "`--logs` has no effect on a file or a pipe";

#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[group(skip)]
pub(crate) struct LogArgs {
    /// Add the last N lines of the container that failed. Logs may hold secrets
    #[arg(long = "logs", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    pub(crate) lines: Option<u16>,
}

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Log {
    pub(super) pod: String,
    pub(super) container: String,
    pub(super) lines: Vec<String>,
    /// Why there are no lines.
    pub(crate) error: Option<String>,
}

/// At most [`MOST_LOGS`], each under the request that a diagnosis or an index report calls for.
#[derive(Default)]
pub(crate) struct Logs(Vec<(LogRequest, Log)>);

impl Logs {
    /// Asks `read` for the first [`MOST_LOGS`] that differ, and warns if there are more.
    pub(crate) fn read(
        wanted: impl IntoIterator<Item = LogRequest>,
        read: impl FnOnce(&[LogRequest]) -> Vec<Result<String, Error>>,
        console: &mut Console,
    ) -> Self {
        let mut requests = Vec::new();
        for request in wanted {
            if requests.contains(&request) {
                continue;
            }
            if requests.len() == MOST_LOGS {
                console.warn(&format!("only the first {MOST_LOGS} logs are fetched"));
                break;
            }
            requests.push(request);
        }
        let answers = read(&requests);
        let mut logs = Self::default();
        for (request, answer) in requests.into_iter().zip(answers) {
            let log = Log::new(&request, answer);
            logs.add(request, log);
        }
        logs
    }

    pub(crate) fn add(&mut self, request: LogRequest, log: Log) {
        self.0.push((request, log));
    }

    pub(crate) fn of(&self, diagnosis: &Diagnosis) -> Option<&Log> {
        let lines = Some(self.0.first()?.0.lines);
        self.get(&LogArgs { lines }.request(diagnosis)?)
    }

    pub(crate) fn get(&self, wanted: &LogRequest) -> Option<&Log> {
        let found = self.0.iter().find(|(request, _)| request == wanted);
        found.map(|(_, log)| log)
    }
}

impl Log {
    pub(crate) fn new(request: &LogRequest, answer: Result<String, Error>) -> Self {
        let (text, error) = match answer {
            Ok(text) => (text, None),
            Err(error) => (String::new(), Some(error.message().to_owned())),
        };
        let mut lines: Vec<_> = text.lines().rev().take(request.lines.into()).collect();
        lines.reverse();
        Self {
            pod: request.pod.clone(),
            container: request.container.clone(),
            lines: lines
                .into_iter()
                .map(|line| withhold_secrets(line).into_owned())
                .collect(),
            error,
        }
    }
}

impl LogArgs {
    /// The log of the first cause for which a container exited, if logs are wanted.
    pub(crate) fn request(self, diagnosis: &Diagnosis) -> Option<LogRequest> {
        let mut causes = diagnosis.causes.iter();
        causes.find_map(|cause| self.request_of(cause.failed_run()?, cause.container()?))
    }

    /// The log of that run of a container, if logs are wanted.
    pub(crate) fn request_of(self, run: &FailedRun, container: &str) -> Option<LogRequest> {
        Some(LogRequest {
            namespace: run.namespace.clone(),
            pod: run.pod.clone(),
            container: container.to_owned(),
            is_previous: run.is_previous,
            restarts: run.restarts,
            lines: self.lines?,
        })
    }
}
