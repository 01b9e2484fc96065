//! The list `rules` of a rule file. docs/rules.md describes it.

use std::collections::HashSet;
use std::fmt::Write;

use super::rule::Rule;
use super::rule_set::RuleSet;
use super::source::RuleSource;
use crate::document::yaml::{self, Node};
use crate::error::{Error, Result};
use crate::kubernetes::objects::qualified_kind;
use crate::kubernetes::rule_file::{self, invalid, refuse_unknown_keys, whole_text};
use crate::options::{Dialect, Options};
use crate::part::Part;

/// The keys of the lists of added conditions.
pub(crate) const ADDED_KEYS: [(Part, &str); 2] =
    [(Part::Success, "orSuccess"), (Part::Failure, "orFailure")];

/// One item of `rules`, checked but for its expressions.
pub(crate) struct RuleEntry<'y> {
    pub(crate) group: &'y str,
    pub(crate) kind: &'y str,
    /// In the order of [`Rule::sources`], part by part.
    pub(crate) expressions: Vec<RuleExpression<'y>>,
    pub(crate) node: Node<'y>,
}

#[derive(Clone, Copy)]
pub(crate) struct RuleExpression<'y> {
    pub(crate) part: Part,
    pub(crate) dialect: Dialect,
    /// Whether it is an item of `orSuccess` or `orFailure`.
    pub(crate) is_added: bool,
    /// The scalar that holds its text.
    pub(crate) scalar: Node<'y>,
}

impl RuleSet {
    /// Reads a rule file. [`RuleSet::merge`] lays the result over the built-in rules.
    ///
    /// Each rule states its own dialect, so that of `options` is not used.
    ///
    /// # Errors
    /// Malformed YAML, an unknown key or version, or a bad expression, with its place in `text`.
    ///
    /// ```
    /// use jobcond::{Options, RuleSet};
    ///
    /// let file = r#"
    /// version: 1
    /// rules:
    ///   - group: example.com
    ///     kind: Render
    ///     success: status.frames == spec.frames
    ///     failure: exists(status.error)
    ///     message: status.error
    /// "#;
    /// let mut rules = RuleSet::builtin();
    /// rules.merge(RuleSet::from_yaml(file, &Options::new())?);
    /// assert!(rules.get("example.com", "Render").is_some());
    /// # Ok::<(), jobcond::Error>(())
    /// ```
    pub fn from_yaml(text: &str, options: &Options) -> Result<Self> {
        rule_file::read(text, options).map(|file| file.rules)
    }

    /// Writes the set as a rule file.
    pub fn to_yaml(&self) -> String {
        let mut file = rule_file::header("rules", self.iter().next().is_none());
        for (group, kind, rule) in self.iter() {
            write_rule(group, kind, rule.all_sources(), &mut file);
        }
        file
    }

    /// Adds those of one YAML document. `kinds` has those of the file's earlier documents.
    pub(crate) fn read_document<'y>(
        &mut self,
        root: Node<'y>,
        kinds: &mut HashSet<(&'y str, &'y str)>,
        options: &Options,
    ) -> Result<()> {
        for entry in entries(root)? {
            if !kinds.insert((entry.group, entry.kind)) {
                let kind = qualified_kind(entry.group, entry.kind);
                return Err(invalid(
                    entry.node,
                    format!("this is a second rule for {kind}"),
                ));
            }
            self.insert(entry.group, entry.kind, entry.compile(options)?);
        }
        Ok(())
    }
}

fn write_rule(group: &str, kind: &str, sources: &[RuleSource], file: &mut String) {
    let _ = writeln!(file, "  - group: {}", yaml::scalar(group));
    let _ = writeln!(file, "    kind: {}", yaml::scalar(kind));
    let is_in =
        |dialect: Dialect, source: &RuleSource| source.dialect == dialect.for_part(source.part);
    let dialect = match sources {
        [first, rest @ ..] if rest.iter().all(|other| is_in(first.dialect, other)) => first.dialect,
        _ => Dialect::default(),
    };
    if dialect != Dialect::default() {
        let _ = writeln!(file, "    dialect: {dialect}");
    }
    for source in sources.iter().filter(|source| !source.is_added) {
        let text = yaml::scalar(&source.text);
        if is_in(dialect, source) {
            let _ = writeln!(file, "    {}: {text}", source.part);
        } else {
            let _ = writeln!(
                file,
                "    {}:\n      dialect: {}\n      text: {text}",
                source.part, source.dialect
            );
        }
    }
    for (part, key) in ADDED_KEYS {
        let mut added = sources
            .iter()
            .filter(|source| source.is_added && source.part == part)
            .peekable();
        if added.peek().is_some() {
            let _ = writeln!(file, "    {key}:");
        }
        for source in added {
            let text = yaml::scalar(&source.text);
            if is_in(dialect, source) {
                let _ = writeln!(file, "      - {text}");
            } else {
                let _ = writeln!(
                    file,
                    "      - dialect: {}\n        text: {text}",
                    source.dialect
                );
            }
        }
    }
}

impl RuleEntry<'_> {
    fn compile(&self, options: &Options) -> Result<Rule> {
        let sources = self.expressions.iter().map(|expression| RuleSource {
            part: expression.part,
            text: expression.scalar.text().unwrap_or_default().into(),
            dialect: expression.dialect,
            is_added: expression.is_added,
        });
        Rule::compile(sources.collect(), options)
            .map_err(|error| error.map_each(|error| self.locate(error)))
    }

    /// Moves an error from its place in an expression to its place in the file.
    fn locate(&self, error: Error) -> Error {
        let mut of_part = self
            .expressions
            .iter()
            .filter(|expression| Some(expression.part) == error.part());
        match of_part.nth(error.index_in_part()) {
            Some(expression) => rule_file::in_scalar(error, expression.scalar),
            None => error.without_origin().at(self.node.span()),
        }
    }
}

/// Checks the `rules` of one YAML document of a rule file.
fn entries(root: Node<'_>) -> Result<Vec<RuleEntry<'_>>> {
    rule_file::list(root, "rules")?
        .into_iter()
        .map(entry)
        .collect()
}

pub(crate) fn entry(node: Node<'_>) -> Result<RuleEntry<'_>> {
    let mut keys = vec!["group", "kind", "dialect"];
    keys.extend(Part::ALL.map(Part::name));
    keys.extend(ADDED_KEYS.map(|(_, key)| key));
    refuse_unknown_keys(node, &keys)?;

    let dialect = dialect_of(node)?.unwrap_or_default();
    let expressions = expressions(node, dialect)?;
    let Some(kind) = text_member(node, "kind")?.filter(|kind| !kind.is_empty()) else {
        let help = "give the kind as objects state it, such as `kind: Job`";
        return Err(invalid(node, "this rule has no `kind`").with_help(help));
    };
    Ok(RuleEntry {
        group: group_of(node)?,
        kind,
        expressions,
        node,
    })
}

fn group_of(rule: Node<'_>) -> Result<&str> {
    let Some(node) = rule.get("group") else {
        let help = "give the API group, such as `group: batch`; the core group is `group: ''`";
        return Err(invalid(rule, "this rule has no `group`").with_help(help));
    };
    let group = whole_text(node, "group")?;
    let meant = match group.split_once('/') {
        Some((without_version, _)) => without_version,
        None if group == "v1" => "''",
        None => return Ok(group),
    };
    Err(invalid(node, "a group has no version").with_help(format!("write `group: {meant}`")))
}

pub(crate) fn dialect_of(mapping: Node<'_>) -> Result<Option<Dialect>> {
    let Some(node) = mapping.get("dialect") else {
        return Ok(None);
    };
    match whole_text(node, "dialect")?.parse() {
        Ok(dialect) => Ok(Some(dialect)),
        Err(_) => Err(invalid(
            node,
            format!("`dialect` must be {}", Dialect::listed()),
        )),
    }
}

fn expressions(rule: Node<'_>, dialect: Dialect) -> Result<Vec<RuleExpression<'_>>> {
    let mut expressions = Vec::new();
    for part in Part::ALL {
        if let Some(node) = rule.get(part.name()) {
            let (scalar, dialect) = expression(node, part.name(), dialect)?;
            expressions.push(RuleExpression {
                part,
                dialect: dialect.for_part(part),
                is_added: false,
                scalar,
            });
        }
    }
    for (part, key) in ADDED_KEYS {
        let Some(list) = rule.get(key) else { continue };
        if !list.is_sequence() {
            let error = invalid(list, format!("`{key}` must be a list of conditions"));
            return Err(error.with_help("put each on a line of its own, after `- `"));
        }
        for node in list.items() {
            let (scalar, dialect) = expression(node, key, dialect)?;
            expressions.push(RuleExpression {
                part,
                dialect,
                is_added: true,
                scalar,
            });
        }
    }
    expressions.sort_by_key(|expression| expression.part);
    Ok(expressions)
}

/// The scalar and the dialect of an expression: text, or a mapping of `dialect` and `text`.
fn expression<'y>(node: Node<'y>, key: &str, of_rule: Dialect) -> Result<(Node<'y>, Dialect)> {
    let Some(own_dialect) = dialect_of(node)? else {
        whole_text(node, key)?;
        return Ok((node, of_rule));
    };
    refuse_unknown_keys(node, &["dialect", "text"])?;
    let Some(scalar) = node.get("text") else {
        return Err(invalid(
            node,
            "this expression has a `dialect` but no `text`",
        ));
    };
    whole_text(scalar, "text")?;
    Ok((scalar, own_dialect))
}

fn text_member<'y>(mapping: Node<'y>, key: &str) -> Result<Option<&'y str>> {
    mapping
        .get(key)
        .map(|node| whole_text(node, key))
        .transpose()
}
