//! What `watch` prints for a change.

use jiff::{Timestamp, Unit};
use jobcond::{Diagnosis, Options, Standing};

use crate::output::{Console, Failure, Line};
use crate::report::style_of;
use crate::why::logs::Logs;
use crate::why::wording::{self, Wording};
use crate::why::{StateArgs, detail};

/// Beside the first.
const MOST_CAUSES_NAMED: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum WatchFormat {
    /// A line for each change, with the first cause
    Text,
    /// All about the workload, as from `why`
    Wide,
    /// The line of `why -o json`
    Json,
}

pub(super) struct Printer<'a> {
    format: WatchFormat,
    states: &'a StateArgs,
    options: &'a Options,
}

impl<'a> Printer<'a> {
    pub(super) fn new(format: WatchFormat, states: &'a StateArgs, options: &'a Options) -> Self {
        Self {
            format,
            states,
            options,
        }
    }

    pub(super) fn print(
        &self,
        diagnosis: &Diagnosis,
        console: &mut Console,
    ) -> Result<(), Failure> {
        if !self.states.shows(diagnosis) {
            return Ok(());
        }
        let now = self.options.now();
        let time = || {
            let time = Timestamp::try_from(now).and_then(|it| it.round(Unit::Second));
            time.map(|it| it.to_string()).unwrap_or_default()
        };
        match self.format {
            WatchFormat::Json => console.json(diagnosis),
            WatchFormat::Text => console.line(line(&time(), diagnosis)),
            WatchFormat::Wide => {
                console.line(time())?;
                console.lines(detail::lines(
                    diagnosis,
                    &Logs::default(),
                    &Wording::new(now),
                ))
            }
        }
    }
}

/// As in `2027-01-02T09:30:00Z  Job prod/train  stuck  Unschedulable, 8 Pods: 0/12 nodes are available`.
fn line(time: &str, diagnosis: &Diagnosis) -> Line {
    let (standing, verdict) = (diagnosis.standing, &diagnosis.verdict);
    let mut rest = String::new();
    if let Some(reason) = verdict.reason().filter(|_| standing == Standing::Failed) {
        rest += &format!(" ({})", wording::name(reason));
    }
    if let Some((first, others)) = diagnosis.causes.split_first() {
        rest += &format!("  {}", first.name());
        let summary = wording::summary(first);
        if !summary.is_empty() {
            rest += &format!(", {summary}");
        }
        let others = others.iter().take(MOST_CAUSES_NAMED).map(|it| it.name());
        if others.len() > 0 {
            rest += &format!("  (also {})", Vec::from_iter(others).join(", "));
        }
    } else if let Some(message) = verdict.message().filter(|_| standing == Standing::Failed) {
        rest += &format!("  {}", wording::one_line(message));
    }
    if diagnosis.may_lack_causes() {
        rest += "  (a cause may be missed)";
    }
    let start = Line::from(format!("{time}  {diagnosis}  "));
    start
        .styled(style_of(verdict.state()), standing)
        .plain(rest)
}
