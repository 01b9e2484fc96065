//! Translates the steps of a path.

use super::gjson_path::{GjsonPath, ResultShape};
use super::translator::Translator;
use crate::document::json::string::quoted;
use crate::error::{Error, Result};
use crate::syntax::ast::{Expr, Member, Span, Step, StepKind, WrittenModifier};
use crate::syntax::modifiers::Modifier;
use crate::text::backslashed;
use crate::tools::export::refusal::refuse;

struct SpelledStep {
    text: String,
    result: ResultShape,
}

/// What a step after a `.` applies to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum StepInput {
    WholeResult,
    /// After `#(..)`.
    FirstMatch,
    /// After `#` or `#(..)#`.
    EachElement,
}

impl Translator<'_> {
    pub(super) fn steps(self, steps: &[Step]) -> Result<GjsonPath> {
        let mut path = GjsonPath::default();
        let mut input = StepInput::WholeResult;
        let mut is_after_escape = false;
        for (index, step) in steps.iter().enumerate() {
            if step.piped {
                input = StepInput::WholeResult;
            }
            let has_rest = steps.get(index + 1).is_some_and(|next| !next.piped);
            let translator = if index == 0 { self } else { self.inside() };
            let SpelledStep { text, result } = translator.step(step, has_rest, path.result)?;

            // After a key with an escape, 1.14.1 takes these for keys unless a `|` comes first.
            let meets_bug = is_after_escape && text.starts_with(['@', '[', '{']);
            if input != StepInput::WholeResult && (meets_bug || text.contains('|')) {
                let reason = "gjson 1.14.1 can't do this for each element of a mapping";
                return Err(refuse(reason, step.span));
            }
            if index > 0 {
                path.text
                    .push(if step.piped || meets_bug { '|' } else { '.' });
            }
            path.text += &text;
            is_after_escape = step.kind.is_key() && text.contains('\\');
            if has_rest && matches!(step.kind, StepKind::Query { all: true, .. }) {
                path.may_end_early = true;
            }
            path.result = match input {
                // The array of what the rest finds.
                StepInput::EachElement => ResultShape::Array,
                StepInput::WholeResult | StepInput::FirstMatch => result,
            };
            input = input.after(&step.kind);
        }
        let mut last_keys = steps.iter().rev().take_while(|step| step.kind.is_key());
        let is_in_wildcard = last_keys.any(|step| matches!(step.kind, StepKind::Wildcard(_)));
        path.needs_pipe = input != StepInput::WholeResult || is_after_escape || is_in_wildcard;
        Ok(path)
    }

    /// `has_rest` is whether a `.` follows it, and `input` what the steps before it give.
    fn step(self, step: &Step, has_rest: bool, input: ResultShape) -> Result<SpelledStep> {
        let text = match &step.kind {
            StepKind::Key(key) if key.is_empty() || key.ends_with(char::is_whitespace) => {
                let reason = "a gjson test can't name a key that is empty or ends in a space";
                return Err(refuse(reason, step.span));
            }
            StepKind::Key(key) => escaped_key(key),
            StepKind::Wildcard(pattern) if !pattern.contains(['\\', ':']) => pattern.clone(),
            StepKind::Hash => "#".to_owned(),
            StepKind::Query { test, all } => return self.query(test, *all, has_rest, step.span),
            StepKind::Modifier { modifier, written } => {
                return Ok(SpelledStep {
                    result: modifier_result(modifier, input, step.span)?,
                    text: spell_modifier(written),
                });
            }
            StepKind::Array(members) => return self.array(members),
            StepKind::Object(members) => return self.object(members),
            StepKind::Wildcard(_) | StepKind::Dig(_) | StepKind::Literal(_) => {
                return Err(not_in_katib(step.span));
            }
        };
        let result = ResultShape::Unknown;
        Ok(SpelledStep { text, result })
    }

    fn query(self, test: &Expr, all: bool, has_rest: bool, span: Span) -> Result<SpelledStep> {
        let test = self.inside().logic(test)?;
        let result = match (test.is_about_itself(), all) {
            (false, false) => ResultShape::Match,
            (false, true) => ResultShape::Matches,
            (true, false) => ResultShape::Unknown,
            (true, true) => ResultShape::Array,
        };
        let filter = test.filter();
        if has_rest && !filter.ends_in_query {
            return Err(refuse(
                "gjson can't follow this query with `.`; try `|`",
                span,
            ));
        }
        let mut text = filter.steps;
        if !all {
            if filter.ends_in_query {
                // `#(..)#` becomes `#(..)`.
                text.pop();
            } else {
                text += "|0";
            }
        }
        Ok(SpelledStep { text, result })
    }

    fn array(self, members: &[Member]) -> Result<SpelledStep> {
        let mut texts = Vec::new();
        let mut result = ResultShape::MultipathOfMatches;
        for member in members {
            let value = self.member_value(&member.value)?;
            if !value.gives_matches() {
                result = ResultShape::Multipath;
            }
            texts.push(value.into_text());
        }
        let text = format!("[{}]", texts.join(","));
        Ok(SpelledStep { text, result })
    }

    fn object(self, members: &[Member]) -> Result<SpelledStep> {
        let mut texts = Vec::new();
        for member in members {
            let value = self.member_value(&member.value)?.into_text();
            texts.push(format!("{}:{value}", quoted(&member.key())));
        }
        Ok(SpelledStep {
            text: format!("{{{}}}", texts.join(",")),
            result: ResultShape::Multipath,
        })
    }

    fn member_value(self, value: &Expr) -> Result<GjsonPath> {
        let json = match (value.as_literal(), value.as_lone_step()) {
            (Some(literal), _) => literal.to_json(),
            (_, Some(StepKind::Literal(json))) => json.clone(),
            _ => return self.path(value),
        };
        Ok(GjsonPath::default().then(&format!("!{json}")))
    }
}

impl StepInput {
    fn after(self, step: &StepKind) -> Self {
        match step {
            StepKind::Hash | StepKind::Query { all: true, .. } => Self::EachElement,
            StepKind::Query { all: false, .. } if self == Self::WholeResult => Self::FirstMatch,
            _ => self,
        }
    }
}

/// Refuses a modifier that 1.14.1 lacks.
fn modifier_result(modifier: &Modifier, input: ResultShape, span: Span) -> Result<ResultShape> {
    Ok(match modifier {
        Modifier::This | Modifier::Valid => input,
        Modifier::Keys | Modifier::Values => ResultShape::Array,
        Modifier::Flatten { .. } => match input {
            ResultShape::Matches | ResultShape::MultipathOfMatches => ResultShape::Matches,
            ResultShape::Array | ResultShape::Multipath => ResultShape::Array,
            ResultShape::Match | ResultShape::Unknown => ResultShape::Unknown,
        },
        Modifier::Ugly
        | Modifier::Pretty(_)
        | Modifier::Reverse
        | Modifier::Join { .. }
        | Modifier::ToStr
        | Modifier::FromStr
        | Modifier::Group => ResultShape::Unknown,
        Modifier::Dig | Modifier::Custom { .. } => return Err(not_in_katib(span)),
    })
}

/// A built-in modifier ignores an argument that is no object, so that is left out.
fn spell_modifier(written: &WrittenModifier) -> String {
    match &written.argument {
        Some(argument) if argument.starts_with('{') => format!("@{}:{argument}", written.name),
        _ => format!("@{}", written.name),
    }
}

fn not_in_katib(span: Span) -> Error {
    refuse("Katib's gjson 1.14.1 doesn't have this", span)
}

fn escaped_key(key: &str) -> String {
    backslashed(key, |_, c| match c {
        '_' | '-' | '/' => false,
        // With a dot after it, the linter would take it for the `$.` of JSONPath.
        '$' => key.ends_with('$'),
        _ => c.is_ascii() && !c.is_ascii_alphanumeric(),
    })
}
