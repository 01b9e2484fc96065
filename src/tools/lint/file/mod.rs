//! Lints whole files: Katib Experiments and Trials, and rule files, as YAML or JSON.

mod comments;
mod fix;
mod rule_file;
mod swallowed;

use std::collections::HashSet;
use std::ops::Range;

use super::Linter;
use super::finding::{Finding, Problem};
use super::katib::{self, CONDITION_KEYS, Field, Tree};
use super::rules::{Rule, unquoted_yaml};
use crate::document::yaml::{self, Node};
use crate::error::Result;

/// Each finding costs a scan for its line, so a huge file must not have very many.
const MOST_FINDINGS: usize = 1000;

/// What a file came to.
pub(crate) struct Checked {
    pub(crate) findings: Vec<Finding>,
    /// Whether it has an Experiment, a Trial or rules.
    pub(crate) is_ours: bool,
}

impl Linter {
    /// Checks the Katib Experiments and Trials and the rule files in YAML or JSON text, which may have
    /// several documents and Lists. Other objects are passed over. Spans count within `text`.
    ///
    /// A comment `# jobcond: allow(NAME, ...)` on or above a condition's line turns rules off for it,
    /// and `# jobcond: allow-file(NAME, ...)` for the whole text. At most 1,000 findings are given,
    /// and the last says so if there are more.
    ///
    /// # Errors
    /// If the text is not YAML, or passes a limit.
    pub fn file(&self, text: &str) -> Result<Vec<Finding>> {
        self.check_file(text).map(|checked| checked.findings)
    }

    pub(crate) fn check_file(&self, text: &str) -> Result<Checked> {
        let mut checked = self.scan(text, MOST_FINDINGS + 1)?;
        if checked.findings.len() > MOST_FINDINGS {
            checked.findings.truncate(MOST_FINDINGS);
            checked.findings[MOST_FINDINGS - 1].problem.help +=
                " (the file has more findings, which are left out)";
        }
        // A byte order mark takes up bytes, but no column.
        let body = text.strip_prefix('\u{feff}').unwrap_or(text);
        checked
            .findings
            .iter_mut()
            .for_each(|finding| finding.locate(body, text.len() - body.len()));
        Ok(checked)
    }

    /// About `most` findings at most, in reading order, with spans but no positions.
    fn scan(&self, text: &str, most: usize) -> Result<Checked> {
        let body = text.strip_prefix('\u{feff}').unwrap_or(text);
        let (mark, mut checked) = (
            text.len() - body.len(),
            Checked {
                findings: Vec::new(),
                is_ours: false,
            },
        );
        for piece in pieces(body) {
            let room = most.saturating_sub(checked.findings.len());
            let mut file = File::new(self, &body[piece.clone()], room);
            file.documents().map_err(|error| {
                let span = error.span().unwrap_or_default();
                error
                    .at(span.start + piece.start..span.end + piece.start)
                    .in_source(body.as_bytes())
            })?;
            checked.findings.extend(
                file.findings
                    .into_iter()
                    .map(|finding| finding.moved(mark + piece.start)),
            );
            checked.is_ours |= file.is_ours;
        }
        checked.findings.sort_by_key(|finding| finding.span().start);
        Ok(checked)
    }
}

/// The parts of `text` that are YAML by themselves: each value of a JSON stream, or else all of it.
fn pieces(text: &str) -> Vec<Range<usize>> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
    let (mut pieces, mut start) = (Vec::new(), 0);
    while text[start..].trim_start().starts_with('{') && matches!(values.next(), Some(Ok(_))) {
        pieces.push(start..values.byte_offset());
        start = values.byte_offset();
    }
    if pieces.is_empty() || !text[start..].trim().is_empty() {
        pieces.clear();
        pieces.push(0..text.len());
    }
    pieces
}

/// Whether text that can't be parsed was likely meant for the linter.
#[cfg(feature = "cli")]
pub(crate) fn may_be_ours(text: &str) -> bool {
    ["trialTemplate", "successCondition", "failureCondition"]
        .iter()
        .any(|key| text.contains(key))
        || (text.contains("rules:") && (text.contains(" success:") || text.contains(" failure:")))
}

impl<'y> Tree<'y> for Node<'y> {
    fn member(self, key: &str) -> Option<Self> {
        self.get(key)
    }

    fn string(self) -> Option<&'y str> {
        self.text().filter(|_| !self.is_null())
    }
}

struct File<'a> {
    linter: &'a Linter,
    text: &'a str,
    allowed: HashSet<&'a str>,
    findings: Vec<Finding>,
    /// How many findings are wanted.
    room: usize,
    /// An anchored condition is checked at each alias, and reported once.
    reported: HashSet<(usize, String)>,
    /// The groups and kinds of the rules so far.
    ruled: HashSet<(String, String)>,
    is_ours: bool,
}

impl<'a> File<'a> {
    fn new(linter: &'a Linter, text: &'a str, room: usize) -> Self {
        let allowed = comments::allowed_in_file(text)
            .chain(linter.allowed.iter().copied())
            .collect();
        Self {
            linter,
            text,
            allowed,
            room,
            findings: Vec::new(),
            reported: HashSet::new(),
            ruled: HashSet::new(),
            is_ours: false,
        }
    }

    fn documents(&mut self) -> Result<()> {
        for tree in yaml::documents(self.text, &self.linter.options.limits) {
            match tree {
                Ok(tree) => self.document(tree.root()),
                Err(error) => {
                    let at = error.span().map(|span| span.start);
                    let problem =
                        at.and_then(|at| swallowed::at_syntax_error(self.linter, self.text, at));
                    // It can't be allowed, as nothing after it is read.
                    self.findings
                        .push(Finding::new(&unquoted_yaml::RULE, problem.ok_or(error)?));
                    self.is_ours = true;
                }
            }
        }
        Ok(())
    }

    fn document(&mut self, root: Node<'_>) {
        if rule_file::is_one(root) {
            self.is_ours = true;
            return self.rule_file(root);
        }
        let mut pending = vec![root];
        while let Some(object) = pending.pop().filter(|_| self.findings.len() < self.room) {
            pending.extend(object.get("items").unwrap_or(object).items().rev());
            self.katib_object(object);
        }
    }

    fn katib_object(&mut self, object: Node<'_>) {
        let Some((template, _)) = katib::template(object) else {
            return;
        };
        self.is_ours = true;
        let fields = CONDITION_KEYS.map(|key| Field::of(template, key));
        if self.are_whole(fields.into_iter().flatten()) {
            katib::lint(self.linter, object)
                .into_iter()
                .for_each(|(field, finding)| self.add_within(field, finding));
        }
    }

    /// Whether YAML left each of these expressions as it was written. Reports those that it didn't.
    fn are_whole<'y>(&mut self, fields: impl Iterator<Item = Field<Node<'y>>>) -> bool {
        let mut are_whole = true;
        for field in fields {
            let Some(problem) = swallowed::in_field(self.linter, self.text, field) else {
                continue;
            };
            are_whole &= !self.add(Some(field), Finding::new(&unquoted_yaml::RULE, problem));
        }
        are_whole
    }

    /// Adds a finding whose spans count within the text of `field`.
    fn add_within(&mut self, field: Field<Node<'_>>, mut finding: Finding) {
        let problem = &mut finding.problem;
        problem.span = field.value.source_span(problem.span.clone());
        problem.fix = problem
            .fix
            .take()
            .and_then(|edit| fix::in_scalar(self.text, field.value, &edit));
        self.add(Some(field), finding);
    }

    fn add_error(&mut self, rule: &Rule, error: &crate::Error) {
        let help = error
            .help()
            .unwrap_or("`jobcond rules` prints a rule file to go by");
        let problem = Problem::new(error.span().unwrap_or_default(), error.message(), help);
        self.add(None, Finding::new(rule, problem));
    }

    /// Tells whether the finding's rule is on here.
    fn add(&mut self, field: Option<Field<Node<'_>>>, mut finding: Finding) -> bool {
        if self.findings.len() >= self.room {
            return true;
        }
        let lines = field.map_or(finding.span(), |field| {
            key_span(field).start..field.value.span().end
        });
        let rule = finding.rule();
        if self.allowed.contains(rule) || comments::allows(self.text, lines, rule) {
            return false;
        }
        if self
            .reported
            .insert((finding.span().start, finding.message().to_owned()))
        {
            finding.field = field.map(|field| field.name);
            self.findings.push(finding);
        }
        true
    }
}

fn key_span(field: Field<Node<'_>>) -> Range<usize> {
    let key = field
        .parent
        .members()
        .find(|(key, _)| key.text() == Some(field.name));
    key.map_or(field.value, |(key, _)| key).span()
}
