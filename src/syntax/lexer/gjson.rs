//! The gjson dialect's lexer, for which nearly any text is a key.

use logos::Logos;

use super::PathDialect;
use super::shared::{Compare, Raw};
use super::{Bracket, Lexer};
use crate::error::Result;
use crate::syntax::errors::syntax_error;
use crate::syntax::token::{Infix, Token};

/// What can start a step and make it more than a key.
#[derive(Logos, Clone, Copy, Debug)]
pub(super) enum StepStart {
    #[regex(r"#[(\[]")]
    Query,
    #[token("#")]
    Hash,
    #[token("[")]
    Array,
    #[token("{")]
    Object,
}

impl Lexer<'_> {
    pub(super) fn gjson_expression(&mut self) -> Result<()> {
        if self.rest().starts_with("..") {
            self.push(Token::Lines, 2);
            if self.rest().is_empty() {
                return Ok(());
            }
        }
        self.gjson_whole_path()
    }

    pub(super) fn gjson_whole_path(&mut self) -> Result<()> {
        self.gjson_path()?;
        if self.rest().is_empty() {
            return Ok(());
        }
        let found = self.next_char();
        let error = syntax_error(
            format!(
                "expected `.`, `|` or the end, found `{}`",
                found.text(self.source)
            ),
            found,
        );
        Err(error.with_help("gjson has no operators outside a query, and would ignore this text"))
    }

    fn gjson_path(&mut self) -> Result<()> {
        let mut after_key = false;
        loop {
            after_key = self.gjson_step(after_key)?;
            if self.rest().starts_with('.') {
                self.push(Token::Dot, 1);
            } else if self.rest().starts_with('|') {
                self.push(Token::Pipe, 1);
                after_key = false;
            } else {
                return Ok(());
            }
        }
    }

    /// Tells whether the step was a key, after which `.!true` is another key.
    fn gjson_step(&mut self, after_key: bool) -> Result<bool> {
        let may_be_literal = !after_key && self.innermost() != Some(Bracket::Query);
        match self.peek::<StepStart>() {
            Some((StepStart::Query, len)) => self.gjson_query(len)?,
            Some((StepStart::Array, len)) => self.gjson_multipath(Token::ArrayOpen, len)?,
            Some((StepStart::Object, len)) => self.gjson_multipath(Token::ObjectOpen, len)?,
            _ if self.modifier(PathDialect::Gjson)? => {}
            _ if may_be_literal && self.marked_literal() => {}
            _ => {
                let nests = self.innermost().is_some();
                let len = self.raw_len(nests, |lexer, raw| {
                    matches!(raw, Raw::Dot | Raw::Pipe) || lexer.is_delimiter(raw)
                })?;
                let len = self.without_space_before_operator(len);
                let text = &self.rest()[..len];
                if may_be_literal && text.strip_prefix('!').is_some_and(is_literal_to_go) {
                    let message = "gjson takes this for a literal, but it isn't JSON";
                    return Err(syntax_error(message, self.ahead(len)).with_help(
                        r"write JSON after the `!`, or `\!` for a key that starts with one",
                    ));
                }
                let is_key = text != "#";
                self.push(if is_key { Token::Key } else { Token::Hash }, len);
                self.skip_space();
                return Ok(is_key);
            }
        }
        // gjson passes over white space after a query. After anything else it stops reading there.
        let is_query = matches!(
            self.tokens.last(),
            Some((Token::QueryClose | Token::QueryCloseAll, _))
        );
        if is_query || !self.rest().trim_ascii_start().starts_with(['.', '|']) {
            self.skip_space();
        }
        Ok(false)
    }

    fn gjson_multipath(&mut self, token: Token, len: usize) -> Result<()> {
        self.open(token, len)?;
        while !self.rest().starts_with([']', '}']) {
            self.member_name(PathDialect::Gjson)?;
            self.gjson_path()?;
            if !self.rest().starts_with(',') {
                break;
            }
            self.push(Token::Comma, 1);
        }
        self.close()
    }

    fn gjson_query(&mut self, len: usize) -> Result<()> {
        self.open(Token::QueryOpen, len)?;
        self.skip_space();
        if self
            .peek::<Raw>()
            .is_some_and(|(raw, _)| !self.is_delimiter(raw))
        {
            self.gjson_path()?;
        }
        if let Some((Compare::Symbol(comparison), len)) = self.peek() {
            self.push(Token::Infix(Infix::Compare(comparison)), len);
            self.skip_space();
            let len = self.raw_len(true, |lexer, raw| {
                raw == Raw::Close && lexer.is_delimiter(raw)
            })?;
            let value = self.rest()[..len].trim_ascii_end();
            if value.len() >= 2 && value.starts_with('"') && value.ends_with('"') {
                self.check_escapes(value.len())?;
                self.push(Token::String, value.len());
            } else {
                self.push(Token::Bare, value.len());
            }
            self.skip_space();
        } else if self.rest().starts_with('!') {
            let error = syntax_error("expected `!=` or `!%`", self.next_char());
            return Err(
                error.with_help("gjson has no negation; `field!=~true` tests for false or missing")
            );
        }
        self.close()
    }
}

/// Whether Go gjson takes `!text` for a literal. It looks no further than this.
fn is_literal_to_go(text: &str) -> bool {
    let words = ["true", "false", "null", "nan", "inf"];
    text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '{' | '[' | '"' | '+' | '-'))
        || words.iter().any(|word| text.eq_ignore_ascii_case(word))
}
