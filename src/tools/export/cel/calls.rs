//! Spells the calls of functions in CEL. One that has no arm in [`Speller::call`] is refused.

use super::lists::{is_in_order, unordered};
use super::operand::{Operand, and, call, choice, or, when};
use super::{Speller, text};
use crate::document::quantity::{BINARY_UNITS, DECIMAL_UNITS};
use crate::error::{Error, Result};
use crate::syntax::ast::Span;
use crate::syntax::functions::Function;
use crate::tools::export::code::Code;
use crate::tools::export::refusal::refuse;
use crate::tools::export::term::{Value, ValueKind};

/// `double` gives an error on most other texts, but reads "NaN" and "inf".
const DIGITS: &str = "[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)";
const EXPONENT: &str = "[eE][+-]?[0-9]+";

impl Speller<'_> {
    pub(super) fn call(
        self,
        function: Function,
        arguments: &[Value],
        span: Span,
    ) -> Result<Operand> {
        match function {
            Function::Max => return self.extreme(&arguments[0], ">", span),
            Function::Min => return self.extreme(&arguments[0], "<", span),
            Function::Entries | Function::Sum => return Err(no_aggregates(span)),
            _ => {}
        }
        let operands = arguments.iter().map(|argument| self.value(argument));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        let result = match (function, &operands[..]) {
            (Function::Join, _) if !is_in_order(&arguments[0]) => return Err(unordered(span)),
            (Function::Join, [array, separator]) => array.method(&format!(
                r#"map(item0, item0 != null, "%s".format([item0])).join({})"#,
                separator.plain
            )),
            (Function::Len, [value]) => {
                let or_empty = value.or_if_unset(&Code::atom("[]"));
                return Ok(Operand::certain(call("size", &or_empty)));
            }
            (Function::Lower, _) if !self.has_only_ascii => {
                return Err(refuse("CEL can put only ASCII letters in lower case", span));
            }
            (Function::Lower, [text]) => text.method("lowerAscii()"),
            (Function::Number, [value]) => call("double", &value.plain),
            (Function::Quantity, [value]) => return Ok(amount(value)),
            (Function::Split, [text, separator]) => {
                text.method(&format!("split({})", separator.plain))
            }
            (Function::Time, [text]) => call("int", &call("timestamp", &text.plain)),
            _ => {
                let reason = format!("Flux's CEL has nothing like `{}`", function.name());
                return Err(refuse(reason, span));
            }
        };
        Ok(if_all_set(result, operands))
    }

    pub(super) fn concatenation(self, parts: &[Value]) -> Result<Operand> {
        let (mut template, mut values, mut operands) = (String::new(), Vec::new(), Vec::new());
        for part in parts {
            if let Some(own) = part.as_string() {
                template += &own.replace('%', "%%");
                continue;
            }
            let operand = self.value(part)?;
            template += "%s";
            values.push(operand.plain.text.clone());
            operands.push(operand);
        }
        let (template, values) = (text::string(&template), values.join(", "));
        let result = Code::atom(format!("{template}.format([{values}])"));
        Ok(if_all_set(result, operands))
    }

    /// The greater or the lesser of two values, or the one that is set.
    fn extreme(self, numbers: &Value, symbol: &str, span: Span) -> Result<Operand> {
        let (one, other) = match &*numbers.kind {
            ValueKind::List(members) if let [one, other] = &members[..] => {
                (self.value(one)?, self.value(other)?)
            }
            _ => return Err(no_aggregates(span)),
        };
        let beats = Code::comparison(&one.plain, symbol, &other.plain);
        if other.is_set.is_empty() {
            let wins = when(&[&one.is_set], beats);
            return Ok(Operand::certain(choice(
                vec![wins],
                &one.plain,
                &other.plain,
            )));
        }
        let wins = choice(other.is_set.clone(), &beats, &Code::atom("true"));
        let plain = choice(vec![when(&[&one.is_set], wins)], &one.plain, &other.plain);
        let has_either = or([and(one.is_set), and(other.is_set)]);
        Ok(Operand::guarded(plain, vec![has_either]))
    }
}

fn if_all_set(result: Code, operands: Vec<Operand>) -> Operand {
    Operand::guarded(
        result,
        operands.into_iter().flat_map(|it| it.is_set).collect(),
    )
}

pub(super) fn no_aggregates(span: Span) -> Error {
    refuse(
        "Flux's CEL can't sum or sort a list, or find its greatest or least item",
        span,
    )
    .with_help("`any`, `all` and `count` are exported, and `max` or `min` of two values")
}

/// It is missing unless `value` is a number, or a text that spells one.
pub(super) fn numeral(value: &Operand) -> Operand {
    let guards = matching(value, &format!("^{DIGITS}({EXPONENT})?$"));
    Operand::guarded(call("double", &value.plain), guards)
}

/// It is missing unless `value` is a number or a quantity. Flux has none of Kubernetes' libraries.
pub(super) fn amount(value: &Operand) -> Operand {
    // As an exponent, a decimal unit is rounded once: 9 * 0.001 is not 0.009.
    let exponents = DECIMAL_UNITS.map(|(unit, power)| format!(r#""{unit}": "e{power}""#));
    let factors = BINARY_UNITS.map(|(unit, bits)| format!(r#""{unit}": {}.0"#, 1u64 << bits));
    let (exponents, factors) = (exponents.join(", "), factors.join(", "));
    let binary =
        format!("double(q.substring(0, size(q) - 2)) * {{{factors}}}[q.substring(size(q) - 2)]");
    let last = "q.substring(size(q) - 1)";
    let decimal =
        format!("double(q.substring(0, size(q) - 1) + {{{exponents}}}[?{last}].orValue({last}))");
    let plain = format!(
        r#"[string({})].map(q, q.endsWith("i") ? {binary} : {decimal})[0]"#,
        value.plain
    );

    let units = DECIMAL_UNITS.map(|(unit, _)| unit).join("|");
    let binary_units = BINARY_UNITS.map(|(unit, _)| unit).join("|");
    let regex = format!("^{DIGITS}({EXPONENT}|{units}|{binary_units})?$");
    Operand::guarded(Code::atom(plain), matching(value, &regex))
}

/// The guards under which `value` is set, and its text matches.
fn matching(value: &Operand, regex: &str) -> Vec<Code> {
    let matches = format!("string({}).matches({})", value.plain, text::string(regex));
    [value.is_set.clone(), vec![Code::atom(matches)]].concat()
}
