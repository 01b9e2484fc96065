//! `jobcond repl`

mod complete;
mod editor;
mod session;

use std::io::{self, BufRead, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::{Console, Exit, Failure, input};
use crate::options::Options;
use session::Session;

/// Try expressions on a document, with completion of its keys
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Type `:help` inside for its commands. From a pipe it reads one entry after another,\n\
    and exits with status 2 if any was an error.\n\nExample:\n  jobcond repl job.yaml"
)]
pub(super) struct Args {
    /// A JSON or YAML file; a sample Job if left out
    file: Option<PathBuf>,
}

pub(super) fn run(args: &Args, options: &Options, console: &mut Console) -> Result<Exit, Failure> {
    let mut session = Session::new(options);
    if let Some(file) = &args.file {
        session.load(file, console)?;
    }
    if io::stdin().is_terminal() {
        editor::run(session, console)?;
        return Ok(Exit::Success);
    }
    let mut entry = String::new();
    // An empty last line ends an entry that is still open.
    for line in io::stdin().lock().lines().chain([Ok(String::new())]) {
        let line = line.map_err(|error| input::unreadable("<stdin>", &error))?;
        entry += line.trim_start_matches('\u{feff}');
        if session.is_unfinished(&entry) {
            entry.push('\n');
            continue;
        }
        match session.enter(&std::mem::take(&mut entry), console) {
            Ok(ControlFlow::Break(())) => break,
            result => console.recover(result.map(drop))?,
        }
        console.flush()?;
    }
    Ok(Exit::Success)
}
