//! The parts of a document that a program or a rule may read, as a host sees them.

use std::fmt;

use serde::Serialize;

use crate::syntax::is_key_char;
use crate::text::{backslashed, printable};

/// A place in a document that a [`Program`](crate::Program) or a [`Rule`](crate::Rule) may read.
///
/// A host that holds an object as maps and lists can pass only these parts of it, and gets the same
/// result. At the end of a path, and at each place on the way, it must keep:
///
/// - a string, number, boolean or null as it is;
/// - of an object, the members that some path goes on to;
/// - of an array, its length: an element that no path goes on to may be replaced by `null`;
/// - everything, at the end of a path that [`is_whole`](Self::is_whole).
///
/// The paths may name more than is read, never less. `Display` spells one for people, with `#` for
/// each element, `*` for each member and a last `**` for everything inside.
///
/// ```
/// let program = jobcond::Program::compile(r#"status.conditions.#(type == "Failed").reason"#)?;
/// let paths: Vec<_> = program.paths_read().iter().map(ToString::to_string).collect();
/// assert_eq!(paths, ["status.conditions.#.type", "status.conditions.#.reason.**"]);
/// # Ok::<(), jobcond::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct ReadPath {
    pub(super) steps: Vec<PathStep>,
    #[serde(rename = "whole")]
    pub(super) is_whole: bool,
}

/// One step of a [`ReadPath`]. These are all the ways into a JSON value, so a `match` needs no wildcard.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum PathStep {
    /// To each member of an object that has this key, whatever the case of its ASCII letters.
    Key(String),
    /// To each member of an object.
    EachMember,
    /// To each element of an array.
    EachElement,
}

impl ReadPath {
    /// The steps from the document's root. There are none for the root itself.
    pub fn steps(&self) -> &[PathStep] {
        &self.steps
    }

    /// Whether everything inside the value at its end is needed.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }
}

impl fmt::Display for ReadPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut spelt = Vec::new();
        for step in &self.steps {
            spelt.push(match step {
                PathStep::Key(key) => backslashed(key, |_, c| !is_key_char(c)),
                PathStep::EachMember => "*".to_owned(),
                PathStep::EachElement => "#".to_owned(),
            });
        }
        if self.is_whole {
            spelt.push("**".to_owned());
        }
        f.write_str(&printable(&spelt.join(".")))
    }
}
