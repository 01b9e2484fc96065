//! Regexes for CEL, whose syntax is RE2's.

use regex_syntax::ast::{
    self, AssertionKind, Ast, ClassSetBinaryOp, ClassSetItem, ClassUnicodeKind, Flag, Flags,
    FlagsItemKind, GroupKind, HexLiteralKind, LiteralKind, RepetitionKind, RepetitionRange,
    Visitor,
};

use crate::error::Result;
use crate::syntax::ast::Span;
use crate::syntax::literals::Pattern;
use crate::tools::export::refusal::refuse;

/// RE2 refuses more, also as the product of nested counts.
const MOST_REPEATS: u32 = 1000;

pub(super) fn of_pattern(pattern: &Pattern) -> String {
    let segment = |pieces: &[String]| {
        let escaped: Vec<_> = pieces
            .iter()
            .map(|piece| regex_syntax::escape(piece))
            .collect();
        escaped.join(".")
    };
    let segments: Vec<_> = pattern.segments().map(segment).collect();
    format!("(?s)^{}$", segments.join(".*"))
}

/// Refuses a regex that RE2 would refuse or read differently. `regex` has compiled.
pub(super) fn require_same_meaning(regex: &str, span: Span) -> Result<()> {
    let Ok(tree) = ast::parse::Parser::new().parse(regex) else {
        return Err(refuse("this regex is too large to export", span));
    };
    ast::visit(&tree, Re2Check { repeats: vec![1] })
        .map_err(|lacked| refuse(format!("CEL's regexes have no {lacked}"), span))
}

struct Re2Check {
    /// For each repetition around here, how often its body may run in all.
    repeats: Vec<u32>,
}

/// The error names what RE2 lacks.
type Checked = std::result::Result<(), &'static str>;

fn require(is_fine: bool, lacked: &'static str) -> Checked {
    if is_fine { Ok(()) } else { Err(lacked) }
}

impl Visitor for Re2Check {
    type Output = ();
    type Err = &'static str;

    fn finish(self) -> Checked {
        Ok(())
    }

    fn visit_pre(&mut self, tree: &Ast) -> Checked {
        match tree {
            Ast::Flags(set) => flags(&set.flags),
            Ast::Group(group) => match &group.kind {
                GroupKind::NonCapturing(own) => flags(own),
                GroupKind::CaptureName { name, .. } => {
                    let is_plain = name
                        .name
                        .chars()
                        .all(|c| c.is_ascii_alphanumeric() || c == '_');
                    require(is_plain, "such name for a group")
                }
                GroupKind::CaptureIndex(_) => Ok(()),
            },
            Ast::Literal(own) => literal(own),
            Ast::ClassUnicode(class) => unicode_class(class),
            Ast::Assertion(assertion) => {
                use AssertionKind::{
                    EndLine, EndText, NotWordBoundary, StartLine, StartText, WordBoundary,
                };
                let is_common = matches!(
                    assertion.kind,
                    StartLine | EndLine | StartText | EndText | WordBoundary | NotWordBoundary
                );
                require(is_common, "test for the start or the end of a word")
            }
            Ast::Repetition(repetition) => {
                let most = match repetition.op.kind {
                    RepetitionKind::Range(
                        RepetitionRange::Exactly(most)
                        | RepetitionRange::AtLeast(most)
                        | RepetitionRange::Bounded(_, most),
                    ) => most.max(1),
                    _ => 1,
                };
                let in_all = self
                    .repeats
                    .last()
                    .map_or(most, |outer| outer.saturating_mul(most));
                self.repeats.push(in_all);
                require(in_all <= MOST_REPEATS, "counts above 1,000")?;
                require(
                    !matches!(*repetition.ast, Ast::Repetition(_)),
                    "two repetitions in a row",
                )
            }
            _ => Ok(()),
        }
    }

    fn visit_post(&mut self, tree: &Ast) -> Checked {
        if let Ast::Repetition(_) = tree {
            self.repeats.pop();
        }
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Checked {
        match item {
            ClassSetItem::Bracketed(_) => Err("classes inside classes"),
            ClassSetItem::Literal(own) => literal(own),
            ClassSetItem::Range(range) => literal(&range.start).and(literal(&range.end)),
            ClassSetItem::Unicode(class) => unicode_class(class),
            _ => Ok(()),
        }
    }

    fn visit_class_set_binary_op_pre(&mut self, _: &ClassSetBinaryOp) -> Checked {
        Err("`&&`, `--` or `~~` in a class")
    }
}

fn flags(flags: &Flags) -> Checked {
    let mut kinds = flags.items.iter().map(|item| &item.kind);
    let has_own = kinds.any(|kind| {
        matches!(
            kind,
            FlagsItemKind::Flag(Flag::Unicode | Flag::CRLF | Flag::IgnoreWhitespace)
        )
    });
    require(!has_own, "flags `u`, `R` or `x`")
}

fn literal(literal: &ast::Literal) -> Checked {
    match &literal.kind {
        LiteralKind::HexFixed(kind) | LiteralKind::HexBrace(kind) => {
            require(*kind == HexLiteralKind::X, "`\\u`; they write `\\x{...}`")
        }
        _ => Ok(()),
    }
}

fn unicode_class(class: &ast::ClassUnicode) -> Checked {
    let is_category = matches!(
        class.kind,
        ClassUnicodeKind::OneLetter('L' | 'M' | 'N' | 'P' | 'S' | 'Z')
    );
    require(
        is_category,
        "named classes that are sure to be the same, but for `\\pL` and its like",
    )
}
