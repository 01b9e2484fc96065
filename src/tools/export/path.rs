//! Paths in gjson 1.14.1, and the tests that can be asked of one.

use super::logic::Logic;
use super::{Translator, refuse};
use crate::document::json::string::quoted;
use crate::error::Result;
use crate::syntax::ast::{Call, Expr, ExprKind, Head, Member, Path, Span, Step, StepKind};
use crate::syntax::functions::Function;
use crate::text::backslashed;

/// A gjson path from the current value. It is empty for that value itself.
#[derive(Clone, Debug, Default)]
pub(super) struct Gpath {
    text: String,
    /// A dot would go on inside a mapping or, after a key with an escape, meet a bug in 1.14.1.
    needs_pipe: bool,
    /// It has a query with a rest, which ends the whole path if nothing matches.
    may_end_early: bool,
    result: Shape,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Shape {
    #[default]
    Unknown,
    /// An element that passed a test of its fields.
    Match,
    /// An array of such elements.
    Matches,
    Array,
    /// With `of_matches`, each member is a match or an array of them.
    Multipath {
        of_matches: bool,
    },
}

impl Gpath {
    pub(super) fn into_text(self) -> String {
        if self.text.is_empty() {
            "@this".to_owned()
        } else {
            self.text
        }
    }

    /// Whether it finds only objects, which is what Katib needs to decode.
    pub(super) fn gives_matches(&self) -> bool {
        matches!(self.result, Shape::Match | Shape::Matches)
    }

    pub(super) fn is_array(&self) -> bool {
        matches!(self.result, Shape::Matches | Shape::Array)
    }

    /// Applies more steps to the whole result.
    pub(super) fn then(self, steps: &str) -> Self {
        let text = match self.text {
            text if text.is_empty() => steps.to_owned(),
            text if self.may_end_early => format!("[{text}].0.{steps}"),
            text => format!("{text}{}{steps}", if self.needs_pipe { '|' } else { '.' }),
        };
        Self {
            text,
            needs_pipe: steps.contains('#'),
            may_end_early: false,
            result: Shape::Unknown,
        }
    }

    /// `[path]`, and then more steps.
    pub(super) fn listed(self, steps: &str) -> Self {
        Self::default().then(&format!("[{}].{steps}", self.into_text()))
    }

    /// `check` is an operator and a literal.
    pub(super) fn test(self, check: impl Into<String>) -> Logic {
        Logic::Test {
            path: self.text,
            check: check.into(),
        }
    }

    pub(super) fn exists(self) -> Logic {
        if self.text.is_empty() {
            Logic::constant(true)
        } else {
            self.test("")
        }
    }

    /// Neither missing nor null. 1.14.1 has no test for null, but can look at a value's text.
    pub(super) fn present(self) -> Logic {
        Logic::all([
            self.clone().exists(),
            self.then("@tostr").test("!=\"null\""),
        ])
    }

    /// As a condition by itself: `true`, an object, or an array that isn't empty.
    pub(super) fn holds(self, span: Span) -> Result<Logic> {
        // Katib fails on a first element that isn't an object, so only an object is passed on.
        let object = Logic::Found(
            self.clone()
                .listed("@flatten")
                .then("[0].#(@tostr%\"{*\")#")
                .text,
        );
        Ok(match self.result {
            Shape::Multipath { .. } => {
                return Err(refuse(
                    "Katib counts a multipath even if it found nothing",
                    span,
                ));
            }
            Shape::Match | Shape::Matches => Logic::Found(self.listed("@flatten").text),
            Shape::Array => Logic::any([object, self.then("0").exists()]),
            // The type isn't known, but the text tells it.
            Shape::Unknown => {
                let text = self.then("@ugly.@tostr");
                Logic::any([
                    object,
                    text.clone().test("==\"true\""),
                    text.test("%\"[?*]\""),
                ])
            }
        })
    }
}

impl Translator<'_> {
    pub(super) fn path(self, expr: &Expr) -> Result<Gpath> {
        let Path { head, steps } = match &expr.ungrouped().kind {
            ExprKind::Path(path) => path,
            ExprKind::Call(call) if call.function.name() == Function::Condition.name() => {
                return Ok(Gpath {
                    result: Shape::Match,
                    ..self.conditions(call, expr.span)?.then("0")
                });
            }
            ExprKind::Call(call) => return Err(refuse(why_not(call.function.name()), expr.span)),
            ExprKind::Arithmetic(..) => return Err(refuse("gjson has no arithmetic", expr.span)),
            _ => return Err(refuse("gjson can only have a path here", expr.span)),
        };
        let start = match head {
            Head::Root if !self.at_root => return Err(no_way_back(expr.span)),
            Head::Implicit | Head::Current | Head::Root => Gpath::default(),
            Head::Lines => {
                return Err(refuse(
                    "Katib gives a condition one document, not `..`",
                    expr.span,
                ));
            }
            Head::Expr(head) => self.path(head)?,
        };
        if steps.is_empty() {
            return Ok(start);
        }
        let rest = Self {
            at_root: self.at_root && start.text.is_empty(),
            ..self
        }
        .steps(steps)?;
        // Steps after parentheses run even where the path inside them stopped.
        let runs_on_missing =
            matches!(head, Head::Expr(_)) && !matches!(steps[0].kind, StepKind::Key(_));
        let start = Gpath {
            may_end_early: start.may_end_early || runs_on_missing,
            ..start
        };
        Ok(Gpath {
            text: start.then(&rest.text).text,
            ..rest
        })
    }

    fn steps(self, steps: &[Step]) -> Result<Gpath> {
        let mut path = Gpath::default();
        let (mut mapping, mut after_escape) = (None, false);
        for (index, step) in steps.iter().enumerate() {
            mapping = mapping.filter(|_| !step.piped);
            let has_rest = steps.get(index + 1).is_some_and(|next| !next.piped);
            let (text, shape) = Self {
                at_root: self.at_root && index == 0,
                ..self
            }
            .step(step, has_rest, path.result)?;
            let meets_bug = after_escape && text.starts_with(['@', '[', '{']);
            if mapping.is_some() && (meets_bug || text.contains('|')) {
                return Err(refuse(
                    "gjson 1.14.1 can't do this for each element of a mapping",
                    step.span,
                ));
            }
            let separator = if step.piped || meets_bug { "|" } else { "." };
            path.text
                .extend([if index == 0 { "" } else { separator }, &text]);
            after_escape = step.kind.is_key() && text.contains('\\');
            path.may_end_early |=
                has_rest && matches!(step.kind, StepKind::Query { all: true, .. });
            // Inside a mapping over all elements, the result is the array of what the rest finds.
            path.result = if mapping == Some(true) {
                Shape::Array
            } else {
                shape
            };
            if step.kind.maps() {
                mapping = Some(
                    mapping == Some(true)
                        || !matches!(step.kind, StepKind::Query { all: false, .. }),
                );
            }
        }
        path.needs_pipe = mapping.is_some() || after_escape;
        Ok(path)
    }

    fn step(self, step: &Step, has_rest: bool, before: Shape) -> Result<(String, Shape)> {
        Ok(match &step.kind {
            StepKind::Key(key) if key.is_empty() || key.ends_with(char::is_whitespace) => {
                return Err(refuse(
                    "a gjson test can't name a key that is empty or ends in a space",
                    step.span,
                ));
            }
            StepKind::Key(key) => (escaped_key(key), Shape::Unknown),
            StepKind::Wildcard(pattern) if !pattern.contains(['\\', ':']) => {
                (pattern.clone(), Shape::Unknown)
            }
            StepKind::Hash => ("#".to_owned(), Shape::Unknown),
            StepKind::Query { test, all } => {
                let test = self.inside().logic(test)?;
                let is_of_fields = !test.is_about_itself();
                let text = match test.filter() {
                    (text, true) if *all => text,
                    (text, true) => text[..text.len() - 1].to_owned(),
                    _ if has_rest => {
                        return Err(refuse(
                            "gjson can't follow this query with `.`; try `|`",
                            step.span,
                        ));
                    }
                    (text, false) => text + if *all { "" } else { "|0" },
                };
                let shapes = if is_of_fields {
                    [Shape::Match, Shape::Matches]
                } else {
                    [Shape::Unknown, Shape::Array]
                };
                (text, shapes[usize::from(*all)])
            }
            StepKind::Modifier {
                written: crate::syntax::ast::WrittenModifier { name, argument },
                ..
            } if name != "dig"
                && self
                    .options
                    .modifiers
                    .iter()
                    .all(|custom| custom.0 != *name) =>
            {
                let shape = match (name.as_str(), before) {
                    ("flatten", Shape::Matches | Shape::Multipath { of_matches: true }) => {
                        Shape::Matches
                    }
                    ("flatten", Shape::Array | Shape::Multipath { .. })
                    | ("keys" | "values", _) => Shape::Array,
                    ("this" | "valid", before) => before,
                    _ => Shape::Unknown,
                };
                let argument = argument
                    .as_ref()
                    .filter(|argument| argument.starts_with('{'));
                (
                    argument.map_or_else(
                        || format!("@{name}"),
                        |argument| format!("@{name}:{argument}"),
                    ),
                    shape,
                )
            }
            StepKind::Array(members) => self.multipath(members, false)?,
            StepKind::Object(members) => self.multipath(members, true)?,
            _ => return Err(refuse("Katib's gjson 1.14.1 doesn't have this", step.span)),
        })
    }

    fn multipath(self, members: &[Member], named: bool) -> Result<(String, Shape)> {
        let mut matches = 0;
        let member = |member: &Member| {
            let value = match (member.value.as_literal(), member.value.as_lone_step()) {
                (Some(literal), _) => format!("!{}", literal.to_json()),
                (_, Some(StepKind::Literal(json))) => format!("!{json}"),
                _ => self
                    .path(&member.value)
                    .inspect(|path| matches += usize::from(path.gives_matches()))?
                    .into_text(),
            };
            Ok(if named {
                format!("{}:{value}", quoted(&member.key()))
            } else {
                value
            })
        };
        let inside = members
            .iter()
            .map(member)
            .collect::<Result<Vec<_>>>()?
            .join(",");
        let text = if named {
            format!("{{{inside}}}")
        } else {
            format!("[{inside}]")
        };
        Ok((
            text,
            Shape::Multipath {
                of_matches: !named && matches == members.len(),
            },
        ))
    }

    /// The array of the entries that `condition(..)` looks for.
    pub(super) fn conditions(self, call: &Call, span: Span) -> Result<Gpath> {
        if !self.at_root {
            return Err(no_way_back(span));
        }
        let kind = super::comparison::literal(&call.arguments[0])?;
        let status = call
            .arguments
            .get(1)
            .map_or(Ok("\"True\"".to_owned()), super::comparison::literal)?;
        Ok(Gpath::default().then(&format!(
            "status.conditions.#(type=={kind})#|#(status=={status})#"
        )))
    }

    /// The array of the elements or values of `items` that pass `test`.
    pub(super) fn matching(self, items: &Expr, test: Logic) -> Result<Gpath> {
        let items = self.path(items)?;
        let values = match items.is_array() {
            true => items,
            false if test.is_plain() && !test.holds_on_nothing() => items.then("@values"),
            // `@values` would make `[null]` of a null, which such a test could pass.
            false => items.listed("#(@this)|@values"),
        };
        let is_trivial = matches!(&test, Logic::All(parts) if parts.is_empty());
        Ok(if is_trivial {
            values
        } else {
            values.then(&test.filter().0)
        })
    }
}

fn no_way_back(span: Span) -> crate::Error {
    refuse("gjson can't look back at the document from inside it", span)
}

fn why_not(function: &str) -> String {
    match Function::named(function) {
        Some(Function::Now | Function::Age | Function::Time | Function::Duration) => {
            "gjson knows nothing of time".to_owned()
        }
        Some(Function::Matches) => "gjson has no regexes, only the wildcards of `%`".to_owned(),
        _ => format!("gjson has nothing like `{function}` here"),
    }
}

fn escaped_key(key: &str) -> String {
    backslashed(key, |_, c| {
        c.is_ascii() && !c.is_ascii_alphanumeric() && !matches!(c, '_' | '-' | '/' | '$')
    })
}
