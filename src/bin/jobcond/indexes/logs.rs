//! `--logs`: a log for each group of failures.

use jobcond::indexes::{IndexCause, Report};
use serde_json::{Value, json};

use super::causes;
use crate::cluster::{Fetcher, LogRequest};
use crate::output::Console;
use crate::why::logs::{Log, LogArgs, Logs};

#[derive(Default)]
pub(super) struct CauseLogs {
    args: LogArgs,
    logs: Logs,
}

impl CauseLogs {
    /// If there are too many, the causes that the text shows get theirs.
    pub(super) fn fetch(
        report: &Report,
        args: LogArgs,
        fetcher: &Fetcher,
        console: &mut Console,
    ) -> Self {
        let shown = causes::shown(report.causes()).into_iter();
        let wanted = shown
            .chain(report.causes())
            .filter_map(|it| request(args, it));
        let logs = Logs::read(wanted, |requests| fetcher.logs(requests), console);
        Self { args, logs }
    }

    pub(super) fn of(&self, cause: &IndexCause) -> Option<&Log> {
        self.logs.get(&request(self.args, cause)?)
    }

    /// The report as JSON, with `log` in each cause that has one.
    pub(super) fn json(&self, report: &Report) -> Value {
        let mut json = json!(report);
        for (position, cause) in report.causes().iter().enumerate() {
            if let Some(log) = self.of(cause) {
                json["causes"][position]["log"] = json!(log);
            }
        }
        json
    }
}

fn request(args: LogArgs, cause: &IndexCause) -> Option<LogRequest> {
    let (run, container) = cause.failed_run()?;
    args.request_of(run, container)
}
