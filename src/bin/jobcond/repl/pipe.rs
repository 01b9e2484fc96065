//! The REPL on a pipe or a file: one entry after another, with no prompt.

use std::io::{BufRead, BufReader, Read};
use std::ops::ControlFlow;
use std::path::Path;

use jobcond::{Error, ErrorKind, Limits};

use super::session::Session;
use crate::input::{STANDARD_INPUT, open_text, unreadable};
use crate::output::{Console, Failure};

/// A line may have a command's name before the longest expression.
const ROOM_FOR_COMMAND: usize = 64;

pub(super) fn run(mut session: Session, console: &mut Console) -> Result<(), Failure> {
    let text = open_text(Path::new("-")).map_err(|error| unreadable(STANDARD_INPUT, &error))?;
    let mut input = BufReader::new(text);
    let mut entry = String::new();
    let mut has_ended = false;
    while !has_ended {
        match read_line(&mut input, session.options().get_limits())? {
            Some(line) => entry += &line,
            // The end counts as an empty line, which closes an entry that is still open.
            None => has_ended = true,
        }
        if session.is_unfinished(&entry) {
            entry.push('\n');
            continue;
        }
        match session.enter(&entry, console) {
            Ok(ControlFlow::Continue(())) => {}
            Ok(ControlFlow::Break(())) => break,
            Err(Failure::Error(error)) => console.error(&error),
            Err(failure) => return Err(failure),
        }
        entry.clear();
        console.flush()?;
    }
    Ok(())
}

/// The next line without its ending, or `None` at the end of the input.
fn read_line(input: &mut impl BufRead, limits: &Limits) -> Result<Option<String>, Error> {
    let most = limits.expression_bytes.saturating_add(ROOM_FOR_COMMAND);
    let mut line = Vec::new();
    input
        .take(most as u64)
        .read_until(b'\n', &mut line)
        .map_err(|error| unreadable(STANDARD_INPUT, &error))?;
    if line.is_empty() {
        return Ok(None);
    }
    if line.len() == most {
        let message = "this line is longer than an expression may be (limit `expression_bytes`)";
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let line = String::from_utf8_lossy(&line);
    Ok(Some(line.trim_end_matches(['\r', '\n']).to_owned()))
}
