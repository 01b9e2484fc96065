//! The REPL on a terminal: line editing, history, colour and completion.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use jobcond::editor::{TokenClass, highlight};
use jobcond::text::printable;
use jobcond::{Error, ErrorKind};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::history::DefaultHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{ColorMode, CompletionType, Config, Context, Editor};

use super::commands::split;
use super::complete::complete;
use super::session::Session;
use crate::output::{Console, Failure};

pub(super) fn run(session: Session, console: &mut Console) -> Result<(), Failure> {
    let mut editor = Editor::<Session, DefaultHistory>::with_config(config(console))
        .map_err(unreadable_terminal)?;
    console.aside(format_args!(
        "jobcond {}, with {} loaded. Try `:verdict`, Tab or `:help`.",
        env!("CARGO_PKG_VERSION"),
        session.document_name()
    ));
    editor.set_helper(Some(session));
    // History is a convenience, so the REPL works on without its file.
    let history = history_file();
    if let Some(file) = &history {
        let _ = editor.load_history(file);
    }

    loop {
        let entry = match editor.readline("> ") {
            Ok(entry) => entry,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(unreadable_terminal(error).into()),
        };
        // `:load` takes a token, which must not end up in a file.
        if !entry.contains("--token") {
            let _ = editor.add_history_entry(&entry);
        }
        if let Some(file) = &history {
            let _ = editor.append_history(file);
        }
        let session = editor.helper_mut().expect("the helper was set above");
        match session.enter(&entry, console) {
            Ok(ControlFlow::Continue(())) => console.flush()?,
            Ok(ControlFlow::Break(())) => return Ok(()),
            Err(Failure::Error(error)) => console.error(&error),
            Err(failure) => return Err(failure),
        }
        // A slip at the prompt doesn't change the exit status.
        console.forget_errors();
    }
}

fn config(console: &Console) -> Config {
    let color_mode = if console.colours_out() {
        ColorMode::Enabled
    } else {
        ColorMode::Disabled
    };
    Config::builder()
        .completion_type(CompletionType::List)
        .color_mode(color_mode)
        .build()
}

fn unreadable_terminal(cause: ReadlineError) -> Error {
    Error::new(ErrorKind::Io, format!("can't read the terminal: {cause}"))
}

fn history_file() -> Option<PathBuf> {
    let state = match std::env::var_os("XDG_STATE_HOME") {
        Some(folder) if !folder.is_empty() => PathBuf::from(folder),
        _ => std::env::home_dir()?.join(".local/state"),
    };
    let folder = state.join("jobcond");
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.join("history"))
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
            let (start, mut files) = FilenameCompleter::new().complete(line, cursor, context)?;
            // The line editor shows them itself, and as they are.
            files.retain(|file| printable(&file.display) == file.display);
            return Ok((start, files));
        }
        let (start, words) = complete(self, &line[..cursor]);
        let pairs = words.into_iter().map(|word| Pair {
            display: printable(&word).into_owned(),
            replacement: word,
        });
        Ok((start, pairs.collect()))
    }
}

impl Highlighter for Session {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let (command, text) = split(line);
        let bold = Style::new().bold();
        let mut coloured = format!("{bold}{}{bold:#}", &line[..line.len() - text.len()]);
        let mut copied_up_to = 0;
        if command != ":load" {
            for token in highlight(text, self.options()) {
                let (class, range) = (token.class(), token.span());
                let style = style_of(class);
                coloured += &text[copied_up_to..range.start];
                copied_up_to = range.end;
                coloured += &format!("{style}{}{style:#}", &text[range]);
            }
        }
        coloured += &text[copied_up_to..];
        coloured.into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

fn style_of(class: TokenClass) -> Style {
    match class {
        TokenClass::Text => AnsiColor::Green.on_default(),
        TokenClass::Constant => AnsiColor::Yellow.on_default(),
        TokenClass::Builtin => AnsiColor::Blue.on_default(),
        TokenClass::Operator => AnsiColor::Magenta.on_default(),
        TokenClass::Selector => AnsiColor::Cyan.on_default(),
        _ => Style::new(),
    }
}
