//! Completion in an expression that has names, as `let` defines them.

use crate::kubernetes::rule_file::names::names_used;
use crate::tools::complete::{Completion, CompletionKind, Completions};
use crate::tools::lint::file::WrittenExpression;

/// The names that the last word could become. `None` if that is no `$name`, or there are none.
pub(super) fn names_at_end_of(
    typed: &str,
    expression: &WrittenExpression<'_>,
) -> Option<Completions> {
    expression.names().next()?;
    // A lone `$` is the document until a letter follows.
    let last = names_used(&format!("{typed}x")).pop()?;
    let word = typed.get(last.start..).filter(|_| last.end > typed.len())?;
    let names = expression
        .names()
        .filter(|(name, _)| name.starts_with(&word[1..]));
    let candidates = names.map(|(name, definition)| {
        Completion::new(CompletionKind::Name, format!("${name}"))
            .with_help(Some(definition.to_owned()))
    });
    Some(Completions::new(
        last.start..typed.len(),
        candidates.collect(),
    ))
}

/// `typed`, which is the start of the expression's text, with the definition in place of each name.
pub(super) fn with_names_written_out(typed: &str, expression: &WrittenExpression<'_>) -> String {
    let expand = || {
        let expansion = expression.expansion()?;
        let last = expansion
            .uses
            .iter()
            .rfind(|it| it.written.end <= typed.len())?;
        let (expanded, rest) = (
            &expansion.text()[..last.expanded.end],
            typed.get(last.written.end..)?,
        );
        Some(format!("{expanded}{rest}"))
    };
    expand().unwrap_or_else(|| typed.to_owned())
}
