//! Finds the marks of a paste that YAML took for a part of a key or of a value.
//!
//! Only unquoted scalars are examined, and of values only single words, so a message may hold anything.

use std::collections::HashSet;

use super::marks::{self, is_ellipsis, is_false_space};
use crate::document::stream::mistakes::mistake;
use crate::document::yaml::{Node, Style};
use crate::error::Result;
use crate::text::is_typographic_quote;

/// No state is longer, and kubectl wraps no line as short, so it leaves no `...` below such a word.
const LONGEST_WORD: usize = 40;

/// Most texts have nothing that [`check`] could find.
pub(crate) fn may_have_marks(yaml: &str) -> bool {
    let marks = ["...", ". . .", "<snip>", "&quot;", "Conditions:"];
    !yaml.is_ascii() || marks.iter().any(|mark| yaml.contains(mark))
}

/// Fails at a key or a value that a paste has changed. Otherwise gives the offset of the first value
/// that is only an ellipsis, if it may stand for something that a verdict rests on.
pub(crate) fn check(root: Node<'_>, yaml: &str) -> Result<Option<usize>> {
    let mut left_out = None;
    // Many aliases may lead to one scalar, whose source can be far longer than its text.
    let mut seen = HashSet::new();
    // Each node, and whether it is in a part that says nothing of how the job went.
    let mut pending = vec![(root, false)];
    while let Some((node, is_aside)) = pending.pop() {
        pending.extend(node.items().rev().map(|item| (item, is_aside)));
        for (key, value) in node.members().filter(|(key, _)| seen.insert(key.span())) {
            check_key(key, value, yaml)?;
            if !is_aside && left_out.is_none() {
                left_out = ellipsis_at_key(key, value, yaml);
            }
            let holds_no_state = matches!(key.text(), Some("spec" | "metadata" | "message"));
            pending.push((value, is_aside || holds_no_state));
        }
        if !is_aside
            && let Some(text) = plain_text(node)
            && seen.insert(node.span())
        {
            if is_ellipsis(text) {
                left_out.get_or_insert(node.span().start);
            } else {
                check_value(node, text, yaml)?;
            }
        }
    }
    Ok(left_out)
}

fn plain_text(node: Node<'_>) -> Option<&str> {
    node.text().filter(|_| node.style() == Some(Style::Plain))
}

/// `{...}` is a mapping with such a key. No tool ends a document right after a key, with no value.
fn ellipsis_at_key(key: Node<'_>, value: Node<'_>, yaml: &str) -> Option<usize> {
    if is_ellipsis(plain_text(key)?) {
        return Some(key.span().start);
    }
    let after_colon = yaml[key.span().end..].strip_prefix(':')?.trim_start();
    (plain_text(value) == Some("") && after_colon.starts_with("..."))
        .then(|| yaml.len() - after_colon.len())
}

fn check_key(key: Node<'_>, value: Node<'_>, yaml: &str) -> Result<()> {
    let Some(text) = plain_text(key) else {
        return Ok(());
    };
    let start = text.trim_start_matches('-');
    if start.starts_with(is_false_space) || text.ends_with(is_false_space) {
        return first_false_space(key, yaml);
    }
    let name = if text.starts_with(is_typographic_quote) && text.ends_with(is_typographic_quote) {
        "typographic-key"
    } else if marks::starts_with_bullet(text) {
        "item-bullet"
    } else if text == "Conditions" && value.get("Type").is_some() && value.get("Status").is_some() {
        "described-keys"
    } else if yaml[key.span().end..].starts_with(": &quot;") {
        // To YAML that is an anchor with no value.
        "html-entities"
    } else {
        return Ok(());
    };
    Err(mistake(name).at(key.span()))
}

fn check_value(value: Node<'_>, text: &str, yaml: &str) -> Result<()> {
    let span = value.span();
    let is_word = |text: &str| text.len() <= LONGEST_WORD && !text.contains(char::is_whitespace);
    let trimmed = text.trim_matches(|c| c == ' ' || c == '\n' || is_false_space(c));
    if trimmed.len() < text.len() && is_word(trimmed) {
        return first_false_space(value, yaml);
    }
    // `phase:` or `-` with a false space after it is text, where a mapping or a list was meant.
    if let Some((start, _)) = text.split_once(is_false_space)
        && (start == "-" || (start.ends_with(':') && is_word(start)))
        && !yaml[..span.start].trim_end_matches(' ').ends_with(':')
    {
        return first_false_space(value, yaml);
    }
    // A line that is indented further goes on with the value above it.
    if let Some((first_line, rest)) = yaml[span.clone()].split_once('\n')
        && is_word(first_line.trim_end())
        && rest
            .lines()
            .all(|line| line.trim().is_empty() || is_ellipsis(line))
    {
        let start = span.end - rest.trim_start().len();
        return Err(mistake("left-out").at(start..span.end));
    }
    Ok(())
}

fn first_false_space(scalar: Node<'_>, yaml: &str) -> Result<()> {
    let span = scalar.span();
    let mut chars = yaml[span.clone()].char_indices();
    match chars.find(|&(_, c)| is_false_space(c)) {
        Some((at, found)) => {
            let start = span.start + at;
            Err(marks::false_space(found).at(start..start + found.len_utf8()))
        }
        None => Ok(()),
    }
}
