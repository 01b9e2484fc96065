//! Spells logic as filters and selectors.

use super::test::{GjsonLogic, GjsonTest};

const IN_STATUS: &str = "status.";

/// The steps that keep the elements of an array for which a condition holds.
pub(super) struct ElementFilter {
    pub(super) steps: String,
    /// Whether the last step is a `#(..)#`.
    pub(super) ends_in_query: bool,
}

impl GjsonLogic {
    pub(super) fn filter(self) -> ElementFilter {
        let is_gjsons_own =
            self.is_only_tests() && !self.has_test(&GjsonTest::starts_with_list_or_modifier);
        let may_pass_a_scalar = self.is_about_itself() || self.holds_on_nothing();
        if is_gjsons_own || !may_pass_a_scalar {
            return ElementFilter {
                steps: self.queries(),
                ends_in_query: true,
            };
        }
        // Logic takes paths, and a test with a path fails on a scalar. So each element gets an
        // array around it.
        let queries = self.map_paths(from_first_element).queries();
        ElementFilter {
            steps: format!("#.[@this]|{queries}|@flatten"),
            ends_in_query: false,
        }
    }

    /// Its tests as filters in a row, for elements that are containers.
    fn queries(self) -> String {
        let test = match self {
            Self::All(parts) if parts.is_empty() => "@this".to_owned(),
            Self::All(parts) => {
                let queries: Vec<_> = parts.into_iter().map(Self::queries).collect();
                return queries.join("|");
            }
            Self::Test(test) => {
                let (path, check) = test.into_plain();
                path + &check
            }
            Self::Any(_) => self.selector() + ".0",
            Self::Not(inner) => match *inner {
                Self::Test(GjsonTest::Plain { path, check }) if check.is_empty() => {
                    format!("[{path}].#==0")
                }
                Self::Any(_) => inner.selector() + ".#==0",
                inner => format!("[{}].@flatten.#==0", inner.selector()),
            },
        };
        format!("#({test})#")
    }

    fn selector(self) -> String {
        match self {
            Self::Test(GjsonTest::Witness(selector)) => selector,
            Self::Any(parts) => union(parts.into_iter().map(Self::selector)),
            _ => format!("[@this].{}", self.queries()),
        }
    }

    /// A selector whose first element Katib can read for a reason and a message.
    pub(super) fn result_selector(self) -> String {
        match self {
            Self::Test(GjsonTest::Witness(selector)) => selector,
            Self::Any(parts) => union(parts.into_iter().map(Self::result_selector)),
            Self::All(mut parts) if let Some(first) = parts.iter().position(Self::has_witness) => {
                let witness = parts.remove(first).result_selector();
                format!("[@this].{}|0|{witness}", Self::All(parts).queries())
            }
            // Without a witness, the reason and the message are those of `status`.
            _ if self.is_about_status() => {
                let inside = self.map_paths(|path| path[IN_STATUS.len()..].to_owned());
                format!("status.[@this].{}", inside.queries())
            }
            _ => self.selector(),
        }
    }

    /// Whether it reads only `status`, and can't hold without one.
    fn is_about_status(&self) -> bool {
        !self.holds_on_nothing() && !self.has_test(&|test| !test.path().starts_with(IN_STATUS))
    }
}

fn union(selectors: impl Iterator<Item = String>) -> String {
    let selectors: Vec<_> = selectors.collect();
    format!("[{}].@flatten", selectors.join(","))
}

fn from_first_element(path: String) -> String {
    if path.is_empty() {
        "0".to_owned()
    } else if path.starts_with('!') {
        format!("0|{path}")
    } else {
        format!("0.{path}")
    }
}
