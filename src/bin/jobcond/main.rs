//! The `jobcond` command. Results go to standard output, and all else to standard error.

mod args;
mod check;
mod cluster;
mod completions;
mod eval;
mod explain;
mod format;
mod indexes;
mod input;
mod judge;
mod lint;
mod lsp;
#[cfg(feature = "kube")]
mod metrics;
mod output;
mod record;
mod repl;
mod report;
mod rules;
mod signals;
mod table;
mod translate;
mod wait;
#[cfg(feature = "kube")]
mod watch;
mod why;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use jobcond::text::printable;
use jobcond::{Limits, Options};

use args::{Cli, Command};
use output::{Console, Exit, Failure, Line};

/// What a shell reports for a program that a closed pipe ended. It can't be mistaken for a verdict.
const CLOSED_PIPE: u8 = 141;

/// Twice what the default nesting gets of a 2 MB stack.
const STACK_PER_LEVEL: usize = 64 << 10;

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => return report_usage(&error),
        Err(help) => help.exit(),
    };
    let options = cli.common.options();
    let depth = options.get_limits().expression_depth;
    if depth <= Limits::default().expression_depth {
        return run_and_report(cli.command, &options);
    }
    let thread = std::thread::Builder::new().stack_size(depth.saturating_mul(STACK_PER_LEVEL));
    match thread.spawn(move || run_and_report(cli.command, &options)) {
        Ok(command) => command
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => {
            Console::new().aside(format_args!(
                "error: no stack for an `expression_depth` of {depth}: {error}"
            ));
            ExitCode::from(Exit::Trouble as u8)
        }
    }
}

/// clap quotes the arguments amid its own colours and line breaks, so it gets them again, escaped.
fn report_usage(error: &clap::Error) -> ExitCode {
    let escaped = std::env::args_os().map(|it| printable(&it.to_string_lossy()).into_owned());
    let mut console = Console::new();
    match Cli::try_parse_from(escaped) {
        Err(error) => console.asides(Line::of_drawing(&error.render().ansi().to_string())),
        Ok(_) => console.asides(error.to_string().lines()),
    }
    ExitCode::from(Exit::Trouble as u8)
}

fn run_and_report(command: Command, options: &Options) -> ExitCode {
    let mut console = Console::new();
    let result = run(command, options, &mut console);
    let status = match console.flush().and(result) {
        Ok(exit @ (Exit::Interrupted | Exit::Terminated)) => signals::end_by_signal(exit),
        Ok(_) if console.had_errors() => Exit::Trouble as u8,
        Ok(exit) => exit as u8,
        Err(Failure::Output(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => {
            CLOSED_PIPE
        }
        Err(failure) => {
            console.report_fatal(failure);
            Exit::Trouble as u8
        }
    };
    ExitCode::from(status)
}

fn run(command: Command, options: &Options, console: &mut Console) -> Result<Exit, Failure> {
    match command {
        Command::Eval(args) => eval::run(&args, options, console),
        Command::Check(args) => check::run(&args, options, console),
        Command::Why(args) => why::run(&args, options, console),
        Command::Wait(args) => wait::run(&args, options, console),
        #[cfg(feature = "kube")]
        Command::Watch(args) => watch::run(&args, options, console),
        Command::Indexes(args) => indexes::run(&args, options, console),
        Command::Lint(args) => lint::run(&args, options, console),
        Command::Explain(args) => explain::run(&args, options, console),
        Command::Translate(args) => translate::run(&args, options, console),
        Command::Fmt(args) => format::run(&args, options, console),
        Command::Repl(args) => repl::run(&args, options, console),
        Command::Lsp(args) => lsp::run(&args, options, console),
        Command::Rules(args) => rules::run(&args, options, console),
        Command::Completions(args) => completions::run(&args, Cli::command(), console),
    }
}
