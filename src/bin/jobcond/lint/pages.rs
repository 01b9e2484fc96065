//! `lint --list` and `lint --explain NAME`

use anstyle::Style;
use jobcond::lint;

use crate::output::{Console, Exit, Failure, Line};
use crate::table::Table;

pub(super) fn list(console: &mut Console) -> Result<Exit, Failure> {
    let mut rules: Vec<_> = lint::rules().collect();
    rules.sort_by_key(|rule| rule.name());
    let mut table = Table::default();
    for rule in rules {
        table.add([rule.name(), &rule.severity().to_string(), rule.summary()]);
    }
    console.lines(table.take_lines())?;
    Ok(Exit::Success)
}

pub(super) fn explain(name: &str, console: &mut Console) -> Result<Exit, Failure> {
    let rule = lint::rule(name)?;
    let bold = |text| Line::default().styled(Style::new().bold(), text);
    console.line(bold(name).plain(format_args!(" ({})", rule.severity())))?;
    console.lines(format!("\n{}.\n\n{}", rule.summary(), rule.details()).lines())?;
    for (title, arguments) in [
        ("Flagged:", rule.flagged_example()),
        ("Fixed:", rule.fixed_example()),
    ] {
        console.lines([Line::default(), bold(title)])?;
        for line in format!("jobcond lint {arguments}").lines() {
            console.line(format_args!("    {line}"))?;
        }
    }
    console.line("")?;
    console.line(format_args!(
        "To turn it off, pass `--allow {name}`, or in YAML write `# jobcond: allow({name})`."
    ))?;
    Ok(Exit::Success)
}
