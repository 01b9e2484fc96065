//! Prints findings for a terminal, as JSON, as GitHub annotations or as SARIF.

use clap::ValueEnum;
use jobcond::lint::{Finding, Severity};
use serde::Serialize;

use super::source_file::SourceFile;
use super::{github, sarif};
use crate::output::{Console, Exit, Failure, Line};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum FindingFormat {
    /// Each finding with its place underlined
    Text,
    /// A line of JSON for each finding
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// One SARIF 2.1.0 log, for code scanning
    Sarif,
}

#[derive(Serialize)]
struct FindingLine<'a> {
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

impl<'a> FindingLine<'a> {
    fn new(file: Option<SourceFile<'a>>, finding: &'a Finding) -> Self {
        let (line, column) = finding.position();
        Self {
            rule: finding.rule(),
            severity: finding.severity(),
            message: finding.message(),
            help: finding.help(),
            file: file.map(|file| file.name),
            field: finding.field(),
            line,
            column,
            fixable: is_fixable(file, finding),
        }
    }
}

/// `--fix` can't change an argument.
fn is_fixable(file: Option<SourceFile<'_>>, finding: &Finding) -> bool {
    file.is_some() && !finding.fix().is_empty()
}

pub(crate) fn drawn(finding: &Finding) -> Vec<Line> {
    Line::of_drawing(&finding.render_styled()).collect()
}

pub(super) struct FindingPrinter {
    format: FindingFormat,
    found: usize,
    fixable: usize,
    sarif_results: Vec<serde_json::Value>,
}

impl FindingPrinter {
    pub(super) fn new(format: FindingFormat) -> Self {
        Self {
            format,
            found: 0,
            fixable: 0,
            sarif_results: Vec::new(),
        }
    }

    pub(super) fn print(
        &mut self,
        file: Option<SourceFile<'_>>,
        findings: Vec<Finding>,
        console: &mut Console,
    ) -> Result<(), Failure> {
        for mut finding in findings {
            self.found += 1;
            if is_fixable(file, &finding) {
                self.fixable += 1;
            }
            if let Some(file) = file {
                finding = finding.with_origin(file.name);
            }
            match self.format {
                FindingFormat::Text => {
                    console.lines(drawn(&finding))?;
                    console.line("")?;
                }
                FindingFormat::Json => console.json(&FindingLine::new(file, &finding))?,
                FindingFormat::Github => {
                    console.workflow_command(&github::annotation(file, &finding))?
                }
                FindingFormat::Sarif => self.sarif_results.push(sarif::result(file, &finding)),
            }
        }
        Ok(())
    }

    /// Prints findings to standard error, when standard output has the fixed text.
    pub(super) fn print_aside(
        &mut self,
        name: &str,
        findings: Vec<Finding>,
        console: &mut Console,
    ) {
        self.found += findings.len();
        self.format = FindingFormat::Text;
        for finding in findings {
            console.asides(drawn(&finding.with_origin(name)));
            console.aside("");
        }
    }

    pub(super) fn finish(self, has_fixed: bool, console: &mut Console) -> Result<Exit, Failure> {
        match self.format {
            FindingFormat::Text if self.found > 0 => console.aside(self.summary(has_fixed)),
            FindingFormat::Sarif => {
                console.json(&sarif::log(self.sarif_results, !console.had_errors()))?
            }
            FindingFormat::Text | FindingFormat::Json | FindingFormat::Github => {}
        }
        Ok(if self.found == 0 {
            Exit::Success
        } else {
            Exit::Negative
        })
    }

    fn summary(&self, has_fixed: bool) -> String {
        let mut summary = match self.found {
            1 => "1 finding".to_owned(),
            found => format!("{found} findings"),
        };
        if self.fixable > 0 && !has_fixed {
            summary += &format!(", {} fixable with `--fix`", self.fixable);
        }
        summary + "; `jobcond lint --explain NAME` describes a rule"
    }
}
