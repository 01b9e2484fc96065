//! The SARIF 2.1.0 log.

use jobcond::lint::{self, Finding, LintRule};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::source_file::SourceFile;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

pub(super) fn result(file: Option<SourceFile<'_>>, finding: &Finding) -> Value {
    json!({
        "ruleId": finding.rule(),
        "ruleIndex": lint::rules().position(|rule| rule.name() == finding.rule()),
        "level": finding.severity(),
        "message": {"text": message(&format!("{}\nhelp: {}", finding.message(), finding.help()))},
        "locations": [location(file, finding)],
    })
}

fn location(file: Option<SourceFile<'_>>, finding: &Finding) -> Value {
    let (line, column) = finding.position();
    let (name, (end_line, end_column)) = match file {
        Some(file) => (file.name.to_owned(), file.end_position(finding)),
        // GitHub needs a file for each result, so an argument is named as standard input is. With
        // no text to underline, its region is just the start.
        None => {
            let argument = finding.field().unwrap_or("expr");
            (format!("<{argument}>"), (line, column))
        }
    };
    json!({"physicalLocation": {
        "artifactLocation": {"uri": uri(&name)},
        "region": {"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column},
    }})
}

/// `is_complete` is false if a file couldn't be read.
pub(super) fn log(results: Vec<Value>, is_complete: bool) -> Value {
    let rules: Vec<_> = lint::rules().map(descriptor).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "jobcond", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": is_complete}],
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}

fn descriptor(rule: &LintRule) -> Value {
    let details = rule.details().replace('\n', " ");
    let help = format!(
        "{details}\n\nFlagged:\njobcond lint {}\n\nFixed:\njobcond lint {}",
        rule.flagged_example(),
        rule.fixed_example()
    );
    json!({
        "id": rule.name(),
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": details},
        "help": {"text": help},
        "defaultConfiguration": {"level": rule.severity()},
    })
}

/// In a message, `{0}` is a placeholder and `[text](target)` a link.
fn message(text: &str) -> String {
    text.replace('{', "{{")
        .replace('}', "}}")
        .replace("](", "\\](")
}

fn uri(path: &str) -> String {
    let path = path.replace(std::path::MAIN_SEPARATOR, "/");
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    let encoded = utf8_percent_encode(path.trim_start_matches("./"), ESCAPED_IN_PATH);
    format!("{scheme}{encoded}")
}
