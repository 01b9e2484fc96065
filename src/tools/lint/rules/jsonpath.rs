//! JSONPath, or another habit from kubectl.

use super::{Check, Context, Problem, Rule, Severity, outside_strings, shown, whole};

pub(super) static RULE: Rule = Rule {
    name: "jsonpath",
    severity: Severity::Error,
    summary: "JSONPath, or another habit from kubectl",
    details: "`kubectl -o jsonpath` and `kubectl wait --for` have a language of their own. Here a path\n\
        has no braces and no leading dot, an index is `.0`, every element is `.#`, and a filter\n\
        is `.#(...)`.",
    flagged: r#"-e '{.status.conditions[?(@.type=="Ready")].status}'"#,
    fixed: r#"-e 'status.conditions.#(type=="Ready").status'"#,
    checks: &[Check::Text(check)],
};

fn check(cx: &Context<'_>, compiles: bool) -> Option<Problem> {
    let text = cx.source.trim().trim_start_matches("--for=");
    if compiles && !cx.is_gjson && !text.starts_with("{$.") {
        return None;
    }
    if let Some(wanted) = text
        .strip_prefix("condition=")
        .filter(|rest| !rest.starts_with(['=', '"']))
    {
        let (kind, status) = wanted.split_once('=').unwrap_or((wanted, "True"));
        let (kind, status) = (
            shown(kind),
            if status.eq_ignore_ascii_case("false") {
                "False"
            } else {
                "True"
            },
        );
        let help = if cx.is_gjson {
            format!(r#"write `status.conditions.#(type=="{kind}")#|#(status=="{status}")#`"#)
        } else {
            format!(r#"write `condition("{kind}", "{status}")`"#)
        };
        return Some(Problem::new(
            whole(cx.source),
            "this is the syntax of `kubectl wait --for`",
            help,
        ));
    }
    let has_subscript = outside_strings(text).any(|(at, c)| {
        let is_filter = text[at..].starts_with("[?(");
        is_filter
            || c == '['
                && text[..at].ends_with(|c: char| c.is_alphanumeric() || c == ']')
                && !text[..at].ends_with(" in")
                && text[at + 1..]
                    .starts_with(|c: char| c.is_ascii_digit() || "?*-:'\"]".contains(c))
    });
    let starts = ["{.", "{$.", "{range ", "jsonpath="]
        .iter()
        .any(|start| text.starts_with(start))
        || (text.starts_with('.') && !text.starts_with(".."))
        || (cx.is_gjson && text.starts_with("$."));
    (starts || has_subscript).then(|| {
        Problem::new(
            whole(cx.source),
            "this is JSONPath, which is another language",
            r#"drop the braces and the leading `.` or `$.`; write `[0]` as `.0`, `[*]` as `.#`, and `[?(@.type=="X")]` as `.#(type=="X")`"#,
        )
    })
}
