//! Findings as an editor shows them.

use std::ops::Range;

use gen_lsp_types::{Diagnostic, DiagnosticSeverity};
use jobcond::Error;
use jobcond::lint::{Finding, Severity};
use jobcond::text::printable;

use super::server::FileView;

impl FileView<'_> {
    pub(super) fn diagnostics(&self) -> Vec<Diagnostic> {
        let of_error = |error: &Error, severity, lead| {
            let message = format!("{lead}: {}", error.message());
            let span = error.span().unwrap_or_default();
            self.remark(span, severity, &message, error.help())
        };
        let mut diagnostics = match self.file.findings() {
            Ok(findings) => findings.iter().map(|it| self.diagnostic(it)).collect(),
            Err(error) => {
                let lead = "no condition is checked";
                vec![of_error(&error, DiagnosticSeverity::Error, lead)]
            }
        };
        // The error itself is a YAML server's to report.
        if let Some(error) = self.file.yaml_error() {
            let lead = "conditions here may go unchecked";
            diagnostics.push(of_error(error, DiagnosticSeverity::Information, lead));
        }
        diagnostics
    }

    pub(super) fn diagnostic(&self, finding: &Finding) -> Diagnostic {
        let severity = match finding.severity() {
            Severity::Error => DiagnosticSeverity::Error,
            _ => DiagnosticSeverity::Warning,
        };
        let (message, help) = (finding.message(), Some(finding.help()));
        Diagnostic {
            code: Some(finding.rule().to_owned().into()),
            ..self.remark(finding.span(), severity, message, help)
        }
    }

    fn remark(
        &self,
        span: Range<usize>,
        severity: DiagnosticSeverity,
        message: &str,
        help: Option<&str>,
    ) -> Diagnostic {
        let mut message = printable(message).into_owned();
        if let Some(help) = help {
            message += &format!("\nhelp: {}", printable(help));
        }
        Diagnostic {
            range: self.document.range(span),
            severity: Some(severity),
            source: Some("jobcond".to_owned()),
            message: message.into(),
            ..Diagnostic::default()
        }
    }
}
