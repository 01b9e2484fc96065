//! Standard output and standard error: buffering, colour, and keeping the two in order.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use annotate_snippets::Renderer;
use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use indicatif::ProgressBar;

use crate::error::Error;
use crate::text::{is_unprintable, printable};

/// What stops a command, or one of its inputs.
#[derive(Debug)]
pub(super) enum Failure {
    Error(Error),
    /// Standard output can't be written, so there is no point in going on.
    Output(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub(super) struct Console {
    out: BufWriter<Stdout>,
    colours_out: bool,
    colours_err: bool,
    out_is_terminal: bool,
    had_errors: bool,
    /// Drawn on standard error, and lifted while anything else is written to the terminal.
    progress: Option<ProgressBar>,
}

impl Console {
    pub(super) fn new() -> Self {
        Self {
            out: BufWriter::with_capacity(64 << 10, io::stdout()),
            colours_out: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            colours_err: AutoStream::choice(&io::stderr()) != ColorChoice::Never,
            out_is_terminal: io::stdout().is_terminal(),
            had_errors: false,
            progress: None,
        }
    }

    /// Writes a line of the result. Text from a document must have been through `printable`.
    pub(super) fn line(&mut self, line: impl Display) -> Result<(), Failure> {
        match self.progress.as_ref().filter(|_| self.out_is_terminal) {
            Some(bar) => {
                bar.suspend(|| writeln!(self.out, "{line}").and_then(|()| self.out.flush()))
            }
            None => writeln!(self.out, "{line}"),
        }
        .map_err(Failure::Output)
    }

    /// Writes JSON text, escaping the characters that JSON allows raw but a terminal would act on.
    pub(super) fn json_text(&mut self, json: &str) -> Result<(), Failure> {
        let is_risky = |c: char| c >= '\u{7f}' && is_unprintable(c);
        let escape = |c: char| {
            if is_risky(c) {
                format!("\\u{:04x}", u32::from(c))
            } else {
                c.to_string()
            }
        };
        let is_safe =
            !json.bytes().fold(false, |any, byte| any | (byte >= 0x7f)) || !json.contains(is_risky);
        self.line(if is_safe {
            Cow::Borrowed(json)
        } else {
            json.chars().map(escape).collect()
        })
    }

    /// Writes a value as one line of JSON.
    pub(super) fn json(&mut self, value: &impl serde::Serialize) -> Result<(), Failure> {
        self.json_text(
            &serde_json::to_string(value).map_err(|error| Failure::Output(error.into()))?,
        )
    }

    pub(super) fn flush(&mut self) -> Result<(), Failure> {
        self.out.flush().map_err(Failure::Output)
    }

    /// `style` if standard output takes colour, else none. Print it as `{style}text{style:#}`.
    pub(super) fn style(&self, style: impl Into<Style>) -> Style {
        if self.colours_out {
            style.into()
        } else {
            Style::new()
        }
    }

    /// Draws diagnostics for standard output.
    pub(super) fn out_renderer(&self) -> Renderer {
        if self.colours_out {
            Renderer::styled()
        } else {
            Renderer::plain()
        }
    }

    /// Draws diagnostics for standard error.
    pub(super) fn err_renderer(&self) -> Renderer {
        if self.colours_err {
            Renderer::styled()
        } else {
            Renderer::plain()
        }
    }

    /// Writes to standard error, after the results so far.
    pub(super) fn aside(&mut self, text: impl Display) {
        // A failure to write standard output shows again at the next result, or at the end.
        let _ = self.out.flush();
        let write = || drop(writeln!(io::stderr(), "{text}"));
        match &self.progress {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub(super) fn warn(&mut self, message: &str) {
        let style = if self.colours_err {
            AnsiColor::Yellow.on_default().bold()
        } else {
            Style::new()
        };
        self.aside(format_args!(
            "{style}warning{style:#}: {}",
            printable(message)
        ));
    }

    /// Reports an error that the command goes on from. It will end with status 2.
    pub(super) fn error(&mut self, error: &Error) {
        self.had_errors = true;
        self.aside(error.render_with(&self.err_renderer()));
    }

    /// Reports the failure of one input, so that the next can be read.
    pub(super) fn recover(&mut self, result: Result<(), Failure>) -> Result<(), Failure> {
        match result {
            Err(Failure::Error(error)) => self.error(&error),
            other => return other,
        }
        Ok(())
    }

    pub(super) fn report_fatal(&mut self, failure: Failure) {
        match failure {
            Failure::Error(error) => self.error(&error),
            Failure::Output(error) => {
                self.aside(format_args!("error: can't write the results: {error}"))
            }
        }
    }

    pub(super) fn had_errors(&self) -> bool {
        self.had_errors
    }

    /// Shows a progress bar in place of any other, or none.
    pub(super) fn set_progress(&mut self, bar: Option<ProgressBar>) {
        let _ = self.out.flush();
        std::mem::replace(&mut self.progress, bar).inspect(ProgressBar::finish_and_clear);
    }
}
