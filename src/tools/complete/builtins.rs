//! The candidates that need no document: functions and modifiers.

use super::completion::{Completion, CompletionKind};
use crate::options::Options;
use crate::syntax::{self, Token, catalogue};
use crate::tools::lint::setting::Setting;

pub(super) fn functions(options: &Options) -> Vec<Completion> {
    let mut candidates = Vec::new();
    for function in catalogue::functions() {
        let text = format!("{}(", function.name());
        if opens_a_call(&text, options) {
            candidates.push(Completion::new(CompletionKind::Function, text).described_by(function));
        }
    }
    candidates
}

/// A dialect with no functions reads `len(` as something else, such as a key.
fn opens_a_call(text: &str, options: &Options) -> bool {
    matches!(
        syntax::tokens(text, options)[..],
        [(Token::Function, _), ..]
    )
}

/// Custom ones come first, as each takes the place of a built-in one of its name.
pub(super) fn modifiers(setting: &Setting<'_>) -> Vec<Completion> {
    let named = |name: &str| Completion::new(CompletionKind::Modifier, format!("@{name}"));
    let custom = setting
        .config
        .options
        .modifiers
        .iter()
        .map(|(name, _)| named(name));
    let builtin = catalogue::modifiers()
        .filter(|builtin| setting.target.has_modifier(builtin.name()))
        .map(|builtin| named(builtin.name()).described_by(builtin));
    custom.chain(builtin).collect()
}
