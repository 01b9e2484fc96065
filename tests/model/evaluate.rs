//! A tree-walking evaluator over `serde_json`, written to be obviously right rather than fast.

use serde_json::{Value, json};

use super::generate::KEYS;
use super::values::{self, Found, Outcome, children};
use super::{Action, Expr, Start, Step};

pub fn value(expr: &Expr, root: &Value) -> Outcome<Option<Value>> {
    Ok(Scope {
        root,
        current: &Found::Json(root.clone()),
    }
    .eval(expr)?
    .json())
}

/// The state, the reason and the message.
pub fn verdict(
    success: &Expr,
    failure: &Expr,
    root: &Value,
) -> Outcome<(&'static str, [Option<String>; 2])> {
    let scope = Scope {
        root,
        current: &Found::Json(root.clone()),
    };
    for (condition, state) in [(failure, "Failed"), (success, "Succeeded")] {
        if let Some(witness) = scope.witness(condition)? {
            let text = |key: &str| {
                [&witness[key], &root["status"][key]]
                    .into_iter()
                    .filter_map(Value::as_str)
                    .find(|text| !text.is_empty())
                    .map(String::from)
            };
            return Ok((state, [text("reason"), text("message")]));
        }
    }
    Ok(("Running", [None, None]))
}

#[derive(Clone, Copy)]
struct Scope<'a> {
    root: &'a Value,
    current: &'a Found,
}

/// Where a run of plain steps led.
enum Reached {
    Value(Found),
    /// A query with a rest matched nothing, which is the result of the whole path.
    End(Found),
    AbsentLastKey,
    Nowhere,
}

impl Scope<'_> {
    fn with<T>(self, current: &Found, run: impl FnOnce(Scope<'_>) -> T) -> T {
        run(Scope { current, ..self })
    }

    /// `None` unless it holds; then the object that made it hold, or null.
    fn witness(self, expr: &Expr) -> Outcome<Option<Value>> {
        Ok(match expr {
            Expr::Binary(left, "||", right) => self
                .witness(left)?
                .map_or_else(|| self.witness(right), |found| Ok(Some(found)))?,
            Expr::Binary(left, "&&", right) => match self.witness(left)? {
                Some(first) => self
                    .witness(right)?
                    .map(|second| if first.is_null() { second } else { first }),
                None => None,
            },
            Expr::Call("any", parts) if self.eval(expr)?.json() == Some(json!(true)) => {
                let items = children(&self.eval(&parts[0])?.json().unwrap()).unwrap();
                let passes = |item: &Value| {
                    self.with(&Found::Json(item.clone()), |scope| scope.holds(&parts[1]))
                        == Ok(true)
                };
                items
                    .into_iter()
                    .find(passes)
                    .map(|item| if item.is_object() { item } else { Value::Null })
            }
            Expr::Call("if", parts) => {
                self.witness(&parts[if self.holds(&parts[0])? { 1 } else { 2 }])?
            }
            _ => match self.eval(expr)? {
                Found::Missing
                | Found::Barren(_)
                | Found::Json(Value::Null | Value::Bool(false)) => None,
                Found::Json(Value::Bool(true)) => Some(Value::Null),
                Found::Json(object @ Value::Object(_)) => Some(object),
                Found::Json(Value::Array(items))
                    if items.is_empty() || !items.iter().all(Value::is_boolean) =>
                {
                    items.first().map(|first| {
                        if first.is_object() {
                            first.clone()
                        } else {
                            Value::Null
                        }
                    })
                }
                _ => return Err(()),
            },
        })
    }

    fn holds(self, expr: &Expr) -> Outcome<bool> {
        Ok(self.witness(expr)?.is_some())
    }

    fn eval(self, expr: &Expr) -> Outcome<Found> {
        let is_null = |expr: &Expr| matches!(expr, Expr::Literal(Value::Null));
        Ok(match expr {
            Expr::Literal(value) => Found::Json(value.clone()),
            Expr::Path(Start::Current, steps) => self.path(self.current.clone(), steps)?,
            Expr::Path(Start::Root, steps) => self.path(Found::Json(self.root.clone()), steps)?,
            Expr::Path(Start::Result(start), steps) => self.path(self.eval(start)?, steps)?,
            Expr::Not(inner) => (!self.holds(inner)?).into(),
            Expr::Binary(_, "&&" | "||", _) => self.holds(expr)?.into(),
            Expr::Binary(left, "??", right) => Some(self.eval(left)?)
                .filter(Found::is_present)
                .map_or_else(|| self.eval(right), Ok)?,
            Expr::Binary(left, operator @ ("==" | "!="), right)
                if is_null(left) || is_null(right) =>
            {
                (self
                    .eval(if is_null(right) { left } else { right })?
                    .is_present()
                    == (*operator == "!="))
                    .into()
            }
            Expr::Binary(left, operator, right) => {
                values::operate(&self.eval(left)?, operator, &self.eval(right)?)?
            }
            Expr::Call(name, arguments) => self.call(name, arguments)?,
            Expr::Test(steps, check) => {
                let is_container = self
                    .current
                    .json()
                    .is_some_and(|current| current.is_array() || current.is_object());
                let field = match (steps.is_empty(), is_container) {
                    (false, false) => return Ok(false.into()),
                    (true, true) if !matches!(check, Some((_, Value::Null))) => None,
                    _ => self.path(self.current.clone(), steps)?.json(),
                };
                check
                    .as_ref()
                    .map_or(field.is_some(), |(operator, value)| {
                        values::gjson_test(field, operator, value)
                    })
                    .into()
            }
        })
    }

    fn call(self, name: &str, arguments: &[Expr]) -> Outcome<Found> {
        if name == "if" {
            return self.eval(&arguments[if self.holds(&arguments[0])? { 1 } else { 2 }]);
        }
        if !matches!(name, "any" | "all" | "count" | "max_by" | "min_by") {
            let arguments = arguments
                .iter()
                .map(|argument| self.eval(argument))
                .collect::<Outcome<Vec<_>>>()?;
            return values::apply(name, &arguments, self.root);
        }
        let items = match self.eval(&arguments[0])? {
            Found::Set(_) => return Err(()),
            absent if !absent.is_present() => Vec::new(),
            container => children(&container.json().unwrap()).ok_or(())?,
        };
        let (mut count, mut best) = (0, (Found::Missing, None));
        for item in items.iter().cloned().map(Found::Json) {
            if name.ends_with("_by") {
                let key = self
                    .with(&item, |scope| scope.eval(&arguments[1]))?
                    .number()?;
                let key = key.map(|key| if name == "max_by" { key } else { -key });
                if key > best.1 {
                    best = (item, key);
                }
                continue;
            }
            match (name, self.with(&item, |scope| scope.holds(&arguments[1]))?) {
                ("any", true) => return Ok(true.into()),
                ("all", false) => return Ok(false.into()),
                (_, holds) => count += usize::from(holds),
            }
        }
        Ok(match name {
            "any" | "all" => (count > 0).into(),
            "count" => Found::Json(json!(count)),
            _ => best.0,
        })
    }

    fn path(self, value: Found, steps: &[Step]) -> Outcome<Found> {
        let Some(step) = steps.first() else {
            return Ok(value);
        };
        let members = |members: &[Expr]| {
            self.with(&value, |scope| {
                members
                    .iter()
                    .map(|member| scope.eval(member))
                    .collect::<Outcome<Vec<_>>>()
            })
        };
        let next = match &step.action {
            Action::Modifier("this") => value,
            Action::Modifier(name) => values::modify(name, value.json()).into(),
            Action::Dig(key) => Found::Json(
                value
                    .json()
                    .map_or(Vec::new(), |value| values::dig(&value, key))
                    .into(),
            ),
            Action::Array(parts) => values::multipath(members(parts)?, |found| {
                found.into_iter().flatten().collect()
            }),
            Action::Object(parts) => values::multipath(members(parts)?, |found| {
                KEYS.into_iter()
                    .zip(found)
                    .filter_map(|(key, value)| Some((key, value?)))
                    .collect()
            }),
            _ => {
                let (plain, later) = steps.split_at(plain_len(steps));
                return match self.plain(value.json(), plain)? {
                    Reached::Value(value) => self.path(value, later),
                    Reached::AbsentLastKey => self.path(Found::Missing, later),
                    Reached::End(value) => Ok(value),
                    Reached::Nowhere => Ok(Found::Missing),
                };
            }
        };
        self.path(next, &steps[1..])
    }

    fn plain(self, value: Option<Value>, steps: &[Step]) -> Outcome<Reached> {
        let Some((step, rest)) = steps.split_first() else {
            return Ok(Reached::Value(value.into()));
        };
        let absent = if rest.is_empty() {
            Reached::AbsentLastKey
        } else {
            Reached::Nowhere
        };
        Ok(match (&step.action, value) {
            (Action::Key(key), Some(container @ (Value::Object(_) | Value::Array(_)))) => {
                match values::child(&container, key) {
                    None => absent,
                    child => self.plain(child, rest)?,
                }
            }
            (Action::Wildcard(pattern), Some(Value::Object(members))) => {
                let mut reached = absent;
                for (_, member) in members
                    .into_iter()
                    .filter(|(key, _)| values::like(key, pattern))
                {
                    match self.plain(Some(member), rest)? {
                        Reached::Nowhere => {}
                        Reached::AbsentLastKey => reached = Reached::AbsentLastKey,
                        found => return Ok(found),
                    }
                }
                reached
            }
            (Action::Hash, Some(Value::Array(items))) if rest.is_empty() => {
                Reached::Value(Found::Json(json!(items.len())))
            }
            (Action::Hash | Action::Query(..), Some(Value::Array(items))) => {
                self.mapping(&step.action, items, rest)?
            }
            (_, Some(Value::Object(_) | Value::Array(_))) => absent,
            _ => Reached::Nowhere,
        })
    }

    fn mapping(self, action: &Action, items: Vec<Value>, rest: &[Step]) -> Outcome<Reached> {
        let (mut results, mut matched) = (Vec::new(), false);
        for item in items.into_iter().map(Found::Json) {
            if let Action::Query(test, _) = action
                && !self.with(&item, |scope| scope.holds(test))?
            {
                continue;
            }
            let result = self.path(item, rest)?;
            if let Action::Query(_, false) = action {
                return Ok(Reached::Value(result));
            }
            results.extend(result.json());
            matched = true;
        }
        Ok(match action {
            Action::Query(_, false) if rest.is_empty() => Reached::AbsentLastKey,
            Action::Query(_, false) => Reached::Nowhere,
            Action::Query(..) if !matched && !rest.is_empty() => {
                Reached::End(Found::Json(json!([])))
            }
            _ => Reached::Value(Found::Json(results.into())),
        })
    }
}

/// The keys that follow each other by dots, and a mapping after them with all its rest.
fn plain_len(steps: &[Step]) -> usize {
    let maps = |step: &Step| matches!(step.action, Action::Hash | Action::Query(..));
    let is_plain =
        |step: &Step| maps(step) || matches!(step.action, Action::Key(_) | Action::Wildcard(_));
    let ends =
        |&at: &usize| steps[at].piped || !(is_plain(&steps[at]) || steps[..at].iter().any(maps));
    (1..steps.len()).find(ends).unwrap_or(steps.len())
}
