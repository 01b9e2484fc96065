//! Looks through the files of a run for ConfigMaps, before any Experiment that names one is checked.

use std::path::Path;

use jobcond::Limits;
use jobcond::lint::Linter;
use jobcond::unstable::lint::add_config_maps;

use super::folder::{self, Exclusions, Found};
use crate::input;

/// What can't be read is reported when its turn comes. A pipe is left alone, as it can be read only once.
pub(super) fn gather(
    linter: &mut Linter,
    paths: &[&Path],
    exclusions: &Exclusions,
    limits: &Limits,
) {
    let mut add = |path: &Path| {
        if let Ok(text) = input::read_text(path, limits) {
            add_config_maps(linter, &text);
        }
    };
    for &path in paths.iter().filter(|path| !exclusions.exclude(path)) {
        if path.is_dir() {
            for found in folder::manifests(path, exclusions) {
                if let Ok(Found::File(file)) = found {
                    add(&file);
                }
            }
        } else if path.is_file() && !path.starts_with("/dev") && !input::is_standard_input(path) {
            add(path);
        }
    }
}
