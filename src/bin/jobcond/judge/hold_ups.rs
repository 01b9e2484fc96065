//! Warns of a running object that may never finish by itself, so that no wait on it hangs in silence.

use jobcond::text::abridged;
use jobcond::unstable::hold_up;
use jobcond::{Program, kinds};

use crate::input::PlacedObject;
use crate::output::Console;

/// Bounds the noise of a long List, and the memory of a long wait. docs/rules.md states this limit.
const MOST_WARNINGS: usize = 20;
const LONGEST_TEXT: usize = 500;

/// For the objects of one kind.
pub(super) struct HoldUps {
    program: &'static Program,
    /// The namespace, name and text of each warning so far.
    told: Vec<[String; 3]>,
}

impl HoldUps {
    /// `None` if nothing is known to hold this kind up.
    pub(super) fn of(group: &str, kind: &str) -> Option<Self> {
        Some(Self {
            program: hold_up(kinds::get(group, kind)?)?,
            told: Vec::new(),
        })
    }

    /// Warns of what holds a running object up, unless that has been said.
    pub(super) fn review(&mut self, object: &PlacedObject<'_>, console: &mut Console) {
        if self.told.len() >= MOST_WARNINGS {
            return;
        }
        // A field of the wrong type must not cost the object its verdict.
        let Ok(value) = self.program.eval(object.document()) else {
            return;
        };
        let Some(text) = value.as_str().filter(|text| !text.is_empty()) else {
            return;
        };
        let text = abridged(&text, LONGEST_TEXT);
        let warning = [object.namespace(), object.name(), Some(&text)]
            .map(|part| part.unwrap_or_default().to_owned());
        if !self.told.contains(&warning) {
            self.told.push(warning);
            console.warn(&format!("{object} is still Running: {text}"));
        }
    }
}
