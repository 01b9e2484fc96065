//! An adapter to the runtime of the `kube` crate.
//!
//! In a reconciler no adapter is needed: [`Rule::verdict_of_object`] takes any kube object.

use kube::runtime::wait::Condition;
use serde::Serialize;

use crate::kubernetes::verdict::Rule;

/// A condition for kube's `await_condition` that holds once there is nothing left to wait for:
/// the object has succeeded or failed, it doesn't exist, or the rule gives an error on it.
///
/// Holding doesn't mean success, so ask the rule about the object that the wait returns. kube
/// tests a condition only when the object changes, so one that uses the clock may be late.
///
/// ```no_run
/// use k8s_openapi::api::batch::v1::Job;
/// use kube::runtime::wait::await_condition;
///
/// # async fn wait(jobs: kube::Api<Job>) -> Result<(), Box<dyn std::error::Error>> {
/// let rules = jobcond::RuleSet::builtin();
/// let rule = rules.get("batch", "Job").ok_or("no rule")?;
/// match await_condition(jobs, "train", jobcond::kube::is_finished(rule.clone())).await? {
///     Some(job) => println!("{}", rule.verdict_of_object(&job)?.state()),
///     None => println!("there is no such Job"),
/// }
/// # Ok(()) }
/// ```
pub fn is_finished<K: Serialize>(rule: Rule) -> impl Condition<K> + Clone + Send + Sync {
    move |object: Option<&K>| {
        let Some(object) = object else {
            return true;
        };
        match rule.verdict_of_object(object) {
            Ok(verdict) => verdict.is_finished(),
            Err(_) => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn it_holds_when_there_is_nothing_left_to_wait_for() {
        let condition = is_finished::<Value>(Rule::new("done", "broken").unwrap());
        let holds = |object: Value| condition.matches_object(Some(&object));
        assert!(!holds(json!({"done": false})));
        assert!(holds(json!({"done": true})) && holds(json!({"broken": true})));
        assert!(holds(json!({"done": "a string is no condition"})));
        assert!(condition.matches_object(None));
    }
}
