//! A bare word in a query, where a field was meant.

use crate::options::Dialect;
use crate::syntax::types::Types;
use crate::tools::lint::finding::Severity;
use crate::tools::lint::knowledge::is_section;
use crate::tools::lint::life_cycle::is_counter_name;
use crate::tools::lint::problem::Problem;
use crate::tools::lint::rule::{Hook, LintRule};
use crate::tools::lint::walk::{Facts, LiteralTest, WrittenLiteral};
use crate::tools::lint::wording::shown;

pub(crate) static RULE: LintRule = LintRule {
    name: "bare-word",
    severity: Severity::Warning,
    hooks: &[Hook::Test(check), Hook::Literal(path_in_selector)],
};

fn check(test: &LiteralTest<'_>, facts: &Facts<'_>) -> Option<Problem> {
    let word = word_of(test, facts)?;
    let subject = &test.subject;
    // Where the type is known to be another, `type-mismatch` says so.
    if !subject.types.fits(Types::STRING) || subject.types == Types::STRING || subject.is_state() {
        return None;
    }
    let is_about_numbers = !test.comparison.is_equality()
        || subject.key().is_some_and(is_counter_name)
        || (is_counter_name(word) && !subject.key().is_some_and(names_text));
    is_about_numbers.then(|| problem(test, word, facts))
}

const NO_TWO_FIELDS: &str =
    "Argo can't compare two fields, so write the value itself, or a parameter";

/// `status.readyReplicas == spec.replicas`
fn path_in_selector(
    _: &LiteralTest<'_>,
    literal: &WrittenLiteral<'_>,
    _: &Facts<'_>,
) -> Option<Problem> {
    let (section, _) = literal.text.split_once('.')?;
    if !literal.is_in_selector || !is_section(section) {
        return None;
    }
    let message = format!(
        "`{}` is read as text here, not as a field",
        shown(literal.text)
    );
    Some(Problem::new(literal.span, message, NO_TWO_FIELDS))
}

/// A state is often spelt like a counter, as in `#(result==failed)`.
fn names_text(key: &str) -> bool {
    const ENDINGS: [&str; 9] = [
        "status", "state", "phase", "type", "reason", "result", "outcome", "name", "key",
    ];
    let key = key.to_ascii_lowercase();
    ENDINGS.iter().any(|ending| key.ends_with(ending))
}

/// The right side of a test, if it is text without quotes that is spelt like a field.
pub(crate) fn word_of<'a>(test: &LiteralTest<'a>, facts: &Facts<'a>) -> Option<&'a str> {
    let [literal] = &test.literals[..] else {
        return None;
    };
    let word = literal.text;
    let is_bare = literal.types == Types::STRING && facts.text(literal.span).trim() == word;
    let is_like_field = word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && word != "null";
    let compares = !test.comparison.is_pattern() && !test.comparison.is_membership();
    (is_bare && !literal.is_in_selector && is_like_field && compares).then_some(word)
}

pub(crate) fn problem(test: &LiteralTest<'_>, word: &str, facts: &Facts<'_>) -> Problem {
    let word = shown(word);
    let message = format!("`{word}` is read as text here, not as a field; beside a number it is 0");
    Problem::new(test.literals[0].span, message, help(&word, facts))
}

pub(super) fn help(word: &str, facts: &Facts<'_>) -> String {
    match facts.dialect() {
        Dialect::Jobcond => format!(
            r#"write `@.{word}` for the element's field, `$.{word}` for the document's, or "{word}" for the text"#
        ),
        Dialect::Argo => NO_TWO_FIELDS.to_owned(),
        Dialect::Gjson => format!(
            r#"gjson can't compare two fields, as `@.{word}` does in the default dialect; for the text, write "{word}""#
        ),
    }
}
