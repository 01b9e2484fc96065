//! Draws the indexes as a grid, in which each state has its own character as well as a colour.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::cli::{Console, Failure};
use crate::kubernetes::indexes::{IndexState, Report};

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

pub(super) struct Look {
    symbol: char,
    pub(super) name: &'static str,
    pub(super) style: Style,
}

pub(super) fn look(state: IndexState) -> Look {
    let (symbol, name, style) = match state {
        IndexState::Succeeded => ('#', "succeeded", AnsiColor::Green.on_default()),
        IndexState::Failed => ('X', "failed", AnsiColor::Red.on_default().bold()),
        IndexState::Running => ('>', "running", AnsiColor::Cyan.on_default()),
        IndexState::Pending => ('o', "pending", AnsiColor::Blue.on_default()),
        IndexState::WaitingToRetry => (
            '~',
            "waiting to retry",
            AnsiColor::Yellow.on_default().bold(),
        ),
        IndexState::NotStarted => ('.', "not started", Style::new().dimmed()),
        IndexState::Stopped => ('-', "stopped", AnsiColor::Magenta.on_default()),
        IndexState::Unknown => ('?', "unfinished", Style::new().dimmed()),
    };
    Look {
        symbol,
        name,
        style,
    }
}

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
        let mut line = format!("  {:>label_width$} ", row[0]);
        for (position, &start) in row.iter().enumerate() {
            let cell = start..=start.saturating_add(per_cell - 1);
            let state = BY_URGENCY
                .into_iter()
                .find(|&state| report.indexes_in(state).count_within(cell.clone()) > 0);
            let gap = if position % CELLS_PER_GROUP == 0 {
                " "
            } else {
                ""
            };
            let _ = write!(
                line,
                "{gap}{}",
                symbol(state.unwrap_or(IndexState::Unknown), console)
            );
        }
        console.line(line)?;
    }
    let legend = IndexState::ALL.into_iter().filter_map(|state| {
        let count = report.indexes_in(state).len();
        (count > 0).then(|| format!("{} {count} {}", symbol(state, console), look(state).name))
    });
    let legend = legend.collect::<Vec<_>>().join("   ");
    console.line(format_args!("\n  {legend}"))?;
    if per_cell > 1 {
        console.line(format_args!(
            "  A cell is {per_cell} indexes, and shows the most urgent state among them."
        ))?;
    }
    Ok(())
}

fn symbol(state: IndexState, console: &Console) -> String {
    let Look { symbol, style, .. } = look(state);
    let style = console.style(style);
    format!("{style}{symbol}{style:#}")
}

/// The smallest round number that keeps the map to one screen.
fn indexes_per_cell(completions: u32) -> u32 {
    let mut round_numbers =
        (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u32.pow(power)));
    round_numbers
        .find(|&size| u64::from(size) * MOST_CELLS >= completions.into())
        .unwrap_or(completions)
}
