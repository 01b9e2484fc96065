//! Standard output and standard error: escaping, buffering, colour, and keeping the two in order;
//! and how a command ends.
//!
//! Text is escaped here as it leaves, a whole line at a time, so callers pass it as they have it.

mod line;

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::AnsiColor;
use indicatif::ProgressBar;
use jobcond::text::{printable, printable_json};
use jobcond::{Error, Value};

pub(super) use line::Line;

/// The most characters of a name that are shown. Kubernetes allows no more.
pub(super) const LONGEST_NAME: usize = 253;

/// The same for a message. A scheduler's may have the part that matters last, so it is generous.
pub(super) const LONGEST_MESSAGE: usize = 4096;

/// How a command ended, when it didn't stop at an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    Success = 0,
    /// A failed job, a missing value, a lint finding or a refused translation.
    Negative = 1,
    /// Bad usage, a bad expression or bad input.
    Trouble = 2,
    Unfinished = 3,
    /// What a shell reports for SIGINT.
    Interrupted = 130,
    /// What a shell reports for SIGTERM.
    Terminated = 143,
}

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

    /// Writes a line of the result.
    pub(super) fn line(&mut self, line: impl Into<Line>) -> Result<(), Failure> {
        self.write(line.into().shown(self.colours_out))
    }

    fn write(&mut self, line: impl Display) -> Result<(), Failure> {
        let written = match &self.progress {
            Some(bar) if self.out_is_terminal => bar.suspend(|| {
                writeln!(self.out, "{line}")?;
                self.out.flush()
            }),
            _ => writeln!(self.out, "{line}"),
        };
        written.map_err(Failure::Output)
    }

    pub(super) fn lines(
        &mut self,
        lines: impl IntoIterator<Item = impl Into<Line>>,
    ) -> Result<(), Failure> {
        lines.into_iter().try_for_each(|line| self.line(line))
    }

    /// Writes JSON text, escaping the characters that JSON allows raw but a terminal would act on.
    pub(super) fn json_text(&mut self, json: &str) -> Result<(), Failure> {
        self.write(printable_json(json))
    }

    /// Writes an expression's value as a line of JSON, which its `Display` has escaped.
    pub(super) fn value(&mut self, value: &Value<'_>) -> Result<(), Failure> {
        self.write(value)
    }

    /// Writes text from a document as it is for a program, and without what would act on a terminal.
    pub(super) fn raw_text(&mut self, text: &str) -> Result<(), Failure> {
        if !self.out_is_terminal {
            return self.write(text);
        }
        self.lines(text.split('\n'))
    }

    /// As [`Console::raw_text`], for a file that has `text` as `bytes`.
    pub(super) fn raw_file(&mut self, text: &str, bytes: &[u8]) -> Result<(), Failure> {
        if self.out_is_terminal {
            return self.lines(text.lines());
        }
        self.out.write_all(bytes).map_err(Failure::Output)
    }

    /// Writes a command of our own to GitHub's runner. `command` is what follows its `::`.
    pub(super) fn workflow_command(&mut self, command: &str) -> Result<(), Failure> {
        self.write(format_args!("::{}", printable(command)))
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

    /// Whether standard output takes colour.
    pub(super) fn colours_out(&self) -> bool {
        self.colours_out
    }

    /// Writes a line to standard error, after the results so far.
    pub(super) fn aside(&mut self, line: impl Into<Line>) {
        // A failure to write standard output shows again at the next result, or at the end.
        let _ = self.out.flush();
        // An error may quote the line of a document that has a secret.
        let line = line.into().without_secrets().shown(self.colours_err) + "\n";
        let write = || drop(io::stderr().write_all(line.as_bytes()));
        match &self.progress {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub(super) fn asides(&mut self, lines: impl IntoIterator<Item = impl Into<Line>>) {
        for line in lines {
            self.aside(line);
        }
    }

    pub(super) fn warn(&mut self, message: &str) {
        let label = Line::default().styled(AnsiColor::Yellow.on_default().bold(), "warning");
        self.aside(label.plain(": ").plain(message));
    }

    /// Reports an error that the command goes on from. It will end with status 2.
    pub(super) fn error(&mut self, error: &Error) {
        self.had_errors = true;
        self.show_error(error);
    }

    /// Shows an error that has no bearing on the exit status.
    pub(super) fn show_error(&mut self, error: &Error) {
        for each in error.iter() {
            self.asides(Line::of_drawing(&each.render_styled()));
        }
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

    pub(super) fn forget_errors(&mut self) {
        self.had_errors = false;
    }

    pub(super) fn had_errors(&self) -> bool {
        self.had_errors
    }

    /// Shows a progress bar in place of any other, or none.
    pub(super) fn set_progress(&mut self, bar: Option<ProgressBar>) {
        let _ = self.out.flush();
        if let Some(old) = std::mem::replace(&mut self.progress, bar) {
            old.finish_and_clear();
        }
    }
}
