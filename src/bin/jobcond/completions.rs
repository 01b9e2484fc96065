//! `jobcond completions`

use super::output::{Console, Exit, Failure};

/// Print a script that completes jobcond's commands and options in a shell
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  source <(jobcond completions bash)")]
pub(super) struct CompletionsArgs {
    /// The shell
    shell: clap_complete::Shell,
}

pub(super) fn run(
    args: &CompletionsArgs,
    mut command: clap::Command,
    console: &mut Console,
) -> Result<Exit, Failure> {
    // The generator panics if it can't write, so it gets a buffer rather than a pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "jobcond", &mut script);
    console.lines(String::from_utf8_lossy(&script).trim_end().lines())?;
    Ok(Exit::Success)
}
