//! Prints verdicts, as a table or a line of JSON each, and sums them up as an exit status.

use std::sync::Arc;
use std::time::SystemTime;

use anstyle::{AnsiColor, Style};
use jobcond::kinds::Times;
use jobcond::objects::Object;
use jobcond::text::{abridged, printable, short_duration};
use jobcond::track::Tracked;
use jobcond::{Condition, Options, RuleSet, State, Verdict};
use serde::{Serialize, Serializer};

use super::output::{Console, Exit, Failure, LONGEST_MESSAGE, LONGEST_NAME, padded, width};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum VerdictFormat {
    /// Aligned columns
    Table,
    /// The table, with each object's age and how long it has run
    Wide,
    /// A line per object: kind, namespace, name, state, reason, message and times
    Json,
    /// Kueue's `Finished` condition for each finished object
    Kueue,
    /// Katib's Trial condition for each object
    Katib,
}

impl VerdictFormat {
    pub(super) fn is_table(self) -> bool {
        matches!(self, Self::Table | Self::Wide)
    }
}

pub(super) struct VerdictReport {
    format: VerdictFormat,
    options: Options,
    table: VerdictTable,
    exit: Exit,
}

/// What is printed of one object. As JSON it is the start of a diagnosis.
#[derive(Serialize)]
struct VerdictLine<'a> {
    kind: Option<&'a str>,
    namespace: Option<&'a str>,
    name: Option<&'a str>,
    #[serde(flatten)]
    verdict: &'a Verdict<'a>,
    #[serde(flatten)]
    times: Option<ShownTimes>,
}

#[derive(Clone, Copy)]
struct ShownTimes {
    times: Times,
    now: SystemTime,
}

impl ShownTimes {
    fn cells(&self) -> [String; TIME_HEADER.len()] {
        let durations = [self.times.age(self.now), self.times.duration(self.now)];
        durations.map(|duration| duration.map_or_else(|| "-".to_owned(), short_duration))
    }
}

impl Serialize for ShownTimes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.times.json(self.now).serialize(serializer)
    }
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
            table: VerdictTable::new(format),
            exit: Exit::Success,
        }
    }

    pub(super) fn add(
        &mut self,
        object: &Object<'_>,
        verdict: &Verdict<'_>,
        rules: &RuleSet,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let kind = || rules.kind_of(object).map(Arc::as_ref);
        let line = VerdictLine {
            kind: object.kind(),
            namespace: object.namespace(),
            name: object.name(),
            verdict,
            times: self.shown(|| Times::of(object, kind(), verdict.state())),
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
            // One that the clock decided came straight from its rule.
            verdict: &tracked.verdict().clone().without_secrets(),
            times: self.shown(|| tracked.times()),
        };
        self.add_line(&line, console)
    }

    /// The times are read only for a format that has them.
    fn shown(&self, times: impl FnOnce() -> Times) -> Option<ShownTimes> {
        let has_times = matches!(self.format, VerdictFormat::Wide | VerdictFormat::Json);
        has_times.then(|| ShownTimes {
            times: times(),
            now: self.options.now(),
        })
    }

    fn add_line(&mut self, line: &VerdictLine<'_>, console: &mut Console) -> Result<(), Failure> {
        let verdict = line.verdict;
        self.exit = exit_after(self.exit, verdict.state());
        match self.format {
            VerdictFormat::Table | VerdictFormat::Wide => self.table.add(line, console),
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

    pub(super) fn exit(&self) -> Exit {
        self.exit
    }
}

/// Counts one more verdict: 1 if any was Failed, else 3 if any was Running, else 0.
pub(super) fn exit_after(so_far: Exit, state: State) -> Exit {
    match (so_far, state) {
        (Exit::Negative, _) | (_, State::Failed) => Exit::Negative,
        (_, State::Running) => Exit::Unfinished,
        (exit, State::Succeeded) => exit,
    }
}

const HEADER: [&str; 6] = ["KIND", "NAMESPACE", "NAME", "STATE", "REASON", "MESSAGE"];
const STATE_COLUMN: usize = 3;
/// What the wide table has after the state.
const TIME_HEADER: [&str; 2] = ["AGE", "DURATION"];

/// Rows are held back to size the columns, but no more than this, so that memory stays flat.
const MOST_HELD_ROWS: usize = 1000;

struct VerdictTable {
    held: Vec<VerdictRow>,
    /// The widths of all columns but the last, which isn't padded. They only grow.
    widths: Vec<usize>,
    /// Until it is printed.
    header: Option<VerdictRow>,
}

struct VerdictRow {
    cells: Vec<String>,
    state_style: Style,
}

impl VerdictRow {
    fn new(
        cells: [String; HEADER.len()],
        times: Option<[String; TIME_HEADER.len()]>,
        state_style: Style,
    ) -> Self {
        let mut cells = Vec::from(cells);
        let after_state = STATE_COLUMN + 1;
        cells.splice(after_state..after_state, times.into_iter().flatten());
        Self { cells, state_style }
    }
}

impl VerdictTable {
    fn new(format: VerdictFormat) -> Self {
        let times = (format == VerdictFormat::Wide).then(|| TIME_HEADER.map(String::from));
        let header = VerdictRow::new(HEADER.map(String::from), times, Style::new());
        Self {
            held: Vec::new(),
            widths: vec![0; header.cells.len() - 1],
            header: Some(header),
        }
    }

    fn add(&mut self, line: &VerdictLine<'_>, console: &mut Console) -> Result<(), Failure> {
        let cell =
            |text: Option<&str>, most| printable(&abridged(text.unwrap_or("-"), most)).into_owned();
        let verdict = line.verdict;
        let cells = [
            cell(line.kind, LONGEST_NAME),
            cell(line.namespace, LONGEST_NAME),
            cell(line.name, LONGEST_NAME),
            verdict.state().to_string(),
            cell(verdict.reason(), LONGEST_NAME),
            cell(verdict.message(), LONGEST_MESSAGE),
        ];
        let times = line.times.as_ref().map(ShownTimes::cells);
        let style = console.style(style_of(verdict.state()));
        self.held.push(VerdictRow::new(cells, times, style));
        if self.held.len() >= MOST_HELD_ROWS {
            self.flush(console)?;
        }
        Ok(())
    }

    fn flush(&mut self, console: &mut Console) -> Result<(), Failure> {
        let mut rows = std::mem::take(&mut self.held);
        if !rows.is_empty()
            && let Some(header) = self.header.take()
        {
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
        let mut line = String::new();
        for (column, cell) in row.cells.iter().enumerate() {
            let style = if column == STATE_COLUMN {
                row.state_style
            } else {
                Style::new()
            };
            match self.widths.get(column) {
                Some(&width) => line += &format!("{style}{}{style:#}  ", padded(cell, width)),
                None => line += cell,
            }
        }
        line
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
