//! Tells which texts about workloads are alike, and writes those as one.
//!
//! Two texts are alike if they differ only in numbers, ids, and the names of their own workloads and Pods.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use jobcond::Diagnosis;

/// More spellings of one word end in an ellipsis.
const MOST_SPELLINGS: usize = 3;

/// Kubernetes ends a generated name with five of these.
const GENERATED: &str = "bcdfghjklmnpqrstvwxz2456789";
const GENERATED_LEN: usize = 5;
const LONGEST_GENERATED: usize = 63;

/// A shorter word of hexadecimal digits may be a name.
const SHORTEST_ID: usize = 8;

/// What is left of a text without the parts that vary among alike workloads.
pub(super) struct Shape {
    /// Without ids and the workload's own names.
    pub(super) with_numbers: Vec<String>,
    /// Without numbers too.
    pub(super) bare: Vec<String>,
}

impl Shape {
    pub(super) fn of(text: &str, workload: &Diagnosis) -> Self {
        let pods = workload.causes.iter().flat_map(|cause| cause.pods());
        let pods: HashSet<_> = pods.map(String::as_str).collect();
        let name = workload.name.as_deref().unwrap_or_default();

        let mut with_numbers = Vec::new();
        let mut follows_pod = false;
        for piece in pieces(text) {
            let after_name = piece.strip_prefix(name).filter(|_| !name.is_empty());
            let after_name = after_name.filter(|it| it.is_empty() || it.starts_with('-'));
            // No word has a bracket, so none is taken for a placeholder.
            with_numbers.push(match (after_name, generated_from(piece)) {
                _ if pods.contains(piece) => "<pod>".to_owned(),
                (Some(_), Some(_)) => "<pod>".to_owned(),
                // A Pod that was refused is in no cause, and its name may have only the start of a long one.
                (Some(_), None) if follows_pod => "<pod>".to_owned(),
                _ if follows_pod && piece.len() == LONGEST_GENERATED => "<pod>".to_owned(),
                _ if is_id(piece) => "<id>".to_owned(),
                _ if workload.namespace.as_deref() == Some(piece) => "<namespace>".to_owned(),
                (Some(rest), None) => format!("<name>{rest}"),
                (None, Some(start)) => format!("{start}<generated>"),
                (None, None) => piece.to_owned(),
            });
            if piece.starts_with(char::is_alphanumeric) {
                follows_pod = ["pod", "pods", "Pod"].contains(&piece);
            }
        }
        let bare = with_numbers.iter().map(|it| without_numbers(it)).collect();
        Self { with_numbers, bare }
    }
}

/// Texts of one [`Shape`] as one, with each word that differs in braces: `secret "{db-1|db-2}" not found`.
pub(super) fn merged<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut columns = Vec::<Vec<&str>>::new();
    for text in texts {
        for (position, piece) in pieces(text).enumerate() {
            match columns.get_mut(position) {
                None => columns.push(vec![piece]),
                Some(seen) if seen.len() > MOST_SPELLINGS || seen.contains(&piece) => {}
                Some(seen) => seen.push(piece),
            }
        }
    }
    let words = columns.iter().map(|spellings| match &spellings[..] {
        [only] => (*only).to_owned(),
        few if few.len() <= MOST_SPELLINGS => format!("{{{}}}", few.join("|")),
        many => format!("{{{}|...}}", many[..2].join("|")),
    });
    words.collect()
}

/// The items that share a key, in the order of the first of each.
pub(super) fn grouped<T, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut positions = HashMap::new();
    let mut groups = Vec::<Vec<T>>::new();
    for item in items {
        let position = *positions.entry(key(&item)).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(item);
    }
    groups
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '-' || c == '.'
}

/// The words, and what lies between them. A full stop at the end of a word is no part of it.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let len = if text.chars().next()?.is_alphanumeric() {
            let end = text.find(|c| !is_in_word(c)).unwrap_or(text.len());
            text[..end].trim_end_matches('.').len()
        } else {
            text.find(char::is_alphanumeric).unwrap_or(text.len())
        };
        let (piece, rest) = text.split_at(len);
        text = rest;
        Some(piece)
    })
}

/// The start of a name such as `etl-7xk2p` or `kube-api-access-9zq4d`.
fn generated_from(word: &str) -> Option<&str> {
    let (start, end) = word.rsplit_once('-')?;
    let is_generated = end.len() == GENERATED_LEN && end.chars().all(|c| GENERATED.contains(c));
    // Five digits are more often a number.
    (is_generated && end.contains(char::is_alphabetic)).then_some(start)
}

/// A uid, or the id of a container.
fn is_id(word: &str) -> bool {
    word.len() >= SHORTEST_ID
        && word.chars().all(|c| c.is_ascii_hexdigit() || c == '-')
        && word.contains(char::is_numeric)
}

/// A number may have a fraction, and a duration several units, so `1.5` and `2m40s` are each one.
fn without_numbers(word: &str) -> String {
    let is_of_duration = |c: char| c.is_ascii_digit() || ".hms".contains(c);
    if word.starts_with(|c: char| c.is_ascii_digit())
        && word.ends_with('s')
        && word.chars().all(is_of_duration)
    {
        return "<duration>".to_owned();
    }
    let mut bare = String::new();
    for c in word.chars() {
        let is_in_number = bare.ends_with('0');
        match c {
            '0'..='9' | '.' if is_in_number => {}
            '0'..='9' => bare.push('0'),
            c => bare.push(c),
        }
    }
    bare
}
