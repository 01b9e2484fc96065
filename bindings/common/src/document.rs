//! What hosts pass for a document by mistake.

use std::sync::LazyLock;

use jobcond::objects::{self, WatchEvent};
use jobcond::{Document, Error, ErrorKind, Limits, PathStep, Program, Rule};

/// As [`Document::parse_with`].
///
/// # Errors
/// The same, with a help for text that is no JSON from its start.
#[inline]
pub fn parse<'d>(json: &'d [u8], limits: &Limits) -> Result<Document<'d>, Error> {
    Document::parse_with(json, limits).map_err(|error| {
        let first_word = json.trim_ascii_start().first();
        if error.help().is_some() || matches!(first_word, None | Some(b'{' | b'[')) {
            return error;
        }
        error.with_help("pass the object's JSON in UTF-8, not YAML, a name or a path")
    })
}

/// Gives all that [`check_is_one_object`] looks at in a document, for a host that would rather not write the rest.
pub fn outline() -> &'static Program {
    const OUTLINE: &str = r#"{apiVersion,kind,type,reason,message,"metadata":metadata.{name},"object":object.{},"items":items.#.{}}"#;
    static PROGRAM: LazyLock<Program> =
        LazyLock::new(|| Program::compile(OUTLINE).expect("this is valid"));
    &PROGRAM
}

/// Refuses what a rule would call Running for ever, since the job is inside it or absent.
///
/// # Errors
/// For an API server's `Status` or a scalar, and for a List, an array or a watch event unless the rule looks inside.
pub fn check_is_one_object(document: &Document<'_>, rule: &Rule) -> Result<(), Error> {
    let json = document.as_bytes();
    let (noun, way_in, help) = match objects::open(document).next() {
        Some(Ok(object)) if object.document().as_bytes().len() == json.len() => return Ok(()),
        _ if json.trim_ascii_start().starts_with(b"[") => {
            ("an array", None, "pass each of its elements")
        }
        _ if WatchEvent::new(*document).is_some() => {
            ("a watch event", Some("object"), "pass its `object`")
        }
        Some(Err(error)) if objects::List::new(*document).is_none() => return Err(error),
        _ => ("a List", Some("items"), "pass each of its `items`"),
    };
    let looks_inside = rule
        .paths_read()
        .iter()
        .any(|path| match path.steps().first() {
            Some(PathStep::Key(key)) => way_in == Some(key.as_str()),
            Some(PathStep::EachMember) => way_in.is_some(),
            Some(PathStep::EachElement) => way_in.is_none(),
            None => path.is_whole(),
        });
    if looks_inside {
        return Ok(());
    }
    let message = format!("this is {noun}, and the rule is for one object");
    Err(Error::new(ErrorKind::Document, message).with_help(help))
}
