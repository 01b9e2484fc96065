//! The built-in kinds: one record for each, with all that jobcond knows about it.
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

pub(crate) mod kind;
mod near_miss;
mod records;
mod sample;
mod stage;
pub(crate) mod state_field;
#[cfg(test)]
mod tests;
mod upstream;

use kind::KatibDefaults;
pub use kind::{Kind, Pods};
pub(crate) use near_miss::is_near_miss;
pub use stage::Stage;
pub(crate) use stage::values_at;
pub use upstream::Upstream;

/// Every built-in kind, with those of one API group together.
pub fn all() -> impl Iterator<Item = &'static Kind> {
    records::GROUPS.iter().copied().flatten()
}

/// The built-in kind of this API group and name. The core group is `""`.
pub fn get(group: &str, name: &str) -> Option<&'static Kind> {
    all().find(|kind| kind.name() == name && kind.group() == group)
}

/// Katib picks its defaults by the kind's name alone, so a Volcano Job gets those of a batch Job.
pub(crate) fn katib_defaults(name: &str) -> Option<KatibDefaults> {
    all()
        .filter(|kind| kind.name() == name)
        .find_map(|kind| kind.katib_defaults)
}
