//! Cuts an object down to the parts that a diagnosis reads, so that it is cheap and safe to keep.
//!
//! An object from a cluster gets the same diagnosis either way. What only matters to one that was
//! written by hand is not kept: keys in snake_case, and the slips that only YAML can have.

mod by_code;
mod by_rules;
mod slips;
#[cfg(all(test, feature = "yaml"))]
mod tests;

use super::diagnosis::Judge;
use super::objects::Object;
use crate::compiler::Demand;
use crate::document::json::string;
use crate::vm::project::text;

/// The buffer isn't kept after an object that made it larger than this.
const MOST_SPARE_BYTES: usize = 64 << 10;

pub(crate) struct Trimmer {
    judge: Judge,
    /// What other kinds' keys may read of any object.
    of_any_kind: Option<Demand>,
    /// Those that have been met.
    kinds: Vec<KindDemand>,
    buffer: Vec<u8>,
}

struct KindDemand {
    group: Option<String>,
    kind: Option<String>,
    demand: Demand,
    if_misshapen: Option<Demand>,
}

impl Trimmer {
    /// Nothing is compiled until an object of a kind is met.
    pub(crate) fn new(judge: &Judge) -> Self {
        Self {
            judge: judge.clone(),
            of_any_kind: None,
            kinds: Vec::new(),
            buffer: Vec::new(),
        }
    }

    /// Compact JSON that starts with the `apiVersion` and `kind`, so that it is the same from a List as from a watch.
    pub(crate) fn trim(&mut self, object: &Object<'_>) -> Vec<u8> {
        let position = self.position_of_kind(object);
        let json = &mut self.buffer;
        json.push(b'{');
        let mut written = smallvec::SmallVec::<[&str; 2]>::new();
        for (key, value) in [
            ("apiVersion", object.api_version()),
            ("kind", object.kind()),
        ] {
            let Some(value) = value else { continue };
            string::write_quoted(key.as_bytes(), json);
            json.push(b':');
            string::write_quoted(value.as_bytes(), json);
            json.push(b',');
            written.push(key);
        }
        let known = &mut self.kinds[position];
        let mut demand = &known.demand;
        if slips::may_be_misshapen(object) {
            demand = known
                .if_misshapen
                .get_or_insert_with(|| slips::widen(demand));
        }
        text::copy_members(object.document(), demand, &written, json);
        text::close(json, b'}');

        let trimmed = json.clone();
        json.clear();
        json.shrink_to(MOST_SPARE_BYTES);
        trimmed
    }

    fn position_of_kind(&mut self, object: &Object<'_>) -> usize {
        let (group, kind) = (object.group(), object.kind());
        let is_it = |it: &KindDemand| it.kind.as_deref() == kind && it.group.as_deref() == group;
        self.kinds.iter().position(is_it).unwrap_or_else(|| {
            let demand = self.demand_on(object);
            let (group, kind) = (group.map(String::from), kind.map(String::from));
            self.kinds.push(KindDemand {
                group,
                kind,
                demand,
                if_misshapen: None,
            });
            self.kinds.len() - 1
        })
    }

    /// The same for all objects of its kind.
    #[cold]
    fn demand_on(&mut self, object: &Object<'_>) -> Demand {
        let (judge, rules) = (&self.judge, self.judge.rules());
        let object = &judge.typed(object.clone());
        let of_any_kind = &mut self.of_any_kind;
        let mut demand = of_any_kind
            .get_or_insert_with(|| by_rules::of_any_kind(rules))
            .clone();
        by_rules::add_verdicts(&mut demand, judge, object);
        by_rules::add_keys(&mut demand, judge, object);
        by_rules::add_causes(&mut demand, rules, object);
        by_code::add(&mut demand, object);
        demand
    }
}
