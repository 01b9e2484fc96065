//! What the user of a translation must know, though it is no reason to refuse.

use super::Language;
use super::lua::Helper;
use crate::compiler::{PathStep, Purpose, ReadPath, Unit};
use crate::document::json::Document;
use crate::options::{Dialect, Options};
use crate::syntax::ast::{Expr, ExprKind};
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
        if self.language == Language::Cel && self.minds_absent_variable(options) {
            notes.push(
                "where a top-level field such as `status` is absent, CEL gives an error, even if this would hold there",
            );
        }
        if self.language == Language::Lua && Helper::Len.is_in(self.text) {
            notes.push("if `len` is given a text, Lua counts its bytes and not its characters");
        }
        if self.language == Language::Lua && Helper::Holds.is_in(self.text) {
            notes.push("Lua can't tell `{}` from `[]`, so an empty object doesn't hold there");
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

    /// Whether it holds on an empty object, or reads a top-level field that many objects lack.
    fn minds_absent_variable(&self, options: &Options) -> bool {
        const USUAL: [&str; 5] = ["apiVersion", "kind", "metadata", "spec", "status"];
        let Ok(program) = Program::from_ast(self.source, self.unit.clone(), options) else {
            return false;
        };
        let paths = program.paths_read();
        let is_unusual = |path: &ReadPath| matches!(path.steps().first(), Some(PathStep::Key(key)) if !USUAL.contains(&&**key));
        let on_empty = program.eval(&Document::known_valid(b"{}"));
        let holds_on_empty = on_empty.is_ok_and(|value| value.as_bool() != Some(false));
        paths.iter().any(is_unusual) || (holds_on_empty && !paths.is_empty())
    }
}
