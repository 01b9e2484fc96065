//! Builds the AST from tokens. `grammar/jobcond.ebnf` describes what it accepts.

use chumsky::error::RichPattern;
use chumsky::input::ValueInput;
use chumsky::prelude::*;

use super::ast::{
    Call, Expr, ExprKind, Head, Literal, Member, Path, Span, Step, StepKind, UnknownCall,
    WrittenModifier,
};
use super::errors::syntax_error;
use super::functions::Function;
use super::infix::{self, Link};
use super::modifiers::Modifier;
use super::token::{Infix, Token};
use crate::document::json::string;
use crate::error::{Error, Result};
use crate::options::Options;
use crate::text::{abridged, listed};

type Extra<'a> = extra::Err<Rich<'a, Token, Span>>;

impl chumsky::span::Span for Span {
    type Context = ();
    type Offset = usize;

    fn new((): (), range: std::ops::Range<usize>) -> Self {
        // Chumsky ends an empty match at the previous token, which is before its start.
        Self::new(range.start, range.end.max(range.start))
    }

    fn context(&self) {}

    fn start(&self) -> usize {
        Self::start(*self)
    }

    fn end(&self) -> usize {
        Self::end(*self)
    }
}

pub(super) fn parse(source: &str, tokens: &[(Token, Span)], options: &Options) -> Result<Expr> {
    let input = tokens.split_token_span(Span::new(source.len(), source.len()));
    expression(source, options)
        .parse(input)
        .into_result()
        .map_err(|errors| describe(&errors[0], source))
}

fn expression<'a, I>(source: &'a str, options: &'a Options) -> impl Parser<'a, I, Expr, Extra<'a>>
where
    I: ValueInput<'a, Token = Token, Span = Span>,
{
    recursive(move |expression| {
        let literal = select! {
            Token::Null => Literal::Null,
            Token::True => Literal::Bool(true),
            Token::False => Literal::Bool(false),
            Token::Number = e => Literal::Number(Span::text(e.span(), source).to_owned()),
            Token::String = e => Literal::String(unquote(Span::text(e.span(), source))),
            Token::Bare = e => Literal::Bare(Span::text(e.span(), source).to_owned()),
        };
        let primary = path(source, options, expression)
            .or(literal.map(ExprKind::Literal))
            .map_with(|kind, e| Expr::new(kind, e.span()))
            .labelled("a path or a value");
        let unary =
            just(Token::Not)
                .to_span()
                .repeated()
                .foldr(primary, |not: Span, operand: Expr| Expr {
                    span: not.to(operand.span),
                    kind: ExprKind::Not(Box::new(operand)),
                });
        let no_left_side = select! { Token::Infix(Infix::Compare(_)) = e => nothing_at(e.span()) };
        let operand = unary
            .or(no_left_side.rewind())
            .labelled("a path or a value")
            .boxed();
        let operator =
            select! { Token::Infix(infix) = e => (infix, e.span()) }.labelled("an operator");

        let link = operator
            .then(operand.clone())
            .map(|((operator, operator_span), operand)| Link {
                operator,
                operator_span,
                operand,
            });

        operand
            .then(link.repeated().collect())
            .validate(|(first, rest), _, errors| {
                infix::build(first, rest, &mut |span, message| {
                    errors.emit(Rich::custom(span, message))
                })
            })
    })
}

fn path<'a, I>(
    source: &'a str,
    options: &'a Options,
    expression: impl Parser<'a, I, Expr, Extra<'a>> + Clone + 'a,
) -> impl Parser<'a, I, ExprKind, Extra<'a>> + Clone
where
    I: ValueInput<'a, Token = Token, Span = Span>,
{
    let step = step(source, options, expression.clone());
    let arguments = expression
        .clone()
        .separated_by(just(Token::Comma))
        .collect();
    let call = just(Token::Function)
        .to_span()
        .then(arguments)
        .map(move |(opener, arguments)| call(opener, arguments, source));
    let group = just(Token::ParenOpen)
        .ignore_then(expression)
        .map(|inner| ExprKind::Group(Box::new(inner)));
    let computed = call
        .or(group)
        .then_ignore(just(Token::ParenClose))
        .map_with(|kind, e| (Head::Expr(Box::new(Expr::new(kind, e.span()))), None));
    let start = choice((
        step.clone().map(|first| (Head::Implicit, Some(first))),
        computed,
        select! { Token::Root => (Head::Root, None), Token::Current => (Head::Current, None) },
        just(Token::Lines)
            .ignore_then(step.clone().or_not())
            .map(|first| (Head::Lines, first)),
    ));
    let separator = just(Token::Dot).to(false).or(just(Token::Pipe).to(true));
    let rest = separator
        .then(step)
        .map(|(piped, step)| Step { piped, ..step })
        .repeated()
        .collect();

    start
        .then(rest)
        .map(|((head, first), mut steps): (_, Vec<_>)| {
            if let Some(first) = first {
                steps.insert(0, first);
            }
            match head {
                Head::Expr(alone) if steps.is_empty() => alone.kind,
                head => ExprKind::Path(Path { head, steps }),
            }
        })
}

fn step<'a, I>(
    source: &'a str,
    options: &'a Options,
    expression: impl Parser<'a, I, Expr, Extra<'a>> + Clone + 'a,
) -> impl Parser<'a, I, Step, Extra<'a>> + Clone
where
    I: ValueInput<'a, Token = Token, Span = Span>,
{
    let simple = select! {
        Token::Key = e => key(Span::text(e.span(), source)),
        Token::QuotedKey = e => StepKind::Key(unquote(Span::text(e.span(), source))),
        Token::Hash => StepKind::Hash,
        Token::Modifier = e => modifier(Span::text(e.span(), source), options),
        Token::Json = e => StepKind::Literal(Span::text(e.span(), source)[1..].to_owned()),
    };
    let query = just(Token::QueryOpen)
        .ignore_then(expression.clone().or_not())
        .then(
            just(Token::QueryClose)
                .or(just(Token::QueryCloseAll))
                .map_with(|closer, e| (closer, e.span())),
        )
        .map(|(test, (closer, span))| StepKind::Query {
            test: Box::new(test.unwrap_or_else(|| nothing_at(span))),
            all: closer == Token::QueryCloseAll,
        });
    let name = select! { Token::Name = e => member_name(Span::text(e.span(), source)) };
    let members = name
        .or_not()
        .then(expression.clone())
        .map(|(name, value)| Member { name, value })
        .separated_by(just(Token::Comma))
        .allow_trailing()
        .collect();

    choice((
        simple,
        query,
        members
            .clone()
            .delimited_by(just(Token::ArrayOpen), just(Token::ArrayClose))
            .map(StepKind::Array),
        members
            .delimited_by(just(Token::ObjectOpen), just(Token::ObjectClose))
            .map(StepKind::Object),
        expression
            .delimited_by(just(Token::Dig), just(Token::DigEnd))
            .map(|path| StepKind::Dig(Box::new(path))),
    ))
    .map_with(|kind, e| Step {
        kind,
        piped: false,
        span: e.span(),
    })
    .labelled("a key, `#`, a query, a modifier or a multipath")
    .boxed()
}

/// The path that a query's `op literal` leaves out, before the token at `next`.
fn nothing_at(next: Span) -> Expr {
    let span = Span::new(next.start(), next.start());
    Expr::path(Head::Implicit, Vec::new(), span)
}

fn key(text: &str) -> StepKind {
    let mut key = String::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match c {
            '*' | '?' => return StepKind::Wildcard(text.to_owned()),
            '\\' => key.extend(chars.next()),
            _ => key.push(c),
        }
    }
    StepKind::Key(key)
}

/// `opener` is the name with its `(`.
fn call(opener: Span, arguments: Vec<Expr>, source: &str) -> ExprKind {
    let name = opener.text(source).trim_end_matches('(').trim_ascii_end();
    match Function::named(name) {
        Some(function) => ExprKind::Call(Call {
            function,
            arguments,
        }),
        None => ExprKind::UnknownCall(Box::new(UnknownCall {
            name: name.to_owned(),
            name_span: Span::new(opener.start(), opener.start() + name.len()),
            arguments,
        })),
    }
}

fn modifier(text: &str, options: &Options) -> StepKind {
    let (name, argument) = match text[1..].split_once(':') {
        Some((name, argument)) => (name, Some(argument)),
        None => (&text[1..], None),
    };
    // The lexer knows the names too, so only a custom name with a colon in it is not found.
    let modifier = Modifier::named(name, argument.unwrap_or_default(), options);
    StepKind::Modifier {
        modifier: modifier.unwrap_or(Modifier::This),
        written: Box::new(WrittenModifier {
            name: name.to_owned(),
            argument: argument.map(str::to_owned),
        }),
    }
}

fn member_name(text: &str) -> String {
    let name = text[..text.len() - 1].trim_ascii_end();
    if name.starts_with('"') {
        unquote(name)
    } else {
        name.to_owned()
    }
}

/// Single quotes keep backslashes as they are, which suits regexes, except in `\'`.
fn unquote(text: &str) -> String {
    let content = &text[1..text.len() - 1];
    if text.starts_with('\'') {
        return content.replace("\\'", "'");
    }
    string::into_str(string::unescape(content.as_bytes()).into()).into_owned()
}

fn describe(error: &Rich<'_, Token, Span>, source: &str) -> Error {
    if let chumsky::error::RichReason::Custom(message) = error.reason() {
        return syntax_error(message, *error.span());
    }
    let mut expected = Vec::new();
    for pattern in error.expected() {
        let name = match pattern {
            RichPattern::Label(label) => label,
            RichPattern::EndOfInput => "the end",
            RichPattern::Token(token) => match **token {
                Token::Dot => "`.`",
                Token::Pipe => "`|`",
                Token::Comma => "`,`",
                Token::ParenClose | Token::QueryClose => "`)`",
                Token::ArrayClose => "`]`",
                Token::ObjectClose => "`}`",
                _ => continue,
            },
            _ => continue,
        };
        if !expected.contains(&name) {
            expected.push(name);
        }
    }
    let expected = listed(&expected, "or");
    let (found, span) = match error.found() {
        Some(_) => (
            format!("`{}`", abridged(error.span().text(source), 40)),
            *error.span(),
        ),
        None => (
            "the end".to_owned(),
            Span::new(source.trim_end().len(), source.trim_end().len()),
        ),
    };
    let error = syntax_error(format!("expected {expected}, found {found}"), span);
    if found == "`,`" && follows_in_and_parenthesis(&source[..span.start()]) {
        return error.with_help(
            "a list takes square brackets, unlike in a label selector: `in [\"A\", \"B\"]`",
        );
    }
    error
}

/// Whether the last `(` of the text comes after `in`.
fn follows_in_and_parenthesis(text: &str) -> bool {
    match text.rsplit_once('(') {
        Some((before, _)) => before.trim_end().ends_with("in"),
        None => false,
    }
}
