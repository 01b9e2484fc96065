//! The lines that group the indexes by cause.

use std::collections::HashMap;

use jobcond::indexes::{Effect, IndexCause, Report};
use jobcond::text::abridged;

use super::logs::CauseLogs;
use crate::output::{Console, Failure};
use crate::why::detail::log_lines;
use crate::why::wording::{name, one_line};

const MOST_LINES: usize = 20;

pub(super) fn print(
    report: &Report,
    logs: &CauseLogs,
    console: &mut Console,
) -> Result<(), Failure> {
    let causes = report.causes();
    if causes.is_empty() {
        return Ok(());
    }
    console.line("")?;
    let shown = shown(causes);
    let mut printed = Vec::new();
    for cause in &shown {
        console.line(line(cause))?;
        // A crash loop holds up the indexes that its exits make retry.
        if let Some(log) = logs.of(cause).filter(|log| !printed.contains(log)) {
            console.lines(log_lines(log))?;
            printed.push(log);
        }
    }
    match causes.len() - shown.len() {
        0 => Ok(()),
        left_out => console.line(format_args!("and {left_out} more, which `-o json` lists")),
    }
}

/// Each cause gets a line before any gets a second, so that many exit codes hide no other cause.
pub(super) fn shown(causes: &[IndexCause]) -> Vec<&IndexCause> {
    let mut counts = HashMap::new();
    let mut turns = Vec::new();
    for cause in causes {
        let count = counts.entry((cause.effect, &cause.cause)).or_insert(0);
        *count += 1;
        turns.push(*count);
    }
    let mut positions: Vec<_> = (0..causes.len()).collect();
    positions.sort_by_key(|&position| turns[position]);
    positions.truncate(MOST_LINES);
    positions.sort_unstable();
    positions.into_iter().map(|it| &causes[it]).collect()
}

fn line(cause: &IndexCause) -> String {
    let effect = match cause.effect {
        Effect::Failed => "failed",
        Effect::Stopped => "stopped",
        Effect::Retrying => "retrying",
        // `HeldUp`, and any effect that a later library adds.
        _ => "held up",
    };
    let title = name(cause.cause.as_deref().unwrap_or("cause unknown"));
    let mut line = match cause.indexes.len() {
        0 => format!("The Job is {effect}: {title}"),
        count => format!("{count} {effect}: {title}"),
    };
    if let Some(code) = cause.exit_code {
        line += &format!(" (exit {code})");
    }
    if !cause.indexes.is_empty() {
        line += &format!(" at {}", abridged(&cause.indexes.to_string(), 200));
    }
    // The last words of one failed index needn't be those of the others.
    if cause.effect == Effect::HeldUp
        && let Some(message) = &cause.message
    {
        line += &format!(": {}", one_line(message));
    }
    line
}
