//! `jobcond fmt` and `jobcond translate`, which each print an expression in other words.

use std::path::Path;

use super::{Console, Exit, Failure, input};
use crate::error::{ErrorKind, Result};
use crate::options::Options;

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

fn given_or_read(expression: Option<&String>, options: &Options) -> Result<String> {
    let read = || {
        Ok(input::read_text(Path::new("-"), &options.limits)?
            .trim_end_matches(['\r', '\n'])
            .to_owned())
    };
    expression.cloned().map_or_else(read, Ok)
}

pub(super) fn format(
    args: &FormatArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let source = given_or_read(args.expression.as_ref(), options)?;
    let formatted = crate::syntax::format(&source, options)?;
    if args.check {
        return Ok(if formatted == source {
            Exit::Success
        } else {
            Exit::Negative
        });
    }
    console.line(formatted).map(|()| Exit::Success)
}

pub(super) fn translate(
    args: &TranslateArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    match crate::translate(&given_or_read(args.expression.as_ref(), options)?, options) {
        Ok(gjson) => console.line(gjson).map(|()| Exit::Success),
        Err(refusal) if refusal.kind() == ErrorKind::Untranslatable => {
            console.aside(refusal.render_with(&console.err_renderer()));
            Ok(Exit::Negative)
        }
        Err(error) => Err(error.into()),
    }
}
