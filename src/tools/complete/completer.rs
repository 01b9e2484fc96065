//! Gathers the candidates for a cursor from all that is known.

use super::builtins::{functions, modifiers};
use super::completion::{Completion, Completions};
use super::keys::{self, keys_at};
use super::probe;
use super::site::CursorSite;
use super::values::{LiteralSite, values};
use crate::document::json::Document;
use crate::kubernetes::verdict::RuleSet;
use crate::options::{Dialect, Options};
use crate::syntax::selector;
use crate::tools::lint::setting::Setting;
use crate::tools::lint::{Linter, Schema};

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
    /// It holds the options, and knows the kind.
    linter: Linter,
    document: Option<Document<'d>>,
}

impl<'d> Completer<'d> {
    /// For the default dialect. With no document, kind or schema it offers no keys.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the dialect, the limits and the custom modifiers.
    pub fn options(mut self, options: Options) -> Self {
        self.linter = self.linter.options(options);
        self
    }

    /// Sets the document whose keys and values are offered. The paths before the cursor are evaluated on it.
    pub fn document(mut self, document: Document<'d>) -> Self {
        self.document = Some(document);
        self
    }

    /// Adds the fields, states and condition types of a kind, as [`Linter::kind`] names it.
    ///
    /// ```
    /// let completer = jobcond::complete::Completer::new().kind("batch", "Job");
    /// let completions = completer.complete(r#"condition("Co"#, 13);
    /// assert_eq!((completions.range(), completions.candidates()[0].text()), (11..13, "Complete"));
    /// ```
    pub fn kind(mut self, group: &str, kind: &str) -> Self {
        self.linter = self.linter.kind(group, kind);
        self
    }

    /// Sets the rules whose kinds it knows, as [`Linter::rules`] does.
    pub fn rules(mut self, rules: RuleSet) -> Self {
        self.linter = self.linter.rules(rules);
        self
    }

    /// Adds the fields and enums of a schema, as [`Linter::schema`] does.
    pub fn schema(mut self, schema: Schema) -> Self {
        self.linter = self.linter.schema(schema);
        self
    }

    /// What the word that ends at `cursor` could become. The text after the cursor isn't read.
    ///
    /// `cursor` counts bytes. One that is past the end, or inside a character, is moved back.
    /// There are no candidates after malformed text, or past
    /// [`Limits::expression_bytes`](crate::Limits::expression_bytes). A document's keys aren't offered
    /// where reaching the cursor takes more than 250 evaluations, or copies the document 8 times over.
    pub fn complete(&self, text: &str, cursor: usize) -> Completions {
        let typed = &text[..text.floor_char_boundary(cursor)];
        complete(
            typed,
            &self.linter.config.default_setting(),
            self.document.as_ref(),
        )
    }
}

/// What the word at the end of `typed` could become.
pub(crate) fn complete(
    typed: &str,
    setting: &Setting<'_>,
    document: Option<&Document<'_>>,
) -> Completions {
    let sources = Sources {
        setting,
        options: setting.config.options.clone().dialect(setting.dialect),
        document,
    };
    let (start, mut candidates) = sources
        .at_end_of(typed)
        .unwrap_or((typed.len(), Vec::new()));
    let word = &typed[start..];
    candidates.retain(|candidate| candidate.completes(word));
    Completions::new(start..typed.len(), candidates)
}

struct Sources<'a> {
    setting: &'a Setting<'a>,
    /// In the setting's dialect.
    options: Options,
    document: Option<&'a Document<'a>>,
}

impl Sources<'_> {
    /// Where the last word starts, and all that could stand there.
    fn at_end_of(&self, typed: &str) -> Option<(usize, Vec<Completion>)> {
        if typed.len() > self.options.limits.expression_bytes {
            return None;
        }
        if let Some(literal) = LiteralSite::at_end_of(typed, &self.options) {
            let values = self.values(&typed[..literal.start], literal.is_in_string);
            return Some((literal.word_start(), values));
        }
        let site = CursorSite::at_end_of(typed, &self.options)?;
        let before = &typed[..typed.len() - site.word.len()];
        Some((before.len(), self.candidates(&site, before)))
    }

    fn candidates(&self, site: &CursorSite<'_>, before: &str) -> Vec<Completion> {
        if self.options.dialect == Dialect::Argo {
            let mut keys = self.keys(site, before);
            keys.retain(|key| selector::key_fault(key.text()).is_none());
            return keys;
        }
        if site.word.starts_with('@') {
            return modifiers(self.setting);
        }
        let mut candidates = self.keys(site, before);
        if site.path.is_empty() {
            candidates.extend(functions(&self.options));
            candidates.extend(self.values(before, false));
        }
        candidates
    }

    /// The known ones come first, as they may have a description.
    fn keys(&self, site: &CursorSite<'_>, before: &str) -> Vec<Completion> {
        let mut candidates = Vec::new();
        if self.setting.is_for_objects() {
            for key in probe::known_keys(before, self.setting, &self.options) {
                candidates.extend(keys::typed(&key.name).map(|it| it.with_help(key.description)));
            }
        }
        if let Some(document) = self.document {
            candidates.extend(keys_at(site, document, &self.options));
        }
        candidates
    }

    fn values(&self, before: &str, is_in_string: bool) -> Vec<Completion> {
        match probe::compared_field(before, self.setting, &self.options) {
            Some(field) => values(field, self.document, is_in_string, self.options.dialect),
            None => Vec::new(),
        }
    }
}
