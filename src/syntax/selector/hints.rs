//! Words the errors of a selector. Each names what Argo refuses, and a way to say it.

use super::names::NameFault;
use super::parser::Parser;
use super::words::{Lexeme, Symbol};
use super::{Comma, value_fault};
use crate::error::Error;
use crate::syntax::ast::Span;
use crate::syntax::errors::syntax_error;
use crate::text::{abridged, is_typographic_quote};

const FORMS: &str = "a selector is `key`, `!key`, `key == value`, `key != value`, `key > 3`, \
    `key < 3`, `key in (a, b)` or `key notin (a, b)`, with commas between them";

const BY_POSITION: &str = "Argo reaches a list's items only by position, as in \
    `status.conditions.0.type`; a phase or a counter is safer, if the kind has one";

/// Argo fills in `{{...}}` before it parses, so whatever else is wrong, this is the cause.
pub(super) fn placeholder(source: &str) -> Option<Error> {
    let start = source.find("{{")?;
    let end = start + source[start..].find("}}")? + "}}".len();
    let message = "Argo fills in `{{...}}` when the workflow runs, so its text isn't known here";
    Some(syntax_error(message, Span::new(start, end)).with_help("put the value in its place"))
}

/// Each error is about the lexeme at which the parser stopped.
impl<'a> Parser<'a> {
    /// The lexeme that is `distance` before the one found, which is at distance 0.
    fn earlier(&self, distance: usize) -> Option<Lexeme<'a>> {
        Some(self.lexemes[self.at.checked_sub(distance)?])
    }

    fn follows(&self, symbol: Symbol) -> bool {
        self.earlier(1).is_some_and(|last| last.symbol == symbol)
    }

    fn expected(&self, wanted: &str) -> Error {
        let found = self.peek();
        let shown = match found.symbol {
            Symbol::End => "the end".to_owned(),
            _ => format!("`{}`", abridged(found.text, 40)),
        };
        syntax_error(format!("expected {wanted}, found {shown}"), found.span)
    }

    pub(super) fn no_key(&self) -> Error {
        match self.peek().symbol {
            Symbol::End if self.follows(Symbol::Comma) => {
                let comma = self.lexemes[self.at - 1];
                syntax_error("a selector can't end with a comma", comma.span).with_help("remove it")
            }
            Symbol::Comma => self.expected("a key").with_help("remove this comma"),
            Symbol::Open => syntax_error("a selector has no groups", self.peek().span)
                .with_help("leave out the parentheses; to negate, use `!=`, `notin` or `!key`"),
            _ => self.expected("a key").with_help(FORMS),
        }
    }

    pub(super) fn bad_key(&self, fault: NameFault) -> Error {
        let key = self.peek();
        let help = match fault {
            NameFault::Character('#' | '[' | '*' | '?') => BY_POSITION,
            NameFault::Character('\\' | '"' | '\'') => {
                "a key takes no quotes or escapes, so Argo can't reach a name that has a dot in it"
            }
            NameFault::Character('$' | '{') | NameFault::Edge => {
                "write the bare path, as in `status.phase`"
            }
            NameFault::Character(_) => "a key has ASCII letters, digits, `-`, `_` and `.`",
            NameFault::TooLong | NameFault::Prefix => {
                "Argo holds the whole path to the rules for a label's name, so test another field"
            }
        };
        syntax_error(format!("in Argo, a key {fault}"), place_of(fault, key)).with_help(help)
    }

    pub(super) fn no_operator(&self) -> Error {
        let found = self.peek();
        match (
            found.text.to_lowercase().as_str(),
            self.lexemes.get(self.at + 1),
        ) {
            ("not", Some(next)) if next.text.eq_ignore_ascii_case("in") => {
                syntax_error("Argo has no `not in`", found.span.to(next.span))
                    .with_help("write it as one word: `notin`")
            }
            (keyword @ ("in" | "notin"), _) => self
                .expected("an operator")
                .with_help(format!("write it in lower case: `{keyword}`")),
            ("(", _) => syntax_error("Argo has no functions", found.span).with_help(FORMS),
            _ => self.expected("an operator").with_help(FORMS),
        }
    }

    pub(super) fn no_value(&self) -> Error {
        let found = self.peek();
        let operator = self.lexemes[self.at - 1];
        if found.symbol != Symbol::Equal || operator.span.end() != found.span.start() {
            return self.expected("a value").with_help(FORMS);
        }
        let help = match operator.symbol {
            Symbol::Greater | Symbol::Less => self.strict_bound(operator.symbol),
            Symbol::NotEqual => "write `!=`".to_owned(),
            _ => "write `==`".to_owned(),
        };
        let message = format!("Argo has no `{}{}`", operator.text, found.text);
        syntax_error(message, operator.span.to(found.span)).with_help(help)
    }

    /// How to say the `>=` or `<=` whose `=` was found.
    fn strict_bound(&self, operator: Symbol) -> String {
        let key = self.earlier(2).map_or("key", |key| key.text);
        let bound = self.lexemes[self.at + 1].text.parse::<i64>().ok();
        match (operator, bound) {
            (Symbol::Greater, Some(0)) => {
                format!("a counter is never below 0, so test that it is there: `{key}`")
            }
            (Symbol::Greater, Some(bound @ 1..)) => format!("write `{key} > {}`", bound - 1),
            (Symbol::Less, Some(bound @ 0..)) if bound < i64::MAX => {
                format!("write `{key} < {}`", bound + 1)
            }
            _ => "it has only `>` and `<`, with a whole number: `>= 3` is `> 2`".to_owned(),
        }
    }

    pub(super) fn bad_value(&self, fault: NameFault) -> Error {
        let value = self.peek();
        let is_quote = |c: char| matches!(c, '"' | '\'') || is_typographic_quote(c);
        if value.text.starts_with(is_quote) {
            let inside = value.text.trim_matches(is_quote);
            let help = if value.text.ends_with(is_quote) && value_fault(inside).is_none() {
                format!("leave them out: `{inside}`")
            } else {
                "a value is one word of letters, digits, `-`, `_` and `.`, so test another field"
                    .to_owned()
            };
            return syntax_error("in Argo, a value takes no quotes", value.span).with_help(help);
        }
        if value.text.starts_with('-') && value.text.parse::<f64>().is_ok() {
            return syntax_error("Argo has no negative numbers", value.span)
                .with_help("the lowest bounds that it can test are `< 0` and `> 0`");
        }
        syntax_error(format!("in Argo, a value {fault}"), place_of(fault, value)).with_help(
            "a value is one word of ASCII letters, digits, `-`, `_` and `.`; for other text, test another field",
        )
    }

    pub(super) fn no_integer(&self) -> Error {
        let text = self.peek().text;
        let help = if text.contains('.') && text.parse::<f64>().is_err() {
            "Argo can't compare two fields, so write the number itself"
        } else {
            "`>` and `<` take a whole number that fits in 64 bits, and hold only on a whole number"
        };
        self.expected("a whole number").with_help(help)
    }

    pub(super) fn no_list(&self) -> Error {
        self.expected("`(`")
            .with_help("put the values in parentheses: `in (Failed, Error)`")
    }

    pub(super) fn unclosed_list(&self, open: Span) -> Error {
        if self.peek().symbol == Symbol::End {
            return syntax_error("`(` is never closed: expected `)`", open)
                .with_help("end the list with `)`");
        }
        self.expected("`,` or `)`")
            .with_help("put commas between the values: `in (Failed, Error)`")
    }

    pub(super) fn no_comma(&self) -> Error {
        let is_after_negated_key = self
            .earlier(2)
            .is_some_and(|lexeme| lexeme.symbol == Symbol::Not);
        let help = if is_after_negated_key {
            "`!key` only tests that a field is absent; to negate a comparison, use `!=` or `notin`"
        } else if self.peek().symbol == Symbol::Word && self.follows(Symbol::Word) {
            "a value is one word, without spaces; put a comma between two tests"
        } else {
            FORMS
        };
        self.expected("`,` or the end").with_help(help)
    }

    /// The error for `&&`, `||`, `and` or `or`, if that is what was found.
    pub(super) fn logic(&self) -> Option<Error> {
        let found = self.peek();
        let (meant, at, len) = if let Some(at) = found.text.find("&&") {
            (Comma::And, at, 2)
        } else if let Some(at) = found.text.find("||") {
            (Comma::Or, at, 2)
        } else if found.text.eq_ignore_ascii_case("and") {
            (Comma::And, 0, found.text.len())
        } else if found.text.eq_ignore_ascii_case("or") {
            (Comma::Or, 0, found.text.len())
        } else {
            return None;
        };
        let help = match (meant, self.comma) {
            (Comma::And, Comma::And) => "write a comma, which in a success condition means \"and\"",
            (Comma::Or, Comma::Or) => "write a comma, which in a failure condition means \"or\"",
            (Comma::Or, Comma::And) => {
                "for either value of one field, write `key in (a, b)`; a comma means \"or\" only in a failure condition"
            }
            (Comma::And, Comma::Or) => {
                "a failure condition can't need two tests at once, as a comma means \"or\" there; test one field that tells the failure"
            }
        };
        let start = found.span.start() + at;
        let message = format!("Argo has no `{}`", &found.text[at..at + len]);
        Some(syntax_error(message, Span::new(start, start + len)).with_help(help))
    }
}

/// The character that is at fault, or else the whole word.
fn place_of(fault: NameFault, word: Lexeme<'_>) -> Span {
    if let NameFault::Character(c) = fault
        && let Some(at) = word
            .text
            .rfind(c)
            .filter(|_| c == '/')
            .or(word.text.find(c))
    {
        let start = word.span.start() + at;
        return Span::new(start, start + c.len_utf8());
    }
    word.span
}
