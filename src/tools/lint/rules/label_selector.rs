//! The syntax of a label or field selector.

use super::{Check, Context, Problem, Rule, Severity, outside_strings, quoted, shown, whole};

pub(super) static RULE: Rule = Rule {
    name: "label-selector",
    severity: Severity::Error,
    summary: "The syntax of a label or field selector",
    details: "A selector joins tests with commas, leaves its values unquoted, and writes sets as `in\n\
        (a, b)` and `notin (a, b)`. Here tests are joined by `&&`, text is quoted, and a list\n\
        has square brackets.",
    flagged: "-e 'status.phase in (Failed, Error)'",
    fixed: r#"-e 'status.phase in ["Failed", "Error"]'"#,
    checks: &[Check::Text(check)],
};

fn check(cx: &Context<'_>, compiles: bool) -> Option<Problem> {
    let text = cx.source.trim();
    let mut depth = 0;
    let commas = outside_strings(text).filter(|&(_, c)| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    });
    let (mut start, mut tests) = (0, Vec::new());
    for end in commas.map(|(at, _)| at).chain([text.len()]) {
        tests.push(requirement(text[start..end].trim())?);
        start = end + 1;
    }
    // `a = 1` and `a != b.c` are selectors too, but mean what they say.
    if compiles && !cx.is_gjson && !text.ends_with(')') {
        return None;
    }
    let meant = tests.join(" && ");
    let meant = if cx.is_gjson {
        cx.setting.translated(&meant).unwrap_or(meant)
    } else {
        meant
    };
    let help = format!(
        "write `{}`; if a shell ate the quotes, put the whole expression in single quotes",
        shown(&meant)
    );
    Some(Problem::new(
        whole(cx.source),
        "this is the syntax of a label selector",
        help,
    ))
}

/// One test of a selector, in this language.
fn requirement(text: &str) -> Option<String> {
    let is_word = |word: &str| {
        !word.is_empty()
            && word
                .chars()
                .all(|c| c.is_alphanumeric() || "_-./".contains(c))
    };
    for (written, meant) in [(" notin", "not in"), (" in", "in")] {
        let Some((key, set)) = text
            .split_once(written)
            .filter(|(key, _)| is_word(key.trim()))
        else {
            continue;
        };
        let Some(set) = set
            .trim()
            .strip_prefix('(')
            .and_then(|set| set.strip_suffix(')'))
        else {
            continue;
        };
        let values = set
            .split(',')
            .map(str::trim)
            .map(|value| (is_word(value) && !value.contains('.')).then(|| quoted(value)));
        return Some(format!(
            "{} {meant} [{}]",
            key.trim(),
            values.collect::<Option<Vec<_>>>()?.join(", ")
        ));
    }
    let (key, value) = text.split_once('=')?;
    let (key, operator) = key.strip_suffix('!').map_or((key, "=="), |key| (key, "!="));
    let is_plain = matches!(value, "true" | "false") || value.parse::<i64>().is_ok();
    (is_word(key) && is_word(value)).then(|| {
        format!(
            "{key} {operator} {}",
            if is_plain {
                value.to_owned()
            } else {
                quoted(value)
            }
        )
    })
}
