//! The table of the indexes in trouble.

use std::collections::HashMap;

use anstyle::Style;
use jiff::SignedDuration;
use jobcond::indexes::{Effect, Index, IndexState, PodFailure, Report};
use jobcond::text::{abridged, printable};

use super::look::look;
use crate::output::{Console, Failure, LONGEST_NAME, padded, width};

const MOST_ROWS: usize = 50;

/// So many indexes of each cause come before any cause has more.
const ROWS_FOR_EACH_CAUSE: usize = 5;

struct IndexColumn {
    header: &'static str,
    /// `None` is shown as a dash.
    cell: fn(&Index) -> Option<String>,
    /// Whether its cells take the colour of the index's state.
    is_coloured: bool,
}

impl IndexColumn {
    const fn plain(header: &'static str, cell: fn(&Index) -> Option<String>) -> Self {
        Self {
            header,
            cell,
            is_coloured: false,
        }
    }

    fn text(&self, index: &Index) -> String {
        let cell = (self.cell)(index);
        printable(&abridged(cell.as_deref().unwrap_or("-"), LONGEST_NAME)).into_owned()
    }
}

const COLUMNS: [IndexColumn; 8] = [
    IndexColumn::plain("INDEX", |index| Some(index.index.to_string())),
    IndexColumn {
        header: "STATE",
        cell: |index| Some(state(index)),
        is_coloured: true,
    },
    IndexColumn::plain("FAILURES", |index| Some(index.failures.to_string())),
    IndexColumn::plain("IGNORED", |index| Some(index.ignored_failures.to_string())),
    IndexColumn::plain("RETRIES LEFT", |index| {
        Some(index.retries_left?.to_string())
    }),
    IndexColumn::plain("LAST EXIT", |index| exit(index.last_failure.as_ref()?)),
    IndexColumn::plain("RULE", |index| rule(index.last_failure.as_ref()?)),
    IndexColumn::plain("POD", |index| Some(pod(index).to_owned())),
];

pub(super) fn print(report: &Report, console: &mut Console) -> Result<(), Failure> {
    let mut troubled: Vec<_> = report
        .details
        .iter()
        .filter(|index| is_in_trouble(index))
        .collect();
    if troubled.is_empty() {
        return Ok(());
    }
    let left_out = troubled.len().saturating_sub(MOST_ROWS);
    let examples = examples_of_causes(report);
    // After the examples, those that can't recover are the last to be left out.
    troubled.sort_by_key(|index| {
        let turn = examples.get(&index.index).unwrap_or(&ROWS_FOR_EACH_CAUSE);
        let can_recover = !matches!(index.state, IndexState::Failed | IndexState::Stopped);
        (*turn, can_recover)
    });
    troubled.truncate(MOST_ROWS);
    troubled.sort_by_key(|index| index.index);

    // The lines grow a column at a time, as each column's width takes all its cells.
    let mut header = String::new();
    let mut rows = vec![String::new(); troubled.len()];
    for column in &COLUMNS {
        let cells: Vec<_> = troubled.iter().map(|index| column.text(index)).collect();
        let widest = cells
            .iter()
            .map(|cell| width(cell))
            .fold(width(column.header), usize::max);
        header += &format!("{}  ", padded(column.header, widest));
        for ((row, cell), index) in rows.iter_mut().zip(&cells).zip(&troubled) {
            let style = if column.is_coloured {
                console.style(look(index.state).style)
            } else {
                Style::new()
            };
            *row += &format!("{style}{}{style:#}  ", padded(cell, widest));
        }
    }
    console.line("")?;
    console.line(header.trim_end())?;
    for row in rows {
        console.line(row.trim_end())?;
    }
    if left_out > 0 {
        console.line(format_args!("and {left_out} more, which `-o json` lists"))?;
    }
    Ok(())
}

/// The first indexes that each cause made fail, with their positions among its indexes.
fn examples_of_causes(report: &Report) -> HashMap<u32, usize> {
    let mut examples = HashMap::new();
    for cause in report.causes() {
        if cause.effect != Effect::HeldUp {
            let indexes = cause.indexes.ranges().flatten();
            examples.extend(indexes.zip(0..ROWS_FOR_EACH_CAUSE));
        }
    }
    examples
}

fn is_in_trouble(index: &Index) -> bool {
    let had_trouble = index.failures > 0 || index.ignored_failures > 0 || index.restarts > 0;
    index.state == IndexState::Failed || (index.state != IndexState::Succeeded && had_trouble)
}

fn state(index: &Index) -> String {
    let name = look(index.state).name;
    match index.retry_in_seconds() {
        Some(0) => "retry due".to_owned(),
        Some(seconds) => {
            let delay = SignedDuration::from_secs(seconds.cast_signed());
            format!("retry in {delay:#}")
        }
        None if index.restarts > 0 => format!("{name}, restarts: {}", index.restarts),
        None => name.to_owned(),
    }
}

fn exit(failure: &PodFailure) -> Option<String> {
    // `Error` only repeats that the code isn't 0.
    let reason = failure
        .reason
        .as_deref()
        .filter(|&reason| reason != "Error");
    match (failure.exit_code, reason) {
        (Some(code), Some(reason)) => Some(format!("{code} {reason}")),
        (Some(code), None) => Some(code.to_string()),
        (None, reason) => reason.map(str::to_owned),
    }
}

fn rule(failure: &PodFailure) -> Option<String> {
    let rule = failure.rule?;
    Some(format!("{}: {:?}", rule.position, rule.action))
}

/// The Pod whose logs are worth reading.
fn pod(index: &Index) -> &str {
    match &index.last_failure {
        Some(failure) => &failure.pod,
        None => &index.pod,
    }
}
