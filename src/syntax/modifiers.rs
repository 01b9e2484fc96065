//! The modifiers. Their names, usage and help are in `modifiers.txt`.
//!
//! The parser resolves `@name:argument` to a [`Modifier`] once, and all later code matches on that.

use super::catalogue;
use crate::options::Options;

/// A modifier, with its argument read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Modifier {
    This,
    /// Passes every value on, as all values here are valid.
    Valid,
    Ugly,
    Pretty(Box<Pretty>),
    Reverse,
    Flatten {
        deep: bool,
    },
    Join {
        preserve: bool,
    },
    Keys,
    Values,
    ToStr,
    FromStr,
    Group,
    /// `@dig` without a path, which finds nothing. With one it is a step of its own kind.
    Dig,
    /// By its index in the options.
    Custom {
        index: usize,
        argument: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pretty {
    pub(crate) indent: String,
    pub(crate) prefix: String,
    pub(crate) sort_keys: bool,
    pub(crate) width: usize,
}

/// The names that make `@name` a modifier rather than a key.
pub(crate) fn modifier_names(options: &Options) -> impl Iterator<Item = &str> {
    let custom = options.modifiers.iter().map(|(name, _)| name.as_str());
    catalogue::modifiers()
        .map(|builtin| builtin.name() as &str)
        .chain(custom)
}

impl Modifier {
    /// A custom modifier comes before a built-in one of the same name.
    pub(super) fn named(name: &str, argument: &str, options: &Options) -> Option<Self> {
        if let Some(index) = options
            .modifiers
            .iter()
            .position(|(custom, _)| custom == name)
        {
            let argument = argument.to_owned();
            return Some(Self::Custom { index, argument });
        }
        let given = ModifierOptions::new(argument);
        Some(match name {
            "this" => Self::This,
            "valid" => Self::Valid,
            "ugly" => Self::Ugly,
            "pretty" => Self::Pretty(Box::new(Pretty {
                indent: given.white_space("indent").unwrap_or_else(|| "  ".into()),
                prefix: given.white_space("prefix").unwrap_or_default(),
                sort_keys: given.flag("sortKeys"),
                width: given.number("width").unwrap_or(80),
            })),
            "reverse" => Self::Reverse,
            "flatten" => Self::Flatten {
                deep: given.flag("deep"),
            },
            "join" => Self::Join {
                preserve: given.flag("preserve"),
            },
            "keys" => Self::Keys,
            "values" => Self::Values,
            "tostr" => Self::ToStr,
            "fromstr" => Self::FromStr,
            "group" => Self::Group,
            "dig" => Self::Dig,
            _ => return None,
        })
    }
}

/// A built-in modifier's argument. As in gjson, an option that makes no sense is ignored.
struct ModifierOptions(serde_json::Value);

impl ModifierOptions {
    fn new(argument: &str) -> Self {
        if argument.is_empty() {
            // Most have none, and a failed parse would allocate its error.
            return Self(serde_json::Value::Null);
        }
        Self(serde_json::from_slice(argument.as_bytes()).unwrap_or_default())
    }

    fn flag(&self, name: &str) -> bool {
        match &self.0[name] {
            serde_json::Value::String(text) => {
                ["1", "t", "true"].contains(&text.to_lowercase().as_str())
            }
            serde_json::Value::Number(number) => number.as_f64() != Some(0.0),
            other => other.as_bool() == Some(true),
        }
    }

    fn number(&self, name: &str) -> Option<usize> {
        self.0[name].as_f64().map(|number| number as usize)
    }

    /// A text without its other characters, which would make the result invalid JSON.
    fn white_space(&self, name: &str) -> Option<String> {
        let text = self.0[name].as_str()?;
        Some(text.replace(|c| !matches!(c, ' ' | '\t' | '\r' | '\n'), ""))
    }
}

#[test]
fn each_modifier_in_the_file_has_a_meaning() {
    let options = Options::new();
    for name in modifier_names(&options) {
        assert!(Modifier::named(name, "", &options).is_some(), "{name}");
    }
}
