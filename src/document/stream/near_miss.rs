//! Recognises what people pipe in by mistake. Much of it would otherwise parse as YAML.

use crate::error::{Error, ErrorKind};
use crate::text::abridged;

const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];

const KUBECTL_ERROR_STARTS: [&str; 5] = [
    "Error from server",
    "error: ",
    "Error: ",
    "The connection to the server",
    "Unable to connect to the server",
];

/// The error for input that isn't JSON and whose first line is `line`, if that gives it away.
pub fn in_first_line(line: &[u8]) -> Option<Error> {
    if let Some(error) = kubectl_error(line) {
        return Some(error);
    }
    let text = String::from_utf8_lossy(line);
    let text = text.trim_end();
    let is_header = text.contains("  ")
        && text
            .chars()
            .all(|c| c.is_ascii_uppercase() || " -_()".contains(c));

    let (what, help) = if text.starts_with("No resources found") {
        (
            "kubectl saying that it found nothing",
            "check the namespace and the selector",
        )
    } else if text.starts_with("Warning: ") {
        (
            "a warning from kubectl",
            "pipe only its standard output, without `2>&1`",
        )
    } else if is_header || text == "NAME" {
        (
            "kubectl's table output",
            "add `-o json` to the kubectl command",
        )
    } else if text.starts_with("Name:  ") {
        (
            "the output of `kubectl describe`",
            "use `kubectl get ... -o json`",
        )
    } else if text.starts_with('<') || text.starts_with("HTTP/") {
        (
            "an HTML or HTTP response",
            "check the address, and pass only a JSON body",
        )
    } else if line.starts_with(GZIP_MAGIC) {
        return Some(
            Error::new(ErrorKind::Document, "this is a gzip file")
                .with_help("pipe it through `gunzip`"),
        );
    } else if text.starts_with("\u{1b}[") {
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
pub(crate) fn kubectl_error(line: &[u8]) -> Option<Error> {
    let is_error = KUBECTL_ERROR_STARTS
        .iter()
        .any(|start| line.starts_with(start.as_bytes()));
    if !is_error && !is_log_line(line) {
        return None;
    }
    Some(mistake(
        "an error message from kubectl",
        String::from_utf8_lossy(line).trim_end(),
        "fix that command first",
    ))
}

/// klog starts an error or a warning with its level, month and day, as in `E0131 `.
fn is_log_line(line: &[u8]) -> bool {
    match line.get(..6) {
        Some([b'E' | b'W', date @ .., b' ']) => date.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}

fn mistake(what: &str, line: &str, help: &str) -> Error {
    Error::new(
        ErrorKind::Document,
        format!("this is {what}, not JSON or YAML: {}", abridged(line, 200)),
    )
    .with_help(help)
}
