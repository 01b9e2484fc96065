//! The first argument of `format`.

use crate::error::{Error, ErrorKind, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece<'t> {
    Text(&'t str),
    /// `{}`
    Place,
}

/// Ends after an error, which is a brace that is neither doubled nor part of `{}`.
pub(crate) fn pieces(mut rest: &str) -> impl Iterator<Item = Result<Piece<'_>>> {
    std::iter::from_fn(move || {
        let (piece, len) = match rest.as_bytes() {
            [] => return None,
            [b'{', b'}', ..] => (Ok(Piece::Place), 2),
            [b'{', b'{', ..] | [b'}', b'}', ..] => (Ok(Piece::Text(&rest[..1])), 2),
            [b'{' | b'}', ..] => (Err(lone_brace(&rest[..1])), rest.len()),
            _ => {
                let len = rest.find(['{', '}']).unwrap_or(rest.len());
                (Ok(Piece::Text(&rest[..len])), len)
            }
        };
        rest = &rest[len..];
        Some(piece)
    })
}

/// Checks that `template` has a place for each of that many values, and no more.
pub(super) fn check(template: &str, values: usize) -> Result<()> {
    let mut places = 0;
    for piece in pieces(template) {
        places += usize::from(piece? == Piece::Place);
    }
    if places == values {
        return Ok(());
    }
    let plural = |count| if count == 1 { "" } else { "s" };
    let message = format!(
        "the template has {places} place{}, but {values} value{} to fill in",
        plural(places),
        plural(values)
    );
    Err(Error::new(ErrorKind::Value, message)
        .with_help("write one `{}` for each value, as in `format(\"{} of {}\", ready, wanted)`"))
}

fn lone_brace(brace: &str) -> Error {
    let message = format!("the template has a `{brace}` that is not part of `{{}}`");
    Error::new(ErrorKind::Value, message)
        .with_help("write `{}` for the next value, and `{{` or `}}` for a brace")
}
