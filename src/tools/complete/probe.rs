//! Makes a whole expression of half-typed text, so that the linter can say what fits at its end.

use super::site::unclosed_brackets;
use crate::options::{Dialect, Options};
use crate::syntax::{self, Infix, Token};
use crate::tools::lint::known::{self, ComparedField, KnownKey};
use crate::tools::lint::setting::Setting;

/// What stands in for the arguments that have yet to be typed. A few functions take only literals.
const FILLERS: [&str; 2] = ["x", "\"x\""];

/// The keys that could follow `before`.
pub(super) fn known_keys(before: &str, setting: &Setting<'_>, options: &Options) -> Vec<KnownKey> {
    let before = last_test(before, options);
    let mut probes = probes(&format!("{before}x"), options).into_iter();
    probes
        .find_map(|probe| known::keys(setting, &probe, before.len()))
        .unwrap_or_default()
}

/// The field that a text after `before` would be compared with.
pub(super) fn compared_field(
    before: &str,
    setting: &Setting<'_>,
    options: &Options,
) -> Option<ComparedField> {
    let before = last_test(before, options);
    let literal = match options.dialect {
        Dialect::Jobcond | Dialect::Gjson => "\"x\"",
        Dialect::Argo => "x",
    };
    let mut probes = probes(&format!("{before}{literal}"), options).into_iter();
    probes.find_map(|probe| known::compared_field(setting, &probe, before.len()))
}

/// What follows the last `&&` or `||` outside brackets, so that a mistake before it is no hindrance.
fn last_test<'t>(text: &'t str, options: &Options) -> &'t str {
    let (mut start, mut depth) = (0, 0_usize);
    for (token, span) in syntax::tokens(text, options) {
        match token {
            Token::Infix(Infix::And | Infix::Or) if depth == 0 => start = span.end(),
            _ if token.opens_bracket() => depth += 1,
            _ if token.closes_bracket() => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    &text[start..]
}

/// `text` with its brackets closed, once for each filler.
fn probes(text: &str, options: &Options) -> Vec<String> {
    let open = unclosed_brackets(text, &syntax::tokens(text, options)).unwrap_or_default();
    let closed = |filler| {
        let mut probe = text.to_owned();
        for bracket in open.iter().rev() {
            probe += &format!(", {filler}").repeat(bracket.arguments_to_come);
            probe.extend(bracket.closer);
        }
        probe
    };
    let mut probes = FILLERS.map(closed).to_vec();
    probes.dedup();
    probes
}
