//! The SARIF 2.1.0 log.

use serde_json::{Value, json};

use super::report::{File, end_position};
use crate::tools::lint::Finding;
use crate::tools::lint::rules::RULES;

pub(super) fn result(file: Option<File<'_>>, finding: &Finding) -> Value {
    let location = file.map(|file| {
        let ((line, column), (end_line, end_column)) = (finding.position(), end_position(file, finding));
        json!({"physicalLocation": {
            "artifactLocation": {"uri": uri(file.name)},
            "region": {"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column},
        }})
    });
    json!({
        "ruleId": finding.rule(),
        "ruleIndex": RULES.iter().position(|rule| rule.name == finding.rule()),
        "level": finding.severity(),
        "message": {"text": message(&format!("{}\nhelp: {}", finding.message(), finding.help()))},
        "locations": Vec::from_iter(location),
    })
}

/// `is_complete` is false if a file couldn't be read.
pub(super) fn log(results: Vec<Value>, is_complete: bool) -> Value {
    let rules = RULES.iter().map(|rule| {
        let details = rule.details.replace('\n', " ");
        json!({
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": details},
            "defaultConfiguration": {"level": rule.severity},
        })
    });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "jobcond", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules)}},
            "invocations": [{"executionSuccessful": is_complete}],
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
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
    let encoded = path
        .trim_start_matches("./")
        .bytes()
        .map(|byte| match byte {
            _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => {
                char::from(byte).to_string()
            }
            _ => format!("%{byte:02X}"),
        });
    [if path.starts_with('/') { "file://" } else { "" }.to_owned()]
        .into_iter()
        .chain(encoded)
        .collect()
}
