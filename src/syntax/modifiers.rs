//! The modifiers: one table of their names, options and help.
//!
//! The parser resolves `@name:argument` to a [`Modifier`] once, and all later code matches on that.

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

pub(crate) struct ModifierSignature {
    /// Without its `@`.
    pub(crate) name: &'static str,
    /// With the defaults of its options.
    pub(crate) usage: &'static str,
    pub(crate) help: &'static str,
    resolve: fn(&ModifierOptions) -> Modifier,
}

pub(crate) const MODIFIERS: &[ModifierSignature] = &[
    ModifierSignature {
        name: "this",
        usage: "@this",
        help: "The value itself.",
        resolve: |_| Modifier::This,
    },
    ModifierSignature {
        name: "ugly",
        usage: "@ugly",
        help: "The value without white space.",
        resolve: |_| Modifier::Ugly,
    },
    ModifierSignature {
        name: "pretty",
        usage: r#"@pretty:{"indent":"  ","prefix":"","sortKeys":false,"width":80}"#,
        help: "The value on indented lines.",
        resolve: |options| {
            Modifier::Pretty(Box::new(Pretty {
                indent: options
                    .white_space("indent")
                    .unwrap_or_else(|| "  ".to_owned()),
                prefix: options.white_space("prefix").unwrap_or_default(),
                sort_keys: options.flag("sortKeys"),
                width: options.number("width").unwrap_or(80),
            }))
        },
    },
    ModifierSignature {
        name: "valid",
        usage: "@valid",
        help: "The value itself, as it is known to be valid JSON.",
        resolve: |_| Modifier::Valid,
    },
    ModifierSignature {
        name: "reverse",
        usage: "@reverse",
        help: "The elements or members in reverse order.",
        resolve: |_| Modifier::Reverse,
    },
    ModifierSignature {
        name: "flatten",
        usage: r#"@flatten:{"deep":false}"#,
        help: "An array with the elements of its inner arrays in their place: one level of them, or all if `deep`.",
        resolve: |options| Modifier::Flatten {
            deep: options.flag("deep"),
        },
    },
    ModifierSignature {
        name: "join",
        usage: r#"@join:{"preserve":false}"#,
        help: "An array of objects as one object. The last value of a key wins, unless `preserve` keeps them all.",
        resolve: |options| Modifier::Join {
            preserve: options.flag("preserve"),
        },
    },
    ModifierSignature {
        name: "keys",
        usage: "@keys",
        help: "An object's keys, as an array.",
        resolve: |_| Modifier::Keys,
    },
    ModifierSignature {
        name: "values",
        usage: "@values",
        help: "An object's values, as an array.",
        resolve: |_| Modifier::Values,
    },
    ModifierSignature {
        name: "tostr",
        usage: "@tostr",
        help: "The value's JSON, as a string.",
        resolve: |_| Modifier::ToStr,
    },
    ModifierSignature {
        name: "fromstr",
        usage: "@fromstr",
        help: "The JSON value that a string holds.",
        resolve: |_| Modifier::FromStr,
    },
    ModifierSignature {
        name: "group",
        usage: "@group",
        help: "An object of arrays as an array of objects.",
        resolve: |_| Modifier::Group,
    },
    ModifierSignature {
        name: "dig",
        usage: "@dig:path",
        help: "All that the path finds at any depth, as an array.",
        resolve: |_| Modifier::Dig,
    },
];

/// The names that make `@name` a modifier rather than a key.
pub(crate) fn modifier_names(options: &Options) -> impl Iterator<Item = &str> {
    let custom = options.modifiers.iter().map(|(name, _)| name.as_str());
    MODIFIERS
        .iter()
        .map(|signature| signature.name)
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
        let signature = MODIFIERS.iter().find(|signature| signature.name == name)?;
        Some((signature.resolve)(&ModifierOptions::new(argument)))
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
