//! What is worth knowing about the place under a pointer.

use std::ops::Range;

use crate::kubernetes::kinds::Stage;
use crate::kubernetes::verdict::State;
use crate::options::Dialect;
use crate::syntax::catalogue::{self, Builtin};
use crate::syntax::{self, Token};
use crate::text::{abridged, backslashed, printable};
use crate::tools::lint::file::WrittenExpression;
use crate::tools::lint::setting::{LintConfig, Setting};
use crate::tools::lint::trial::StageAnswers;

const LONGEST_DEFINITION: usize = 2000;
const LONGEST_NAME: usize = 120;

/// A few lines about a part of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    span: Range<usize>,
    markdown: String,
}

impl Hover {
    /// The bytes that it is about.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The text, in which what comes from a file is escaped. The wording may change between releases.
    pub fn markdown(&self) -> &str {
        &self.markdown
    }
}

pub(super) fn at(
    expression: &WrittenExpression<'_>,
    cursor: usize,
    config: &LintConfig,
) -> Option<Hover> {
    let setting = expression.setting(config);
    let text = expression.text();
    let offset = expression.offset_of(cursor)?;
    let expansion = expression.expansion();
    let stages = || life_cycle(expression, expansion.as_ref()?.text(), &setting);
    let mut uses = expansion.iter().flat_map(|it| &it.uses);
    let (span, markdown) = if let Some(used) = uses.find(|it| it.written.contains(&offset)) {
        let mut markdown = code_block(used.definition.text());
        // A name that is the whole condition leaves no other place to ask about that.
        if text.trim().len() == used.written.len() {
            markdown.extend(stages().map(|stages| format!("\n\n{stages}")));
        }
        (used.written.clone(), markdown)
    } else if let Some((span, builtin)) = builtin_at(text, offset, &setting) {
        (span, format!("`{}`\n\n{}", builtin.usage(), builtin.help()))
    } else {
        (0..text.len(), stages()?)
    };
    Some(Hover {
        span: expression.source_span(span),
        markdown,
    })
}

/// The default dialect is tried too, as a condition may be waiting to be translated.
fn builtin_at(text: &str, offset: usize, setting: &Setting<'_>) -> Option<(Range<usize>, Builtin)> {
    let options = &setting.config.options;
    if text.len() > options.limits.expression_bytes {
        return None;
    }
    let dialects = [setting.dialect, Dialect::Jobcond].into_iter();
    let tokens = dialects.flat_map(|it| syntax::tokens(text, &options.clone().dialect(it)));
    let mut here = tokens.filter(|(_, span)| (span.start()..span.end()).contains(&offset));
    here.find_map(|(token, span)| {
        let written = span.text(text).split(['(', ' ', ':']).next()?;
        let builtin = match token {
            Token::Function => catalogue::functions().find(|it| it.name() == written),
            Token::Modifier | Token::Dig => {
                catalogue::modifiers().find(|it| written.strip_prefix('@') == Some(it.name()))
            }
            _ => None,
        };
        Some((span.start()..span.start() + written.len(), builtin?))
    })
}

/// Indented, as no text can end such a block.
fn code_block(text: &str) -> String {
    let text = abridged(text.trim(), LONGEST_DEFINITION);
    let lines: Vec<_> = text
        .lines()
        .map(|line| format!("    {}", printable(line)))
        .collect();
    lines.join("\n")
}

/// A name from a file, as plain text in Markdown.
fn escaped(name: &str) -> String {
    let name = abridged(name, LONGEST_NAME);
    backslashed(&printable(&name), |_, c| r"\`*_[]()<>&~$:@".contains(c))
}

/// `text` is the expression with its names written out.
fn life_cycle(
    expression: &WrittenExpression<'_>,
    text: &str,
    setting: &Setting<'_>,
) -> Option<String> {
    let half = expression.half?;
    if expression.has_placeholders() {
        return Some("What this holds for depends on how it is filled in.".to_owned());
    }
    if !setting.has_life_cycle() {
        return Some(
            "The kind is unknown or has no stages, so there is no life cycle to try this on."
                .to_owned(),
        );
    }
    let answers = StageAnswers::of(setting, half, text).or_else(|| {
        let meant = StageAnswers::of(&setting.in_default_dialect(), half, text)?;
        Some(StageAnswers {
            is_misread: true,
            ..meant
        })
    })?;
    let mut lines = vec![format!(
        "This {} condition, on the life cycle of {}{}:\n",
        half.name(),
        escaped(&setting.kind_name()),
        if answers.is_misread {
            ", once it is translated"
        } else {
            ""
        },
    )];
    let mut list = |title: &str, is_listed: &dyn Fn(&Stage, Option<bool>) -> bool| {
        let stages = setting.record().life_cycle().iter().zip(&answers.holds);
        let stages = stages.filter(|(stage, holds)| is_listed(stage, **holds));
        let names: Vec<_> = stages.map(|(stage, _)| escaped(stage.name())).collect();
        if !names.is_empty() {
            lines.push(format!("- **{title}:** {}", names.join(", ")));
        }
    };
    let is_due = |stage: &Stage| stage.state() == half.state();
    let is_fair = |stage: &Stage| stage.may_count_as(half.state());
    list("Holds", &|stage, holds| {
        holds == Some(true) && is_fair(stage)
    });
    for (title, state) in [
        ("Holds, though the job is unfinished", State::Running),
        ("Holds, though the job has succeeded", State::Succeeded),
        ("Holds, though the job has failed", State::Failed),
    ] {
        list(title, &|stage, holds| {
            holds == Some(true) && !is_fair(stage) && stage.state() == state
        });
    }
    list("Misses", &|stage, holds| {
        holds == Some(false) && is_due(stage)
    });
    let unknown = if let Some(limit) = &answers.limit {
        &format!("Not run, as {limit}")
    } else if answers.has_error && !answers.is_misread {
        "Unknown until its error is mended"
    } else {
        "Depends on more than the samples show"
    };
    list(unknown, &|_, holds| holds.is_none());
    list("Doesn't hold", &|stage, holds| {
        holds == Some(false) && !is_due(stage)
    });
    Some(lines.join("\n"))
}
