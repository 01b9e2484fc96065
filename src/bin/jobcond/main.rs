//! The `jobcond` command.

fn main() -> std::process::ExitCode {
    jobcond::cli_main()
}
