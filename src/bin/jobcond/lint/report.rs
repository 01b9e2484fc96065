//! Prints findings for a terminal, as JSON, as GitHub annotations or as SARIF.

use clap::ValueEnum;
use serde::Serialize;

use super::sarif;
use crate::cli::{Console, Exit, Failure};
use crate::text::printable;
use crate::tools::lint::{Finding, Severity};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    /// Each finding with its place underlined
    Text,
    /// A line of JSON for each finding
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// One SARIF 2.1.0 log, for code scanning
    Sarif,
}

/// The file that findings are in.
#[derive(Clone, Copy)]
pub(super) struct File<'a> {
    pub(super) name: &'a str,
    pub(super) text: &'a str,
}

#[derive(Serialize)]
struct Line<'a> {
    rule: &'a str,
    severity: Severity,
    message: &'a str,
    help: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<&'a str>,
    line: usize,
    column: usize,
    fixable: bool,
}

pub(super) struct Report {
    format: Format,
    found: usize,
    fixable: usize,
    sarif_results: Vec<serde_json::Value>,
}

impl Report {
    pub(super) fn new(format: Format) -> Self {
        Self {
            format,
            found: 0,
            fixable: 0,
            sarif_results: Vec::new(),
        }
    }

    pub(super) fn add(
        &mut self,
        file: Option<File<'_>>,
        findings: &[Finding],
        console: &mut Console,
    ) -> Result<(), Failure> {
        for finding in findings {
            let (name, fixable) = (
                file.map(|file| file.name),
                file.is_some() && finding.is_fixable(),
            );
            self.found += 1;
            self.fixable += usize::from(fixable);
            match self.format {
                Format::Text => {
                    let drawn =
                        finding.render_with(&console.out_renderer(), name.or(finding.field()));
                    console.line(format_args!("{drawn}\n"))?;
                }
                Format::Json => {
                    let (line, column) = finding.position();
                    let (rule, severity, field) =
                        (finding.rule(), finding.severity(), finding.field());
                    let (message, help) = (finding.message(), finding.help());
                    console.json(&Line {
                        rule,
                        severity,
                        message,
                        help,
                        file: name,
                        field,
                        line,
                        column,
                        fixable,
                    })?;
                }
                Format::Github => console.line(annotation(file, finding))?,
                Format::Sarif => self.sarif_results.push(sarif::result(file, finding)),
            }
        }
        Ok(())
    }

    /// Counts findings and prints them to standard error, when standard output has the fixed text.
    pub(super) fn add_aside(&mut self, name: &str, findings: &[Finding], console: &mut Console) {
        self.found += findings.len();
        self.format = Format::Text;
        for finding in findings {
            console.aside(format_args!(
                "{}\n",
                finding.render_with(&console.err_renderer(), Some(name))
            ));
        }
    }

    pub(super) fn finish(self, has_fixed: bool, console: &mut Console) -> Result<Exit, Failure> {
        if self.format == Format::Sarif {
            console.json(&sarif::log(self.sarif_results, !console.had_errors()))?;
        } else if self.format == Format::Text && self.found > 0 {
            let noun = if self.found == 1 {
                "finding"
            } else {
                "findings"
            };
            let fixable = if self.fixable > 0 && !has_fixed {
                format!(", {} fixable with `--fix`", self.fixable)
            } else {
                String::new()
            };
            console.aside(format_args!(
                "{} {noun}{fixable}; `jobcond lint --explain NAME` describes a rule",
                self.found
            ));
        }
        Ok(if self.found == 0 {
            Exit::Success
        } else {
            Exit::Negative
        })
    }
}

/// The line and column just past a finding's span.
pub(super) fn end_position(file: File<'_>, finding: &Finding) -> (usize, usize) {
    let (line, column) = finding.position();
    match crate::text::line_and_column(file.text[finding.span()].as_bytes(), usize::MAX) {
        (1, past) => (line, column + past - 1),
        (lines, past) => (line + lines - 1, past),
    }
}

/// A workflow command. Its own separators are percent-encoded, so no text can start another.
fn annotation(file: Option<File<'_>>, finding: &Finding) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let place = file.map_or_else(String::new, |file| {
        let name = data(file.name).replace(':', "%3A").replace(',', "%2C");
        let ((line, column), (end_line, end_column)) =
            (finding.position(), end_position(file, finding));
        // GitHub takes columns only within one line, and counts the last one in.
        let columns = if line == end_line {
            format!("col={column},endColumn={},", column.max(end_column - 1))
        } else {
            String::new()
        };
        format!("file={name},line={line},endLine={end_line},{columns}")
    });
    let (severity, rule) = (finding.severity(), finding.rule());
    format!(
        "::{severity} {place}title={rule}::{}%0Ahelp: {}",
        data(finding.message()),
        data(finding.help())
    )
}
