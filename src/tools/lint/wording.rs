//! Helps to word messages, and to guess what a user meant.

use crate::text::{abridged, listed};

/// The user's own text, short enough for a message.
pub(crate) fn shown(text: &str) -> String {
    abridged(text, 120).into_owned()
}

/// Names in backticks, as in a sentence, without repeats.
pub(crate) fn listed_names<'n>(
    all: impl IntoIterator<Item = &'n str>,
    conjunction: &str,
) -> String {
    const MOST: usize = 24;
    let mut names = Vec::new();
    for name in all {
        if names.len() == MOST {
            names.push("others".to_owned());
            break;
        }
        let name = format!("`{}`", shown(name));
        if !names.contains(&name) {
            names.push(name);
        }
    }
    listed(&names, conjunction)
}

/// Whether, case aside, they are the same or one keystroke apart.
pub(crate) fn is_near_miss(typed: &str, meant: &str) -> bool {
    let (typed, meant) = (typed.to_lowercase(), meant.to_lowercase());
    typed == meant || is_one_keystroke(&typed, &meant)
}

/// Whether one character was added, dropped, changed or swapped with the next.
pub(crate) fn is_one_keystroke(typed: &str, meant: &str) -> bool {
    // Edit distance is quadratic, and what was typed may be long.
    typed.len().abs_diff(meant.len()) <= 1 && strsim::osa_distance(typed, meant) == 1
}
