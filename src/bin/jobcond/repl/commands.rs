//! The REPL's commands: their names and their help.

use jobcond::text::closest;
use jobcond::{Dialect, Error, ErrorKind, Part};

use crate::output::{Console, Failure};
use crate::table::Table;
use crate::translate::Request;

/// A line for each command: its name and what follows it, two or more spaces, and what it does.
const COMMANDS: &str = include_str!("../help/repl-commands.txt");

const INTRODUCTION: &str = "\
    Type an expression to evaluate it. Tab completes keys, values, functions and modifiers.\n\
    An open bracket or operator goes on in the next line. [EXPR] defaults to the last one.\n";

pub(super) fn command_names() -> impl Iterator<Item = &'static str> {
    COMMANDS.lines().map(|line| first_word(line).0)
}

pub(super) fn dialect_names() -> impl Iterator<Item = &'static str> {
    Dialect::ALL.iter().map(|dialect| dialect.name())
}

/// The command of an entry, which is empty for an expression, and the rest.
pub(super) fn split(entry: &str) -> (&str, &str) {
    let entry = entry.trim_start();
    if !entry.starts_with(':') {
        return ("", entry);
    }
    first_word(entry)
}

fn first_word(text: &str) -> (&str, &str) {
    match text.split_once(char::is_whitespace) {
        Some((word, rest)) => (word, rest.trim_start()),
        None => (text, ""),
    }
}

/// The options of `jobcond translate` that `text` starts with, and the expression after them.
pub(super) fn translation_request(mut text: &str) -> Result<(Request, &str), Error> {
    let mut request = Request::default();
    loop {
        let (word, mut rest) = first_word(text);
        match word {
            "--success" => request.half = Some(Part::Success),
            "--failure" => request.half = Some(Part::Failure),
            "--to" => {
                let (name, after) = first_word(rest);
                request.to = Some(name.parse()?);
                rest = after;
            }
            _ => return Ok((request, text)),
        }
        text = rest;
    }
}

pub(super) fn print_help(console: &mut Console) -> Result<(), Failure> {
    console.lines(INTRODUCTION.split('\n'))?;
    let dialects = Vec::from_iter(dialect_names()).join("|");
    let mut table = Table::default();
    for (usage, purpose) in COMMANDS.lines().filter_map(|line| line.split_once("  ")) {
        let usage = usage.replace("{dialects}", &dialects);
        table.add([&format!("  {usage}"), purpose.trim_start()]);
    }
    console.lines(table.take_lines())
}

pub(super) fn usage_error(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Syntax, message)
}

pub(super) fn unknown_command(command: &str) -> Error {
    let help = match closest(command, command_names()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`:help` lists them".to_owned(),
    };
    usage_error(format!("there is no command `{command}`")).with_help(help)
}
