//! Prints verdicts, as a table or a line of JSON each, and sums them up as an exit status.

use std::time::SystemTime;

use anstyle::AnsiColor;
use serde::Serialize;

use super::input::Object;
use super::{Console, Exit, Failure};
use crate::kubernetes::verdict::{Condition, State, Verdict};
use crate::options::Options;
use crate::text::{abridged, printable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// Aligned columns
    Table,
    /// A line per object: kind, namespace, name, state, reason and message
    Json,
    /// Kueue's `Finished` condition for each finished object
    Kueue,
    /// Katib's Trial condition for each object
    Katib,
}

const HEADER: [&str; 6] = ["KIND", "NAMESPACE", "NAME", "STATE", "REASON", "MESSAGE"];
const STATE_COLUMN: usize = 3;

/// Rows are held back to size the columns, but no more than this, so that memory stays flat.
const MOST_HELD_ROWS: usize = 1000;

pub(super) struct Report {
    format: Format,
    options: Options,
    held: Vec<(State, [String; 6])>,
    /// All zeros until the header is printed.
    widths: [usize; 6],
    exit: Exit,
}

#[derive(Serialize)]
struct Line<'a> {
    kind: Option<&'a str>,
    namespace: Option<&'a str>,
    name: Option<&'a str>,
    state: State,
    reason: Option<&'a str>,
    message: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Stamped<'a> {
    #[serde(flatten)]
    condition: Condition,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_update_time: Option<&'a str>,
    last_transition_time: &'a str,
}

impl Report {
    pub(super) fn new(format: Format, options: &Options) -> Self {
        Self {
            format,
            options: options.clone(),
            held: Vec::new(),
            widths: [0; 6],
            exit: Exit::Success,
        }
    }

    pub(super) fn add(
        &mut self,
        object: &Object<'_>,
        verdict: &Verdict<'_>,
        console: &mut Console,
    ) -> Result<(), Failure> {
        self.add_named(
            [&object.kind, &object.namespace, &object.name].map(Option::as_deref),
            verdict,
            console,
        )
    }

    /// As [`Report::add`], for an object whose text is no longer at hand.
    pub(super) fn add_named(
        &mut self,
        [kind, namespace, name]: [Option<&str>; 3],
        verdict: &Verdict<'_>,
        console: &mut Console,
    ) -> Result<(), Failure> {
        self.exit = match (self.exit, verdict.state()) {
            (Exit::Negative, _) | (_, State::Failed) => Exit::Negative,
            (_, State::Running) => Exit::Unfinished,
            (exit, State::Succeeded) => exit,
        };
        let (state, reason, message) = (verdict.state(), verdict.reason(), verdict.message());
        let condition = match self.format {
            Format::Json => {
                return console.json(&Line {
                    kind,
                    namespace,
                    name,
                    state,
                    reason,
                    message,
                });
            }
            Format::Kueue => verdict.kueue_condition(),
            Format::Katib => Some(verdict.katib_condition()),
            Format::Table => {
                let cell = |text: Option<&str>, most| {
                    printable(&abridged(text.unwrap_or("-"), most)).into_owned()
                };
                let [kind, namespace, name, reason] =
                    [kind, namespace, name, reason].map(|text| cell(text, 253));
                self.held.push((
                    state,
                    [
                        kind,
                        namespace,
                        name,
                        state.to_string(),
                        reason,
                        cell(message, 4096),
                    ],
                ));
                return if self.held.len() >= MOST_HELD_ROWS {
                    self.flush(console)
                } else {
                    Ok(())
                };
            }
        };
        let Some(condition) = condition else {
            return Ok(());
        };
        let now = rfc3339(self.options.now());
        let last_update_time = (self.format == Format::Katib).then_some(&*now);
        console.json(&Stamped {
            condition,
            last_update_time,
            last_transition_time: &now,
        })
    }

    /// Prints the rows that are held back.
    pub(super) fn flush(&mut self, console: &mut Console) -> Result<(), Failure> {
        let header =
            (self.widths == [0; 6] && !self.held.is_empty()).then(|| HEADER.map(String::from));
        for row in header.iter().chain(self.held.iter().map(|(_, row)| row)) {
            self.widths
                .iter_mut()
                .zip(row)
                .for_each(|(width, cell)| *width = super::output::width(cell).max(*width));
        }
        let rows = std::mem::take(&mut self.held)
            .into_iter()
            .map(|(state, row)| (Some(state), row));
        for (state, row) in header.map(|header| (None, header)).into_iter().chain(rows) {
            let mut line = String::new();
            for (column, (cell, width)) in row
                .iter()
                .zip(self.widths)
                .enumerate()
                .take(HEADER.len() - 1)
            {
                let style = console.style(
                    state
                        .filter(|_| column == STATE_COLUMN)
                        .map(style_of)
                        .unwrap_or_default(),
                );
                line += &format!("{style}{}{style:#}  ", super::output::padded(cell, width));
            }
            console.line(line + &row[HEADER.len() - 1])?;
        }
        console.flush()
    }

    /// 1 if any verdict was Failed, else 3 if any was Running, else 0.
    pub(super) fn exit(&self) -> Exit {
        self.exit
    }
}

pub(super) fn style_of(state: State) -> anstyle::Style {
    match state {
        State::Running => AnsiColor::Yellow.on_default(),
        State::Succeeded => AnsiColor::Green.on_default(),
        State::Failed => AnsiColor::Red.on_default().bold(),
    }
}

/// To the second, as Kubernetes writes times.
pub(super) fn rfc3339(time: SystemTime) -> String {
    format!("{:.0}", jiff::Timestamp::try_from(time).unwrap_or_default())
}
