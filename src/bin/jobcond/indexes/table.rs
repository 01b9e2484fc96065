//! The table of the indexes in trouble.

use std::collections::HashMap;

use jiff::SignedDuration;
use jobcond::indexes::{Effect, Index, IndexState, PodFailure, Report};

use super::look::look;
use crate::output::{Console, Failure};
use crate::table::Table;
use crate::why::wording::name;

const MOST_ROWS: usize = 50;

/// So many indexes of each cause come before any cause has more.
const ROWS_FOR_EACH_CAUSE: usize = 5;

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

/// The rows that are last in this order are left out.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RowOrder {
    position_in_cause: usize,
    can_recover: bool,
}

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
    troubled.sort_by_key(|index| RowOrder {
        position_in_cause: *examples.get(&index.index).unwrap_or(&ROWS_FOR_EACH_CAUSE),
        can_recover: !matches!(index.state, IndexState::Failed | IndexState::Stopped),
    });
    troubled.truncate(MOST_ROWS);
    troubled.sort_by_key(|index| index.index);

    let mut table = Table::default();
    table.add(HEADER);
    for index in troubled {
        table.add(cells(index));
        table.style_last(STATE_COLUMN, look(index.state).style);
    }
    console.line("")?;
    console.lines(table.take_lines())?;
    if left_out > 0 {
        console.line(format_args!("and {left_out} more, which `-o json` lists"))?;
    }
    Ok(())
}

fn cells(index: &Index) -> [String; HEADER.len()] {
    let failure = index.last_failure.as_ref();
    let rule = failure.and_then(|failure| failure.rule);
    let cells = [
        Some(index.index.to_string()),
        Some(state(index)),
        Some(index.failures.to_string()),
        Some(index.ignored_failures.to_string()),
        index.retries_left.map(|left| left.to_string()),
        failure.and_then(exit),
        rule.map(|rule| format!("{}: {:?}", rule.position, rule.action)),
        // The Pod whose logs are worth reading.
        Some(failure.map_or(&index.pod, |failure| &failure.pod).clone()),
    ];
    cells.map(|it| name(it.as_deref().unwrap_or("-")))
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
    match index.retry_in_seconds {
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
