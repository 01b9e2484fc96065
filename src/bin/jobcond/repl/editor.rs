//! The REPL on a terminal: line editing, history, colour and completion.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::history::DefaultHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{ColorMode, CompletionType, Config, Context, Editor};

use super::complete::complete;
use super::session::{Session, split};
use crate::cli::{Console, Failure};
use crate::error::{Error, ErrorKind};
use crate::syntax::{self, Token};
use crate::text::printable;

pub(super) fn run(session: Session, console: &mut Console) -> Result<(), Failure> {
    let broken = |error: ReadlineError| {
        Error::new(
            ErrorKind::Document,
            format!("can't read the terminal: {error}"),
        )
    };
    let has_colour = console.style(Style::new().bold()) != Style::new();
    let config = Config::builder()
        .completion_type(CompletionType::List)
        .color_mode(if has_colour {
            ColorMode::Enabled
        } else {
            ColorMode::Disabled
        })
        .auto_add_history(true);
    let mut editor =
        Editor::<Session, DefaultHistory>::with_config(config.build()).map_err(broken)?;
    console.aside(format_args!(
        "jobcond {}, with {} loaded. Try `:verdict`, Tab or `:help`.",
        env!("CARGO_PKG_VERSION"),
        printable(&session.source)
    ));
    editor.set_helper(Some(session));
    // History is a convenience, so the REPL works on without its file.
    let history = history_file();
    history
        .as_ref()
        .inspect(|file| drop(editor.load_history(file)));

    loop {
        let entry = match editor.readline("> ") {
            Ok(entry) => entry,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(broken(error).into()),
        };
        history
            .as_ref()
            .inspect(|file| drop(editor.append_history(file)));
        match editor
            .helper_mut()
            .map(|session| session.enter(&entry, console))
        {
            Some(Ok(ControlFlow::Continue(()))) => console.flush()?,
            Some(Ok(ControlFlow::Break(()))) | None => return Ok(()),
            // A slip at the prompt doesn't make the whole sitting a failure.
            Some(Err(Failure::Error(error))) => {
                console.aside(error.render_with(&console.err_renderer()))
            }
            Some(Err(failure)) => return Err(failure),
        }
    }
}

fn history_file() -> Option<PathBuf> {
    let state = std::env::var_os("XDG_STATE_HOME")
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from);
    let folder = state
        .or_else(|| Some(std::env::home_dir()?.join(".local/state")))?
        .join("jobcond");
    std::fs::create_dir_all(&folder)
        .ok()
        .map(|()| folder.join("history"))
}

impl rustyline::Helper for Session {}

impl rustyline::hint::Hinter for Session {
    type Hint = String;
}

impl Validator for Session {
    fn validate(&self, context: &mut ValidationContext<'_>) -> rustyline::Result<ValidationResult> {
        Ok(if self.is_unfinished(context.input()) {
            ValidationResult::Incomplete
        } else {
            ValidationResult::Valid(None)
        })
    }
}

impl Completer for Session {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        context: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        if line[..cursor].starts_with(":load ") {
            return FilenameCompleter::new().complete(line, cursor, context);
        }
        let (start, words) = complete(self, &line[..cursor]);
        Ok((
            start,
            words
                .into_iter()
                .map(|word| Pair {
                    display: word.clone(),
                    replacement: word,
                })
                .collect(),
        ))
    }
}

impl Highlighter for Session {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let (command, text) = split(line);
        let bold = Style::new().bold();
        let mut coloured = format!("{bold}{}{bold:#}", &line[..line.len() - text.len()]);
        let mut at = 0;
        for (token, span) in if command == ":load" {
            Vec::new()
        } else {
            syntax::tokens(text, &self.options)
        } {
            let style = style_of(token);
            coloured += &format!(
                "{}{style}{}{style:#}",
                &text[at..span.start()],
                span.text(text)
            );
            at = span.end();
        }
        (coloured + &text[at..]).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

fn style_of(token: Token) -> Style {
    match token {
        Token::String | Token::Bare => AnsiColor::Green.on_default(),
        Token::Number | Token::True | Token::False | Token::Null | Token::Json => {
            AnsiColor::Yellow.on_default()
        }
        Token::Function | Token::Modifier | Token::Dig => AnsiColor::Blue.on_default(),
        Token::Infix(_) | Token::Not | Token::Pipe => AnsiColor::Magenta.on_default(),
        Token::Hash
        | Token::QueryOpen
        | Token::QueryClose
        | Token::QueryCloseAll
        | Token::Root
        | Token::Current => AnsiColor::Cyan.on_default(),
        _ => Style::new(),
    }
}
