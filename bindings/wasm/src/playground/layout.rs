//! Lays a rule's condition out for the page's narrow editor.

use jobcond::{Options, editor};

/// In bytes: about what the editor shows of a line.
const LONGEST_LINE: usize = 80;

/// A condition in the default dialect, with a line for each operand if it is long.
///
/// Writing a rule file's names out leaves needless parentheses, and line breaks in odd places.
pub(super) fn laid_out(condition: String) -> String {
    let options = Options::new();
    let mut text = jobcond::format(&condition, &options).unwrap_or(condition);
    if text.len() <= LONGEST_LINE {
        return text;
    }
    let (mut ors, mut ands, mut depth) = (Vec::new(), Vec::new(), 0_usize);
    for token in editor::highlight(&text, &options) {
        match &text[token.span()] {
            "||" if depth == 0 => ors.push(token.span().start),
            "&&" if depth == 0 => ands.push(token.span().start),
            opening if opening.ends_with(['(', '[', '{']) => depth += 1,
            closing if closing.starts_with([')', ']', '}']) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    let loosest = if ors.is_empty() { ands } else { ors };
    for operator in loosest {
        // The formatter has put a space there.
        text.replace_range(operator - 1..operator, "\n");
    }
    text
}
