//! Turns a condition in the default dialect into the gjson or the selector that its file needs.

use crate::compiler::{Purpose, Unit};
use crate::error::Result;
use crate::options::Dialect;
use crate::tools::export::{self, Language};
use crate::tools::lint::Edit;
use crate::tools::lint::analysis::is_in_its_dialect;
use crate::tools::lint::file::WrittenExpression;
use crate::tools::lint::setting::LintConfig;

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

pub(super) fn of(
    expression: &WrittenExpression<'_>,
    config: &LintConfig,
) -> Option<Result<Rewrite>> {
    let (text, half) = (expression.text(), expression.half()?);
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
    if !is_readable || expression.has_placeholders() || is_in_its_dialect(&setting, half, text) {
        return None;
    }
    let translation = match export::condition(text, Some(half.part()), language, &options) {
        Ok(translation) => translation,
        Err(refusal) => return Some(Err(refusal)),
    };
    Some(Ok(Rewrite {
        language,
        edit: expression.replaced_by(translation.text())?,
        notes: translation.notes().to_vec(),
    }))
}
