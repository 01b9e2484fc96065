//! Lowers paths. This is where dots and pipes become loops with bodies.

use super::bytecode::Source;
use super::lower::{Lowerer, Scope};
use super::plan::{Each, Node, NodeKind, Step, StepKind, Take};
use crate::document::json::string::quoted;
use crate::error::Result;
use crate::syntax::ast::{self, Head, Member, Path, Span};
use crate::syntax::literals::{Modifier, Pattern};

impl Lowerer<'_> {
    pub(super) fn path(&mut self, path: &Path, span: Span, scope: Scope) -> Result<Node> {
        let head = match &path.head {
            Head::Implicit | Head::Current if !scope.at_root => Node::new(NodeKind::Current, span),
            Head::Implicit | Head::Current | Head::Root => Node::new(NodeKind::Root, span),
            Head::Lines => Node::new(NodeKind::Lines, span),
            Head::Expr(head) => self.value(head, scope)?,
        };
        if let [first, rest @ ..] = &path.steps[..]
            && matches!(path.head, Head::Implicit)
            && let Some(json) = constant_json(&first.kind)
        {
            return self.chain(Node::new(NodeKind::Json(json), first.span), rest, scope);
        }
        self.chain(head, &path.steps, scope)
    }

    fn chain(&mut self, head: Node, mut steps: &[ast::Step], scope: Scope) -> Result<Node> {
        let span = steps
            .last()
            .map_or(head.span, |last| head.span.to(last.span));
        let mut lowered = Vec::with_capacity(steps.len());
        while !steps.is_empty() {
            let at_root = lowered.is_empty() && matches!(head.kind, NodeKind::Root);
            let used = self.step(steps, Scope { at_root, ..scope }, &mut lowered)?;
            steps = &steps[used..];
        }
        Ok(if lowered.is_empty() {
            head
        } else {
            Node::new(NodeKind::Chain(Box::new(head), lowered), span)
        })
    }

    /// Lowers the first of `steps`, with those that it governs, and gives their number.
    fn step(&mut self, steps: &[ast::Step], scope: Scope, out: &mut Vec<Step>) -> Result<usize> {
        let span = steps[0].span;
        let kind = match &steps[0].kind {
            ast::StepKind::Key(key) => StepKind::Key(key.clone()),
            ast::StepKind::Wildcard(_) => return self.wildcard(steps, scope, out),
            ast::StepKind::Hash | ast::StepKind::Query { .. } => {
                return self.mapping(steps, scope, out);
            }
            ast::StepKind::Modifier { modifier, .. } => match modifier {
                Modifier::This | Modifier::Valid => return Ok(1),
                Modifier::Dig => StepKind::Array(Vec::new()),
                other => StepKind::Modifier(other.clone()),
            },
            ast::StepKind::Dig(path) => {
                let body = Some(self.value(path, self.inner(scope, span)?)?);
                let source = Source::Descendants;
                StepKind::Each(Box::new(Each {
                    source,
                    filter: None,
                    body,
                    take: Take::All,
                    ends_path_if_none: false,
                }))
            }
            ast::StepKind::Array(members) => StepKind::Array(self.members(members, span, scope)?),
            ast::StepKind::Object(members) => {
                let keys = members.iter().map(|member| quoted(&member.key())).collect();
                StepKind::Object(keys, self.members(members, span, scope)?)
            }
            ast::StepKind::Literal(json) => {
                StepKind::Apply(Box::new(Node::new(NodeKind::Json(json.clone()), span)))
            }
        };
        out.push(Step { kind, span });
        Ok(1)
    }

    fn members(&mut self, members: &[Member], span: Span, scope: Scope) -> Result<Vec<Node>> {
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
    fn rest(&mut self, steps: &[ast::Step], scope: Scope) -> Result<Option<Node>> {
        let Some(first) = steps.first() else {
            return Ok(None);
        };
        self.chain(
            Node::new(NodeKind::Current, first.span),
            steps,
            self.inner(scope, first.span)?,
        )
        .map(Some)
    }

    /// `#` or a query, with the steps up to the next pipe.
    fn mapping(&mut self, steps: &[ast::Step], scope: Scope, out: &mut Vec<Step>) -> Result<usize> {
        let (span, rest) = (steps[0].span, mapped_rest(steps));
        let mut body = self.rest(rest, scope)?;
        let (filter, take) = match &steps[0].kind {
            ast::StepKind::Query { test, all } => (
                Some(self.truth(test, self.inner(scope, span)?)?),
                if *all { Take::All } else { Take::First },
            ),
            _ if body.is_none() => {
                out.push(Step {
                    kind: StepKind::Length,
                    span,
                });
                return Ok(1);
            }
            _ => (None, Take::All),
        };
        let source = if body.is_some() {
            Source::OnlyElements
        } else {
            Source::Elements
        };
        let ends_path_if_none = body.is_some() && filter.is_some();
        let after_match = body.take_if(|_| take == Take::First);
        out.push(Step {
            kind: StepKind::Each(Box::new(Each {
                source,
                filter,
                body,
                take,
                ends_path_if_none,
            })),
            span,
        });
        out.extend(after_match.map(|body| Step {
            span: body.span,
            kind: StepKind::Apply(Box::new(body)),
        }));
        Ok(1 + rest.len())
    }

    /// A wildcard tries each matching member with the plain steps that follow, as far as the array
    /// that a mapping runs over, or the match that a query finds.
    fn wildcard(
        &mut self,
        steps: &[ast::Step],
        scope: Scope,
        out: &mut Vec<Step>,
    ) -> Result<usize> {
        let keys = 1 + steps[1..]
            .iter()
            .take_while(|step| step.kind.is_key() && !step.piped)
            .count();
        let mut inside = scope;
        for step in steps[..keys]
            .iter()
            .filter(|step| matches!(step.kind, ast::StepKind::Wildcard(_)))
        {
            inside = self.inner(inside, step.span)?;
        }
        let (mut tried, mut after, mut used) = (Vec::new(), Vec::new(), keys);
        if let Some(next) = steps
            .get(keys)
            .filter(|next| next.kind.maps() && !next.piped)
        {
            used += self.mapping(&steps[keys..], inside, &mut after)?;
            tried.push(match &after[0].kind {
                // Finding nothing ends the outer path, so this loop can't be inside the wildcard's.
                StepKind::Each(each) if each.take == Take::All && each.ends_path_if_none => Step {
                    kind: StepKind::RequireArray,
                    span: next.span,
                },
                _ => after.remove(0),
            });
        }
        out.extend(
            nest_wildcards(&steps[..keys], tried)
                .into_iter()
                .chain(after),
        );
        Ok(used)
    }
}

/// Puts the steps that follow each wildcard among `keys` inside it, ending with `tried`.
fn nest_wildcards(keys: &[ast::Step], mut tried: Vec<Step>) -> Vec<Step> {
    // `tried` is built from the end.
    for &ast::Step { ref kind, span, .. } in keys.iter().rev() {
        let kind = match kind {
            ast::StepKind::Wildcard(pattern) => {
                let rest = (!tried.is_empty()).then(|| {
                    let current = Box::new(Node::new(NodeKind::Current, span));
                    Box::new(Node::new(
                        NodeKind::Chain(current, tried.drain(..).rev().collect()),
                        span,
                    ))
                });
                StepKind::Wildcard {
                    pattern: Pattern::new(pattern),
                    rest,
                }
            }
            ast::StepKind::Key(key) => StepKind::Key(key.clone()),
            _ => continue,
        };
        tried.push(Step { kind, span });
    }
    tried
}

/// The steps after the first that apply to each of its elements or matches.
pub(crate) fn mapped_rest(steps: &[ast::Step]) -> &[ast::Step] {
    &steps[1..][..steps[1..].iter().take_while(|step| !step.piped).count()]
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
