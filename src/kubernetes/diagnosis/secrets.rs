//! Keeps the secrets that a cluster's messages quote out of what is shown.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use regex_automata::meta::Regex;

use crate::kubernetes::verdict::Verdict;

const WITHHELD: &str = "[withheld]";

/// Each is the text before a secret, and a pattern that starts with that text and captures the secret.
/// None can run from one string of a JSON text into the next, or take in an escape.
const SECRETS: [(&str, &str); 2] = [
    // Docker Hub's message about a user's rate limit quotes their access token.
    (
        "pull rate limit as ",
        r#"pull rate limit as [[:print:]&&[^:"]]{0,80}: +([A-Za-z0-9_+/=.-]*[A-Za-z0-9_+/=-])"#,
    ),
    ("dckr_", r"(dckr_[a-z]+_[A-Za-z0-9_+/=-]+)"),
];

/// The text with `[withheld]` in place of each registry token. A JSON text stays valid.
///
/// The texts of a [`Diagnosis`](super::Diagnosis) have been through it, and those of a bare
/// [`Verdict`] have not.
///
/// ```
/// let said = "You have reached your pull rate limit as 'ada': dckr_jti_Zm9v=. You may upgrade";
/// assert_eq!(
///     jobcond::diagnosis::withhold_secrets(said),
///     "You have reached your pull rate limit as 'ada': [withheld]. You may upgrade"
/// );
/// ```
pub fn withhold_secrets(text: &str) -> Cow<'_, str> {
    static STARTS: LazyLock<[Finder<'_>; 2]> =
        LazyLock::new(|| SECRETS.map(|it| Finder::new(it.0)));
    static PATTERNS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new_many(&SECRETS.map(|(_, pattern)| pattern)).expect("the patterns are valid")
    });
    // Nearly every run ends here, and so never compiles the patterns.
    if STARTS.iter().all(|it| it.find(text.as_bytes()).is_none()) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    let mut rest = 0;
    let captures = PATTERNS.captures_iter(text);
    for secret in captures.filter_map(|it| it.get_group(1)) {
        shown += &text[rest..secret.start];
        shown += WITHHELD;
        rest = secret.end;
    }
    Cow::Owned(shown + &text[rest..])
}

impl Verdict<'_> {
    /// The same verdict, after [`withhold_secrets`] on its reason and message.
    #[must_use]
    pub fn without_secrets(self) -> Self {
        self.map_texts(|text| match withhold_secrets(&text) {
            Cow::Borrowed(_) => text,
            Cow::Owned(shown) => Cow::Owned(shown),
        })
    }
}
