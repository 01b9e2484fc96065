//! `jobcond explain`

use std::ops::ControlFlow;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};

use super::input::{self, Event};
use super::{Console, Exit, Failure};
use crate::compiler::{Purpose, Unit};
use crate::options::Options;
use crate::text::printable;
use crate::tools::explain::{self, Line, Tone};
use crate::vm::program::Program;

/// Show what each step and test of an expression saw, and where the match was lost
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  jobcond explain 'status.replicaStatuses.master.failed > 2' tfjob.yaml\n  \
    jobcond explain --bytecode 'condition(\"Failed\")'"
)]
pub(super) struct Args {
    #[arg(value_name = "EXPR", help = "The expression")]
    expression: String,

    /// JSON or YAML files; standard input if none, or for `-`
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Print the compiled instructions; a document is then read only if a file is named
    #[arg(long)]
    bytecode: bool,

    /// Print the syntax tree; a document is then read only if a file is named
    #[arg(long)]
    ast: bool,
}

pub(super) fn run(args: &Args, options: &Options, console: &mut Console) -> Result<Exit, Failure> {
    let unit = Unit::new(&args.expression, options.dialect, Purpose::Value);
    Program::compile_with(&args.expression, options)?;
    if args.ast {
        print_ast(&unit, options, console)?;
    }
    if args.bytecode {
        print_bytecode(&unit, options, console)?;
    }
    if (args.ast || args.bytecode) && args.files.is_empty() {
        return Ok(Exit::Success);
    }
    let mut is_first = true;
    for mut source in input::sources(&args.files) {
        let result = source.documents(&options.limits, console, &mut |event, console| {
            let Event::Item(item) = event else {
                return console.flush().map(ControlFlow::Continue);
            };
            if !std::mem::take(&mut is_first) {
                console.line(format_args!("\n{}", printable(&item.place.to_string())))?;
            }
            let (lines, outcome) = explain::explain(&unit, &item.document, options);
            print(&lines, console)?;
            console
                .recover(outcome.map_err(Failure::from))
                .map(ControlFlow::Continue)
        });
        console.recover(result)?;
    }
    Ok(Exit::Success)
}

pub(super) fn print_ast(
    unit: &Unit,
    options: &Options,
    console: &mut Console,
) -> Result<(), Failure> {
    console.line(crate::syntax::outline(&unit.parse(options)?).trim_end())
}

pub(super) fn print_bytecode(
    unit: &Unit,
    options: &Options,
    console: &mut Console,
) -> Result<(), Failure> {
    let program = Program::from_ast(&unit.parse(options)?, unit.clone(), options)?;
    console.line(program.chunk.to_string().trim_end())
}

pub(super) fn plain(line: &Line) -> String {
    let marker = if line.tone == Tone::Lost {
        "lost here: "
    } else {
        ""
    };
    format!(
        "{}{marker}{}",
        "  ".repeat(line.depth),
        printable(&line.text)
    )
}

pub(super) fn print(lines: &[Line], console: &mut Console) -> Result<(), Failure> {
    lines.iter().try_for_each(|line| {
        let style = console.style(match line.tone {
            Tone::Plain => Style::new(),
            Tone::Heading => Style::new().bold(),
            Tone::Lost => AnsiColor::Red.on_default(),
        });
        console.line(format_args!("{style}{}{style:#}", plain(line)))
    })
}
