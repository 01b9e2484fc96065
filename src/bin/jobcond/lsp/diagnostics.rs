//! Findings as an editor shows them.

use gen_lsp_types::{Diagnostic, DiagnosticSeverity};
use jobcond::Error;
use jobcond::editor::OpenFile;
use jobcond::lint::{Finding, Severity};
use jobcond::text::printable;

use super::document::Document;

const SOURCE: &str = "jobcond";

pub(super) fn of_file(file: &OpenFile<'_>, document: &Document) -> Vec<Diagnostic> {
    let mut diagnostics = match file.findings() {
        Ok(findings) => findings.iter().map(|it| of_finding(it, document)).collect(),
        Err(error) => vec![of_error(
            &error,
            DiagnosticSeverity::Error,
            "no condition is checked",
            document,
        )],
    };
    // The error itself is a YAML server's to report.
    if let Some(error) = file.yaml_error() {
        let lead = "conditions here may go unchecked";
        diagnostics.push(of_error(
            error,
            DiagnosticSeverity::Information,
            lead,
            document,
        ));
    }
    diagnostics
}

pub(super) fn of_finding(finding: &Finding, document: &Document) -> Diagnostic {
    let severity = match finding.severity() {
        Severity::Error => DiagnosticSeverity::Error,
        _ => DiagnosticSeverity::Warning,
    };
    let message = format!(
        "{}\nhelp: {}",
        printable(finding.message()),
        printable(finding.help())
    );
    Diagnostic {
        range: document.range(finding.span()),
        severity: Some(severity),
        code: Some(finding.rule().to_owned().into()),
        source: Some(SOURCE.to_owned()),
        message: message.into(),
        ..Diagnostic::default()
    }
}

fn of_error(
    error: &Error,
    severity: DiagnosticSeverity,
    lead: &str,
    document: &Document,
) -> Diagnostic {
    let mut message = format!("{lead}: {}", printable(error.message()));
    if let Some(help) = error.help() {
        message += &format!("\nhelp: {}", printable(help));
    }
    Diagnostic {
        range: document.range(error.span().unwrap_or_default()),
        severity: Some(severity),
        source: Some(SOURCE.to_owned()),
        message: message.into(),
        ..Diagnostic::default()
    }
}
