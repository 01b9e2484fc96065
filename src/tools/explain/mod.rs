//! Shows what each step and test of an expression saw, and where a match was lost.
//!
//! Every value shown comes from the VM, run on that part of the expression, so an explanation can't
//! disagree with the result.

mod describe;
mod path;

use crate::compiler::{Purpose, Unit};
use crate::document::json::{Document, JsonType, Scanner};
use crate::error::Result;
use crate::kubernetes::verdict::{Part, Rule};
use crate::options::Options;
use crate::syntax::ast::{Call, Expr, ExprKind};
use crate::syntax::functions::Function;
use crate::text::abridged;
use crate::vm::Vm;
use crate::vm::program::{self, Program, Value};
use describe::{describe, names};

/// Each takes a pass over the document, and nobody reads an explanation longer than this.
const MOST_EVALUATIONS: usize = 400;
const MOST_ITEMS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Heading,
    /// Says why nothing was found.
    Lost,
}

#[derive(Debug)]
pub(crate) struct Line {
    pub(crate) depth: usize,
    pub(crate) tone: Tone,
    /// May hold any character from the document.
    pub(crate) text: String,
}

/// What the current value is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Current<'a> {
    Root,
    Item(&'a [u8]),
}

/// Evaluates `expr`, which is part of the text of `unit`.
pub(crate) fn evaluate<'d>(
    expr: &Expr,
    unit: &Unit,
    current: Current<'_>,
    document: &Document<'d>,
    options: &Options,
) -> Result<Value<'d>> {
    let unit = Unit {
        at_root: matches!(current, Current::Root),
        ..unit.clone()
    };
    Vm::with(
        &Program::from_ast(expr, unit, options)?.chunk,
        document,
        |vm| {
            if let Current::Item(json) = current {
                vm.set_current(json)?;
            }
            program::result(vm)
        },
    )
}

/// Explains one expression. An error at run time is part of the explanation, and is also returned.
pub(crate) fn explain(
    unit: &Unit,
    document: &Document<'_>,
    options: &Options,
) -> (Vec<Line>, Result<()>) {
    let expr = match unit.parse(options) {
        Ok(expr) => expr,
        Err(error) => return (Vec::new(), Err(error)),
    };
    let mut explainer = Explainer {
        unit,
        document,
        options,
        lines: Vec::new(),
        evaluations: 0,
    };
    let text = explainer.text(&expr);
    explainer.say(
        0,
        Tone::Heading,
        unit.origin
            .map_or_else(|| text.clone(), |origin| format!("{origin}: {text}")),
    );
    let outcome = explainer.parts(&expr, Current::Root, 1).and_then(|()| {
        let cut_short = std::mem::take(&mut explainer.evaluations) > MOST_EVALUATIONS;
        if cut_short {
            explainer.say(1, Tone::Plain, "(the rest is left out)");
        }
        let value = describe(explainer.value(&expr, Current::Root)?.as_json());
        let holds = match explainer.holds(&expr, Current::Root) {
            Ok(true) => "it holds".to_owned(),
            Ok(false) => "it doesn't hold".to_owned(),
            Err(error) => error.message().to_owned(),
        };
        explainer.say(1, Tone::Heading, format!("result: {value}; {holds}"));
        Ok(())
    });
    (explainer.lines, outcome)
}

/// Explains a verdict: the failure condition, and then the success condition unless failure held.
pub(crate) fn explain_rule(rule: &Rule, document: &Document<'_>) -> Vec<Line> {
    let failed = rule
        .verdict(document)
        .is_ok_and(|verdict| verdict.state() == crate::State::Failed);
    let units = [Part::Failure, Part::Success]
        .into_iter()
        .take(2 - usize::from(failed))
        .filter_map(|part| rule.unit(part));
    units
        .flat_map(|unit| explain(unit, document, &rule.chunk().options).0)
        .collect()
}

struct Explainer<'a, 'd> {
    unit: &'a Unit,
    document: &'a Document<'d>,
    options: &'a Options,
    lines: Vec<Line>,
    evaluations: usize,
}

impl<'d> Explainer<'_, 'd> {
    fn say(&mut self, depth: usize, tone: Tone, text: impl Into<String>) {
        self.lines.push(Line {
            depth,
            tone,
            text: text.into(),
        });
    }

    fn is_spent(&self) -> bool {
        self.evaluations > MOST_EVALUATIONS
    }

    fn text(&self, expr: &Expr) -> String {
        one_line(expr.span.text(&self.unit.text))
    }

    fn run(&mut self, expr: &Expr, current: Current<'_>, purpose: Purpose) -> Result<Value<'d>> {
        // A long expression takes long to compile, and so counts as several.
        self.evaluations += 1 + expr.span.text(&self.unit.text).len() / 512;
        evaluate(
            expr,
            &Unit {
                purpose,
                ..self.unit.clone()
            },
            current,
            self.document,
            self.options,
        )
    }

    fn value(&mut self, expr: &Expr, current: Current<'_>) -> Result<Value<'d>> {
        self.run(expr, current, Purpose::Value)
    }

    fn holds(&mut self, expr: &Expr, current: Current<'_>) -> Result<bool> {
        // Katib's rule for "holds" is about whole conditions, not the tests in a query.
        let purpose = if matches!(expr.kind, ExprKind::Test(_)) {
            Purpose::Value
        } else {
            Purpose::Condition
        };
        Ok(self.run(expr, current, purpose)?.as_bool() != Some(false))
    }

    /// A line with the value of `expr`, and under it how that came about.
    fn operand(&mut self, expr: &Expr, current: Current<'_>, depth: usize) -> Result<()> {
        let is_constant = expr.as_literal().is_some()
            || expr
                .as_list()
                .is_some_and(|list| list.iter().all(|m| m.value.as_literal().is_some()));
        if is_constant || self.is_spent() {
            return Ok(());
        }
        let value = self.value(expr, current);
        let shown = value
            .as_ref()
            .map_or_else(|_| "an error".to_owned(), |value| describe(value.as_json()));
        self.say(depth, Tone::Plain, format!("{} → {shown}", self.text(expr)));
        match expr.as_path() {
            // A path of plain keys needs no more words than where it was lost.
            Some(path) if path::is_plain(path) => {
                self.path(expr.ungrouped(), current, depth + 1, false)
            }
            _ => self.parts(expr, current, depth + 1),
        }
    }

    /// The steps or operands of `expr`, as far as they are evaluated.
    fn parts(&mut self, expr: &Expr, current: Current<'_>, depth: usize) -> Result<()> {
        let expr = expr.ungrouped();
        match &expr.kind {
            ExprKind::Path(_) => return self.path(expr, current, depth, true),
            ExprKind::Call(call) => return self.call(call, expr, current, depth),
            _ => {}
        }
        for operand in expr.children() {
            self.operand(operand, current, depth)?;
            let is_decided = match &expr.kind {
                _ if self.is_spent() => true,
                ExprKind::And(_) => !self.holds(operand, current)?,
                ExprKind::Or(_) => self.holds(operand, current)?,
                ExprKind::Coalesce(_) => self
                    .value(operand, current)?
                    .as_json()
                    .is_some_and(|json| json != "null"),
                _ => false,
            };
            if is_decided {
                break;
            }
        }
        Ok(())
    }

    fn call(&mut self, call: &Call, expr: &Expr, current: Current<'_>, depth: usize) -> Result<()> {
        match (Some(call.function), &call.arguments[..]) {
            (Some(Function::If), [test, then, otherwise]) => {
                self.operand(test, current, depth)?;
                let branch = if self.holds(test, current)? {
                    then
                } else {
                    otherwise
                };
                self.operand(branch, current, depth)
            }
            (Some(function), [items, each]) if function.is_fold() => {
                self.operand(items, current, depth)?;
                let items = self.value(items, current)?;
                self.items(items.as_json().unwrap_or_default().as_bytes(), each, depth)
            }
            (function, arguments) => {
                arguments
                    .iter()
                    .try_for_each(|argument| self.operand(argument, current, depth))?;
                if function == Some(Function::Condition) && self.value(expr, current)?.is_missing()
                {
                    self.conditions(depth)?;
                }
                Ok(())
            }
        }
    }

    /// Says what conditions there are instead of the one that was wanted.
    fn conditions(&mut self, depth: usize) -> Result<()> {
        let pairs = Program::compile("status.conditions.#.[type,status]")?.eval(self.document)?;
        let pairs = Scanner::new()
            .items(pairs.as_json().unwrap_or_default().as_bytes())
            .map(|pair| {
                let parts: Vec<_> = Scanner::new()
                    .items(pair.value)
                    .map(|part| describe(Some(&String::from_utf8_lossy(part.value))))
                    .collect();
                parts.join(" = ")
            });
        let text = match names(pairs) {
            none if none.is_empty() => "status.conditions is absent or empty".to_owned(),
            present => format!("status.conditions has only {present}"),
        };
        self.say(depth, Tone::Lost, text);
        Ok(())
    }

    /// What `each` makes of the items of a container.
    fn items(&mut self, container: &[u8], each: &Expr, depth: usize) -> Result<()> {
        let mut items = Scanner::new().items(container).enumerate();
        for (index, item) in items.by_ref().take(MOST_ITEMS) {
            if self.is_spent() {
                return Ok(());
            }
            let label = match JsonType::at(container, 0) {
                JsonType::Object => {
                    abridged(&String::from_utf8_lossy(&item.name()), 60).into_owned()
                }
                _ => format!("element {index}"),
            };
            self.item(&label, item.value, each.ungrouped(), depth)?;
        }
        if let left @ 1.. = items.count() {
            self.say(depth, Tone::Plain, format!("and {left} more"));
        }
        Ok(())
    }

    fn item(&mut self, label: &str, json: &[u8], each: &Expr, depth: usize) -> Result<()> {
        let current = Current::Item(json);
        // The VM may stop before an item that would be an error, so that is shown and not raised.
        let outcome = self.value(each, current).map_or_else(
            |error| error.message().to_owned(),
            |value| describe(value.as_json()),
        );
        let ExprKind::Test(test) = &each.kind else {
            self.say(
                depth,
                Tone::Plain,
                format!("{label}: {} → {outcome}", self.text(each)),
            );
            return self.parts(each, current, depth + 1).or(Ok(()));
        };
        let Some(path) = &test.path else {
            self.say(
                depth,
                Tone::Plain,
                format!(
                    "{label} is {} → {outcome}",
                    describe(Some(&String::from_utf8_lossy(json)))
                ),
            );
            return Ok(());
        };
        let Ok(seen) = self.value(path, current) else {
            return Ok(());
        };
        self.say(
            depth,
            Tone::Plain,
            format!(
                "{label}: {} is {} → {outcome}",
                self.text(path),
                describe(seen.as_json())
            ),
        );
        if seen.is_missing() {
            self.path(path, current, depth + 1, false)
        } else {
            Ok(())
        }
    }
}

fn one_line(text: &str) -> String {
    abridged(
        &text.lines().map(str::trim).collect::<Vec<_>>().join(" "),
        200,
    )
    .into_owned()
}
