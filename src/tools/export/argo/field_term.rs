//! Tests of one field each: how they merge, and which requirements say them.

use std::collections::HashMap;

use super::field_set::FieldSet;
use crate::error::Result;
use crate::syntax::ast::{SelectorOperator, Span};
use crate::syntax::selector::requirement_text;
use crate::tools::export::budget::Budget;
use crate::tools::export::logic::Logic;
use crate::tools::export::refusal::refuse;

pub(super) struct FieldTerm {
    pub(super) key: String,
    pub(super) test: FieldTest,
    pub(super) span: Span,
}

pub(super) enum FieldTest {
    Among(FieldSet),
    Greater(i64),
    Less(i64),
}

pub(super) struct SpeltRequirement {
    pub(super) key: String,
    pub(super) text: String,
    pub(super) tests_presence: bool,
}

/// Joins `parts` with "and" or "or", and makes one set of all those for one field.
pub(super) fn merged(
    parts: Vec<Logic<FieldTerm>>,
    needs_all: bool,
    budget: &Budget,
) -> Result<Logic<FieldTerm>> {
    let join = if needs_all { Logic::all } else { Logic::any };
    let flat = match (join(parts), needs_all) {
        (Logic::All(flat), true) | (Logic::Any(flat), false) => flat,
        (single, _) => return Ok(single),
    };
    let mut kept: Vec<Logic<FieldTerm>> = Vec::new();
    let mut first_of_key = HashMap::new();
    for part in flat {
        if let Logic::Test(FieldTerm {
            key,
            test: FieldTest::Among(set),
            span,
        }) = &part
        {
            let first = *first_of_key.entry(key.clone()).or_insert(kept.len());
            if let Some(Logic::Test(earlier)) = kept.get_mut(first)
                && let FieldTest::Among(so_far) = &mut earlier.test
            {
                budget.spend(so_far.exceptions.len())?;
                let combine = if needs_all {
                    FieldSet::intersection
                } else {
                    FieldSet::union
                };
                *so_far = combine(so_far.clone(), set.clone());
                earlier.span = earlier.span.to(*span);
                continue;
            }
        }
        kept.push(part);
    }
    Ok(join(kept))
}

/// `terms` has no negation.
pub(super) fn requirements(terms: Logic<FieldTerm>) -> Result<Logic<SpeltRequirement>> {
    let each = |parts: Vec<_>| {
        parts
            .into_iter()
            .map(requirements)
            .collect::<Result<Vec<_>>>()
    };
    match terms {
        Logic::Test(term) => term.requirements(),
        Logic::All(parts) => each(parts).map(Logic::all),
        Logic::Any(parts) => each(parts).map(Logic::any),
        Logic::Not(_) => unreachable!("reading pushes each negation into its tests"),
    }
}

impl FieldTerm {
    fn requirements(&self) -> Result<Logic<SpeltRequirement>> {
        match &self.test {
            FieldTest::Among(set) => self.among(set),
            FieldTest::Greater(bound) => self.bounded(SelectorOperator::Greater, *bound),
            FieldTest::Less(bound) => self.bounded(SelectorOperator::Less, *bound),
        }
    }

    fn requirement(&self, operator: SelectorOperator, values: &[&str]) -> Logic<SpeltRequirement> {
        Logic::Test(SpeltRequirement {
            key: self.key.clone(),
            text: requirement_text(&self.key, operator, values),
            tests_presence: matches!(
                operator,
                SelectorOperator::Exists | SelectorOperator::DoesNotExist
            ),
        })
    }

    fn bounded(&self, operator: SelectorOperator, bound: i64) -> Result<Logic<SpeltRequirement>> {
        if bound < 0 {
            let reason = format!(
                "this is `{} {bound}`, and Argo has no negative numbers",
                operator.symbol()
            );
            return Err(refuse(reason, self.span));
        }
        Ok(self.requirement(operator, &[&bound.to_string()]))
    }

    fn among(&self, set: &FieldSet) -> Result<Logic<SpeltRequirement>> {
        let Some(texts) = set.selector_texts() else {
            let key = &self.key;
            return Err(
                refuse("Argo can't tell null from the empty text", self.span).with_help(format!(
                    "treat them alike, as `exists({key})` and `({key} ?? \"\") == \"\"` do"
                )),
            );
        };
        let by_text = match (set.has_others, texts.len()) {
            (has_others, 0) => Logic::constant(has_others),
            // A bare `key ==` looks unfinished.
            (false, 1) if texts != [""] => self.requirement(SelectorOperator::Equal, &texts),
            (true, 1) if texts != [""] => self.requirement(SelectorOperator::NotEqual, &texts),
            (false, _) => self.requirement(SelectorOperator::In, &texts),
            (true, _) => self.requirement(SelectorOperator::NotIn, &texts),
        };
        // By itself, a test of the text counts a missing field among the others.
        Ok(match (set.has_missing, set.has_others) {
            (true, false) => Logic::any([
                self.requirement(SelectorOperator::DoesNotExist, &[]),
                by_text,
            ]),
            (false, true) => Logic::all([self.requirement(SelectorOperator::Exists, &[]), by_text]),
            _ => by_text,
        })
    }
}
