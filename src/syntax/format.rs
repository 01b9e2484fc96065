//! Prints an expression in its one canonical spelling.
//!
//! An expression that is plain gjson is printed without spaces, so that it stays gjson.

use super::ast::{Comparison, Expr, ExprKind, Head, Literal, Member, Path, Step, StepKind, Test};
use super::lexer::is_key_char;
use super::literals::Tilde;
use super::modifiers::modifier_names;
use super::parse::parse;
use super::printable::printable_source;
use super::selector;
use crate::document::json::{self, string::quoted};
use crate::error::Result;
use crate::options::{Dialect, Options};
use crate::text::{backslashed, is_unprintable};

/// Gives an expression in its canonical spelling, which means the same.
///
/// What a terminal or a CI runner would act on is written with an escape.
///
/// # Errors
/// If it is malformed, or has such a character where its dialect has no escape. It needn't compile.
///
/// ```
/// let tidy = jobcond::format("status.phase='Failed'||condition('Failed')", &jobcond::Options::new())?;
/// assert_eq!(tidy, r#"status.phase == "Failed" || condition("Failed")"#);
/// # Ok::<(), jobcond::Error>(())
/// ```
pub fn format(source: &str, options: &Options) -> Result<String> {
    let expr = parse(source, options)?;
    let style = match options.dialect {
        Dialect::Argo => return Ok(selector::print(&expr, source)),
        Dialect::Gjson => PrintStyle::Gjson,
        Dialect::Jobcond if is_plain_gjson(&expr) => PrintStyle::Compact,
        Dialect::Jobcond => PrintStyle::Spaced,
    };
    let text = Printer::new(source, options, style).alone(&expr);
    printable_source(text, &expr, options).map_err(|error| error.in_source(source.as_bytes()))
}

/// An expression of the default dialect as gjson, if it is that but for its spelling.
pub(crate) fn as_plain_gjson(source: &str, options: &Options) -> Option<String> {
    let options = options.clone().dialect(Dialect::Jobcond);
    let is_plain = is_plain_gjson(&parse(source, &options).ok()?);
    is_plain.then(|| format(source, &options).ok())?
}

/// Prints a tree in the default dialect. Its wildcards and literal steps must be from `source`.
pub(crate) fn print_spaced(expr: &Expr, source: &str, options: &Options) -> Result<String> {
    let text = Printer::new(source, options, PrintStyle::Spaced).alone(expr);
    printable_source(text, expr, &options.clone().dialect(Dialect::Jobcond))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PrintStyle {
    Spaced,
    /// Without spaces or quoted keys, so that plain gjson stays gjson.
    Compact,
    /// The same, and keys stay as written, as an escape can change what gjson 1.14.1 finds.
    Gjson,
}

impl PrintStyle {
    fn space(self) -> &'static str {
        match self {
            Self::Spaced => " ",
            Self::Compact | Self::Gjson => "",
        }
    }

    fn respells_keys(self) -> bool {
        self != Self::Gjson
    }
}

fn is_plain_gjson(expr: &Expr) -> bool {
    let ExprKind::Path(path) = &without_idle_parentheses(expr).kind else {
        return false;
    };
    let has_dot_after_argument = path
        .steps
        .array_windows()
        .any(|[step, next]| has_text_argument(step) && !next.piped);
    matches!(path.head, Head::Implicit | Head::Lines)
        && !has_dot_after_argument
        && path.steps.iter().all(is_gjson_step)
}

fn is_gjson_step(step: &Step) -> bool {
    match &step.kind {
        StepKind::Key(key) => {
            !key.is_empty() && !key.ends_with(char::is_whitespace) && !key.contains(is_unprintable)
        }
        StepKind::Query { test, .. } => match &test.ungrouped().kind {
            ExprKind::Test(test) => {
                test.path.as_ref().is_none_or(is_plain_gjson)
                    && test
                        .check
                        .as_ref()
                        .is_none_or(|check| check.value != Literal::Null)
            }
            _ => false,
        },
        StepKind::Array(members) | StepKind::Object(members) => {
            members.iter().all(|member| is_plain_gjson(&member.value))
        }
        StepKind::Wildcard(_)
        | StepKind::Hash
        | StepKind::Modifier { .. }
        | StepKind::Dig(_)
        | StepKind::Literal(_) => true,
    }
}

/// Whether the step ends in an argument that would take in a `.` after it.
fn has_text_argument(step: &Step) -> bool {
    match &step.kind {
        StepKind::Modifier { written, .. } => match &written.argument {
            Some(argument) => !argument.starts_with(['{', '[', '"']),
            None => false,
        },
        StepKind::Dig(path) => !matches!(
            path.as_lone_step(),
            Some(StepKind::Array(_) | StepKind::Object(_))
        ),
        _ => false,
    }
}

/// Drops parentheses around a whole expression or a member, unless they make a number a number.
fn without_idle_parentheses(expr: &Expr) -> &Expr {
    let inner = expr.ungrouped();
    let first_step = inner.as_path().and_then(|path| path.steps.first());
    let starts_with_list = first_step
        .is_some_and(|step| matches!(step.kind, StepKind::Array(_) | StepKind::Object(_)));
    let is_number = matches!(inner.as_literal(), Some(Literal::Number(_)));
    if is_number || starts_with_list {
        expr
    } else {
        inner
    }
}

/// Whether `!` before this text would be read as gjson's mark of a literal.
pub(super) fn starts_with_json(text: &str) -> bool {
    if text.starts_with(char::is_alphabetic) {
        ["true", "false", "null"].iter().any(|word| {
            text.strip_prefix(word)
                .is_some_and(|rest| !rest.starts_with(is_key_char))
        })
    } else {
        json::check_value(text.as_bytes(), 0, usize::MAX).is_ok()
    }
}

fn is_call(expr: &Expr) -> bool {
    matches!(
        expr.ungrouped().kind,
        ExprKind::Call(_) | ExprKind::UnknownCall(_)
    )
}

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Argument,
    /// `&&` shares it with `||`, so that it gets parentheses there for the reader's sake.
    Logic,
    Comparison,
    Coalesce,
    Sum,
    Product,
    Not,
    Atom,
}

fn rank(expr: &Expr) -> Rank {
    match &expr.kind {
        ExprKind::Group(inner) => rank(inner),
        ExprKind::Or(_) | ExprKind::And(_) => Rank::Logic,
        ExprKind::Compare(..) | ExprKind::Test(_) | ExprKind::Requirement(_) => Rank::Comparison,
        ExprKind::Coalesce(_) => Rank::Coalesce,
        ExprKind::Arithmetic(_, rest) if rest[0].0.is_additive() => Rank::Sum,
        ExprKind::Arithmetic(..) => Rank::Product,
        ExprKind::Not(_) => Rank::Not,
        ExprKind::Literal(_) | ExprKind::Path(_) | ExprKind::Call(_) | ExprKind::UnknownCall(_) => {
            Rank::Atom
        }
    }
}

#[derive(Clone, Copy)]
struct Printer<'a> {
    source: &'a str,
    options: &'a Options,
    style: PrintStyle,
    in_query: bool,
    /// Directly in a member, where a colon would end a name.
    in_multipath: bool,
}

impl<'a> Printer<'a> {
    fn new(source: &'a str, options: &'a Options, style: PrintStyle) -> Self {
        Self {
            source,
            options,
            style,
            in_query: false,
            in_multipath: false,
        }
    }

    fn parenthesised(self, expr: &Expr) -> String {
        let inside = Self {
            in_multipath: false,
            ..self
        };
        format!("({})", inside.bare(expr.ungrouped(), true))
    }

    /// Where a number is an index.
    fn alone(self, expr: &Expr) -> String {
        let expr = without_idle_parentheses(expr);
        self.bare(expr, false)
    }

    /// As an operand of an operator of rank `outer`.
    fn operand(self, expr: &Expr, outer: Rank) -> String {
        // In a query, parentheses around a path or a literal keep a comparison from being gjson's.
        let parentheses_matter = self.in_query
            && outer >= Rank::Comparison
            && matches!(expr.kind, ExprKind::Group(_))
            && rank(expr) == Rank::Atom
            && !is_call(expr);
        if parentheses_matter || rank(expr) <= outer {
            self.parenthesised(expr)
        } else {
            self.bare(expr.ungrouped(), true)
        }
    }

    fn joined(self, operands: &[Expr], separator: &str, outer: Rank) -> String {
        operands
            .iter()
            .map(|operand| self.operand(operand, outer))
            .collect::<Vec<_>>()
            .join(separator)
    }

    fn bare(self, expr: &Expr, is_operand: bool) -> String {
        match &expr.kind {
            ExprKind::Literal(literal) => literal.to_json(),
            ExprKind::Group(_) => self.parenthesised(expr),
            ExprKind::Path(path) => self.path(path, is_operand),
            ExprKind::Call(call) => self.call(call.function.name(), &call.arguments),
            ExprKind::UnknownCall(call) => self.call(&call.name, &call.arguments),
            ExprKind::And(operands) => self.joined(operands, " && ", Rank::Logic),
            ExprKind::Or(operands) => self.joined(operands, " || ", Rank::Logic),
            ExprKind::Coalesce(operands) => self.joined(operands, " ?? ", Rank::Coalesce),
            ExprKind::Arithmetic(first, rest) => {
                let mut text = self.operand(first, rank(expr));
                for (operator, operand) in rest {
                    text += &format!(
                        " {} {}",
                        operator.symbol(),
                        self.operand(operand, rank(expr))
                    );
                }
                text
            }
            ExprKind::Not(inner) => {
                let text = self.operand(inner.ungrouped(), Rank::Product);
                if inner.as_literal().is_some() || starts_with_json(&text) {
                    format!("!({text})")
                } else {
                    format!("!{text}")
                }
            }
            ExprKind::Compare(comparison, sides) => {
                self.comparison(&sides[0], *comparison, &sides[1])
            }
            ExprKind::Test(test) => self.test(test),
            ExprKind::Requirement(_) => selector::print(expr, self.source),
        }
    }

    fn call(self, name: &str, arguments: &[Expr]) -> String {
        let inside = Self {
            in_multipath: false,
            ..self
        };
        format!("{name}({})", inside.joined(arguments, ", ", Rank::Argument))
    }

    fn comparison(self, left: &Expr, comparison: Comparison, right: &Expr) -> String {
        // Without its parentheses, a word here would be refused or be a string.
        let is_word = |expr: &Expr| {
            expr.ungrouped()
                .as_lone_step()
                .is_some_and(StepKind::is_key)
        };
        let is_grouped = matches!(right.kind, ExprKind::Group(_));
        let needs_group = match right.as_list() {
            Some(members) => {
                comparison.is_membership() && members.iter().any(|member| is_word(&member.value))
            }
            None => {
                (is_word(right) && !comparison.is_membership())
                    || (self.in_query && rank(right) < Rank::Atom)
            }
        };
        // `??` binds tighter than a comparison, which readers don't expect.
        let right = if is_grouped && needs_group {
            self.parenthesised(right)
        } else if self.in_query {
            self.operand(right, Rank::Comparison)
        } else {
            self.operand(right, Rank::Coalesce)
        };
        format!(
            "{} {} {right}",
            self.operand(left, Rank::Coalesce),
            comparison.symbol()
        )
    }

    fn test(self, test: &Test) -> String {
        let path = test
            .path
            .as_ref()
            .map(|path| self.bare(path, false))
            .unwrap_or_default();
        let Some(check) = &test.check else {
            return path;
        };
        let value = match &check.value {
            Literal::Bare(text) | Literal::String(text) if Tilde::named(text).is_some() => {
                text.clone()
            }
            Literal::Bare(text)
                if json::is_number(text.as_bytes()) || text == "true" || text == "false" =>
            {
                text.clone()
            }
            value => value.to_json(),
        };
        let space = self.style.space();
        let symbol = check.comparison.symbol();
        if path.is_empty() {
            format!("{symbol}{space}{value}")
        } else {
            // In gjson a key may end in a lone backslash, which must not escape the operator.
            let gap = if path.ends_with('\\') { " " } else { space };
            format!("{path}{gap}{symbol}{space}{value}")
        }
    }

    fn path(self, path: &Path, is_operand: bool) -> String {
        let mut text = match &path.head {
            Head::Implicit => String::new(),
            Head::Current => "@".to_owned(),
            Head::Root => "$".to_owned(),
            Head::Lines => "..".to_owned(),
            Head::Expr(head) if is_call(head) => self.bare(head.ungrouped(), true),
            Head::Expr(head) => self.parenthesised(head),
        };
        let is_headless = matches!(path.head, Head::Implicit);
        for (index, step) in path.steps.iter().enumerate() {
            let is_first =
                index == 0 && (is_headless || (matches!(path.head, Head::Lines) && !step.piped));
            if !is_first {
                let after_argument = index > 0
                    && has_text_argument(&path.steps[index - 1])
                    && self.style.respells_keys();
                text += if step.piped {
                    "|"
                } else if after_argument {
                    " ."
                } else {
                    "."
                };
            }
            if is_first && is_headless && self.must_quote(&step.kind) {
                // A path can't start with a string.
                text += "@.";
            }
            text += &self.step(step, is_first, is_operand && is_first && is_headless);
        }
        // Keys that would read as a literal or an anchor.
        let first = path.steps.first().map(|step| &step.kind);
        let is_anchor = matches!(first, Some(StepKind::Key(key)) if key == "$" || key == "@");
        let is_literal = matches!(&*text, "true" | "false" | "null")
            || (is_operand && json::is_number(text.as_bytes()));
        if is_headless && self.style.respells_keys() && (is_anchor || is_literal) {
            format!("\\{text}")
        } else {
            text
        }
    }

    /// Whether it is a key with a character that only a string has an escape for.
    fn must_quote(self, step: &StepKind) -> bool {
        self.style.respells_keys()
            && matches!(step, StepKind::Key(key) if key.contains(is_unprintable))
    }

    fn step(self, step: &Step, is_first: bool, is_list: bool) -> String {
        match &step.kind {
            StepKind::Key(key) if self.must_quote(&step.kind) => quoted(key),
            StepKind::Key(key) if self.style.respells_keys() => self.key(key, is_first),
            StepKind::Query { test, all } => {
                let inside = Self {
                    in_query: true,
                    in_multipath: false,
                    ..self
                };
                format!(
                    "#({}){}",
                    inside.bare(test.ungrouped(), true),
                    if *all { "#" } else { "" }
                )
            }
            StepKind::Array(members) => format!("[{}]", self.members(members, false, is_list)),
            StepKind::Object(members) => format!("{{{}}}", self.members(members, true, is_list)),
            StepKind::Modifier { written, .. } if written.argument.is_none() => {
                format!("@{}", written.name)
            }
            _ => step.span.text(self.source).to_owned(),
        }
    }

    fn members(self, members: &[Member], named: bool, is_list: bool) -> String {
        let inside = Self {
            in_multipath: true,
            ..self
        };
        let space = self.style.space();
        let member = |member: &Member| {
            let is_grouped_atom = matches!(member.value.kind, ExprKind::Group(_))
                && rank(&member.value) == Rank::Atom;
            let value = if !is_list {
                inside.alone(&member.value)
            } else if is_grouped_atom {
                inside.parenthesised(&member.value)
            } else {
                inside.bare(member.value.ungrouped(), true)
            };
            match &member.name {
                Some(name) if named => format!("{}:{space}{value}", quoted(name)),
                // A name in an array means nothing, but without it a later colon could start one.
                Some(name) if value.contains(':') || value.is_empty() => {
                    format!("{}:{value}", quoted(name))
                }
                _ => value,
            }
        };
        members
            .iter()
            .map(member)
            .collect::<Vec<_>>()
            .join(&format!(",{space}"))
    }

    fn key(self, key: &str, is_first: bool) -> String {
        let name = key.strip_prefix('@').map(|name| {
            name.split(|c| c == ':' || !is_key_char(c))
                .next()
                .unwrap_or(name)
        });
        let is_modifier =
            name.is_some_and(|name| modifier_names(self.options).any(|known| known == name));
        let needs_escape = |(at, c): (usize, char)| {
            !is_key_char(c) || (at == 0 && is_modifier) || (c == ':' && self.in_multipath)
        };
        if self.style == PrintStyle::Spaced
            && !is_first
            && (key.is_empty() || key.char_indices().any(needs_escape))
        {
            return quoted(key);
        }
        backslashed(key, |at, c| needs_escape((at, c)))
    }
}
