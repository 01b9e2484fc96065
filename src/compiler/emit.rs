//! Writes a plan out as instructions.

use super::bytecode::{Chunk, Constant, Entry, Field, Judge, Op, Source, Target, intern};
use super::plan::{Each, Fold, Node, NodeKind, Step, StepKind, Take};
use super::unit::Unit;
use crate::syntax::ast::{Comparison, Span};
use crate::syntax::literals::Check;

pub(super) fn entry(chunk: &mut Chunk, plan: Node, unit: Unit) {
    chunk.entries.push(Entry {
        start: chunk.code.len(),
        unit,
    });
    let mut emitter = Emitter {
        span: plan.span,
        chunk,
    };
    emitter.node(plan);
    emitter.op(Op::Return);
}

/// Stands in a jump until [`Emitter::land`] knows where it goes.
const LATER: Target = Target::MAX;

struct Emitter<'a> {
    chunk: &'a mut Chunk,
    /// What the next instruction is blamed on.
    span: Span,
}

impl Emitter<'_> {
    fn op(&mut self, op: Op) -> Target {
        self.chunk.spans.push(self.span);
        intern(&mut self.chunk.code, op)
    }

    fn push(&mut self, constant: Constant) {
        let known = self
            .chunk
            .constants
            .iter()
            .take(16)
            .position(|&known| known == constant);
        let index = known.map_or_else(
            || intern(&mut self.chunk.constants, constant),
            |index| index as u32,
        );
        self.op(Op::Push(index));
    }

    /// Points the given jumps at the next instruction.
    fn land(&mut self, jumps: impl IntoIterator<Item = Target>) {
        let here = self.chunk.code.len() as Target;
        for jump in jumps {
            if let Some(target) = self.chunk.code[jump as usize].target_mut() {
                *target = here;
            }
        }
    }

    /// Emits `node`, then the instruction that takes its value.
    fn unary(&mut self, node: Node, op: Op) -> Target {
        self.node(node);
        self.op(op)
    }

    fn node(&mut self, node: Node) {
        let outer = std::mem::replace(&mut self.span, node.span);
        match node.kind {
            NodeKind::Constant(constant) => self.push(constant),
            NodeKind::Json(json) => {
                let start = self.chunk.json.len() as u32;
                self.chunk.json += &json;
                self.push(Constant::Json(start, self.chunk.json.len() as u32));
            }
            NodeKind::Current => _ = self.op(Op::Current),
            NodeKind::Root => _ = self.op(Op::Root),
            NodeKind::Lines => _ = self.op(Op::Lines),
            NodeKind::Load(place) => _ = self.op(Op::Load(place)),
            NodeKind::Chain(head, steps) => self.chain(*head, steps),
            NodeKind::Judge(judge, value) => _ = self.unary(*value, Op::Judge(judge)),
            NodeKind::Boolean(truth) => _ = self.unary(*truth, Op::Boolean),
            NodeKind::Not(truth) => _ = self.unary(*truth, Op::Not),
            NodeKind::And(all) => self.short_circuit(all, Op::JumpIfFalse(LATER), Some(Op::Both)),
            NodeKind::Or(all) => self.short_circuit(all, Op::JumpIfTrueOrPop(LATER), None),
            NodeKind::Coalesce(all) => self.short_circuit(all, Op::JumpIfPresentOrPop(LATER), None),
            NodeKind::If(parts) => self.branch(*parts),
            NodeKind::Arithmetic(first, rest) => {
                self.node(*first);
                for (operator, operand) in rest {
                    self.span = node.span.to(operand.span);
                    self.unary(operand, Op::Arithmetic(operator));
                }
            }
            NodeKind::Compare(comparison, sides) => self.apply(*sides, Op::Compare(comparison)),
            NodeKind::Call(function, arguments) => self.apply(arguments, Op::Call(function)),
            NodeKind::Test {
                subject,
                check,
                on_container,
            } => self.test(*subject, *check, on_container),
            NodeKind::Matches(text, regex) => {
                let regex = intern(&mut self.chunk.regexes, *regex);
                self.unary(*text, Op::Matches(regex));
            }
            NodeKind::Fold { fold, items, each } => self.fold(fold, *items, *each),
            NodeKind::Once(slot, value) => {
                let recall = self.op(Op::Recall { slot, done: LATER });
                self.unary(*value, Op::Remember(slot));
                self.land([recall]);
            }
        }
        self.span = outer;
    }

    fn test(&mut self, subject: Node, check: Check, on_container: bool) {
        let check = intern(&mut self.chunk.checks, check);
        if let NodeKind::Chain(head, steps) = &subject.kind
            && let (NodeKind::Current, [step], true) = (&head.kind, &steps[..], on_container)
            && let (Some(key), Ok(field)) = (step.as_key(), u16::try_from(self.chunk.fields.len()))
        {
            self.chunk.fields.push(Field::new(key));
            self.op(Op::TestKey { field, check });
        } else {
            let guard = on_container.then(|| self.op(Op::Guard(LATER)));
            self.unary(subject, Op::Test(check));
            self.land(guard);
        }
    }

    fn apply(&mut self, operands: impl IntoIterator<Item = Node>, op: Op) {
        operands.into_iter().for_each(|operand| self.node(operand));
        self.op(op);
    }

    fn short_circuit(&mut self, operands: Vec<Node>, jump: Op, combine: Option<Op>) {
        let mut exits = Vec::new();
        for (index, operand) in operands.into_iter().enumerate() {
            exits.extend((index > 0).then(|| self.op(jump)));
            self.node(operand);
            combine
                .filter(|_| index > 0)
                .map(|combine| self.op(combine));
        }
        self.land(exits);
    }

    fn branch(&mut self, [test, then, otherwise]: [Node; 3]) {
        let to_otherwise = self.unary(test, Op::JumpUnless(LATER));
        let to_end = self.unary(then, Op::Jump(LATER));
        self.land([to_otherwise]);
        self.node(otherwise);
        self.land([to_end]);
    }

    fn fold(&mut self, fold: Fold, items: Node, each: Node) {
        let begin = self.unary(
            items,
            Op::Begin {
                source: Source::Items,
                done: LATER,
            },
        );
        if matches!(fold, Fold::Best(_)) {
            self.push(Constant::Missing);
            self.push(Constant::Missing);
        }
        let next = self.op(Op::Next(LATER));
        match fold {
            Fold::Count => {
                self.unary(each, Op::JumpUnless(next));
                self.op(Op::Count);
                self.op(Op::Jump(next));
                self.land([next]);
                self.op(Op::EndCount);
            }
            Fold::Any => {
                self.unary(each, Op::JumpUnless(next));
                self.op(Op::Current);
                self.op(Op::Judge(Judge::Match));
                let found = self.leave_loop(None, next);
                self.op(Op::End);
                self.push(Constant::Bool(false));
                self.land([found]);
            }
            Fold::All => {
                self.op(Op::Count);
                self.unary(each, Op::JumpIf(next));
                let failed = self.leave_loop(Some(Constant::Bool(false)), next);
                self.op(Op::EndCount);
                self.push(Constant::Int(0));
                self.op(Op::Compare(Comparison::Greater));
                self.land([failed]);
            }
            Fold::Best(function) => {
                self.op(Op::Current);
                self.unary(each, Op::Prefer(function));
                self.op(Op::Jump(next));
                self.land([next]);
                self.op(Op::End);
                self.op(Op::Pop);
            }
        }
        self.land([begin]);
    }

    /// Leaves a loop early with a result, and gives the jump out. What follows runs if it is exhausted.
    fn leave_loop(&mut self, result: Option<Constant>, next: Target) -> Target {
        result.inspect(|&result| self.push(result));
        self.op(Op::End);
        let out = self.op(Op::Jump(LATER));
        self.land([next]);
        out
    }

    fn chain(&mut self, head: Node, steps: Vec<Step>) {
        let is_plain = matches!(
            head.kind,
            NodeKind::Current | NodeKind::Root | NodeKind::Load(_) | NodeKind::Json(_)
        );
        let mut may_be_stopped = matches!(head.kind, NodeKind::Load(_));
        self.node(head);
        if !is_plain {
            self.op(Op::Settle);
        }
        let mut exits = Vec::new();
        for Step { kind, span } in steps {
            self.span = span;
            let runs_on_missing = matches!(
                kind,
                StepKind::Apply(_)
                    | StepKind::Modifier(_)
                    | StepKind::Array(_)
                    | StepKind::Object(..)
            );
            if runs_on_missing && may_be_stopped {
                exits.push(self.op(Op::JumpIfStopped(LATER)));
            }
            may_be_stopped = !runs_on_missing;
            self.step(kind, &mut exits);
        }
        self.land(exits);
    }

    /// `exits` collects the jumps to the end of the path.
    fn step(&mut self, step: StepKind, exits: &mut Vec<Target>) {
        let op = match step {
            StepKind::Key(key) => Op::Key(intern(&mut self.chunk.fields, Field::new(&key))),
            StepKind::Length => Op::Length,
            StepKind::RequireArray => Op::RequireArray,
            StepKind::Search(search, alternative) => Op::Search {
                alternative,
                search,
            },
            StepKind::Modifier(modifier) => Op::Modify(intern(&mut self.chunk.modifiers, modifier)),
            StepKind::Each(each) => return self.each(*each, exits),
            StepKind::Wildcard { pattern, rest } => {
                let pattern = intern(&mut self.chunk.patterns, pattern);
                return self.wildcard(pattern, rest.map(|rest| *rest));
            }
            StepKind::Apply(node) => {
                self.op(Op::Enter);
                self.unary(*node, Op::Settle);
                Op::Leave
            }
            StepKind::Array(members) => {
                self.op(Op::Enter);
                let make = Op::MakeArray(members.len() as u32);
                self.apply(members, make);
                Op::Leave
            }
            StepKind::Object(keys, members) => {
                self.op(Op::Enter);
                let make = Op::MakeObject(intern(&mut self.chunk.shapes, keys));
                self.apply(members, make);
                Op::Leave
            }
        };
        self.op(op);
    }

    fn each(&mut self, each: Each, exits: &mut Vec<Target>) {
        let begin = self.op(Op::Begin {
            source: each.source,
            done: LATER,
        });
        let next = self.op(Op::Next(LATER));
        if let Some(filter) = each.filter {
            self.unary(filter, Op::JumpUnless(next));
        }
        if each.take == Take::First {
            self.op(Op::Current);
            let found = self.leave_loop(None, next);
            self.op(Op::End);
            self.push(if each.ends_path_if_none {
                Constant::Stopped
            } else {
                Constant::Missing
            });
            return self.land([begin, found]);
        }
        if each.take == Take::Count || each.ends_path_if_none {
            self.op(Op::Count);
        }
        match each.body {
            Some(body) => _ = self.unary(body, Op::Keep),
            None if each.take == Take::All => _ = self.op(Op::Current),
            None => {}
        }
        self.op(Op::Jump(next));
        self.land([next]);
        let end = self.op(if each.take == Take::All {
            Op::EndArray { if_none: LATER }
        } else {
            Op::EndCount
        });
        self.land([begin, end]);
        exits.extend(each.ends_path_if_none.then_some(end));
    }

    fn wildcard(&mut self, pattern: u32, rest: Option<Node>) {
        let begin = self.op(Op::Begin {
            source: Source::Members,
            done: LATER,
        });
        // With nothing after it, the wildcard is the last key, so finding none doesn't stop the path.
        if rest.is_none() {
            self.op(Op::Count);
        }
        let next = self.op(Op::Next(LATER));
        self.op(Op::KeyLike(pattern));
        self.op(Op::JumpUnless(next));
        match rest {
            Some(rest) => self.unary(rest, Op::Retry(next)),
            None => self.op(Op::Current),
        };
        let found = self.leave_loop(None, next);
        self.op(Op::EndWildcard);
        self.land([begin, found]);
    }
}

impl Op {
    fn target_mut(&mut self) -> Option<&mut Target> {
        match self {
            Self::Recall { done: target, .. }
            | Self::Begin { done: target, .. }
            | Self::EndArray { if_none: target }
            | Self::Next(target)
            | Self::Guard(target)
            | Self::Jump(target)
            | Self::JumpUnless(target)
            | Self::JumpIfFalse(target)
            | Self::JumpIfTrueOrPop(target)
            | Self::JumpIfPresentOrPop(target)
            | Self::JumpIfStopped(target) => Some(target),
            _ => None,
        }
    }
}
