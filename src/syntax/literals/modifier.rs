//! Modifiers, with their arguments read. As in gjson, an option that makes no sense is ignored.

use serde_json::Value;

use crate::options::Options;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Modifier {
    Ugly,
    Pretty(Pretty),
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

impl Modifier {
    /// `None` for one that passes every value on: `@this`, and `@valid`, as all values here are.
    pub(crate) fn new(name: &str, argument: &str, options: &Options) -> Option<Self> {
        if let Some(index) = options
            .modifiers
            .iter()
            .position(|(custom, _)| custom == name)
        {
            return Some(Self::Custom {
                index,
                argument: argument.to_owned(),
            });
        }
        let settings = if argument.is_empty() {
            Value::Null
        } else {
            serde_json::from_str(argument).unwrap_or_default()
        };
        let flag = |name| match &settings[name] {
            Value::String(text) => ["1", "t", "true"].contains(&text.to_lowercase().as_str()),
            Value::Number(number) => number.as_f64() != Some(0.0),
            other => other == true,
        };
        let spaces = |name| {
            Some(
                settings[name]
                    .as_str()?
                    .replace(|c| !matches!(c, ' ' | '\t' | '\r' | '\n'), ""),
            )
        };
        Some(match name {
            "ugly" => Self::Ugly,
            "pretty" => Self::Pretty(Pretty {
                indent: spaces("indent").unwrap_or_else(|| "  ".to_owned()),
                prefix: spaces("prefix").unwrap_or_default(),
                sort_keys: flag("sortKeys"),
                width: settings["width"]
                    .as_f64()
                    .map_or(80, |width| width as usize),
            }),
            "reverse" => Self::Reverse,
            "flatten" => Self::Flatten { deep: flag("deep") },
            "join" => Self::Join {
                preserve: flag("preserve"),
            },
            "keys" => Self::Keys,
            "values" => Self::Values,
            "tostr" => Self::ToStr,
            "fromstr" => Self::FromStr,
            "group" => Self::Group,
            _ => return None,
        })
    }
}
