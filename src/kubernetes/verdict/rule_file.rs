//! The rule file: a small, versioned YAML format. docs/rules.md describes it.

use std::collections::HashSet;
use std::fmt::Write;

use super::{Part, Rule, RuleSet, qualified_kind};
use crate::document::yaml::{self, Node};
use crate::error::{Error, ErrorKind, Result};
use crate::options::{Dialect, Options};
use crate::text::{closest, listed};

const VERSION: &str = "1";

/// One item of `rules`, checked but for its expressions.
pub(crate) struct Entry<'y> {
    pub(crate) group: &'y str,
    pub(crate) kind: &'y str,
    pub(crate) dialect: Dialect,
    /// Scalars, indexed by [`Part`].
    pub(crate) parts: [Option<Node<'y>>; 4],
    pub(crate) node: Node<'y>,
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
        let read = || {
            let (mut set, mut seen) = (Self::new(), HashSet::new());
            let documents = yaml::documents(text, &options.limits).collect::<Result<Vec<_>>>()?;
            if documents.is_empty() {
                return Err(Error::new(ErrorKind::Rules, "the rule file is empty").with_help(SHAPE));
            }
            for document in &documents {
                for entry in entries(document.root())? {
                    if !seen.insert((entry.group, entry.kind)) {
                        let kind = qualified_kind(entry.group, entry.kind);
                        return Err(invalid(
                            entry.node,
                            format!("this is a second rule for {kind}"),
                        ));
                    }
                    set.insert(entry.group, entry.kind, entry.compile(options)?);
                }
            }
            Ok(set)
        };
        read().map_err(|error| error.in_source(text.as_bytes()))
    }

    /// Writes the set as a rule file.
    pub fn to_yaml(&self) -> String {
        let mut file = format!(
            "version: {VERSION}\nrules:{}\n",
            if self.iter().next().is_none() {
                " []"
            } else {
                ""
            }
        );
        for (group, kind, rule) in self.iter() {
            let _ = writeln!(
                file,
                "  - group: {}\n    kind: {}",
                yaml::scalar(group),
                yaml::scalar(kind)
            );
            if Part::ALL
                .into_iter()
                .filter_map(|part| rule.unit(part))
                .all(|unit| unit.dialect == Dialect::Gjson)
            {
                file += "    dialect: gjson\n";
            }
            for (part, unit) in Part::ALL
                .into_iter()
                .filter_map(|part| Some((part, rule.unit(part)?)))
            {
                let _ = writeln!(file, "    {}: {}", part.name(), yaml::scalar(&unit.text));
            }
        }
        file
    }
}

impl Entry<'_> {
    fn compile(&self, options: &Options) -> Result<Rule> {
        let units =
            Part::ALL.map(|part| Some(part.unit(self.parts[part as usize]?.text()?, self.dialect)));
        Rule::from_units(units, options).map_err(|error| {
            let part = Part::ALL
                .into_iter()
                .find(|part| error.origin() == Some(part.name()));
            let span = match (
                part.and_then(|part| self.parts[part as usize]),
                error.span(),
            ) {
                (Some(scalar), Some(span)) => scalar.source_span(span),
                (scalar, _) => scalar.unwrap_or(self.node).span(),
            };
            error.without_origin().at(span)
        })
    }
}

const SHAPE: &str =
    "a rule file has `version: 1` and a list `rules`; `jobcond rules Job` prints an example";

fn invalid(node: Node<'_>, message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Rules, message).at(node.span())
}

/// Checks one YAML document of a rule file.
pub(crate) fn entries(root: Node<'_>) -> Result<Vec<Entry<'_>>> {
    // The version comes first: a later one may have keys that this one doesn't know.
    match root.get("version") {
        Some(version) if version.text() == Some(VERSION) => {}
        Some(version) => {
            let error = invalid(
                version,
                format!("this jobcond reads only version {VERSION} of the rule file format"),
            );
            return Err(error.with_help("a later version needs a later jobcond"));
        }
        None => return Err(invalid(root, "the rule file has no `version`").with_help(SHAPE)),
    }
    refuse_unknown_keys(root, &["version", "rules"])?;
    let rules = root.get("rules").filter(|rules| rules.is_sequence());
    rules
        .ok_or_else(|| invalid(root, "the rule file has no list `rules`").with_help(SHAPE))?
        .items()
        .map(entry)
        .collect()
}

fn entry(node: Node<'_>) -> Result<Entry<'_>> {
    refuse_unknown_keys(
        node,
        &[
            "group", "kind", "dialect", "success", "failure", "reason", "message",
        ],
    )?;
    for (key, value) in node.members() {
        let name = key.text().unwrap_or_default();
        if let Some(span) = value.swallowed_text() {
            let error = Error::new(
                ErrorKind::Rules,
                format!("YAML doesn't take this as part of `{name}`"),
            );
            return Err(error
                .at(span)
                .with_help("put the whole expression in single quotes"));
        } else if value.text().is_none() {
            return Err(invalid(value, format!("`{name}` must be text"))
                .with_help("put it in single quotes"));
        }
    }
    let required = |key, help: &str| {
        let text = node
            .get(key)
            .and_then(Node::text)
            .filter(|text| key == "group" || !text.is_empty());
        text.ok_or_else(|| invalid(node, format!("this rule has no `{key}`")).with_help(help))
    };
    let kind = required(
        "kind",
        "give the kind as objects state it, such as `kind: Job`",
    )?;
    let group = required(
        "group",
        "give the API group, such as `group: batch`; the core group is `group: ''`",
    )?;
    if let Some((bare, group)) = group
        .split_once('/')
        .map(|(bare, _)| bare)
        .or((group == "v1").then_some("''"))
        .zip(node.get("group"))
    {
        return Err(
            invalid(group, "a group has no version").with_help(format!("write `group: {bare}`"))
        );
    }
    let dialect = match node.get("dialect").map(|dialect| (dialect, dialect.text())) {
        None | Some((_, Some("jobcond"))) => Dialect::Jobcond,
        Some((_, Some("gjson"))) => Dialect::Gjson,
        Some((dialect, _)) => {
            return Err(invalid(dialect, "`dialect` must be `jobcond` or `gjson`"));
        }
    };
    Ok(Entry {
        group,
        kind,
        dialect,
        parts: Part::ALL.map(|part| node.get(part.name())),
        node,
    })
}

fn refuse_unknown_keys(mapping: Node<'_>, known: &[&str]) -> Result<()> {
    if !mapping.is_mapping() {
        return Err(invalid(
            mapping,
            format!("expected a mapping with the keys {}", listed(known, "and")),
        ));
    }
    let mut keys = mapping
        .members()
        .map(|(key, _)| (key, key.text().unwrap_or_default()));
    let Some((key, name)) = keys.find(|(_, name)| !known.contains(name)) else {
        return Ok(());
    };
    let help = match closest(name.trim_end_matches("Condition"), known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("the keys here are {}", listed(known, "and")),
    };
    Err(invalid(
        key,
        format!("unknown key `{}`", crate::text::abridged(name, 60)),
    )
    .with_help(help))
}
