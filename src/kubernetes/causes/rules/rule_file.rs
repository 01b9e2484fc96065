//! The list `causes` of a rule file. docs/why.md describes it.

use std::collections::HashSet;
use std::fmt::Write;
use std::sync::Arc;

use super::CauseRules;
use super::rule::{CauseRule, Each, Field, QUOTE_MESSAGE, RuleText, is_prose};
use crate::document::yaml::{self, Node};
use crate::error::{Error, Result};
use crate::kubernetes::causes::cause::Outlook;
use crate::kubernetes::rule_file::{self, invalid, refuse_unknown_keys, whole_text};
use crate::options::Options;
use crate::text::listed;

/// One item of `causes`, checked but for its expressions.
pub(crate) struct CauseEntry<'y> {
    pub(crate) name: &'y str,
    pub(crate) outlook: Outlook,
    pub(crate) each: Each,
    pub(crate) is_hopeless: bool,
    /// With the scalar that holds each one's text, in the order of [`Field::ALL`].
    pub(crate) expressions: Vec<(Field, Node<'y>)>,
    pub(crate) node: Node<'y>,
}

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
        crate::RuleSet::from_yaml(text, options).map(|set| set.causes().clone())
    }

    /// Writes the set as a rule file.
    pub fn to_yaml(&self) -> String {
        let mut file = rule_file::header("causes", self.rules.is_empty());
        for rule in &self.rules {
            write_rule(rule, &mut file);
        }
        file
    }

    /// Adds those of one YAML document. `names` has the causes of the file's earlier documents.
    pub(crate) fn read_document<'y>(
        &mut self,
        root: Node<'y>,
        names: &mut HashSet<&'y str>,
        options: &Options,
    ) -> Result<()> {
        for entry in entries(root)? {
            if !names.insert(entry.name) {
                return Err(entry.second_of_its_name());
            }
            self.rules.push(Arc::new(entry.compile(options)?));
        }
        Ok(())
    }
}

fn write_rule(rule: &CauseRule, file: &mut String) {
    let _ = writeln!(file, "  - cause: {}", yaml::scalar(&rule.name));
    let _ = writeln!(file, "    outlook: {}", rule.outlook);
    if rule.is_hopeless {
        let _ = writeln!(file, "    hopeless: true");
    }
    let _ = writeln!(file, "    each: {}", rule.each.name());
    for (field, text) in rule.expressions() {
        let scalar = yaml::scalar_of_lines(text, "      ");
        let _ = writeln!(file, "    {}: {scalar}", field.name());
    }
}

impl CauseEntry<'_> {
    pub(crate) fn second_of_its_name(&self) -> Error {
        let message = format!("this is a second rule for the cause {}", self.name);
        invalid(self.node, message).with_help("join the two conditions with `||`")
    }

    fn compile(&self, options: &Options) -> Result<CauseRule> {
        let mut expressions = Vec::new();
        for &(field, scalar) in &self.expressions {
            let text = scalar.text().unwrap_or_default();
            // One at a time, as an error has to be traced to its scalar.
            if let Err(error) = field.unit(text).check(options) {
                let error = error.map_each(|error| rule_file::in_scalar(error, scalar));
                if field == Field::Message && is_prose(text) {
                    return Err(error.with_help(QUOTE_MESSAGE));
                }
                return Err(error);
            }
            expressions.push((field, text));
        }
        let text = RuleText {
            name: self.name,
            outlook: self.outlook,
            each: self.each,
            is_hopeless: self.is_hopeless,
            expressions: &expressions,
        };
        text.compile(options)
    }
}

/// Checks the `causes` of one YAML document of a rule file.
fn entries(root: Node<'_>) -> Result<Vec<CauseEntry<'_>>> {
    rule_file::list(root, "causes")?
        .into_iter()
        .map(entry)
        .collect()
}

pub(crate) fn entry(node: Node<'_>) -> Result<CauseEntry<'_>> {
    let mut keys = vec!["cause", "outlook", "hopeless", "each"];
    keys.extend(Field::ALL.map(Field::name));
    refuse_unknown_keys(node, &keys)?;

    let required = |key: &str, example: &str| {
        node.get(key).ok_or_else(|| {
            invalid(node, format!("this cause has no `{key}`"))
                .with_help(format!("add a line such as `{key}: {example}`"))
        })
    };
    let name = name_in(required("cause", "BadInput")?)?;
    let outlook = required("outlook", "ended")?;
    let outlook = one_of(outlook, "outlook", Outlook::ALL, Outlook::name)?;
    let each = one_of(
        required("each", "container")?,
        "each",
        Each::ALL,
        Each::name,
    )?;
    required("when", "exit.exitCode == 65")?;

    let mut is_hopeless = false;
    if let Some(flag) = node.get("hopeless") {
        let spelling = |flag| if flag { "true" } else { "false" };
        is_hopeless = one_of(flag, "hopeless", [true, false], spelling)?;
        if is_hopeless && outlook != Outlook::Stuck {
            return Err(invalid(flag, "only a `stuck` cause can be hopeless"));
        }
    }
    let mut expressions = Vec::new();
    for field in Field::ALL {
        if let Some(scalar) = node.get(field.name()) {
            whole_text(scalar, field.name())?;
            expressions.push((field, scalar));
        }
    }
    Ok(CauseEntry {
        name,
        outlook,
        each,
        is_hopeless,
        expressions,
        node,
    })
}

fn name_in(node: Node<'_>) -> Result<&str> {
    let name = whole_text(node, "cause")?;
    let is_word = name
        .chars()
        .all(|c| c.is_alphanumeric() || "-_".contains(c));
    if !is_word || !(1..=63).contains(&name.len()) {
        let error = invalid(node, "the name of a cause is one word of up to 63 bytes");
        return Err(error.with_help(r#"put the sentence in `message: '"..."'`"#));
    }
    Ok(name)
}

fn one_of<T: Copy, const N: usize>(
    node: Node<'_>,
    key: &str,
    choices: [T; N],
    name_of: impl Fn(T) -> &'static str,
) -> Result<T> {
    let text = whole_text(node, key)?;
    let found = choices.into_iter().find(|&choice| name_of(choice) == text);
    found.ok_or_else(|| {
        let names = choices.map(|choice| format!("`{}`", name_of(choice)));
        invalid(node, format!("`{key}` must be {}", listed(&names, "or")))
    })
}
