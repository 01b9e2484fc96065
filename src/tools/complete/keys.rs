//! Finds the keys that a document has where the cursor stands.

use super::completion::{Completion, CompletionKind};
use super::site::{CursorSite, Descent};
use crate::compiler::{Purpose, Unit};
use crate::document::json::{Document, JsonType, Scanner};
use crate::error::ErrorKind;
use crate::options::Options;
use crate::syntax::{self, Token, is_key_char};
use crate::text::{backslashed, is_unprintable};
use crate::tools::explain::evaluate::{CurrentValue, evaluate};

/// Enough items to find the keys that their kind has.
pub(super) const MOST_ITEMS: usize = 50;

/// Each evaluation has a budget of its own, so these two bound a completion as a whole.
const MOST_EVALUATIONS: usize = 5 * MOST_ITEMS;
const MOST_DOCUMENTS_COPIED: usize = 8;

/// Smaller documents count as this size.
const SMALLEST_DOCUMENT: usize = 256 << 10;

pub(super) fn keys_at(
    site: &CursorSite<'_>,
    document: &Document<'_>,
    options: &Options,
) -> Vec<Completion> {
    let size = document.as_bytes().len().max(SMALLEST_DOCUMENT);
    let mut finder = ValueFinder {
        document,
        options,
        current_values: None,
        evaluations_left: MOST_EVALUATIONS,
        bytes_left: size.saturating_mul(MOST_DOCUMENTS_COPIED),
    };
    for descent in &site.descents {
        finder.current_values = Some(match descent {
            Descent::ValueOf(path) => finder.values_of(path),
            Descent::ItemsOf(path) => items(&finder.values_of(path)),
        });
    }
    let values = finder.values_of(site.path);
    values.iter().flat_map(|json| keys(json)).collect()
}

struct ValueFinder<'a, 'd> {
    document: &'a Document<'d>,
    options: &'a Options,
    /// The JSON of each value that `@` may stand for. `None` is the document.
    current_values: Option<Vec<String>>,
    evaluations_left: usize,
    bytes_left: usize,
}

impl ValueFinder<'_, '_> {
    /// The values that a step after `path` would apply to.
    fn values_of(&mut self, path: &str) -> Vec<String> {
        let awaits_step = path.is_empty() || path.ends_with(['.', '|']);
        if !awaits_step {
            return self.evaluate(path);
        }
        let mut values = self.evaluate(&format!("{path}@this"));
        // After a dot inside a mapping, the step applies to each element.
        for _ in 0..open_mappings(path, self.options) {
            values = items(&values);
        }
        values
    }

    /// What `expression` finds from each current value. An error finds nothing.
    fn evaluate(&mut self, expression: &str) -> Vec<String> {
        let unit = Unit::new(
            expression,
            self.options.dialect.for_values(),
            Purpose::Value,
        );
        let Ok(expr) = unit.parse(self.options) else {
            return Vec::new();
        };
        let currents = match &self.current_values {
            None => vec![CurrentValue::Document],
            Some(values) => values
                .iter()
                .map(|json| CurrentValue::Inner(json.as_bytes()))
                .collect(),
        };
        let mut found = Vec::new();
        for current in currents {
            if self.evaluations_left == 0 || self.bytes_left == 0 {
                break;
            }
            self.evaluations_left -= 1;
            match evaluate(&expr, &unit, current, self.document, self.options) {
                Ok(value) => {
                    if let Some(json) = value.as_json() {
                        self.bytes_left = self.bytes_left.saturating_sub(json.len());
                        found.push(json.to_owned());
                    }
                }
                Err(error) if error.kind() == ErrorKind::Limit => self.evaluations_left = 0,
                Err(_) => {}
            }
        }
        found
    }
}

/// How many `#` and `#(..)#` there are since the last `|`.
fn open_mappings(path: &str, options: &Options) -> usize {
    let tokens = syntax::tokens(path, options);
    let backwards = tokens.iter().rev().map(|(token, _)| token);
    backwards
        .take_while(|token| **token != Token::Pipe)
        .filter(|token| matches!(token, Token::Hash | Token::QueryCloseAll))
        .count()
}

fn items(containers: &[String]) -> Vec<String> {
    containers
        .iter()
        .flat_map(|json| Scanner::new().items(json.as_bytes()))
        .take(MOST_ITEMS)
        .map(|item| String::from_utf8_lossy(item.value).into_owned())
        .collect()
}

fn keys(json: &str) -> Vec<Completion> {
    if JsonType::at(json.as_bytes(), 0) != JsonType::Object {
        return Vec::new();
    }
    Scanner::new()
        .items(json.as_bytes())
        .filter_map(|member| typed(&String::from_utf8_lossy(&member.name())))
        .collect()
}

/// A key as it is typed, unless it would act on a terminal.
pub(super) fn typed(key: &str) -> Option<Completion> {
    if key.contains(is_unprintable) {
        return None;
    }
    let escaped = backslashed(key, |_, c| !is_key_char(c));
    Some(Completion::new(CompletionKind::Key, escaped))
}
