//! `jobcond lsp`: the library's `editor` module, spoken as the Language Server Protocol.

mod actions;
mod assist;
mod client;
mod diagnostics;
mod document;
mod project;
mod server;
mod transport;

use std::io::{self, IsTerminal};
use std::sync::mpsc;

use jobcond::Options;
use jobcond::editor::Workspace;

use crate::lint::LinterArgs;
use crate::output::{Console, Exit, Failure};

/// Serve an editor with findings, fixes, completion and hover, on standard input and output
#[derive(Debug, clap::Args)]
#[command(after_help = include_str!("../help/lsp.txt"))]
pub(super) struct LspArgs {
    #[command(flatten)]
    linter: LinterArgs,

    /// Changes nothing; some editors pass it
    #[arg(long)]
    stdio: bool,
}

pub(super) fn run(
    args: &LspArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let (mut linter, schemas) = args.linter.load(options, console)?;
    for schema in schemas {
        linter = linter.schema(schema);
    }
    // The editor is where a broken rule file gets mended.
    match args.linter.rules(options) {
        Ok(rules) => linter = linter.rules(rules),
        Err(error) => console.warn(&format!("only the built-in kinds are known: {error}")),
    }
    if io::stdin().is_terminal() {
        console.aside("waiting for an editor's messages on standard input; Ctrl-D ends it");
    }
    // One message waits at a time, so a flood of them stays in the pipe.
    let (events, inbox) = mpsc::sync_channel(1);
    transport::read_in_background(events.clone());
    server::serve(
        Workspace::new(linter),
        *options.get_limits(),
        events,
        &inbox,
    )
}
