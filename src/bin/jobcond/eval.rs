//! `jobcond eval`

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::input::{self, Event};
use super::{Console, Exit, Failure};
use crate::compiler::bytecode::Op;
use crate::document::json::Document;
use crate::options::Options;
use crate::syntax::literals::Modifier;
use crate::vm::program::{Program, Value};

/// Print an expression's value for each document, as a line of JSON
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Exit status: 0, or 1 if every result was missing, or 2 on an error.\n\n\
    Example:\n  jobcond eval 'status.conditions.#(status == \"True\")#.type' job.json"
)]
pub(super) struct Args {
    #[arg(value_name = "EXPR", help = "The expression")]
    expression: String,

    /// JSON or YAML files; standard input if none, or for `-`
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub(super) fn run(args: &Args, options: &Options, console: &mut Console) -> Result<Exit, Failure> {
    let program = Program::compile_with(&args.expression, options)?;
    let mut lines = program.chunk.code.contains(&Op::Lines).then(Vec::new);
    let (mut found, mut held, mut saw_list) = (false, 0, false);
    for mut source in input::sources(&args.files) {
        let result = source.documents(&options.limits, console, &mut |event, console| {
            match (event, &mut lines) {
                (Event::Idle, _) => console.flush()?,
                (Event::Item(item), Some(lines)) => {
                    held += item.document.json.len() + 1;
                    crate::document::json::check_size(held, &options.limits)?;
                    lines.push(item.document.json.to_vec());
                }
                (Event::Item(item), None) => match program.eval(&item.document) {
                    Ok(value) => {
                        found |= print(&program, &value, console)?;
                        saw_list |= !found
                            && jobcond::objects::Object::new(item.document)
                                .kind()
                                .is_some_and(|kind| kind.ends_with("List"));
                    }
                    Err(error) => console.error(&error.with_context(&item.place.to_string())),
                },
            }
            Ok(ControlFlow::Continue(()))
        });
        console.recover(result)?;
    }
    // A count or a sum over part of the input would be a wrong answer.
    if let Some(lines) = lines.filter(|_| !console.had_errors()) {
        let documents: Vec<_> = lines
            .iter()
            .map(|json| Document::known_valid(json))
            .collect();
        found = print(&program, &program.eval_lines(&documents)?, console)?;
    }
    if saw_list && !found {
        console.warn(
            "nothing was found in a List; its objects are under `items`, as in `items.#.status`",
        );
    }
    Ok(if found { Exit::Success } else { Exit::Negative })
}

/// Prints a value unless it is missing, and tells whether it did.
pub(super) fn print(
    program: &Program,
    value: &Value<'_>,
    console: &mut Console,
) -> Result<bool, Failure> {
    let Some(json) = value.as_json() else {
        return Ok(false);
    };
    let keeps_lines = program
        .chunk
        .modifiers
        .iter()
        .any(|modifier| matches!(modifier, Modifier::Pretty(_)));
    console.json_text(&if keeps_lines {
        json.to_owned()
    } else {
        value.to_string()
    })?;
    Ok(true)
}
