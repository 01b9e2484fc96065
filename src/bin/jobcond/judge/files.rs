//! Loads the files of `--rules`.

use std::path::PathBuf;

use jobcond::unstable::input::experiment_rules;
use jobcond::{Error, Options, RuleSet};

use crate::input;

/// The built-in rules, overridden by those of each file in turn.
pub(crate) fn load_rules(files: &[PathBuf], options: &Options) -> Result<RuleSet, Error> {
    let mut rules = RuleSet::builtin_with(options)?;
    rules.merge(load_each(files, options, |_, _| {})?);
    Ok(rules)
}

/// The rules of the files alone. `loaded` is shown the name and text of each.
pub(super) fn load_each(
    files: &[PathBuf],
    options: &Options,
    mut loaded: impl FnMut(&str, &str),
) -> Result<RuleSet, Error> {
    let mut rules = RuleSet::new();
    for file in files {
        let text = input::read_text(file, options.get_limits())?;
        let name = file.display().to_string();
        rules.merge(rules_in(&text, options).map_err(|error| error.with_origin(&name))?);
        loaded(&name, &text);
    }
    Ok(rules)
}

/// Those of a rule file, or else of the Experiments that the text has.
fn rules_in(text: &str, options: &Options) -> Result<RuleSet, Error> {
    RuleSet::from_yaml(text, options)
        .or_else(|not_a_rule_file| experiment_rules(text, options)?.ok_or(not_a_rule_file))
}
