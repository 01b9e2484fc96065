//! The language's functions and modifiers, for help texts and editors.
//!
//! ```
//! let len = jobcond::catalogue::functions().find(|function| function.name() == "len").unwrap();
//! assert_eq!(len.usage(), "len(value)");
//! assert!(jobcond::catalogue::modifiers().any(|modifier| modifier.name() == "flatten"));
//! ```

use super::functions::SIGNATURES;
use super::modifiers::MODIFIERS;

/// A built-in function or modifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Builtin {
    name: &'static str,
    usage: &'static str,
    help: &'static str,
}

impl Builtin {
    /// Its name, without a modifier's `@`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// How it is written, with its parameters and their defaults.
    pub fn usage(&self) -> &'static str {
        self.usage
    }

    /// What it gives, in a sentence or two of Markdown. The wording may change between releases.
    pub fn help(&self) -> &'static str {
        self.help
    }
}

/// The functions, in alphabetical order.
pub fn functions() -> impl Iterator<Item = Builtin> {
    SIGNATURES.iter().map(|signature| Builtin {
        name: signature.function.name(),
        usage: signature.usage,
        help: signature.help,
    })
}

/// The built-in modifiers.
pub fn modifiers() -> impl Iterator<Item = Builtin> {
    MODIFIERS.iter().map(|signature| Builtin {
        name: signature.name,
        usage: signature.usage,
        help: signature.help,
    })
}
