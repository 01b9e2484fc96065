//! One compiled expression, and the values that it gives.

use std::borrow::Cow;
use std::fmt;

use serde::Serialize;

use crate::compiler::bytecode::Op;
use crate::compiler::{self, Chunk, Purpose, ReadPath, Unit};
use crate::document::json::{self, Document, JsonType, Number, Scanner, string};
use crate::error::Result;
use crate::options::Options;
use crate::syntax::ast::Expr;
use crate::syntax::modifiers::Modifier;
use crate::text::printable_json;
use crate::vm::Vm;
use crate::vm::project;

/// An expression, compiled once to be evaluated on any number of documents, from any thread.
///
/// ```
/// use jobcond::{Document, Program};
///
/// let program = Program::compile(r#"status.conditions.#(status == "True")#.type"#)?;
/// let job = br#"{"status": {"conditions": [{"type": "Complete", "status": "True"}]}}"#;
/// assert_eq!(program.eval(&Document::parse(job)?)?.as_json(), Some(r#"["Complete"]"#));
/// # Ok::<(), jobcond::Error>(())
/// ```
pub struct Program {
    pub(crate) chunk: Chunk,
}

impl Program {
    /// Compiles an expression in the default dialect.
    ///
    /// # Errors
    /// If it is malformed, or wrong in a way that needs no document to show.
    pub fn compile(expression: &str) -> Result<Self> {
        Self::compile_with(expression, &Options::new())
    }

    /// As [`Program::compile`], with another dialect, limits, clock or modifiers.
    ///
    /// # Errors
    /// As [`Program::compile`].
    pub fn compile_with(expression: &str, options: &Options) -> Result<Self> {
        let unit = Unit::new(expression, options.dialect, Purpose::Value);
        let chunk = compiler::compile(vec![unit], options)?;
        Ok(Self { chunk })
    }

    pub(crate) fn from_ast(expr: &Expr, unit: Unit, options: &Options) -> Result<Self> {
        compiler::compile_parsed(vec![(unit, expr)], options).map(|chunk| Self { chunk })
    }

    /// Whether it calls `now()` or `age()`, so that its value on an unchanged document may change.
    pub fn uses_clock(&self) -> bool {
        self.chunk.uses_clock()
    }

    /// Whether a path starts with `..`, so that it is meant for [`Program::eval_lines`].
    pub fn reads_lines(&self) -> bool {
        self.chunk.code.contains(&Op::Lines)
    }

    /// Whether it uses `@pretty`, so that its value is meant to be shown as [`Value::as_json`] has
    /// it, on several lines.
    pub fn is_pretty(&self) -> bool {
        let mut modifiers = self.chunk.modifiers.iter();
        modifiers.any(|modifier| matches!(modifier, Modifier::Pretty(_)))
    }

    /// The parts of a document that it may read.
    pub fn paths_read(&self) -> Vec<ReadPath> {
        self.chunk.demand.paths()
    }

    /// Evaluates the expression. A result that is part of the document borrows from it.
    ///
    /// # Errors
    /// A wrong type, a bad value or a spent budget, with its place in the expression. A missing
    /// field is never an error.
    pub fn eval<'d>(&self, document: &Document<'d>) -> Result<Value<'d>> {
        Vm::with(&self.chunk, document, result)
    }

    /// Evaluates the expression on the array of `documents`, which is what a path that starts
    /// with `..` reads.
    ///
    /// # Errors
    /// As [`Program::eval`].
    pub fn eval_lines(&self, documents: &[Document<'_>]) -> Result<Value<'static>> {
        let texts: Vec<_> = documents
            .iter()
            .map(|document| document.json.trim_ascii())
            .collect();
        let array = [b"[", &texts.join(&b',')[..], b"]"].concat();
        Vm::with(&self.chunk, &Document::known_valid(&array), |vm| {
            vm.treat_root_as_lines();
            result(vm).map(Value::into_owned)
        })
    }

    /// Evaluates the expression on any object that serde can write as JSON, such as a
    /// `serde_json::Value` or a k8s-openapi type. Only the parts that it reads are serialised.
    ///
    /// # Errors
    /// As [`Program::eval`], or if those parts fail to serialise.
    pub fn eval_object<T: Serialize + ?Sized>(&self, object: &T) -> Result<Value<'static>> {
        let json = project::serialize(object, &self.chunk.demand)?;
        self.eval(&Document::known_valid(&json))
            .map(Value::into_owned)
    }
}

#[inline(always)]
pub(crate) fn result<'d>(vm: &mut Vm<'_, 'd>) -> Result<Value<'d>> {
    let value = vm.run(0)?;
    vm.json(value).map(|json| Value { json })
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Program")
            .field(&self.chunk.entries[0].unit.text)
            .finish()
    }
}

/// The result of a [`Program`]: a JSON value, or nothing.
///
/// `Display` gives its JSON on one line, and nothing if it is missing.
#[derive(Clone, Debug)]
pub struct Value<'d> {
    json: Option<Cow<'d, str>>,
}

impl Value<'_> {
    /// Whether the expression found nothing. A `null` is not missing.
    pub fn is_missing(&self) -> bool {
        self.json.is_none()
    }

    /// The JSON text, as it stands in the document.
    pub fn as_json(&self) -> Option<&str> {
        self.json.as_deref()
    }

    /// The content of a string, copied only if it holds escapes.
    pub fn as_str(&self) -> Option<Cow<'_, str>> {
        let json = self.as_json()?.as_bytes();
        (JsonType::at(json, 0) == JsonType::String)
            .then(|| string::into_str(Scanner::new().string(json, 0)))
    }

    /// The value of `true` or `false`.
    pub fn as_bool(&self) -> Option<bool> {
        self.as_json()?.parse().ok()
    }

    /// The value of a number that is whole and in range.
    pub fn as_i64(&self) -> Option<i64> {
        Number::parse(self.as_json()?.as_bytes())?.as_i64()
    }

    /// The nearest float to a number.
    pub fn as_f64(&self) -> Option<f64> {
        Number::parse(self.as_json()?.as_bytes()).map(Number::as_f64)
    }

    /// The same value, no longer borrowing the document.
    pub fn into_owned(self) -> Value<'static> {
        Value {
            json: self.json.map(|json| Cow::Owned(json.into_owned())),
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = Vec::new();
        json::compact(self.as_json().unwrap_or_default().as_bytes(), &mut line);
        f.write_str(&printable_json(&string::into_str(line.into())))
    }
}
