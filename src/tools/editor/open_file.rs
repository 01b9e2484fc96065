//! One version of a file in an editor.

use super::hover::{self, Hover};
use super::names::{names_at_end_of, with_names_written_out};
use super::rewrite::{self, Rewrite};
use crate::error::{Error, Result};
use crate::options::Dialect;
use crate::tools::complete::{self, Completions};
use crate::tools::lint::file::{self, Salvaged, WrittenExpression};
use crate::tools::lint::setting::LintConfig;
use crate::tools::lint::{Edit, Finding, Linter};

/// The text of a file as it is being typed. [`Workspace`](super::Workspace) has an example.
///
/// Lines that aren't YAML yet are passed over. A file with no Experiment, Trial, workflow or rules gives
/// nothing, and nor does a cursor that is in no expression. A cursor that is past the end, or inside a
/// character, is moved back.
#[derive(Debug)]
pub struct OpenFile<'a> {
    linter: &'a Linter,
    text: &'a str,
    /// `None` if the file is of no concern.
    salvaged: Option<Salvaged<'a>>,
}

impl<'a> OpenFile<'a> {
    pub(super) fn new(linter: &'a Linter, text: &'a str) -> Self {
        Self {
            linter,
            text,
            salvaged: Salvaged::of(&linter.config, text),
        }
    }

    /// Those of [`Linter::file`]. While lines are passed over, there are none about what is missing,
    /// so show [`OpenFile::yaml_error`] with them.
    ///
    /// # Errors
    /// If a workflow passes a limit.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        match &self.salvaged {
            Some(salvaged) => salvaged.findings(self.config()),
            None => Ok(Vec::new()),
        }
    }

    /// The first fault in the YAML that no finding explains, if the file has conditions.
    pub fn yaml_error(&self) -> Option<&Error> {
        self.salvaged.as_ref()?.error.as_ref()
    }

    /// The one edit that makes the changes of [`Linter::fix`], if there are any.
    pub fn fix_all(&self) -> Option<Edit> {
        self.salvaged.as_ref()?;
        let fixed = self.linter.fix(self.text).ok()?;
        Edit::between(self.text, &fixed)
    }

    /// What the word at `cursor` could become, with the escapes that YAML needs there.
    ///
    /// Where gjson or a selector has nothing to offer, the default dialect is tried, as
    /// [`OpenFile::rewrite`] can translate that.
    pub fn complete(&self, cursor: usize) -> Completions {
        let cursor = self.text.floor_char_boundary(cursor);
        let salvaged = self.salvaged.as_ref();
        salvaged
            .and_then(|it| self.complete_at(it, cursor))
            .or_else(|| self.complete_in_open_quote(cursor))
            .unwrap_or_else(|| Completions::new(cursor..cursor, Vec::new()))
    }

    /// The help of the function or modifier at `cursor`, the definition of a name, or else
    /// where in the kind's life cycle the condition holds.
    pub fn hover(&self, cursor: usize) -> Option<Hover> {
        let cursor = self.text.floor_char_boundary(cursor);
        let (config, text) = (self.config(), &self.salvaged.as_ref()?.text);
        file::with_uses_at(config, text, cursor, |uses| {
            hover::at(uses.first()?, cursor, config)
        })
    }

    /// If the condition at `cursor` is in the default dialect where gjson or a selector is needed: its
    /// translation, or the reason that it has none.
    pub fn rewrite(&self, cursor: usize) -> Option<Result<Rewrite>> {
        let cursor = self.text.floor_char_boundary(cursor);
        let (config, text) = (self.config(), &self.salvaged.as_ref()?.text);
        file::with_uses_at(config, text, cursor, |uses| rewrite::of(uses, config))
    }

    fn config(&self) -> &LintConfig {
        &self.linter.config
    }

    /// For when all that is wrong with the cursor's line is a quote still to be closed.
    fn complete_in_open_quote(&self, cursor: usize) -> Option<Completions> {
        let (before, after) = self.text.split_at(cursor);
        let line = before.rfind('\n').unwrap_or(0)..cursor;
        let is_line_kept = self.salvaged.as_ref()?.text.get(line.clone()) == Some(&self.text[line]);
        if is_line_kept {
            return None;
        }
        let later_lines = &after[after.find(['\r', '\n']).unwrap_or(after.len())..];
        // In JSON a comma may be due too.
        ["\"", "'", "\","].into_iter().find_map(|closer| {
            let closed = format!("{before}{closer}{later_lines}");
            self.complete_at(&Salvaged::of(self.config(), &closed)?, cursor)
        })
    }

    fn complete_at(&self, salvaged: &Salvaged<'_>, cursor: usize) -> Option<Completions> {
        file::with_uses_at(self.config(), &salvaged.text, cursor, |uses| {
            self.complete_in(uses.first()?, cursor)
        })
    }

    fn complete_in(
        &self,
        expression: &WrittenExpression<'_>,
        cursor: usize,
    ) -> Option<Completions> {
        let typed = expression.text_before(cursor)?;
        let completions = names_at_end_of(&typed, expression).unwrap_or_else(|| {
            let expanded = with_names_written_out(&typed, expression);
            let setting = expression.setting(self.config());
            let completions = complete::complete(&expanded, &setting, None);
            if completions.candidates().is_empty() && setting.dialect != Dialect::Jobcond {
                return complete::complete(&expanded, &setting.in_default_dialect(), None);
            }
            completions
        });
        let word = typed.len().checked_sub(completions.range().len())?..typed.len();
        let start = if typed.get(word.clone())?.trim().is_empty() {
            cursor
        } else {
            expression.source_span(word).start
        };
        Some(completions.moved(start..cursor, |text| expression.escaped(text)))
    }
}
