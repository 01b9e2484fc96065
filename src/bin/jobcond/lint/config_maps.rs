//! Looks through the files of a run for ConfigMaps, before any Experiment that names one is checked.

use std::path::Path;

use jobcond::Limits;
use jobcond::lint::{Linter, mentions_config_map};

use crate::input;
use crate::input::folder::{self, Depth, Exclusions, Found};

/// What can't be read is reported when its turn comes. A pipe is left alone, as it can be read only once.
pub(super) fn gather(
    linter: &mut Linter,
    paths: &[&Path],
    exclusions: &Exclusions,
    limits: &Limits,
) {
    let mut files = Vec::new();
    let mut has_pipe = false;
    for &path in paths {
        if input::is_standard_input(path) && !path.is_dir() {
            has_pipe = true;
        } else if exclusions.exclude(path) {
            continue;
        } else if path.is_dir() {
            for found in folder::manifests(path, Depth::Any, exclusions) {
                if let Ok(Found::File(file)) = found {
                    files.push(file);
                }
            }
        } else if path.is_file() && !path.starts_with("/dev") {
            files.push(path.to_owned());
        } else {
            has_pipe = true;
        }
    }
    let texts = || files.iter().flat_map(|file| input::read_text(file, limits));
    // Parsing them costs as much as the lint itself, and most runs have no Experiment that needs one.
    if has_pipe || texts().any(|text| mentions_config_map(&text)) {
        for text in texts() {
            linter.add_config_maps(&text);
        }
    }
}
