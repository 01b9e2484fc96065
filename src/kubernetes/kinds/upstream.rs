//! Where the facts of a record come from.

/// The source code that a kind's record was read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Upstream {
    repository: &'static str,
    revision: &'static str,
    files: &'static [&'static str],
    is_controller: bool,
}

impl Upstream {
    /// The code of the controller that writes the kind's status.
    pub(super) const fn controller(
        repository: &'static str,
        revision: &'static str,
        files: &'static [&'static str],
    ) -> Self {
        Self {
            repository,
            revision,
            files,
            is_controller: true,
        }
    }

    /// The code of another project that reads the kind's status.
    pub(super) const fn second_hand(
        repository: &'static str,
        revision: &'static str,
        files: &'static [&'static str],
    ) -> Self {
        Self {
            is_controller: false,
            ..Self::controller(repository, revision, files)
        }
    }

    /// The repository on GitHub, as `owner/name`.
    pub fn repository(&self) -> &'static str {
        self.repository
    }

    /// The tag or commit that was read.
    pub fn revision(&self) -> &'static str {
        self.revision
    }

    /// The main files that were read, from the root of the repository.
    pub fn files(&self) -> &'static [&'static str] {
        self.files
    }

    /// Whether this is the kind's own controller. If not, it is a project that reads the kind's
    /// status, and the life cycle may lack stages.
    pub fn is_controller(&self) -> bool {
        self.is_controller
    }
}
