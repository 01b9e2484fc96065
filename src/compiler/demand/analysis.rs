//! Works out the demand of a plan, by running it on places in the document instead of on values.

use super::Demand;
use super::narrowing::{KeyPattern, Only};
use super::places::{Places, Wrapper};
use crate::compiler::bytecode::LoopSource;
use crate::compiler::plan::{Each, Fold, Plan, PlanKind, PlanStep, PlanStepKind, Take};
use crate::compiler::unit::{Purpose, Unit};
use crate::document::json::Scanner;
use crate::syntax::ast::Comparison;
use crate::syntax::functions::Function;
use crate::syntax::modifiers::Modifier;
use crate::syntax::types::Types;

impl Demand {
    /// Adds what a unit reads. For a condition, that includes what a verdict reads of the object that makes it hold.
    pub(in crate::compiler) fn add_unit(&mut self, unit: &Unit, plan: &Plan) {
        let result = self.node(plan, &Places::root());
        if unit.purpose == Purpose::Value {
            self.consume(&result);
            return;
        }
        self.key(&result, "reason");
        self.key(&result, "message");
        if unit.reads_witness_generation {
            self.key(&result, "observedGeneration");
        }
        let earlier = std::mem::take(&mut self.witnesses);
        self.witnesses = self.union(earlier, result);
    }

    /// Also reads this member of any object that makes one of its conditions hold.
    pub(crate) fn read_of_witnesses(&mut self, name: &str) {
        self.key(&self.witnesses.clone(), name);
    }

    /// Notes what `node` reads, and gives where its result may be. That of a truth is its witness.
    fn node(&mut self, node: &Plan, current: &Places) -> Places {
        match &node.kind {
            PlanKind::Constant(_) | PlanKind::Json(_) => {}
            PlanKind::Current => return current.clone(),
            PlanKind::Root => return Places::root(),
            // The passes that make the last two come later.
            PlanKind::Lines | PlanKind::Load(_) | PlanKind::Once(..) => {
                self.consume(&Places::root());
            }
            PlanKind::Chain(head, steps) => {
                let head = self.node(head, current);
                return steps.iter().fold(head, |value, it| self.step(it, &value));
            }
            PlanKind::Judge(_, value) => {
                let value = self.node(value, current);
                let elements = self.elements(&value);
                return self.union(value, elements);
            }
            PlanKind::Boolean(inner)
            | PlanKind::Not(inner)
            | PlanKind::Matches(inner, _)
            | PlanKind::Test { subject: inner, .. } => {
                self.node(inner, current);
            }
            PlanKind::And(all) => {
                let (mut current, mut witnesses) = (current.clone(), Places::default());
                for operand in all {
                    let witness = self.node(operand, &current);
                    witnesses = self.union(witnesses, witness);
                    current = self.having_passed(operand, &current);
                }
                return witnesses;
            }
            PlanKind::Or(all) | PlanKind::Coalesce(all) => return self.any_of(all, current),
            PlanKind::If(parts) => {
                self.node(&parts[0], current);
                return self.any_of(&parts[1..], current);
            }
            PlanKind::Call(function, arguments) => return self.call(*function, arguments, current),
            PlanKind::Compare(comparison, sides) => self.compare(*comparison, sides, current),
            PlanKind::Arithmetic(first, rest) => {
                self.node(first, current);
                for (_, operand) in rest {
                    self.node(operand, current);
                }
            }
            PlanKind::Fold { fold, items, each } => {
                let container = self.node(items, current);
                let items = self.items(&container);
                self.node(each, &items);
                match fold {
                    Fold::Best(_) => return items,
                    Fold::Any => return self.having_passed(each, &items),
                    Fold::All | Fold::Count => {}
                }
            }
        }
        Places::default()
    }

    fn any_of(&mut self, nodes: &[Plan], current: &Places) -> Places {
        nodes.iter().fold(Places::default(), |so_far, node| {
            let value = self.node(node, current);
            self.union(so_far, value)
        })
    }

    fn call(&mut self, function: Function, arguments: &[Plan], current: &Places) -> Places {
        let mut result = Places::default();
        for (index, argument) in arguments.iter().enumerate() {
            let value = self.node(argument, current);
            match function {
                Function::Exists => {}
                Function::Len => self.count_members(&value),
                Function::Max | Function::Min | Function::Sum => {
                    self.items(&value);
                }
                Function::Entries => {
                    let values = self.members(&value, None);
                    let entries = self.wrap(values, Wrapper::Entry);
                    result = self.wrap(entries, Wrapper::Array);
                }
                // The type and the status come first, and then the conditions.
                Function::Condition | Function::ConditionOf if index + 1 < arguments.len() => {}
                Function::Condition | Function::ConditionOf => {
                    result = self.elements(&value);
                    self.key(&result, "type");
                    self.key(&result, "status");
                }
                _ if function.parameter(index).fits(Types::CONTAINER) => {
                    self.consume(&value);
                }
                // A container is an error here, whatever is in it.
                _ => {}
            }
        }
        result
    }

    /// Only to compare two containers for equality is to look inside them.
    fn compare(&mut self, comparison: Comparison, [left, right]: &[Plan; 2], current: &Places) {
        let values = [left, right].map(|side| self.node(side, current));
        let looks_inside = if comparison.is_membership() {
            self.elements(&values[1]);
            !is_scalar(left) && !is_list_of_scalars(right)
        } else {
            comparison.is_equality() && !is_scalar(left) && !is_scalar(right)
        };
        if looks_inside {
            for value in &values {
                self.consume(value);
            }
        }
    }

    fn step(&mut self, step: &PlanStep, input: &Places) -> Places {
        match &step.kind {
            PlanStepKind::Key(name) => self.key(input, name),
            PlanStepKind::Length => Places::default(),
            PlanStepKind::RequireArray => input.clone(),
            PlanStepKind::Apply(node) => self.node(node, input),
            PlanStepKind::Search(..) => self.consume(input),
            PlanStepKind::Modifier(modifier) => self.modify(modifier, input),
            PlanStepKind::Array(members) => {
                let members = self.any_of(members, input);
                self.wrap(members, Wrapper::Array)
            }
            PlanStepKind::Object(_, members) => {
                let members = self.any_of(members, input);
                self.wrap(members, Wrapper::Object)
            }
            PlanStepKind::Wildcard { pattern, rest } => {
                let members = self.members(input, Some(&Only::KeyLike(KeyPattern::new(pattern))));
                match rest {
                    Some(rest) => self.node(rest, &members),
                    None => members,
                }
            }
            PlanStepKind::Each(each) => self.each(each, input),
        }
    }

    fn each(&mut self, each: &Each, input: &Places) -> Places {
        let mut items = match each.source {
            LoopSource::Elements | LoopSource::OnlyElements => self.elements(input),
            LoopSource::Alone => input.clone(),
            LoopSource::Members | LoopSource::Values | LoopSource::Items => self.items(input),
            LoopSource::Descendants => self.consume(input),
        };
        if let Some(filter) = &each.filter {
            self.node(filter, &items);
            items = self.having_passed(filter, &items);
        }
        let taken = match &each.body {
            Some(body) => self.node(body, &items),
            None => items,
        };
        match each.take {
            Take::First => taken,
            Take::All => self.wrap(taken, Wrapper::Array),
            Take::Count => Places::default(),
        }
    }

    fn modify(&mut self, modifier: &Modifier, input: &Places) -> Places {
        let new_elements = match modifier {
            Modifier::Keys => {
                self.count_members(input);
                return Places::default();
            }
            Modifier::FromStr => Places::default(),
            Modifier::Values => self.members(input, None),
            Modifier::Reverse => self.elements(input),
            Modifier::Flatten { deep: false } => {
                let elements = self.elements(input);
                let inner = self.elements(&elements);
                self.union(elements, inner)
            }
            _ => return self.consume(input),
        };
        // Each of these passes some types on as they are.
        let array = self.wrap(new_elements, Wrapper::Array);
        self.union(array, input.clone())
    }
}

fn is_scalar(node: &Plan) -> bool {
    match &node.kind {
        PlanKind::Constant(_) | PlanKind::Arithmetic(..) => true,
        PlanKind::Json(json) => !json.trim_start().starts_with(['[', '{']),
        PlanKind::Call(function, _) => !function.record().result.fits(Types::CONTAINER),
        _ => false,
    }
}

fn is_list_of_scalars(node: &Plan) -> bool {
    let PlanKind::Json(json) = &node.kind else {
        return false;
    };
    let mut items = Scanner::new().items(json.trim_start().as_bytes());
    items.all(|item| !item.kind().is_container())
}
