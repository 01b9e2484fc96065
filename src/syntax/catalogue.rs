//! The language's functions and modifiers, for help texts and editors.
//!
//! ```
//! let len = jobcond::catalogue::functions().find(|function| function.name() == "len").unwrap();
//! assert_eq!(len.usage(), "len(value)");
//! assert!(jobcond::catalogue::modifiers().any(|modifier| modifier.name() == "flatten"));
//! ```

use std::sync::LazyLock;

use super::functions::Function;

/// A built-in function or modifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Builtin {
    name: &'static str,
    usage: &'static str,
    help: &'static str,
}

impl Builtin {
    fn new(usage: &'static str, help: &'static str) -> Self {
        let end = usage.find(['(', ':']).unwrap_or(usage.len());
        let name = usage[..end].trim_start_matches('@');
        Self { name, usage, help }
    }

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
    Function::all().map(|it| Builtin::new(it.record().usage, it.record().help))
}

/// The built-in modifiers.
pub fn modifiers() -> impl Iterator<Item = Builtin> {
    static ALL: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
        let has_data = |line: &&str| !line.is_empty() && !line.starts_with('#');
        let lines: Vec<_> = include_str!("modifiers.txt")
            .lines()
            .filter(has_data)
            .collect();
        let records = lines.chunks(2).map(|it| Builtin::new(it[0], it[1]));
        records.collect()
    });
    ALL.iter().copied()
}
