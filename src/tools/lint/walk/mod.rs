//! Evaluates an expression on no document in particular, noting what each step and test is applied to.

mod facts;
mod path;
mod value;

use facts::Group;
pub(super) use facts::{Facts, Test, Use, User, Visit, Written};
pub(super) use value::{Making, Value};

use super::analysis::Context;
use crate::syntax::ast::{self, Call, Comparison, Expr, ExprKind, Literal, Span};
use crate::syntax::functions::{Function, Types};

pub(super) fn walk<'a>(cx: Context<'a>, expr: &'a Expr) -> Facts<'a> {
    let facts = Facts {
        cx,
        expr,
        steps: Vec::new(),
        tests: Vec::new(),
        uses: Vec::new(),
        reads: Default::default(),
        status_read: Default::default(),
        parents: Vec::new(),
    };
    let mut walker = Walker {
        facts,
        root: Value::root(&cx),
    };
    let scope = Scope {
        current: walker.branch(&walker.root.clone()),
        wanted: Some(true),
    };
    if cx.role.is_some() {
        walker.truth(expr, &scope);
    } else {
        walker.value(expr, &scope);
    }
    walker.facts
}

struct Walker<'a> {
    facts: Facts<'a>,
    root: Value<'a>,
}

#[derive(Clone)]
struct Scope<'a> {
    /// Its group is that of the tests made here.
    current: Value<'a>,
    /// As [`Test::wanted`].
    wanted: Option<bool>,
}

impl<'a> Walker<'a> {
    fn group(&mut self, parent: Option<Group>) -> Group {
        self.facts.parents.push(parent);
        Group(self.facts.parents.len() - 1)
    }

    /// `value`, for tests that needn't pass together with its others.
    fn branch(&mut self, value: &Value<'a>) -> Value<'a> {
        let mut value = value.clone();
        value.group = Some(self.group(value.group));
        value
    }

    fn aside(&mut self, scope: &Scope<'a>, wanted: Option<bool>) -> Scope<'a> {
        Scope {
            current: self.branch(&scope.current),
            wanted,
        }
    }

    fn truth(&mut self, expr: &'a Expr, scope: &Scope<'a>) {
        let expr = expr.ungrouped();
        match &expr.kind {
            ExprKind::And(all) => all.iter().for_each(|part| self.truth(part, scope)),
            ExprKind::Or(all) => all
                .iter()
                .for_each(|part| self.truth_aside(part, scope, scope.wanted)),
            ExprKind::Not(inner) => {
                self.truth_aside(inner, scope, scope.wanted.map(|wanted| !wanted))
            }
            ExprKind::Compare(comparison, sides) => {
                self.comparison(*comparison, sides, expr.span, scope)
            }
            ExprKind::Test(test) => self.gjson_test(test, expr.span, scope),
            _ => {
                let value = self.value(expr, scope);
                self.facts.uses.push(Use {
                    value,
                    span: expr.span,
                    by: User::Condition,
                });
            }
        }
    }

    fn truth_aside(&mut self, expr: &'a Expr, scope: &Scope<'a>, wanted: Option<bool>) {
        let scope = self.aside(scope, wanted);
        self.truth(expr, &scope);
    }

    fn value(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Value<'a> {
        let expr = expr.ungrouped();
        match &expr.kind {
            ExprKind::Literal(literal) => Value::of(Written::new(literal, expr.span).types),
            ExprKind::Path(path) => self.path(path, scope),
            ExprKind::Call(call) => self.call(call, expr.span, scope),
            ExprKind::Coalesce(all) => self.coalesce(all, scope),
            ExprKind::Arithmetic(first, rest) => {
                let operands = rest.iter().map(|(operator, operand)| (*operator, operand));
                for (operator, operand) in [(rest[0].0, &**first)].into_iter().chain(operands) {
                    self.operand(operand, operator.symbol(), Types::NUMBER, scope);
                }
                Value::of(Types::NUMBER)
            }
            _ => {
                self.truth_aside(expr, scope, scope.wanted);
                Value::of(Types::BOOLEAN)
            }
        }
    }

    fn operand(
        &mut self,
        expr: &'a Expr,
        user: &'a str,
        takes: Types,
        scope: &Scope<'a>,
    ) -> Value<'a> {
        let value = self.value(
            expr,
            &Scope {
                wanted: None,
                ..scope.clone()
            },
        );
        self.facts.uses.push(Use {
            value: value.clone(),
            span: expr.span,
            by: User::Operation(user, takes),
        });
        value
    }

    fn coalesce(&mut self, all: &'a [Expr], scope: &Scope<'a>) -> Value<'a> {
        let read = all.iter().filter(|expr| expr.as_literal().is_none());
        let values = read.map(|expr| self.value(expr, scope)).collect();
        let mut value = self.either(values);
        if let Some(last) = all.last().and_then(written) {
            value.types = value.types.or(last.types);
            value.fallback = Some(last.text);
        }
        value
    }

    /// What is known of a value that is one of `values`.
    fn either(&mut self, mut values: Vec<Value<'a>>) -> Value<'a> {
        if values.len() <= 1 {
            return values.pop().unwrap_or_else(Value::unknown);
        }
        let types = values
            .iter()
            .fold(Types::NULL, |types, value| types.or(value.types));
        let mut merged = Value::of(types);
        if types == Types::ARRAY {
            let elements = values.iter().map(|list| self.element(list)).collect();
            merged = Value::list(self.either(elements), Making::Computed);
        }
        if values.iter().all(|value| value.path() == values[0].path()) {
            merged.place = values[0].place.clone();
        }
        // What is later asked of the merged value is asked of each.
        let group = self.group(None);
        for source in values.iter().filter_map(|value| value.group) {
            self.facts.parents[source.0].get_or_insert(group);
        }
        merged.group = Some(group);
        merged
    }

    fn record(
        &mut self,
        subject: (Value<'a>, Span),
        comparison: Comparison,
        literals: Vec<Written<'a>>,
        span: Span,
        scope: &Scope<'a>,
    ) {
        let group = scope.current.group.unwrap_or_else(|| self.group(None));
        let (subject, subject_text) = (subject.0, subject.1.text(self.facts.cx.source));
        self.facts.tests.push(Test {
            subject,
            subject_text,
            comparison,
            literals,
            span,
            group,
            wanted: scope.wanted,
        });
    }

    fn test(
        &mut self,
        subject: Option<&'a Expr>,
        comparison: Comparison,
        literals: Vec<Written<'a>>,
        span: Span,
        scope: &Scope<'a>,
    ) {
        // A count or a null may be asked for to say that a query inside finds nothing.
        let is_plain = literals
            .iter()
            .all(|literal| literal.types == Types::STRING && literal.is_value())
            || (comparison == Comparison::NotEqual
                && literals.iter().all(|literal| literal.types == Types::NULL));
        let inner = Scope {
            wanted: scope.wanted.filter(|_| is_plain),
            ..scope.clone()
        };
        let subject = match subject {
            Some(subject) => (self.value(subject, &inner), subject.ungrouped().span),
            None => (inner.current, Span::default()),
        };
        self.record(subject, comparison, literals, span, scope);
    }

    fn exists(&mut self, subject: Option<&'a Expr>, span: Span, scope: &Scope<'a>) {
        self.test(
            subject,
            Comparison::NotEqual,
            vec![Written::new(&Literal::Null, span)],
            span,
            scope,
        );
    }

    fn gjson_test(&mut self, test: &'a ast::Test, span: Span, scope: &Scope<'a>) {
        let Some(check) = &test.check else {
            return self.exists(test.path.as_ref(), span, scope);
        };
        let literal = Written::new(&check.value, check.value_span);
        self.test(
            test.path.as_ref(),
            check.comparison,
            vec![literal],
            span,
            scope,
        );
    }

    fn comparison(
        &mut self,
        comparison: Comparison,
        [left, right]: &'a [Expr; 2],
        span: Span,
        scope: &Scope<'a>,
    ) {
        let listed = right.as_list().filter(|_| comparison.is_membership());
        let listed = listed.and_then(|members| {
            members
                .iter()
                .map(|member| written(&member.value))
                .collect()
        });
        if let Some(literals) = listed.or_else(|| Some(vec![written(right)?])) {
            self.test(Some(left), comparison, literals, span, scope);
        } else if comparison.is_membership() {
            let list = self.operand(right, comparison.symbol(), Types::COLLECTION, scope);
            self.membership(left, &list, span, comparison == Comparison::In, scope);
        } else if let Some(literal) = written(left).filter(|_| !comparison.is_pattern()) {
            self.test(
                Some(right),
                comparison.mirrored(),
                vec![literal],
                span,
                scope,
            );
        } else {
            let scope = Scope {
                wanted: None,
                ..scope.clone()
            };
            let values = [left, right].map(|side| self.value(side, &scope));
            let needs = |value: &Value<'_>, other: &Value<'_>| match other.types {
                Types::ARRAY | Types::OBJECT => other.types,
                Types::NUMBER if value.is_timestamp() => Types::NUMBER,
                Types::NUMBER => Types::NUMBER.or(Types::STRING),
                Types::BOOLEAN => Types::BOOLEAN.or(Types::STRING),
                Types::STRING => Types::STRING.or(Types::NUMBER).or(Types::BOOLEAN),
                _ => Types::ANY,
            };
            let takes = [needs(&values[0], &values[1]), needs(&values[1], &values[0])];
            // A mismatch goes both ways, and is blamed on the right side.
            let is_blamed = !values[1].types.fits(takes[1]);
            let sides = [left, right]
                .into_iter()
                .zip(values)
                .zip(takes)
                .skip(is_blamed.into());
            for ((side, value), takes) in sides {
                let by = User::Operation(comparison.symbol(), takes);
                self.facts.uses.push(Use {
                    value,
                    span: side.span,
                    by,
                });
            }
        }
    }

    /// `item in list`, which for a literal is a test of each element.
    fn membership(
        &mut self,
        item: &'a Expr,
        list: &Value<'a>,
        span: Span,
        is_in: bool,
        scope: &Scope<'a>,
    ) {
        let scope = self.aside(scope, scope.wanted.map(|wanted| wanted == is_in));
        match written(item).filter(|_| list.types == Types::ARRAY) {
            Some(literal) => {
                let element = self.element(list);
                self.record(
                    (element, span),
                    Comparison::Equal,
                    vec![literal],
                    span,
                    &scope,
                );
            }
            None => drop(self.value(item, &scope)),
        }
    }

    fn call(&mut self, call: &'a Call, span: Span, scope: &Scope<'a>) -> Value<'a> {
        let Some(function) = Some(call.function) else {
            return Value::unknown();
        };
        let signature = function.signature();
        match (function, &call.arguments[..]) {
            (Function::Condition, arguments) => return self.condition(arguments, span, scope),
            (Function::Exists, [subject]) => self.exists(Some(subject), span, scope),
            (Function::If, [test, branches @ ..]) => {
                self.truth_aside(test, scope, None);
                let values = branches
                    .iter()
                    .map(|branch| self.value(branch, scope))
                    .collect();
                return self.either(values);
            }
            (Function::Contains, [whole, part]) => {
                let list =
                    self.operand(whole, call.function.name(), signature.parameters[0], scope);
                self.membership(part, &list, span, true, scope);
            }
            (_, [items, each]) if function.is_fold() => {
                let items = self.operand(items, call.function.name(), Types::CONTAINER, scope);
                let wanted = scope.wanted.filter(|_| signature.result == Types::BOOLEAN);
                let scope = Scope {
                    current: self.item(&items),
                    wanted,
                };
                if matches!(function, Function::MaxBy | Function::MinBy) {
                    self.operand(each, call.function.name(), Types::NUMBER, &scope);
                    return scope.current;
                }
                self.truth(each, &scope);
            }
            (_, arguments) => {
                for (argument, &takes) in arguments.iter().zip(signature.parameters) {
                    self.operand(argument, call.function.name(), takes, scope);
                }
            }
        }
        Value::of(signature.result)
    }

    /// `condition(type, status)` is a query with two tests.
    fn condition(&mut self, arguments: &'a [Expr], span: Span, scope: &Scope<'a>) -> Value<'a> {
        let status = self.read(&self.root.clone(), "status");
        let conditions = self.read(&status, "conditions");
        let entry = Scope {
            current: self.element(&conditions),
            wanted: scope.wanted,
        };
        for (index, key) in ["type", "status"].into_iter().enumerate() {
            let subject = self.read(&entry.current, key);
            let literal = match arguments.get(index) {
                None => Written {
                    text: "True",
                    types: Types::STRING,
                    span,
                },
                Some(argument) => match written(argument) {
                    Some(literal) => literal,
                    None => {
                        self.operand(argument, "condition", Types::STRING, scope);
                        continue;
                    }
                },
            };
            self.record(
                (subject, literal.span),
                Comparison::Equal,
                vec![literal],
                span,
                &entry,
            );
        }
        entry.current
    }
}

fn written(expr: &Expr) -> Option<Written<'_>> {
    Some(Written::new(expr.as_literal()?, expr.ungrouped().span))
}
