//! Reads `--kind`, and matches it with the schemas.

use crate::error::{Error, ErrorKind, Result};
use crate::kubernetes::verdict::qualified_kind;
use crate::text::{abridged, closest, listed};
use crate::tools::lint::{Schema, knowledge};

type Kind<'k> = (&'k str, &'k str);

fn described(schemas: &[Schema]) -> Vec<Kind<'_>> {
    let mut kinds: Vec<_> = schemas.iter().flat_map(Schema::kinds).collect();
    kinds.sort_unstable();
    kinds.dedup();
    kinds
}

fn choice(kinds: &[Kind<'_>]) -> String {
    let flags: Vec<_> = kinds
        .iter()
        .take(12)
        .map(|(group, kind)| format!("`--kind {}`", qualified_kind(group, kind)))
        .collect();
    format!("pass {}", listed(&flags, "or"))
}

fn refusal(message: String, help: String) -> Error {
    Error::new(ErrorKind::NoRule, message).with_help(help)
}

/// Refuses schemas that leave open which kind an expression is for.
pub(super) fn require_one(schemas: &[Schema]) -> Result<()> {
    match &described(schemas)[..] {
        [] | [_] => Ok(()),
        kinds => Err(refusal(
            "the schema describes several kinds".to_owned(),
            choice(kinds),
        )),
    }
}

/// The group and kind that `name` means: one of the schemas' if there are any, else a built-in or any other.
pub(super) fn resolve<'k>(name: &'k str, schemas: &'k [Schema]) -> Result<Kind<'k>> {
    let kind = name.rsplit('/').next().unwrap_or(name);
    let group = name.split_once('/').map(|(group, _)| {
        if matches!(group, "v1" | "core") {
            ""
        } else {
            group
        }
    });
    let described = described(schemas);
    let known = if described.is_empty() {
        knowledge::kinds().collect()
    } else {
        described.clone()
    };
    let in_group = || {
        known
            .iter()
            .copied()
            .filter(|known| group.is_none_or(|group| known.0.eq_ignore_ascii_case(group)))
    };
    let matches: Vec<_> = in_group()
        .filter(|known| known.1.eq_ignore_ascii_case(kind))
        .collect();
    let shown = abridged(name, 100);
    match (&matches[..], group) {
        ([only], _) => Ok(*only),
        ([_, ..], _) => Err(refusal(
            format!("`{shown}` is a kind in several groups"),
            choice(&matches),
        )),
        _ if !described.is_empty() => Err(refusal(
            format!("the schema doesn't describe `{shown}`"),
            choice(&described),
        )),
        (_, Some(group)) if !kind.is_empty() => Ok((group, kind)),
        _ => {
            let help = match closest(kind, in_group().map(|known| known.1)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "give any other as GROUP/KIND, such as `example.com/Render`".to_owned(),
            };
            Err(refusal(format!("`{shown}` is not a built-in kind"), help))
        }
    }
}
