//! Lowers paths. This is where dots and pipes become loops with bodies.

use std::collections::VecDeque;

use super::bytecode::LoopSource;
use super::lower::{Lowerer, Scope};
use super::plan::{Each, Plan, PlanKind, PlanStep, PlanStepKind, Take};
use crate::document::json::string::quoted;
use crate::error::Result;
use crate::syntax::ast::{self, Head, Member, Path, Span};
use crate::syntax::literals::Pattern;
use crate::syntax::modifiers::Modifier;

impl Lowerer<'_> {
    pub(super) fn path(&mut self, path: &Path, span: Span, scope: Scope) -> Result<Plan> {
        let head = match &path.head {
            Head::Implicit | Head::Current if !scope.at_root => Plan::new(PlanKind::Current, span),
            Head::Implicit | Head::Current | Head::Root => Plan::new(PlanKind::Root, span),
            Head::Lines => Plan::new(PlanKind::Lines, span),
            Head::Expr(head) => self.value(head, scope)?,
        };
        if let [first, rest @ ..] = &path.steps[..]
            && matches!(path.head, Head::Implicit)
            && let Some(json) = constant_json(&first.kind)
        {
            return self.chain(Plan::new(PlanKind::Json(json), first.span), rest, scope);
        }
        self.chain(head, &path.steps, scope)
    }

    fn chain(&mut self, head: Plan, mut steps: &[ast::Step], scope: Scope) -> Result<Plan> {
        let span = steps
            .last()
            .map_or(head.span, |last| head.span.to(last.span));
        let mut lowered = Vec::with_capacity(steps.len());
        while !steps.is_empty() {
            let at_root = lowered.is_empty() && matches!(head.kind, PlanKind::Root);
            let used = self.step(steps, Scope { at_root, ..scope }, &mut lowered)?;
            steps = &steps[used..];
        }
        Ok(if lowered.is_empty() {
            head
        } else {
            Plan::new(PlanKind::Chain(Box::new(head), lowered), span)
        })
    }

    /// Lowers the first of `steps`, with those that it governs, and gives their number.
    fn step(
        &mut self,
        steps: &[ast::Step],
        scope: Scope,
        out: &mut Vec<PlanStep>,
    ) -> Result<usize> {
        let span = steps[0].span;
        let kind = match &steps[0].kind {
            ast::StepKind::Key(key) => PlanStepKind::Key(key.clone()),
            ast::StepKind::Wildcard(_) => return self.wildcard(steps, scope, out),
            ast::StepKind::Hash | ast::StepKind::Query { .. } => {
                return self.mapping(steps, scope, out);
            }
            ast::StepKind::Modifier { modifier, .. } => match modifier {
                Modifier::This | Modifier::Valid => return Ok(1),
                Modifier::Dig => PlanStepKind::Array(Vec::new()),
                other => PlanStepKind::Modifier(other.clone()),
            },
            ast::StepKind::Dig(path) => {
                let body = Some(self.value(path, self.inner(scope, span)?)?);
                let source = LoopSource::Descendants;
                PlanStepKind::Each(Box::new(Each {
                    source,
                    filter: None,
                    body,
                    take: Take::All,
                    ends_path_if_none: false,
                }))
            }
            ast::StepKind::Array(members) => {
                PlanStepKind::Array(self.members(members, span, scope)?)
            }
            ast::StepKind::Object(members) => {
                let keys = members.iter().map(|member| quoted(&member.key())).collect();
                PlanStepKind::Object(keys, self.members(members, span, scope)?)
            }
            ast::StepKind::Literal(json) => {
                PlanStepKind::Apply(Box::new(Plan::new(PlanKind::Json(json.clone()), span)))
            }
        };
        out.push(PlanStep { kind, span });
        Ok(1)
    }

    fn members(&mut self, members: &[Member], span: Span, scope: Scope) -> Result<Vec<Plan>> {
        let scope = Scope {
            at_root: scope.at_root && members.len() > 1,
            ..self.inner(scope, span)?
        };
        let mut nodes = Vec::with_capacity(members.len());
        for member in members {
            nodes.push(self.value(&member.value, scope)?);
        }
        Ok(nodes)
    }

    /// `steps` as a path from a new current value, unless there are none.
    fn rest(&mut self, steps: &[ast::Step], scope: Scope) -> Result<Option<Plan>> {
        let Some(first) = steps.first() else {
            return Ok(None);
        };
        self.chain(
            Plan::new(PlanKind::Current, first.span),
            steps,
            self.inner(scope, first.span)?,
        )
        .map(Some)
    }

    /// `#` or a query, with the steps up to the next pipe.
    fn mapping(
        &mut self,
        steps: &[ast::Step],
        scope: Scope,
        out: &mut Vec<PlanStep>,
    ) -> Result<usize> {
        let span = steps[0].span;
        let rest = mapped_rest(steps);
        let body = self.rest(rest, scope)?;
        let (filter, take) = match &steps[0].kind {
            ast::StepKind::Query { test, all } => {
                let filter = self.truth(test, self.inner(scope, span)?)?;
                (Some(filter), if *all { Take::All } else { Take::First })
            }
            _ if body.is_none() => {
                out.push(PlanStep::new(PlanStepKind::Length, span));
                return Ok(1);
            }
            _ => (None, Take::All),
        };
        let source = if body.is_some() {
            LoopSource::OnlyElements
        } else {
            LoopSource::Elements
        };
        let ends_path_if_none = body.is_some() && filter.is_some();
        // There is only one first match, so what follows it needn't be inside the loop.
        let (body, after_match) = if take == Take::First {
            (None, body)
        } else {
            (body, None)
        };
        let each = Each {
            source,
            filter,
            body,
            take,
            ends_path_if_none,
        };
        out.push(PlanStep::new(PlanStepKind::Each(Box::new(each)), span));
        if let Some(after_match) = after_match {
            out.push(PlanStep {
                span: after_match.span,
                kind: PlanStepKind::Apply(Box::new(after_match)),
            });
        }
        Ok(1 + rest.len())
    }

    /// A wildcard tries each matching member with the plain steps that follow, as far as the array
    /// that a mapping runs over, or the match that a query finds.
    fn wildcard(
        &mut self,
        steps: &[ast::Step],
        scope: Scope,
        out: &mut Vec<PlanStep>,
    ) -> Result<usize> {
        let keys = 1 + steps[1..]
            .iter()
            .take_while(|step| step.kind.is_key() && !step.piped)
            .count();
        let mut inside = scope;
        for step in &steps[..keys] {
            if let ast::StepKind::Wildcard(_) = step.kind {
                inside = self.inner(inside, step.span)?;
            }
        }
        let mut used = keys;
        let mut last_tried = None;
        let mut after = Vec::new();
        if let Some(next) = steps.get(keys)
            && next.kind.maps()
            && !next.piped
        {
            used += self.mapping(&steps[keys..], inside, &mut after)?;
            last_tried = Some(match &after[0].kind {
                // Finding nothing ends the outer path, so this loop can't be inside the wildcard's.
                PlanStepKind::Each(each) if each.take == Take::All && each.ends_path_if_none => {
                    PlanStep::new(PlanStepKind::RequireArray, next.span)
                }
                _ => after.remove(0),
            });
        }
        out.extend(nest_wildcards(&steps[..keys], last_tried));
        out.extend(after);
        Ok(used)
    }
}

/// Puts the steps that follow each wildcard among `keys` inside it, ending with `last_tried`.
fn nest_wildcards(keys: &[ast::Step], last_tried: Option<PlanStep>) -> VecDeque<PlanStep> {
    let mut following: VecDeque<PlanStep> = last_tried.into_iter().collect();
    for step in keys.iter().rev() {
        let span = step.span;
        let kind = match &step.kind {
            ast::StepKind::Wildcard(pattern) => {
                let mut rest = None;
                if !following.is_empty() {
                    let current = Box::new(Plan::new(PlanKind::Current, span));
                    let chain = PlanKind::Chain(current, following.drain(..).collect());
                    rest = Some(Box::new(Plan::new(chain, span)));
                }
                PlanStepKind::Wildcard {
                    pattern: Pattern::new(pattern),
                    rest,
                }
            }
            ast::StepKind::Key(key) => PlanStepKind::Key(key.clone()),
            _ => continue,
        };
        following.push_front(PlanStep { kind, span });
    }
    following
}

/// The steps after the first that apply to each of its elements or matches.
pub(crate) fn mapped_rest(steps: &[ast::Step]) -> &[ast::Step] {
    let rest = &steps[1..];
    let before_pipe = rest.iter().take_while(|step| !step.piped).count();
    &rest[..before_pipe]
}

/// The value of a literal, or of a list of literals, which then needn't be built each time.
fn constant_json(step: &ast::StepKind) -> Option<String> {
    match step {
        ast::StepKind::Literal(json) => Some(json.clone()),
        ast::StepKind::Array(members) => {
            let items: Option<Vec<_>> = members
                .iter()
                .map(|member| member.value.as_literal().map(ast::Literal::to_json))
                .collect();
            Some(format!("[{}]", items?.join(",")))
        }
        _ => None,
    }
}
