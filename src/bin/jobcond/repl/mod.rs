//! `jobcond repl`

mod complete;
mod editor;
mod session;

use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::input::encoding::Decoder;
use super::{Console, Exit, Failure, input};
use crate::options::Options;
use crate::syntax;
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
    let (mut input, mut entry) = (BufReader::new(Decoder::new(io::stdin())), String::new());
    // Room for a command's name before the longest expression.
    let most = options.limits.expression_bytes.saturating_add(64);
    let mut has_ended = false;
    while !has_ended {
        let mut line = Vec::new();
        let read = input
            .by_ref()
            .take(most as u64)
            .read_until(b'\n', &mut line);
        // The empty line that this leaves at the end closes an entry that is still open.
        has_ended = read.map_err(|error| input::unreadable("<stdin>", &error))? == 0;
        if line.len() == most {
            return Err(syntax::too_long(options.limits.expression_bytes).into());
        }
        entry += String::from_utf8_lossy(&line).trim_end_matches(['\r', '\n']);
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
