//! The values of one field for which a test holds, as Argo tells them apart: by their text.

use std::collections::HashSet;

#[derive(Clone, Debug)]
pub(super) struct FieldSet {
    pub(super) has_missing: bool,
    pub(super) has_null: bool,
    /// Whether it has the texts that are not among the exceptions.
    pub(super) has_others: bool,
    /// In the order that they were written.
    pub(super) exceptions: Vec<String>,
    /// Whether the field is a number or a boolean, so that it doesn't matter if the set has the empty text.
    pub(super) is_never_text: bool,
}

impl FieldSet {
    pub(super) fn of_texts(mut texts: Vec<String>) -> Self {
        let mut seen = HashSet::new();
        texts.retain(|text| seen.insert(text.clone()));
        Self {
            has_missing: false,
            has_null: false,
            has_others: false,
            exceptions: texts,
            is_never_text: false,
        }
    }

    pub(super) fn missing() -> Self {
        Self {
            has_missing: true,
            ..Self::of_texts(Vec::new())
        }
    }

    /// Missing and null.
    pub(super) fn unset() -> Self {
        Self {
            has_null: true,
            ..Self::missing()
        }
    }

    /// The exceptions as Argo needs them, to which null is the empty text. `None` if the set has
    /// only one of those two.
    pub(super) fn selector_texts(&self) -> Option<Vec<&str>> {
        let mut texts: Vec<_> = self.exceptions.iter().map(String::as_str).collect();
        let is_null_an_exception = self.has_null != self.has_others;
        if is_null_an_exception == texts.contains(&"") {
            return Some(texts);
        }
        if is_null_an_exception {
            texts.push("");
        } else {
            texts.retain(|text| !text.is_empty());
        }
        self.is_never_text.then_some(texts)
    }

    pub(super) fn complement(self) -> Self {
        Self {
            has_missing: !self.has_missing,
            has_null: !self.has_null,
            has_others: !self.has_others,
            ..self
        }
    }

    pub(super) fn union(self, other: Self) -> Self {
        let has_others = self.has_others || other.has_others;
        let ours: HashSet<_> = self.exceptions.iter().collect();
        let theirs: HashSet<_> = other.exceptions.iter().collect();
        let is_exception = |text: &&String| {
            let is_ours = self.has_others != ours.contains(text);
            let is_theirs = other.has_others != theirs.contains(text);
            (is_ours || is_theirs) != has_others
        };
        let only_theirs = other.exceptions.iter().filter(|text| !ours.contains(text));
        let named = self.exceptions.iter().chain(only_theirs);
        Self {
            has_missing: self.has_missing || other.has_missing,
            has_null: self.has_null || other.has_null,
            has_others,
            exceptions: named.filter(is_exception).cloned().collect(),
            is_never_text: self.is_never_text || other.is_never_text,
        }
    }

    pub(super) fn intersection(self, other: Self) -> Self {
        self.complement().union(other.complement()).complement()
    }
}
