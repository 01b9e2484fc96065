//! A set of causes from a rule file, and as one.

use std::collections::HashSet;
use std::fmt::Write;
use std::sync::Arc;

use super::CauseRules;
use super::listed::ListedCause;
use super::rule::{CauseRule, Field, QUOTE_MESSAGE, is_prose};
use super::rule_file::{CauseEntry, FALLBACK, HOPELESS, Identity, WHILE_DELETED, entry};
use crate::compiler;
use crate::document::yaml::{self, Node};
use crate::error::Result;
use crate::kubernetes::rule_file::names::LetWriter;
use crate::kubernetes::rule_file::{self, Names};
use crate::kubernetes::verdict::RuleSet;
use crate::options::Options;

impl CauseRules {
    /// Reads the `causes` of a rule file. [`CauseRules::merge`] lays the result over the built-in rules.
    ///
    /// # Errors
    /// Malformed YAML, an unknown key or version, or a bad expression, with its place in `text`.
    ///
    /// ```
    /// use jobcond::Options;
    /// use jobcond::causes::CauseRules;
    ///
    /// let file = "
    /// version: 1
    /// causes:
    ///   - cause: BadInput
    ///     outlook: ended
    ///     each: container
    ///     when: exit.exitCode == 65
    /// ";
    /// let mut rules = CauseRules::builtin();
    /// rules.merge(CauseRules::from_yaml(file, &Options::new())?);
    /// assert_eq!(rules.names().next(), Some("BadInput"));
    /// # Ok::<(), jobcond::Error>(())
    /// ```
    pub fn from_yaml(text: &str, options: &Options) -> Result<Self> {
        RuleSet::from_yaml(text, options).map(|set| set.causes().clone())
    }

    /// Writes the set as a rule file.
    pub fn to_yaml(&self) -> String {
        let mut file = rule_file::header("causes", self.list.is_empty());
        for cause in self.list.iter() {
            write_cause(cause, &mut file);
        }
        file
    }

    /// Adds those of one YAML document, whose `let` is in `names`. `seen` has those of earlier documents.
    pub(crate) fn read_document<'y>(
        &mut self,
        root: Node<'y>,
        names: &Names<'y>,
        seen: &mut HashSet<Identity>,
        options: &Options,
    ) -> Result<()> {
        for node in rule_file::list(root, "causes")? {
            let entry = entry(node, names)?;
            if !seen.insert(entry.identity()) {
                return Err(entry.second_of_its_name());
            }
            let cause = ListedCause::yours(compile(&entry, options)?, entry.kinds);
            Arc::make_mut(&mut self.list).push(Arc::new(cause));
        }
        Ok(())
    }
}

fn compile(entry: &CauseEntry<'_>, options: &Options) -> Result<CauseRule> {
    let expansions = entry.expansions()?;
    // One at a time, as an error has to be traced to its scalar.
    for (&(field, _), expansion) in entry.expressions.iter().zip(&expansions) {
        if let Err(error) = field.unit(expansion.text()).check(options) {
            let error = error.map_each(|error| expansion.locate(error));
            if field == Field::Message && is_prose(expansion.text()) {
                return Err(error.with_help(QUOTE_MESSAGE));
            }
            return Err(error);
        }
    }
    let chunk = compiler::compile(entry.units(&expansions), options)?;
    Ok(entry.rule(&expansions, chunk))
}

fn write_cause(cause: &ListedCause, file: &mut String) {
    let rule = cause.rule();
    let _ = writeln!(file, "  - cause: {}", yaml::scalar(&rule.name));
    let _ = writeln!(file, "    outlook: {}", rule.outlook);
    for (key, is_set) in [
        (HOPELESS, rule.is_hopeless),
        (FALLBACK, rule.is_fallback),
        (WHILE_DELETED, rule.holds_while_deleted),
    ] {
        if is_set {
            let _ = writeln!(file, "    {key}: true");
        }
    }
    let _ = writeln!(file, "    each: {}", rule.each.name());
    if let Some(kinds) = &cause.kinds {
        let _ = writeln!(file, "    group: {}", yaml::scalar(&kinds.group));
        let _ = match kinds.names.as_slice() {
            [name] => writeln!(file, "    kind: {}", yaml::scalar(name)),
            names => {
                let json = serde_json::to_string(names).expect("they are texts");
                writeln!(file, "    kind: {}", yaml::flow(&json))
            }
        };
    }

    let mut names = LetWriter::default();
    let mut texts = Vec::new();
    for ((field, written), compiled) in rule.fields.iter().zip(&rule.chunk.entries) {
        texts.push((field, names.text_of(&compiled.unit.text, written.as_ref())));
    }
    names.write(file);
    for (field, text) in texts {
        let scalar = yaml::scalar_of_lines(text, "      ");
        let _ = writeln!(file, "    {}: {scalar}", field.name());
    }
}
