//! Gathers the candidates for a cursor from all that is known.

use super::builtins::{functions, modifiers};
use super::completion::{Completion, Completions};
use super::keys::keys_at;
use super::site::CursorSite;
use crate::document::json::Document;
use crate::options::{Dialect, Options};
use crate::syntax::selector;

/// Completes expressions from what it has been told of them.
///
/// ```
/// use jobcond::complete::Completer;
///
/// let completions = Completer::new().complete("!exi", 4);
/// let exists = &completions.candidates()[0];
/// assert_eq!((exists.text(), exists.usage()), ("exists(", Some("exists(value)")));
/// assert_eq!(completions.range(), 1..4);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Completer<'d> {
    options: Options,
    document: Option<Document<'d>>,
}

impl<'d> Completer<'d> {
    /// For the default dialect. With no document it offers only functions and modifiers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the dialect, the limits and the custom modifiers.
    pub fn options(mut self, options: Options) -> Self {
        self.options = options;
        self
    }

    /// Sets the document whose keys are offered. The paths before the cursor are evaluated on it.
    pub fn document(mut self, document: Document<'d>) -> Self {
        self.document = Some(document);
        self
    }

    /// What the word that ends at `cursor` could become. The text after the cursor isn't read.
    ///
    /// `cursor` counts bytes. One that is past the end, or inside a character, is moved back.
    /// There are no candidates inside a string, after malformed text, or past
    /// [`Limits::expression_bytes`](crate::Limits::expression_bytes). No keys are offered
    /// where reaching the cursor takes more than 250 evaluations, or copies the document 8 times over.
    pub fn complete(&self, text: &str, cursor: usize) -> Completions {
        let typed = &text[..text.floor_char_boundary(cursor)];
        let Some(site) = CursorSite::at_end_of(typed, &self.options) else {
            return Completions::new(typed.len()..typed.len(), Vec::new());
        };
        let mut candidates = self.candidates(&site);
        candidates.retain(|candidate| candidate.text().starts_with(site.word));
        Completions::new(typed.len() - site.word.len()..typed.len(), candidates)
    }

    fn candidates(&self, site: &CursorSite<'_>) -> Vec<Completion> {
        if self.options.dialect == Dialect::Argo {
            let keys = self
                .document
                .iter()
                .flat_map(|document| keys_at(site, document, &self.options));
            return keys
                .filter(|key| selector::key_fault(key.text()).is_none())
                .collect();
        }
        if site.word.starts_with('@') {
            return modifiers(&self.options);
        }
        let mut candidates = Vec::new();
        if let Some(document) = &self.document {
            candidates.extend(keys_at(site, document, &self.options));
        }
        if site.path.is_empty() {
            candidates.extend(functions(&self.options));
        }
        candidates
    }
}
