//! Finds what makes an expression mean something else, for a host that evaluates it on any document.
//!
//! Whether a bare word stands for a field often shows only in the document, so each one gets a probe.

use super::finding::Finding;
use super::halves::{Half, Halves};
use super::linter::Linter;
use super::rules::{bare_word, condition_in_loop};
use super::setting::LintContext;
use super::walk::walk;
use crate::document::json::Document;
use crate::document::json::string::quoted;
use crate::options::Options;
use crate::vm::program::Program;

/// Each costs an evaluation for every document.
const MOST_PROBES: usize = 8;

/// The places where an expression may mean something else than it seems to, for a host that evaluates it.
///
/// ```
/// use jobcond::lint::Misreadings;
/// use jobcond::{Document, Options};
///
/// let mut misreadings = Misreadings::of("shards.#(have==want)", &Options::new());
/// assert_eq!(misreadings.take_certain(), []);
/// let document = Document::parse(br#"{"shards": [{"have": 0, "want": 2}]}"#)?;
/// assert_eq!(misreadings.shown_by(&document)[0].rule(), "bare-word");
/// # Ok::<(), jobcond::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Misreadings {
    certain: Vec<Finding>,
    suspects: Vec<Suspect>,
}

#[derive(Debug)]
struct Suspect {
    finding: Finding,
    /// Gives `true` on a document in which the word is misread.
    probe: Program,
}

impl Linter {
    /// As [`Linter::conditions`], with the bare words that only this document shows to be fields.
    ///
    /// ```
    /// use jobcond::{Document, lint::Linter};
    ///
    /// let success = Some("status.shards.#(have==want)");
    /// let job = Document::parse(br#"{"status": {"shards": [{"have": 0, "want": 2}]}}"#)?;
    /// assert_eq!(Linter::new().conditions(success, None), []);
    /// assert_eq!(Linter::new().conditions_on(success, None, &job)[0].rule(), "bare-word");
    /// # Ok::<(), jobcond::Error>(())
    /// ```
    pub fn conditions_on(
        &self,
        success: Option<&str>,
        failure: Option<&str>,
        document: &Document<'_>,
    ) -> Vec<Finding> {
        let mut findings = self.conditions(success, failure);
        let setting = self.config.default_setting();
        if setting.is_allowed(bare_word::RULE.name) {
            return findings;
        }
        let options = self.config.options.clone().dialect(setting.dialect);
        let sources = Halves { success, failure };
        for half in Half::BOTH {
            let source = sources.get(half).unwrap_or_default();
            for finding in Misreadings::of(source, &options).shown_by(document) {
                let finding = finding.in_field(half.name(), Some(half.part()));
                let is_same = |other: &Finding| {
                    (other.part(), other.span()) == (finding.part(), finding.span())
                };
                if !findings.iter().any(is_same) {
                    findings.push(finding);
                }
            }
        }
        findings
    }
}

impl Misreadings {
    /// Looks through an expression in the dialect of `options`. One that doesn't compile has none.
    pub fn of(expression: &str, options: &Options) -> Self {
        let linter = Linter::new().options(options.clone());
        let setting = linter.config.default_setting();
        let cx = LintContext::value(&setting, expression);
        let Ok(expr) = cx.unit().check(options) else {
            return Self::default();
        };
        let facts = walk(cx, &expr);
        let mut words = facts
            .tests
            .iter()
            .filter_map(|test| Some((test, bare_word::word_of(test, &facts)?)))
            .peekable();
        if words.peek().is_none() && facts.root_conditions.is_empty() {
            return Self::default();
        }

        let mut certain = linter.expression(expression);
        let mut suspects = Vec::new();
        let mut word_spans = Vec::new();
        for (test, word) in words.take(MOST_PROBES) {
            let finding = bare_word::RULE.finding(bare_word::problem(test, word, &facts));
            word_spans.push(finding.span());
            let is_certain = certain.iter().any(|other| other.span() == finding.span());
            if !is_certain
                && let Some(probe) = test.subject.path().and_then(|path| probe(path, word))
            {
                suspects.push(Suspect {
                    finding: finding.in_source(expression),
                    probe,
                });
            }
        }
        let rules = [bare_word::RULE.name, condition_in_loop::RULE.name];
        certain.retain(|finding| {
            rules.contains(&finding.rule()) || word_spans.contains(&finding.span())
        });
        Self { certain, suspects }
    }

    /// The findings that the text alone shows, which the linter reports too. Each is given once.
    pub fn take_certain(&mut self) -> Vec<Finding> {
        std::mem::take(&mut self.certain)
    }

    /// The findings that this document bears out. Each is given once.
    pub fn shown_by(&mut self, document: &Document<'_>) -> Vec<Finding> {
        let is_shown = |suspect: &mut Suspect| {
            let result = suspect.probe.eval(document);
            result.is_ok_and(|value| value.as_bool() == Some(true))
        };
        let shown = self.suspects.extract_if(.., is_shown);
        shown.map(|suspect| suspect.finding).collect()
    }
}

/// Asks whether some value at `path` is a number, or is text beside a text field that is named `word`.
fn probe(path: &[&str], word: &str) -> Option<Program> {
    let is_loop = |key: &&str| matches!(*key, "#" | "*");
    let spelt = |keys: &[&str]| {
        let keys = keys.iter().map(|key| format!(".{}", quoted(key)));
        format!("@{}", keys.collect::<String>())
    };
    let mut levels = path.rsplit(is_loop);
    let innermost = levels.next()?;
    let subject = spelt(innermost);
    // Only text matches a pattern, and of the rest only a number has an order with 0.
    let mut test = format!(r#"!({subject} % "*") && ({subject} < 0 || {subject} >= 0)"#);
    if let [parent @ .., _] = innermost {
        let sibling = spelt(&[parent, &[word]].concat());
        test = format!(r#"({subject} % "*" && {sibling} % "*") || ({test})"#);
    }
    for keys in levels {
        test = format!("any({}, {test})", spelt(keys));
    }
    Program::compile(&test).ok()
}
