//! The labels of a series: their names, and a bound on their values.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroUsize;
use std::str::FromStr;

use jobcond::text::{abridged, printable};
use jobcond::{Error, ErrorKind};

use crate::output::LONGEST_NAME;

pub(super) const GROUP: &str = "group";
pub(super) const KIND: &str = "kind";
pub(super) const NAMESPACE: &str = "namespace";
pub(super) const STANDING: &str = "standing";
pub(super) const CAUSE: &str = "cause";

const PROMETHEUS_OWN: [&str; 4] = ["instance", "job", "le", "quantile"];

/// Stands for the values beyond the cap. Kubernetes allows no brackets in a label, so it is no real one.
const OTHER: &str = "(other)";

/// A label of the workloads that the user wants in the metrics.
#[derive(Clone, Debug)]
pub(super) struct ChosenLabel {
    /// In the metrics.
    name: String,
    /// In `metadata.labels`.
    key: String,
}

impl FromStr for ChosenLabel {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, key) = text.split_once('=').unwrap_or((text, text));
        let is_key = |text: &str| {
            let is_allowed = |it: char| it.is_ascii_alphanumeric() || "-_./".contains(it);
            !text.is_empty() && text.chars().all(is_allowed)
        };
        if !is_key(name) || !is_key(key) {
            return Err("expected KEY or NAME=KEY, each of letters, digits and `-_./`".into());
        }
        let name = valid_name(name);
        let is_taken = [GROUP, KIND, NAMESPACE, STANDING, CAUSE].contains(&&*name)
            || PROMETHEUS_OWN.contains(&&*name)
            || name.starts_with("__");
        if is_taken {
            return Err(format!(
                "the name `{name}` is reserved; give another, as in `workload_{name}={key}`"
            ));
        }
        let key = key.to_owned();
        Ok(Self { name, key })
    }
}

/// In snake case, as `promtool check metrics` wants it.
fn valid_name(text: &str) -> String {
    let mut name = String::new();
    let mut is_after_lowercase = false;
    for character in text.chars() {
        let starts_word = is_after_lowercase && character.is_ascii_uppercase();
        if starts_word || (name.is_empty() && character.is_ascii_digit()) {
            name.push('_');
        }
        name.push(match character.is_ascii_alphanumeric() {
            true => character.to_ascii_lowercase(),
            false => '_',
        });
        is_after_lowercase = character.is_ascii_lowercase();
    }
    name
}

/// A label's value, short and safe on a terminal. The format has an escape only for a line feed.
pub(super) fn text(value: &str) -> String {
    let value = abridged(value, LONGEST_NAME);
    Vec::from_iter(value.split('\n').map(printable)).join("\n")
}

/// The chosen labels, with the values that are in use.
pub(super) struct ChosenLabels {
    labels: Vec<ChosenLabel>,
    /// For each label, how many holders each of its values has.
    holders: Vec<HashMap<String, usize>>,
    most_values: NonZeroUsize,
}

impl ChosenLabels {
    pub(super) fn new(labels: &[ChosenLabel], most_values: NonZeroUsize) -> Result<Self, Error> {
        let mut keys = HashMap::new();
        for ChosenLabel { name, key } in labels {
            if let Some(earlier) = keys.insert(name, key) {
                let message = format!(
                    "--metrics-label gives both `{earlier}` and `{key}` the name `{name}`; name one as NAME=KEY"
                );
                return Err(Error::new(ErrorKind::Value, message));
            }
        }
        Ok(Self {
            labels: labels.to_vec(),
            holders: vec![HashMap::new(); labels.len()],
            most_values,
        })
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.labels.iter().map(|it| it.name.clone()).collect()
    }

    /// The value of each for a workload with these labels. One that it lacks is empty.
    pub(super) fn values(&self, of_workload: &BTreeMap<String, String>) -> Vec<String> {
        let value = |(label, holders): (&ChosenLabel, &HashMap<_, _>)| {
            let value = text(of_workload.get(&label.key).map_or("", String::as_str));
            let has_room = holders.len() < self.most_values.get();
            match has_room || value.is_empty() || holders.contains_key(&value) {
                true => value,
                false => OTHER.to_owned(),
            }
        };
        self.labels.iter().zip(&self.holders).map(value).collect()
    }

    /// Makes these [values](Self::values) count against the cap until they are released.
    pub(super) fn hold(&mut self, values: &[String]) {
        for (holders, value) in self.holders.iter_mut().zip(values) {
            if !value.is_empty() && value != OTHER {
                *holders.entry(value.clone()).or_default() += 1;
            }
        }
    }

    pub(super) fn release(&mut self, values: &[String]) {
        for (holders, value) in self.holders.iter_mut().zip(values) {
            match holders.get_mut(value) {
                Some(count @ 2..) => *count -= 1,
                _ => drop(holders.remove(value)),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_made_valid_or_refused() {
        let name = |text: &str| text.parse::<ChosenLabel>().ok().map(|it| it.name);
        for (text, expected) in [
            ("team", "team"),
            ("app.kubernetes.io/part-of", "app_kubernetes_io_part_of"),
            ("costCentreID", "cost_centre_id"),
            ("3scale.net/plan", "_3scale_net_plan"),
            ("my-team=example.com/owner", "my_team"),
            ("workload_kind=kind", "workload_kind"),
        ] {
            assert_eq!(name(text).as_deref(), Some(expected));
        }
        for text in [
            "",
            "=a",
            "a=",
            "a=b=c",
            "a b",
            "é",
            "Kind",
            "job",
            "le=a",
            "__name__=a",
            "--a",
        ] {
            assert_eq!(name(text), None, "{text}");
        }
    }
}
