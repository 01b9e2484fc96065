//! Explains a path, a step at a time.

use super::describe::{describe, keys};
use super::{Current, Explainer, Tone, one_line};
use crate::compiler::mapped_rest;
use crate::document::json::{JsonType, Scanner};
use crate::error::Result;
use crate::syntax::ast::{Expr, ExprKind, Head, Path, Span, Step, StepKind};

pub(super) fn is_plain(path: &Path) -> bool {
    !matches!(path.head, Head::Expr(_))
        && path
            .steps
            .iter()
            .all(|step| matches!(step.kind, StepKind::Key(_)))
}

fn path_of(head: &Head, steps: &[Step], span: Span) -> Expr {
    Expr {
        kind: ExprKind::Path(Path {
            head: head.clone(),
            steps: steps.to_vec(),
        }),
        span,
    }
}

impl Explainer<'_, '_> {
    /// Without `shows_steps`, only says where the path was lost, if it was.
    pub(super) fn path(
        &mut self,
        expr: &Expr,
        current: Current<'_>,
        depth: usize,
        shows_steps: bool,
    ) -> Result<()> {
        let Some(Path { head, steps }) = expr.as_path() else {
            return Ok(());
        };
        let mut name = match (head, current) {
            (Head::Expr(head), _) => {
                self.operand(head, current, depth)?;
                self.text(head)
            }
            (Head::Implicit | Head::Current, Current::Item(_)) => "it".to_owned(),
            _ => "the document".to_owned(),
        };
        let mut before = self.value(&path_of(head, &[], expr.span), current)?;
        let (mut done, mut was_lost) = (0, false);
        while done < steps.len() && !self.is_spent() {
            let step = &steps[done];
            let rest = if step.kind.maps() {
                mapped_rest(&steps[done..])
            } else {
                &[]
            };
            done += 1 + rest.len();
            let last = steps[done - 1].span;
            let after = self.value(&path_of(head, &steps[..done], expr.span), current)?;
            if shows_steps {
                let text = one_line(step.span.to(last).text(&self.unit.text));
                self.say(
                    depth,
                    Tone::Plain,
                    format!("{text} → {}", describe(after.as_json())),
                );
            }
            let detail = depth + usize::from(shows_steps);
            let found = after
                .as_json()
                .is_some_and(|json| !(step.kind.maps() && json == "[]"));
            if let Some(json) = before.as_json() {
                if shows_steps {
                    self.inside(step, json.as_bytes(), detail)?;
                }
                if !found && !was_lost {
                    self.lost(step, rest, &name, json, detail)?;
                }
            }
            was_lost |= !found;
            name = one_line(expr.span.to(last).text(&self.unit.text));
            before = after;
        }
        Ok(())
    }

    /// What happened within a query or a multipath.
    fn inside(&mut self, step: &Step, input: &[u8], depth: usize) -> Result<()> {
        match &step.kind {
            StepKind::Query { test, .. } if JsonType::at(input, 0) == JsonType::Array => {
                self.items(input, test, depth)
            }
            StepKind::Array(members) | StepKind::Object(members) if members.len() > 1 => members
                .iter()
                .try_for_each(|member| self.operand(&member.value, Current::Item(input), depth)),
            _ => Ok(()),
        }
    }

    /// Says why `step`, with its mapped `rest`, found nothing in `input`, which is called `name`.
    fn lost(
        &mut self,
        step: &Step,
        rest: &[Step],
        name: &str,
        input: &str,
        depth: usize,
    ) -> Result<()> {
        let (json, kind) = (input.as_bytes(), JsonType::at(input.as_bytes(), 0));
        let text = one_line(step.span.text(&self.unit.text));
        let it_has = || {
            Some(keys(json))
                .filter(|keys| !keys.is_empty())
                .map_or("it is empty".to_owned(), |keys| format!("it has {keys}"))
        };
        let why = match (&step.kind, kind) {
            (StepKind::Key(key), JsonType::Object) => {
                format!("{name} has no key `{}`; {}", one_line(key), it_has())
            }
            (StepKind::Wildcard(_), JsonType::Object) => {
                format!("{name} has no key like `{text}`; {}", it_has())
            }
            (StepKind::Hash | StepKind::Query { .. }, JsonType::Object) => {
                format!(
                    "{name} is an object, and `#` needs an array; put `[@this]` or `@values` before it"
                )
            }
            (StepKind::Key(key), JsonType::Array)
                if key.bytes().all(|byte| byte.is_ascii_digit()) =>
            {
                format!(
                    "{name} is {}, with no element {text}",
                    describe(Some(input))
                )
            }
            (StepKind::Key(_) | StepKind::Wildcard(_), JsonType::Array) => {
                format!("{name} is an array, which has no keys; `#.{text}` reads each element's")
            }
            (StepKind::Hash | StepKind::Query { .. }, JsonType::Array) => match self
                .first_match(step, json)?
            {
                Some(element) if !rest.is_empty() => {
                    self.say(
                        depth,
                        Tone::Plain,
                        "the rest of the path finds nothing, as in the first match:",
                    );
                    let rest = path_of(
                        &Head::Implicit,
                        rest,
                        rest[0].span.to(rest[rest.len() - 1].span),
                    );
                    return self.path(&rest, Current::Item(element.as_bytes()), depth + 1, false);
                }
                _ if Scanner::new().items(json).next().is_none() => format!("{name} is empty"),
                _ => format!("no element of {name} passes the test"),
            },
            (StepKind::Modifier { .. }, _) => {
                format!("`{text}` gives nothing for {}", describe(Some(input)))
            }
            _ => format!(
                "{name} is {}, which has nothing inside it",
                describe(Some(input))
            ),
        };
        self.say(depth, Tone::Lost, why);
        Ok(())
    }

    fn first_match(&mut self, step: &Step, array: &[u8]) -> Result<Option<String>> {
        let kind = match &step.kind {
            StepKind::Query { test, .. } => StepKind::Query {
                test: test.clone(),
                all: false,
            },
            _ => StepKind::Key("0".to_owned()),
        };
        let first = path_of(&Head::Implicit, &[Step { kind, ..*step }], step.span);
        Ok(self
            .value(&first, Current::Item(array))?
            .as_json()
            .map(str::to_owned))
    }
}
