//! Verdicts: is the job running, did it succeed or fail, and why?

mod builder;
mod condition;
mod misled;
mod outcome;
mod rule;
#[cfg(feature = "yaml")]
pub(crate) mod rule_file;
mod rule_set;
mod source;

pub use super::state::State;
pub use builder::RuleBuilder;
pub use condition::Condition;
pub use outcome::Verdict;
pub use rule::Rule;
pub(crate) use rule::message_naming;
pub use rule_set::RuleSet;
pub use source::RuleSource;
