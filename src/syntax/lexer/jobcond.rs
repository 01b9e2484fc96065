//! The default dialect's lexer, which alternates between operands and what joins them.

use logos::Logos;

use super::PathDialect;
use super::gjson::StepStart;
use super::shared::{Compare, continues_key};
use super::{Bracket, Lexer, is_key_char};
use crate::document::json::string::quoted;
use crate::error::Result;
use crate::syntax::ast::{Arithmetic, Comparison};
use crate::syntax::errors::syntax_error;
use crate::syntax::token::{Infix, Token};

/// Takes all of Unicode; [`Lexer::word`] then cuts it at what [`is_key_char`] refuses.
#[derive(Logos, Clone, Copy, Debug)]
enum Word {
    #[regex(r"([A-Za-z0-9_\-/:$@*?]|[^\x00-\x7f]|\\(.|\n))+")]
    Word,
}

#[derive(Logos, Clone, Copy, Debug)]
enum OperandStart {
    #[regex(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?")]
    Number,
    #[regex(r"~[A-Za-z*]*")]
    Tilde,
    #[regex(r#"["']"#)]
    Quote,
    #[token("..")]
    Lines,
    #[token("(")]
    Paren,
    #[token("!")]
    Not,
}

#[derive(Logos, Clone, Copy, Debug)]
enum Joint {
    #[token(".")]
    Dot,
    #[token("|")]
    Pipe,
    #[token(",")]
    Comma,
    #[regex(r"[)\]}]")]
    Close,
    #[token("||", |_| Infix::Or)]
    #[token("&&", |_| Infix::And)]
    Logic(Infix),
    /// These also occur in keys.
    #[token("??", |_| Infix::Coalesce)]
    #[token("+", |_| Infix::Arithmetic(Arithmetic::Add))]
    #[token("-", |_| Infix::Arithmetic(Arithmetic::Subtract))]
    #[token("*", |_| Infix::Arithmetic(Arithmetic::Multiply))]
    #[token("/", |_| Infix::Arithmetic(Arithmetic::Divide))]
    Spaced(Infix),
    #[token("in", |_| Comparison::In)]
    #[regex(r"not[ \t\r\n]+in", |_| Comparison::NotIn)]
    Membership(Comparison),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Expect {
    Operand,
    /// An operand that may have a name.
    Member,
    Step,
    Joint,
}

impl<'a> Lexer<'a> {
    pub(super) fn jobcond_expression(&mut self) -> Result<()> {
        let mut expect = Expect::Operand;
        loop {
            self.skip_space();
            if self.rest().is_empty() {
                return if self.open.is_empty() {
                    Ok(())
                } else {
                    self.close()
                };
            }
            expect = match expect {
                Expect::Member => {
                    self.member_name(PathDialect::Jobcond)?;
                    Expect::Operand
                }
                Expect::Operand => self.operand()?,
                Expect::Step => self.step()?,
                Expect::Joint => self.joint()?,
            };
        }
    }

    /// The key-like text that starts here. It may be empty.
    pub(super) fn word(&self) -> &'a str {
        let word = &self.rest()[..self.peek::<Word>().map_or(0, |(_, len)| len)];
        let mut escaped = false;
        let cut = word.find(|c: char| {
            let refused = !escaped && !c.is_ascii() && !is_key_char(c);
            escaped = !escaped && c == '\\';
            refused
        });
        &word[..cut.unwrap_or(word.len())]
    }

    /// Whether a path goes on after the next `len` bytes.
    fn path_continues(&self, len: usize) -> bool {
        let after = self.rest()[len..].trim_ascii_start();
        after.starts_with(['.', '|']) && !after.starts_with("||")
    }

    fn operand(&mut self) -> Result<Expect> {
        // `op literal`, which has no left side.
        if self.peek::<Compare>().is_some() {
            return Ok(Expect::Joint);
        }
        let word = self.word();
        match self.peek::<OperandStart>() {
            Some((OperandStart::Number, len))
                if !self.rest()[len..].starts_with(continues_key) && !self.path_continues(len) =>
            {
                self.push(Token::Number, len);
            }
            Some((OperandStart::Tilde, len)) => self.push(Token::Bare, len),
            Some((OperandStart::Quote, _)) => self.string(Token::String)?,
            Some((OperandStart::Lines, len)) => {
                self.push(Token::Lines, len);
                let is_alone = self
                    .rest()
                    .starts_with([' ', '\t', '\r', '\n', ')', ']', '}', ',', '|']);
                return Ok(if is_alone {
                    Expect::Joint
                } else {
                    Expect::Step
                });
            }
            Some((OperandStart::Paren, len)) => {
                self.open(Token::ParenOpen, len)?;
                return Ok(Expect::Operand);
            }
            Some((OperandStart::Not, _)) if self.marked_literal() => {}
            Some((OperandStart::Not, len)) => {
                self.deepen(len)?;
                self.push(Token::Not, len);
                return Ok(Expect::Operand);
            }
            _ => {
                let after = self.rest()[word.len()..].trim_ascii_start();
                let token = match word {
                    "$" => Token::Root,
                    "@" => Token::Current,
                    "true" | "false" | "null" if self.path_continues(word.len()) => Token::Key,
                    "true" => Token::True,
                    "false" => Token::False,
                    "null" => Token::Null,
                    _ if after.starts_with('(') && word.starts_with(char::is_alphabetic) => {
                        self.open(Token::Function, self.rest().len() - after.len() + 1)?;
                        return Ok(Expect::Operand);
                    }
                    _ => return self.step(),
                };
                self.push(token, word.len());
            }
        }
        Ok(Expect::Joint)
    }

    fn step(&mut self) -> Result<Expect> {
        let after_key = matches!(
            self.tokens[..],
            [.., (Token::Key | Token::QuotedKey, _), (Token::Dot, _)]
        );
        match self.peek::<StepStart>() {
            Some((StepStart::Query, len)) => {
                self.open(Token::QueryOpen, len)?;
                return Ok(Expect::Operand);
            }
            Some((StepStart::Array, len)) => {
                self.open(Token::ArrayOpen, len)?;
                return Ok(Expect::Member);
            }
            Some((StepStart::Object, len)) => {
                self.open(Token::ObjectOpen, len)?;
                return Ok(Expect::Member);
            }
            Some((StepStart::Hash, len)) => self.push(Token::Hash, len),
            None if self.rest().starts_with('"') => self.string(Token::QuotedKey)?,
            None if self.modifier(PathDialect::Jobcond)?
                || (!after_key && self.marked_literal()) => {}
            None => match self.word() {
                // What is missing before a closer or a comma is for the parser to say.
                "" if matches!(
                    self.peek(),
                    Some((Joint::Close | Joint::Comma | Joint::Logic(_), _))
                ) => {}
                "" => return Err(self.unexpected_operand()),
                word => self.push(Token::Key, word.len()),
            },
        }
        Ok(Expect::Joint)
    }

    fn string(&mut self, token: Token) -> Result<()> {
        let len = self.string_len()?;
        let (span, content) = (self.ahead(len), &self.rest()[1..len - 1]);
        if self.rest().starts_with('"') {
            self.check_escapes(len)?;
        } else if self
            .open
            .iter()
            .any(|opened| opened.bracket == Bracket::Query)
        {
            let error = syntax_error(
                "a query can't use single quotes, which gjson takes as part of the text",
                span,
            );
            return Err(error.with_help(format!("write {}", quoted(content))));
        }
        if token == Token::String && self.path_continues(len) {
            let error = syntax_error("a path can't start with a string", span);
            return Err(error.with_help(format!("for a quoted key, write `@.{}`", quoted(content))));
        }
        self.push(token, len);
        Ok(())
    }

    fn joint(&mut self) -> Result<Expect> {
        let (infix, len) = match (self.peek::<Compare>(), self.peek::<Joint>()) {
            (Some((Compare::Symbol(comparison), len)), _) => (Infix::Compare(comparison), len),
            (_, Some((Joint::Dot, len))) => {
                self.push(Token::Dot, len);
                return Ok(Expect::Step);
            }
            (_, Some((Joint::Pipe, len))) => {
                self.push(Token::Pipe, len);
                return Ok(Expect::Step);
            }
            (_, Some((Joint::Close, _))) => {
                self.close()?;
                return Ok(Expect::Joint);
            }
            (_, Some((Joint::Comma, len)))
                if self
                    .innermost()
                    .is_some_and(|bracket| bracket != Bracket::Query) =>
            {
                self.end_operand(Token::Comma, len);
                return Ok(if self.innermost() == Some(Bracket::Multipath) {
                    Expect::Member
                } else {
                    Expect::Operand
                });
            }
            (_, Some((Joint::Logic(infix), len))) => (infix, len),
            (_, Some((Joint::Membership(comparison), len)))
                if !self.rest()[len..].starts_with(is_key_char) =>
            {
                (Infix::Compare(comparison), len)
            }
            (_, Some((Joint::Spaced(infix), len))) => {
                let is_space = |c: char| c.is_ascii_whitespace();
                let (before, after) = (&self.source[..self.at], &self.rest()[len..]);
                if !before.ends_with(is_space) || !(after.is_empty() || after.starts_with(is_space))
                {
                    return Err(self.needs_spaces(len));
                }
                (infix, len)
            }
            _ => return Err(self.unexpected_joint()),
        };
        self.end_operand(Token::Infix(infix), len);
        Ok(Expect::Operand)
    }

    /// Pushes a token that ends the operand before it, and with it the reach of that operand's `!`.
    fn end_operand(&mut self, token: Token, len: usize) {
        self.depth = self.open.last().map_or(0, |opened| opened.outer_depth + 1);
        self.push(token, len);
    }
}
