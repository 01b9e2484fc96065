//! Tells whether the samples show every word that a test of a state asks for.

use serde_json::Value;

use super::samples::Samples;
use crate::kubernetes::kinds::state_field::{CONDITION_STATUS, CONDITION_TYPE, StateField};
use crate::tools::lint::knowledge::is_at;
use crate::tools::lint::setting::Setting;
use crate::tools::lint::walk::{Facts, LiteralTest};

/// The keys of texts that are one of a few words, in any kind.
const WORD_KEYS: [&str; 5] = ["type", "status", "reason", "phase", "state"];

/// A field that holds one of a few words.
pub(super) struct Words<'w> {
    path: &'w [&'w str],
    states: Option<&'w StateField>,
    /// In the samples.
    shown: Vec<&'w Value>,
}

impl<'w> Words<'w> {
    /// `None` if the text at `path` is not one of a few words.
    pub(super) fn at(path: &'w [&'w str], setting: &'w Setting<'_>) -> Option<Self> {
        let (states, samples) = (setting.states_at(path), setting.samples());
        let is_word = states.is_some()
            || path.last().is_some_and(|key| WORD_KEYS.contains(key))
            || !samples.unlisted_words(path).is_empty();
        is_word.then(|| Self {
            path,
            states,
            shown: samples.anywhere(path),
        })
    }

    /// Whether the samples show all that `test` asks of the field, which it reads `times` times.
    /// `may_meet_unseen` tells that they do so only for outcomes.
    pub(super) fn are_exhaustive(
        &self,
        test: &Facts<'_>,
        times: usize,
        may_meet_unseen: bool,
    ) -> bool {
        let is_of_field = |it: &&LiteralTest<'_>| it.subject.path() == Some(self.path);
        let tests: Vec<_> = test.tests.iter().filter(is_of_field).collect();
        let are_tested_and_shown = tests.len() >= times && self.are_shown(&tests);
        if may_meet_unseen {
            are_tested_and_shown && self.are_outcomes(&tests, test.cx.setting.samples())
        } else {
            are_tested_and_shown || self.are_all_shown()
        }
    }

    fn has_sample(&self, word: &str) -> bool {
        self.shown.iter().any(|value| **value == word)
    }

    /// That a condition is never "False" or "Unknown" is just what the samples tell.
    fn is_condition_status(&self) -> bool {
        is_at(self.path, CONDITION_STATUS) && self.has_sample("True")
    }

    fn are_all_shown(&self) -> bool {
        let is_complete = |states: &StateField| {
            states.is_complete && states.all().all(|word| self.has_sample(word))
        };
        self.is_condition_status() || self.states.is_some_and(is_complete)
    }

    /// Whether the samples have each word that `tests` name.
    fn are_shown(&self, tests: &[&LiteralTest<'_>]) -> bool {
        let names_shown = |test: &&LiteralTest<'_>| {
            test.selects()
                && test
                    .literals
                    .iter()
                    .all(|literal| self.has_sample(literal.text))
        };
        self.are_all_shown() || tests.iter().all(names_shown)
    }

    /// Whether `tests` ask how the job ended, and not in what circumstances.
    fn are_outcomes(&self, tests: &[&LiteralTest<'_>], samples: &Samples) -> bool {
        let Some(states) = self.states else {
            return self.is_condition_status();
        };
        // A field that stands once has one value at a time.
        if !states.path.contains('#') || self.is_condition_status() {
            return true;
        }
        let is_outcome = |word: &str| {
            states
                .succeeded
                .iter()
                .chain(&states.failed)
                .any(|it| it == word)
                || (states.path == CONDITION_TYPE && samples.is_turned_off_by_failure(word))
        };
        let mut literals = tests.iter().flat_map(|test| &test.literals);
        literals.all(|literal| is_outcome(literal.text))
    }
}
