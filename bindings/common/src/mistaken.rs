//! Tells what a host passed in place of a job, of which a rule would say Running for ever.
//!
//! The tests are in the language, so that a host can pass just what they read, as for a rule.

use std::sync::LazyLock;

use jobcond::{Document, Error, ErrorKind, PathStep, Program, ReadPath, Rule, Value};

const API_STATUS: &str = "a `Status` answer from the API server";

/// Each has its test, what it is, and the help. No object with a name is any of them.
const MISTAKES: [(&str, &str, &str); 4] = [
    (
        r#"kind == "Status" || exists(code) && exists(reason) && exists(message)"#,
        API_STATUS,
        "the request failed",
    ),
    (
        "!exists(status) && exists(items)",
        "a List",
        "pass each of its `items`",
    ),
    (
        "!exists(status) && exists(object)",
        "a watch event",
        "pass its `object`",
    ),
    (
        "!exists(status) && !exists(kind) && (exists(conditions) || exists(phase) || exists(startTime))",
        "only a `status`",
        "pass the whole object",
    ),
];

/// A rule that reads any other member may be meant for something that is no Kubernetes object.
const MEMBERS_OF_OBJECTS: [&str; 5] = ["apiVersion", "kind", "metadata", "spec", "status"];

struct Tests {
    is_named: Program,
    mistakes: [Program; MISTAKES.len()],
    message: Program,
}

static TESTS: LazyLock<Tests> = LazyLock::new(|| {
    let compile = |text| Program::compile(text).expect("these are valid");
    Tests {
        is_named: compile("exists(metadata.name)"),
        mistakes: MISTAKES.map(|(test, _, _)| compile(test)),
        message: compile("message"),
    }
});

/// All that [`check`] may read.
pub fn paths_read() -> Vec<ReadPath> {
    let programs = [&TESTS.is_named, &TESTS.message]
        .into_iter()
        .chain(&TESTS.mistakes);
    programs.flat_map(Program::paths_read).collect()
}

/// Checks the JSON object that `eval` runs programs on. `rule` is the one that said Running, if any did.
///
/// # Errors
/// [`ErrorKind::Document`], saying what it is.
pub fn check<'d>(
    eval: impl Fn(&Program) -> Result<Value<'d>, Error>,
    rule: Option<&Rule>,
) -> Result<(), Error> {
    let holds = |test| eval(test).is_ok_and(|value| value.as_bool() == Some(true));
    if holds(&TESTS.is_named) {
        return Ok(());
    }
    let Some(found) = TESTS.mistakes.iter().position(holds) else {
        return Ok(());
    };
    let (_, noun, help) = MISTAKES[found];
    let said = eval(&TESTS.message)?;
    let help = match said.as_str() {
        Some(said) if noun == API_STATUS => format!("{help}: {said:.500}"),
        _ => help.to_owned(),
    };
    refuse(noun, &help, rule)
}

/// As [`check`], for text, which may hold any value.
///
/// # Errors
/// As [`check`].
pub fn check_document(document: &Document<'_>, rule: Option<&Rule>) -> Result<(), Error> {
    match document.as_bytes().trim_ascii_start().first() {
        Some(b'{') => check(|test| test.eval(document), rule),
        Some(b'[') => refuse("an array", "pass each of its elements", rule),
        _ => refuse(
            "a string or another scalar",
            "was the JSON encoded twice?",
            rule,
        ),
    }
}

#[cold]
fn refuse(noun: &str, help: &str, rule: Option<&Rule>) -> Result<(), Error> {
    let is_in_objects = |path: &ReadPath| match path.steps().first() {
        Some(PathStep::Key(key)) => MEMBERS_OF_OBJECTS.contains(&key.as_str()),
        Some(PathStep::EachMember | PathStep::EachElement) | None => false,
    };
    if rule.is_some_and(|rule| !rule.paths_read().iter().all(is_in_objects)) {
        return Ok(());
    }
    let message = format!("expected one Kubernetes object, found {noun}");
    Err(Error::new(ErrorKind::Document, message).with_help(help))
}
