//! Tells a uid from what was put in its place before a dump was shared.

const WORDS: [&str; 6] = ["redact", "hidden", "masked", "removed", "omitted", "censor"];

/// Whether it is empty, or such as `REDACTED`, `<uid>`, `***`, `xxxx` or all zeros.
pub(crate) fn is_placeholder(uid: &str) -> bool {
    let has_word = |word: &&str| {
        let mut parts = uid.as_bytes().windows(word.len());
        parts.any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
    };
    let is_filler = |c: char| matches!(c, '0' | 'x' | 'X') || !c.is_alphanumeric();
    let is_hexadecimal = |byte: u8| byte.is_ascii_hexdigit() || byte == b'-';
    uid.chars().all(is_filler)
        || uid.starts_with(['<', '['])
        || (!uid.bytes().all(is_hexadecimal) && WORDS.iter().any(has_word))
}
