//! Recognises what people pipe in by mistake. Much of it would otherwise parse as YAML.

use crate::error::{Error, ErrorKind};
use crate::text::abridged;

/// The error for input that isn't JSON and whose first line is `line`, if that gives it away.
pub(in crate::cli) fn recognise(line: &[u8]) -> Option<Error> {
    if let Some(error) = kubectl_error(line) {
        return Some(error);
    }
    let text = String::from_utf8_lossy(line);
    let text = text.trim_end();
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| text.starts_with(prefix));
    let is_header = text.contains("  ")
        && text
            .chars()
            .all(|c| c.is_ascii_uppercase() || " -_()".contains(c));

    let (what, help) = if starts(&["No resources found"]) {
        (
            "kubectl saying that it found nothing",
            "check the namespace and the selector",
        )
    } else if starts(&["Warning: "]) {
        (
            "a warning from kubectl",
            "pipe only its standard output, without `2>&1`",
        )
    } else if is_header || text == "NAME" {
        (
            "kubectl's table output",
            "add `-o json` to the kubectl command",
        )
    } else if starts(&["Name:  "]) {
        (
            "the output of `kubectl describe`",
            "use `kubectl get ... -o json`",
        )
    } else if starts(&["<", "HTTP/"]) {
        (
            "an HTML or HTTP response",
            "check the address, and pass only a JSON body",
        )
    } else if line.starts_with(&[0x1f, 0x8b]) {
        return Some(
            Error::new(ErrorKind::Document, "this is a gzip file")
                .with_help("pipe it through `gunzip`"),
        );
    } else if starts(&["\u{1b}["]) {
        (
            "text with terminal colours",
            "turn colour off in the command that wrote it",
        )
    } else {
        return None;
    };
    Some(mistake(what, text, help))
}

/// The error for a line that kubectl writes when it fails.
pub(in crate::cli) fn kubectl_error(line: &[u8]) -> Option<Error> {
    let starts = [
        "Error from server",
        "error: ",
        "Error: ",
        "The connection to the server",
        "Unable to connect to the server",
    ];
    let is_log_line = matches!(line, [b'E' | b'W', a, b, c, d, b' ', ..] if [a, b, c, d].iter().all(|digit| digit.is_ascii_digit()));
    (is_log_line
        || starts
            .iter()
            .any(|start| line.starts_with(start.as_bytes())))
    .then(|| {
        mistake(
            "an error message from kubectl",
            String::from_utf8_lossy(line).trim_end(),
            "fix that command first",
        )
    })
}

fn mistake(what: &str, line: &str, help: &str) -> Error {
    Error::new(
        ErrorKind::Document,
        format!("this is {what}, not JSON or YAML: {}", abridged(line, 200)),
    )
    .with_help(help)
}
