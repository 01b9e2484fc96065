//! Where the facts of a record come from.

use serde::Deserialize;

/// The source code that a kind's record was read from.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[serde(expecting = "a mapping of `repository`, `revision` and `files`")]
pub struct Upstream {
    repository: String,
    revision: String,
    #[serde(default)]
    files: Vec<String>,
    #[serde(default)]
    second_hand: bool,
}

impl Upstream {
    /// The repository. That of a built-in kind is on GitHub, as `owner/name`.
    pub fn repository(&self) -> &str {
        &self.repository
    }

    /// The tag or commit that was read.
    pub fn revision(&self) -> &str {
        &self.revision
    }

    /// The main files that were read, from the root of the repository.
    pub fn files(&self) -> &[String] {
        &self.files
    }

    /// Whether this is the kind's own controller. If not, it is a project that reads the kind's
    /// status, and the life cycle may lack stages.
    pub fn is_controller(&self) -> bool {
        !self.second_hand
    }
}
