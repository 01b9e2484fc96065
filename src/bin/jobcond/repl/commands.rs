//! The REPL's commands: their names and their help.

use jobcond::text::closest;
use jobcond::{Dialect, Error, ErrorKind, Part};

use crate::output::{Console, Failure};
use crate::translate::Request;

/// What follows a command.
#[derive(Clone, Copy)]
enum Takes {
    Nothing,
    Input,
    Expression,
    Dialect,
}

/// Each command, what follows it, and what it does.
const COMMANDS: [(&str, Takes, &str); 15] = [
    (
        ":load",
        Takes::Input,
        "Read a JSON or YAML document, or objects in a cluster",
    ),
    (":reload", Takes::Nothing, "Read the same again"),
    (
        ":success",
        Takes::Expression,
        "Set the success condition, or go back to the kind's own",
    ),
    (
        ":failure",
        Takes::Expression,
        "Set the failure condition, or go back to the kind's own",
    ),
    (
        ":verdict",
        Takes::Nothing,
        "Give the verdict on the document",
    ),
    (":why", Takes::Nothing, "Say why it is stuck or has failed"),
    (
        ":explain",
        Takes::Expression,
        "Show what each step saw; with no expression, for the verdict",
    ),
    (":ast", Takes::Expression, "Show the syntax tree"),
    (
        ":bytecode",
        Takes::Expression,
        "Show the compiled instructions",
    ),
    (
        ":lint",
        Takes::Expression,
        "Lint it as a condition on the document's kind",
    ),
    (
        ":translate",
        Takes::Expression,
        "Turn it into Katib's gjson; `--to LANGUAGE` and `--failure` may come first",
    ),
    (":dialect", Takes::Dialect, "Show or set the dialect"),
    (":time", Takes::Expression, "Measure an evaluation"),
    (":help", Takes::Nothing, "Show this list"),
    (":quit", Takes::Nothing, "Leave, as Ctrl-D does"),
];

const INTRODUCTION: &str = "\
    Type an expression to evaluate it. Tab completes keys, values, functions and modifiers.\n\
    An open bracket or operator goes on in the next line. [EXPR] defaults to the last one.\n";

pub(super) fn command_names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|&(name, _, _)| name)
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
    console.line(INTRODUCTION)?;
    let rows = COMMANDS.map(|(name, takes, purpose)| (usage(name, takes), purpose));
    let widest = rows.iter().map(|(usage, _)| usage.len()).max().unwrap_or(0);
    for (usage, purpose) in rows {
        console.line(format_args!("  {usage:widest$}  {purpose}"))?;
    }
    Ok(())
}

fn usage(name: &str, takes: Takes) -> String {
    match takes {
        Takes::Nothing => name.to_owned(),
        Takes::Input => format!("{name} FILE|OBJECT"),
        Takes::Expression => format!("{name} [EXPR]"),
        Takes::Dialect => format!("{name} [{}]", Vec::from_iter(dialect_names()).join("|")),
    }
}

pub(super) fn usage_error(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Syntax, message)
}

pub(super) fn unknown_command(command: &str) -> Error {
    let help = match closest(command, COMMANDS.map(|(name, _, _)| name)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`:help` lists them".to_owned(),
    };
    usage_error(format!("there is no command `{command}`")).with_help(help)
}
