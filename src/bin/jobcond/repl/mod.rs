//! `jobcond repl`

mod commands;
mod complete;
mod editor;
mod input;
mod pipe;
mod session;

use std::io::{self, IsTerminal};

use jobcond::Options;

use crate::judge::RuleFilesArgs;
use crate::output::{Console, Exit, Failure};
use input::{Input, InputArgs};
use session::Session;

/// Try expressions on a document, with completion of its keys
#[derive(Debug, clap::Args)]
#[command(after_help = include_str!("../help/repl.txt"))]
pub(super) struct ReplArgs {
    #[command(flatten)]
    input: InputArgs,

    #[command(flatten)]
    rules: RuleFilesArgs,
}

pub(super) fn run(
    args: &ReplArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let mut session = Session::new(options, args.input.cluster().clone());
    session.use_rules(&args.rules)?;
    if !args.input.is_empty() {
        session.load(Input::of_arguments(&args.input, console)?, console)?;
    }
    if io::stdin().is_terminal() {
        editor::run(session, console)?;
    } else {
        pipe::run(session, console)?;
    }
    Ok(Exit::Success)
}
