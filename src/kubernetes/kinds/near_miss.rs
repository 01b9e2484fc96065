//! Tells when a group and kind are a slip for another.

/// Whether `typed` was likely meant as `known`, and is not it. Each is a group and a kind.
pub(crate) fn is_near_miss(typed: (&str, &str), known: (&str, &str)) -> bool {
    typed != known && is_like_kind(typed.1, known.1) && is_like_group(typed.0, known.0)
}

/// In another case, as a plural, with its group as kubectl takes it, or one keystroke away.
fn is_like_kind(typed: &str, known: &str) -> bool {
    let typed = typed.trim().rsplit('/').next().unwrap_or_default();
    let typed = typed
        .split('.')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let known = known.to_ascii_lowercase();
    let is_plural = typed.strip_suffix("es") == Some(&known)
        || typed
            .strip_suffix("ies")
            .is_some_and(|stem| known.strip_suffix('y') == Some(stem));
    is_plural || is_within(&typed, &known, 1)
}

fn is_like_group(typed: &str, known: &str) -> bool {
    let typed = typed.trim().to_ascii_lowercase();
    // A custom group has a dot, so any other is a guess at the group of a known kind.
    if !typed.contains('.') || is_within(&typed, known, 2) {
        return true;
    }
    let is_cut_short =
        known.ends_with(&format!(".{typed}")) || known.starts_with(&format!("{typed}."));
    let has_other_ending = match (typed.rsplit_once('.'), known.rsplit_once('.')) {
        (Some((typed, _)), Some((known, _))) => typed == known,
        _ => false,
    };
    // Most groups of Kubernetes itself end so, but `batch` and the core group don't.
    let has_usual_ending = typed
        .strip_suffix(".k8s.io")
        .is_some_and(|stem| stem == known || (stem == "core" && known.is_empty()));
    is_cut_short || has_other_ending || has_usual_ending
}

fn is_within(typed: &str, known: &str, keystrokes: usize) -> bool {
    // Edit distance is quadratic, and both texts may be long.
    const LONGEST_NAME: usize = 253;
    typed.len().max(known.len()) <= LONGEST_NAME
        && typed.len().abs_diff(known.len()) <= keystrokes
        && strsim::osa_distance(typed, known) <= keystrokes
}
