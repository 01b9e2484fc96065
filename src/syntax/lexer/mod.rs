//! Splits expression text into tokens.
//!
//! What a character means depends on where it stands: `0.1` is a number or two keys, and `>` is part
//! of a key in gjson until a query opens. So each place has its own logos token set, and the lexer,
//! which knows the open brackets, picks the set. It also bounds nesting, before the parser recurses.

mod gjson;
mod hints;
mod jobcond;
mod shared;

use super::ast::Span;
use super::errors::{syntax_error, too_deep};
use super::selector;
use super::token::Token;
use crate::error::{Error, Result};
use crate::options::{Dialect, Options};

/// Whether the default dialect takes `c` in a key without an escape, as itself.
pub(crate) fn is_key_char(c: char) -> bool {
    match c {
        '_' | '-' | '/' | ':' | '$' | '@' => true,
        // Punctuation and operators that word processors put in place of ASCII.
        '«'
        | '»'
        | '´'
        | '×'
        | '\u{2000}'..='\u{200b}'
        | '\u{200e}'..='\u{206f}'
        | '\u{2200}'..='\u{22ff}'
        | '\u{feff}' => false,
        _ if c.is_ascii() => c.is_ascii_alphanumeric(),
        _ => !c.is_whitespace() && !c.is_control(),
    }
}

pub(super) fn lex(source: &str, options: &Options) -> Result<Vec<(Token, Span)>> {
    let (lexer, outcome) = Lexer::run(source, options);
    outcome.map(|()| lexer.tokens)
}

/// The tokens of text that is still being typed, as far as they can be read.
pub(crate) fn tokens(source: &str, options: &Options) -> Vec<(Token, Span)> {
    Lexer::run(source, options).0.tokens
}

/// What keeps the text from being whole tokens with balanced brackets.
pub(crate) fn fault_in_tokens(source: &str, options: &Options) -> Option<Error> {
    lex(source, options).err()
}

/// Whether the text ends inside a bracket or after an operator, so that a prompt should ask for
/// another line.
///
/// ```
/// use jobcond::{Options, complete};
///
/// assert!(complete::is_unfinished("status.failed >", &Options::new()));
/// assert!(!complete::is_unfinished("status.failed > 2", &Options::new()));
/// ```
pub fn is_unfinished(source: &str, options: &Options) -> bool {
    if options.dialect == Dialect::Argo {
        return selector::is_unfinished(source);
    }
    let (lexer, outcome) = Lexer::run(source, options);
    let awaits_operand = matches!(
        lexer.tokens.last(),
        Some((Token::Infix(_) | Token::Not | Token::Pipe, _))
    );
    lexer.rest().is_empty() && (outcome.is_err() || awaits_operand)
}

/// The dialects that have gjson's paths, and so share the ways to read their parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PathDialect {
    Jobcond,
    Gjson,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Bracket {
    Paren,
    Query,
    Multipath,
}

#[derive(Clone, Copy, Debug)]
struct Opened {
    bracket: Bracket,
    closer: char,
    span: Span,
    /// The lexer's depth outside it.
    outer_depth: usize,
}

struct Lexer<'a> {
    /// Cut short while a modifier's argument is being read.
    source: &'a str,
    options: &'a Options,
    at: usize,
    tokens: Vec<(Token, Span)>,
    open: Vec<Opened>,
    /// Open brackets, and the `!` that are still waiting for their operand.
    depth: usize,
}

impl<'a> Lexer<'a> {
    fn run(source: &'a str, options: &'a Options) -> (Self, Result<()>) {
        let mut lexer = Self {
            source,
            options,
            at: 0,
            tokens: Vec::with_capacity(32),
            open: Vec::new(),
            depth: 0,
        };
        let outcome = match options.dialect {
            Dialect::Gjson => lexer.gjson_expression(),
            Dialect::Jobcond => lexer.jobcond_expression(),
            Dialect::Argo => {
                lexer.tokens = selector::tokens(source);
                Ok(())
            }
        };
        (lexer, outcome)
    }

    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    /// The next token of the set `T` and its length, without moving.
    fn peek<T: logos::Logos<'a, Source = str, Extras = ()>>(&self) -> Option<(T, usize)> {
        let mut lexer = T::lexer(self.rest());
        Some((lexer.next()?.ok()?, lexer.span().end))
    }

    fn ahead(&self, len: usize) -> Span {
        Span::new(self.at, self.at + len)
    }

    fn next_char(&self) -> Span {
        self.ahead(self.rest().chars().next().map_or(0, char::len_utf8))
    }

    fn push(&mut self, token: Token, len: usize) {
        self.tokens.push((token, self.ahead(len)));
        self.at += len;
    }

    fn skip_space(&mut self) {
        self.at = self.source.len() - self.rest().trim_ascii_start().len();
    }

    fn deepen(&mut self, len: usize) -> Result<()> {
        self.depth += 1;
        let most = self.options.limits.expression_depth;
        if self.depth > most {
            Err(too_deep(most, self.ahead(len)))
        } else {
            Ok(())
        }
    }

    /// Pushes a token whose last character is an opening bracket.
    fn open(&mut self, token: Token, len: usize) -> Result<()> {
        let bracket = match token {
            Token::QueryOpen => Bracket::Query,
            Token::ArrayOpen | Token::ObjectOpen => Bracket::Multipath,
            _ => Bracket::Paren,
        };
        let closer = closer_of(self.rest().as_bytes()[len - 1]);
        self.open.push(Opened {
            bracket,
            closer,
            span: self.ahead(len),
            outer_depth: self.depth,
        });
        self.deepen(len)?;
        self.push(token, len);
        Ok(())
    }

    /// Closes the innermost bracket, which must end here.
    fn close(&mut self) -> Result<()> {
        let Some(opened) = self.open.pop() else {
            let message = format!(
                "this `{}` closes nothing",
                self.next_char().text(self.source)
            );
            return Err(syntax_error(message, self.next_char()));
        };
        if !self.rest().starts_with(opened.closer) {
            return Err(self.unclosed(opened.span, opened.closer));
        }
        self.depth = opened.outer_depth;
        match (opened.bracket, opened.closer) {
            (Bracket::Paren, _) => self.push(Token::ParenClose, 1),
            (Bracket::Query, _) if self.rest()[1..].starts_with('#') => {
                self.push(Token::QueryCloseAll, 2)
            }
            (Bracket::Query, _) => self.push(Token::QueryClose, 1),
            (Bracket::Multipath, ']') => self.push(Token::ArrayClose, 1),
            (Bracket::Multipath, _) => self.push(Token::ObjectClose, 1),
        }
        Ok(())
    }

    fn unclosed(&self, opener: Span, closer: char) -> Error {
        let opener_text = opener.text(self.source);
        match self.rest().chars().next() {
            None => syntax_error(
                format!("`{opener_text}` is never closed: expected `{closer}`"),
                opener,
            ),
            Some(found) => syntax_error(
                format!("expected `{closer}` to close `{opener_text}`, found `{found}`"),
                self.next_char(),
            ),
        }
    }

    fn innermost(&self) -> Option<Bracket> {
        self.open.last().map(|opened| opened.bracket)
    }
}

pub(crate) fn closer_of(opener: u8) -> char {
    match opener {
        b'[' => ']',
        b'{' => '}',
        _ => ')',
    }
}
