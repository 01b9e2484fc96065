//! The small functions that scripts are made of. Their text is in `helpers.lua`.

use std::collections::BTreeSet;

/// In the order of `helpers.lua`, where each uses only those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::tools::export) enum Helper {
    Get,
    Number,
    Default,
    Choose,
    Holds,
    IsIn,
    Equal,
    Compare,
    Calculate,
    StartsWith,
    Len,
    Length,
    List,
    Map,
    Filter,
    Find,
    All,
    Contains,
    Condition,
    Entries,
    Values,
    Best,
    Max,
    Min,
    Sum,
    FirstText,
}

impl Helper {
    pub(super) fn source(self) -> &'static str {
        let mut all = include_str!("helpers.lua").trim_end().split("\n\n");
        all.nth(self as usize).expect("each helper is in the file")
    }

    pub(super) fn name(self) -> &'static str {
        let signature = self.source().trim_start_matches("local function ");
        signature
            .split_once('(')
            .map_or(signature, |(name, _)| name)
    }

    /// Whether some Lua calls it.
    pub(in crate::tools::export) fn is_in(self, code: &str) -> bool {
        code.contains(&format!("{}(", self.name()))
    }

    /// Adds it, and the helpers that it uses.
    pub(super) fn add_to(self, used: &mut BTreeSet<Self>) {
        let needs: &[Self] = match self {
            Self::Equal | Self::Compare | Self::Sum => &[Self::Number],
            Self::All => &[Self::Find],
            Self::Contains => &[Self::Find, Self::Equal],
            Self::Condition => &[Self::Find, Self::Get],
            Self::Values => &[Self::Map, Self::Entries],
            Self::Max | Self::Min => &[Self::Best, Self::Values, Self::Number],
            _ => &[],
        };
        if used.insert(self) {
            for helper in needs {
                helper.add_to(used);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variants_are_in_step_with_the_file() {
        for (helper, name) in [
            (Helper::Get, "get"),
            (Helper::Find, "find"),
            (Helper::FirstText, "first_text"),
        ] {
            assert_eq!(helper.name(), name);
        }
    }
}
