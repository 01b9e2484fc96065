//! Where the facts of a record come from.

/// The source code that a kind's record was read from.
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[serde(expecting = "a mapping of `repository`, `revision` and `files`")]
#[non_exhaustive]
pub struct Upstream {
    /// That of a built-in kind is on GitHub, as `owner/name`.
    pub repository: String,
    /// The tag or commit that was read.
    pub revision: String,
    /// The main files that were read, from the root of the repository.
    #[serde(default)]
    pub files: Vec<String>,
    /// Whether it is not the kind's controller, but only reads its status. The life cycle may then lack stages.
    #[serde(default)]
    pub second_hand: bool,
}
