//! Tab completion: the document's own keys at the cursor, functions, modifiers and commands.

use super::session::{COMMANDS, Session, split};
use crate::compiler::{Purpose, Unit};
use crate::document::json::{JsonType, Scanner};
use crate::options::Dialect;
use crate::syntax::functions::{Function, SIGNATURES};
use crate::syntax::{self, Token, is_key_char};
use crate::text::{backslashed, is_unprintable};
use crate::tools::explain::{Current, evaluate};

/// Enough values to find the keys that their kind has.
const MOST_VALUES: usize = 50;

/// An open bracket, or the whole expression.
struct Scope {
    /// What the current value can be. `None` is the document.
    values: Option<Vec<String>>,
    /// Where the path that is being written starts.
    path_start: Option<usize>,
    /// It is the first argument of `any` or the like, whose items the second runs over.
    is_items: bool,
}

/// Where the word before the cursor starts, and what it could become.
pub(super) fn complete(session: &Session, line: &str) -> (usize, Vec<String>) {
    let (command, text) = split(line);
    let (start, mut words) = match command {
        _ if !command.is_empty() && line.trim_start() == command => (
            line.len() - command.len(),
            COMMANDS.map(|known| known.0.to_owned()).into(),
        ),
        ":dialect" => (
            line.len() - text.len(),
            vec!["jobcond".to_owned(), "gjson".to_owned()],
        ),
        _ => {
            let (start, words) = in_expression(session, text);
            (line.len() - text.len() + start, words)
        }
    };
    words.retain(|word| word.starts_with(&line[start..]));
    words.sort();
    words.dedup();
    (start, words)
}

fn in_expression(session: &Session, text: &str) -> (usize, Vec<String>) {
    let mut tokens = syntax::tokens(text, &session.options);
    tokens.retain(|(_, span)| span.start() < span.end());
    if tokens
        .last()
        .is_some_and(|(_, span)| !text[span.end()..].trim().is_empty())
    {
        return (text.len(), Vec::new());
    }
    let is_word = |token| {
        matches!(
            token,
            Token::Key
                | Token::Modifier
                | Token::Current
                | Token::True
                | Token::False
                | Token::Null
        )
    };
    let start = tokens
        .pop_if(|(token, span)| is_word(*token) && span.end() == text.len())
        .map_or(text.len(), |word| word.1.start());
    if text[start..].starts_with('@') {
        return (
            start,
            syntax::modifier_names(&session.options)
                .map(|name| format!("@{name}"))
                .collect(),
        );
    }

    let mut scopes = vec![Scope {
        values: None,
        path_start: None,
        is_items: false,
    }];
    for &(token, span) in &tokens {
        let Some(scope) = scopes.last_mut() else {
            break;
        };
        let inner = |values, is_items| Scope {
            values,
            path_start: None,
            is_items,
        };
        match token {
            Token::Comma if std::mem::take(&mut scope.is_items) => {
                *scope = inner(
                    Some(items(&values(session, scope, &text[..span.start()]))),
                    false,
                )
            }
            Token::Comma | Token::Infix(_) | Token::Not | Token::Name => scope.path_start = None,
            Token::ParenClose
            | Token::QueryClose
            | Token::QueryCloseAll
            | Token::ArrayClose
            | Token::ObjectClose => drop(scopes.pop()),
            _ => {
                let here = || values(session, scope, &text[..span.start()]);
                let is_fold = Function::named(span.text(text).trim_end_matches(['(', ' ']))
                    .is_some_and(Function::is_fold);
                let opened = match token {
                    Token::QueryOpen => Some(inner(Some(items(&here())), false)),
                    Token::ArrayOpen | Token::ObjectOpen => Some(inner(Some(here()), false)),
                    Token::Function | Token::ParenOpen => {
                        Some(inner(scope.values.clone(), is_fold))
                    }
                    _ => None,
                };
                scope.path_start.get_or_insert(span.start());
                scopes.extend(opened);
            }
        }
    }

    let Some(scope) = scopes.last() else {
        return (start, Vec::new());
    };
    let objects = values(session, scope, &text[..start])
        .into_iter()
        .filter(|json| JsonType::at(json.as_bytes(), 0) == JsonType::Object);
    let mut words: Vec<_> = objects.flat_map(|object| keys(&object)).collect();
    if scope.path_start.is_none() && session.options.dialect == Dialect::Jobcond {
        words.extend(
            SIGNATURES
                .iter()
                .map(|signature| format!("{}(", signature.function.name())),
        );
    }
    (start, words)
}

/// The values that the next step would apply to, where `text` ends in the scope's path so far.
fn values(session: &Session, scope: &Scope, text: &str) -> Vec<String> {
    let path = scope
        .path_start
        .map_or("", |start| text[start..].trim_end());
    // After a dot inside a mapping, the step applies to each element.
    let tokens = syntax::tokens(path, &session.options);
    let since_pipe = tokens
        .iter()
        .rev()
        .take_while(|(token, _)| *token != Token::Pipe);
    let mappings = since_pipe
        .filter(|(token, _)| matches!(token, Token::Hash | Token::QueryCloseAll))
        .count();
    let is_step = path.is_empty() || path.ends_with(['.', '|']);
    let unit = Unit::new(
        &if is_step {
            format!("{path}@this")
        } else {
            path.to_owned()
        },
        session.options.dialect,
        Purpose::Value,
    );

    let Ok(expr) = unit.parse(&session.options) else {
        return Vec::new();
    };
    let currents = match &scope.values {
        None => vec![Current::Root],
        Some(values) => values
            .iter()
            .map(|json| Current::Item(json.as_bytes()))
            .collect(),
    };
    let value = |current| {
        Some(
            evaluate(&expr, &unit, current, &session.document(), &session.options)
                .ok()?
                .as_json()?
                .to_owned(),
        )
    };
    (0..mappings * usize::from(is_step)).fold(
        currents.into_iter().filter_map(value).collect(),
        |values: Vec<_>, _| items(&values),
    )
}

fn items(containers: &[String]) -> Vec<String> {
    let items = containers
        .iter()
        .flat_map(|json| Scanner::new().items(json.as_bytes()));
    items
        .take(MOST_VALUES)
        .map(|item| String::from_utf8_lossy(item.value).into_owned())
        .collect()
}

/// An object's keys as they are typed, but for those that would act on the terminal.
fn keys(object: &str) -> Vec<String> {
    let names = Scanner::new()
        .items(object.as_bytes())
        .map(|member| String::from_utf8_lossy(&member.name()).into_owned());
    names
        .filter(|name| !name.contains(is_unprintable))
        .map(|name| backslashed(&name, |_, c| !is_key_char(c)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<String> {
        complete(&Session::new(&crate::Options::new()), line).1
    }

    #[test]
    fn keys_come_from_where_the_cursor_is() {
        assert_eq!(words("status.fa"), ["failed", "failedIndexes"]);
        assert_eq!(words("status.conditions.#(ty"), ["type"]);
        assert_eq!(
            words("status.conditions.#(type == \"Failed\" && rea"),
            ["reason"]
        );
        assert_eq!(
            words("status.conditions.#(type == \"Failed\")#.mes"),
            ["message"]
        );
        assert_eq!(
            words("any(status.conditions, $.spec.backoffLimitP"),
            ["backoffLimitPerIndex"]
        );
        assert_eq!(words(":explain count(status.conditions, rea"), ["reason"]);
        assert_eq!(words("condition(\"Failed\").rea"), ["reason"]);
        assert_eq!(words("status.{failed, comp"), ["completedIndexes"]);
        assert_eq!(
            words("spec.selector.matchLabels.b"),
            ["batch\\.kubernetes\\.io/controller-uid"]
        );
    }

    #[test]
    fn functions_modifiers_and_commands_complete_but_not_in_strings() {
        assert_eq!(words("!exi"), ["exists("]);
        assert_eq!(words("status.@rev"), ["@reverse"]);
        assert_eq!(words(":ver"), [":verdict"]);
        assert!(words("kind == \"sta").is_empty());
    }
}
