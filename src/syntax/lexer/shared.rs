//! What both dialects read alike: raw gjson text, modifiers, marked literals and member names.

use logos::Logos;

use super::PathDialect;
use super::{Bracket, Lexer, closer_of, is_key_char};
use crate::document::json::{self, string};
use crate::error::Result;
use crate::syntax::ast::{Comparison, Span};
use crate::syntax::errors::syntax_error;
use crate::syntax::modifiers::modifier_names;
use crate::syntax::token::Token;

/// gjson text, in which only these characters can end a key or a value.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Raw {
    #[regex(r#"[^.|,()\[\]{}"\\!=<>% \t\r\n]+"#)]
    #[regex(r"\\(.|\n)?")]
    Text,
    #[regex(r"[ \t\r\n]+")]
    Space,
    #[token(".")]
    Dot,
    #[token("|")]
    Pipe,
    #[token(",")]
    Comma,
    #[token("\"")]
    Quote,
    #[regex(r"[(\[{]")]
    Open,
    #[regex(r"[)\]}]")]
    Close,
    #[regex(r"[!=<>%]")]
    Operator,
}

#[derive(Logos, Clone, Copy, Debug)]
pub(super) enum Compare {
    #[regex("==?", |_| Comparison::Equal)]
    #[token("!=", |_| Comparison::NotEqual)]
    #[token("<", |_| Comparison::Less)]
    #[token("<=", |_| Comparison::LessOrEqual)]
    #[token(">", |_| Comparison::Greater)]
    #[token(">=", |_| Comparison::GreaterOrEqual)]
    #[token("%", |_| Comparison::Like)]
    #[token("!%", |_| Comparison::NotLike)]
    Symbol(Comparison),
}

#[derive(Logos, Clone, Copy, Debug)]
enum Quoted {
    #[regex(r#""([^"\\]|\\(.|\n))*""#)]
    #[regex(r#"'([^'\\]|\\(.|\n))*'"#)]
    String,
}

impl Lexer<'_> {
    /// The length of the string that opens here.
    pub(super) fn string_len(&self) -> Result<usize> {
        self.peek::<Quoted>().map(|(_, len)| len).ok_or_else(|| {
            let message = format!(
                "this string is never closed: expected `{}`",
                &self.rest()[..1]
            );
            syntax_error(message, self.ahead(self.rest().len()))
        })
    }

    /// Refuses a malformed escape in the double-quoted text of length `len` that starts here.
    pub(super) fn check_escapes(&self, len: usize) -> Result<()> {
        let text = &self.rest()[..len];
        let mut at = 0;
        while let Some(found) = text[at..].find('\\') {
            at += found;
            at += string::escape_len(&text.as_bytes()[at..]).ok_or_else(|| {
                let escape: String = text[at..].chars().take(2).collect();
                syntax_error(
                    format!("`{escape}` is not an escape"),
                    Span::new(self.at + at, self.at + at + escape.len()),
                )
                .with_help(format!("for a backslash, write two: `\\{escape}`"))
            })?;
        }
        Ok(())
    }

    /// Whether `raw` ends whatever stands inside the innermost bracket.
    pub(super) fn is_delimiter(&self, raw: Raw) -> bool {
        match (self.innermost(), raw) {
            (None, _) => false,
            (Some(Bracket::Query), Raw::Operator) => true,
            (Some(Bracket::Query), Raw::Close) => !self.rest().starts_with('}'),
            (Some(Bracket::Query), _) => false,
            (Some(_), raw) => matches!(raw, Raw::Comma | Raw::Close),
        }
    }

    /// The length of the text up to where `ends` says. If `nests`, strings and brackets are passed whole.
    pub(super) fn raw_len(
        &mut self,
        nests: bool,
        ends: impl Fn(&Self, Raw) -> bool,
    ) -> Result<usize> {
        let start = self.at;
        let mut nested = Vec::new();
        while let Some((raw, mut len)) = self.peek::<Raw>() {
            if nested.is_empty() && ends(self, raw) {
                break;
            }
            // gjson doesn't pair braces in a query.
            let pairs = nests
                && !(self.innermost() == Some(Bracket::Query)
                    && self.rest().starts_with(['{', '}']));
            match raw {
                Raw::Quote if nests => len = self.string_len()?,
                Raw::Open if pairs => nested.push(self.at),
                Raw::Close if pairs => {
                    nested.pop();
                }
                _ => {}
            }
            self.at += len;
        }
        if let Some(&opener) = nested.last() {
            return Err(self.unclosed(
                Span::new(opener, opener + 1),
                closer_of(self.source.as_bytes()[opener]),
            ));
        }
        let len = self.at - start;
        self.at = start;
        Ok(len)
    }

    /// The length of the `@name` that stands here, if it names a modifier.
    fn modifier_name_len(&self, dialect: PathDialect) -> Option<usize> {
        let rest = self.rest().strip_prefix('@')?;
        let name = modifier_names(self.options)
            .filter(|name| rest.starts_with(name))
            .max_by_key(|name| name.len())?;
        let after = &rest[name.len()..];
        let ends = match (dialect, after.chars().next()) {
            (_, None | Some(':' | '.' | '|')) => true,
            (PathDialect::Jobcond, Some(next)) => !continues_key(next),
            (PathDialect::Gjson, Some(next)) => match self.innermost() {
                None => false,
                Some(Bracket::Query) => after
                    .trim_ascii_start()
                    .starts_with([')', ']', '!', '=', '<', '>', '%']),
                Some(_) => matches!(next, ',' | ']' | '}'),
            },
        };
        ends.then_some(1 + name.len())
    }

    /// Pushes the modifier that stands here, if there is one.
    pub(super) fn modifier(&mut self, dialect: PathDialect) -> Result<bool> {
        let Some(name_len) = self.modifier_name_len(dialect) else {
            return Ok(false);
        };
        let start = self.at;
        let is_dig = &self.rest()[..name_len] == "@dig"
            && self.options.modifiers.iter().all(|(name, _)| name != "dig");
        if !self.rest()[name_len..].starts_with(':') {
            self.push(Token::Modifier, name_len);
            return Ok(true);
        }
        self.at += name_len + 1;
        let argument_len = self.argument_len(dialect)?;
        self.at = start;
        if !is_dig {
            self.push(Token::Modifier, name_len + 1 + argument_len);
            return Ok(true);
        }

        self.deepen(name_len)?;
        self.push(Token::Dig, name_len + 1);
        // The argument is lexed as if it were the whole text.
        let source = self.source;
        let open = std::mem::take(&mut self.open);
        self.source = &source[..self.at + argument_len];
        self.gjson_whole_path()?;
        self.source = source;
        self.open = open;
        self.depth -= 1;
        self.push(Token::DigEnd, 0);
        Ok(true)
    }

    fn argument_len(&mut self, dialect: PathDialect) -> Result<usize> {
        let start = self.at;
        if self.rest().starts_with(['{', '[', '"']) {
            // Braces pair up here even inside a query.
            let open = std::mem::take(&mut self.open);
            let len = self.raw_len(true, |lexer, _| lexer.at > start);
            self.open = open;
            return len;
        }
        let space_ends_argument = dialect == PathDialect::Jobcond;
        let len = self.raw_len(true, |lexer, raw| {
            raw == Raw::Pipe
                || lexer.is_delimiter(raw)
                || (raw == Raw::Space && space_ends_argument)
        })?;
        Ok(self.without_space_before_operator(len))
    }

    /// gjson trims the path of a query's test.
    pub(super) fn without_space_before_operator(&self, len: usize) -> usize {
        let (text, after) = self.rest().split_at(len);
        let ends_test = self.innermost() == Some(Bracket::Query) && !after.starts_with(['.', '|']);
        if ends_test {
            text.trim_ascii_end().len()
        } else {
            len
        }
    }

    /// Pushes the `!json` that stands here, if there is one.
    pub(super) fn marked_literal(&mut self) -> bool {
        let Some(rest) = self.rest().strip_prefix('!') else {
            return false;
        };
        let depth = self.options.limits.expression_depth;
        let Ok(len) = json::check_value(rest.as_bytes(), 0, depth) else {
            return false;
        };
        let is_start_of_key = rest[len..].starts_with(continues_key);
        if is_start_of_key || rest.starts_with(|c: char| c.is_ascii_whitespace()) {
            return false;
        }
        self.push(Token::Json, 1 + len);
        true
    }

    /// Pushes the `name:` that starts a multipath's member, if there is one.
    pub(super) fn member_name(&mut self, dialect: PathDialect) -> Result<()> {
        let rest = self.rest();
        let name_len = if rest.starts_with('"') {
            self.string_len()?
        } else if self.modifier_name_len(dialect).is_some() {
            return Ok(());
        } else {
            unquoted_name_len(rest, dialect)
        };
        let after = match dialect {
            PathDialect::Jobcond => rest[name_len..].trim_ascii_start(),
            PathDialect::Gjson => &rest[name_len..],
        };
        if after.starts_with(':') {
            self.push(Token::Name, rest.len() - after.len() + 1);
        }
        Ok(())
    }
}

/// Whether `c` would be part of a key in the default dialect, wildcards and escapes included.
pub(super) fn continues_key(c: char) -> bool {
    is_key_char(c) || matches!(c, '*' | '?' | '\\')
}

/// How much of `text` could be a member's name.
fn unquoted_name_len(text: &str, dialect: PathDialect) -> usize {
    let mut chars = text.char_indices();
    let mut starts_step = false;
    while let Some((at, c)) = chars.next() {
        let ends_name = match c {
            '\\' => {
                chars.next();
                false
            }
            '@' => starts_step,
            '.' | '|' | '*' | '?' => false,
            ':' | ',' | '"' | '(' | ')' | '[' | ']' | '{' | '}' => true,
            _ => dialect == PathDialect::Jobcond && !is_key_char(c),
        };
        if ends_name {
            return at;
        }
        starts_step = matches!(c, '.' | '|');
    }
    text.len()
}
