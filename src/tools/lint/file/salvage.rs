//! Makes YAML of half-typed text, by blanking the lines that are in the way. Every byte keeps its place.

use std::borrow::Cow;
use std::ops::Range;

use super::entry_lines::{entry_of, lines_back_from};
use super::objects::{malformed, objects, pieces};
use super::recognise::{
    has_head_of_rule_file, is_rule_file, may_have_conditions, mentions_conditions,
};
use super::scan::{check, split_byte_order_mark};
use super::swallowed;
use crate::document::yaml;
use crate::error::{Error, ErrorKind, Result};
use crate::sort;
use crate::tools::lint::finding::Finding;
use crate::tools::lint::katib::KatibTemplate;
use crate::tools::lint::raw_text::is_helm_template;
use crate::tools::lint::rules::{is_about_absence, unquoted_yaml};
use crate::tools::lint::setting::LintConfig;

/// A parser may notice a fault this many lines after it, not counting empty ones.
const LINES_TO_NOTICE: usize = 2;
/// Each try parses the text again, so both are bounded. docs/editor.md states the first.
const MOST_LINES_BLANKED: usize = 8;
const MOST_BYTES_TRIED: usize = 8 << 20;

#[derive(Debug)]
pub(crate) struct Salvaged<'t> {
    pub(crate) text: Cow<'t, str>,
    /// The first fault that isn't among `unquoted`.
    pub(crate) error: Option<Error>,
    /// The faults that an unquoted expression explains.
    unquoted: Vec<Finding>,
}

impl<'t> Salvaged<'t> {
    /// `None` if the text is not for the linter.
    pub(crate) fn of(config: &LintConfig, text: &'t str) -> Option<Self> {
        if !may_have_conditions(text) {
            return None;
        }
        let mut salvaged = Self {
            text: Cow::Borrowed(text),
            error: None,
            unquoted: Vec::new(),
        };
        if let Some(fault) = first_fault(config, text) {
            if !mentions_conditions(text) {
                return None;
            }
            salvaged.blank_faults(config, fault);
            // Argo Rollouts has conditions under the same keys, and many a tool has `rules`.
            let names_ours = text.contains("trialTemplate")
                || text.contains("Workflow")
                || has_head_of_rule_file(split_byte_order_mark(text).1);
            if !names_ours && !has_trial_or_rules(config, &salvaged.text) {
                return None;
            }
        }
        Some(salvaged)
    }

    pub(crate) fn findings(&self, config: &LintConfig) -> Result<Vec<Finding>> {
        let is_whole = matches!(self.text, Cow::Borrowed(_));
        let mut findings = check(config, &self.text)?.unwrap_or_default();
        if !is_whole {
            findings.retain(|finding| !is_about_absence(finding));
            findings.extend(self.unquoted.iter().cloned());
            sort::by_key(&mut findings, |finding| finding.span().start);
        }
        Ok(findings)
    }

    fn blank_faults(&mut self, config: &LintConfig, first: Fault) {
        let tries = MOST_BYTES_TRIED / (self.text.len() * (LINES_TO_NOTICE + 1));
        let mut lines_left = MOST_LINES_BLANKED.min(tries);
        let mut next = Some(first);
        while let Some(fault) = next.take() {
            self.note(config, &fault);
            let mended = match fault.error.kind() {
                ErrorKind::Document if lines_left > 0 => without_line(config, &self.text, fault.at),
                _ => None,
            };
            let Some((text, later)) = mended else {
                // The documents before it are still good.
                let document = self.text[..fault.at].rfind("\n---").unwrap_or(0);
                self.text = blanked(&self.text, document..self.text.len()).into();
                return;
            };
            (self.text, next) = (text.into(), later);
            lines_left -= 1;
        }
    }

    fn note(&mut self, config: &LintConfig, fault: &Fault) {
        let unquoted = swallowed::at_syntax_error(&self.text, fault.at, &config.options);
        match unquoted.filter(|problem| !is_helm_template(&self.text[problem.span.clone()])) {
            Some(problem) => {
                let finding = unquoted_yaml::RULE.finding(problem);
                self.unquoted.push(finding.in_source(&self.text));
            }
            None if self.error.is_none() => self.error = Some(fault.error.clone()),
            None => {}
        }
    }
}

fn has_trial_or_rules(config: &LintConfig, text: &str) -> bool {
    let (_, body) = split_byte_order_mark(text);
    yaml::documents(body, &config.options.limits)
        .flatten()
        .any(|tree| {
            is_rule_file(tree.root())
                || objects(tree.root()).any(|it| KatibTemplate::of(it).is_some())
        })
}

struct Fault {
    error: Error,
    at: usize,
}

fn first_fault(config: &LintConfig, text: &str) -> Option<Fault> {
    let (mark, body) = split_byte_order_mark(text);
    pieces(body).into_iter().find_map(|piece| {
        let piece = piece.start + mark.len()..piece.end + mark.len();
        let mut documents = yaml::documents(&text[piece.clone()], &config.options.limits);
        let error = malformed(documents.find_map(Result::err)?, &piece, text);
        let at = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
        Some(Fault { error, at })
    })
}

/// The text without the line near `at` whose loss gets the parser furthest, and its next fault.
fn without_line(config: &LintConfig, text: &str, at: usize) -> Option<(String, Option<Fault>)> {
    let mut best = None;
    let mut furthest = at;
    for line in lines_back_from(text, at).take(LINES_TO_NOTICE + 1) {
        let tried = blanked(text, entry_of(text, line));
        let Some(fault) = first_fault(config, &tried) else {
            return Some((tried, None));
        };
        if fault.at > furthest {
            furthest = fault.at;
            best = Some((tried, Some(fault)));
        }
    }
    best
}

fn blanked(text: &str, range: Range<usize>) -> String {
    let blank = |byte| match byte {
        b'\r' | b'\n' => char::from(byte),
        _ => ' ',
    };
    let spaces: String = text[range.clone()].bytes().map(blank).collect();
    [&text[..range.start], &spaces, &text[range.end..]].concat()
}
