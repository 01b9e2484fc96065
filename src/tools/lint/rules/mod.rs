//! The rules: one file for each mistake, with its page for `lint --explain`.

mod always_holds;
mod condition_index;
mod condition_status;
mod contradiction;
mod dot_for_pipe;
mod empty_list;
mod field_on_list;
mod indexes_as_text;
pub(super) mod invalid_expression;
pub(super) mod invalid_rule_file;
mod jsonpath;
pub(super) mod katib_defaults;
mod label_selector;
mod misspelt_state;
mod newer_gjson;
mod not_gjson;
mod omitted_zero;
mod pattern_as_text;
mod pod_counter;
mod query_on_object;
mod same_condition;
mod scalar_result;
mod status_without_type;
mod type_mismatch;
mod type_without_status;
mod uncovered_outcome;
mod unescaped_dot;
mod unknown_enum_value;
mod unknown_field;
mod unknown_modifier;
mod unknown_replica;
mod unknown_state;
mod unknown_tilde;
mod unquoted_word;
pub(super) mod unquoted_yaml;
mod unspaced_operator;
mod upper_after_lower;
mod wildcard_for_every;
pub(crate) mod wrong_outcome;

use super::analysis::Context;
use super::finding::{Problem, Severity};
use super::walk::{Facts, Test, Use, Visit, Written};
use crate::document::json::string::quoted;
use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::verdict::Part;
use crate::syntax::ast::Span;
use crate::text::{abridged, closest, listed};

/// Where two rules flag the same text, the earlier one is kept, so the more specific come first.
pub(crate) static RULES: &[&Rule] = &[
    &invalid_expression::RULE,
    &invalid_rule_file::RULE,
    &unquoted_yaml::RULE,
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
    &unknown_field::RULE,
    &condition_status::RULE,
    &unknown_state::RULE,
    &unknown_enum_value::RULE,
    &type_mismatch::RULE,
    &pattern_as_text::RULE,
    &misspelt_state::RULE,
    &indexes_as_text::RULE,
    &upper_after_lower::RULE,
    &empty_list::RULE,
    &contradiction::RULE,
    &always_holds::RULE,
    &scalar_result::RULE,
    &type_without_status::RULE,
    &status_without_type::RULE,
    &omitted_zero::RULE,
    &pod_counter::RULE,
    &same_condition::RULE,
    &wrong_outcome::RULE,
    &uncovered_outcome::RULE,
    &katib_defaults::RULE,
];

#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only the command shows the pages")
)]
pub(crate) struct Rule {
    pub(crate) name: &'static str,
    pub(crate) severity: Severity,
    /// What it finds, in one line.
    pub(crate) summary: &'static str,
    /// Why that is a mistake.
    pub(crate) details: &'static str,
    /// The arguments of `jobcond lint`, as typed in a shell, for an example and for its correction.
    pub(crate) flagged: &'static str,
    pub(crate) fixed: &'static str,
    /// Empty for a rule about what surrounds an expression, which is called from there.
    pub(super) checks: &'static [Check],
}

/// Problems, each with the condition that it is in.
type Blamed = Vec<(Part, Problem)>;

/// What a rule looks at. All but the last three run once per fact, so they must not search the others.
pub(super) enum Check {
    /// The text, and whether it compiles.
    Text(fn(&Context<'_>, bool) -> Option<Problem>),
    Step(fn(&Visit<'_>, &Facts<'_>) -> Option<Problem>),
    Test(fn(&Test<'_>, &Facts<'_>) -> Option<Problem>),
    /// Each literal of each test.
    Literal(fn(&Test<'_>, &Written<'_>, &Facts<'_>) -> Option<Problem>),
    Use(fn(&Use<'_>, &Facts<'_>) -> Option<Problem>),
    Whole(fn(&Facts<'_>) -> Vec<Problem>),
    /// The success and the failure condition.
    Pair(fn(&Facts<'_>, &Facts<'_>) -> Blamed),
    /// The same, where either may be left out.
    Halves(fn(Option<&Facts<'_>>, Option<&Facts<'_>>) -> Blamed),
}

pub(crate) fn named(name: &str) -> Result<&'static Rule> {
    RULES
        .iter()
        .copied()
        .find(|rule| rule.name == name)
        .ok_or_else(|| {
            let help = match closest(name, RULES.iter().map(|rule| rule.name)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "`jobcond lint --list` shows them all".to_owned(),
            };
            Error::new(
                ErrorKind::Rules,
                format!("there is no lint rule `{}`", shown(name)),
            )
            .with_help(help)
        })
}

/// The user's own text, short enough for a message.
pub(super) fn shown(text: &str) -> String {
    abridged(text, 120).into_owned()
}

/// Names in backticks, as in a sentence, without repeats.
fn names<'n>(all: impl Iterator<Item = &'n str>, conjunction: &str) -> String {
    const MOST: usize = 24;
    let mut names = Vec::new();
    for name in all.map(|name| format!("`{}`", shown(name))) {
        if names.len() == MOST {
            names.push("others".to_owned());
            break;
        } else if !names.contains(&name) {
            names.push(name);
        }
    }
    listed(&names, conjunction)
}

/// Whether the function looks for its second argument in its first.
fn searches_text(function: &str) -> bool {
    matches!(function, "contains" | "starts_with" | "ends_with")
}

/// Whether one character was added, dropped, changed or swapped with the next.
fn is_one_keystroke(typed: &str, meant: &str) -> bool {
    // Edit distance is quadratic, and what was typed may be long.
    typed.len().abs_diff(meant.len()) <= 1 && strsim::osa_distance(typed, meant) == 1
}

/// Makes `literal` into `meant`, if only their case differs. A guess at any other slip isn't safe.
fn fix_case(problem: Problem, literal: &Written<'_>, meant: &str) -> Problem {
    problem.fix(
        literal.span,
        literal
            .text
            .eq_ignore_ascii_case(meant)
            .then(|| quoted(meant)),
    )
}

/// The characters of `source` outside its double-quoted strings, with their offsets. A string leaves its
/// opening quote, and an escape its backslash.
pub(super) fn outside_strings(source: &str) -> impl Iterator<Item = (usize, char)> {
    let mut chars = source.char_indices();
    std::iter::from_fn(move || {
        let (at, c) = chars.next()?;
        if c == '\\' {
            chars.next();
        } else if c == '"' {
            while let Some((_, c)) = chars.next().filter(|&(_, c)| c != '"') {
                if c == '\\' {
                    chars.next();
                }
            }
        }
        Some((at, c))
    })
}

/// All of `source` but the white space around it.
fn whole(source: &str) -> Span {
    let start = source.len() - source.trim_start().len();
    Span::new(start, start + source.trim().len())
}
