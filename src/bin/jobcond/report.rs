//! Prints verdicts, as a table or a line of JSON each, and sums them up as an exit status.

use std::time::SystemTime;

use anstyle::{AnsiColor, Style};
use jobcond::objects::Object;
use jobcond::track::Tracked;
use jobcond::unstable::text::{abridged, printable};
use jobcond::{Condition, Options, State, Verdict};
use serde::Serialize;

use super::output::{Console, Exit, Failure, padded, width};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum VerdictFormat {
    /// Aligned columns
    Table,
    /// A line per object: kind, namespace, name, state, reason and message
    Json,
    /// Kueue's `Finished` condition for each finished object
    Kueue,
    /// Katib's Trial condition for each object
    Katib,
}

pub(super) struct VerdictReport {
    format: VerdictFormat,
    options: Options,
    table: VerdictTable,
    exit: Exit,
}

/// What is printed of one object.
#[derive(Serialize)]
struct VerdictLine<'a> {
    kind: Option<&'a str>,
    namespace: Option<&'a str>,
    name: Option<&'a str>,
    #[serde(flatten)]
    verdict: &'a Verdict<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct StampedCondition<'a> {
    #[serde(flatten)]
    condition: Condition,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_update_time: Option<&'a str>,
    last_transition_time: &'a str,
}

impl VerdictReport {
    pub(super) fn new(format: VerdictFormat, options: &Options) -> Self {
        Self {
            format,
            options: options.clone(),
            table: VerdictTable::default(),
            exit: Exit::Success,
        }
    }

    pub(super) fn add(
        &mut self,
        object: &Object<'_>,
        verdict: &Verdict<'_>,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let line = VerdictLine {
            kind: object.kind(),
            namespace: object.namespace(),
            name: object.name(),
            verdict,
        };
        self.add_line(&line, console)
    }

    pub(super) fn add_tracked(
        &mut self,
        tracked: &Tracked,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let line = VerdictLine {
            kind: tracked.kind(),
            namespace: tracked.namespace(),
            name: tracked.name(),
            verdict: tracked.verdict(),
        };
        self.add_line(&line, console)
    }

    fn add_line(&mut self, line: &VerdictLine<'_>, console: &mut Console) -> Result<(), Failure> {
        let verdict = line.verdict;
        self.exit = match (self.exit, verdict.state()) {
            (Exit::Negative, _) | (_, State::Failed) => Exit::Negative,
            (_, State::Running) => Exit::Unfinished,
            (exit, State::Succeeded) => exit,
        };
        match self.format {
            VerdictFormat::Table => self.table.add(line, console),
            VerdictFormat::Json => console.json(line),
            VerdictFormat::Kueue => match verdict.kueue_condition() {
                Some(condition) => console.json(&StampedCondition {
                    condition,
                    last_update_time: None,
                    last_transition_time: &rfc3339(self.options.now()),
                }),
                None => Ok(()),
            },
            VerdictFormat::Katib => {
                let now = rfc3339(self.options.now());
                console.json(&StampedCondition {
                    condition: verdict.katib_condition(),
                    last_update_time: Some(&now),
                    last_transition_time: &now,
                })
            }
        }
    }

    /// Prints the rows that are held back.
    pub(super) fn flush(&mut self, console: &mut Console) -> Result<(), Failure> {
        self.table.flush(console)
    }

    /// 1 if any verdict was Failed, else 3 if any was Running, else 0.
    pub(super) fn exit(&self) -> Exit {
        self.exit
    }
}

const HEADER: [&str; 6] = ["KIND", "NAMESPACE", "NAME", "STATE", "REASON", "MESSAGE"];
const STATE_COLUMN: usize = 3;

/// Rows are held back to size the columns, but no more than this, so that memory stays flat.
const MOST_HELD_ROWS: usize = 1000;

/// In characters. It is the length of the longest name that Kubernetes allows.
const LONGEST_CELL: usize = 253;
const LONGEST_MESSAGE: usize = 4096;

#[derive(Default)]
struct VerdictTable {
    held: Vec<VerdictRow>,
    /// The widths of all columns but the last, which isn't padded. They only grow.
    widths: [usize; HEADER.len() - 1],
    has_header: bool,
}

struct VerdictRow {
    cells: [String; HEADER.len()],
    state_style: Style,
}

impl VerdictTable {
    fn add(&mut self, line: &VerdictLine<'_>, console: &mut Console) -> Result<(), Failure> {
        let cell =
            |text: Option<&str>, most| printable(&abridged(text.unwrap_or("-"), most)).into_owned();
        let verdict = line.verdict;
        self.held.push(VerdictRow {
            cells: [
                cell(line.kind, LONGEST_CELL),
                cell(line.namespace, LONGEST_CELL),
                cell(line.name, LONGEST_CELL),
                verdict.state().to_string(),
                cell(verdict.reason(), LONGEST_CELL),
                cell(verdict.message(), LONGEST_MESSAGE),
            ],
            state_style: console.style(style_of(verdict.state())),
        });
        if self.held.len() >= MOST_HELD_ROWS {
            self.flush(console)?;
        }
        Ok(())
    }

    fn flush(&mut self, console: &mut Console) -> Result<(), Failure> {
        let mut rows = std::mem::take(&mut self.held);
        if !self.has_header && !rows.is_empty() {
            self.has_header = true;
            let header = VerdictRow {
                cells: HEADER.map(String::from),
                state_style: Style::new(),
            };
            rows.insert(0, header);
        }
        for row in &rows {
            for (widest, cell) in self.widths.iter_mut().zip(&row.cells) {
                *widest = width(cell).max(*widest);
            }
        }
        for row in &rows {
            console.line(self.draw(row))?;
        }
        console.flush()
    }

    fn draw(&self, row: &VerdictRow) -> String {
        let [aligned @ .., message] = &row.cells;
        let mut line = String::new();
        for (column, cell) in aligned.iter().enumerate() {
            let style = if column == STATE_COLUMN {
                row.state_style
            } else {
                Style::new()
            };
            line += &format!("{style}{}{style:#}  ", padded(cell, self.widths[column]));
        }
        line + message
    }
}

pub(super) fn style_of(state: State) -> Style {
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
