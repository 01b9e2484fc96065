//! Tells the `...` that ends a YAML document from one that stands for left-out lines.
//!
//! Only what follows can tell. Another document may start without a `---`, but it is not indented,
//! and it isn't made of just the parts that the object before it lacks.

use crate::document::json::{Key, Landmarks, Scanner};
use crate::document::stream::mistakes::mistake;
use crate::document::stream::yaml_framing::is_content;
use crate::error::Error;

const OBJECT_PARTS: [&str; 6] = ["apiVersion", "kind", "metadata", "spec", "status", "items"];

/// A document that ended in `...`.
#[derive(Clone)]
pub(crate) struct EndedDocument {
    /// The error that points at its `...`, since its text is soon gone.
    as_left_out: Error,
    indentation: usize,
    has_parts: [bool; OBJECT_PARTS.len()],
}

impl EndedDocument {
    /// `Some` if the last line of `yaml` is a `...`. `locate` places an error whose span is in `yaml`.
    pub(crate) fn new(
        yaml: &str,
        json: &[u8],
        locate: impl FnOnce(Error) -> Error,
    ) -> Option<Self> {
        let last_line = yaml.trim_ascii_end().rfind('\n').map_or(0, |at| at + 1);
        if !yaml[last_line..].starts_with("...") {
            return None;
        }
        let mut content = content_lines(yaml).filter(|line| !line.starts_with("---"));
        Some(Self {
            as_left_out: locate(mistake("left-out").at(last_line..last_line + 3)),
            indentation: content.next().map_or(0, indentation),
            has_parts: parts_of(json),
        })
    }

    /// Fails if the next document is the rest of this one. It has no `json` if it is malformed.
    pub(crate) fn check_next(&self, yaml: &str, json: Option<&[u8]>) -> Result<(), Error> {
        let Some(first_line) = content_lines(yaml).next() else {
            return Ok(());
        };
        if first_line.starts_with("---") {
            return Ok(());
        }
        let is_object = self.has_parts.contains(&true);
        let repeats_a_part = |json| {
            let mut pairs = self.has_parts.into_iter().zip(parts_of(json));
            pairs.any(|(before, after)| before && after)
        };
        let is_rest = indentation(first_line) > self.indentation
            || (is_object && first_line.starts_with("- "))
            || (is_object && json.is_some_and(|json| !repeats_a_part(json)));
        if is_rest {
            return Err(self.as_left_out.clone());
        }
        Ok(())
    }
}

fn content_lines(yaml: &str) -> impl Iterator<Item = &str> {
    yaml.lines().filter(|line| is_content(line.as_bytes()))
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}

fn parts_of(json: &[u8]) -> [bool; OBJECT_PARTS.len()] {
    Scanner::new()
        .members(json, &OBJECT_PARTS.map(Key::new), &mut Landmarks::default())
        .map(|value| !value.is_empty())
}
