//! Finds slips in an object that are valid JSON or YAML, and would quietly give the wrong verdict.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::correction::{Correction, apply};
use super::fields::{all_entries, first_value, members};
use super::misplaced;
use super::object::Object;
use crate::document::json::{Document, Key, Scanner, string};
use crate::document::stream::frame::Format;
use crate::document::stream::mistakes::wording;
use crate::sort;
use crate::text::{abridged, is_typographic_quote};

/// Something in an object's `status` that was probably meant otherwise, such as `status: True`
/// without its quotes. It matters if the mended object gets another verdict.
#[derive(Clone, Debug)]
pub(crate) struct Slip {
    kind: &'static str,
    meant: String,
    mended: Vec<u8>,
}

impl Slip {
    /// The first slip in an object that was written in `format`.
    pub(crate) fn find(object: &Object<'_>, format: Format) -> Option<Self> {
        let corrections = corrections(object, format);
        let first = corrections.first()?;
        let meant = wording(first.kind, "meant").unwrap_or_else(|| abridged(&first.meant, 60));
        Some(Self {
            kind: first.kind,
            meant: meant.into_owned(),
            mended: apply(&corrections, object.document().json),
        })
    }

    /// What is wrong.
    pub(crate) fn message(&self) -> Cow<'static, str> {
        wording(self.kind, "message").unwrap_or_default()
    }

    /// What was probably meant, for a message: `"True"`, or `a list`.
    pub(crate) fn meant(&self) -> &str {
        &self.meant
    }

    /// How to mend it in YAML.
    pub(crate) fn help(&self) -> Cow<'static, str> {
        wording(self.kind, "help").unwrap_or_default()
    }

    /// The object with this slip mended, and any others too.
    pub(crate) fn mended(&self) -> Document<'_> {
        Document::known_valid(&self.mended)
    }
}

/// The corrections to an object, in order. None overlaps another.
fn corrections<'a>(object: &Object<'a>, format: Format) -> Vec<Correction<'a>> {
    static KEYS: LazyLock<[Key; 1]> = LazyLock::new(|| [Key::new("conditions")]);
    let [conditions] = members(object.status(), &KEYS);
    if format == Format::Json && are_in_order(conditions) {
        return Vec::new();
    }
    search_for_corrections(object, conditions, format)
}

fn search_for_corrections<'a>(
    object: &Object<'a>,
    conditions: &'a [u8],
    format: Format,
) -> Vec<Correction<'a>> {
    let status = object.status();
    let reshaped = misplaced::status_as_list(status)
        .or_else(|| misplaced::lone_condition(conditions))
        .or_else(|| misplaced::nested_conditions(conditions));
    if let Some(correction) = reshaped {
        return vec![correction];
    }
    let mut corrections: Vec<_> = Scanner::new()
        .items(conditions)
        .filter_map(|condition| misspelt_status(condition.value))
        .collect();
    corrections.extend(misplaced::split_conditions(conditions));
    // In JSON they can only be inside a string's own quotes, where they are meant.
    if format == Format::Yaml {
        corrections.extend(marked_strings(first_value(status)));
        corrections.extend(misplaced::outside_status(object));
    }
    sort::by_key(&mut corrections, |correction| correction.written.as_ptr());
    corrections
}

/// Whether each condition has a proper `status`, as nearly always. Then no slip of JSON is among them.
fn are_in_order(conditions: &[u8]) -> bool {
    static KEYS: LazyLock<[Key; 1]> = LazyLock::new(|| [Key::new("status")]);
    let proper = [r#""True""#, r#""False""#, r#""Unknown""#].map(str::as_bytes);
    all_entries(conditions, &KEYS, |[status]| {
        proper.iter().any(|text| status.starts_with(text))
    })
}

fn misspelt_status(condition: &[u8]) -> Option<Correction<'_>> {
    let written = Scanner::new()
        .items(condition)
        .find(|member| member.key == b"\"status\"")?
        .value;
    let (kind, meant) = match written {
        b"true" => ("boolean-status", "True"),
        b"false" => ("boolean-status", "False"),
        b"\"true\"" | b"\"TRUE\"" => ("status-in-wrong-case", "True"),
        b"\"false\"" | b"\"FALSE\"" => ("status-in-wrong-case", "False"),
        _ => return None,
    };
    Some(Correction {
        kind,
        written,
        meant: string::quoted(meant),
    })
}

/// The strings in `json` that have more to them than was meant.
fn marked_strings(json: &[u8]) -> Vec<Correction<'_>> {
    let scanner = Scanner::new();
    let mut corrections = Vec::new();
    let mut end = 0;
    while let Some(gap) = memchr::memchr(b'"', &json[end..]) {
        let open = end + gap;
        (end, _) = scanner.string_end(json, open);
        let text = string::into_str(scanner.string(json, open));
        if let Some((kind, meant)) = without_marks(&text) {
            corrections.push(Correction {
                kind,
                written: &json[open..end],
                meant: string::quoted(meant),
            });
        }
    }
    corrections
}

fn without_marks(text: &str) -> Option<(&'static str, &str)> {
    if let Some(rest) = text.strip_prefix(is_typographic_quote) {
        return Some((
            "typographic-quotes",
            rest.strip_suffix(is_typographic_quote)?,
        ));
    }
    if let Some(rest) = text.strip_prefix("\\\"") {
        return Some(("marked-word", rest.strip_suffix("\\\"")?));
    }
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?);
    let marks = ["..", "…", "<-", "<=", "<<", "←", "//"];
    let is_marked = rest == "," || marks.iter().any(|mark| rest.trim_start().starts_with(mark));
    (is_marked && !word.is_empty()).then_some(("marked-word", word))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::kubernetes::objects::fields::member;
    use crate::testing::seeded;

    #[test]
    fn all_slips_are_mended_and_the_first_is_told() {
        let written = r#"{"status":{"phase":"“Done”","conditions":[{"status":"TRUE"}]}}"#;
        let object = Object::new(Document::parse(written.as_bytes()).unwrap());
        let slip = Slip::find(&object, Format::Yaml).unwrap();
        assert_eq!(slip.meant(), "\"Done\"");
        assert_eq!(
            slip.mended().as_bytes(),
            br#"{"status":{"phase":"Done","conditions":[{"status":"True"}]}}"#
        );
        assert_eq!(
            Slip::find(&object, Format::Json).unwrap().meant(),
            "\"True\""
        );
        assert!(Slip::find(&Object::new(slip.mended()), Format::Yaml).is_none());
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn a_trusted_document_that_is_malformed_is_mended_without_a_panic(
            text in r#"(\{"status":(\{"conditions":\[)?)?([]\[{},:"\\]|true|"“a”"|"type":|\{"status":){0,24}"#,
        ) {
            let object = Object::new(Document::trusted(text.as_bytes()));
            if let Some(slip) = Slip::find(&object, Format::Yaml) {
                prop_assert!(!slip.mended().as_bytes().is_empty());
            }
        }
    }

    #[test]
    fn conditions_that_are_in_order_have_nothing_for_the_search_to_find() {
        let entries = [
            r#"{"type":"A","status":"True"}"#,
            r#"{"status": "Unknown"}"#,
            r#"{"status":"true"}"#,
            r#"{"status":false}"#,
            r#"{"type":"A"}"#,
            r#"[{"status":"False"}]"#,
            "7",
        ];
        let mut in_order = 0;
        for first in entries {
            for second in entries {
                let json = format!(r#"{{"status":{{"conditions":[{first},{second}]}}}}"#);
                let object = Object::new(Document::parse(json.as_bytes()).unwrap());
                let conditions = member(object.status(), "conditions");
                if are_in_order(conditions) {
                    in_order += 1;
                    let found = search_for_corrections(&object, conditions, Format::Json);
                    assert!(found.is_empty(), "{json}");
                }
            }
        }
        assert_eq!(in_order, 9);
    }
}
