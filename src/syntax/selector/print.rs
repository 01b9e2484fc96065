//! Prints a selector in its canonical spelling.

use crate::syntax::ast::{Expr, SelectorOperator};

/// `selector` was parsed from `source`. The order stays, though Argo sorts by key.
pub(crate) fn print(selector: &Expr, source: &str) -> String {
    let mut texts = Vec::new();
    for (_, requirement) in selector.requirements() {
        let values: Vec<_> = requirement.texts().collect();
        let key = requirement.key.span.text(source);
        texts.push(requirement_text(key, requirement.operator, &values));
    }
    texts.join(", ")
}

pub(crate) fn requirement_text(key: &str, operator: SelectorOperator, values: &[&str]) -> String {
    let (symbol, values) = (operator.symbol(), values.join(", "));
    match operator {
        SelectorOperator::Exists | SelectorOperator::DoesNotExist => format!("{symbol}{key}"),
        SelectorOperator::In | SelectorOperator::NotIn => {
            format!("{key} {symbol} ({})", values.trim_end())
        }
        SelectorOperator::Equal
        | SelectorOperator::NotEqual
        | SelectorOperator::Greater
        | SelectorOperator::Less => format!("{key} {symbol} {values}").trim_end().to_owned(),
    }
}
