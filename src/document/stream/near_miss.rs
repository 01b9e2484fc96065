//! Recognises what people pipe in by mistake. Much of it would otherwise parse as YAML.

use crate::document::json::Scanner;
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
pub(crate) fn in_first_line(line: &[u8]) -> Option<Error> {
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
    } else if line.contains(&0) {
        return Some(zero_byte());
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

/// The error for a byte that neither JSON nor YAML may hold.
pub(super) fn zero_byte() -> Error {
    let message = "this has a zero byte, so it is not JSON or YAML in UTF-8";
    Error::new(ErrorKind::Document, message)
        .with_help("if it is UTF-16 with no byte order mark, or UTF-32, save it as UTF-8")
}

/// The error for a line of kubectl's that YAML took for one more key of an object, as happens with
/// `2>&1`. The object is then likely to be incomplete.
pub(crate) fn stray_kubectl_error(json: &[u8]) -> Option<Error> {
    let scanner = Scanner::new();
    let texts = || {
        scanner
            .items(json)
            .filter(|member| member.value.starts_with(b"\""))
    };
    // What has no kind didn't come from kubectl, and may well have a key called `error`.
    if !json.starts_with(b"{") || !texts().any(|member| member.key == b"\"kind\"") {
        return None;
    }
    texts().find_map(|member| {
        let value = scanner.string(member.value, 0);
        kubectl_error(&[&member.name(), &b": "[..], &value].concat())
    })
}

/// The error for a line that kubectl writes when it fails.
pub(super) fn kubectl_error(line: &[u8]) -> Option<Error> {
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
