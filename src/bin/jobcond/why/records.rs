//! The answers of the records in the input. Each stands apart from the others, and from any objects beside them.

use std::collections::HashMap;
use std::time::SystemTime;

use jobcond::diagnosis::{Judge, Recording};
use jobcond::{Diagnosis, Error};

use crate::input::PlacedObject;
use crate::output::Console;
use crate::record::name::WorkloadKey;

/// More of one workload are all shown, as comparing each with each would take too long.
const MOST_COMPARED: usize = 16;

#[derive(Default)]
pub(super) struct Records {
    /// `None` where another has superseded it.
    answers: Vec<Option<Diagnosis>>,
    /// Positions in `answers`.
    by_workload: HashMap<WorkloadKey, Vec<usize>>,
}

/// What the user has given to judge records with, in place of their own answers.
pub(super) struct Rejudging<'a> {
    pub(super) judge: &'a Judge,
    pub(super) now: Option<SystemTime>,
}

impl Records {
    pub(super) fn add(
        &mut self,
        record: &PlacedObject<'_>,
        rejudging: Option<Rejudging<'_>>,
    ) -> Result<(), Error> {
        let place = record.place.to_string();
        let recording = Recording::read(record).map_err(|error| error.with_context(&place))?;
        let mut answer = match rejudging {
            Some(Rejudging { judge, now }) => recording.judge_again(judge, now),
            None => recording.answer(),
        };
        answer.place = Some(place);

        let others = self.by_workload.entry(WorkloadKey::of(&answer));
        let others = others.or_default();
        for &position in others.iter().rev().take(MOST_COMPARED) {
            let slot = &mut self.answers[position];
            if slot.as_ref().is_some_and(|it| it.supersedes(&answer)) {
                return Ok(());
            }
            slot.take_if(|it| answer.supersedes(it));
        }
        others.push(self.answers.len());
        self.answers.push(Some(answer));
        Ok(())
    }

    /// The oldest first. It prints what casts doubt on them.
    pub(super) fn into_answers(self, console: &mut Console) -> Vec<Diagnosis> {
        let mut answers = Vec::from_iter(self.answers.into_iter().flatten());
        answers.sort_by_key(|it| it.recorded.map(|it| it.time));
        for answer in &answers {
            let place = answer.place.as_deref().unwrap_or_default();
            for doubt in answer.warnings.iter().filter(|it| !it.is_about_causes()) {
                console.warn(&format!("{place}: {answer}: {doubt}"));
            }
        }
        answers
    }
}
