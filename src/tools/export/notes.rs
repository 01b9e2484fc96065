//! What the user of a translation must know, though it is no reason to refuse.

use super::Language;
use super::operand::is_label_or_annotation;
use crate::compiler::{PathStep, Purpose, ReadPath, Unit};
use crate::document::json::Document;
use crate::options::{Dialect, Options};
use crate::syntax::ast::{Expr, ExprKind, Literal};
use crate::syntax::functions::Function;
use crate::vm::program::Program;

/// One translation: its source, the plain form of that, and its result.
pub(super) struct Translated<'a> {
    pub(super) unit: &'a Unit,
    pub(super) source: &'a Expr,
    pub(super) plain: &'a Expr,
    pub(super) language: Language,
    pub(super) text: &'a str,
}

impl Translated<'_> {
    pub(super) fn notes(&self, options: &Options) -> Vec<String> {
        let mut notes = Vec::new();
        if self.unit.part.is_none() && self.has_comma(options) {
            notes.push(
                "this takes it for a success condition, where Argo's comma means \"and\"; in a failure condition it means \"or\"",
            );
        }
        if (self.unit.dialect == Dialect::Argo) != (self.language == Language::Argo)
            && self.has_order()
        {
            notes.push("this takes what is compared with `<` or `>` for a whole number, as Argo orders no others");
        }
        match self.language {
            Language::Cel => notes.extend(on_cel(self.unit, self.source, options)),
            Language::Lua => notes.extend(on_lua(self.plain, self.text)),
            Language::Gjson => notes.extend(on_gjson(self.plain)),
            Language::Argo | Language::Jobcond => {}
        }
        notes.into_iter().map(str::to_owned).collect()
    }

    fn has_comma(&self, options: &Options) -> bool {
        let is_list = |expr: &Expr| matches!(expr.kind, ExprKind::And(_));
        let result = || Unit::new(self.text, Dialect::Argo, Purpose::Condition).parse(options);
        match (
            self.unit.dialect == Dialect::Argo,
            self.language == Language::Argo,
        ) {
            (true, false) => is_list(self.source),
            (false, true) => result().is_ok_and(|result| is_list(&result)),
            _ => false,
        }
    }

    fn has_order(&self) -> bool {
        self.plain.descendants().any(|expr| match &expr.kind {
            ExprKind::Compare(comparison, _) => comparison.is_order(),
            _ => false,
        })
    }
}

/// For a condition that holds on an empty object, or reads a top-level field that many objects lack.
pub(super) fn on_cel(unit: &Unit, source: &Expr, options: &Options) -> Option<&'static str> {
    const USUAL: [&str; 5] = ["apiVersion", "kind", "metadata", "spec", "status"];
    let program = Program::from_ast(source, unit.clone(), options).ok()?;
    let paths = program.paths_read();
    let is_unusual = |path: &ReadPath| matches!(path.steps().first(), Some(PathStep::Key(key)) if !USUAL.contains(&&**key));
    let on_empty = program.eval(&Document::known_valid(b"{}"));
    let holds_on_empty = on_empty.is_ok_and(|value| value.as_bool() != Some(false));
    (paths.iter().any(is_unusual) || (holds_on_empty && !paths.is_empty())).then_some(
        "where a top-level field such as `status` is absent, CEL gives an error, even if this would hold there",
    )
}

/// `script` has the Lua of `plain`.
pub(super) fn on_lua(plain: &Expr, script: &str) -> Vec<&'static str> {
    let calls = |function| {
        plain
            .descendants()
            .filter_map(Expr::as_call)
            .any(|call| call.function == function)
    };
    let mut notes = Vec::new();
    if calls(Function::Exists) {
        notes.push("Argo CD drops nulls, so a field that is null doesn't exist there");
    }
    if calls(Function::Len) && script.contains("len(") {
        notes.push("if `len` is given a text, Lua counts its bytes and not its characters");
    }
    if script.contains("holds(") {
        notes.push("Lua can't tell `{}` from `[]`, so an empty object doesn't hold there");
    }
    notes
}

pub(super) fn on_gjson(condition: &Expr) -> Option<&'static str> {
    let takes_text_for_number = |expr: &Expr| match &expr.kind {
        ExprKind::Compare(_, sides) => {
            sides.iter().any(is_label_or_annotation)
                && sides
                    .iter()
                    .any(|side| matches!(side.as_literal(), Some(Literal::Number(_))))
        }
        _ => false,
    };
    condition
        .descendants()
        .any(takes_text_for_number)
        .then_some(
            "gjson compares a label or an annotation as text, where \"10\" is less than \"9\"",
        )
}
