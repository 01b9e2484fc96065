//! Reads from half-typed text where the cursor stands. It looks at no document.

use crate::options::Options;
use crate::syntax::ast::Span;
use crate::syntax::functions::Function;
use crate::syntax::{self, Token};

/// In `status.conditions.#(lastProbe.ti`, the descents are the items of `status.conditions.`, the
/// path is `lastProbe.`, and the word is `ti`.
pub(super) struct CursorSite<'t> {
    /// What leads from the document to the current value, outermost first.
    pub(super) descents: Vec<Descent<'t>>,
    /// From the current value up to the word. It is empty where an operand starts.
    pub(super) path: &'t str,
    pub(super) word: &'t str,
}

/// How a bracket changes the current value, by a path from the one outside it.
#[derive(Clone, Copy)]
pub(super) enum Descent<'t> {
    /// In a multipath.
    ValueOf(&'t str),
    /// In a query, and in the second argument of a function such as `any`.
    ItemsOf(&'t str),
}

/// A bracket that is still open, or the whole expression.
#[derive(Default)]
pub(super) struct UnclosedBracket<'t> {
    pub(super) closer: Option<char>,
    /// Of a call, after the one that is being written.
    pub(super) arguments_to_come: usize,
    descent: Option<Descent<'t>>,
    /// Where the path that is being written starts.
    path_start: Option<usize>,
    /// The first argument of `any` or the like is being written. The second runs over its items.
    is_in_container_argument: bool,
}

impl<'t> CursorSite<'t> {
    /// `None` where nothing can be completed, as in a string.
    pub(super) fn at_end_of(text: &'t str, options: &Options) -> Option<Self> {
        let mut tokens = syntax::tokens(text, options);
        tokens.retain(|(_, span)| span.start() < span.end());
        let read_up_to = tokens.last().map_or(0, |(_, span)| span.end());
        if !text[read_up_to..].trim().is_empty() {
            return None;
        }
        let last_word = tokens.pop_if(|(token, span)| is_word(*token) && span.end() == text.len());
        let word_start = last_word.map_or(text.len(), |(_, span)| span.start());

        let brackets = unclosed_brackets(text, &tokens)?;
        Some(Self {
            descents: brackets.iter().filter_map(|open| open.descent).collect(),
            path: brackets.last()?.path_up_to(word_start, text),
            word: &text[word_start..],
        })
    }
}

/// `true` may be the start of a key, and `@` of a modifier.
fn is_word(token: Token) -> bool {
    matches!(
        token,
        Token::Key | Token::Modifier | Token::Current | Token::True | Token::False | Token::Null
    )
}

/// Outermost first. `None` if more are closed than were opened.
pub(super) fn unclosed_brackets<'t>(
    text: &'t str,
    tokens: &[(Token, Span)],
) -> Option<Vec<UnclosedBracket<'t>>> {
    let mut brackets = vec![UnclosedBracket::default()];
    for &(token, span) in tokens {
        let innermost = brackets.last_mut()?;
        match token {
            Token::Comma => {
                if std::mem::take(&mut innermost.is_in_container_argument) {
                    let container = innermost.path_up_to(span.start(), text);
                    innermost.descent = Some(Descent::ItemsOf(container));
                }
                innermost.path_start = None;
                innermost.arguments_to_come = innermost.arguments_to_come.saturating_sub(1);
            }
            Token::Infix(_) | Token::Not | Token::Name => innermost.path_start = None,
            _ if token.closes_bracket() => {
                brackets.pop();
            }
            _ => {
                let path = innermost.path_up_to(span.start(), text);
                innermost.path_start.get_or_insert(span.start());
                if token.opens_bracket() {
                    brackets.push(UnclosedBracket::opened_by(token, span.text(text), path));
                }
            }
        }
    }
    Some(brackets)
}

impl<'t> UnclosedBracket<'t> {
    /// `written` is the token's text, and `path` what comes before it.
    fn opened_by(token: Token, written: &str, path: &'t str) -> Self {
        let function = Function::opened_by(written);
        let parameters = function.map_or(0, |it| it.record().parameters.len());
        Self {
            closer: written.bytes().last().map(syntax::closer_of),
            arguments_to_come: parameters.saturating_sub(1),
            descent: match token {
                Token::QueryOpen => Some(Descent::ItemsOf(path)),
                Token::ArrayOpen | Token::ObjectOpen => Some(Descent::ValueOf(path)),
                _ => None,
            },
            path_start: None,
            is_in_container_argument: function.is_some_and(Function::is_fold),
        }
    }

    fn path_up_to(&self, end: usize, text: &'t str) -> &'t str {
        match self.path_start {
            Some(start) => text[start..end].trim_end(),
            None => "",
        }
    }
}
