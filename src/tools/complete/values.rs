//! The texts that a field could be compared with.

use super::completion::{Completion, CompletionKind};
use super::keys::MOST_ITEMS;
use crate::document::json::string::quoted;
use crate::document::json::{Document, Scanner};
use crate::options::{Dialect, Options};
use crate::syntax::{self, Token, selector};
use crate::text::is_unprintable;
use crate::tools::lint::known::ComparedField;

/// A longer text is a message, which nobody compares whole.
const LONGEST_WORD: usize = 100;

/// A place where only a literal can stand: in a string, or after an operator of gjson or a selector.
pub(super) struct LiteralSite {
    /// Where the literal starts.
    pub(super) start: usize,
    pub(super) is_in_string: bool,
}

impl LiteralSite {
    pub(super) fn at_end_of(typed: &str, options: &Options) -> Option<Self> {
        let start_of = |wanted: Token, ending: &str| {
            let text = format!("{typed}{ending}");
            let (token, span) = syntax::tokens(&text, options).pop()?;
            let is_last = span.end() == text.len() && span.start() <= typed.len();
            (token == wanted && is_last).then(|| span.start())
        };
        let string = start_of(Token::String, "x\"").or_else(|| start_of(Token::String, "x'"));
        Some(Self {
            start: string.or_else(|| start_of(Token::Bare, "x"))?,
            is_in_string: string.is_some(),
        })
    }

    /// Where the word starts: after the quote, if there is one.
    pub(super) fn word_start(&self) -> usize {
        self.start + usize::from(self.is_in_string)
    }
}

/// The field's known words and those that it has in the document, as they are typed.
pub(super) fn values(
    field: ComparedField,
    document: Option<&Document<'_>>,
    is_in_string: bool,
    dialect: Dialect,
) -> Vec<Completion> {
    let mut words = field.words;
    if let Some(document) = document {
        words.extend(strings_at(document.as_bytes(), &field.path));
    }
    words.retain(|word| (1..=LONGEST_WORD).contains(&word.len()) && !word.contains(is_unprintable));
    let typed = |word: String| match dialect {
        Dialect::Argo => selector::value_fault(&word).is_none().then_some(word),
        Dialect::Jobcond | Dialect::Gjson if is_in_string => {
            (!word.contains(['"', '\'', '\\'])).then_some(word)
        }
        Dialect::Jobcond | Dialect::Gjson => Some(quoted(&word)),
    };
    let texts = words.into_iter().filter_map(typed);
    texts
        .map(|text| Completion::new(CompletionKind::Value, text))
        .collect()
}

fn strings_at(json: &[u8], path: &[String]) -> Vec<String> {
    let mut values = vec![json.trim_ascii()];
    for key in path {
        let takes_each = key == "#" || key == "*";
        let items = values.iter().flat_map(|json| Scanner::new().items(json));
        values = items
            .filter(|item| takes_each || *item.name() == *key.as_bytes())
            .take(MOST_ITEMS)
            .map(|item| item.value)
            .collect();
    }
    let strings = values.into_iter().filter(|json| json.starts_with(b"\""));
    strings.flat_map(serde_json::from_slice).collect()
}
