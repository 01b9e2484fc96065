//! `jobcond indexes`

mod args;
mod causes;
mod list;
mod load;
mod logs;
mod look;
mod map;
mod summary;
mod table;

use jobcond::Options;

pub(super) use args::IndexesArgs;
use args::IndexesFormat;

use super::output::{Console, Exit, Failure};

pub(super) fn run(
    args: &IndexesArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let (report, logs) = load::report(args, options, console)?;
    if !args.list.is_empty() {
        list::print(&report, args, console)?;
        return Ok(Exit::Success);
    }
    match args.output {
        IndexesFormat::Json if args.logs.lines.is_some() => console.json(&logs.json(&report))?,
        IndexesFormat::Json => console.json(&report)?,
        IndexesFormat::Table => {
            summary::print_outlook(&report, console)?;
            summary::print_failed_indexes(&report, console)?;
            map::print(&report, console)?;
            causes::print(&report, &logs, console)?;
            table::print(&report, console)?;
            summary::print_notes(&report, console)?;
        }
    }
    Ok(Exit::Success)
}
