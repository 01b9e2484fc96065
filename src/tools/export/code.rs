//! Text in a language whose operators bind as those of CEL and Lua do.

use std::fmt;

use crate::syntax::ast::Arithmetic;

/// How tightly the outermost operator binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Choice,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Atom,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Code {
    pub(super) text: String,
    pub(super) rank: Rank,
    /// The operands of an "and" or an "or", so that a long one can be broken into lines.
    operands: Vec<String>,
    operator: &'static str,
}

/// A longer condition has a line for each operand.
const LONGEST_LINE: usize = 100;

impl Code {
    pub(super) fn new(rank: Rank, text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            rank,
            operands: Vec::new(),
            operator: "",
        }
    }

    pub(super) fn atom(text: impl Into<String>) -> Self {
        Self::new(Rank::Atom, text)
    }

    /// A string literal. `escape` spells a character that can't stand for itself.
    pub(super) fn string(text: &str, escape: fn(char) -> String) -> Self {
        let mut quoted = String::from('"');
        for c in text.chars() {
            match c {
                '"' | '\\' => quoted.extend(['\\', c]),
                '\n' => quoted += "\\n",
                _ if is_safe_after(&quoted, c) => quoted.push(c),
                _ => quoted += &escape(c),
            }
        }
        Self::atom(quoted + "\"")
    }

    /// Its text, in parentheses unless it binds at least as tightly as `least`.
    pub(super) fn at_least(&self, least: Rank) -> String {
        if self.rank >= least {
            self.text.clone()
        } else {
            format!("({})", self.text)
        }
    }

    pub(super) fn comparison(left: &Self, symbol: &str, right: &Self) -> Self {
        let (left, right) = (left.at_least(Rank::Sum), right.at_least(Rank::Sum));
        Self::new(Rank::Comparison, format!("{left} {symbol} {right}"))
    }

    pub(super) fn arithmetic(left: &Self, operator: Arithmetic, right: &Self) -> Self {
        let (rank, tighter) = if operator.is_additive() {
            (Rank::Sum, Rank::Product)
        } else {
            (Rank::Product, Rank::Atom)
        };
        let (left, right) = (left.at_least(rank), right.at_least(tighter));
        Self::new(rank, format!("{left} {} {right}", operator.symbol()))
    }

    /// Joins conditions, each once. An "and" in an "or" gets parentheses for the reader.
    pub(super) fn joined(mut parts: Vec<Self>, operator: &'static str, rank: Rank) -> Self {
        if parts.is_empty() {
            return Self::atom(if rank == Rank::And { "true" } else { "false" });
        }
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let mut operands = Vec::new();
        for part in parts {
            if part.rank == rank {
                operands.extend(part.operands);
            } else {
                operands.push(part.at_least(Rank::Comparison));
            }
        }
        let mut seen = std::collections::HashSet::new();
        operands.retain(|operand| seen.insert(operand.clone()));
        Self {
            text: operands.join(&format!(" {operator} ")),
            rank,
            operands,
            operator,
        }
    }

    /// Its text, with `indent` before each line but the first.
    pub(super) fn in_lines(&self, indent: &str) -> String {
        if self.text.len() <= LONGEST_LINE || self.operands.is_empty() {
            return self.text.clone();
        }
        self.operands.join(&format!("\n{indent}{} ", self.operator))
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Whether `c` can stand for itself in a string literal, after `before`. The literal goes into a
/// manifest, where Flux and Helm take `${` and `{{` for their own, and into logs, where `##` starts a command.
fn is_safe_after(before: &str, c: char) -> bool {
    match c {
        '{' => !before.ends_with(['$', '{']),
        '#' => !before.ends_with('#'),
        ' '..='~' => true,
        _ => c.is_alphanumeric(),
    }
}

/// The variable of the loop at `depth`.
pub(super) fn item(depth: usize) -> String {
    match depth {
        0 => "item".to_owned(),
        _ => format!("item{}", depth + 1),
    }
}
