//! The table of the indexes in trouble.

use std::time::SystemTime;

use jiff::SignedDuration;

use super::map::look;
use super::seconds_until;
use crate::cli::{Console, Failure};
use crate::kubernetes::indexes::{Index, IndexState, Report};
use crate::text::{abridged, printable};

const HEADER: [&str; 8] = [
    "INDEX",
    "STATE",
    "FAILURES",
    "IGNORED",
    "RETRIES LEFT",
    "LAST EXIT",
    "RULE",
    "POD",
];
const STATE_COLUMN: usize = 1;
const MOST_ROWS: usize = 50;

pub(super) fn print(
    report: &Report,
    now: SystemTime,
    console: &mut Console,
) -> Result<(), Failure> {
    let mut troubled: Vec<_> = report
        .details
        .iter()
        .filter(|index| is_in_trouble(index))
        .collect();
    if troubled.is_empty() {
        return Ok(());
    }
    let left_out = troubled.len().saturating_sub(MOST_ROWS);
    // Those that can't recover are the last to be left out.
    troubled.sort_by_key(|index| !matches!(index.state, IndexState::Failed | IndexState::Stopped));
    troubled.truncate(MOST_ROWS);
    troubled.sort_by_key(|index| index.index);

    let mut rows = vec![(anstyle::Style::new(), HEADER.map(String::from))];
    rows.extend(
        troubled
            .iter()
            .map(|index| (console.style(look(index.state).style), cells(index, now))),
    );
    let width = |column: usize| {
        rows.iter()
            .map(|(_, row)| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: [usize; HEADER.len()] = std::array::from_fn(width);
    console.line("")?;
    for (state_style, row) in &rows {
        let cells = row
            .iter()
            .zip(widths)
            .enumerate()
            .map(|(column, (cell, width))| {
                let style = if column == STATE_COLUMN {
                    *state_style
                } else {
                    anstyle::Style::new()
                };
                format!("{style}{cell:width$}{style:#}  ")
            });
        console.line(cells.collect::<String>().trim_end())?;
    }
    if left_out > 0 {
        console.line(format_args!("and {left_out} more, which `-o json` lists"))?;
    }
    Ok(())
}

fn is_in_trouble(index: &Index) -> bool {
    let has_stumbled = index.failures > 0 || index.ignored_failures > 0 || index.restarts > 0;
    index.state == IndexState::Failed || (index.state != IndexState::Succeeded && has_stumbled)
}

fn cells(index: &Index, now: SystemTime) -> [String; HEADER.len()] {
    let state = match index.retry_at.map(|at| seconds_until(at, now)) {
        Some(0) => "retry due".to_owned(),
        Some(seconds) => format!(
            "retry in {:#}",
            SignedDuration::from_secs(seconds.cast_signed())
        ),
        None if index.restarts > 0 => {
            format!("{}, restarts: {}", look(index.state).name, index.restarts)
        }
        None => look(index.state).name.to_owned(),
    };
    let failure = index.last_failure.as_ref();
    // `Error` only repeats that the code isn't 0.
    let reason = failure
        .and_then(|failure| failure.reason.clone())
        .filter(|reason| reason != "Error");
    let exit = match (failure.and_then(|failure| failure.exit_code), reason) {
        (Some(code), Some(reason)) => Some(format!("{code} {reason}")),
        (code, reason) => code.map(|code| code.to_string()).or(reason),
    };
    let rule = failure.and_then(|failure| failure.rule);
    [
        Some(index.index.to_string()),
        Some(state),
        Some(index.failures.to_string()),
        Some(index.ignored_failures.to_string()),
        index.retries_left.map(|left| left.to_string()),
        exit,
        rule.map(|rule| format!("{}: {:?}", rule.position, rule.action)),
        Some(failure.map_or(&index.pod, |failure| &failure.pod).clone()),
    ]
    .map(|cell| printable(&abridged(cell.as_deref().unwrap_or("-"), 253)).into_owned())
}
