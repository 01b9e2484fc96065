//! `jobcond fmt` and `jobcond translate`, which each print an expression in other words.

use std::path::Path;

use jobcond::{Error, ErrorKind, Options};

use crate::input;
use crate::output::{Console, Exit, Failure};

/// Print an expression in its canonical spelling
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  jobcond fmt \"status.phase='Failed'||condition('Failed')\"")]
pub(super) struct FormatArgs {
    /// The expression; standard input if left out
    #[arg(value_name = "EXPR")]
    expression: Option<String>,

    /// Print nothing, and exit with status 1 if the spelling would change
    #[arg(long)]
    check: bool,
}

/// Turn a condition into plain gjson that Katib runs
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Exit status: 0, or 1 if gjson can't say it, or 2 on an error.\n\n\
    Example:\n  jobcond translate 'status.phase in [\"Failed\", \"Error\"]'"
)]
pub(super) struct TranslateArgs {
    /// The condition, in the default dialect; standard input if left out
    #[arg(value_name = "EXPR")]
    expression: Option<String>,
}

fn given_or_read(expression: Option<&str>, options: &Options) -> Result<String, Error> {
    if let Some(given) = expression {
        return Ok(given.to_owned());
    }
    let read = input::read_text(Path::new("-"), options.get_limits())?;
    Ok(read.trim_end_matches(['\r', '\n']).to_owned())
}

pub(super) fn format(
    args: &FormatArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let source = given_or_read(args.expression.as_deref(), options)?;
    let formatted = jobcond::format(&source, options)?;
    if !args.check {
        console.line(formatted)?;
    } else if formatted != source {
        return Ok(Exit::Negative);
    }
    Ok(Exit::Success)
}

pub(super) fn translate(
    args: &TranslateArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let source = given_or_read(args.expression.as_deref(), options)?;
    print_translation(&source, options, console)
}

pub(super) fn print_translation(
    source: &str,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    match jobcond::translate(source, options) {
        Ok(gjson) => {
            console.line(gjson)?;
            Ok(Exit::Success)
        }
        // A refusal is an answer, so it must not count as an error of the command.
        Err(refusal) if refusal.kind() == ErrorKind::Untranslatable => {
            console.show_error(&refusal);
            Ok(Exit::Negative)
        }
        Err(error) => Err(error.into()),
    }
}
