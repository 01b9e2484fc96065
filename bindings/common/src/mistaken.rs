//! Tells what a host passed in place of a job, of which a rule would say Running for ever.
//!
//! The tests are in the language, so that a host can pass just what they read, as for a rule.

use std::sync::LazyLock;

use jobcond::objects::api_group;
use jobcond::{Error, ErrorKind, PathStep, Program, ReadPath, Rule, kinds};

use crate::Subject;

struct Mistake {
    test: &'static str,
    noun: &'static str,
    help: &'static str,
    /// A whole object of another kind may look just so, but each built-in one has a `spec`.
    needs_built_in_kind: bool,
}

const API_STATUS: &str = "a `Status` answer from the API server";
const ONLY_METADATA: &str = "only its `metadata`";
const FETCH_IT_WHOLE: &str = "pass the whole object, not a PartialObjectMetadata";

const MISTAKES: [Mistake; 7] = [
    Mistake {
        test: r#"!exists(metadata.name) && (kind == "Status" || exists(code) && exists(reason) && exists(message))"#,
        noun: API_STATUS,
        help: "the request failed",
        needs_built_in_kind: false,
    },
    Mistake {
        test: "!exists(metadata.name) && !exists(status) && exists(items)",
        noun: "a List",
        help: "pass each of its `items`",
        needs_built_in_kind: false,
    },
    Mistake {
        test: "!exists(metadata.name) && !exists(status) && exists(object)",
        noun: "a watch event",
        help: "pass its `object`",
        needs_built_in_kind: false,
    },
    Mistake {
        test: "!exists(metadata.name) && !exists(status) && !exists(kind) \
            && (exists(conditions) || exists(phase) || exists(startTime))",
        noun: "only a `status`",
        help: "pass the whole object",
        needs_built_in_kind: false,
    },
    Mistake {
        test: r#"kind == "PartialObjectMetadata"
            || !exists(kind) && !exists(spec) && !exists(status) && exists(metadata.uid)"#,
        noun: ONLY_METADATA,
        help: FETCH_IT_WHOLE,
        needs_built_in_kind: false,
    },
    // controller-runtime gives a PartialObjectMetadata the kind that it stands for. Only a server sets a `uid`.
    Mistake {
        test: "!exists(spec) && !exists(status) && exists(metadata.uid)",
        noun: ONLY_METADATA,
        help: FETCH_IT_WHOLE,
        needs_built_in_kind: true,
    },
    Mistake {
        test: "!exists(metadata) && !exists(status) && exists(uid)",
        noun: "what is inside its `metadata`",
        help: "pass the whole object",
        needs_built_in_kind: false,
    },
];

/// A rule that reads any other member may be meant for something that is no Kubernetes object.
const MEMBERS_OF_OBJECTS: [&str; 5] = ["apiVersion", "kind", "metadata", "spec", "status"];

struct Tests {
    /// Spares nearly every job the other tests.
    is_whole: Program,
    mistakes: [Program; MISTAKES.len()],
    message: Program,
    api_version: Program,
    kind: Program,
    /// What any rule reads of `status`, for want of a reason and a message.
    paths_of_any_rule: Vec<ReadPath>,
}

static TESTS: LazyLock<Tests> = LazyLock::new(|| {
    let compile = |text| Program::compile(text).expect("these are valid");
    Tests {
        is_whole: compile("exists(status) && exists(metadata.name)"),
        mistakes: MISTAKES.map(|mistake| compile(mistake.test)),
        message: compile("message"),
        api_version: compile("apiVersion"),
        kind: compile("kind"),
        paths_of_any_rule: Rule::new("kind", "kind").expect("it is valid").paths_read(),
    }
});

/// All that [`check`] may read. Of a path that is not whole, it asks only whether it is there.
pub fn paths_read() -> Vec<ReadPath> {
    let programs = [
        &TESTS.is_whole,
        &TESTS.message,
        &TESTS.api_version,
        &TESTS.kind,
    ]
    .into_iter()
    .chain(&TESTS.mistakes);
    programs.flat_map(Program::paths_read).collect()
}

/// Checks what `rule` said Running of, or with `None` what has no rule.
///
/// # Errors
/// [`ErrorKind::Document`], saying what it is.
pub fn check<'d>(subject: &impl Subject<'d>, rule: Option<&Rule>) -> Result<(), Error> {
    match subject.first_byte() {
        Some(b'{') => check_object(subject, rule),
        Some(b'[') => refuse("an array", "pass each of its elements", rule),
        _ => refuse(
            "a string or another scalar",
            "was the JSON encoded twice?",
            rule,
        ),
    }
}

fn check_object<'d>(subject: &impl Subject<'d>, rule: Option<&Rule>) -> Result<(), Error> {
    // A comparison of two types may fail, and then this is no such mistake.
    let holds = |test| {
        let value = subject.eval(test);
        value.is_ok_and(|value| value.as_bool() == Some(true))
    };
    if holds(&TESTS.is_whole) {
        return Ok(());
    }
    let mut mistakes = MISTAKES.iter().zip(&TESTS.mistakes);
    let Some((mistake, _)) = mistakes.find(|(_, test)| holds(test)) else {
        return Ok(());
    };
    let is_enough = |rule| mistake.noun == ONLY_METADATA && !needs_spec_or_status(rule);
    if rule.is_some_and(is_enough) || (mistake.needs_built_in_kind && !is_built_in(subject)?) {
        return Ok(());
    }
    let help = match subject.eval(&TESTS.message)?.as_str() {
        Some(said) if mistake.noun == API_STATUS => format!("{}: {said:.500}", mistake.help),
        _ => mistake.help.to_owned(),
    };
    refuse(mistake.noun, &help, rule)
}

fn is_built_in<'d>(subject: &impl Subject<'d>) -> Result<bool, Error> {
    let (version, kind) = (
        subject.eval(&TESTS.api_version)?,
        subject.eval(&TESTS.kind)?,
    );
    let names = version.as_str().zip(kind.as_str());
    Ok(names.is_some_and(|(version, kind)| kinds::get(api_group(&version), &kind).is_some()))
}

#[cold]
fn refuse(noun: &str, help: &str, rule: Option<&Rule>) -> Result<(), Error> {
    if rule.is_some_and(|rule| !is_for_objects(&rule.paths_read())) {
        return Ok(());
    }
    let message = format!("expected one Kubernetes object, found {noun}");
    Err(Error::new(ErrorKind::Document, message).with_help(help))
}

/// Whether the rule is of no use on an object's metadata alone.
pub fn needs_spec_or_status(rule: &Rule) -> bool {
    let mut paths = rule.paths_read();
    paths.retain(|path| !TESTS.paths_of_any_rule.contains(path));
    let is_for_metadata = paths.iter().any(|path| is_in(path, &["metadata"]))
        && !paths.iter().any(|path| is_in(path, &["spec", "status"]));
    is_for_objects(&paths) && !is_for_metadata
}

fn is_for_objects(paths: &[ReadPath]) -> bool {
    paths.iter().all(|path| is_in(path, &MEMBERS_OF_OBJECTS))
}

fn is_in(path: &ReadPath, members: &[&str]) -> bool {
    match path.steps().first() {
        Some(PathStep::Key(key)) => members.contains(&key.as_str()),
        Some(PathStep::EachMember | PathStep::EachElement) | None => false,
    }
}
