//! What is known of each kind beside its rule: its life cycle, its Pods, its times and its fields.
//!
//! ```
//! use jobcond::{Document, Rule, kinds};
//!
//! // Try a rule on each stage of a Job's life, and find where it first goes wrong.
//! let rule = Rule::new(r#"condition("Complete")"#, "status.failed > 0")?;
//! let mut wrong = Vec::new();
//! for stage in kinds::get("batch", "Job").unwrap().life_cycle() {
//!     let verdict = rule.verdict(&Document::parse(stage.json().as_bytes())?)?;
//!     if verdict.state() != stage.state() {
//!         wrong.push(stage.name());
//!     }
//! }
//! assert_eq!(wrong[0], "retrying");
//! # Ok::<(), jobcond::Error>(())
//! ```
//!
//! All of it comes from rule files. Here are the built-in kinds, and
//! [`RuleSet::kind`](crate::RuleSet::kind) has a user's too.

pub(crate) mod awaited;
pub(crate) mod expression;
pub(crate) mod facts;
pub(crate) mod facts_file;
pub(crate) mod history;
pub(crate) mod kind;
mod near_miss;
pub(crate) mod pattern;
pub(crate) mod pods;
pub(crate) mod runs;
mod stage;
pub(crate) mod state_field;
#[cfg(test)]
mod tests;
mod upstream;

use std::sync::{Arc, LazyLock};

use super::pack;
pub use super::times::Times;
pub use kind::Kind;
pub(crate) use near_miss::is_near_miss;
pub use stage::Stage;
pub(crate) use stage::values_at;
pub use upstream::Upstream;

/// One for each of [`pack::RULES`].
pub(crate) static PACKED: LazyLock<Vec<Arc<Kind>>> = LazyLock::new(|| {
    let kinds = pack::RULES.iter().map(Kind::packed);
    kinds.map(Arc::new).collect()
});

/// Every kind that has a built-in rule of its own, with those of one API group together.
pub fn all() -> impl Iterator<Item = &'static Kind> {
    let with_rules = PACKED.iter().zip(pack::RULES);
    with_rules
        .filter(|(kind, rule)| rule.has_conditions && !kind.is_wildcard())
        .map(|(kind, _)| &**kind)
}

/// The one of [`all`] with this API group and name. The core group is `""`.
pub fn get(group: &str, name: &str) -> Option<&'static Kind> {
    all().find(|kind| kind.name() == name && kind.group() == group)
}

/// As [`get`], in any case.
pub(crate) fn in_any_case(group: &str, name: &str) -> Option<&'static Kind> {
    all().find(|kind| {
        kind.name().eq_ignore_ascii_case(name) && kind.group().eq_ignore_ascii_case(group)
    })
}

/// The record of the kinds that no rule names.
pub(crate) fn conventions() -> &'static Kind {
    let found = PACKED.iter().find(|kind| kind.is_conventions());
    found.expect("one built-in rule is for any kind")
}

/// What the built-in files say of any group and name, if only by a wildcard.
pub(crate) fn closest(group: &str, name: &str) -> &'static Arc<Kind> {
    let matching = PACKED
        .iter()
        .filter(|kind| kind.matches(group, name) && !kind.is_conventions());
    let closest = matching.max_by_key(|kind| kind.exactness());
    closest.expect("one built-in entry is for any kind")
}
