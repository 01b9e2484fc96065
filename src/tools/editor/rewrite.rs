//! Turns a condition in the default dialect into the gjson or the selector that its file needs.

use std::collections::HashSet;

use crate::compiler::{Purpose, Unit};
use crate::error::{Error, ErrorKind, Result};
use crate::options::Dialect;
use crate::tools::export::{self, Language};
use crate::tools::lint::Edit;
use crate::tools::lint::analysis::read_quietly;
use crate::tools::lint::file::WrittenExpression;
use crate::tools::lint::setting::{LintConfig, LintContext};

/// A condition's translation, to put in its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewrite {
    language: Language,
    edit: Edit,
    notes: Vec<String>,
}

impl Rewrite {
    /// The language that the file needs there.
    pub fn language(&self) -> Language {
        self.language
    }

    /// The change to the file, with the quoting that YAML needs.
    pub fn edit(&self) -> &Edit {
        &self.edit
    }

    /// As [`Translation::notes`](crate::export::Translation::notes).
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

/// `uses` are those of one text, which is changed for all of them at once.
pub(super) fn of(uses: &[WrittenExpression<'_>], config: &LintConfig) -> Option<Result<Rewrite>> {
    let mut seen = HashSet::new();
    let distinct = uses
        .iter()
        .filter(|it| seen.insert((it.half, it.setting(config).dialect)));
    let rewrites: Vec<_> = distinct.map(|it| of_one_use(it, config)).collect();
    let first = rewrites.iter().flatten().next()?;
    if rewrites.iter().all(|it| it.as_ref() == Some(first)) {
        return Some(first.clone());
    }
    let message = "an alias shares this condition, and no one translation suits each use";
    let refusal = Error::new(ErrorKind::Untranslatable, message);
    Some(Err(refusal.with_help("give each use a text of its own")))
}

fn of_one_use(expression: &WrittenExpression<'_>, config: &LintConfig) -> Option<Result<Rewrite>> {
    let expansion = expression.expansion()?;
    let (text, half) = (expansion.text(), expression.half?);
    let setting = expression.setting(config);
    let language = match setting.dialect {
        Dialect::Jobcond => return None,
        Dialect::Gjson => Language::Gjson,
        Dialect::Argo => Language::Argo,
    };
    let options = config.options.clone().dialect(Dialect::Jobcond);
    let is_readable = Unit::new(text, Dialect::Jobcond, Purpose::Condition)
        .check(&options)
        .is_ok();
    let read = read_quietly(LintContext::condition(&setting, half, text));
    // Only the default dialect has names.
    let is_translated = expansion.uses.is_empty() && read.expr.is_some() && !read.cx.is_misread();
    if !is_readable || expression.has_placeholders() || is_translated {
        return None;
    }
    let translation = match export::condition(text, Some(half.part()), language, &options) {
        Ok(translation) => translation,
        Err(refusal) => return Some(Err(refusal)),
    };
    Some(Ok(Rewrite {
        language,
        edit: expression.replaced_by(translation.text(), setting.dialect)?,
        notes: translation.notes().to_vec(),
    }))
}
