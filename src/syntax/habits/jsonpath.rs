//! Reads the steps of a path that may have JSONPath's brackets, and writes them in the default dialect.

use super::cursor::Cursor;
use crate::document::json::{is_number, string::quoted};
use crate::syntax::lexer::is_key_char;
use crate::text::printable_json;

pub(super) const COMPARISONS: [&str; 7] = ["==", "!=", "<=", ">=", "<", ">", "="];

/// The fields that tell the elements of a Kubernetes list apart.
const IDENTIFYING: [&str; 3] = ["type", "name", "metadata.name"];

pub(super) enum Step<'a> {
    /// After a dot, as it is written.
    Own(&'a str),
    /// `[0]` or `['key']`, as it is written after a dot.
    Subscript(String),
    /// `[*]`
    Every,
    /// `[?(test)]`
    Filter { test: String, finds_one: bool },
}

/// What the text around a path does with its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Any,
    One,
    List,
}

/// `{.a.b}`, with what `kubectl wait --for` may have around it.
pub(super) struct BracedPath<'a> {
    pub(super) anchor: &'a str,
    pub(super) steps: Vec<Step<'a>>,
    /// The comparison that `=VALUE` stands for, or nothing.
    pub(super) test: String,
    pub(super) end: Cursor<'a>,
}

impl<'a> BracedPath<'a> {
    pub(super) fn read(mut cursor: Cursor<'a>) -> Option<Self> {
        cursor.skip("--for=");
        let quote = cursor
            .skip("jsonpath=")
            .then(|| cursor.one_of(&["'", "\""]));
        cursor.skip("{").then_some(())?;
        cursor.space();
        let anchor = cursor.one_of(&["$"]).unwrap_or("@");
        (anchor == "$" || cursor.rest().starts_with('.')).then_some(())?;
        let steps = steps(&mut cursor, true)?;
        cursor.space();
        (cursor.skip("}") && cursor.skip(quote.flatten().unwrap_or(""))).then_some(())?;
        let mut test = String::new();
        if let Some(value) = cursor.rest().strip_prefix('=')
            && value.starts_with(char::is_alphanumeric)
        {
            cursor.skip("=");
            test = match cursor.take_while(|c| is_key_char(c) || c == '.') {
                value @ ("true" | "false") => format!(" == {value}"),
                value if is_number(value.as_bytes()) => format!(" == {value}"),
                value => format!(" == {}", literal(value)),
            };
        }
        Some(Self {
            anchor,
            steps,
            test,
            end: cursor,
        })
    }
}

/// Takes the steps that are next, up to a query, a multipath or a pipe. `None` for a subscript that
/// can't be said.
pub(super) fn steps<'a>(cursor: &mut Cursor<'a>, has_filters: bool) -> Option<Vec<Step<'a>>> {
    let mut steps = Vec::new();
    loop {
        if cursor.skip("[") {
            cursor.space();
            steps.push(subscript(cursor, has_filters)?);
            cursor.space();
            cursor.skip("]").then_some(())?;
            continue;
        }
        let mut ahead = *cursor;
        if !ahead.skip(".") {
            return Some(steps);
        }
        match ahead.string().unwrap_or_else(|| ahead.word()) {
            "" => return Some(steps),
            key => steps.push(Step::Own(key)),
        }
        *cursor = ahead;
    }
}

fn subscript<'a>(cursor: &mut Cursor<'a>, has_filters: bool) -> Option<Step<'a>> {
    if cursor.skip("*") {
        return Some(Step::Every);
    }
    if has_filters && cursor.skip("?(") {
        return filter(cursor);
    }
    if let Some(string) = cursor.string() {
        return Some(Step::Subscript(key(&unquoted(string)?)));
    }
    let is_from_end = cursor.skip("-");
    let index: u32 = cursor.take_while(|c| c.is_ascii_digit()).parse().ok()?;
    Some(Step::Subscript(if is_from_end {
        format!("@reverse.{}", index.checked_sub(1)?)
    } else {
        index.to_string()
    }))
}

/// What follows `?(`: tests joined by `&&` and `||`.
fn filter<'a>(cursor: &mut Cursor<'_>) -> Option<Step<'a>> {
    let mut text = String::new();
    let mut finds_one = false;
    let mut has_alternatives = false;
    loop {
        cursor.space();
        let anchored = field(cursor)?;
        // A bare number would be an index, and a quoted key can't come first.
        let bare = anchored.strip_prefix("@.").filter(|it| can_start_path(it));
        let subject = bare.unwrap_or(&anchored);
        let gap = if cursor.space().is_empty() { "" } else { " " };
        if let Some(comparison) = cursor.one_of(&COMPARISONS) {
            cursor.space();
            text += &format!("{subject}{gap}{comparison}{gap}{}", value(cursor)?);
            finds_one |= matches!(comparison, "==" | "=") && IDENTIFYING.contains(&subject);
            cursor.space();
        } else if text.is_empty() && cursor.rest().starts_with(')') {
            text += subject;
        } else {
            text += &format!("exists({subject})");
        }
        match cursor.one_of(&[")", "&&", "and ", "AND ", "||", "or ", "OR "])? {
            ")" => break,
            "&&" | "and " | "AND " => text += " && ",
            _ => {
                text += " || ";
                has_alternatives = true;
            }
        }
    }
    Some(Step::Filter {
        test: text,
        finds_one: finds_one && !has_alternatives,
    })
}

/// A path from `@` or `$` that leads to one value.
fn field(cursor: &mut Cursor<'_>) -> Option<String> {
    let anchor = cursor.one_of(&["@", "$"])?;
    let steps = steps(cursor, false)?;
    let (text, is_list) = written(&steps, Wanted::Any)?;
    (!is_list).then(|| format!("{anchor}{text}"))
}

fn value(cursor: &mut Cursor<'_>) -> Option<String> {
    if cursor.rest().starts_with(['@', '$']) {
        return field(cursor);
    }
    if let Some(string) = cursor.string() {
        return Some(literal(&unquoted(string)?));
    }
    let word = cursor.take_while(|c| c.is_ascii_alphanumeric() || "-.".contains(c));
    (!word.is_empty()).then(|| word.to_owned())
}

fn unquoted(string: &str) -> Option<String> {
    if let Ok(text) = serde_json::from_str(string) {
        return Some(text);
    }
    let mut text = String::new();
    let mut chars = string[1..string.len() - 1].chars();
    while let Some(c) = chars.next() {
        text.push(match c {
            '\\' => chars.next().filter(char::is_ascii_punctuation)?,
            _ => c,
        });
    }
    Some(text)
}

fn literal(text: &str) -> String {
    printable_json(&quoted(text)).into_owned()
}

fn key(key: &str) -> String {
    if !key.is_empty() && key.chars().all(is_key_char) && !key.starts_with('@') {
        key.to_owned()
    } else {
        literal(key)
    }
}

/// Whether steps that come after a dot mean the same with nothing before them.
pub(super) fn can_start_path(steps: &str) -> bool {
    steps.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && !matches!(steps, "true" | "false" | "null")
}

/// The steps, each after its dot, and whether they give the list of what JSONPath would find.
pub(super) fn written(steps: &[Step<'_>], wanted: Wanted) -> Option<(String, bool)> {
    let mut text = String::new();
    let mut loops = 0_usize;
    for (index, step) in steps.iter().enumerate() {
        let next = steps.get(index + 1);
        match step {
            // JSONPath's wildcard finds every member, and ours one.
            Step::Own(key) if key.contains(['*', '?']) && !key.starts_with('"') => return None,
            Step::Own(key) => text += &format!(".{key}"),
            Step::Subscript(key) => text += &format!(".{key}"),
            Step::Every => {
                loops += 1;
                // At the end `#` would be the length.
                if next.is_some() {
                    text += ".#";
                }
            }
            // Some take that for the first match, and JSONPath for an element of each.
            Step::Filter { .. } if next.is_some_and(Step::is_index) => return None,
            Step::Filter { test, finds_one } => {
                text += &format!(".#({test})");
                let finds_all = match wanted {
                    Wanted::Any => !finds_one,
                    Wanted::One => false,
                    Wanted::List => !finds_one || next.is_none(),
                };
                if finds_all {
                    loops += 1;
                    text += "#";
                }
            }
        }
    }
    // JSONPath gives one list, however many loops there are.
    text += &"|@flatten".repeat(loops.saturating_sub(1));
    Some((text, loops > 0))
}

impl Step<'_> {
    fn is_index(&self) -> bool {
        matches!(self, Self::Subscript(key) if key.starts_with(|c: char| c.is_ascii_digit() || c == '@'))
    }

    /// Whether JSONPath may find several values with it.
    pub(super) fn finds_several(&self) -> bool {
        matches!(
            self,
            Self::Every
                | Self::Filter {
                    finds_one: false,
                    ..
                }
        )
    }
}
