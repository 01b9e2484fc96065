mod copying;
mod exactness;
mod secrets;

use serde_json::Value;

use super::Trimmer;
use crate::diagnosis::Judge;
use crate::objects::Object;
use crate::{Document, Options, Overlay, RuleSet};

fn object(json: &[u8]) -> Object<'_> {
    Object::new(Document::parse(json).unwrap())
}

fn builtin() -> Judge {
    Judge::new(RuleSet::builtin())
}

/// The built-in rules, and over them those of a file.
fn judge_with(file: &str) -> Judge {
    let mut rules = RuleSet::builtin();
    rules.merge(RuleSet::from_yaml(file, &Options::new()).unwrap());
    Judge::new(rules)
}

fn with_overlay(overlay: Overlay) -> Judge {
    builtin().with_overlay(overlay, &Options::new()).unwrap()
}

fn trimmed(trimmer: &mut Trimmer, whole: &Value) -> String {
    String::from_utf8(trimmer.trim(&object(whole.to_string().as_bytes()))).unwrap()
}

/// Every stage of every built-in kind, those of the conventions too.
fn stages() -> impl Iterator<Item = Value> {
    let kinds = crate::kinds::PACKED.iter();
    let stages = kinds.flat_map(|kind| kind.life_cycle());
    stages.map(|stage| serde_json::from_str(stage.json()).unwrap())
}
