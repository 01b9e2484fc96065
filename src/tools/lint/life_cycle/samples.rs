//! A kind's life cycle, parsed on first use.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock};

use serde_json::Value;

use crate::kubernetes::kinds::state_field::CONDITION_TYPE;
use crate::kubernetes::kinds::{self, Kind, Stage, values_at};
use crate::kubernetes::verdict::State;
use crate::tools::lint::wording::{listed_names, shown};

const CONDITIONS: [&str; 3] = ["status", "conditions", "#"];

pub(crate) struct Samples {
    record: Arc<Kind>,
    /// One for each stage.
    objects: OnceCell<Vec<Value>>,
    fingerprint: OnceCell<u64>,
}

fn parse(stage: &Stage) -> Value {
    serde_json::from_slice(stage.json().as_bytes()).expect("it was checked with its file")
}

impl Samples {
    pub(crate) fn of(record: Arc<Kind>) -> Self {
        Self {
            record,
            objects: OnceCell::new(),
            fingerprint: OnceCell::new(),
        }
    }

    pub(crate) fn record(&self) -> &Kind {
        &self.record
    }

    /// A hash of what users' rules say of the kind.
    pub(crate) fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let mut hasher = DefaultHasher::new();
            for (key, json) in self.record.given() {
                (key, json.get()).hash(&mut hasher);
            }
            hasher.finish()
        })
    }

    fn objects(&self) -> &[Value] {
        self.objects
            .get_or_init(|| self.record.life_cycle().iter().map(parse).collect())
    }

    pub(super) fn object(&self, stage: usize) -> &Value {
        &self.objects()[stage]
    }

    /// Each stage, with the index that the other methods take.
    pub(crate) fn stages(&self) -> impl Iterator<Item = (usize, &Stage)> {
        self.record.life_cycle().iter().enumerate()
    }

    /// Whether no controller has seen the object yet. The API server may have given it a `status`.
    pub(crate) fn is_new(&self, stage: usize) -> bool {
        self.lacks_status(stage) || self.record.life_cycle()[stage].name() == "just created"
    }

    pub(super) fn lacks_status(&self, stage: usize) -> bool {
        self.objects()[stage].get("status").is_none()
    }

    /// Whether `ending` has a `status` that no unfinished stage has.
    #[cfg(feature = "yaml")]
    pub(crate) fn shows_its_ending(&self, ending: &Stage) -> bool {
        let status = &parse(ending)["status"];
        let mut unfinished = self.stages().filter(|(_, it)| it.state() == State::Running);
        unfinished.all(|(index, _)| self.objects()[index]["status"] != *status)
    }

    /// Whether the samples' own `kind` is that of the objects that they stand for.
    pub(super) fn state_their_kind(&self) -> bool {
        !self.record.is_wildcard()
    }

    /// What one stage has at `path`.
    pub(crate) fn at(&self, stage: usize, path: &[&str]) -> Vec<&Value> {
        values_at(&self.objects()[stage], path)
    }

    /// What any stage has at `path`.
    pub(crate) fn anywhere(&self, path: &[&str]) -> Vec<&Value> {
        let objects = self.objects().iter();
        objects.flat_map(|object| values_at(object, path)).collect()
    }

    /// The keys that any stage has in the object at `path`. A key may come more than once.
    pub(crate) fn keys_at(&self, path: &[&str]) -> Vec<&str> {
        let objects = self.anywhere(path).into_iter().filter_map(Value::as_object);
        objects
            .flat_map(|it| it.keys())
            .map(String::as_str)
            .collect()
    }

    /// The states that the stages show at `path`, for a kind that lists no `states`. A field of `status`
    /// is taken for a state if all its texts are single words.
    pub(crate) fn unlisted_words(&self, path: &[&str]) -> Vec<&str> {
        let may_be_state =
            matches!(path, ["status", .., key] if !matches!(*key, "message" | "name"));
        if !may_be_state || !self.record.facts().states.is_empty() {
            return Vec::new();
        }
        let is_word = |text: &&str| {
            text.starts_with(char::is_alphabetic)
                && text
                    .chars()
                    .all(|c| c.is_alphabetic() || matches!(c, '_' | '-'))
        };
        let texts = self.anywhere(path).into_iter().filter_map(Value::as_str);
        let texts: Vec<_> = texts.filter(|text| !text.is_empty()).collect();
        if texts.iter().all(is_word) {
            texts
        } else {
            Vec::new()
        }
    }

    /// Whether some way of failing sets the condition of this type to "False", as it does `Running`.
    pub(super) fn is_turned_off_by_failure(&self, condition_type: &str) -> bool {
        let failures = self.stages().filter(|(_, it)| it.state() == State::Failed);
        let mut entries = failures.flat_map(|(stage, _)| self.at(stage, &CONDITIONS));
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
        self.stages().all(|(index, stage)| {
            let mut shown = self.at(index, &path).into_iter().filter_map(Value::as_str);
            stage.may_count_as(state) || !shown.any(|word| words.iter().any(|it| it == word))
        })
    }

    /// The stage's name, and the states that it shows.
    pub(crate) fn describe(&self, stage: usize) -> String {
        let name = shown(self.record.life_cycle()[stage].name());
        if self.lacks_status(stage) {
            return format!("`{name}`, with no `status` yet");
        }
        let mut states = Vec::new();
        for field in &self.record.facts().states {
            if field.path == CONDITION_TYPE && !field.succeeded.is_empty() {
                let entries = self.at(stage, &CONDITIONS).into_iter();
                let true_ones = entries.filter(|entry| entry["status"] == "True");
                let types =
                    listed_names(true_ones.filter_map(|entry| entry["type"].as_str()), "and");
                if types.is_empty() {
                    states.push("no true condition".to_owned());
                } else {
                    states.push(format!("{types} true"));
                }
            } else if !field.path.contains('#') {
                let path: Vec<_> = field.path.split('.').collect();
                if let [Value::String(value)] = self.at(stage, &path)[..] {
                    states.push(format!("`{}` `{}`", shown(&field.path), shown(value)));
                }
            }
        }
        if states.is_empty() {
            format!("`{name}`")
        } else {
            format!("`{name}`, with {}", states.join(" and "))
        }
    }
}

/// Whether some built-in kind of job keeps a number under this key. A rollout's keys, such as
/// `partition`, are as likely to be meant as text.
pub(crate) fn is_counter_name(key: &str) -> bool {
    static NAMES: LazyLock<HashSet<String>> = LazyLock::new(|| {
        let jobs = kinds::all().filter(|kind| !kind.is_ongoing());
        let objects: Vec<_> = jobs.flat_map(Kind::life_cycle).map(parse).collect();
        let mut names = HashSet::new();
        let mut pending: Vec<_> = objects.iter().collect();
        while let Some(value) = pending.pop() {
            match value {
                Value::Array(elements) => pending.extend(elements),
                Value::Object(members) => {
                    let numbers = members.iter().filter(|(_, member)| member.is_number());
                    names.extend(numbers.map(|(name, _)| name.clone()));
                    pending.extend(members.values());
                }
                _ => {}
            }
        }
        names
    });
    NAMES.contains(key)
}
