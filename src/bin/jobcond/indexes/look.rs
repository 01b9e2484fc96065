//! How each state of an index is shown. It has its own character as well as a colour.

use anstyle::{AnsiColor, Style};
use jobcond::indexes::IndexState;

pub(super) struct StateLook {
    pub(super) symbol: char,
    pub(super) name: &'static str,
    pub(super) style: Style,
}

pub(super) fn look(state: IndexState) -> StateLook {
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
        // `Unknown`, and any state that a later library adds.
        _ => ('?', "unfinished", Style::new().dimmed()),
    };
    StateLook {
        symbol,
        name,
        style,
    }
}
