//! The built-in kinds, with their samples and their conditions.

use jobcond::export::{self, Language};
use jobcond::kinds::{self, Kind};
use jobcond::objects::qualified_kind;
use jobcond::{Options, Part, Rule};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::RULES;

/// Any kind, built in or not.
#[derive(Deserialize, Serialize)]
pub(crate) struct KindName {
    pub(crate) group: String,
    pub(crate) name: String,
}

pub(crate) fn kinds() -> String {
    let described =
        kinds::all().filter_map(|kind| Some(describe(kind, RULES.get(kind.group(), kind.name())?)));
    described.collect::<Value>().to_string()
}

fn describe(kind: &Kind, rule: &Rule) -> Value {
    let stages = kind.life_cycle().iter();
    let stages =
        stages.map(|it| json!({"name": it.name(), "state": it.state(), "json": it.json()}));
    json!({
        "group": kind.group(),
        "name": kind.name(),
        "title": qualified_kind(kind.group(), kind.name()),
        "stages": stages.collect::<Value>(),
        "conditions": {
            "jobcond": conditions(rule, Language::Jobcond),
            "gjson": conditions(rule, Language::Gjson),
            "argo": conditions(rule, Language::Argo),
        },
    })
}

/// `None` if the language can't say them. A half that the rule lacks is empty.
fn conditions(rule: &Rule, language: Language) -> Option<Value> {
    let text = |half| {
        let Some(source) = rule.sources(half).next() else {
            return Some(String::new());
        };
        if language == Language::Jobcond {
            return Some(source.text().to_owned());
        }
        let translation = export::condition(source.text(), Some(half), language, &Options::new());
        Some(translation.ok()?.text().to_owned())
    };
    Some(json!({"success": text(Part::Success)?, "failure": text(Part::Failure)?}))
}
