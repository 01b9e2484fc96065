//! What the causes read of their subjects.

use super::CauseRules;
use super::listed::ListedCause;
use super::rule::Each;
use crate::compiler::Demand;
use crate::kubernetes::{kinds, pack};

/// What a finding takes from the object that made its cause hold.
const OF_WITNESS: [&str; 4] = ["message", "since", "lastTransitionTime", "finishedAt"];

impl CauseRules {
    /// That of all the causes for `each` that may be tried on an object of this group and kind.
    pub(crate) fn demand(&self, each: Each, group: &str, kind: &str) -> Demand {
        let is_known_job = kinds::get(group, kind).is_some_and(|it| !it.is_ongoing());
        let may_apply = |cause: &ListedCause| match &cause.kinds {
            // Its owners may be of any kind.
            _ if each != Each::Object => true,
            _ if cause.is_by_convention() => !is_known_job,
            kinds => kinds.as_ref().is_none_or(|it| it.include(group, kind)),
        };
        let mut demand = Demand::default();
        for cause in self.list.iter() {
            if may_apply(cause) && may_be_for(cause, each) && cause.rule().each == each {
                let mut own = cause.rule().chunk.demand.clone();
                for key in OF_WITNESS {
                    own.read_of_witnesses(key);
                }
                demand.add(&own);
            }
        }
        demand
    }
}

/// Rules out most built-in causes without compiling them.
fn may_be_for(cause: &ListedCause, each: Each) -> bool {
    let group = cause.kinds.as_ref().map(|it| &*it.group);
    let is_it = |it: &pack::PackedCause| (it.name, it.group) == (&*cause.name, group);
    let mut packed = pack::CAUSES.iter();
    !cause.is_builtin() || packed.any(|it| is_it(it) && it.each == each.name())
}
