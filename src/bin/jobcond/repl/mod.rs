//! `jobcond repl`

mod commands;
mod complete;
mod editor;
mod pipe;
mod session;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use jobcond::Options;

use crate::output::{Console, Exit, Failure};
use session::Session;

/// Try expressions on a document, with completion of its keys
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Type `:help` inside for its commands. From a pipe it reads one entry after another,\n\
    and exits with status 2 if any was an error.\n\nExample:\n  jobcond repl job.yaml"
)]
pub(super) struct ReplArgs {
    /// A JSON or YAML file; a sample Job if left out
    file: Option<PathBuf>,
}

pub(super) fn run(
    args: &ReplArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let mut session = Session::new(options);
    if let Some(file) = &args.file {
        session.load(file, console)?;
    }
    if io::stdin().is_terminal() {
        editor::run(session, console)?;
    } else {
        pipe::run(session, console)?;
    }
    Ok(Exit::Success)
}
