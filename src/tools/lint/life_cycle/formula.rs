//! Splits a condition into tests, whether its logic is spelt with operators or with gjson's arrays.
//!
//! In gjson a *selector* is a path that gives an array of matches. Filters in a row on `[@this]` are
//! "and", a flattened list of selectors is "or", and a length of zero is "not".

use super::limit::{Limit, MOST_TESTS};
use crate::options::Dialect;
use crate::syntax::ast::{Comparison, Expr, ExprKind, Head, Literal, Member, Span, Step, StepKind};
use crate::syntax::functions::Function;
use crate::syntax::modifiers::Modifier;
use crate::tools::lint::knowledge::is_section;
use crate::tools::lint::walk::listed_alternatives;

#[derive(Clone)]
pub(super) enum Formula {
    /// By its index in [`Splitter::tests`].
    Test(usize),
    Not(Box<Formula>),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Formula {
    fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    pub(super) fn tests(&self) -> Vec<usize> {
        match self {
            Self::Test(index) => vec![*index],
            Self::Not(inner) => inner.tests(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::tests).collect(),
        }
    }

    /// `None` if it depends on a test that has no answer.
    pub(super) fn answer(&self, of_test: &mut impl FnMut(usize) -> Option<bool>) -> Option<bool> {
        let (parts, deciding) = match self {
            Self::Test(index) => return of_test(*index),
            Self::Not(inner) => return inner.answer(of_test).map(|holds| !holds),
            Self::All(parts) => (parts, false),
            Self::Any(parts) => (parts, true),
        };
        let mut answer = Some(!deciding);
        for part in parts {
            match part.answer(of_test) {
                Some(holds) if holds == deciding => return Some(deciding),
                Some(_) => {}
                None => answer = None,
            }
        }
        answer
    }
}

/// Each part of the condition that is enough by itself.
pub(super) fn alternatives(condition: &Expr, dialect: Dialect) -> Vec<&Expr> {
    let mut alternatives = Vec::new();
    let mut pending = vec![condition];
    while let Some(expr) = pending.pop() {
        let expr = expr.ungrouped();
        // To Katib a list of empty lists has something in it, and in any dialect a list of scalars has.
        let listed = listed_alternatives(expr).filter(|members| {
            let lists_hold = dialect == Dialect::Gjson && expr.as_list().is_some();
            let mut paths = members.iter().map(|member| relative_steps(&member.value));
            !lists_hold && paths.all(|steps| steps.is_some_and(ends_in_query))
        });
        match (&expr.kind, listed) {
            (ExprKind::Or(operands), _) => pending.extend(operands.iter().rev()),
            (_, Some(members)) => pending.extend(members.iter().rev().map(|it| &it.value)),
            _ => alternatives.push(expr),
        }
    }
    alternatives
}

/// Collects the tests of a condition. Each is a condition on the whole document.
///
/// Every part has a test, so the limit on those also bounds the recursion along a path.
#[derive(Default)]
pub(super) struct Splitter {
    pub(super) tests: Vec<Expr>,
}

/// The value that a part of a condition is about.
#[derive(Clone, Copy, Default)]
struct Subject<'e> {
    /// From the document to it.
    keys: &'e [Step],
    /// If the part is in a filter on it, the `[@this]` before that filter.
    list: Option<&'e Step>,
}

/// Inside, `None` is for what is not of the form that was tried.
type Split = Result<Option<Formula>, Limit>;

impl Splitter {
    pub(super) fn split(&mut self, condition: &Expr) -> Result<Formula, Limit> {
        self.condition(condition, Subject::default())
    }

    fn add(&mut self, test: Expr) -> Result<Formula, Limit> {
        if self.tests.len() == MOST_TESTS {
            return Err(Limit::Tests);
        }
        self.tests.push(test);
        Ok(Formula::Test(self.tests.len() - 1))
    }

    fn add_path(&mut self, keys: &[Step], steps: &[Step], span: Span) -> Result<Formula, Limit> {
        self.add(Expr::path(Head::Implicit, joined(keys, steps), span))
    }

    /// `expr` as one test.
    fn whole(&mut self, expr: &Expr, subject: Subject<'_>) -> Result<Formula, Limit> {
        let Some(list) = subject.list else {
            return self.add(expr.clone());
        };
        let filter = Step {
            kind: StepKind::Query {
                test: Box::new(expr.clone()),
                all: true,
            },
            piped: false,
            span: expr.span,
        };
        self.add_path(subject.keys, &[list.clone(), filter], expr.span)
    }

    fn condition(&mut self, expr: &Expr, subject: Subject<'_>) -> Result<Formula, Limit> {
        let expr = expr.ungrouped();
        let mut each = |operands: &[Expr]| -> Result<Vec<_>, Limit> {
            let operands = operands.iter();
            operands.map(|it| self.condition(it, subject)).collect()
        };
        let keys = subject.keys;
        let split = match &expr.kind {
            ExprKind::And(operands) => Some(Formula::All(each(operands)?)),
            ExprKind::Or(operands) => Some(Formula::Any(each(operands)?)),
            ExprKind::Not(inner) => Some(self.condition(inner, subject)?.negated()),
            ExprKind::Call(call) => match (call.function, &call.arguments[..]) {
                (Function::If, [test, then, otherwise]) => {
                    let mut part = |it| self.condition(it, subject);
                    let passes = Formula::All(vec![part(test)?, part(then)?]);
                    let fails = Formula::All(vec![part(test)?.negated(), part(otherwise)?]);
                    Some(Formula::Any(vec![passes, fails]))
                }
                (Function::Exists, [value]) => self.first_match(value, keys)?,
                _ => None,
            },
            ExprKind::Test(test) => match (&test.path, &test.check) {
                (Some(path), None) => self.first_match(path, keys)?,
                (Some(path), Some(check)) if is_zero(check.comparison, check.value.text()) => {
                    self.no_match(path, keys)?
                }
                _ => None,
            },
            ExprKind::Compare(comparison, sides) => match sides[1].as_literal() {
                Some(literal) if is_zero(*comparison, literal.text()) => {
                    self.no_match(&sides[0], keys)?
                }
                Some(literal)
                    if (*comparison, literal.text()) == (Comparison::Like, "{*")
                        && is_json_of_list(&sides[0]) =>
                {
                    let never = ExprKind::Literal(Literal::Bool(false));
                    Some(self.add(Expr::new(never, expr.span))?)
                }
                _ => None,
            },
            _ => self.selector(relative_steps(expr).unwrap_or_default(), keys)?,
        };
        split.map_or_else(|| self.whole(expr, subject), Ok)
    }

    /// That `selector|0` exists.
    fn first_match(&mut self, path: &Expr, keys: &[Step]) -> Split {
        self.selector(before_last(path, is_first_index).unwrap_or_default(), keys)
    }

    /// That `selector|#` is zero, or `[selector|0].#`.
    fn no_match(&mut self, path: &Expr, keys: &[Step]) -> Split {
        let counted = before_last(path, |step| matches!(step.kind, StepKind::Hash));
        let has_match = match counted.unwrap_or_default() {
            [list] if let Some([only]) = members_of(list) => self.first_match(&only.value, keys)?,
            // Any other selector may be missing, and then has no length.
            steps @ [_, last] if is_flatten(last) => self.selector(steps, keys)?,
            _ => None,
        };
        Ok(has_match.map(Formula::negated))
    }

    /// That a selector has a match.
    fn selector(&mut self, steps: &[Step], keys: &[Step]) -> Split {
        let is_key = |step: &&Step| matches!(step.kind, StepKind::Key(_));
        let (own_keys, rest) = steps.split_at(steps.iter().take_while(is_key).count());
        match rest {
            [list, flatten] if is_flatten(flatten) => {
                self.union(list, flatten, &joined(keys, own_keys))
            }
            [list, rest @ ..] if is_list_of_this(list) => {
                self.filters(list, rest, &joined(keys, own_keys))
            }
            _ => Ok(None),
        }
    }

    /// `[a,b].@flatten`
    fn union(&mut self, list: &Step, flatten: &Step, keys: &[Step]) -> Split {
        let Some(members @ [_, ..]) = members_of(list) else {
            return Ok(None);
        };
        let mut parts = Vec::new();
        for member in members {
            let steps = relative_steps(&member.value).unwrap_or_default();
            parts.push(match self.selector(steps, keys)? {
                Some(part) => part,
                None => {
                    let alone = Step {
                        kind: StepKind::Array(vec![member.clone()]),
                        piped: false,
                        span: list.span,
                    };
                    self.add_path(keys, &[alone, flatten.clone()], member.value.span)?
                }
            });
        }
        Ok(Some(Formula::Any(parts)))
    }

    /// The steps after `[@this]`: filters, and perhaps a selector that only a match gets to.
    fn filters(&mut self, list: &Step, steps: &[Step], keys: &[Step]) -> Split {
        let mut tests = Vec::new();
        let mut rest = steps;
        while let [step, after @ ..] = rest
            && let StepKind::Query { test, all: true } = &step.kind
            && (step.piped || tests.is_empty())
        {
            tests.push(&**test);
            rest = after;
        }
        let guarded = match rest {
            _ if tests.is_empty() => return Ok(None),
            _ if rest.iter().all(maps_to_value) => None,
            [first, after @ ..] if first.piped && is_first_index(first) && gives_list(after) => {
                Some(after)
            }
            _ => return Ok(None),
        };

        let subject = Subject {
            keys,
            list: Some(list),
        };
        // On a scalar, a gjson test with a path fails whatever logic is in that path.
        let is_object = match keys {
            [] => true,
            [only] => matches!(&only.kind, StepKind::Key(key) if is_section(key)),
            _ => false,
        };
        let mut parts = Vec::new();
        // A negation holds on a missing object, but a filter doesn't.
        if is_object && !keys.is_empty() {
            parts.push(self.add_path(keys, std::slice::from_ref(list), list.span)?);
        }
        for test in tests {
            parts.push(match is_object {
                true => self.condition(test, subject)?,
                false => self.whole(test, subject)?,
            });
        }
        if let Some(steps) = guarded {
            parts.push(match self.selector(steps, keys)? {
                Some(part) => part,
                None => self.add_path(keys, steps, steps[0].span)?,
            });
        }
        Ok(Some(Formula::All(parts)))
    }
}

fn joined(keys: &[Step], steps: &[Step]) -> Vec<Step> {
    let mut path = [keys, steps].concat();
    if let Some(first) = path.first_mut() {
        first.piped = false;
    }
    path
}

/// Those of a path that starts at the current value.
fn relative_steps(expr: &Expr) -> Option<&[Step]> {
    let path = expr.as_path()?;
    matches!(path.head, Head::Implicit | Head::Current).then_some(&path.steps)
}

/// The steps before the last, if that `is_wanted` and applies to their whole result.
fn before_last(path: &Expr, is_wanted: fn(&Step) -> bool) -> Option<&[Step]> {
    if let Head::Expr(head) = &path.as_path()?.head {
        let is_last = matches!(&path.as_path()?.steps[..], [last] if is_wanted(last));
        return relative_steps(head).filter(|_| is_last);
    }
    let (last, before) = relative_steps(path)?.split_last()?;
    let is_mapped = !last.piped && before.iter().any(|step| step.kind.maps());
    (is_wanted(last) && !is_mapped).then_some(before)
}

/// Such a text is never that of an object, which a translation of Katib's rule asks first.
fn is_json_of_list(path: &Expr) -> bool {
    let is_to_str = |step: &Step| step.kind.as_modifier() == Some(&Modifier::ToStr);
    let steps = before_last(path, is_to_str).unwrap_or_default();
    matches!(steps, [.., list, flatten] if members_of(list).is_some() && is_flatten(flatten))
}

fn is_zero(comparison: Comparison, literal: &str) -> bool {
    comparison == Comparison::Equal && literal == "0"
}

fn is_first_index(step: &Step) -> bool {
    matches!(&step.kind, StepKind::Key(key) if key == "0")
}

fn is_flatten(step: &Step) -> bool {
    step.kind.as_modifier() == Some(&Modifier::Flatten { deep: false })
}

fn members_of(step: &Step) -> Option<&[Member]> {
    match &step.kind {
        StepKind::Array(members) => Some(members),
        _ => None,
    }
}

fn is_list_of_this(step: &Step) -> bool {
    let Some([only]) = members_of(step) else {
        return false;
    };
    match relative_steps(&only.value) {
        Some([]) => true,
        Some([step]) => step.kind.as_modifier() == Some(&Modifier::This),
        _ => false,
    }
}

/// Whether it makes something of each match, as the `.[status].@join` that shows Katib the reason does.
fn maps_to_value(step: &Step) -> bool {
    let builds = matches!(step.kind, StepKind::Array(_) | StepKind::Object(_));
    let joins = matches!(step.kind.as_modifier(), Some(Modifier::Join { .. }));
    !step.piped && (builds || joins)
}

/// Whether they end in a query, or in what is made of all its matches.
fn ends_in_query(steps: &[Step]) -> bool {
    let mapped = steps
        .iter()
        .rev()
        .take_while(|it| maps_to_value(it))
        .count();
    match steps[..steps.len() - mapped].last().map(|step| &step.kind) {
        Some(StepKind::Query { all, .. }) => *all || mapped == 0,
        _ => false,
    }
}

fn gives_list(steps: &[Step]) -> bool {
    let last = steps.iter().rfind(|step| !maps_to_value(step));
    last.is_some_and(|it| is_flatten(it) || matches!(it.kind, StepKind::Query { all: true, .. }))
}
