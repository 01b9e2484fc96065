//! The rules: one file for each mistake. Their pages for `lint --explain` are in `pages.yaml`.

mod always_holds;
pub(super) mod bare_word;
mod comma_is_or;
pub(super) mod condition_in_loop;
mod condition_index;
pub(super) mod condition_status;
mod contradiction;
mod counter_against_spec;
mod dot_for_pipe;
mod empty_list;
mod field_on_list;
mod holds_when_missing;
mod indexes_as_text;
pub(super) mod invalid_expression;
pub(super) mod invalid_rule_file;
pub(super) mod jsonpath;
pub(super) mod katib_defaults;
pub(super) mod label_selector;
pub(super) mod misplaced_condition;
pub(super) mod misspelt_cause;
pub(super) mod misspelt_kind;
mod misspelt_state;
pub(super) mod name_as_field;
mod never_holds;
mod newer_gjson;
pub(super) mod no_failure_condition;
pub(super) mod no_success_condition;
pub(super) mod not_gjson;
pub(super) mod not_run;
pub(super) mod omitted_zero;
mod pattern_as_text;
mod pod_counter;
pub(super) mod quantity_as_text;
mod query_on_object;
pub(super) mod same_condition;
mod scalar_result;
mod status_without_type;
mod type_mismatch;
mod type_without_status;
pub(super) mod uncovered_outcome;
mod unescaped_dot;
mod unknown_enum_value;
mod unknown_field;
mod unknown_modifier;
mod unknown_reason;
mod unknown_replica;
mod unknown_state;
mod unknown_tilde;
pub(super) mod unquoted_message;
mod unquoted_word;
pub(super) mod unquoted_yaml;
mod unspaced_operator;
pub(super) mod unused_name;
mod upper_after_lower;
mod wildcard_for_every;
pub(super) mod wrong_outcome;
pub(super) mod wrong_stage;
mod wrong_subject;

use super::finding::{Finding, Severity};
use super::rule::{Hook, LintRule};

/// Whether a finding rests on which outcome its condition is for.
pub(crate) fn is_about_outcome(finding: &Finding) -> bool {
    let rules = [
        &status_without_type::RULE,
        &pod_counter::RULE,
        &wrong_outcome::RULE,
        &uncovered_outcome::RULE,
    ];
    rules.iter().any(|rule| rule.name == finding.rule())
}

/// Whether a finding comes from running a condition on stages.
#[cfg(feature = "yaml")]
pub(crate) fn is_about_life_cycle(finding: &Finding) -> bool {
    let rules = [&never_holds::RULE, &wrong_stage::RULE];
    is_about_outcome(finding) || rules.iter().any(|rule| rule.name == finding.rule())
}

/// Whether a finding is about what a text is used for, and so belongs at a name and not in its definition.
#[cfg(feature = "yaml")]
pub(crate) fn is_about_use(finding: &Finding) -> bool {
    let rules = [&scalar_result::RULE, &same_condition::RULE, &not_run::RULE];
    is_about_life_cycle(finding) || rules.iter().any(|rule| rule.name == finding.rule())
}

/// Whether a finding says that a path leads nowhere.
pub(crate) fn is_about_path(finding: &Finding) -> bool {
    let rule = RULES.iter().find(|rule| rule.name == finding.rule());
    let first_hook = rule.and_then(|rule| rule.hooks.first());
    finding.severity() == Severity::Error && matches!(first_hook, Some(Hook::Step(_)))
}

/// Whether a finding rests on other tests of its condition than the one that it underlines.
pub(crate) fn is_about_several_tests(finding: &Finding) -> bool {
    [&contradiction::RULE, &comma_is_or::RULE]
        .iter()
        .any(|rule| rule.name == finding.rule())
}

/// Whether a finding may rest on something that a file lacks.
#[cfg(feature = "yaml")]
pub(crate) fn is_about_absence(finding: &Finding) -> bool {
    let rules = [
        &invalid_rule_file::RULE,
        &wrong_stage::RULE,
        &unused_name::RULE,
        &name_as_field::RULE,
        &uncovered_outcome::RULE,
        &no_failure_condition::RULE,
        &no_success_condition::RULE,
        &katib_defaults::RULE,
        &misplaced_condition::RULE,
    ];
    rules.iter().any(|rule| rule.name == finding.rule())
}

/// Where two rules flag the same text, the earlier one is kept, so the more specific come first.
pub(crate) static RULES: &[&LintRule] = &[
    &invalid_expression::RULE,
    &invalid_rule_file::RULE,
    &misspelt_kind::RULE,
    &misspelt_cause::RULE,
    &name_as_field::RULE,
    &unused_name::RULE,
    &unquoted_yaml::RULE,
    &unquoted_message::RULE,
    &jsonpath::RULE,
    &label_selector::RULE,
    &not_gjson::RULE,
    &newer_gjson::RULE,
    &unknown_modifier::RULE,
    &unknown_tilde::RULE,
    &unquoted_word::RULE,
    &unspaced_operator::RULE,
    &unescaped_dot::RULE,
    &wildcard_for_every::RULE,
    &dot_for_pipe::RULE,
    &query_on_object::RULE,
    &condition_index::RULE,
    &field_on_list::RULE,
    &unknown_replica::RULE,
    &wrong_subject::RULE,
    &unknown_field::RULE,
    &condition_status::RULE,
    &unknown_state::RULE,
    &unknown_enum_value::RULE,
    &quantity_as_text::RULE,
    &type_mismatch::RULE,
    &bare_word::RULE,
    &condition_in_loop::RULE,
    &pattern_as_text::RULE,
    &unknown_reason::RULE,
    &misspelt_state::RULE,
    &indexes_as_text::RULE,
    &upper_after_lower::RULE,
    &empty_list::RULE,
    &contradiction::RULE,
    &comma_is_or::RULE,
    &always_holds::RULE,
    &scalar_result::RULE,
    &type_without_status::RULE,
    &omitted_zero::RULE,
    &same_condition::RULE,
    &status_without_type::RULE,
    &counter_against_spec::RULE,
    &pod_counter::RULE,
    &holds_when_missing::RULE,
    &wrong_stage::RULE,
    &wrong_outcome::RULE,
    &never_holds::RULE,
    &uncovered_outcome::RULE,
    &not_run::RULE,
    &no_failure_condition::RULE,
    &no_success_condition::RULE,
    &katib_defaults::RULE,
    &misplaced_condition::RULE,
];
