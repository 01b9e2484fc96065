//! Holds what explanations blame to the truth tables of random conditions.

use std::ops::Range;

use jobcond::{Program, explain};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{document, losses};
use crate::model::generate::Choices;
use crate::model::{Expr, evaluate};
use crate::testing::seeded;

/// Keeps the truth tables small.
const MOST_OPERANDS: usize = 8;

/// The logic of a condition, over the indexes of its operands.
enum Formula {
    Operand(usize),
    Not(Box<Self>),
    And(Vec<Self>),
    Or(Vec<Self>),
    If(Box<[Self; 3]>),
}

impl Formula {
    fn holds(&self, operands: &[bool]) -> bool {
        match self {
            Self::Operand(index) => operands[*index],
            Self::Not(inner) => !inner.holds(operands),
            Self::And(all) => all.iter().all(|each| each.holds(operands)),
            Self::Or(all) => all.iter().any(|each| each.holds(operands)),
            Self::If(parts) => parts[if parts[0].holds(operands) { 1 } else { 2 }].holds(operands),
        }
    }

    /// Whether it holds for some truths of the operands, while those that are `kept` stay as they are.
    fn can_hold(&self, truths: &[bool], kept: &[usize]) -> bool {
        (0..1 << truths.len()).any(|bits: usize| {
            let forced: Vec<_> = (0..truths.len()).map(|at| bits >> at & 1 == 1).collect();
            kept.iter().all(|&at| forced[at] == truths[at]) && self.holds(&forced)
        })
    }
}

/// Writes a random condition, and notes each operand's place and, by the model, its truth.
struct Writer<'a> {
    choices: Choices<'a>,
    document: Value,
    text: String,
    places: Vec<Range<usize>>,
    truths: Vec<bool>,
}

impl Writer<'_> {
    fn formula(&mut self, depth: usize) -> Formula {
        if depth == 0 || self.truths.len() + depth > MOST_OPERANDS {
            return self.operand();
        }
        let inner = |this: &mut Self, before, after| this.between(before, depth - 1, after);
        match self.choices.below(9) {
            0 => self.operand(),
            1 | 2 => Formula::Not(inner(self, "!(", ")").into()),
            3 | 4 => Formula::And(vec![inner(self, "(", ")"), inner(self, " && (", ")")]),
            5 | 6 => Formula::Or(vec![inner(self, "(", ")"), inner(self, " || (", ")")]),
            7 => Formula::If(Box::new([
                inner(self, "if(", ", "),
                inner(self, "", ", "),
                inner(self, "", ")"),
            ])),
            // With the document as the only item, these mean what their test does.
            _ => {
                let fold = self.choices.pick(&["any([$], !!(", "all([$], !!("]);
                inner(self, fold, "))")
            }
        }
    }

    fn between(&mut self, before: &str, depth: usize, after: &str) -> Formula {
        self.text.push_str(before);
        let formula = self.formula(depth);
        self.text.push_str(after);
        formula
    }

    /// Any condition of the model's that has a truth, and no logic of its own at the top.
    fn operand(&mut self) -> Formula {
        let (text, truth) = (0..20)
            .find_map(|_| self.attempt())
            .unwrap_or(("absent".to_owned(), false));
        let start = self.text.len();
        self.text.push_str(&text);
        self.places.push(start..self.text.len());
        self.truths.push(truth);
        Formula::Operand(self.truths.len() - 1)
    }

    fn attempt(&mut self) -> Option<(String, bool)> {
        let operand = self.choices.condition();
        if let Expr::Not(_) | Expr::Binary(_, "&&" | "||", _) | Expr::Call("if", _) = operand {
            return None;
        }
        let text = operand.to_string();
        let negation = Expr::Not(operand.into());
        Program::compile(&negation.to_string()).ok()?;
        let fails = evaluate::value(&negation, &self.document).ok()?;
        Some((text, fails == Some(json!(false))))
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    /// Call an operand *blamed* if a loss lies inside it. Nothing is blamed in a condition that holds.
    /// In one that doesn't:
    ///
    /// - Changing what is blamed is needed: while the blamed operands keep their truths, no forcing
    ///   of the others makes the whole hold. So something is blamed.
    /// - No operand is blamed in vain: let any one of them be forced too, and the whole can hold.
    #[test]
    fn the_blamed_operands_are_just_those_that_must_change(
        bytes in prop::collection::vec(any::<u8>(), 1500),
    ) {
        let mut choices = Choices::new(&bytes);
        let mut writer = Writer {
            document: choices.document(),
            choices,
            text: String::new(),
            places: Vec::new(),
            truths: Vec::new(),
        };
        let formula = match writer.choices.below(4) {
            0 => writer.between("[$].#(!!(", 3, "))"),
            _ => writer.between("!!(", 3, ")"),
        };
        let Writer { document: json, text, places, truths, .. } = writer;
        let json = json.to_string();
        let context = format!("\n{text}\n{json}");
        let explanation = explain::program(&Program::compile(&text).expect(&context), &document(&json));
        prop_assume!(!explanation.is_cut_short());
        prop_assert_eq!(explanation.holds(), Some(formula.holds(&truths)), "{}", context);

        let losses = losses(explanation.steps());
        if formula.holds(&truths) {
            prop_assert!(losses.is_empty(), "{losses:?}{context}");
            return Ok(());
        }
        let is_blamed = |&at: &usize| {
            let place = &places[at];
            losses.iter().any(|loss| place.start <= loss.span().start && loss.span().end <= place.end)
        };
        let blamed: Vec<_> = (0..places.len()).filter(is_blamed).collect();
        prop_assert!(!formula.can_hold(&truths, &blamed), "{blamed:?} are too few{context}");
        for &freed in &blamed {
            let others: Vec<_> = blamed.iter().copied().filter(|&at| at != freed).collect();
            prop_assert!(formula.can_hold(&truths, &others), "{freed} is blamed in vain{context}");
        }
    }

    /// Of any expression: there is a loss just if it doesn't hold or is missing, and an error only
    /// if the program has one.
    #[test]
    fn there_is_a_loss_just_if_the_whole_falls_short(
        bytes in prop::collection::vec(any::<u8>(), 400),
    ) {
        let mut choices = Choices::new(&bytes);
        let (json, text) = (choices.document().to_string(), choices.expr().to_string());
        let Ok(program) = Program::compile(&text) else {
            return Ok(());
        };
        let value = program.eval(&document(&json));
        let explanation = explain::program(&program, &document(&json));
        let falls_short =
            explanation.holds() == Some(false) || value.as_ref().is_ok_and(|it| it.is_missing());
        prop_assert_eq!(explanation.error().is_some(), value.is_err(), "\n{}\n{}", text, json);
        prop_assert_eq!(explanation.first_loss().is_some(), falls_short, "\n{}\n{}", text, json);
    }
}
