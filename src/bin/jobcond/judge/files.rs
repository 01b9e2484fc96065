//! Loads the files of `--rules`.

use std::path::PathBuf;

use jobcond::causes::CauseRules;
use jobcond::lint::manifest_rules;
use jobcond::unstable::{RuleFile, read_rule_file};
use jobcond::{Error, Options};

use crate::input;

/// The rules of the files, each file's over the last one's. `loaded` is shown the name and text of each.
pub(crate) fn load_each(
    files: &[PathBuf],
    options: &Options,
    mut loaded: impl FnMut(&str, &str),
) -> Result<RuleFile, Error> {
    let mut all = RuleFile::default();
    for file in files {
        let text = input::read_text(file, options.get_limits())?;
        let name = file.display().to_string();
        let own = rules_in(&text, options).map_err(|error| error.with_origin(&name))?;
        all.rules.merge(own.rules);
        all.causes.merge(own.causes);
        loaded(&name, &text);
    }
    Ok(all)
}

/// The built-in rules for causes, and over them those of the files.
pub(crate) fn over_builtin(from_files: CauseRules, options: &Options) -> Result<CauseRules, Error> {
    let mut all = CauseRules::builtin_with(options)?;
    all.merge(from_files);
    Ok(all)
}

/// Those of a rule file, or else of the Experiments and workflows that the text has.
fn rules_in(text: &str, options: &Options) -> Result<RuleFile, Error> {
    read_rule_file(text, options).or_else(|not_a_rule_file| {
        Ok(RuleFile {
            rules: manifest_rules(text, options)?.ok_or(not_a_rule_file)?,
            ..RuleFile::default()
        })
    })
}
