//! `lint --list` and `lint --explain NAME`

use anstyle::Style;
use jobcond::lint;

use crate::output::{Console, Exit, Failure};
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
    let bold = console.style(Style::new().bold());
    console.line(format_args!(
        "{bold}{name}{bold:#} ({})\n\n{}.\n\n{}",
        rule.severity(),
        rule.summary(),
        rule.details()
    ))?;
    for (title, arguments) in [
        ("Flagged", rule.flagged_example()),
        ("Fixed", rule.fixed_example()),
    ] {
        let arguments = arguments.replace('\n', "\n    ");
        console.line(format_args!(
            "\n{bold}{title}:{bold:#}\n    jobcond lint {arguments}"
        ))?;
    }
    console.line(format_args!(
        "\nTo turn it off, pass `--allow {name}`, or in YAML write `# jobcond: allow({name})`."
    ))?;
    Ok(Exit::Success)
}
