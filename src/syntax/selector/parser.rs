//! Builds the tree of a selector. `grammar/argo.ebnf` describes what it accepts.

use super::words::{Lexeme, Symbol, lexemes};
use super::{Comma, hints, key_fault, value_fault};
use crate::error::Result;
use crate::syntax::ast::{
    Expr, ExprKind, Literal, Requirement, SelectorOperator, SelectorValue, Span,
};

pub(crate) fn parse(source: &str, comma: Comma) -> Result<Expr> {
    let mut parser = Parser {
        lexemes: lexemes(source),
        at: 0,
        comma,
    };
    let mut requirements = parser
        .requirements()
        .map_err(|error| hints::placeholder(source).unwrap_or(error))?;
    let span = match &requirements[..] {
        [] => Span::new(0, source.len()),
        [_] => return Ok(requirements.remove(0)),
        [first, .., last] => first.span.to(last.span),
    };
    let kind = match comma {
        // All of no requirements hold, and none of them does.
        _ if requirements.is_empty() => ExprKind::Literal(Literal::Bool(comma == Comma::And)),
        Comma::And => ExprKind::And(requirements),
        Comma::Or => ExprKind::Or(requirements),
    };
    Ok(Expr { kind, span })
}

pub(super) struct Parser<'a> {
    /// They end with [`Symbol::End`].
    pub(super) lexemes: Vec<Lexeme<'a>>,
    pub(super) at: usize,
    pub(super) comma: Comma,
}

impl<'a> Parser<'a> {
    pub(super) fn peek(&self) -> Lexeme<'a> {
        self.lexemes[self.at]
    }

    /// Takes the next lexeme if it is this symbol, which is never the end.
    fn take(&mut self, symbol: Symbol) -> Option<Lexeme<'a>> {
        let next = self.peek();
        if next.symbol != symbol {
            return None;
        }
        self.at += 1;
        Some(next)
    }

    fn is_at_end_of_requirement(&self) -> bool {
        matches!(self.peek().symbol, Symbol::Comma | Symbol::End)
    }

    fn requirements(&mut self) -> Result<Vec<Expr>> {
        let mut requirements = Vec::new();
        if self.peek().symbol == Symbol::End {
            return Ok(requirements);
        }
        loop {
            requirements.push(self.requirement()?);
            if !self.is_at_end_of_requirement() {
                return Err(self.logic().unwrap_or_else(|| self.no_comma()));
            }
            if self.take(Symbol::Comma).is_none() {
                return Ok(requirements);
            }
        }
    }

    fn requirement(&mut self) -> Result<Expr> {
        let start = self.peek().span;
        let is_negated = self.take(Symbol::Not).is_some();
        let key = self.key()?;
        let operator = if is_negated {
            SelectorOperator::DoesNotExist
        } else if self.is_at_end_of_requirement() {
            SelectorOperator::Exists
        } else {
            self.operator()?
        };
        let values = match operator {
            SelectorOperator::Exists | SelectorOperator::DoesNotExist => Vec::new(),
            SelectorOperator::Equal | SelectorOperator::NotEqual => vec![self.value_or_nothing()?],
            SelectorOperator::Greater | SelectorOperator::Less => vec![self.integer()?],
            SelectorOperator::In | SelectorOperator::NotIn => self.list()?,
        };
        Ok(Expr {
            kind: ExprKind::Requirement(Box::new(Requirement {
                key,
                operator,
                values,
            })),
            span: start.to(self.lexemes[self.at - 1].span),
        })
    }

    fn key(&mut self) -> Result<Expr> {
        let key = self.peek();
        if key.symbol != Symbol::Word {
            return Err(self.no_key());
        }
        if let Some(fault) = key_fault(key.text) {
            return Err(self.logic().unwrap_or_else(|| self.bad_key(fault)));
        }
        self.at += 1;
        Ok(Expr::dotted(key.text, key.span))
    }

    fn operator(&mut self) -> Result<SelectorOperator> {
        let operator = match (self.peek().symbol, self.peek().text) {
            (Symbol::Equal, _) => SelectorOperator::Equal,
            (Symbol::NotEqual, _) => SelectorOperator::NotEqual,
            (Symbol::Greater, _) => SelectorOperator::Greater,
            (Symbol::Less, _) => SelectorOperator::Less,
            (Symbol::Word, "in") => SelectorOperator::In,
            (Symbol::Word, "notin") => SelectorOperator::NotIn,
            _ => return Err(self.logic().unwrap_or_else(|| self.no_operator())),
        };
        self.at += 1;
        Ok(operator)
    }

    fn value(&mut self) -> Result<SelectorValue> {
        let value = self.peek();
        if value.symbol != Symbol::Word {
            return Err(self.no_value());
        }
        if let Some(fault) = value_fault(value.text) {
            return Err(self.logic().unwrap_or_else(|| self.bad_value(fault)));
        }
        self.at += 1;
        Ok(SelectorValue {
            text: value.text.to_owned(),
            span: value.span,
        })
    }

    fn empty_value(&self) -> SelectorValue {
        let end = self.lexemes[self.at - 1].span.end();
        SelectorValue {
            text: String::new(),
            span: Span::new(end, end),
        }
    }

    fn value_or_nothing(&mut self) -> Result<SelectorValue> {
        if self.is_at_end_of_requirement() {
            return Ok(self.empty_value());
        }
        self.value()
    }

    fn integer(&mut self) -> Result<SelectorValue> {
        let word = self.peek();
        let is_word = word.symbol == Symbol::Word && value_fault(word.text).is_none();
        if self.is_at_end_of_requirement() || (is_word && word.text.parse::<i64>().is_err()) {
            return Err(self.no_integer());
        }
        self.value()
    }

    fn list(&mut self) -> Result<Vec<SelectorValue>> {
        let Some(open) = self.take(Symbol::Open) else {
            return Err(self.no_list());
        };
        let mut values = Vec::new();
        loop {
            values.push(match self.peek().symbol {
                Symbol::Comma | Symbol::Close | Symbol::End => self.empty_value(),
                _ => self.value()?,
            });
            if self.take(Symbol::Close).is_some() {
                return Ok(values);
            }
            if self.take(Symbol::Comma).is_none() {
                return Err(self.unclosed_list(open.span));
            }
        }
    }
}
