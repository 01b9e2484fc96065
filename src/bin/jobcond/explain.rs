//! `jobcond explain`, and how any command draws an explanation.

use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use jobcond::explain::{self, Explanation, TraceKind, TraceStep};
use jobcond::{Options, Program, unstable};

use crate::cluster::SelectionArgs;
use crate::eval::each_document;
use crate::lint::{misreadings_of, warn_of_misreadings};
use crate::output::{Console, Exit, Failure, Line};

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
    let (inputs, selection) = (&args.inputs, &args.selection);
    each_document(inputs, selection, limits, console, |item, console| {
        if !is_first {
            console.line("")?;
        }
        if !is_first || item.is_from_cluster() {
            console.line(item.label())?;
        }
        is_first = false;
        warn_of_misreadings(&mut misreadings, &item.document, console);
        let explanation = explain::program(&program, &item.document);
        print(&explanation, 0, console)?;
        if let Some(error) = explanation.error() {
            console.error(error);
        }
        Ok(())
    })?;
    Ok(Exit::Success)
}

pub(super) fn print_ast(
    expression: &str,
    options: &Options,
    console: &mut Console,
) -> Result<(), Failure> {
    console.lines(unstable::ast_outline(expression, options)?.lines())
}

pub(super) fn print_bytecode(program: &Program, console: &mut Console) -> Result<(), Failure> {
    console.lines(unstable::bytecode(program).trim_end().lines())
}

/// Prints an explanation, without its error, `depth` levels in.
pub(super) fn print(
    explanation: &Explanation,
    depth: usize,
    console: &mut Console,
) -> Result<(), Failure> {
    console.lines(draw(explanation, depth))
}

/// The line that says where a match was lost.
pub(super) fn loss_line(loss: &TraceStep) -> String {
    format!("lost here: {}", loss.text())
}

pub(super) fn draw(explanation: &Explanation, depth: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut add = |depth, text: &str, style: Style| {
        lines.push(Line::from("  ".repeat(depth)).styled(style, text));
    };
    let bold = Style::new().bold();
    add(depth, explanation.title(), bold);
    draw_steps(explanation.steps(), depth + 1, &mut add);
    if explanation.is_cut_short() {
        add(depth + 1, "(the rest is left out)", Style::new());
    }
    if let Some(conclusion) = explanation.conclusion() {
        add(depth + 1, conclusion, bold);
    }
    lines
}

fn draw_steps(steps: &[TraceStep], depth: usize, add: &mut impl FnMut(usize, &str, Style)) {
    for step in steps {
        match step.kind() {
            TraceKind::Lost => add(depth, &loss_line(step), AnsiColor::Red.on_default()),
            _ => add(depth, step.text(), Style::new()),
        }
        draw_steps(step.steps(), depth + 1, add);
    }
}
