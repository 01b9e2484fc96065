//! Prints an expression in its one canonical spelling.
//!
//! An expression that is plain gjson is printed without spaces, so that it stays gjson.

use super::ast::{Comparison, Expr, ExprKind, Head, Literal, Member, Path, Step, StepKind, Test};
use super::lexer::is_key_char;
use super::modifiers::modifier_names;
use super::parse::parse;
use crate::document::json::{self, string::quoted};
use crate::error::Result;
use crate::options::{Dialect, Options};

/// Gives an expression in its canonical spelling, which means the same.
///
/// # Errors
/// If it is malformed. It needn't compile.
///
/// ```
/// let tidy = jobcond::format("status.phase='Failed'||condition('Failed')", &jobcond::Options::new())?;
/// assert_eq!(tidy, r#"status.phase == "Failed" || condition("Failed")"#);
/// # Ok::<(), jobcond::Error>(())
/// ```
pub fn format(source: &str, options: &Options) -> Result<String> {
    let expr = parse(source, options)?;
    let keeps_keys = options.dialect == Dialect::Gjson;
    let is_compact = keeps_keys || is_gjson(&expr);
    let printer = Printer {
        source,
        options,
        is_compact,
        keeps_keys,
        in_query: false,
        in_multipath: false,
    };
    Ok(printer.alone(&expr))
}

fn is_gjson(expr: &Expr) -> bool {
    let step_is_gjson = |(step, next): (&Step, Option<&Step>)| match &step.kind {
        StepKind::Key(key) => !key.is_empty() && !key.ends_with(char::is_whitespace),
        StepKind::Query { test, .. } => match &test.ungrouped().kind {
            ExprKind::Test(test) => {
                test.path.iter().all(is_gjson)
                    && test.check.iter().all(|check| check.value != Literal::Null)
            }
            _ => false,
        },
        StepKind::Array(members) | StepKind::Object(members) => {
            members.iter().all(|member| is_gjson(&member.value))
        }
        _ => !(has_text_argument(step) && next.is_some_and(|next| !next.piped)),
    };
    match &without_idle_parentheses(expr).kind {
        ExprKind::Path(Path {
            head: Head::Implicit | Head::Lines,
            steps,
        }) => steps
            .iter()
            .enumerate()
            .map(|(index, step)| (step, steps.get(index + 1)))
            .all(step_is_gjson),
        _ => false,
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
    let starts_with_list = |path: &Path| {
        matches!(
            path.steps.first(),
            Some(Step {
                kind: StepKind::Array(_) | StepKind::Object(_),
                ..
            })
        )
    };
    let matter = matches!(inner.as_literal(), Some(Literal::Number(_)))
        || inner.as_path().is_some_and(starts_with_list);
    if matter { expr } else { inner }
}

fn is_call(expr: &Expr) -> bool {
    matches!(
        expr.ungrouped().kind,
        ExprKind::Call(_) | ExprKind::UnknownCall(_)
    )
}

const ATOM: u8 = 7;

/// `&&` shares a rank with `||`, so that it gets parentheses there for the reader's sake.
fn rank(expr: &Expr) -> u8 {
    match &expr.ungrouped().kind {
        ExprKind::Or(_) | ExprKind::And(_) => 1,
        ExprKind::Compare(..) | ExprKind::Test(_) => 2,
        ExprKind::Coalesce(_) => 3,
        ExprKind::Arithmetic(_, rest) => 5 - u8::from(rest[0].0.is_additive()),
        ExprKind::Not(_) => 6,
        _ => ATOM,
    }
}

#[derive(Clone, Copy)]
struct Printer<'a> {
    source: &'a str,
    options: &'a Options,
    is_compact: bool,
    /// In the gjson dialect an escape can change what 1.14.1 finds, so keys stay as written.
    keeps_keys: bool,
    in_query: bool,
    /// Directly in a member, where a colon would end a name.
    in_multipath: bool,
}

impl Printer<'_> {
    fn parenthesised(self, expr: &Expr) -> String {
        format!(
            "({})",
            Self {
                in_multipath: false,
                ..self
            }
            .bare(expr.ungrouped(), true)
        )
    }

    /// Where a number is an index.
    fn alone(self, expr: &Expr) -> String {
        match without_idle_parentheses(expr) {
            grouped @ Expr {
                kind: ExprKind::Group(_),
                ..
            } => self.parenthesised(grouped),
            expr => self.bare(expr, false),
        }
    }

    /// As an operand of an operator of rank `outer`.
    fn operand(self, expr: &Expr, outer: u8) -> String {
        // In a query, parentheses around a path or a literal keep a comparison from being gjson's.
        let matter = self.in_query
            && outer >= 2
            && matches!(expr.kind, ExprKind::Group(_))
            && rank(expr) == ATOM
            && !is_call(expr);
        if matter || rank(expr) <= outer {
            self.parenthesised(expr)
        } else {
            self.bare(expr.ungrouped(), true)
        }
    }

    fn joined(self, operands: &[Expr], separator: &str, outer: u8) -> String {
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
            ExprKind::And(operands) => self.joined(operands, " && ", 1),
            ExprKind::Or(operands) => self.joined(operands, " || ", 1),
            ExprKind::Coalesce(operands) => self.joined(operands, " ?? ", 3),
            ExprKind::Arithmetic(first, rest) => rest.iter().fold(
                self.operand(first, rank(expr)),
                |text, (operator, operand)| {
                    text + " " + operator.symbol() + " " + &self.operand(operand, rank(expr))
                },
            ),
            ExprKind::Not(inner) => match self.operand(inner.ungrouped(), 5) {
                // After `!`, JSON is a literal.
                text if json::check_value(text.as_bytes(), 0, usize::MAX).is_ok()
                    && !text.starts_with(char::is_alphabetic)
                    || inner.as_literal().is_some() =>
                {
                    format!("!({text})")
                }
                text if ["true", "false", "null"].iter().any(|word| {
                    text.strip_prefix(word)
                        .is_some_and(|rest| !rest.starts_with(is_key_char))
                }) =>
                {
                    format!("!({text})")
                }
                text => format!("!{text}"),
            },
            ExprKind::Compare(comparison, sides) => {
                self.comparison(&sides[0], *comparison, &sides[1])
            }
            ExprKind::Test(test) => self.test(test),
        }
    }

    fn call(self, name: &str, arguments: &[Expr]) -> String {
        let inside = Self {
            in_multipath: false,
            ..self
        };
        format!("{name}({})", inside.joined(arguments, ", ", 0))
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
                    || (self.in_query && rank(right) < ATOM)
            }
        };
        // `??` binds tighter than a comparison, which readers don't expect.
        let right = if is_grouped && needs_group {
            self.parenthesised(right)
        } else {
            self.operand(right, 3 - u8::from(self.in_query))
        };
        format!("{} {} {right}", self.operand(left, 3), comparison.symbol())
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
            Literal::Bare(text) | Literal::String(text)
                if crate::syntax::literals::Tilde::named(text).is_some() =>
            {
                text.clone()
            }
            Literal::Bare(text)
                if json::is_number(text.as_bytes()) || text == "true" || text == "false" =>
            {
                text.clone()
            }
            value => value.to_json(),
        };
        let space = if self.is_compact { "" } else { " " };
        format!(
            "{path}{}{}{space}{value}",
            if path.is_empty() { "" } else { space },
            check.comparison.symbol()
        )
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
                let after_argument =
                    index > 0 && has_text_argument(&path.steps[index - 1]) && !self.keeps_keys;
                text += if step.piped {
                    "|"
                } else if after_argument {
                    " ."
                } else {
                    "."
                };
            }
            text += &self.step(step, is_first, is_operand && is_first && is_headless);
        }
        // Keys that would read as a literal or an anchor.
        let first = path.steps.first().map(|step| &step.kind);
        let is_anchor = matches!(first, Some(StepKind::Key(key)) if key == "$" || key == "@");
        let is_literal = matches!(&*text, "true" | "false" | "null")
            || (is_operand && json::is_number(text.as_bytes()));
        if is_headless && !self.keeps_keys && (is_anchor || is_literal) {
            format!("\\{text}")
        } else {
            text
        }
    }

    fn step(self, step: &Step, is_first: bool, is_list: bool) -> String {
        match &step.kind {
            StepKind::Key(key) if !self.keeps_keys => self.key(key, is_first),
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
            _ => step.span.text(self.source).to_owned(),
        }
    }

    fn members(self, members: &[Member], named: bool, is_list: bool) -> String {
        let (inside, space) = (
            Self {
                in_multipath: true,
                ..self
            },
            if self.is_compact { "" } else { " " },
        );
        let member = |member: &Member| {
            let value = match &member.value {
                grouped @ Expr {
                    kind: ExprKind::Group(_),
                    ..
                } if is_list && rank(grouped) == ATOM => inside.parenthesised(grouped),
                value if is_list => inside.bare(value.ungrouped(), true),
                value => inside.alone(value),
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
        if !self.is_compact && !is_first && (key.is_empty() || key.char_indices().any(needs_escape))
        {
            return quoted(key);
        }
        crate::text::backslashed(key, |at, c| needs_escape((at, c)))
    }
}
