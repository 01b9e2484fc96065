//! What the `jobcond` command and the playground need and the API doesn't promise. Any release may change it.

use crate::error::Result;
use crate::kubernetes::verdict::Rule;
use crate::options::Options;
use crate::vm::program::Program;

/// The syntax tree, a node and its span on each line.
///
/// # Errors
/// If the expression is malformed.
pub fn ast_outline(expression: &str, options: &Options) -> Result<String> {
    let expr = crate::syntax::parse(expression, options)?;
    Ok(crate::syntax::outline(&expr))
}

/// A program's instructions, one on each line.
pub fn bytecode(program: &Program) -> String {
    program.chunk.to_string()
}

/// A rule's instructions, under the name of each part.
pub fn rule_bytecode(rule: &Rule) -> String {
    rule.chunk().to_string()
}
