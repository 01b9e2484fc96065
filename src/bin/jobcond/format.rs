//! `jobcond fmt`

use std::path::Path;

use jobcond::{Error, Options};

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

/// The argument, or else standard input without its last line break.
pub(super) fn given_or_read(expression: Option<&str>, options: &Options) -> Result<String, Error> {
    if let Some(given) = expression {
        return Ok(given.to_owned());
    }
    let read = input::read_text(Path::new("-"), options.get_limits())?;
    Ok(read.trim_end_matches(['\r', '\n']).to_owned())
}

pub(super) fn run(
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
