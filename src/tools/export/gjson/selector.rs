//! Spells logic as filters and selectors.

use super::test::{GjsonLogic, GjsonTest, makes_something_of_nothing};
use crate::error::Result;
use crate::tools::export::budget::Budget;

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
        if is_gjsons_own || !self.may_pass_a_scalar() {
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
            Self::Any(parts) => union(&Vec::from_iter(parts.into_iter().map(Self::selector))),
            _ => format!("[@this].{}", self.queries()),
        }
    }

    /// A selector whose first element Katib can read for a reason and a message: the witness, else
    /// what the selector `next_witness` gives, else `status`.
    pub(super) fn result_selector(
        self,
        next_witness: Option<&str>,
        budget: &Budget,
    ) -> Result<String> {
        let selector = match self {
            Self::Test(GjsonTest::Witness(selector)) => selector,
            Self::Any(parts) => {
                let mut selectors = Vec::new();
                for part in parts {
                    selectors.push(part.result_selector(next_witness, budget)?);
                }
                union(&selectors)
            }
            Self::All(mut parts) if let Some(first) = parts.iter().position(Self::has_witness) => {
                let witness = first_witness(&parts, next_witness, budget)?;
                parts.remove(first);
                Self::All(parts).guarding(&witness)
            }
            _ if let Some(next_witness) = next_witness => self.guarding(next_witness),
            _ if self.is_about_status() => {
                let inside = self.map_paths(|path| path[IN_STATUS.len()..].to_owned());
                format!("status.[@this].{}", inside.queries())
            }
            // `@join` gives `{}` where there is no status, so that this still holds.
            _ => self.selector() + ".[status].@join",
        };
        budget.spend(selector.len())?;
        Ok(selector)
    }

    /// A selector that gives what `selector` does, but only where this holds.
    fn guarding(self, selector: &str) -> String {
        format!("[@this].{}|0|{selector}", self.queries())
    }

    /// Whether it reads only fields of `status`, and can't hold without one.
    fn is_about_status(&self) -> bool {
        let reads_field = |test: &GjsonTest| {
            let inside = test.path().strip_prefix(IN_STATUS);
            inside.is_some_and(|path| !makes_something_of_nothing(path))
        };
        !self.holds_on_nothing() && !self.has_test(&|test| !reads_field(test))
    }
}

/// The result selector of the first of `parts` that may have a witness. Where that holds without
/// one, the next is asked.
fn first_witness(
    parts: &[GjsonLogic],
    next_witness: Option<&str>,
    budget: &Budget,
) -> Result<String> {
    let mut asked = Vec::new();
    for part in parts.iter().filter(|part| part.has_witness()) {
        asked.push(part.clone());
        if part.always_has_witness() {
            break;
        }
    }
    let mut selector = next_witness.map(str::to_owned);
    for part in asked.into_iter().rev() {
        selector = Some(part.result_selector(selector.as_deref(), budget)?);
    }
    Ok(selector.unwrap_or_default())
}

fn union(selectors: &[String]) -> String {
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
