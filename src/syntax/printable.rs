//! Respells an expression that the program wrote, so that it is safe to show and means the same.

use std::borrow::Cow;

use super::ast::{Expr, Span, StepKind};
use super::lexer;
use super::token::Token;
use crate::error::{Error, ErrorKind, Result};
use crate::options::{Dialect, Options};
use crate::text::{hazards, printable_json, respelt, unicode_escape};

/// Escapes what a terminal or a CI runner would act on in `text`, which is in the dialect of `options`.
///
/// # Errors
/// If an escape would change the meaning. The place is in `origin`, which `text` was written from.
pub(crate) fn printable_source(text: String, origin: &Expr, options: &Options) -> Result<String> {
    let first = hazards(&text).next();
    let text = match first {
        None => return Ok(text),
        // Only a key starts with `::`, and an escape in it could change what gjson 1.14.1 finds.
        Some((_, ':')) => format!("@this.{text}"),
        Some(_) => text,
    };
    let tokens = lexer::tokens(&text, options);
    let respeller = Respeller {
        text: &text,
        options,
        shows_spelling: text.contains("@tostr"),
        builds_object: tokens.iter().any(|it| it.0 == Token::ObjectOpen),
    };
    let mut safe = String::new();
    let mut copied = 0;
    for &(token, span) in &tokens {
        safe += &on_one_line(&text[copied..span.start()]);
        let spelt = respeller.token(token, span);
        safe += &spelt.map_err(|(c, place)| refusal(c, place, origin))?;
        copied = span.end();
    }
    safe += &on_one_line(&text[copied..]);
    // Text past a limit has no tokens.
    let left = hazards(&safe).next();
    match left {
        Some((_, c)) => Err(refusal(c, "a text this large", origin)),
        None => Ok(safe),
    }
}

/// `text` has tabs and line breaks only as white space.
fn on_one_line(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_whitespace(), " ")
}

struct Respeller<'a> {
    text: &'a str,
    options: &'a Options,
    /// `@tostr` gives a JSON literal as it is spelt.
    shows_spelling: bool,
    /// gjson names a member after its last key as that is spelt.
    builds_object: bool,
}

impl<'a> Respeller<'a> {
    /// The error has the character that can't be escaped, and where it stands.
    fn token(&self, token: Token, span: Span) -> Result<Cow<'a, str>, (char, &'static str)> {
        let text = span.text(self.text);
        let in_text = || hazards(text).filter(|&(_, c)| c != ':');
        let Some((_, first)) = in_text().next() else {
            return Ok(text.into());
        };
        let is_quoted = text.starts_with('"');
        match token {
            Token::String | Token::QuotedKey | Token::Name if is_quoted => {
                Ok(respelt(text, in_text(), unicode_escape))
            }
            Token::Json if self.shows_spelling => Err((first, "JSON that `@tostr` may read")),
            Token::Json => Ok(on_one_line(&printable_json(text)).into()),
            Token::Modifier if self.has_json_options(text) => {
                Ok(on_one_line(&printable_json(text)).into())
            }
            Token::Modifier => Err((first, "this modifier's argument")),
            Token::Key => match in_text().find(|&(_, c)| c != '#') {
                Some((_, c)) if self.options.dialect == Dialect::Gjson => Err((c, "a gjson key")),
                Some((_, c)) => Err((c, "a key that can't be quoted")),
                None if self.may_escape_key(span) => {
                    Ok(respelt(text, in_text(), |c| format!("\\{c}")))
                }
                None => Err((first, "this key")),
            },
            _ => Err((first, "unquoted text")),
        }
    }

    /// A host's modifier gets its argument as it is spelt.
    fn has_json_options(&self, modifier: &str) -> bool {
        let (name, argument) = modifier[1..].split_once(':').unwrap_or_default();
        self.options.modifiers.iter().all(|(own, _)| own != name)
            && serde_json::from_str::<serde_json::Value>(argument).is_ok()
    }

    fn may_escape_key(&self, key: Span) -> bool {
        // After a key with an escape, gjson 1.14.1 takes these for keys too.
        let next = &self.text[key.end()..];
        !self.builds_object && ![".@", ".[", ".{"].iter().any(|it| next.starts_with(it))
    }
}

fn refusal(c: char, place: &str, origin: &Expr) -> Error {
    let what = match c {
        '#' => "a CI runner's command".to_owned(),
        _ => format!("U+{:04X}", u32::from(c)),
    };
    let message = format!("{what} is not safe to print, and has no escape in {place}");
    let has_it = |text: &str| hazards(text).any(|(_, other)| other == c);
    let paths = origin.descendants().filter_map(Expr::as_path);
    let step = paths.flat_map(|it| &it.steps).find(|it| match &it.kind {
        StepKind::Key(text) | StepKind::Wildcard(text) | StepKind::Literal(text) => has_it(text),
        StepKind::Modifier { written, .. } => written.argument.as_deref().is_some_and(has_it),
        _ => false,
    });
    Error::new(ErrorKind::Untranslatable, message).at(step.map_or(origin.span, |it| it.span))
}
