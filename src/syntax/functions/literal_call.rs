//! Runs a call before any document is seen.

use super::{Arguments, Output};
use crate::document::budget::Budget;
use crate::document::decoded::{Decoded, Decoder};
use crate::document::json::{Number, Scanner};
use crate::error::{ErrorKind, Result};
use crate::options::Limits;
use crate::syntax::ast::{Call, Literal};

impl Call {
    /// Its value, if that is a number that its literal arguments fix. It must have as many
    /// arguments as its function takes.
    ///
    /// # Errors
    /// If a literal is a value that the function can't take, whatever the other arguments are.
    pub(crate) fn fixed_number(&self) -> Result<Option<Number>> {
        let record = self.function.record();
        let first_literal = self.arguments.iter().find(|it| it.as_literal().is_some());
        let (Some(code), Some(first_literal)) = (record.code, first_literal) else {
            return Ok(None);
        };
        let literals = self.arguments.iter().map(|it| it.as_literal());
        let texts: Vec<_> = literals.map(|it| it.map(Literal::to_json)).collect();
        let decoder = Decoder {
            scanner: Scanner::new(),
            budget: &Budget::new(0, &Limits::default()),
        };
        let output = code(&Arguments {
            function: self.function,
            count: texts.len(),
            decode: &|index| match &texts[index] {
                Some(json) => decoder.decode(json.as_bytes()),
                None => Ok(Decoded::Missing),
            },
            decoder,
            now: 0,
        });
        let is_fixed = !record.reads_clock && texts.iter().all(Option::is_some);
        match output {
            Ok(Output::Number(number)) if is_fixed => Ok(Some(number)),
            Err(error) if error.kind() == ErrorKind::Value => Err(error.at(first_literal.span)),
            // Types are checked for all arguments alike, and limits by the options at run time.
            Ok(_) | Err(_) => Ok(None),
        }
    }
}
