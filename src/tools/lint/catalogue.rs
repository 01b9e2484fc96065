//! The rules as data, for a host that lists or explains them.

use super::rule::LintRule;
use super::rules::RULES;
use super::wording::shown;
use crate::error::{Error, ErrorKind, Result};
use crate::text::closest;

/// Every lint rule. Their order may change between releases.
///
/// ```
/// let rule = jobcond::lint::rules().find(|rule| rule.name() == "empty-list").unwrap();
/// let page = serde_json::to_value(rule)?;
/// assert_eq!(page["summary"], "A test against a list with nothing in it");
/// assert_eq!(page["flaggedExample"], "--failure 'status.phase in []'");
/// # Ok::<(), serde_json::Error>(())
/// ```
pub fn rules() -> impl Iterator<Item = &'static LintRule> {
    RULES.iter().copied()
}

/// The lint rule of this name.
///
/// # Errors
/// If there is none. The error's help names the nearest.
///
/// ```
/// use jobcond::lint::{self, Severity};
///
/// assert_eq!(lint::rule("pod-counter")?.severity(), Severity::Warning);
/// assert_eq!(lint::rule("pod-countr").unwrap_err().help(), Some("did you mean `pod-counter`?"));
/// # Ok::<(), jobcond::Error>(())
/// ```
pub fn rule(name: &str) -> Result<&'static LintRule> {
    if let Some(rule) = rules().find(|rule| rule.name == name) {
        return Ok(rule);
    }
    let message = format!("there is no lint rule `{}`", shown(name));
    let help = match closest(name, rules().map(LintRule::name)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`jobcond lint --list` shows them all".to_owned(),
    };
    Err(Error::new(ErrorKind::Rules, message).with_help(help))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kubernetes::pack::LINT_PAGES;

    #[test]
    fn each_rule_has_a_page_and_each_page_a_rule() {
        let pages = LINT_PAGES.read().as_object().unwrap();
        for name in pages.keys() {
            // This reads every part of the page.
            serde_json::to_value(rule(name).unwrap()).unwrap();
        }
        for rule in rules() {
            assert!(pages.contains_key(rule.name), "{} has no page", rule.name);
        }
    }
}
