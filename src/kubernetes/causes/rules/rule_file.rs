//! One item of a rule file's `causes`, whether a user's or a packed one. docs/why.md describes it.
#![cfg_attr(
    not(feature = "yaml"),
    allow(dead_code, reason = "some of it is only for users' files")
)]

use super::listed::Kinds;
use super::rule::{CauseRule, Each, Field};
use crate::compiler::{Chunk, Unit};
use crate::document::yaml::Node;
use crate::error::{Error, Result};
use crate::kubernetes::causes::cause::Outlook;
use crate::kubernetes::kinds::{self, pattern};
use crate::kubernetes::rule_file::{
    Expansion, LET, Names, invalid, refuse_unknown_keys, whole_text,
};
use crate::options::Dialect;
use crate::text::listed;

pub(super) const HOPELESS: &str = "hopeless";
pub(super) const FALLBACK: &str = "fallback";
pub(super) const WHILE_DELETED: &str = "whileDeleted";

/// One item of `causes`, checked but for its expressions.
pub(crate) struct CauseEntry<'y> {
    pub(crate) name: &'y str,
    /// `None` if it is for any kind.
    pub(crate) kinds: Option<Kinds>,
    pub(crate) outlook: Outlook,
    pub(crate) each: Each,
    pub(crate) is_hopeless: bool,
    pub(crate) is_fallback: bool,
    pub(crate) holds_while_deleted: bool,
    /// With the scalar that holds each one's text, in the order of [`Field::ALL`].
    pub(crate) expressions: Vec<(Field, Node<'y>)>,
    pub(crate) names: Names<'y>,
    pub(crate) node: Node<'y>,
}

/// The name and the kinds of a cause. No two in a file have the same.
pub(crate) type Identity = (String, Option<Kinds>);

impl<'y> CauseEntry<'y> {
    pub(crate) fn identity(&self) -> Identity {
        (self.name.to_owned(), self.kinds.clone())
    }

    pub(crate) fn second_of_its_name(&self) -> Error {
        let message = format!("this is a second rule for the cause {}", self.name);
        invalid(self.node, message).with_help("join the two conditions with `||`")
    }

    /// One for each of its expressions.
    pub(crate) fn expansions(&self) -> Result<Vec<Expansion<'y>>> {
        let expand = |&(_, scalar)| self.names.expand(scalar, Dialect::Jobcond);
        self.expressions.iter().map(expand).collect()
    }

    pub(super) fn units(&self, expansions: &[Expansion<'_>]) -> Vec<Unit> {
        let expressions = self.expressions.iter().zip(expansions);
        let units = expressions.map(|((field, _), expansion)| field.unit(expansion.text()));
        units.collect()
    }

    /// `chunk` is compiled from its [units](Self::units).
    pub(super) fn rule(&self, expansions: &[Expansion<'_>], chunk: Chunk) -> CauseRule {
        let expressions = self.expressions.iter().zip(expansions);
        let fields = expressions.map(|(&(field, _), expansion)| (field, expansion.written()));
        CauseRule {
            name: self.name.into(),
            outlook: self.outlook,
            each: self.each,
            is_hopeless: self.is_hopeless,
            is_fallback: self.is_fallback,
            holds_while_deleted: self.holds_while_deleted,
            fields: fields.collect(),
            chunk,
        }
    }
}

/// `names` are those of its document.
pub(crate) fn entry<'y>(node: Node<'y>, names: &Names<'y>) -> Result<CauseEntry<'y>> {
    let mut keys = vec!["cause", "outlook", "each", "group", "kind", LET];
    keys.extend([HOPELESS, FALLBACK, WHILE_DELETED]);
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

    let is_hopeless = is_set(node, HOPELESS)?;
    if is_hopeless && outlook != Outlook::Stuck {
        let flag = node.get(HOPELESS).unwrap_or(node);
        return Err(invalid(flag, "only a `stuck` cause can be hopeless"));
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
        kinds: kinds_of(node)?,
        outlook,
        each,
        is_hopeless,
        is_fallback: is_set(node, FALLBACK)?,
        holds_while_deleted: is_set(node, WHILE_DELETED)?,
        expressions,
        names: names.within(node)?,
        node,
    })
}

fn is_set(cause: Node<'_>, key: &str) -> Result<bool> {
    let spelling = |flag| if flag { "true" } else { "false" };
    match cause.get(key) {
        Some(flag) => one_of(flag, key, [true, false], spelling),
        None => Ok(false),
    }
}

fn kinds_of(cause: Node<'_>) -> Result<Option<Kinds>> {
    let (group_node, kind_node) = match (cause.get("group"), cause.get("kind")) {
        (None, None) => return Ok(None),
        (Some(group), Some(kind)) => (group, kind),
        (Some(alone), None) | (None, Some(alone)) => {
            let error = invalid(alone, "a cause has both `group` and `kind`, or neither");
            return Err(error.with_help("write both as in a rule; `'*'` stands for any"));
        }
    };
    let group = whole_text(group_node, "group")?;
    pattern::check_group(group).map_err(|error| error.at(group_node.span()))?;
    let group = group.to_ascii_lowercase();

    let mut nodes: Vec<_> = kind_node.items().collect();
    if nodes.is_empty() {
        nodes.push(kind_node);
    }
    let names = nodes.into_iter().map(|node| kind_in(node, &group));
    let names = names.collect::<Result<_>>()?;
    Ok(Some(Kinds { group, names }))
}

/// As in a rule, a built-in kind is known in any case.
fn kind_in(node: Node<'_>, group: &str) -> Result<String> {
    if node.is_sequence() || node.text() == Some("") {
        return Err(invalid(node, "`kind` must be a name, or a list of names"));
    }
    let name = whole_text(node, "kind")?;
    pattern::check_kind(name).map_err(|error| error.at(node.span()))?;
    let known = kinds::all().find(|it| it.group() == group && it.name().eq_ignore_ascii_case(name));
    Ok(known.map_or(name, |it| it.name()).to_owned())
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
