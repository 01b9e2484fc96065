//! Works out, from the fields that a test reads, how far its answer on a sample carries over to real jobs.

use serde_json::Value;

use super::reading::{self, fields_read};
use super::samples::Samples;
use super::variation::{Leeway, is_in_list};
use super::words::Words;
use crate::sort;
use crate::tools::lint::halves::Half;
use crate::tools::lint::walk::Facts;

/// From the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Certainty {
    /// It is the answer for a job with the sample's `spec`, whose counts of 1 are 1 too. Every count starts so.
    First,
    /// It is the answer for any job with the sample's `spec`.
    Example,
    /// It is the answer whatever the job's size.
    Sure,
    /// And the samples show every value that the test asks for.
    Exhaustive,
}

/// What it takes to trust a test's answer at one stage.
pub(super) struct Footing<'a> {
    /// The most that the answer can have.
    pub(super) certainty: Certainty,
    /// It must be the same for each value of these fields.
    pub(super) open_fields: Vec<(Vec<&'a str>, Leeway)>,
    /// Whether it holds a sample's numbers against each other. It must be the same for a larger job.
    pub(super) relates_numbers: bool,
}

impl Footing<'_> {
    /// For an answer that is taken as the sample gives it.
    pub(super) fn as_given(certainty: Certainty) -> Self {
        Self {
            certainty,
            open_fields: Vec::new(),
            relates_numbers: false,
        }
    }

    /// A sample's counts fit each other and its `spec`, but are those of just one job.
    fn relate_counts(&mut self) {
        self.certainty = Certainty::Example;
        self.relates_numbers = true;
    }
}

/// What the samples tell of a field.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Its value: it is a state or a flag.
    Fixed,
    /// Whether it is there and has items, but not how many.
    Items,
    /// Whether it is there, and for a number whether it is zero.
    Example(Leeway),
    /// A flag in `spec`. Where a sample lacks it, a real job may have any.
    Flag,
    /// A number in `spec`, which fits the sample's counters and is otherwise the user's choice.
    Size,
    /// Nothing, if the sample has the object that this many of its keys lead to.
    Unknown { below: usize },
}

/// The fields that one test reads.
pub(super) struct Reads<'a> {
    fields: Vec<(Vec<&'a str>, Role)>,
    is_plain: bool,
    counts_items: bool,
    relates_numbers: bool,
    is_exhaustive: bool,
}

impl<'a> Reads<'a> {
    /// `None` if no sample can answer it. `may_meet_unseen` tells that only outcomes are exhaustive.
    pub(super) fn of(test: &Facts<'a>, may_meet_unseen: bool) -> Option<Self> {
        if !reading::is_traceable(test) {
            return None;
        }
        let setting = test.cx.setting;
        let counts_items = reading::counts_items(test);
        let mut reads: Vec<_> = fields_read(test).into_iter().collect();
        sort::by_key(&mut reads, |(path, _)| path.clone());
        // `@values` makes a text the only element of a list.
        let is_in_text = |path: &[&str]| match path {
            [list @ .., "#"] => setting
                .samples()
                .anywhere(list)
                .iter()
                .any(|it| it.is_string()),
            _ => false,
        };
        let is_plain = reading::is_plain(test) && !reads.iter().any(|(path, _)| is_in_text(path));
        reads.retain(|(path, _)| !is_in_text(path));

        let mut fields = Vec::new();
        let mut is_exhaustive = true;
        for (index, (path, times)) in reads.iter().enumerate() {
            let next = reads.get(index + 1).map(|(next, _)| &next[..]);
            let inner_key = next.and_then(|next| next.strip_prefix(&path[..])?.first());
            match inner_key {
                None => {}
                Some(&("#" | "*")) if counts_items => {
                    fields.push((path.clone(), Role::Items));
                    continue;
                }
                Some(_) => continue,
            }
            let values = setting.samples().anywhere(path);
            let value = values.into_iter().find(|value| !value.is_null());
            let is_prose = matches!(path[..], [.., "message" | "name"]);
            let role = match (path[0], value) {
                ("kind", _) if setting.samples().state_their_kind() => Role::Fixed,
                ("spec", Some(Value::Object(_))) if path.len() == 1 => Role::Items,
                ("spec", Some(Value::Bool(_))) => Role::Flag,
                ("spec", Some(Value::Number(_))) => Role::Size,
                ("status", Some(Value::Object(_) | Value::Array(_))) => Role::Items,
                ("status", Some(Value::String(_))) if !is_prose => match Words::at(path, setting) {
                    Some(words) => {
                        is_exhaustive &= words.are_exhaustive(test, *times, may_meet_unseen);
                        Role::Fixed
                    }
                    None => Role::Example(Leeway::Text),
                },
                ("status", Some(value @ (Value::Number(_) | Value::Bool(_)))) => {
                    // The samples have few items, and a failure may leave the counters at anything.
                    is_exhaustive &= test.cx.half == Some(Half::Success) && !path.contains(&"#");
                    match value {
                        Value::Number(_) => Role::Example(Leeway::Count),
                        _ => Role::Fixed,
                    }
                }
                ("status", _) => {
                    is_exhaustive = false;
                    let is_shown =
                        |len: &usize| !setting.samples().anywhere(&path[..*len]).is_empty();
                    let below = (1..path.len()).rev().find(is_shown).unwrap_or(0);
                    Role::Unknown { below }
                }
                _ => Role::Unknown { below: 0 },
            };
            fields.push((path.clone(), role));
        }

        let reads_status = fields.iter().any(|(path, _)| path[0] == "status");
        let reads_size = fields.iter().any(|(_, role)| *role == Role::Size);
        Some(Self {
            is_plain,
            counts_items,
            relates_numbers: reads_status
                && (reading::compares_fields(test) || (reads_size && reading::computes(test))),
            is_exhaustive,
            fields,
        })
    }

    /// `None` if the answer on this stage's sample says nothing.
    pub(super) fn footing_at(&self, stage: usize, samples: &Samples) -> Option<Footing<'a>> {
        let mut footing = Footing::as_given(match self.is_exhaustive {
            true => Certainty::Exhaustive,
            false => Certainty::Sure,
        });
        let has = |path: &[&str]| samples.at(stage, path).iter().any(|it| is_set(it));
        let has_size = self.fields.iter().any(|(_, role)| *role == Role::Size);
        for (path, role) in &self.fields {
            let is_new = path[0] == "status" && samples.is_new(stage);
            let leeway = match *role {
                Role::Fixed => continue,
                Role::Items if self.is_plain || !has(path) => continue,
                Role::Example(_) if !has(path) => continue,
                Role::Example(Leeway::Count) if self.relates_numbers => {
                    footing.relate_counts();
                    continue;
                }
                Role::Items if self.relates_numbers && self.counts_items && has_size => {
                    footing.relate_counts();
                    continue;
                }
                // A real job has other items.
                Role::Items => return None,
                Role::Example(leeway) => leeway,
                Role::Flag if has(path) => continue,
                Role::Size if self.relates_numbers && has(path) => {
                    footing.relates_numbers = true;
                    continue;
                }
                Role::Unknown { below }
                    if is_new || !has_object(samples, stage, &path[..below]) =>
                {
                    continue;
                }
                Role::Flag | Role::Size | Role::Unknown { .. } => Leeway::Any,
            };
            if !self.is_plain || (leeway == Leeway::Any && is_in_list(path)) {
                return None;
            }
            footing.open_fields.push((path.clone(), leeway));
        }
        Some(footing)
    }
}

fn has_object(samples: &Samples, stage: usize, path: &[&str]) -> bool {
    samples.at(stage, path).iter().any(|value| !value.is_null())
}

fn is_set(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Array(elements) => !elements.is_empty(),
        _ => *value != 0,
    }
}
