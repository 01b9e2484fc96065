//! What the command's `lint`, and the warnings of `check` and `wait`, need.

#[cfg(feature = "yaml")]
pub use crate::tools::lint::file::{may_name_config_map, require_manifest};
pub use crate::tools::lint::kind_choice::{kind_meant, sole_kind};
pub use crate::tools::lint::misreading::Misreadings;
pub use crate::tools::lint::overlay::Overlay;
use crate::tools::lint::{Finding, Severity};
#[cfg(feature = "yaml")]
use crate::{error::Result, tools::lint::Linter};

/// As [`Linter::file`], but `None` if the text has nothing to check.
#[cfg(feature = "yaml")]
pub fn named_file(linter: &Linter, text: &str) -> Result<Option<Vec<Finding>>> {
    linter.named_file(text)
}

/// Takes in the ConfigMaps of `text`, for Experiments that have their template in another file.
#[cfg(feature = "yaml")]
pub fn add_config_maps(linter: &mut Linter, text: &str) {
    linter.add_config_maps(text);
}

/// The same finding, for a command that goes on in spite of it.
pub fn into_warning(mut finding: Finding) -> Finding {
    finding.severity = Severity::Warning;
    finding
}
