//! Holds the types that the walk infers to the values that the VM gives.

use std::cell::Cell;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::inferred::{Derivation, Inferred};
use super::walker::Walker;
use crate::compiler::Purpose;
use crate::options::Options;
use crate::syntax::catalogue;
use crate::syntax::functions::Function;
use crate::syntax::types::Types;
use crate::testing::seeded;
use crate::tools::lint::knowledge;
use crate::tools::lint::setting::{LintConfig, LintContext};
use crate::vm::differential::model::generate::Choices;
use crate::vm::program::Program;

/// Panics if the VM gives a value that the walk rules out. Tells whether the case showed anything:
/// there was a value, and the walk had narrowed its types.
fn check(source: &str, document: &Value) -> bool {
    let Ok(result) = Program::compile(source).and_then(|program| program.eval_object(document))
    else {
        return false;
    };
    let Some(json) = result.as_json() else {
        return false;
    };
    // As in gjson, a `#(...)#.` without matches may end its whole path with `[]`, pipes included.
    // The walk goes by what the path gives when there are matches.
    if source.contains(")#.") && json.contains("[]") {
        return false;
    }
    let expr = crate::syntax::parse(source, &Options::new()).unwrap();
    let config = LintConfig::default();
    let setting = config.default_setting();
    let cx = LintContext {
        setting: &setting,
        source,
        purpose: Purpose::Value,
        half: None,
        read_as: setting.dialect,
    };
    let mut walker = Walker::new(cx, &expr);
    let scope = walker.root_scope();
    let inferred = walker.value(&expr, &scope);
    assert!(
        allows(&inferred, &serde_json::from_str(json).unwrap()),
        "`{source}` is taken for {}, but gives {json} on {document}",
        described(&inferred)
    );
    inferred.types != Types::ANY
}

fn allows(inferred: &Inferred<'_>, value: &Value) -> bool {
    // An inner array passes `#(key==null)` too, but whoever writes that has objects in mind.
    let is_taken_for_object = inferred.derivation == Derivation::Filtered
        && inferred.types == Types::OBJECT
        && value.is_array();
    if !has_type(value, inferred.types) && !is_taken_for_object {
        return false;
    }
    match (value, &inferred.element) {
        (Value::Array(elements), Some(expected)) => {
            elements.iter().all(|element| allows(expected, element))
        }
        _ => true,
    }
}

fn has_type(value: &Value, types: Types) -> bool {
    let own = match value {
        Value::Null => Types::NULL,
        Value::Bool(_) => Types::BOOLEAN,
        Value::Number(_) => Types::NUMBER,
        // An index set is printed as text.
        Value::String(_) => Types::STRING.or(Types::INDEXES),
        Value::Array(_) => Types::ARRAY,
        Value::Object(_) => Types::OBJECT,
    };
    own.fits(types)
}

fn described(inferred: &Inferred<'_>) -> String {
    match &inferred.element {
        Some(element) => format!("{} of ({})", inferred.types, described(element)),
        None => inferred.types.to_string(),
    }
}

/// `value` without the fields that break the API conventions, on which the walk relies.
fn conventional(value: &Value, path: &[&str]) -> Value {
    if knowledge::types_at(path, crate::kinds::closest("*", "*").facts())
        .is_some_and(|types| !has_type(value, types))
    {
        return Value::Null;
    }
    let inside = |key: &str, inner| conventional(inner, &[path, &[key]].concat());
    match value {
        Value::Array(elements) => elements
            .iter()
            .map(|element| inside("#", element))
            .collect(),
        Value::Object(members) => members
            .iter()
            .map(|(key, member)| (key, inside(key, member)))
            .collect(),
        scalar => scalar.clone(),
    }
}

#[test]
fn a_random_expression_gives_a_type_that_was_inferred() {
    let telling_cases = Cell::new(0);
    proptest!(seeded(3000), |(bytes in prop::collection::vec(any::<u8>(), 400))| {
        let mut choices = Choices::new(&bytes);
        let document = conventional(&choices.document(), &[]);
        if check(&choices.expr().to_string(), &document) {
            telling_cases.set(telling_cases.get() + 1);
        }
    });
    assert!(
        telling_cases.get() >= 500,
        "only {telling_cases:?} cases showed anything"
    );
}

/// A value of each type. The walk knows the shapes of all but the last.
const OPERANDS: [&str; 11] = [
    "true",
    "2",
    r#""1""#,
    r#""1h""#,
    r#""2026-01-01T11:00:00Z""#,
    "[1, 2]",
    r#"[[[1]], [[2]]]"#,
    r#"[{"a": 1}]"#,
    r#"{"a": [1]}"#,
    r#"indexes("1-3")"#,
    "$.nested",
];

fn operand_document() -> Value {
    json!({"nested": [[{"a": 1}], ["x"]]})
}

#[test]
fn every_function_gives_a_type_that_was_inferred() {
    let document = operand_document();
    for function in Function::all() {
        let mut argument_lists = vec![Vec::new()];
        for _ in function.record().parameters {
            argument_lists = argument_lists
                .iter()
                .flat_map(|list| OPERANDS.map(|operand| [&list[..], &[operand]].concat()))
                .collect();
        }
        for arguments in argument_lists {
            let name = function.name();
            check(&format!("{name}({})", arguments.join(", ")), &document);
        }
    }
}

#[test]
fn every_modifier_gives_a_type_that_was_inferred() {
    let document = operand_document();
    for modifier in catalogue::modifiers() {
        // The usage has each option at its default.
        let with_options_on = modifier.usage().replace("false", "true");
        for operand in OPERANDS {
            check(&format!("({operand}).@{}", modifier.name()), &document);
            check(&format!("({operand}).{}", modifier.usage()), &document);
            check(&format!("({operand}).{with_options_on}"), &document);
        }
    }
}
