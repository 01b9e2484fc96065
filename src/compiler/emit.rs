//! Writes a plan out as instructions.

use super::bytecode::{
    Address, Chunk, Constant, EntryPoint, FieldKey, LoopSource, Op, Texts, TruthRule, intern,
};
use super::demand::Demand;
use super::plan::{Each, Fold, Plan, PlanKind, PlanStep, PlanStepKind, Take};
use super::unit::Unit;
use crate::document::json::{Scanner, Written};
use crate::syntax::ast::{Comparison, Span};
use crate::syntax::literals::Check;

pub(super) fn entry(chunk: &mut Chunk, plan: Plan, unit: Unit, demand: Option<Demand>) {
    chunk.entries.push(EntryPoint {
        start: chunk.code.len(),
        unit,
        demand,
    });
    let mut emitter = Emitter {
        span: plan.span,
        chunk,
    };
    emitter.node(plan);
    emitter.op(Op::Return);
}

/// Stands in a jump until [`Emitter::land`] knows where it goes.
const LATER: Address = Address::MAX;

struct Emitter<'a> {
    chunk: &'a mut Chunk,
    /// What the next instruction is blamed on.
    span: Span,
}

impl Emitter<'_> {
    fn op(&mut self, op: Op) {
        self.chunk.spans.push(self.span);
        self.chunk.code.push(op);
    }

    /// Emits an instruction that jumps, and gives its address for [`Emitter::land`].
    fn jump(&mut self, op: Op) -> Address {
        let address = self.here();
        self.op(op);
        address
    }

    fn here(&self) -> Address {
        self.chunk.code.len() as Address
    }

    fn push(&mut self, constant: Constant) {
        // Looking for an equal one among all would make compiling quadratic.
        let mut first_constants = self.chunk.constants.iter().take(16);
        let index = match first_constants.position(|&known| known == constant) {
            Some(index) => index as u32,
            None => intern(&mut self.chunk.constants, constant),
        };
        self.op(Op::Push(index));
    }

    /// Points the given jumps at the next instruction.
    fn land(&mut self, jumps: impl IntoIterator<Item = Address>) {
        let here = self.here();
        for jump in jumps {
            if let Some(target) = self.chunk.code[jump as usize].target_mut() {
                *target = here;
            }
        }
    }

    /// Emits `node`, then the instruction that takes its value.
    fn unary(&mut self, node: Plan, op: Op) {
        self.node(node);
        self.op(op);
    }

    fn node(&mut self, node: Plan) {
        let outer = std::mem::replace(&mut self.span, node.span);
        match node.kind {
            PlanKind::Constant(constant) => self.push(constant),
            PlanKind::Json(json) => {
                let literal = self.literal(&json);
                self.push(literal);
            }
            PlanKind::Current => self.op(Op::Current),
            PlanKind::Root => self.op(Op::Root),
            PlanKind::Lines => self.op(Op::Lines),
            PlanKind::Load(path) => self.op(Op::Load(path)),
            PlanKind::Chain(head, steps) => self.chain(*head, steps),
            PlanKind::Judge(judge, value) => self.unary(*value, Op::Judge(judge)),
            PlanKind::Boolean(truth) => self.unary(*truth, Op::Boolean),
            PlanKind::Not(truth) => self.unary(*truth, Op::Not),
            PlanKind::And(all) => self.short_circuit(all, Op::JumpIfFalse(LATER), Some(Op::Both)),
            PlanKind::Or(all) => self.short_circuit(all, Op::JumpIfTrueOrPop(LATER), None),
            PlanKind::Coalesce(all) => self.short_circuit(all, Op::JumpIfPresentOrPop(LATER), None),
            PlanKind::If(parts) => self.branch(*parts),
            PlanKind::Arithmetic(first, rest) => {
                self.node(*first);
                for (operator, operand) in rest {
                    self.span = node.span.to(operand.span);
                    self.unary(operand, Op::Arithmetic(operator));
                }
            }
            PlanKind::Compare(comparison, sides) => self.compare(comparison, *sides),
            PlanKind::Call(function, arguments) => {
                let call = Op::Call(function, arguments.len() as u32);
                self.apply(arguments, call);
            }
            PlanKind::Test {
                subject,
                check,
                on_container,
            } => self.test(*subject, *check, on_container),
            PlanKind::Matches(text, regex) => {
                let regex = intern(&mut self.chunk.regexes, regex);
                self.unary(*text, Op::Matches(regex));
            }
            PlanKind::Fold { fold, items, each } => self.fold(fold, *items, *each),
            PlanKind::Once(slot, value) => {
                let recall = self.jump(Op::Recall { slot, done: LATER });
                self.unary(*value, Op::Remember(slot));
                self.land([recall]);
            }
        }
        self.span = outer;
    }

    fn literal(&mut self, json: &str) -> Constant {
        let start = self.chunk.json.len() as u32;
        self.chunk.json += json;
        Constant::Json(start, self.chunk.json.len() as u32)
    }

    fn compare(&mut self, comparison: Comparison, [left, right]: [Plan; 2]) {
        if let PlanKind::Json(json) = &right.kind
            && let Some(written) = written_texts(comparison, json.as_bytes())
        {
            let literal = self.literal(json);
            let texts = intern(&mut self.chunk.texts, Texts { literal, written });
            self.unary(left, Op::CompareTexts(comparison, texts));
        } else {
            self.apply([left, right], Op::Compare(comparison));
        }
    }

    fn test(&mut self, subject: Plan, check: Check, on_container: bool) {
        let check = intern(&mut self.chunk.checks, check);
        if !on_container {
            self.unary(subject, Op::Test(check));
        } else if let Some(key) = subject.as_key_of_current()
            && let Ok(field) = u16::try_from(self.chunk.fields.len())
        {
            self.chunk.fields.push(FieldKey::new(key));
            self.op(Op::TestKey { field, check });
        } else {
            let guard = self.jump(Op::Guard(LATER));
            self.unary(subject, Op::Test(check));
            self.land([guard]);
        }
    }

    fn apply(&mut self, operands: impl IntoIterator<Item = Plan>, op: Op) {
        for operand in operands {
            self.node(operand);
        }
        self.op(op);
    }

    /// `jump` comes before each operand but the first, and `combine` after it.
    fn short_circuit(&mut self, operands: Vec<Plan>, jump: Op, combine: Option<Op>) {
        let mut exits = Vec::new();
        let mut operands = operands.into_iter();
        if let Some(first) = operands.next() {
            self.node(first);
        }
        for operand in operands {
            exits.push(self.jump(jump));
            self.node(operand);
            if let Some(combine) = combine {
                self.op(combine);
            }
        }
        self.land(exits);
    }

    fn branch(&mut self, [test, then, otherwise]: [Plan; 3]) {
        self.node(test);
        let to_otherwise = self.jump(Op::JumpUnless(LATER));
        self.node(then);
        let to_end = self.jump(Op::Jump(LATER));
        self.land([to_otherwise]);
        self.node(otherwise);
        self.land([to_end]);
    }

    fn fold(&mut self, fold: Fold, items: Plan, each: Plan) {
        self.node(items);
        let begin = self.jump(Op::Begin {
            source: LoopSource::Items,
            done: LATER,
        });
        if matches!(fold, Fold::Best(_)) {
            self.push(Constant::Missing);
            self.push(Constant::Missing);
        }
        let next = self.jump(Op::Next(LATER));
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
                self.op(Op::Judge(TruthRule::Match));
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
    fn leave_loop(&mut self, result: Option<Constant>, next: Address) -> Address {
        if let Some(result) = result {
            self.push(result);
        }
        self.op(Op::End);
        let out = self.jump(Op::Jump(LATER));
        self.land([next]);
        out
    }

    fn chain(&mut self, head: Plan, steps: Vec<PlanStep>) {
        let is_plain = matches!(
            head.kind,
            PlanKind::Current | PlanKind::Root | PlanKind::Load(_) | PlanKind::Json(_)
        );
        let mut may_be_stopped = matches!(head.kind, PlanKind::Load(_));
        self.node(head);
        if !is_plain {
            self.op(Op::Settle);
        }
        let mut exits = Vec::new();
        for PlanStep { kind, span } in steps {
            self.span = span;
            let runs_on_missing = matches!(
                kind,
                PlanStepKind::Apply(_)
                    | PlanStepKind::Modifier(_)
                    | PlanStepKind::Array(_)
                    | PlanStepKind::Object(..)
            );
            if runs_on_missing && may_be_stopped {
                exits.push(self.jump(Op::JumpIfStopped(LATER)));
            }
            may_be_stopped = !runs_on_missing;
            self.step(kind, &mut exits);
        }
        self.land(exits);
    }

    /// `exits` collects the jumps to the end of the path.
    fn step(&mut self, step: PlanStepKind, exits: &mut Vec<Address>) {
        let op = match step {
            PlanStepKind::Key(key) => Op::Key(intern(&mut self.chunk.fields, FieldKey::new(&key))),
            PlanStepKind::Length => Op::Length,
            PlanStepKind::RequireArray => Op::RequireArray,
            PlanStepKind::Search(search, alternative) => Op::Search {
                alternative,
                search,
            },
            PlanStepKind::Modifier(modifier) => {
                Op::Modify(intern(&mut self.chunk.modifiers, modifier))
            }
            PlanStepKind::Each(each) => return self.each(*each, exits),
            PlanStepKind::Wildcard { pattern, rest } => {
                let pattern = intern(&mut self.chunk.patterns, pattern);
                return self.wildcard(pattern, rest.map(|rest| *rest));
            }
            PlanStepKind::Apply(node) => {
                self.op(Op::Enter);
                self.unary(*node, Op::Settle);
                Op::Leave
            }
            PlanStepKind::Array(members) => {
                self.op(Op::Enter);
                let make = Op::MakeArray(members.len() as u32);
                self.apply(members, make);
                Op::Leave
            }
            PlanStepKind::Object(keys, members) => {
                self.op(Op::Enter);
                let make = Op::MakeObject(intern(&mut self.chunk.shapes, keys));
                self.apply(members, make);
                Op::Leave
            }
        };
        self.op(op);
    }

    fn each(&mut self, each: Each, exits: &mut Vec<Address>) {
        let begin = self.jump(Op::Begin {
            source: each.source,
            done: LATER,
        });
        let next = self.jump(Op::Next(LATER));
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
            Some(body) => self.unary(body, Op::Keep),
            None if each.take == Take::All => self.op(Op::Current),
            None => {}
        }
        self.op(Op::Jump(next));
        self.land([next]);
        let end = self.jump(if each.take == Take::All {
            Op::EndArray { if_none: LATER }
        } else {
            Op::EndCount
        });
        self.land([begin, end]);
        if each.ends_path_if_none {
            exits.push(end);
        }
    }

    fn wildcard(&mut self, pattern: u32, rest: Option<Plan>) {
        let begin = self.jump(Op::Begin {
            source: LoopSource::Members,
            done: LATER,
        });
        // With nothing after it, the wildcard is the last key, so finding none doesn't stop the path.
        if rest.is_none() {
            self.op(Op::Count);
        }
        let next = self.jump(Op::Next(LATER));
        self.op(Op::KeyLike(pattern));
        self.op(Op::JumpUnless(next));
        match rest {
            Some(rest) => self.unary(rest, Op::Retry(next)),
            None => self.op(Op::Current),
        }
        let found = self.leave_loop(None, next);
        self.op(Op::EndWildcard);
        self.land([begin, found]);
    }
}

/// The string that an equality's right side is, or those that a membership's lists, if they are few and plain.
fn written_texts(comparison: Comparison, json: &[u8]) -> Option<Vec<Written>> {
    /// Comparing with them isn't charged to the budget.
    const MOST_TEXTS: usize = 16;
    let scanner = Scanner::new();
    let written = |json: &[u8]| {
        let content = json.starts_with(b"\"").then(|| scanner.string(json, 0))?;
        Written::new(str::from_utf8(&content).ok()?)
    };
    if comparison.is_equality() {
        return Some(vec![written(json)?]);
    }
    let is_short_list = || json.starts_with(b"[") && scanner.items(json).nth(MOST_TEXTS).is_none();
    if !(comparison.is_membership() && is_short_list()) {
        return None;
    }
    scanner
        .items(json)
        .map(|item| written(item.value))
        .collect()
}

impl Op {
    fn target_mut(&mut self) -> Option<&mut Address> {
        match self {
            Self::Recall { done: target, .. }
            | Self::Begin { done: target, .. }
            | Self::EndArray { if_none: target }
            | Self::Next(target)
            | Self::Guard(target)
            | Self::Jump(target)
            | Self::JumpIf(target)
            | Self::Retry(target)
            | Self::JumpUnless(target)
            | Self::JumpIfFalse(target)
            | Self::JumpIfTrueOrPop(target)
            | Self::JumpIfPresentOrPop(target)
            | Self::JumpIfStopped(target) => Some(target),
            _ => None,
        }
    }
}
