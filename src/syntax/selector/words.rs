//! Cuts a selector into words and symbols.

use crate::syntax::ast::{Comparison, Span};
use crate::syntax::token::{Infix, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    /// Any run of other characters: a key, a value, `in` or `notin`.
    Word,
    Not,
    /// `=` or `==`
    Equal,
    NotEqual,
    Greater,
    Less,
    Open,
    Close,
    Comma,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Lexeme<'a> {
    pub(super) symbol: Symbol,
    pub(super) text: &'a str,
    pub(super) span: Span,
}

/// The longer of two that start alike comes first.
const SYMBOLS: [(&str, Symbol); 9] = [
    ("==", Symbol::Equal),
    ("=", Symbol::Equal),
    ("!=", Symbol::NotEqual),
    ("!", Symbol::Not),
    (">", Symbol::Greater),
    ("<", Symbol::Less),
    ("(", Symbol::Open),
    (")", Symbol::Close),
    (",", Symbol::Comma),
];

const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];

fn ends_word(c: char) -> bool {
    SPACES.contains(&c) || SYMBOLS.iter().any(|(text, _)| text.starts_with(c))
}

/// The last one is always [`Symbol::End`].
pub(super) fn lexemes(source: &str) -> Vec<Lexeme<'_>> {
    let mut lexemes = Vec::new();
    let mut rest = source.trim_start_matches(SPACES);
    while !rest.is_empty() {
        let (symbol, len) = match SYMBOLS.iter().find(|(text, _)| rest.starts_with(text)) {
            Some((text, symbol)) => (*symbol, text.len()),
            None => (Symbol::Word, rest.find(ends_word).unwrap_or(rest.len())),
        };
        let start = source.len() - rest.len();
        lexemes.push(Lexeme {
            symbol,
            text: &rest[..len],
            span: Span::new(start, start + len),
        });
        rest = rest[len..].trim_start_matches(SPACES);
    }
    let end = source.trim_end_matches(SPACES).len();
    lexemes.push(Lexeme {
        symbol: Symbol::End,
        text: "",
        span: Span::new(end, end),
    });
    lexemes
}

/// Whether the text ends inside a list. After `=` it is whole, as a value may be empty.
pub(crate) fn is_unfinished(source: &str) -> bool {
    let last_bracket = lexemes(source)
        .into_iter()
        .rfind(|lexeme| matches!(lexeme.symbol, Symbol::Open | Symbol::Close));
    last_bracket.is_some_and(|bracket| bracket.symbol == Symbol::Open)
}

/// The other dialects' tokens for half-typed text, to colour and complete it.
pub(crate) fn tokens(source: &str) -> Vec<(Token, Span)> {
    let compare = |comparison| Token::Infix(Infix::Compare(comparison));
    let mut tokens = Vec::new();
    let (mut awaits_key, mut in_list) = (true, false);
    for lexeme in lexemes(source) {
        let token = match lexeme.symbol {
            Symbol::Word if awaits_key => {
                push_key(lexeme, &mut tokens);
                awaits_key = false;
                continue;
            }
            Symbol::Word if !in_list && lexeme.text == "in" => compare(Comparison::In),
            Symbol::Word if !in_list && lexeme.text == "notin" => compare(Comparison::NotIn),
            Symbol::Word => Token::Bare,
            Symbol::Not => Token::Not,
            Symbol::Equal => compare(Comparison::Equal),
            Symbol::NotEqual => compare(Comparison::NotEqual),
            Symbol::Greater => compare(Comparison::Greater),
            Symbol::Less => compare(Comparison::Less),
            Symbol::Open => {
                in_list = true;
                Token::ParenOpen
            }
            Symbol::Close => {
                in_list = false;
                Token::ParenClose
            }
            Symbol::Comma => {
                awaits_key = !in_list;
                Token::Comma
            }
            Symbol::End => break,
        };
        tokens.push((token, lexeme.span));
    }
    tokens
}

fn push_key(key: Lexeme<'_>, tokens: &mut Vec<(Token, Span)>) {
    for (index, (_, span)) in key.span.between_dots(key.text).enumerate() {
        if index > 0 {
            tokens.push((Token::Dot, Span::new(span.start() - 1, span.start())));
        }
        tokens.push((Token::Key, span));
    }
}
