//! `jobcond explain`, and how any command draws an explanation.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use jobcond::explain::{self, Explanation, TraceKind, TraceStep};
use jobcond::text::printable;
use jobcond::{Options, Program, unstable};

use crate::cluster::SelectionArgs;
use crate::input::{self, Event};
use crate::lint::{misreadings_of, warn_of_misreadings};
use crate::output::{Console, Exit, Failure};

/// Show what each step and test of an expression saw, and where the match was lost
#[derive(Debug, clap::Args)]
#[command(after_help = include_str!("help/explain.txt"))]
pub(super) struct ExplainArgs {
    #[arg(value_name = "EXPR", help = "The expression")]
    expression: String,

    /// JSON or YAML files, or in a cluster `TYPE/NAME...`, `TYPE NAME...` or `TYPE`; standard input if none, or for `-`
    #[arg(value_name = "FILE|OBJECT")]
    inputs: Vec<PathBuf>,

    /// Print the compiled instructions; a document is then read only if one is named
    #[arg(long)]
    bytecode: bool,

    /// Print the syntax tree; a document is then read only if one is named
    #[arg(long)]
    ast: bool,

    #[command(flatten)]
    selection: SelectionArgs,
}

pub(super) fn run(
    args: &ExplainArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let program = Program::compile_with(&args.expression, options)?;
    if args.ast {
        print_ast(&args.expression, options, console)?;
    }
    if args.bytecode {
        print_bytecode(&program, console)?;
    }
    if (args.ast || args.bytecode) && args.inputs.is_empty() {
        return Ok(Exit::Success);
    }
    let mut misreadings = misreadings_of(&args.expression, options, console);
    let mut is_first = true;
    let limits = options.get_limits();
    for mut source in input::files_or_cluster(&args.inputs, &args.selection, limits, console)? {
        let result = source.documents(limits, console, &mut |event, console| {
            let Event::Item(item) = event else {
                console.flush()?;
                return Ok(ControlFlow::Continue(()));
            };
            if !is_first {
                console.line("")?;
            }
            if !is_first || item.is_from_cluster() {
                console.line(printable(&item.label()))?;
            }
            is_first = false;
            warn_of_misreadings(&mut misreadings, &item.document, console);
            let explanation = explain::program(&program, &item.document);
            print(&explanation, 0, console)?;
            if let Some(error) = explanation.error() {
                console.error(error);
            }
            Ok(ControlFlow::Continue(()))
        });
        console.recover(result)?;
    }
    Ok(Exit::Success)
}

pub(super) fn print_ast(
    expression: &str,
    options: &Options,
    console: &mut Console,
) -> Result<(), Failure> {
    console.line(unstable::ast_outline(expression, options)?.trim_end())
}

pub(super) fn print_bytecode(program: &Program, console: &mut Console) -> Result<(), Failure> {
    console.line(unstable::bytecode(program).trim_end())
}

/// Prints an explanation, without its error, `depth` levels in.
pub(super) fn print(
    explanation: &Explanation,
    depth: usize,
    console: &mut Console,
) -> Result<(), Failure> {
    for line in draw(explanation, depth) {
        let style = console.style(line.style);
        console.line(format_args!("{style}{}{style:#}", line.text))?;
    }
    Ok(())
}

/// As [`print`], on standard error and without colour.
pub(super) fn print_aside(explanation: &Explanation, depth: usize, console: &mut Console) {
    for line in draw(explanation, depth) {
        console.aside(line.text);
    }
}

/// The line that says where a match was lost.
pub(super) fn loss_line(loss: &TraceStep) -> String {
    format!("lost here: {}", printable(loss.text()))
}

struct DrawnLine {
    text: String,
    style: Style,
}

impl DrawnLine {
    fn new(depth: usize, text: &str, style: Style) -> Self {
        let text = format!("{}{}", "  ".repeat(depth), printable(text));
        Self { text, style }
    }
}

fn draw(explanation: &Explanation, depth: usize) -> Vec<DrawnLine> {
    let bold = Style::new().bold();
    let mut lines = vec![DrawnLine::new(depth, explanation.title(), bold)];
    draw_steps(explanation.steps(), depth + 1, &mut lines);
    if explanation.is_cut_short() {
        lines.push(DrawnLine::new(
            depth + 1,
            "(the rest is left out)",
            Style::new(),
        ));
    }
    if let Some(conclusion) = explanation.conclusion() {
        lines.push(DrawnLine::new(depth + 1, conclusion, bold));
    }
    lines
}

fn draw_steps(steps: &[TraceStep], depth: usize, lines: &mut Vec<DrawnLine>) {
    for step in steps {
        lines.push(match step.kind() {
            TraceKind::Lost => DrawnLine::new(depth, &loss_line(step), AnsiColor::Red.on_default()),
            _ => DrawnLine::new(depth, step.text(), Style::new()),
        });
        draw_steps(step.steps(), depth + 1, lines);
    }
}
