//! Draws a diagnostic, with its place underlined.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet, Title};

use super::{is_continuation, line_and_column, printable, printable_pieces};

/// The first line of a diagnostic.
pub(crate) fn title<'a>(level: Level<'a>, message: &str) -> Title<'a> {
    level.primary_title(printable(&without_joiners(message)).into_owned())
}

/// The renderer drops zero-width joiners, which could join a command after it was looked for.
fn without_joiners(text: &str) -> String {
    text.replace('\u{200d}', "")
}

/// The part of one line around a span: all that an error keeps of a source that may be huge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub(crate) text: String,
    /// The place within `text`.
    pub(crate) span: Range<usize>,
    pub(crate) line: usize,
    pub(crate) column: usize,
}

impl Excerpt {
    /// Bytes kept on each side of the span, and of the span itself.
    const CONTEXT: usize = 100;

    pub(crate) fn new(source: &[u8], span: Range<usize>) -> Self {
        let start = span.start.min(source.len());
        let (line, column) = line_and_column(source, start);
        let line_start = memchr::memrchr(b'\n', &source[..start]).map_or(0, |newline| newline + 1);
        let line_end =
            memchr::memchr2(b'\n', b'\r', &source[start..]).map_or(source.len(), |end| start + end);
        let boundary = |at: usize| {
            (at..line_end)
                .find(|&at| !is_continuation(source[at]))
                .unwrap_or(line_end)
        };
        let from = boundary(start.saturating_sub(Self::CONTEXT).max(line_start)).min(start);
        let end = boundary(span.end.clamp(start, start + Self::CONTEXT));
        let to = boundary(end + Self::CONTEXT);

        let piece = |range: Range<usize>| {
            without_joiners(&String::from_utf8_lossy(&source[range])).replace('\t', " ")
        };
        let cut_mark = |is_cut| if is_cut { "..." } else { "" };
        let before = cut_mark(from > line_start).to_owned() + &piece(from..start);
        let after = piece(end..to) + cut_mark(to < line_end);
        let pieces = printable_pieces(&[&before, &piece(start..end), &after]);
        let span = pieces[0].len()..pieces[0].len() + pieces[1].len();
        let text = pieces.concat();
        Self {
            text,
            span,
            line,
            column,
        }
    }

    /// Draws a diagnostic about this place in the text called `origin`.
    pub(crate) fn render(
        &self,
        title: Title<'_>,
        help: Option<&str>,
        origin: Option<&str>,
        renderer: &Renderer,
    ) -> String {
        let snippet = Snippet::source(&self.text)
            .line_start(self.line)
            .fold(false);
        let group = Group::with_title(title)
            .element(snippet.annotation(AnnotationKind::Primary.span(self.span.clone())))
            .elements(help.map(|help| Level::HELP.message(printable(help))));
        let drawn = renderer.render(&[group]);
        // The renderer would count the column within the excerpt, which may start mid-line.
        let Some(origin) = origin.map(printable) else {
            return drawn;
        };
        let gutter = " ".repeat(self.line.to_string().len());
        drawn.replacen(
            '\n',
            &format!("\n{gutter}--> {origin}:{}:{}\n", self.line, self.column),
            1,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_of_a_long_line_keeps_its_true_column() {
        let source = format!("first\n{}X{}", "é".repeat(500), "y".repeat(500));
        let excerpt = Excerpt::new(source.as_bytes(), 1006..1007);
        assert_eq!((excerpt.line, excerpt.column), (2, 501));
        assert_eq!(&excerpt.text[excerpt.span], "X");
        assert!(excerpt.text.len() < 220);
    }
}
