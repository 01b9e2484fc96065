//! The walk over calls. The compiler has checked the number of their arguments.

use super::comparison::Criterion;
use super::facts::{RootCondition, UsedAs, WrittenLiteral};
use super::inferred::{Derivation, Inferred};
use super::walker::{WalkScope, Walker};
use crate::syntax::ast::{Call, Comparison, Expr, Span};
use crate::syntax::functions::Function;
use crate::syntax::types::Types;

impl<'a> Walker<'a> {
    pub(super) fn call(
        &mut self,
        call: &'a Call,
        span: Span,
        scope: &WalkScope<'a>,
    ) -> Inferred<'a> {
        let arguments = &call.arguments;
        match call.function {
            Function::Condition => {
                self.facts.root_conditions.push(RootCondition {
                    call,
                    span,
                    current: scope.current.clone(),
                });
                return self.condition(&self.root.clone(), call, 0, span, scope);
            }
            Function::ConditionOf => {
                let object = self.argument(call, 0, scope);
                return self.condition(&object, call, 1, span, scope);
            }
            Function::If => return self.choice(arguments, scope),
            Function::MaxBy | Function::MinBy => {
                let item_scope = self.item_scope(call, None, scope);
                self.argument(call, 1, &item_scope);
                return item_scope.current;
            }
            Function::All | Function::Any => {
                let item_scope = self.item_scope(call, scope.wanted, scope);
                self.truth(&arguments[1], &item_scope);
            }
            Function::Count => {
                let item_scope = self.item_scope(call, None, scope);
                self.truth(&arguments[1], &item_scope);
            }
            Function::Exists => self.test(Some(&arguments[0]), Criterion::exists(span), scope),
            Function::Contains => {
                let whole = self.argument(call, 0, scope);
                let scope = self.branch(scope, scope.wanted);
                self.membership(&arguments[1], &whole, span, &scope);
            }
            // Their signatures say all that there is to know.
            _ => {
                for index in 0..arguments.len() {
                    self.argument(call, index, scope);
                }
            }
        }
        let derivation = match call.function {
            Function::Count | Function::Len => Derivation::Counted,
            Function::Quantity => Derivation::Measured,
            _ => Derivation::Computed,
        };
        Inferred::derived(call.function.record().result, derivation)
    }

    fn argument(&mut self, call: &'a Call, index: usize, scope: &WalkScope<'a>) -> Inferred<'a> {
        let takes = call.function.parameter(index);
        self.operand(
            &call.arguments[index],
            UsedAs::Argument(call.function),
            takes,
            scope,
        )
    }

    /// Walks the first argument of a fold, and gives the scope of its second.
    fn item_scope(
        &mut self,
        call: &'a Call,
        wanted: Option<bool>,
        scope: &WalkScope<'a>,
    ) -> WalkScope<'a> {
        let items = self.argument(call, 0, scope);
        WalkScope {
            current: self.item(&items),
            wanted,
        }
    }

    /// `if(test, then, else)`
    fn choice(&mut self, arguments: &'a [Expr], scope: &WalkScope<'a>) -> Inferred<'a> {
        self.truth_in_branch(&arguments[0], scope, None);
        let values = arguments[1..]
            .iter()
            .map(|branch| self.value(branch, scope))
            .collect();
        self.either(values)
    }

    /// `condition(type, status)` is a query with two tests. `type_index` is that of the type's argument.
    fn condition(
        &mut self,
        object: &Inferred<'a>,
        call: &'a Call,
        type_index: usize,
        span: Span,
        scope: &WalkScope<'a>,
    ) -> Inferred<'a> {
        let status = self.read(object, "status");
        let conditions = self.read(&status, "conditions");
        let entry = scope.on(self.element(&conditions));
        let default_status = WrittenLiteral {
            is_in_selector: false,
            is_in_gjson_test: false,
            text: "True",
            types: Types::STRING,
            span,
        };
        for (index, key) in (type_index..).zip(["type", "status"]) {
            let subject = self.read(&entry.current, key);
            let literal = match call.arguments.get(index) {
                Some(argument) => WrittenLiteral::from_expr(argument),
                None => Some(default_status),
            };
            if let Some(literal) = literal {
                let criterion = Criterion::new(Comparison::Equal, literal, span);
                self.record(subject, literal.span, criterion, &entry);
            } else {
                self.argument(call, index, scope);
            }
        }
        entry.current
    }
}
