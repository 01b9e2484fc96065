//! `jobcond translate`

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use jobcond::export::{self, Language};
use jobcond::lint::{Linter, Severity};
use jobcond::{Dialect, ErrorKind, Options, Part};

use crate::format::given_or_read;
use crate::lint::warn;
use crate::output::{Console, Exit, Failure};

/// Put a condition into the language of Katib, Argo Workflows, Flux or Argo CD, or into the default dialect
#[derive(Debug, clap::Args)]
#[command(after_help = include_str!("help/translate.txt"))]
pub(super) struct TranslateArgs {
    /// The condition, in the dialect of `--dialect`; standard input if left out
    #[arg(value_name = "EXPR", conflicts_with_all = ["success", "failure"])]
    expression: Option<String>,

    /// The language to put it in [default: gjson]
    #[arg(long, value_name = "LANGUAGE", value_parser = languages())]
    to: Option<Language>,

    /// It is a success condition, where Argo's comma means "and"
    #[arg(long, value_name = "EXPR", conflicts_with = "failure")]
    success: Option<Option<String>>,

    /// It is a failure condition, where Argo's comma means "or"
    #[arg(long, value_name = "EXPR")]
    failure: Option<Option<String>>,
}

fn languages() -> impl TypedValueParser<Value = Language> {
    let values = Language::ALL
        .iter()
        .map(|language| PossibleValue::new(language.name()).help(language.summary()));
    PossibleValuesParser::new(values).try_map(|name| name.parse::<Language>())
}

/// What to make of a condition.
#[derive(Clone, Copy, Default)]
pub(super) struct Request {
    pub(super) to: Option<Language>,
    pub(super) half: Option<Part>,
}

pub(super) fn run(
    args: &TranslateArgs,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    let (half, given) = match (&args.success, &args.failure) {
        (Some(given), _) => (Some(Part::Success), given),
        (_, Some(given)) => (Some(Part::Failure), given),
        (None, None) => (None, &args.expression),
    };
    let source = given_or_read(given.as_deref(), options)?;
    print(&source, Request { to: args.to, half }, options, console)
}

pub(super) fn print(
    source: &str,
    request: Request,
    options: &Options,
    console: &mut Console,
) -> Result<Exit, Failure> {
    // With no `--to`, `--dialect gjson` names what is printed, as gjson needs no translating to itself.
    let options = match (request.to, options.get_dialect()) {
        (None, Dialect::Gjson) => options.clone().dialect(Dialect::Jobcond),
        _ => options.clone(),
    };
    let language = request.to.unwrap_or(Language::Gjson);
    if options.get_dialect() == Dialect::Gjson {
        warn_of_mistakes(source, &options, console);
    }
    match export::condition(source, request.half, language, &options) {
        Ok(translation) => {
            console.lines(translation.text().lines())?;
            for note in translation.notes() {
                console.aside(format_args!("note: {note}"));
            }
            Ok(Exit::Success)
        }
        // A refusal is an answer, so it must not count as an error of the command.
        Err(refusal) if refusal.kind() == ErrorKind::Untranslatable => {
            console.show_error(&refusal);
            Ok(Exit::Negative)
        }
        Err(error) => Err(error.into()),
    }
}

/// gjson takes nearly any text, and a faithful translation of a mistake would only puzzle.
fn warn_of_mistakes(source: &str, options: &Options, console: &mut Console) {
    for finding in Linter::new().options(options.clone()).condition(source) {
        if finding.severity() == Severity::Error && finding.rule() != "invalid-expression" {
            warn(finding, console);
        }
    }
}
