//! A kind's life cycle, parsed once.

use std::collections::HashSet;
use std::sync::{LazyLock, OnceLock};

use serde_json::Value;

use crate::kubernetes::kinds::state_field::CONDITION_TYPE;
use crate::kubernetes::kinds::{self, Kind, Stage, values_at};
use crate::kubernetes::verdict::State;
use crate::tools::lint::wording::listed_names;

const CONDITIONS: [&str; 3] = ["status", "conditions", "#"];

pub(crate) struct Samples {
    record: &'static Kind,
    stages: &'static [Stage],
    /// One for each stage.
    objects: Vec<Value>,
}

impl Samples {
    pub(crate) fn of(record: &'static Kind) -> &'static Self {
        static BY_KIND: LazyLock<Vec<OnceLock<Samples>>> =
            LazyLock::new(|| kinds::all().map(|_| OnceLock::new()).collect());
        let is_record =
            |kind: &Kind| kind.name() == record.name() && kind.group() == record.group();
        let index = kinds::all()
            .position(is_record)
            .expect("every record is listed");
        BY_KIND[index].get_or_init(|| {
            let stages = record.life_cycle();
            let parse = |stage: &Stage| {
                serde_json::from_str(stage.json()).expect("a test parses every sample")
            };
            Self {
                record,
                objects: stages.iter().map(parse).collect(),
                stages,
            }
        })
    }

    pub(crate) fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.stages.iter()
    }

    /// What one stage has at `path`.
    pub(super) fn at(&self, stage: usize, path: &[&str]) -> Vec<&Value> {
        values_at(&self.objects[stage], path)
    }

    /// What any stage has at `path`.
    pub(crate) fn anywhere(&self, path: &[&str]) -> Vec<&Value> {
        let objects = self.objects.iter();
        objects.flat_map(|object| values_at(object, path)).collect()
    }

    /// Whether some way of failing sets the condition of this type to "False", as it does `Running`.
    pub(super) fn is_turned_off_by_failure(&self, condition_type: &str) -> bool {
        let failures =
            (0..self.stages.len()).filter(|&stage| self.stages[stage].state() == State::Failed);
        let mut entries = failures.flat_map(|stage| self.at(stage, &CONDITIONS));
        entries.any(|entry| entry["type"] == condition_type && entry["status"] == "False")
    }

    pub(crate) fn has_one_condition_type(&self) -> bool {
        let entries = self.anywhere(&CONDITIONS).into_iter();
        entries
            .filter_map(|entry| entry["type"].as_str())
            .collect::<HashSet<_>>()
            .len()
            == 1
    }

    /// Whether the field at `path` has one of `words` only at stages that may count as `state`.
    pub(crate) fn shows_only_for(&self, state: State, path: &str, words: &[String]) -> bool {
        let path: Vec<_> = path.split('.').collect();
        self.stages().enumerate().all(|(index, stage)| {
            let mut shown = self.at(index, &path).into_iter().filter_map(Value::as_str);
            stage.may_count_as(state) || !shown.any(|word| words.iter().any(|it| it == word))
        })
    }

    /// The stage's name, and the states that it shows.
    pub(crate) fn describe(&self, stage: usize) -> String {
        let name = self.stages[stage].name();
        if self.at(stage, &["status"]).is_empty() {
            return format!("`{name}`, with no `status` yet");
        }
        let mut shown = Vec::new();
        for field in &self.record.facts().states {
            if field.path == CONDITION_TYPE && !field.succeeded.is_empty() {
                let entries = self.at(stage, &CONDITIONS).into_iter();
                let true_ones = entries.filter(|entry| entry["status"] == "True");
                let types =
                    listed_names(true_ones.filter_map(|entry| entry["type"].as_str()), "and");
                if types.is_empty() {
                    shown.push("no true condition".to_owned());
                } else {
                    shown.push(format!("{types} true"));
                }
            } else if !field.path.contains('#') {
                let path: Vec<_> = field.path.split('.').collect();
                if let [Value::String(value)] = self.at(stage, &path)[..] {
                    shown.push(format!("`{}` `{value}`", field.path));
                }
            }
        }
        if shown.is_empty() {
            format!("`{name}`")
        } else {
            format!("`{name}`, with {}", shown.join(" and "))
        }
    }
}

/// Whether some built-in kind of job keeps a number under this key. A rollout's keys, such as
/// `partition`, are as likely to be meant as text.
pub(crate) fn is_counter_name(key: &str) -> bool {
    static NAMES: LazyLock<HashSet<&'static str>> = LazyLock::new(|| {
        let mut names = HashSet::new();
        let mut pending: Vec<_> = kinds::all()
            .filter(|kind| !kind.is_ongoing())
            .flat_map(|kind| &Samples::of(kind).objects)
            .collect();
        while let Some(value) = pending.pop() {
            match value {
                Value::Array(elements) => pending.extend(elements),
                Value::Object(members) => {
                    let numbers = members.iter().filter(|(_, member)| member.is_number());
                    names.extend(numbers.map(|(name, _)| name.as_str()));
                    pending.extend(members.values());
                }
                _ => {}
            }
        }
        names
    });
    NAMES.contains(key)
}
