//! Prints a chunk for people: each instruction with its operands spelled out and its source position.

use std::fmt;

use super::bytecode::{Chunk, Constant, Op};
use crate::document::json::string::quoted;
use crate::syntax::literals::Check;
use crate::text::printable;

impl fmt::Display for Chunk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (op, span)) in self.code.iter().zip(&self.spans).enumerate() {
            let started = self.entries.iter().find(|entry| entry.start == index);
            if let Some(part) = started.and_then(|entry| entry.unit.part) {
                writeln!(f, "{part}:")?;
            }
            // `Debug` gives the name, and then any operands in brackets.
            let debug = format!("{op:?}");
            let (name, bracketed) = debug.split_at(debug.find(['(', ' ']).unwrap_or(debug.len()));
            let operands = match self.operands(*op) {
                Some(spelt_out) => spelt_out,
                None => bracketed.trim_matches(['(', ')', '{', '}', ' ']).to_owned(),
            };
            let span = format!("{span:?}");
            let line = format!("{index:4}  {span:<8}  {name:<18} {}", printable(&operands));
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

impl Chunk {
    fn spelling(&self, constant: Constant) -> String {
        match constant {
            Constant::Json(start, end) => self.json[start as usize..end as usize].to_owned(),
            Constant::Bool(value) => value.to_string(),
            Constant::Int(value) => value.to_string(),
            Constant::Float(value) => value.to_string(),
            other => format!("{other:?}").to_lowercase(),
        }
    }

    /// What an instruction's operand stands for, if it is an index into a pool.
    fn operands(&self, op: Op) -> Option<String> {
        Some(match op {
            Op::Push(index) => self.spelling(self.constants[index as usize]),
            Op::Load(index) => self.path(index),
            Op::Key(index) => quoted(self.fields[index as usize].key.name()),
            Op::KeyLike(index) => quoted(self.patterns[index as usize].source()),
            Op::Matches(index) => quoted(self.regexes[index as usize].source()),
            Op::Test(index) => self.checks[index as usize].to_string(),
            Op::TestKey { field, check } => {
                format!(
                    "{} {}",
                    quoted(self.fields[usize::from(field)].key.name()),
                    self.checks[check as usize]
                )
            }
            Op::Modify(index) => format!("{:?}", self.modifiers[index as usize]),
            Op::MakeObject(index) => self.shapes[index as usize].join(", "),
            Op::Compare(comparison) => comparison.symbol().to_owned(),
            Op::CompareTexts(comparison, index) => {
                let literal = self.spelling(self.texts[index as usize].literal);
                format!("{} {literal}", comparison.symbol())
            }
            Op::Arithmetic(operator) => operator.symbol().to_owned(),
            Op::Call(function, _) | Op::Prefer(function) => function.name().to_owned(),
            Op::Search {
                alternative,
                search: index,
            } => {
                let search = &self.searches[index as usize];
                let checks = search.alternatives[usize::from(alternative)].checks.iter();
                let checks: Vec<_> = checks
                    .map(|(key, check)| format!("{} {check}", search.keys[*key].name()))
                    .collect();
                format!("{index}.{alternative}: {}", checks.join(" && "))
            }
            _ => return None,
        })
    }

    fn path(&self, index: u32) -> String {
        let path = &self.shared_paths[index as usize];
        let parent = match path.parent {
            Some(parent) => self.path(parent),
            None => "$".to_owned(),
        };
        format!("{parent}.{}", path.field.key.name())
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exists => write!(f, "exists"),
            Self::Null { is } => write!(f, "{} null", if *is { "==" } else { "!=" }),
            Self::Is(operand) => write!(f, "is {}", quoted(&operand.text)),
            Self::Like { pattern, matches } => {
                write!(
                    f,
                    "{} {}",
                    if *matches { "%" } else { "!%" },
                    quoted(pattern.source())
                )
            }
            Self::Table(comparison, operand) => {
                write!(f, "{} {}", comparison.symbol(), quoted(&operand.text))
            }
            Self::Tilde(comparison, Some(tilde)) => write!(f, "{} ~{tilde:?}", comparison.symbol()),
            Self::Tilde(_, None) => write!(f, "never"),
            Self::OnScalar(check) => write!(f, "scalar {check}"),
            Self::TextIn(texts) => {
                let texts: Vec<_> = texts
                    .iter()
                    .map(|text| String::from_utf8_lossy(text))
                    .collect();
                write!(f, "text in ({})", texts.join(", "))
            }
            Self::Integer(order, bound) => {
                write!(
                    f,
                    "integer {} {bound}",
                    if order.is_gt() { ">" } else { "<" }
                )
            }
        }
    }
}
