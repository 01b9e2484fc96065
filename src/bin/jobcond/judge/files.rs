//! Loads the rule files of `--rules` and `JOBCOND_RULES`.

use std::env;
use std::path::{Path, PathBuf};

use jobcond::lint::{Linter, looks_like_rule_file, manifest_rules};
use jobcond::{Error, ErrorKind, Options, RuleSet};

use crate::input;
use crate::input::folder::{self, Depth, Exclusions, Found};
use crate::lint::warn;
use crate::output::Console;

const VARIABLE: &str = "JOBCOND_RULES";

#[derive(Clone, Debug, Default, clap::Args)]
#[group(skip)]
pub(crate) struct RuleFilesArgs {
    /// A rule file or a folder of them, or a Katib Experiment or an Argo workflow, to lay over the built-in rules
    /// and those of JOBCOND_RULES; may be repeated
    #[arg(long, value_name = "FILE|FOLDER")]
    rules: Vec<PathBuf>,
}

impl RuleFilesArgs {
    /// Whether the flag or the variable names any.
    pub(crate) fn names_any(&self) -> bool {
        !self.rules.is_empty() || !from_environment().is_empty()
    }

    /// The built-in rules and causes, then those of the variable, then those of the flag, each file's over the last.
    /// Given a console, it warns of each file's findings.
    pub(crate) fn load(
        &self,
        options: &Options,
        mut console: Option<&mut Console>,
    ) -> Result<RuleSet, Error> {
        let mut all = RuleSet::builtin_with(options);
        for path in from_environment() {
            lay(&path, &mut all, options, console.as_deref_mut())
                .map_err(|error| error.with_context(VARIABLE))?;
        }
        for path in &self.rules {
            lay(path, &mut all, options, console.as_deref_mut())?;
        }
        Ok(all)
    }
}

fn from_environment() -> Vec<PathBuf> {
    let list = env::var_os(VARIABLE).unwrap_or_default();
    let paths = env::split_paths(&list);
    paths.filter(|path| !path.as_os_str().is_empty()).collect()
}

fn lay(
    path: &Path,
    all: &mut RuleSet,
    options: &Options,
    mut console: Option<&mut Console>,
) -> Result<(), Error> {
    let mut lay_text = |path: &Path, text: &str| {
        let name = &path.display().to_string();
        let own = rules_in(text, options).map_err(|error| error.with_origin(name))?;
        if let Some(console) = &mut console {
            let linter = Linter::new().options(options.clone()).rules(all.clone());
            for finding in linter.file(text).unwrap_or_default() {
                warn(finding.with_origin(name), console);
            }
        }
        all.merge(own);
        Ok(())
    };
    let limits = options.get_limits();
    if !path.is_dir() {
        return lay_text(path, &input::read_text(path, limits)?);
    }
    let mut has_any = false;
    for found in folder::manifests(path, Depth::Any, &Exclusions::none()) {
        let Found::File(file) = found? else { continue };
        let text = input::read_text(&file, limits)?;
        // A team's folder may hold samples and manifests too.
        if looks_like_rule_file(&text, limits) {
            lay_text(&file, &text)?;
            has_any = true;
        }
    }
    if !has_any {
        let error = Error::new(ErrorKind::Rules, "there is no rule file in this folder").with_help(
            "a rule file ends in `.yaml`, `.yml` or `.json`, and has `version: 1` and `rules`",
        );
        return Err(error.with_origin(path.display().to_string()));
    }
    Ok(())
}

/// Those of a rule file, or else of the Experiments and workflows that the text has.
fn rules_in(text: &str, options: &Options) -> Result<RuleSet, Error> {
    RuleSet::from_yaml(text, options)
        .or_else(|not_a_rule_file| manifest_rules(text, options)?.ok_or(not_a_rule_file))
}
