//! Draws the indexes as a grid.

use std::ops::RangeInclusive;

use jobcond::indexes::{IndexState, Report};

use super::look::{StateLook, look};
use crate::output::{Console, Failure, Line};

const CELLS_PER_GROUP: usize = 10;
const CELLS_PER_ROW: usize = 50;
const MOST_CELLS: u64 = 1000;

/// A cell that stands for several indexes shows the first of these states that any is in.
const BY_URGENCY: [IndexState; 8] = [
    IndexState::Failed,
    IndexState::WaitingToRetry,
    IndexState::Running,
    IndexState::Pending,
    IndexState::Stopped,
    IndexState::Unknown,
    IndexState::NotStarted,
    IndexState::Succeeded,
];

pub(super) fn print(report: &Report, console: &mut Console) -> Result<(), Failure> {
    let Some(last) = report.completions.checked_sub(1) else {
        return Ok(());
    };
    let per_cell = indexes_per_cell(report.completions);
    let starts: Vec<u32> = (0..=last).step_by(per_cell as usize).collect();
    let label_width = starts
        .chunks(CELLS_PER_ROW)
        .last()
        .map_or(1, |row| row[0].to_string().len());
    console.line("")?;
    for row in starts.chunks(CELLS_PER_ROW) {
        let mut line = Line::from(format_args!("  {:>label_width$} ", row[0]));
        for (position, &start) in row.iter().enumerate() {
            if position % CELLS_PER_GROUP == 0 {
                line = line.plain(' ');
            }
            let cell = start..=start.saturating_add(per_cell - 1);
            let StateLook { symbol, style, .. } = look(most_urgent(report, cell));
            line = line.styled(style, symbol);
        }
        console.line(line)?;
    }
    console.lines([Line::default(), legend(report)])?;
    if per_cell > 1 {
        console.line(format_args!(
            "  A cell is {per_cell} indexes, and shows the most urgent state among them."
        ))?;
    }
    Ok(())
}

fn most_urgent(report: &Report, cell: RangeInclusive<u32>) -> IndexState {
    BY_URGENCY
        .into_iter()
        .find(|&state| report.indexes_in(state).count_within(cell.clone()) > 0)
        .unwrap_or(IndexState::Unknown)
}

fn legend(report: &Report) -> Line {
    let mut line = Line::default();
    let mut gap = "  ";
    for (state, indexes) in report.states() {
        if !indexes.is_empty() {
            let look = look(state);
            line = line.plain(gap).styled(look.style, look.symbol);
            line = line.plain(format_args!(" {} {}", indexes.len(), look.name));
            gap = "   ";
        }
    }
    line
}

/// The smallest round number that keeps the map to one screen.
fn indexes_per_cell(completions: u32) -> u32 {
    for power in 0..9 {
        for digit in [1, 2, 5] {
            let size = digit * 10_u32.pow(power);
            if u64::from(size) * MOST_CELLS >= u64::from(completions) {
                return size;
            }
        }
    }
    completions
}
