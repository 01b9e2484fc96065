//! The REPL's state and commands, apart from any terminal.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::cli::input::{Event, Flow, Object, Place, Source};
use crate::cli::judge::{self, Judge};
use crate::cli::report::{Format, Report};
use crate::cli::{Console, Failure, check, eval, explain, lint};
use crate::compiler::{Purpose, Unit};
use crate::document::json::Document;
use crate::error::{Error, ErrorKind};
use crate::kubernetes::verdict::{Part, Rule};
use crate::options::{Dialect, Options};
use crate::syntax;
use crate::text::{closest, printable};
use crate::vm::program::Program;

const SAMPLE: &str = include_str!("../../../../examples/failed-job.json");

/// Each command, what follows it, and what it does.
pub(super) const COMMANDS: [(&str, &str, &str); 12] = [
    (":load", "FILE", "Read a JSON or YAML document"),
    (
        ":success",
        "[EXPR]",
        "Set the success condition, or go back to the kind's own",
    ),
    (
        ":failure",
        "[EXPR]",
        "Set the failure condition, or go back to the kind's own",
    ),
    (":verdict", "", "Give the verdict on the document"),
    (
        ":explain",
        "[EXPR]",
        "Show what each step saw; with no expression, for the verdict",
    ),
    (":ast", "[EXPR]", "Show the syntax tree"),
    (":bytecode", "[EXPR]", "Show the compiled instructions"),
    (
        ":lint",
        "[EXPR]",
        "Lint it as a condition on the document's kind",
    ),
    (":dialect", "[jobcond|gjson]", "Show or set the dialect"),
    (":time", "[EXPR]", "Measure an evaluation"),
    (":help", "", "Show this list"),
    (":quit", "", "Leave, as Ctrl-D does"),
];

pub(super) struct Session {
    pub(super) options: Options,
    pub(super) source: String,
    json: Vec<u8>,
    conditions: judge::Args,
    last_expression: Option<String>,
}

fn usage(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Syntax, message)
}

/// The command of an entry, empty for an expression, and the rest.
pub(super) fn split(entry: &str) -> (&str, &str) {
    let entry = entry.trim_start();
    let len = if entry.starts_with(':') {
        entry.find(char::is_whitespace).unwrap_or(entry.len())
    } else {
        0
    };
    (&entry[..len], entry[len..].trim_start())
}

impl Session {
    pub(super) fn new(options: &Options) -> Self {
        let conditions = judge::Args {
            success: None,
            failure: None,
            rules: Vec::new(),
        };
        Self {
            options: options.clone(),
            source: "a sample Job".to_owned(),
            json: SAMPLE.trim().into(),
            conditions,
            last_expression: None,
        }
    }

    pub(super) fn document(&self) -> Document<'_> {
        Document::known_valid(&self.json)
    }

    fn object(&self) -> Object<'_> {
        Object::new(self.document(), Place::named(&self.source))
    }

    /// Takes the first document of a file. The one before stays if that fails.
    pub(super) fn load(&mut self, file: &Path, console: &mut Console) -> Result<(), Failure> {
        if file == Path::new("-") {
            return Err(usage(
                "the REPL reads its entries from standard input, so the document needs a file",
            )
            .into());
        }
        let mut first = None;
        Source::open(file).documents(&self.options.limits, console, &mut |event, console| {
            let Event::Item(item) = event else {
                return Ok(ControlFlow::Continue(()));
            };
            if first.is_some() {
                console.warn("the file has several documents; only the first is loaded");
                return Ok(ControlFlow::Break(()));
            }
            first = Some(item.document.json.to_vec());
            Ok(ControlFlow::Continue(()))
        })?;
        (self.json, self.source) = (first.unwrap_or_default(), file.display().to_string());
        Ok(())
    }

    /// Whether an entry goes on in the next line. An empty line always ends it.
    pub(super) fn is_unfinished(&self, entry: &str) -> bool {
        let (command, text) = split(entry);
        let is_ended = text.is_empty()
            || entry.ends_with('\n')
            || entry.len() > self.options.limits.expression_bytes;
        !is_ended && command != ":load" && syntax::is_unfinished(text, &self.options)
    }

    pub(super) fn enter(&mut self, entry: &str, console: &mut Console) -> Flow {
        let (command, text) = split(entry);
        let text = text.trim_end();
        match command {
            "" if text.is_empty() => {}
            "" => self.evaluate(text, console)?,
            ":load" if text.is_empty() => return Err(usage("`:load` needs a file").into()),
            ":load" => {
                self.load(Path::new(text), console)?;
                console.aside(format_args!("loaded {}", printable(text)));
            }
            ":success" => self.set_condition(Part::Success, text, console)?,
            ":failure" => self.set_condition(Part::Failure, text, console)?,
            ":verdict" => self.verdict(false, console)?,
            ":explain" if text.is_empty() => self.verdict(true, console)?,
            ":explain" => {
                let (lines, outcome) = crate::tools::explain::explain(
                    &self.unit(text)?,
                    &self.document(),
                    &self.options,
                );
                explain::print(&lines, console).and(outcome.map_err(Failure::from))?;
            }
            ":ast" => explain::print_ast(&self.unit(text)?, &self.options, console)?,
            ":bytecode" => explain::print_bytecode(&self.unit(text)?, &self.options, console)?,
            ":lint" => {
                let unit = self.unit(text)?;
                let hints = self.hints(&unit.text, true, &console.out_renderer());
                console.line(if hints.is_empty() {
                    "no findings".to_owned()
                } else {
                    hints.join("\n")
                })?;
            }
            ":dialect" => self.dialect(text, console)?,
            ":time" => self.time(text, console)?,
            ":help" | ":h" | ":?" => {
                console.line(
                    "Type an expression to evaluate it. Tab completes keys, functions and modifiers.",
                )?;
                console.line("An open bracket or operator goes on in the next line. [EXPR] defaults to the last one.\n")?;
                for (name, argument, purpose) in COMMANDS {
                    console.line(format_args!(
                        "  {:<26}{purpose}",
                        format!("{name} {argument}")
                    ))?;
                }
            }
            ":quit" | ":q" | ":exit" => return Ok(ControlFlow::Break(())),
            _ => {
                let meant = closest(command, COMMANDS.map(|known| known.0));
                let help = meant.map_or_else(
                    || "`:help` lists them".to_owned(),
                    |meant| format!("did you mean `{meant}`?"),
                );
                return Err(usage(format!("there is no command `{command}`"))
                    .with_help(help)
                    .into());
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// `text`, or the last expression if it is empty.
    fn unit(&mut self, text: &str) -> Result<Unit, Error> {
        if !text.is_empty() {
            self.last_expression = Some(text.to_owned());
        }
        let text = self
            .last_expression
            .as_ref()
            .ok_or_else(|| usage("this command needs an expression"))?;
        Ok(Unit::new(text, self.options.dialect, Purpose::Value))
    }

    fn hints(
        &self,
        text: &str,
        is_condition: bool,
        renderer: &annotate_snippets::Renderer,
    ) -> Vec<String> {
        let object = self.object();
        lint::hints(
            text,
            is_condition,
            object.group().zip(object.kind.as_deref()),
            &self.options,
            renderer,
        )
    }

    fn evaluate(&mut self, text: &str, console: &mut Console) -> Result<(), Failure> {
        let unit = self.unit(text)?;
        let program = Program::compile_with(text, &self.options)?;
        if !eval::print(&program, &program.eval(&self.document())?, console)? {
            console.line("(missing)")?;
            let (lines, _) = crate::tools::explain::explain(&unit, &self.document(), &self.options);
            let lost = lines
                .iter()
                .find(|line| line.tone == crate::tools::explain::Tone::Lost);
            lost.inspect(|lost| console.aside(explain::plain(lost).trim_start()));
        }
        self.hints(text, false, &console.err_renderer())
            .iter()
            .for_each(|hint| console.aside(hint));
        Ok(())
    }

    fn set_condition(
        &mut self,
        part: Part,
        text: &str,
        console: &mut Console,
    ) -> Result<(), Failure> {
        let text = (!text.is_empty()).then(|| text.to_owned());
        if let Some(text) = &text {
            Rule::from_units(
                Part::ALL.map(|each| (each == part).then(|| part.unit(text, self.options.dialect))),
                &self.options,
            )?;
        }
        *(if part == Part::Success {
            &mut self.conditions.success
        } else {
            &mut self.conditions.failure
        }) = text;
        self.verdict(false, console)
    }

    fn verdict(&self, explains: bool, console: &mut Console) -> Result<(), Failure> {
        let mut judge = Judge::new(&self.conditions, &self.options, console)?;
        let mut report = Report::new(Format::Table, &self.options);
        let result = Source::from_reader(&self.source, std::io::Cursor::new(self.json.clone()))
            .objects(&self.options.limits, console, &mut |event, console| {
                if let Event::Item(object) = event {
                    let object = object?;
                    report.add(
                        &object,
                        &judge.verdict(&object, console).map_err(in_repl_terms)?,
                        console,
                    )?;
                    if explains {
                        check::show_why(&mut judge, &object, &mut report, Format::Table, console)?;
                    }
                }
                Ok(ControlFlow::Continue(()))
            });
        report.flush(console).and(result)
    }

    fn dialect(&mut self, name: &str, console: &mut Console) -> Result<(), Failure> {
        self.options.dialect = match name {
            "" => self.options.dialect,
            "jobcond" => Dialect::Jobcond,
            "gjson" => Dialect::Gjson,
            _ => return Err(usage("the dialects are `jobcond` and `gjson`").into()),
        };
        console.line(format!("{:?}", self.options.dialect).to_lowercase())
    }

    fn time(&mut self, text: &str, console: &mut Console) -> Result<(), Failure> {
        let unit = self.unit(text)?;
        let started = Instant::now();
        let program = Program::compile_with(&unit.text, &self.options)?;
        let compiling = started.elapsed();
        let document = Document::parse_with(&self.json, &self.options.limits)?;
        let (started, mut runs) = (Instant::now(), 0);
        while started.elapsed() < Duration::from_millis(100) {
            // Batches that double keep the cost of reading the clock out of the mean.
            for _ in 0..runs.max(1) {
                std::hint::black_box(program.eval(&document)?);
                runs += 1;
            }
        }
        console.line(format_args!(
            "{:.1?} to evaluate (mean of {runs} runs), {compiling:.1?} to compile",
            started.elapsed() / runs
        ))
    }
}

fn in_repl_terms(error: Error) -> Error {
    if error.kind() == ErrorKind::NoRule {
        error.with_help("set the conditions with `:success` and `:failure`")
    } else {
        error
    }
}
