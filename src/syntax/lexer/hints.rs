//! The default dialect's lexing errors, with a guess at what the writer meant.

use super::Lexer;
use crate::error::Error;
use crate::syntax::errors::syntax_error;
use crate::syntax::habits::JSONPATH_HELP;
use crate::syntax::token::{Infix, Token};

const SELECTOR: &str =
    "this looks like a label selector; write `phase == \"A\" && tier not in [\"B\", \"C\"]`";

impl Lexer<'_> {
    fn last_token(&self) -> Option<Token> {
        self.tokens.last().map(|&(token, _)| token)
    }

    pub(super) fn unexpected_operand(&self) -> Error {
        let in_path = matches!(self.last_token(), Some(Token::Dot | Token::Pipe));
        let after_comparison = matches!(self.last_token(), Some(Token::Infix(Infix::Compare(_))));
        let help = match self.rest().chars().next() {
            Some('.') if after_comparison => "a number starts with a digit: `0.5`".to_owned(),
            Some('.') if in_path => {
                "for an empty key write `.\"\"`; `@dig:key` searches at any depth".to_owned()
            }
            Some('.') => format!("a path doesn't start with a dot as in JSONPath; {JSONPATH_HELP}"),
            Some('\'') => "a quoted key takes double quotes".to_owned(),
            Some('+') if !in_path => "write a number without `+`".to_owned(),
            _ => self.character_help(),
        };
        self.unexpected(
            if in_path {
                "a key, `#`, a query, a modifier or a multipath"
            } else {
                "a path or a value"
            },
            help,
        )
    }

    pub(super) fn unexpected_joint(&self) -> Error {
        let previous = self
            .tokens
            .last()
            .map_or("", |&(_, span)| span.text(self.source));
        let help = match (self.word(), self.rest().chars().next()) {
            ("and" | "AND", _) | (_, Some('&')) => "write `&&`".to_owned(),
            ("or" | "OR", _) => "write `||`".to_owned(),
            ("notin", _) | (_, Some(',')) => SELECTOR.to_owned(),
            ("not", _) => "write `not in`, or `!` before a test".to_owned(),
            _ if previous == "not" => "write `!` to negate".to_owned(),
            (_, Some('[')) => format!("this looks like JSONPath; {JSONPATH_HELP}"),
            (_, Some('(')) if previous.contains('?') => {
                format!("this looks like JSONPath; {JSONPATH_HELP}")
            }
            (_, Some('(')) => {
                "functions aren't methods: write `len(a.b)`, not `a.b.len()`".to_owned()
            }
            (_, Some('#')) if self.rest().starts_with("#(") => "put `.` before a query".to_owned(),
            (_, Some('#')) if self.last_token() == Some(Token::QueryClose) => {
                "write `)#` without a space".to_owned()
            }
            ("", _) => self.character_help(),
            (word, _) if self.last_token() == Some(Token::Key) => format!(
                "quote text that has spaces, as in \"{previous} {word}\"; a key can also escape them: `{previous}\\ {word}`"
            ),
            _ => "put an operator, `.` or `|` before it".to_owned(),
        };
        self.unexpected("an operator, `.`, `|` or the end", help)
    }

    pub(super) fn needs_spaces(&self, len: usize) -> Error {
        let operator = &self.rest()[..len];
        syntax_error(
            format!("`{operator}` needs a space on both sides"),
            self.ahead(len),
        )
        .with_help(format!(
            "write `a {operator} b`; in a key, escape it as `\\{operator}`"
        ))
    }

    fn character_help(&self) -> String {
        match self.rest().chars().next().unwrap_or(' ') {
            '\u{2018}'..='\u{201f}' | '«' | '»' | '´' | '`' => {
                "that is a typographic quote; write a plain `\"`".to_owned()
            }
            '\u{2010}'..='\u{2015}' | '−' => {
                "that is a typographic dash; write a plain `-`".to_owned()
            }
            '≤' | '≥' | '≠' => "write `<=`, `>=` or `!=`".to_owned(),
            c if !c.is_ascii() && (c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')) => {
                format!(
                    "that is U+{:04X}, not a plain space; retype it",
                    u32::from(c)
                )
            }
            c => {
                format!(
                    "in a key, escape it as `\\{c}` or quote the key after a dot; quote text as \"...\""
                )
            }
        }
    }

    fn unexpected(&self, expected: &str, help: String) -> Error {
        let span = if self.word().is_empty() {
            self.next_char()
        } else {
            self.ahead(self.word().len())
        };
        let found = crate::text::abridged(span.text(self.source), 40);
        syntax_error(format!("expected {expected}, found `{found}`"), span).with_help(help)
    }
}
